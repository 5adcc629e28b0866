"""Which classes are taken for which: the cells in order, the largest errors, and an order that shows them."""

from typing import NamedTuple

import numpy as np

from confmat.arrays import Array, quietly, sum_by


class Confusions(NamedTuple):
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

    def listed(self, cells: Array | slice = slice(None)) -> list[tuple[int, int, float]]:
        return list(zip(self.actual[cells].tolist(), self.predicted[cells].tolist(), self.counts[cells].tolist()))

    def largest_errors(self, most: int | None = None, with_unanswered: bool = False) -> Array:
        wrong = ((self.actual != self.predicted) & (with_unanswered | (self.predicted < self.size))).nonzero()[0]
        largest: Array = wrong[(-self.counts[wrong]).argsort(kind="stable")[:most]]
        return largest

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
            if len(chains[one]) < len(chains[other]):
                one, other = other, one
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


class Changes(NamedTuple):
    """The cells that either of two matrices has, with their counts in each."""

    actual: Array
    predicted: Array
    before: Array
    after: Array

    @classmethod
    def between(cls, first: Confusions, second: Confusions) -> "Changes":
        width = first.size + 1
        keys = [matrix.actual.astype(np.int64) * width + matrix.predicted for matrix in (first, second)]
        shared = np.union1d(*keys)
        before = sum_by(shared.searchsorted(keys[0]), first.counts, len(shared))
        after = sum_by(shared.searchsorted(keys[1]), second.counts, len(shared))
        return cls(shared // width, shared % width, before, after)

    @property
    def change(self) -> Array:
        return np.subtract(self.after, self.before)

    def listed(self) -> list[tuple[int, int, float, float]]:
        return list(zip(self.actual.tolist(), self.predicted.tolist(), self.before.tolist(), self.after.tolist()))

    def take(self, cells: Array) -> "Changes":
        return Changes(*(column[cells] for column in self))

    def at_same_sizes(self, first: Confusions, second: Confusions) -> "Changes":
        """The first's counts scaled to the second's class sizes. A class that the first lacks shows no change."""
        had, has = first.row_totals[self.actual], second.row_totals[self.actual]
        with quietly():
            scaled = np.where(had > 0, self.before * (has / had), self.after)
        return self._replace(before=np.where(np.isclose(scaled, self.after, rtol=1e-9, atol=0), self.after, scaled))

    def largest_in_errors(self, most: int | None = None) -> "Changes":
        changed = ((self.before != self.after) & (self.actual != self.predicted)).nonzero()[0]
        return self.take(changed[(-np.abs(self.change[changed])).argsort(kind="stable")[:most]])

    def as_confusions(self, second: Confusions) -> Confusions:
        """The size of each change as its count, so that classes can be ordered by it."""
        row_totals = second.row_totals + 1  # a class with no rows must not divide by zero
        return Confusions(self.actual, self.predicted, np.abs(self.change), row_totals, second.column_totals)


def within(places: Array, size: int, actual: Array, predicted: Array) -> tuple[Array, Array]:
    """The cells between the chosen classes, and each class's place among those: -1 if none, and last for no answer."""
    moved = np.full(size + 1, -1)
    moved[places], moved[size] = np.arange(len(places)), len(places)
    return ((moved[actual] >= 0) & (moved[predicted] >= 0)).nonzero()[0], moved
