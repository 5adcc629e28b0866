"""From rows of scores to each class's sorted, distinct scores."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from confmat.arrays import Array, in_parallel, run_starts
from confmat.formulas.ranking import Ranking, Run
from confmat.tables.grouping import sum_runs
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class Rankings:
    """One order of scores, weighed in each way that the rows can be."""

    weights: Ranking
    squares: Ranking
    amounts: Ranking | None

    @classmethod
    def of(cls, scores: Array, is_positive: Array, mass: Weights) -> "Rankings":
        """Each class is sorted apart and by value, which is several times quicker than one argsort."""
        positives, negatives = in_parallel(
            lambda rows: _distinct(scores, rows, mass), [is_positive, ~is_positive], len(scores)
        )

        def weighed(name: str) -> Ranking:
            return Ranking(*(Run(values, getattr(summed, name, None)) for values, summed in (positives, negatives)))

        weights = weighed("value")
        return cls(
            weights,
            weights if mass.weight2 is None else weighed("squares"),
            None if mass.amount is None else weighed("amount"),
        )

    def class_rows(self) -> list[float]:
        """The effective number of positives and of negatives."""
        sides = ((self.weights.positives, self.squares.positives), (self.weights.negatives, self.squares.negatives))
        return [float(weights.total**2 / squares.total) if squares.total else 0.0 for weights, squares in sides]


def one_vs_one(shares: Array, totals: Array) -> Iterator[tuple[int, float, Array]]:
    """The mean AUC over pairs of classes, as one ranking for each class in place of one for each pair.

    For each class: its place, its share of the mean, and a scale for each class's weights that makes that
    class count for as much as their pair does.
    """
    occurs = shares > 0
    for place in occurs.nonzero()[0].tolist():
        pairs = (shares + shares[place]) * occurs / (2 * max(occurs.sum() - 1, 1))
        yield place, pairs.sum() - pairs[place] or 1.0, pairs / np.where(occurs, totals, 1)


def _distinct(scores: Array, rows: Array, mass: Weights) -> tuple[Array, Weights | None]:
    kept = scores.compress(rows)
    if mass.single and not mass.sums:
        kept.sort()
        if not (kept[1:] == kept[:-1]).any():
            return kept, None
        starts = run_starts(kept)
        return kept[starts], Weights(np.diff(starts, append=len(kept)))
    order = kept.argsort()
    kept, sorted_mass = kept[order], mass.take(rows.nonzero()[0][order])
    starts = run_starts(kept)
    return (kept, sorted_mass) if len(starts) == len(kept) else (kept[starts], sum_runs(sorted_mass, starts))
