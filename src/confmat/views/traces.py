"""The lines of a sweep's charts, for plots and pages alike."""

from dataclasses import dataclass

import numpy as np

from confmat.arrays import Array
from confmat.stats.contrast_summary import ScoreContrastSummary
from confmat.stats.interval import figure
from confmat.stats.samples.scored import Scoring
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.thresholds.steps import Steps, one_against_rest, spread_places
from confmat.views.wording import label_text

_MOST_LINES, _POINTS = 8, 1500


@dataclass(frozen=True)
class Trace:
    name: str
    x: Array
    y: Array


def along(steps: Steps, name: str) -> Array:
    return steps.values(steps.query(name))


def _sweeps(summary: ScoreSummary | ScoreContrastSummary) -> dict[str, Scoring]:
    if isinstance(summary, ScoreContrastSummary):
        return dict(zip(("baseline", "candidate"), summary.models))
    if not summary.scoring.per_class:
        return {"": summary.scoring}
    areas = summary.class_metrics["roc_auc"].value
    worst = [place for place in areas.argsort()[:_MOST_LINES].tolist() if not np.isnan(areas[place])]
    return {
        label_text(summary.classes.labels[place], 24): Scoring(one_against_rest(summary.scoring, place))
        for place in worst
    }


def scope(summary: ScoreSummary | ScoreContrastSummary) -> str:
    many = isinstance(summary, ScoreSummary) and summary.scoring.per_class and summary.grid.size > _MOST_LINES
    return f", the worst {_MOST_LINES} of {summary.grid.size:,} classes" if many else ""


def roc(summary: ScoreSummary | ScoreContrastSummary, points: int = _POINTS) -> list[Trace]:
    traces = []
    for name, scoring in _sweeps(summary).items():
        steps, area = Steps(scoring, spread_places(scoring, points)), scoring.value(scoring.query("roc_auc"))
        traces.append(
            Trace(
                f"{name}: AUC {figure(area)}".removeprefix(": "),
                np.append(0, along(steps, "fpr")),
                np.append(0, along(steps, "recall")),
            )
        )
    return traces


def precision_recall(summary: ScoreSummary | ScoreContrastSummary, points: int = _POINTS) -> list[Trace]:
    """As steps: each precision holds over the recall that it gained, as average precision takes it."""
    traces = []
    for name, scoring in _sweeps(summary).items():
        steps, area = (
            Steps(scoring, spread_places(scoring, points)),
            scoring.value(scoring.query("average_precision")),
        )
        recall = np.append(0, along(steps, "recall").repeat(2)[:-1])
        traces.append(
            Trace(f"{name}: AP {figure(area)}".removeprefix(": "), recall, along(steps, "precision").repeat(2))
        )
    return traces


def by_threshold(summary: ScoreSummary, points: int = _POINTS) -> list[Trace]:
    """As steps: a threshold between two scores gives the table of the higher one."""
    steps = Steps(summary.scoring, spread_places(summary.scoring, points))
    finite = np.isfinite(steps.thresholds)
    return [
        Trace(name, steps.thresholds[finite].repeat(2)[1:], along(steps, name)[finite].repeat(2)[:-1])
        for name in ("precision", "recall", "f1", "specificity")
    ]
