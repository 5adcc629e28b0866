"""The outputs that every result has, with the same options."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Unpack, overload

from confmat.queries.settings import Settings
from confmat.render.tidy import TidyTable
from confmat.results.common.summary import Summary
from confmat.results.common.view import View
from confmat.typing import (
    Examples,
    IntervalOptions,
    Methods,
    MetricName,
    MetricOptions,
    Order,
    PathLike,
    PlotKind,
    ResultDict,
    SummaryOptions,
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
        **keywords: Unpack[MetricOptions],
    ) -> View:
        """The summary with other metrics or intervals, to print or export.

        Args:
            metrics: The metrics to show in place of the usual ones, such as `["mcc", "recall[cat]"]`.
            confidence: The level of the intervals.
            method: How intervals are made. Of several, as in `["exact", "log"]`, each metric takes the first that fits.
            keywords: Such as `beta`, `prevalence` or `undefined`. Each goes to the metrics that take it.
        """
        settings = Settings.of(metrics, confidence, method, **keywords)
        return View(self._usual if settings == Settings() else self._summarize(settings))

    def table(
        self, metrics: MetricName | Iterable[MetricName] | None = None, **options: Unpack[IntervalOptions]
    ) -> TidyTable:
        """One row for each group, class and metric, with intervals. It takes the options of `summary`."""
        return self.summary(metrics, **options).table()

    def to_dict(self, **options: Unpack[SummaryOptions]) -> ResultDict:
        """Plain data for JSON, with None for undefined and "inf" for infinity. It takes the options of `summary`."""
        return self.summary(**options).to_dict()

    def plot(
        self,
        kind: PlotKind | None = None,
        *,
        ax: "Axes | None" = None,
        order: Order | None = None,
        top: int | None = None,
        **options: Unpack[SummaryOptions],
    ) -> "Axes":
        """Draw a picture, and return its Axes.

        Args:
            kind: "matrix", "classes", "metrics" or "groups" for labels. Scores have "roc" and "pr" in place of
                "matrix", and one score a row has "thresholds", "calibration" and "all" too.
            ax: Where to draw. With none, a new figure is sized to its text.
            order: For a matrix, "cluster" to put confused classes side by side, or a list of labels.
            top: How many classes or groups to keep.
            options: Those of `summary`. One that would not change the picture is an error.
        """
        given = [name for name, value in options.items() if value is not None]
        return self.summary(**options)._plot(kind, ax, order, top, given)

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
            examples: Texts to show behind the cells of a matrix, by (actual, predicted).
            options: Those of `summary`.
        """
        return self.summary(**options).report(path, title, examples)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
