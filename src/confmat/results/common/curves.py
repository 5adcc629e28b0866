"""The charts of a sweep, for plots and pages alike."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from confmat.arrays import Array, quietly
from confmat.queries import building
from confmat.render.blocks import Curves, Guide, Line, Observed
from confmat.render.numbers import brief, figure
from confmat.render.room import Room
from confmat.render.wording import isolated
from confmat.results.common.metric_words import in_words
from confmat.results.common.summary import Plot
from confmat.stats.intervals import scores
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.choosing import Rule
from confmat.stats.thresholds.steps import Steps, spread_thresholds

MOST_LINES = 10


def along(steps: Steps, name: str) -> Array:
    return steps.values(building.along_sweep(steps.scoring.grid, name))


def steps_for(scoring: Scoring, room: Room) -> Steps:
    thresholds = spread_thresholds(scoring, room.points) if room.thresholds is None else room.thresholds
    return Steps.from_none(scoring, thresholds)


def next_lower(steps: Steps) -> Array:
    """Any threshold above it, and up to the step's own, flags the same rows. In bins, only their edges are sure to."""
    if steps.scoring.grid.scores.bins:
        just_below: Array = np.nextafter(steps.thresholds, -np.inf)
        return just_below
    return steps.scoring.next_lower(steps.thresholds)


def _line(name: str, steps: Steps, x: Array, y: Array, style: Literal["", "pre", "post"] = "") -> Line:
    return Line(name, x, y, steps.thresholds, next_lower(steps), style)


class Sweeps:
    """Sweeps to draw on one chart, by name. `scope` says which they are, if they are not all that there are."""

    def __init__(
        self, sweeps: Sequence[tuple[str, Scoring]], confidence: float, scope: str = "", guessing: bool = True
    ) -> None:
        self._sweeps, self._confidence, self._scope = sweeps, confidence, scope
        self._guessing = guessing  # whether they share their actuals, and so the precision of guessing

    def _legend(self, name: str, scoring: Scoring, metric: str, short: str, room: Room) -> str:
        query = building.of_scores(scoring.grid, metric)
        if room.intervals_asked:
            area = brief(scores.estimate(scoring, query, self._confidence))
        else:
            area = figure(scoring.value(query))
        shown = isolated(name) if room.spelled_out else name
        return f"{shown}: {short} {area}" if name else f"{short} {area}"

    def _steps(self, room: Room) -> list[tuple[str, Steps]]:
        return [(name, steps_for(scoring, room)) for name, scoring in self._sweeps]

    def plots(self) -> dict[str, Plot]:
        return {"roc": Plot(self.roc, ["confidence"]), "pr": Plot(self.precision_recall, ["confidence"])}

    def roc(self, room: Room) -> Curves:
        lines = []
        for name, steps in self._steps(room):
            legend = self._legend(name, steps.scoring, "roc_auc", "AUC", room)
            lines.append(_line(legend, steps, along(steps, "fpr"), along(steps, "recall")))
        titles = (f"ROC{self._scope}", "False positive rate", "Recall (true positive rate)")
        return Curves("roc", *titles, lines, Guide("guessing", (0, 1)))

    def precision_recall(self, room: Room) -> Curves:
        """As steps: each precision holds over the recall that it gained, as average precision takes it."""
        lines = []
        for name, steps in self._steps(room):
            short = "Average precision" if room.spelled_out and not name else "AP"
            legend = self._legend(name, steps.scoring, "average_precision", short, room)
            lines.append(_line(legend, steps, along(steps, "recall"), along(steps, "precision"), "pre"))
        guide = Guide("guessing", (lines[0].y[-1], lines[0].y[-1])) if self._guessing else None
        return Curves("pr", f"Precision and recall{self._scope}", "Recall", "Precision", lines, guide)


def by_threshold(scoring: Scoring, room: Room) -> Curves:
    """As steps: a threshold between two scores gives the table of the higher one."""
    steps = steps_for(scoring, room)
    lines = [
        _line(in_words(name), steps, _finite(steps.thresholds), along(steps, name), "post")
        for name in ("precision", "recall", "f1", "specificity")
    ]
    return Curves("thresholds", "Metrics at each threshold", "Threshold", "Value", lines, span=threshold_span(scoring))


def cost_by_threshold(scoring: Scoring, rule: Rule, room: Room) -> Curves:
    """Flagging every row may cost so much that all else would look flat, so the chart may leave that out."""
    steps = steps_for(scoring, room)
    costs = costs_along(steps, rule)
    idle, lowest = float(costs[0]), float(costs.min())
    highest = min(float(costs.max()), max(1.25 * idle, 3 * abs(lowest)) or np.inf)
    line = _line("cost", steps, _finite(steps.thresholds), costs, "post")
    return Curves(
        "cost",
        "Cost at each threshold",
        "Threshold",
        "Cost",
        [line],
        Guide("doing nothing", (idle, idle)),
        span=threshold_span(scoring),
        height_span=(min(lowest, 0), highest) if highest > min(lowest, 0) else (min(lowest, 0), 1),
    )


def costs_along(steps: Steps, rule: Rule) -> Array:
    with quietly():
        return rule.cost(steps.tally, steps.amounts if rule.needs_amounts else None)


def _finite(thresholds: Array) -> Array:
    return np.where(np.isfinite(thresholds), thresholds, np.nan)


def threshold_span(scoring: Scoring) -> tuple[float, float]:
    thresholds = scoring.ranking.seen.steps[0]
    finite = thresholds[np.isfinite(thresholds)]
    if scoring.are_probabilities or not len(finite):
        return 0.0, 1.0
    lowest, highest = float(finite[-1]), float(finite[0])
    return (lowest, highest) if lowest < highest else (lowest - 1, highest + 1)


def calibration(found: scores.Calibration) -> Curves:
    observed = Observed(
        "observed" if found.observed.method == "none" else "observed, with interval", found.mean_scores, found.observed
    )
    titles = ("Calibration", "Mean score in the bin", "Share that is positive")
    return Curves("calibration", *titles, guide=Guide("perfect", (0, 1)), observed=observed)
