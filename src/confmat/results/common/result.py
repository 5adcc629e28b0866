"""A result accounts for its rows. One that has a table of its own also merges and saves."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

from confmat.errors import ConfmatError
from confmat.results.common.naming import NewNames, are_by_place, names_by_label
from confmat.results.common.presentable import Presentable
from confmat.tables.aligning import align, renamed
from confmat.tables.counts import Shape
from confmat.tables.grid import Grid
from confmat.tables.merging import merge
from confmat.tables.storage import files
from confmat.tables.table import Table
from confmat.typing import GroupKey, Label, PathLike


class Result(Presentable):
    _grid: Grid

    @property
    def labels(self) -> list[Label]:
        """The classes, in the order of the matrix's rows and columns."""
        return list(self._grid.classes.labels)

    @property
    def positive(self) -> Label | None:
        """The positive class, or None if there is none."""
        return self._grid.classes.positive_label

    @property
    def n(self) -> int:
        """The rows that were scored, unanswered ones included."""
        return self._grid.n

    @property
    def skipped(self) -> int:
        """The rows that were not scored. With `n`, they make up all the rows given."""
        return self._grid.skipped.total()

    @property
    @abstractmethod
    def groups(self) -> dict[GroupKey, Self]:
        """A result of the same kind for each value of `by`."""

    @abstractmethod
    def relabel(self, names: NewNames, keep_order: bool = False) -> Self:
        """The result with labels renamed, by a list, a dict or a function. Classes given one name become one class.

        A list has a name for each of `labels`, and keeps their order. Otherwise labels that were sorted are sorted
        anew, unless `keep_order`.
        """


class Storable(Result):
    _kind: ClassVar[str]  # its name in saved files
    _shape: ClassVar[Shape]

    def __init__(self, table: Table) -> None:
        self._table, self._grid = table, align(table)

    @classmethod
    def _fits(cls, shape: Shape) -> bool:
        return shape == cls._shape

    @cached_property
    def groups(self) -> dict[GroupKey, Self]:
        return {key: type(self)(grid) for key, grid in self._grid.groups.items()}

    def save(self, path: PathLike) -> None:
        """Write the table as JSON, for `confmat.load` and `confmat merge`. Later versions will open it."""
        files.save(self._kind, self._table, path)

    def relabel(self, names: NewNames, keep_order: bool = False) -> Self:
        classes, schema = self._grid.classes, self._grid.schema
        order = classes.labels if keep_order or are_by_place(names) else schema.order
        seen = Table(self._grid.counts.collapsed(), replace(schema, order=order, positive=classes.positive_label))
        table = renamed(seen, names_by_label(names, classes, "relabel"))
        if (scores := table.counts.scores) and len(set(scores.labels)) < len(scores.labels):
            raise ConfmatError("Classes that each have a column of scores cannot become one. Add their scores first.")
        return type(self)(table)

    def __add__(self, other: Self) -> Self:
        if not isinstance(other, Storable):
            return NotImplemented
        check_mergeable([self._kind, other._kind])
        return type(self)(merge([self._table, other._table]))

    def __radd__(self, other: int) -> Self:
        return self if isinstance(other, int) and other == 0 else NotImplemented  # so that sum() works

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return type(self) is type(other) and self._grid.holds_the_same_as(other._grid)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table,)


def check_mergeable(kinds: Sequence[str]) -> None:
    first, *others = (kind.replace("_", " ") for kind in dict.fromkeys(kinds))
    if others:
        raise ConfmatError(f"Only tables of one kind merge, but one is {first} and one is {others[0]}.")
