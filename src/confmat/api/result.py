"""What every result can do: account for its rows, print, export, merge and save."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

from confmat.errors import ConfmatError
from confmat.labels.identity import MISSING, Label, canonical
from confmat.output import PathLike, write_text
from confmat.stats.contrast_summary import AnySummary
from confmat.stats.settings import Settings
from confmat.tables import saved
from confmat.tables.aligning import read, renamed
from confmat.tables.grid import Grid
from confmat.tables.merging import merge
from confmat.tables.table import Table
from confmat.views.documents import document
from confmat.views.outline import outline
from confmat.views.text import as_text
from confmat.views.tidy import TidyTable, tidy


class View:
    """A result with its choice of metrics and intervals, ready to print or export.

    >>> import confmat
    >>> cm = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
    >>> print(cm.summary(metrics=["recall"], method="exact"))
    200 rows, ...
    recall (sensitivity)  0.900  0.782 to 0.967  exact
    ...
    """

    def __init__(self, summary: AnySummary) -> None:
        summary.check_settings()
        self.computed = summary

    def __repr__(self) -> str:
        return as_text(outline(self.computed))

    def _repr_html_(self) -> str:
        from confmat.views.pages import notebook_html

        return notebook_html(outline(self.computed))

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON: full precision, None for undefined and "inf" for infinity."""
        return document(self.computed)

    def table(self) -> TidyTable:
        """One row for each group, class and metric."""
        return tidy(self.computed)

    def report(self, path: PathLike | None = None, title: str | None = None, examples: Any = None) -> str | None:
        """One HTML page that works offline, written to `path` or, with none, returned.

        It holds no row of the data, unless `examples` maps (actual, predicted) to some texts to show.
        """
        from confmat.views.pages import report_html

        page = report_html(self.computed, title, examples or {})
        if path is None:
            return page
        write_text(path, page, "HTML")
        return None


class Result(ABC):
    _kinds: ClassVar[dict[str, type["Result"]]] = {}

    def __init_subclass__(cls, kind: str = "") -> None:
        Result._kinds[kind] = cls

    def __init__(self, grid: Grid, table: Table | None = None) -> None:
        self._grid, self._given = grid, table
        self._reasons: dict[str, None] = {}

    @abstractmethod
    def _summary(self, settings: Settings) -> AnySummary: ...

    @cached_property
    def _table(self) -> Table:
        return self._given or self._grid.stored()

    @cached_property
    def _usual(self) -> AnySummary:
        return self._summary(Settings())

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
        return self._grid.gaps("actual").total()

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed, and why any value shown or asked for so far is undefined."""
        return list(dict.fromkeys(map(str, [*self._usual.notes, *self._reasons])))

    @cached_property
    def groups(self) -> dict[Any, Self]:
        """A result of the same kind for each value of `by=`."""
        return {key: type(self)(grid) for key, grid in self._grid.groups.items()}

    def summary(
        self,
        metrics: str | Iterable[str] | None = None,
        confidence: float = 0.95,
        method: str | None = None,
        **keywords: Any,
    ) -> View:
        """The summary with other metrics or intervals.

        `method` may list several, as in "exact,log": each metric takes the first that fits it. Other keywords,
        such as `beta`, `prevalence` or `undefined`, go to the metrics that take them.
        """
        settings = Settings.of(metrics, confidence, method, **keywords)
        return View(self._usual if settings == Settings() else self._summary(settings))

    def table(self, metrics: str | Iterable[str] | None = None, **options: Any) -> TidyTable:
        """One row for each group, class and metric, with intervals. The options are `summary`'s."""
        return self.summary(metrics, **options).table()

    def to_dict(self, **options: Any) -> dict[str, Any]:
        """Plain data for JSON. The options are `summary`'s."""
        return self.summary(**options).to_dict()

    def report(
        self, path: PathLike | None = None, *, title: str | None = None, examples: Any = None, **options: Any
    ) -> str | None:
        """One HTML page that works offline, written to `path` or else returned. The options are `summary`'s."""
        return self.summary(**options).report(path, title, examples)

    def save(self, path: PathLike) -> None:
        """Write the table, for `confmat.load` and `confmat merge`."""
        saved.save(self._table, path)

    def relabel(self, names: Any, keep_order: bool = False) -> Self:
        """The result with labels renamed, by a dict or a function. Classes given one name become one class.

        Labels that were sorted are sorted anew, unless `keep_order`.
        """
        classes, table = self._grid.classes, self._grid.stored()
        pairs = ((label, names(label)) for label in classes.labels) if callable(names) else names.items()
        new = {
            old: canonical(name, "relabel") for old, name in ((canonical(old, "relabel"), name) for old, name in pairs)
        }
        if MISSING in new.values():
            raise ConfmatError("relabel cannot give a class no name. To leave rows out, count with ignore=.")
        if new and classes.labels and not new.keys() & classes.places.keys():
            classes.find(next(iter(new)), "relabel's key")
            new = {classes.labels[classes.find(old)]: name for old, name in new.items()}
        order = classes.labels if keep_order else table.schema.order
        table = renamed(replace(table, schema=replace(table.schema, order=order, positive=classes.positive_label)), new)
        if len(set(table.schema.score_labels)) < len(table.schema.score_labels):
            raise ConfmatError("Classes that each have a column of scores cannot become one. Add their scores first.")
        return type(self)(read(table), table)

    def __add__(self, other: Self) -> Self:
        if not isinstance(other, Result):
            return NotImplemented
        table = merge([self._table, other._table])
        return type(self)(read(table), table)

    def __radd__(self, other: int) -> Self:
        return self if isinstance(other, int) and other == 0 else NotImplemented  # so that sum() works

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return type(self) is type(other) and self._grid.holds_the_same_as(other._grid)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), Grid(self._grid.table, self._grid.classes), self._given)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _restored(kind: type[Result], grid: Grid, table: Table | None) -> Result:
    return kind(grid, table)


def result_of(table: Table, fresh: bool = True) -> Any:
    """`fresh` is false for a table that was saved or merged, and so has been checked before."""
    grid = read(table)
    if fresh:
        grid.classes.check_positive()
    return Result._kinds[table.kind](grid, table)
