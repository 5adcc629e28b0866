"""Cells: named columns of coded values, and the mass of each combination. Every table is made of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from confmat.arrays import Array, run_starts, sum_by
from confmat.tables.grouping import group
from confmat.tables.tags import TagRows
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class Coded:
    """A column as its distinct values and, for each row, a place among them.

    Cleaning works on the values, so it costs the same for a billion rows as for a hundred.
    """

    values: Sequence[Any]
    codes: Array

    def take(self, index: Array | slice) -> "Coded":
        return Coded(self.values, self.codes[index])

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


@dataclass(frozen=True)
class Cells:
    """Columns are named by role: `group`, `actual`, and `predicted` or `baseline` and `candidate`."""

    columns: Mapping[str, Coded]
    mass: Weights
    scores: Array | None = None  # one row of scores for each cell
    tags: TagRows | None = None  # one pair of tag sets for each cell

    def __len__(self) -> int:
        return len(self.mass.rows)

    def take(self, index: Array) -> "Cells":
        columns = {role: column.take(index) for role, column in self.columns.items()}
        scores = None if self.scores is None else self.scores[index]
        return Cells(columns, self.mass.take(index), scores, self.tags and self.tags.take(index))

    def with_columns(self, **columns: Coded) -> "Cells":
        return Cells({**self.columns, **columns}, self.mass, self.scores, self.tags)

    def without(self, *roles: str) -> "Cells":
        return replace(self, columns={role: kept for role, kept in self.columns.items() if role not in roles})

    def rows_by_value(self, role: str) -> dict[Any, int]:
        column = self.columns[role]
        return dict(zip(column.values, sum_by(column.codes, self.mass.rows, len(column.values)).tolist()))

    def collapsed(self, keep_values: bool = False) -> "Cells":
        """Equal cells added together, and unused values dropped unless `keep_values`."""
        keys = [(len(column.values), column.codes) for column in self.columns.values()]
        distinct_scores, tags = [], None
        if self.scores is not None:
            if self.scores.shape[1] > 2:  # whole rows of class scores hardly ever repeat
                return self.with_columns(**{role: column.used() for role, column in self.columns.items()})
            distinct_scores = [np.unique(scores, return_inverse=True) for scores in self.scores.T]
            keys += [(len(values), places) for values, places in distinct_scores]
        if self.tags:
            tags, places = self.tags.distinct()
            keys.append((tags.count, places))
        codes, mass = group([codes for _, codes in keys], [size for size, _ in keys], self.mass)
        columns = {role: Coded(old.values, new) for (role, old), new in zip(self.columns.items(), codes)}
        if not keep_values:
            columns = {role: column.used() for role, column in columns.items()}
        scores = [values[kept] for (values, _), kept in zip(distinct_scores, codes[len(columns) :])]
        return Cells(columns, mass, np.column_stack(scores) if scores else None, tags and tags.take(codes[-1]))

    def split(self, role: str) -> Iterator[tuple[Any, Array]]:
        """Each value of a column, and the places of its cells."""
        column = self.columns[role]
        order = column.codes.astype(np.min_scalar_type(len(column.values))).argsort(kind="stable")
        starts = run_starts(column.codes[order]).tolist()
        for start, stop in zip(starts, [*starts[1:], len(order)]):
            yield column.values[column.codes[order[start]]], order[start:stop]

    @staticmethod
    def concatenate(parts: Sequence["Cells"]) -> "Cells":
        columns = {role: Coded.concatenate([part.columns[role] for part in parts]) for role in parts[0].columns}
        scores = [part.scores for part in parts if part.scores is not None]
        mass = Weights.concatenate([part.mass for part in parts])
        tags = [part.tags for part in parts if part.tags]
        return Cells(
            columns, mass, np.concatenate(scores) if scores else None, TagRows.concatenate(tags) if tags else None
        )
