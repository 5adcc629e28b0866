"""Which classes are taken for which: the cells in order, the largest errors, and an order that shows them."""

from typing import NamedTuple

import numpy as np

from confmat.arrays import Array, quietly, spans, sum_by
from confmat.stats.evaluation import Evaluation
from confmat.stats.samples.tallying import FN, FP, TP, Pairs, Tagged
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


class Matrix(NamedTuple):
    """The non-zero cells, by actual and then predicted class. A prediction of `size` is no answer."""

    actual: Array
    predicted: Array
    counts: Array
    row_totals: Array
    column_totals: Array  # one longer, for no answer

    @property
    def size(self) -> int:
        return len(self.row_totals)

    def shares(self, of: str) -> Array:
        """Each cell over its `actual` row, its `predicted` column, or `all` rows."""
        totals = {"actual": self.row_totals[self.actual], "predicted": self.column_totals[self.predicted]}
        with quietly():
            return self.counts / totals.get(of, self.row_totals.sum())

    def largest_errors(self, most: int | None = None) -> Array:
        wrong = ((self.actual != self.predicted) & (self.predicted < self.size)).nonzero()[0]
        return wrong[(-self.counts[wrong]).argsort(kind="stable")[:most]]

    def most_confused(self, count: int) -> Array:
        """The classes in the largest errors, then the commonest of the rest."""
        errors = self.largest_errors()
        ranked = np.concatenate(
            [
                np.column_stack([self.actual[errors], self.predicted[errors]]).ravel(),
                (-self.row_totals).argsort(kind="stable"),
            ]
        )
        return ranked[np.sort(np.unique(ranked, return_index=True)[1])[:count]].astype(np.intp)

    def clustered(self) -> Array:
        """The classes with the confused ones side by side: chains are joined, the strongest link first."""
        errors = self.largest_errors(20 * self.size)
        strength = self.counts[errors] / (
            self.row_totals[self.actual[errors]] + self.row_totals[self.predicted[errors]]
        )
        errors = errors[(-strength).argsort(kind="stable")]
        chains = [[place] for place in range(self.size)]
        for one, other in zip(self.actual[errors].tolist(), self.predicted[errors].tolist()):
            if chains[one] is chains[other]:
                continue
            one, other = (one, other) if len(chains[one]) >= len(chains[other]) else (other, one)
            longer, shorter = chains[one], chains[other]
            if 2 * shorter.index(other) >= len(shorter):
                shorter.reverse()
            if len(longer) < 2000 and 2 * longer.index(one) < len(longer):
                longer[:0] = shorter[::-1]
            else:
                longer += shorter
            for place in shorter:
                chains[place] = longer
        distinct = {id(chain): chain for chain in chains}.values()
        return np.array([place for chain in sorted(distinct, key=len, reverse=True) for place in chain], np.intp)


def within(places: Array, size: int, actual: Array, predicted: Array) -> tuple[Array, Array]:
    """The cells between the chosen classes, and each class's place among those: -1 if none, and last for no answer."""
    moved = np.full(size + 1, -1)
    moved[places], moved[size] = np.arange(len(places)), len(places)
    return ((moved[actual] >= 0) & (moved[predicted] >= 0)).nonzero()[0], moved


def matrix_of(evaluation: Evaluation) -> Matrix:
    """For tags, a cell off the diagonal counts the rows where one tag was missed and the other wrongly given."""
    layout, values = evaluation.sample.layouts[0], evaluation.sample.mass.value
    actual, predicted, cells = (
        (layout.actual, layout.predicted, slice(None)) if isinstance(layout, Pairs) else _substitutions(layout)
    )
    values = values[cells]
    mass = Weights(values) if values.dtype.kind == "i" else Weights((values > 0).astype(np.int64), values)
    (actual, predicted), mass = group([actual, predicted], [layout.size + 1] * 2, mass)
    kept, counts = mass.value > 0, evaluation.counts
    unanswered = sum_by(predicted, mass.value, layout.size + 1)[-1:]
    return Matrix(
        actual[kept],
        predicted[kept],
        mass.value[kept],
        counts.positives,
        np.append(counts.predicted_positives, unanswered),
    )


def _substitutions(layout: Tagged) -> tuple[Array, Array, Array]:
    row, tag, state = layout.touches
    hit, missed, extra = ((state == each).nonzero()[0] for each in (TP, FN, FP))
    extras = np.bincount(row[extra], minlength=layout.tags.count)
    repeats = extras[row[missed]]
    partners = extra[spans((extras.cumsum() - extras)[row[missed]], repeats)]
    first = np.concatenate([hit, np.repeat(missed, repeats)])
    return tag[first], tag[np.concatenate([hit, partners])], row[first]
