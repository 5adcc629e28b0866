"""A summary in each format. A new format is a file in `render/`, and a method here that hands it the blocks."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast, overload

from confmat.labels.identity import name_of
from confmat.output import write_text
from confmat.queries.requirements import Requirement
from confmat.render.blocks import Compact
from confmat.render.look import Look
from confmat.render.room import ALL, SCREEN, Room
from confmat.render.scalars import flat
from confmat.render.text import as_text
from confmat.render.tidy import TidyTable
from confmat.results.common.plotting import picture_of
from confmat.results.common.summary import Summary
from confmat.typing import Examples, LookOptions, PathLike, PlotAxes, PlotKind, ResultDict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Renderer: TypeAlias = Callable[[Iterable[Compact], Room, Callable[[str], str]], str]


class View:
    """A result with its choice of metrics and intervals, ready to print or export. `summary` makes one.

    >>> import confmat
    >>> cm = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
    >>> print(cm.summary(metrics=["recall"], method="exact"))
    200 rows, ...
    recall (sensitivity)  0.900  0.782 to 0.967  exact
    ...
    """

    def __init__(self, summary: Summary, full: bool = False) -> None:
        summary.check_settings()
        self._summary, self._room = summary, ALL if full else SCREEN

    def __repr__(self) -> str:
        return self._text()

    def _text(self, worded: Callable[[str], str] = str) -> str:
        return as_text(self._summary.outline(self._room), self._room, worded)

    def _repr_html_(self) -> str:
        from confmat.render.html import notebook_html

        return notebook_html(self._summary.outline(self._room), self._room)

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed, and why any metric of this summary is undefined."""
        return list(dict.fromkeys(map(str, self._summary.notes)))

    def to_dict(self) -> ResultDict:
        """Plain data for JSON: full precision, None for undefined and "inf" for infinity."""
        return cast(ResultDict, self._summary.document())

    def to_markdown(self) -> str:
        """The matrix and the metrics as GitHub's Markdown. A comparison opens with its verdict."""
        from confmat.render.markdown import as_markdown

        return self._write_up(as_markdown)

    def to_latex(self) -> str:
        """The matrix and the metrics as LaTeX, which needs the package booktabs."""
        from confmat.render.latex import as_latex

        return self._write_up(as_latex)

    def _write_up(self, renderer: Renderer, worded: Callable[[str], str] = str) -> str:
        room = self._room.for_document()
        return renderer(self._summary.write_up(room), room, worded)

    def scalars(self, prefix: str = "") -> dict[str, float]:
        """Each value under a flat name that experiment trackers accept."""
        are_usual = not self._summary.settings.metrics
        found = list(self._summary.scalars(are_usual))
        for key, group in self._summary.groups.items():
            found += [(("groups", name_of(key), *path), value) for path, value in group.scalars(are_usual)]
        return flat(found, prefix)

    def table(self) -> TidyTable:
        """One row for each group, class and metric."""
        whole = self._summary
        columns: dict[str, list[Any]] = {name: [] for name in whole.tidy_columns}
        # None marks the rows of the whole, so the group that has no value goes by its name.
        groups = [(name_of(key) if key is None else key, group) for key, group in whole.groups.items()]
        for key, summary in [(None, whole), *groups]:
            for rows in summary.tidy_rows():
                count = len(rows["label"]) if isinstance(rows["label"], list) else 1
                for name, column in columns.items():
                    value = key if name == "group" else rows.get(name)
                    column += value if isinstance(value, list) else [value] * count
        return TidyTable(columns)

    def plot(
        self, kind: PlotKind | None = None, *, ax: "PlotAxes | None" = None, **look: Unpack[LookOptions]
    ) -> "Axes":
        """Draw a picture, and return its Axes. A result's own `plot` describes the options."""
        return self._plot(kind, ax, Look.of(look))

    def _plot(self, kind: str | None, ax: "PlotAxes | None", look: Look, options: Collection[str] = ()) -> "Axes":
        from confmat.render.plots import draw, listed_axes

        axes = listed_axes(ax)
        return draw(picture_of(self._summary, kind, look, len(axes), options), look, axes)

    @overload
    def report(self, path: None = None, title: str | None = None, examples: Examples | None = None) -> str: ...
    @overload
    def report(self, path: PathLike, title: str | None = None, examples: Examples | None = None) -> None: ...
    def report(
        self, path: PathLike | None = None, title: str | None = None, examples: Examples | None = None
    ) -> str | None:
        """One HTML page that works offline, written to `path` or, with none, returned.

        It holds no row of the data, unless `examples` maps (actual, predicted) to some texts to show.
        """
        page = self._report(title, examples)
        if path is None:
            return page
        write_text(path, page, "HTML")
        return None

    def _report(self, title: str | None, examples: Examples | None, *requirements: Sequence[Requirement]) -> str:
        from confmat.results.common.report import report

        return report(self._summary, title, dict(examples.items()) if examples else {}, *requirements)
