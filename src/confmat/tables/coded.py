"""A column as its distinct values and a code for each row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from confmat.arrays import Array, run_starts

_MOST_TO_LIST = 1 << 18  # possible values; past it, sorting the rows is quicker than ticking the values off


@dataclass(frozen=True)
class Coded:
    """A column as its distinct values and, for each row, a place among them.

    Cleaning works on the values, so it costs the same for a billion rows as for a hundred.
    """

    values: Sequence[Any]
    codes: Array

    def take(self, index: Array | slice) -> "Coded":
        return Coded(self.values, self.codes[index])

    def narrowed(self) -> "Coded":
        """With a copy of the codes, in the least memory."""
        return Coded(self.values, self.codes.astype(np.min_scalar_type(len(self.values))))

    def tolist(self) -> list[Any]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def where(self, test: Callable[[Any], bool]) -> Array:
        """Which rows hold a value that passes `test`."""
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    def recoded(self, values: Sequence[Any], places: Sequence[int] | Array) -> "Coded":
        """The same rows over new `values`, given the new place of each old value."""
        lookup = np.asarray(places, np.intp)
        if (lookup == np.arange(len(lookup))).all():
            return Coded(values, self.codes)
        return Coded(values, lookup.astype(np.min_scalar_type(len(values))).take(self.codes))

    def renamed(self, names: Iterable[Any]) -> "Coded":
        """Each value replaced by its new name. Values with one name become one value."""
        places: dict[Any, int] = {}
        moved = [places.setdefault(name, len(places)) for name in names]
        return self.recoded(list(places), moved)

    def replacing(self, rows: Array, value: Any) -> "Coded":
        """The column with `value` in the rows that a mask picks."""
        codes = np.where(rows, np.intp(len(self.values)), self.codes)
        values = [*self.values, value]
        return Coded(values, codes).renamed(values).used()

    def used(self) -> "Coded":
        """The column without the values that no row holds."""
        present = np.zeros(len(self.values), bool)
        for sample in (self.codes[:: 1 + len(self.codes) // (32 * len(present) + 4096)], self.codes):
            present[sample] = True
            if present.all():
                return self
        return self.recoded([self.values[place] for place in present.nonzero()[0].tolist()], present.cumsum() - 1)

    @staticmethod
    def concatenate(parts: Sequence["Coded"]) -> "Coded":
        places: dict[Any, int] = {}
        codes = [
            np.array([places.setdefault(value, len(places)) for value in part.values], np.intp)[part.codes]
            for part in parts
        ]
        return Coded(list(places), np.concatenate(codes))

    def split(self) -> Iterator[tuple[Any, Array]]:
        """Each value that occurs, and the places of its rows."""
        order = self.narrowed().codes.argsort(kind="stable")
        starts = run_starts(self.codes[order]).tolist()
        for start, stop in zip(starts, [*starts[1:], len(order)]):
            yield self.values[self.codes[order[start]]], order[start:stop]

    @staticmethod
    def of_numbers(numbers: Array, limit: int) -> "Coded":
        """For whole numbers from 0 to below `limit`. The values come out in order."""
        if limit <= _MOST_TO_LIST:
            return Coded(range(limit), numbers).used()
        values, codes = np.unique(numbers, return_inverse=True)
        return Coded(values.tolist(), codes)

    @staticmethod
    def combined(columns: Sequence["Coded"]) -> "Coded":
        """Several columns as one, whose values are tuples. A single column stays as it is."""
        first, *others = columns
        if not others:
            return first
        joint = Coded([(value,) for value in first.values], first.codes)
        for column in others:
            width = len(column.values)
            limit = len(joint.values) * width
            narrow = np.min_scalar_type(-limit - 1)  # signed, as NumPy's own indexes are
            pairs = Coded.of_numbers(joint.codes.astype(narrow) * width + column.codes.astype(narrow), limit)
            joint = Coded(
                [(*joint.values[pair // width], column.values[pair % width]) for pair in pairs.values], pairs.codes
            )
        return joint
