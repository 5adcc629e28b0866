"""The outputs that every result has, with the same options."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, overload

from confmat.errors import check_keywords
from confmat.queries.settings import Settings, summary_options
from confmat.render.look import OPTIONS, Look
from confmat.render.tidy import TidyTable
from confmat.results.common.summary import Summary
from confmat.results.common.view import View
from confmat.typing import (
    Examples,
    IntervalOptions,
    Methods,
    MetricName,
    MetricOptions,
    PathLike,
    PlotAxes,
    PlotKind,
    PlotOptions,
    ResultDict,
    SummaryOptions,
    TextOptions,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Presentable(ABC):
    @abstractmethod
    def _summarize(self, settings: Settings) -> Summary: ...

    @cached_property
    def _usual(self) -> Summary:
        return self._summarize(Settings())

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed, and why any metric of the usual summary is undefined.

        For another metric, see `summary(metrics=...).notes`.
        """
        return self.summary().notes

    def summary(
        self,
        metrics: MetricName | Iterable[MetricName] | None = None,
        confidence: float = 0.95,
        method: Methods | None = None,
        *,
        full: bool = False,
        **keywords: Unpack[MetricOptions],
    ) -> View:
        """The summary with other metrics or intervals, to print or export.

        Args:
            metrics: The metrics to show in place of the usual ones, such as `["mcc", "recall[cat]"]`.
            confidence: The level of the intervals.
            method: How intervals are made. Of several, as in `["exact", "log"]`, each metric takes the first that fits.
            full: Whether to show the whole matrix, every class and every group, however many there are.
            keywords: Such as `beta`, `prevalence` or `undefined`. Each goes to the metrics that take it.
        """
        return self._view(Settings.of(metrics, confidence, method, **keywords), full)

    def _view(self, settings: Settings, full: bool = False) -> View:
        return View(self._usual if settings == Settings() else self._summarize(settings), full)

    def table(
        self, metrics: MetricName | Iterable[MetricName] | None = None, **options: Unpack[IntervalOptions]
    ) -> TidyTable:
        """One row for each group, class and metric, with intervals. It takes the options of `summary`."""
        return self._view(Settings.of(metrics, **options)).table()

    def to_dict(self, **options: Unpack[SummaryOptions]) -> ResultDict:
        """Plain data for JSON, with None for undefined and "inf" for infinity. It takes the options of `summary`."""
        return self._view(Settings.of(**options)).to_dict()

    def to_markdown(self, **options: Unpack[TextOptions]) -> str:
        """The matrix and the metrics, with n/N and intervals, as GitHub's Markdown. It takes the options of `summary`.

        A comparison opens with its verdict, to serve as a comment on a pull request.
        """
        return self.summary(**options).to_markdown()

    def to_latex(self, **options: Unpack[TextOptions]) -> str:
        """The same as LaTeX, which needs the package booktabs. It takes the options of `summary`."""
        return self.summary(**options).to_latex()

    def scalars(
        self,
        prefix: str = "",
        *,
        metrics: MetricName | Iterable[MetricName] | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> dict[str, float]:
        """Each value, with no interval, under a name that MLflow, TensorBoard and Weights & Biases accept.

        Args:
            prefix: What each name starts with, such as "val/".
            metrics: The metrics to give in place of the usual ones.
            keywords: Those of `summary`. An undefined value is NaN, unless `undefined` gives another.

        >>> import confmat
        >>> confmat.count(["cat", "dog", "eel"], ["cat", "dog", "dog"]).scalars("val/", metrics="recall[cat]")
        {'val/recall/cat': 1.0}
        """
        check_keywords(keywords, [name for name in summary_options() if name not in ("confidence", "method")])
        return self._view(Settings.of(metrics, **keywords)).scalars(prefix)

    def plot(
        self, kind: PlotKind | None = None, *, ax: "PlotAxes | None" = None, **options: Unpack[PlotOptions]
    ) -> "Axes":
        """Draw a picture, and return its Axes or, of several panels, the first one's.

        Args:
            kind: "matrix", "classes", "metrics" or "groups" for labels, and "matrices" for those of groups or models
                side by side. Scores have "roc" and "pr", and one score a row has "thresholds", "calibration" and "all".
            ax: Where to draw: an Axes, or one for each panel. With none, a new figure is sized to its text.
            title: In place of the picture's own. "" is none.
            figsize: The new figure's width and height, in inches.
            fontsize: In points. Text is smaller only where it would not fit.
            cmap: One of Matplotlib's colour maps, or its name.
            names: A name for each class in the order of `labels`, or a dict by label.
            top: How many classes or groups to keep.
            order: For a matrix, "cluster" to put confused classes side by side, or a list of labels.
            show: What a cell holds: "counts", "percent" or "both". By default, as much as fits.
            normalize: What the shares and colours are of: the "actual" class, the "predicted" class or "all" rows.
                Given alone, it shows the shares. With "none", the colours are of the counts.
            margins: Whether recall and precision stand beside a matrix. By default they do where they fit.
            colorbar: Whether a matrix has a key to its colours. By default it does where it fits.
            options: Those of `summary`. One that would not change the picture is an error.

        >>> import confmat
        >>> cm = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
        >>> cm.plot(title="Test set", names=["ham", "spam"], figsize=(3, 3)).get_title()
        'Test set'
        """
        check_keywords(options, [*OPTIONS, *summary_options()])
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        look = Look.of({name: given.pop(name, None) for name in OPTIONS})
        return self._view(Settings.of(**given))._plot(kind, ax, look, list(given))

    @overload
    def report(
        self,
        path: None = None,
        *,
        title: str | None = None,
        examples: Examples | None = None,
        **options: Unpack[SummaryOptions],
    ) -> str: ...
    @overload
    def report(
        self,
        path: PathLike,
        *,
        title: str | None = None,
        examples: Examples | None = None,
        **options: Unpack[SummaryOptions],
    ) -> None: ...
    def report(
        self,
        path: PathLike | None = None,
        *,
        title: str | None = None,
        examples: Examples | None = None,
        **options: Unpack[SummaryOptions],
    ) -> str | None:
        """One HTML page that works offline, written to `path` or, with none, returned.

        Args:
            title: The page's title.
            examples: Texts to show behind the cells of a matrix, by (actual, predicted) or, for one group's page,
                by (group, actual, predicted). A prediction of None is no answer. For tags, (tag, None) is a miss and
                (None, tag) a false alarm.
            options: Those of `summary`.
        """
        return self._view(Settings.of(**options)).report(path, title, examples)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
