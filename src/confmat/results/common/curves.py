"""The charts of a sweep, for plots and pages alike."""

from collections.abc import Sequence

import numpy as np

from confmat.arrays import Array
from confmat.queries import building
from confmat.render.blocks import Curves, Guide, Line, Observed
from confmat.render.numbers import brief, figure
from confmat.render.room import Room
from confmat.results.common.summary import Plot
from confmat.stats.intervals import scores
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.steps import Steps, spread_places

MOST_LINES = 8


def along(steps: Steps, name: str) -> Array:
    return steps.values(building.along_sweep(steps.scoring.grid, name))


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
        return f"{name}: {short} {area}" if name else f"{short} {area}"

    def _steps(self, room: Room) -> list[tuple[str, Steps]]:
        return [(name, Steps(scoring, spread_places(scoring, room.points))) for name, scoring in self._sweeps]

    def plots(self) -> dict[str, Plot]:
        return {"roc": Plot(self.roc, ["confidence"]), "pr": Plot(self.precision_recall, ["confidence"])}

    def roc(self, room: Room) -> Curves:
        lines = []
        for name, steps in self._steps(room):
            fpr, recall = np.append(0, along(steps, "fpr")), np.append(0, along(steps, "recall"))
            lines.append(Line(self._legend(name, steps.scoring, "roc_auc", "AUC", room), fpr, recall))
        titles = (f"ROC{self._scope}", "False positive rate", "Recall (true positive rate)")
        return Curves("roc", *titles, lines, Guide("guessing", (0, 1)))

    def precision_recall(self, room: Room) -> Curves:
        """As steps: each precision holds over the recall that it gained, as average precision takes it."""
        lines = []
        for name, steps in self._steps(room):
            recall, precision = np.append(0, along(steps, "recall").repeat(2)[:-1]), along(steps, "precision").repeat(2)
            lines.append(Line(self._legend(name, steps.scoring, "average_precision", "AP", room), recall, precision))
        guide = Guide("guessing", (lines[0].y[-1], lines[0].y[-1])) if self._guessing else None
        return Curves("pr", f"Precision and recall{self._scope}", "Recall", "Precision", lines, guide)


def by_threshold(scoring: Scoring, room: Room) -> Curves:
    """As steps: a threshold between two scores gives the table of the higher one."""
    steps = Steps(scoring, spread_places(scoring, room.points))
    finite = np.isfinite(steps.thresholds)
    lines = [
        Line(name, steps.thresholds[finite].repeat(2)[1:], along(steps, name)[finite].repeat(2)[:-1])
        for name in ("precision", "recall", "f1", "specificity")
    ]
    return Curves("thresholds", "Metrics at each threshold", "Threshold", "Value", lines, span=threshold_span(scoring))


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
