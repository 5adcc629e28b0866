"""Scores at every threshold: one score a row, one for each class, or one for each tag."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from confmat.api.matrix import ConfusionMatrix, MultilabelMatrix
from confmat.api.result import Result, View
from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, shown
from confmat.labels.identity import Label
from confmat.output import PathLike
from confmat.stats.interval import Estimate, Estimates
from confmat.stats.intervals import scores as score_intervals
from confmat.stats.samples.scored import Scoring
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.settings import Settings
from confmat.stats.thresholds import choosing
from confmat.stats.thresholds import steps as thresholds
from confmat.tables.grid import Grid
from confmat.tables.table import Table
from confmat.views.tidy import TidyTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Curve(NamedTuple):
    """Two metrics at each distinct score, from the highest threshold down.

    >>> import confmat
    >>> confmat.sweep([0, 1, 1], [0.2, 0.6, 0.9]).curve("fpr", "recall").y.tolist()
    [0.5, 1.0, 1.0]
    """

    x: Array
    y: Array
    thresholds: Array


class Scored(Result):
    """What all tables of scores have in common."""

    def __init__(self, grid: Grid, table: Table | None = None) -> None:
        super().__init__(grid, table)
        self._scoring = Scoring(grid)

    def _summary(self, settings: Settings) -> ScoreSummary:
        return ScoreSummary(self._scoring, settings)

    def metric(self, name: Any, **keywords: Any) -> float:
        """A metric of the scores, such as "roc_auc", "average_precision", "ks", "log_loss" or "brier".

        With a column for each class, `label=`, `average=` and `multi_class="ovo"` apply too.
        """
        return self._scoring.value(self._scoring.query(name, keywords))

    def interval(self, name: Any, *, confidence: float = 0.95, method: str | None = None, **keywords: Any) -> Estimate:
        """A metric with its interval. `method` may be "delong", "delta" or "bootstrap"."""
        return score_intervals.estimate(self._scoring, self._scoring.query(name, keywords), confidence, method)

    def plot(
        self, kind: str | None = None, *, ax: "Axes | None" = None, point: "Point | float | None" = None
    ) -> "Axes":
        """Draw "roc", "pr", "thresholds" or "calibration", with `point` marked, and return the Axes.

        With no kind and no Axes, one score a row gets all four in a figure, and the first is returned.
        """
        from confmat.views.plots import draw

        if point is not None and (self._scoring.per_class or kind in ("calibration", "metrics", "groups")):
            raise ConfmatError('point= is marked on the "roc", "pr" and "thresholds" plots of one column of scores.')
        choice = point._choice if isinstance(point, Point) else None if point is None else choosing.Choice(float(point))
        return draw(ScoreSummary(self._scoring, Settings(), choice), kind, ax)


class Sweep(Scored, kind="sweep"):
    """The confusion matrix at every threshold. Make one with `sweep`.

    >>> import confmat
    >>> s = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> s.metric("roc_auc"), s.at(0.35).recall
    (0.75, 1.0)
    """

    @cached_property
    def _steps(self) -> thresholds.Steps:
        return thresholds.Steps(self._scoring)

    @property
    def thresholds(self) -> Array:
        """The distinct scores, from the highest down."""
        return self._steps.thresholds.copy()

    def at(self, threshold: float) -> ConfusionMatrix:
        """The matrix where a score at or above `threshold` is positive."""
        return ConfusionMatrix(thresholds.at_threshold(self._grid, threshold))

    def curve(self, x: Any = "fpr", y: Any = "recall") -> Curve:
        """Any two metrics at each threshold. "threshold", "tp", "fp", "fn" and "tn" serve as metrics too."""

        def along(name: Any) -> Array:
            if name in ("tp", "fp", "fn", "tn"):
                return getattr(self._steps.tally, name).copy()
            return self.thresholds if name == "threshold" else np.array(self._steps.values(self._steps.query(name)))

        return Curve(along(x), along(y), self.thresholds)

    def band(self, name: Any, *, confidence: float = 0.95, method: str | None = None, **keywords: Any) -> Estimates:
        """A metric at each threshold with its interval there, as arrays `value`, `low` and `high`."""
        return self._steps.estimates(self._steps.query(name, keywords), confidence, method)

    def calibration(self, bins: int = 10) -> TidyTable:
        """For bins of equal width: the mean score, and the share that was positive, with its interval."""
        places, weights, scores, shares = self._summary(Settings()).calibration(bins)
        columns = {
            "from": places / bins,
            "to": (places + 1) / bins,
            "n": weights,
            "mean_score": scores,
            "observed": shares.value,
            "low": shares.low,
            "high": shares.high,
        }
        return TidyTable({name: column.tolist() for name, column in columns.items()})

    def choose(
        self,
        maximize: Any = None,
        *,
        minimize: Any = None,
        cost: Mapping[str, Any] | None = None,
        subject_to: str | Iterable[str] | None = None,
        confidence: float | None = 0.95,
        prevalence: float | None = None,
        beta: float | None = None,
    ) -> "Point":
        """The best threshold for a metric or a cost, among those that meet the constraints.

        A constraint holds on the population with this `confidence`; None takes the sample at its word.
        A cost is a number for each "tp", "fp", "fn" or "tn" row, or "amount" for the row's own.
        With `prevalence`, the goal and the constraints are for rows of which that share is positive.
        `beta` is for "fbeta".

        >>> import confmat
        >>> s = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> s.choose(cost={"fp": 5, "fn": 100}).threshold
        0.35
        """
        maximize, minimize = (getattr(goal, "__name__", goal) for goal in (maximize, minimize))
        if confidence not in (None, 0.95) and not subject_to:
            raise ConfmatError("confidence= is that of the constraints. Give subject_to=, or leave it out.")
        keywords = Settings.of(prevalence=prevalence, beta=beta).keywords
        choice = choosing.choose(self._scoring, maximize, minimize, cost, subject_to, confidence, keywords)
        return Point(choice.threshold, self.at(choice.threshold), choice.cost, self, choice)


@dataclass(frozen=True, repr=False)
class Point:
    """A chosen threshold, the matrix there and, if a cost was minimised, its total.

    >>> import confmat
    >>> point = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).choose(maximize="f1")
    >>> point.threshold, point.cm.f1
    (0.35, 0.8)
    """

    threshold: float
    cm: ConfusionMatrix
    cost: float | None
    _sweep: Sweep = field(compare=False)
    _choice: choosing.Choice = field(compare=False)

    def summary(self, **options: Any) -> View:
        """The sweep's summary with this point in it. The options are `Sweep.summary`'s."""
        return View(ScoreSummary(self._sweep._scoring, Settings.of(**options), self._choice))

    def plot(self, kind: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """The sweep's plot, with this point marked."""
        from confmat.views.plots import draw

        return draw(self.summary().computed, kind, ax)

    def report(self, path: PathLike | None = None, *, title: str | None = None) -> str | None:
        """The sweep's report, opened at this point."""
        return self.summary().report(path, title)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


class Columns(Scored):
    """A column of scores for each class or tag."""

    def __getitem__(self, label: Any) -> Sweep:
        """The sweep of one class against the rest."""
        return Sweep(thresholds.one_against_rest(self._scoring, self._grid.classes.find(label)))


class ClassSweep(Columns, kind="class_scores"):
    """A score for each class. Make one with `sweep`; index it by a class for that class's `Sweep`.

    >>> import confmat
    >>> s = confmat.sweep(["y", "n"], [[0.9, 0.1], [0.2, 0.8]], labels=["y", "n"])
    >>> round(s.metric("log_loss"), 6), s.top_class.accuracy
    (0.164252, 1.0)
    """

    @cached_property
    def top_class(self) -> ConfusionMatrix:
        """The matrix of predicting each row's highest-scoring class."""
        return ConfusionMatrix(thresholds.top_class(self._scoring))


class MultilabelSweep(Columns, kind="multilabel_scores"):
    """A score for each tag. Make one with `sweep`; index it by a tag for that tag's `Sweep`.

    >>> import confmat
    >>> s = confmat.sweep([{"a"}, {"b"}], [[0.9, 0.1], [0.3, 0.2]], labels=["a", "b"])
    >>> s.at(s.choose(maximize="f1")).metric("subset_accuracy")
    1.0
    """

    def choose(self, maximize: Any = None, **goal: Any) -> dict[Label, Point]:
        """A threshold for each tag, chosen as `Sweep.choose` does. Each tag's promise holds on its own."""
        points = {}
        for tag in self.labels:
            try:
                points[tag] = self[tag].choose(maximize, **goal)
            except ConfmatError as error:
                raise ConfmatError(error.message.about(f"For the tag {shown(tag)}")) from None
        return points

    def at(self, threshold: float | Mapping[Any, float | Point]) -> MultilabelMatrix:
        """The table at one threshold, or at one for each tag."""
        given = threshold if isinstance(threshold, Mapping) else dict.fromkeys(self.labels, threshold)
        cuts = np.full(self._grid.size, np.nan)
        for tag, cut in given.items():
            cuts[self._grid.classes.find(tag, "tag")] = thresholds.checked_threshold(
                getattr(cut, "threshold", cut), self._grid.table.schema
            )
        if lacking := [tag for tag, cut in zip(self.labels, cuts) if np.isnan(cut)]:
            raise ConfmatError(f"There is no threshold for {listing(lacking)}. Give one for each tag.")
        named = ", ".join(f"{name} {cut!r}" for name, cut in zip(self._grid.classes.names, cuts.tolist()))
        found = thresholds.at_thresholds(self._scoring, cuts)
        return MultilabelMatrix(found.noting(f"The thresholds: {named}.") if given is threshold else found)
