"""One score a row, at every threshold."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np

from confmat.errors import ConfmatError
from confmat.queries import building
from confmat.queries.costs import checked_prices
from confmat.queries.parsing import name_of_metric
from confmat.queries.settings import Settings, checked_interval
from confmat.render.tidy import TidyTable
from confmat.results.common.choice import Choice, choose
from confmat.results.common.scored import Scored
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.matrix import ConfusionMatrix
from confmat.results.point import Point, matrix_at
from confmat.stats.interval import Intervals
from confmat.stats.thresholds.steps import Steps
from confmat.tables.counts import Shape
from confmat.tables.predicting import checked_threshold
from confmat.typing import (
    CalibrationRow,
    Floats,
    Method,
    MetricName,
    MetricOptions,
    PlotAxes,
    PlotKind,
    PlotOptions,
    Real,
    SupportsItems,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Curve(NamedTuple):
    """Two metrics at each distinct score, from the highest threshold down.

    >>> import confmat
    >>> confmat.sweep([0, 1, 1], [0.2, 0.6, 0.9]).curve("fpr", "recall").y.tolist()
    [0.5, 1.0, 1.0]
    """

    x: Floats
    y: Floats
    thresholds: Floats


class Sweep(Scored):
    """The confusion matrix at every threshold. Make one with `sweep`.

    >>> import confmat
    >>> s = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> s.metric("roc_auc"), s.at(0.35).recall
    (0.75, 1.0)
    """

    _kind = "sweep"
    _shape = Shape(answers="a score")

    def _summarize(self, settings: Settings) -> SweepSummary:
        return SweepSummary(self._scoring, settings)

    @cached_property
    def _steps(self) -> Steps:
        return Steps(self._scoring)

    @property
    def thresholds(self) -> Floats:
        """The distinct scores, from the highest down."""
        return self._steps.thresholds.copy()

    def at(self, threshold: Real | Point, *, cost: SupportsItems[str, float | str] | None = None) -> ConfusionMatrix:
        """The matrix where a score at or above `threshold` is positive.

        Args:
            threshold: A number, or a point. For one that was chosen on other rows, this is its test on held-out rows:
                the matrix keeps its costs, and the summary says whether its constraints hold.
            cost: With a number: costs for the matrix to keep, as `choose` takes them. Their total is its `cost`.

        >>> import confmat
        >>> point = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).choose(cost={"fp": 5, "fn": 100})
        >>> confmat.sweep([0, 1, 1], [0.5, 0.2, 0.9]).at(point).cost
        105.0
        """
        if isinstance(threshold, Point):
            if cost is not None:
                raise ConfmatError("A point brings its own costs. For others, give at() its .threshold and cost=.")
            return threshold._matrix_on(self._scoring)
        cut = float(checked_threshold(threshold, self._grid.scores.bins))
        return matrix_at(
            self._scoring, cut, None, {} if cost is None else {"threshold": cut, "cost": checked_prices(cost)}
        )

    def curve(self, x: MetricName = "fpr", y: MetricName = "recall") -> Curve:
        """Any two metrics at each threshold. "threshold", "tp", "fp", "fn" and "tn" serve as metrics too."""
        return Curve(self._along(x), self._along(y), self.thresholds)

    def _along(self, name: MetricName) -> Floats:
        if name == "threshold":
            return self.thresholds
        if name in ("tp", "fp", "fn", "tn"):
            return np.array(getattr(self._steps.tally, str(name)))
        return np.array(self._steps.values(building.along_sweep(self._grid, name)))

    def band(
        self,
        name: MetricName,
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Intervals:
        """A metric at each threshold with its interval there, as arrays `value`, `low` and `high`."""
        query = building.along_sweep(self._grid, name, keywords)
        return self._steps.estimates(query, *checked_interval(confidence, method))

    def calibration(self, bins: int = 10) -> TidyTable[CalibrationRow]:
        """For bins of equal width: the mean score, and the share that was positive, with its interval."""
        found = self._summarize(Settings()).calibration(bins)
        columns = {
            "from": found.places / bins,
            "to": (found.places + 1) / bins,
            "n": found.weights.astype(self._grid.counts.weights.value.dtype),
            "mean_score": found.mean_scores,
            "observed": found.observed.value,
            "low": found.observed.low,
            "high": found.observed.high,
        }
        return TidyTable({name: column.tolist() for name, column in columns.items()})

    def choose(
        self,
        maximize: MetricName | None = None,
        *,
        minimize: MetricName | None = None,
        cost: SupportsItems[str, float | str] | None = None,
        subject_to: str | Iterable[str] | None = None,
        confidence: float | None = 0.95,
        prevalence: float | None = None,
        beta: float | None = None,
    ) -> Point:
        """The best threshold for one goal, among those that meet the constraints.

        Args:
            maximize: The metric to make highest.
            minimize: The metric to make lowest.
            cost: The cost to make lowest: a number for each "tp", "fp", "fn" or "tn" row, or "amount" for its own.
            subject_to: Constraints such as "precision>=0.9", or "alerts<=200" for a number of these rows.
            confidence: How sure it must be that they hold on the population. None takes the sample at its word.
            prevalence: The share of positives that the goal and the constraints are for, if not that of these rows.
            beta: For the metric "fbeta".

        >>> import confmat
        >>> s = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> s.choose(cost={"fp": 5, "fn": 100}).threshold
        0.35
        """
        if confidence not in (None, 0.95) and not subject_to:
            raise ConfmatError("confidence= is that of the constraints. Give subject_to=, or leave it out.")
        highest, lowest = (None if goal is None else name_of_metric(goal) for goal in (maximize, minimize))
        keywords = Settings.of(prevalence=prevalence, beta=beta).keywords
        return Point._of(self._scoring, choose(self._scoring, highest, lowest, cost, subject_to, confidence, keywords))

    def plot(
        self,
        kind: PlotKind | None = None,
        *,
        ax: "PlotAxes | None" = None,
        point: Point | Real | None = None,
        **options: Unpack[PlotOptions],
    ) -> "Axes":
        """Draw a picture, and return its Axes.

        Args:
            kind: "roc", "pr", "thresholds", "calibration", "metrics" or "groups". With no kind and no `ax`, the
                first four share a figure, and the first is returned. With a point, "matrix" draws the matrix there.
            ax: Where to draw.
            point: A threshold to mark, or a point that `choose` gave.
            options: `title`, `figsize`, `fontsize`, `cmap` and the others of `ConfusionMatrix.plot`. One that would
                not change the picture is an error.
        """
        if point is None:
            return super().plot(kind, ax=ax, **options)
        if kind in ("calibration", "metrics", "groups"):
            raise ConfmatError('point= is marked on the "roc", "pr" and "thresholds" plots of one column of scores.')
        if isinstance(point, Point):
            marked = Point._of(self._scoring, Choice(point.threshold), point._rechoosing_on(self._scoring))
        else:
            marked = Point._of(self._scoring, Choice(float(point)))
        return marked.plot(kind, ax=ax, **options)
