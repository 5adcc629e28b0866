"""From rows of scores to each class's sorted, distinct scores."""

from collections.abc import Iterator

import numpy as np

from confmat.arrays import Array, in_parallel, run_starts
from confmat.formulas.ranking import Ranking, Run
from confmat.stats.designs.totals import Totals


def ranked(scores: Array, is_positive: Array, weights: Array | None) -> Totals[Ranking]:
    """With no `weights`, each cell is one row. Sorting each class apart is quicker than sorting all rows."""
    classes = [_Class(scores, is_positive), _Class(scores, ~is_positive)]

    def ranking(values: Array | None) -> Ranking:
        return Ranking(*in_parallel(lambda each: each.run(values), classes, len(scores)))

    return Totals(ranking(weights), ranking).remembered()


class _Class:
    """The cells of the positives, or of the negatives."""

    def __init__(self, scores: Array, is_member: Array) -> None:
        self._scores, self._is_member = scores, is_member
        self._sorted: tuple[Array, Array, Array | None] | None = None

    def run(self, values: Array | None) -> Run:
        if values is None:
            return self._counted()
        distinct, order, starts = self._sorted = self._sorted or self._sort()
        return Run(distinct, values[order] if starts is None else np.add.reduceat(values[order], starts))

    def _counted(self) -> Run:
        """Sorting by value is several times quicker than finding the order."""
        kept = self._scores.compress(self._is_member)
        kept.sort()
        if not (kept[1:] == kept[:-1]).any():
            return Run(kept)
        starts = run_starts(kept)
        return Run(kept[starts], np.diff(starts, append=len(kept)))

    def _sort(self) -> tuple[Array, Array, Array | None]:
        """The distinct scores; the cells in their order; and, if any are tied, where each score begins."""
        kept = self._scores.compress(self._is_member)
        order = kept.argsort()
        kept, cells = kept[order], self._is_member.nonzero()[0][order]
        starts = run_starts(kept)
        return (kept, cells, None) if len(starts) == len(kept) else (kept[starts], cells, starts)


def one_vs_one(shares: Array, totals: Array) -> Iterator[tuple[int, float, Array]]:
    """The mean AUC over pairs of classes, as one ranking for each class in place of one for each pair.

    For each class: its place, its share of the mean, and a scale for each class's weights that makes that
    class count for as much as their pair does.
    """
    occurs = shares > 0
    for place in occurs.nonzero()[0].tolist():
        pairs = np.where(occurs, shares + shares[place], 0) / (2 * max(occurs.sum() - 1, 1))
        yield place, pairs.sum() - pairs[place] or 1.0, pairs / np.where(occurs, totals, 1)
