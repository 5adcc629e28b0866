"""Tidy rows with fixed columns."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, cast, overload

from confmat.labels.identity import jsonable, name_of
from confmat.output import write_text
from confmat.render.blocks import Column, Compact, Table
from confmat.render.numbers import figure
from confmat.render.text import as_text
from confmat.render.wording import label_text
from confmat.typing import GroupKey, NumberColumn, PathLike, TidyRow

if TYPE_CHECKING:
    import pandas
    import polars
    import typing_extensions  # which type checkers know; Python's own TypeVar takes a default only from 3.13

    Row = typing_extensions.TypeVar("Row", default=TidyRow)
else:
    Row = TypeVar("Row")

_MOST_PRINTED = 40


class TidyTable(Sequence[Row], Generic[Row]):
    """Rows with fixed columns. Each row is a dict; a column's name gives that column as a list.

    >>> import confmat
    >>> table = confmat.from_counts(tp=45, fn=5, fp=12, tn=138).table(metrics=["accuracy"])
    >>> table.columns
    ('group', 'label', 'average', 'metric', 'value', 'low', 'high', 'method', 'n')
    >>> table[0]["metric"], table[0]["value"]
    ('accuracy', 0.915)
    """

    def __init__(self, columns: Mapping[str, list[Any]]) -> None:
        self._columns = dict(columns)
        self.columns = tuple(columns)

    def __len__(self) -> int:
        return len(self._columns[self.columns[0]])

    @overload
    def __getitem__(self, place: int) -> Row: ...
    @overload
    def __getitem__(self, place: slice) -> "TidyTable[Row]": ...
    @overload
    def __getitem__(self, place: NumberColumn) -> list[float]: ...
    @overload
    def __getitem__(self, place: Literal["metric", "method", "model"]) -> list[str]: ...
    @overload
    def __getitem__(self, place: Literal["group", "label", "average"]) -> list[GroupKey]: ...
    @overload
    def __getitem__(self, place: str) -> Sequence[GroupKey]: ...
    def __getitem__(self, place: int | slice | str) -> object:
        if isinstance(place, str):
            return list(self._columns[place])
        picked = {name: values[place] for name, values in self._columns.items()}
        return TidyTable(picked) if isinstance(place, slice) else picked

    def __iter__(self) -> Iterator[Row]:
        return (cast(Row, dict(zip(self.columns, row))) for row in zip(*self._columns.values()))

    def to_pandas(self) -> "pandas.DataFrame":
        """As a pandas DataFrame. Integer labels stay exact beside the rows that have none."""
        import pandas

        keys = {
            name: pandas.Series(values, dtype=object)
            for name, values in self._columns.items()
            if name in ("group", "label")
        }
        return pandas.DataFrame({**self._columns, **keys})

    def to_polars(self) -> "polars.DataFrame":
        """As a Polars DataFrame."""
        import polars

        keys = {
            name: list(map(_scalar, values)) for name, values in self._columns.items() if name in ("group", "label")
        }
        return polars.DataFrame({**self._columns, **keys}, strict=False)

    @overload
    def to_csv(self, path: None = None) -> str: ...
    @overload
    def to_csv(self, path: PathLike) -> None: ...
    def to_csv(self, path: PathLike | None = None) -> str | None:
        """As CSV, written to `path` or, with none, returned. A label such as `=1+1` stays text."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows(zip(*(map(spreadsheet_cell, values) for values in self._columns.values())))
        if path is None:
            return text.getvalue()
        # Spreadsheets take text without a byte order mark for the local encoding.
        mark = "" if text.getvalue().isascii() else "\ufeff"
        write_text(path, mark + text.getvalue(), "CSV")
        return None

    def _blocks(self) -> Iterator[Compact]:
        columns = []
        for name, values in self._columns.items():
            holds_numbers = not values or name in ("n", "rank") or isinstance(values[0], float)
            columns.append(Column(name, values[:_MOST_PRINTED], _printed, left=not holds_numbers))
        yield Table(columns)
        if len(self) > _MOST_PRINTED:
            yield f"... and {len(self) - _MOST_PRINTED:,} more rows"

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        from confmat.render.html import notebook_html

        return notebook_html(self._blocks())


def _scalar(value: Any) -> Any:
    return name_of(value) if isinstance(value, tuple) else jsonable(value)


def spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else value
    value = _scalar(value)
    if isinstance(value, str):
        value = value.replace("\r", "\n")
        return (
            f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\n")) else value
        )
    return value


def _printed(value: object) -> str:
    if value is None:
        return ""
    return figure(value) if isinstance(value, float) else label_text(value, 30)
