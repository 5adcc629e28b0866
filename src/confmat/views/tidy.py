"""Results as tidy rows with fixed columns."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

from confmat.labels.identity import jsonable, name_of
from confmat.output import PathLike, write_text
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.interval import figure
from confmat.stats.query import parse
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary
from confmat.views.outline import Block, Sheet
from confmat.views.text import as_text
from confmat.views.wording import label_text

METRIC_COLUMNS = ("group", "label", "average", "metric", "value", "low", "high", "method", "n")
DIFFERENCE_COLUMNS = (*METRIC_COLUMNS, "baseline", "candidate", "p_value")
_MOST_PRINTED = 40


class TidyTable(Sequence[dict[str, Any]]):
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
    def __getitem__(self, place: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, place: slice) -> "TidyTable": ...
    @overload
    def __getitem__(self, place: str) -> list[Any]: ...
    def __getitem__(self, place: int | slice | str) -> Any:
        if isinstance(place, str):
            return list(self._columns[place])
        picked = {name: values[place] for name, values in self._columns.items()}
        return TidyTable(picked) if isinstance(place, slice) else picked

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row)) for row in zip(*self._columns.values()))

    def to_pandas(self) -> Any:
        """As a pandas DataFrame. Integer labels stay exact beside the rows that have none."""
        import pandas

        keys = {
            name: pandas.Series(values, dtype=object)
            for name, values in self._columns.items()
            if name in ("group", "label")
        }
        return pandas.DataFrame({**self._columns, **keys})

    def to_polars(self) -> Any:
        """As a Polars DataFrame."""
        import polars

        keys = {
            name: list(map(_scalar, values)) for name, values in self._columns.items() if name in ("group", "label")
        }
        return polars.DataFrame({**self._columns, **keys}, strict=False)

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

    def _blocks(self) -> list[Block]:
        rows = [
            [
                "" if value is None else figure(value) if isinstance(value, float) else label_text(value, 30)
                for value in row.values()
            ]
            for row in self[:_MOST_PRINTED]
        ]
        more = [f"... and {len(self) - len(rows):,} more rows"] * (len(self) > len(rows))
        align = "".join(
            ">" if isinstance(values[0], float) or name == "n" else "<"
            for name, values in self._columns.items()
            if values
        )
        return [Sheet(self.columns, rows, align=align), *more]

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        from confmat.views.pages import notebook_html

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


def tidy(summary: AnySummary) -> TidyTable:
    paired = isinstance(summary, ContrastSummary | ScoreContrastSummary)
    columns: dict[str, list[Any]] = {name: [] for name in (DIFFERENCE_COLUMNS if paired else METRIC_COLUMNS)}
    parts = [(None, summary), *((name_of(key) if key is None else key, group) for key, group in summary.groups.items())]
    for key, part in parts:
        _add(columns, key, part)
        if isinstance(part, ScoreSummary) and part.decided:
            _add(columns, key, part.decided)
    return TidyTable(columns)


def _add(columns: dict[str, list[Any]], key: Any, summary: AnySummary) -> None:
    def add(count: int, **values: Any) -> None:
        for name, column in columns.items():
            column += value if isinstance(value := values.get(name), list) else [value] * count

    per_class = summary.class_metrics if isinstance(summary, Summary | ScoreSummary) else {}
    side = summary if isinstance(summary, Summary | ScoreSummary) else summary.candidate
    for name in summary.all_names if isinstance(summary, Summary) else summary.names:
        query, estimate = side.query(name), summary.estimate(name)
        parameters = ", ".join(
            f"{key}={value}" for key, value in parse(name)[1].items() if key not in ("label", "average")
        )
        metric = f"{query.metric.name}({parameters})" if parameters else query.metric.name
        if query.place is None or metric not in per_class:
            sides = {}
            if isinstance(summary, ContrastSummary | ScoreContrastSummary):
                sides = {"baseline": summary.baseline.estimate(name).value, "candidate": side.estimate(name).value}
            label = None if query.place is None else summary.classes.labels[query.place]
            add(
                1,
                group=key,
                label=label,
                average=query.average,
                metric=metric,
                n=summary.grid.n,
                **vars(estimate),
                **sides,
            )
    for metric, found in per_class.items():
        support = side.support if isinstance(side, ScoreSummary) else side.evaluation.support
        ends = {end: getattr(found, end).tolist() for end in ("value", "low", "high")}
        add(
            summary.grid.size,
            group=key,
            label=list(summary.classes.labels),
            metric=metric,
            method=found.method,
            n=support.tolist(),
            **ends,
        )
