"""A few thresholds that people often want, with their counts."""

from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array
from confmat.render import columns
from confmat.render.blocks import Column, Table
from confmat.render.numbers import json_number, threshold_text
from confmat.render.room import Room
from confmat.render.wording import CELL_WORDS
from confmat.results.common.curves import along
from confmat.stats.bound import Bound
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.choosing import best_place
from confmat.stats.thresholds.steps import Steps, corner_places, places_of

HIGHEST_F1 = "highest F1"
_NINE_IN_TEN = Bound(0.9, at_least=True)
_CELLS = ("tp", "fp", "fn", "tn")
_RATES = ("precision", "recall", "specificity")


class Landmark(NamedTuple):
    purpose: str
    threshold: float
    next_lower: float
    figures: dict[str, float]


def landmarks_of(scoring: Scoring) -> list[Landmark]:
    """None without both positives and negatives. Each is what `choose` gives if it takes the sample at its word."""
    ranking = scoring.ranking.seen
    if not ranking.positives.total or not ranking.negatives.total:
        return []
    steps = Steps(scoring, corner_places(scoring))
    precision, recall = along(steps, "precision"), along(steps, "recall")
    goals: dict[str, Array] = {
        HIGHEST_F1: along(steps, "f1"),
        "highest Youden's J": along(steps, "youden_j"),
        "recall at least 0.9": np.where(_NINE_IN_TEN.is_met(recall), precision, np.nan),
        "precision at least 0.9": np.where(_NINE_IN_TEN.is_met(precision), recall, np.nan),
    }
    thresholds = {"even odds": 0.5} if scoring.are_probabilities and scoring.extremes[1] >= 0.5 else {}
    for purpose, gains in goals.items():
        if (allowed := ~np.isnan(gains)).any():
            thresholds[purpose] = float(steps.thresholds[best_place(steps.tally, gains, allowed)])
    return _with_figures(scoring, thresholds)


def _with_figures(scoring: Scoring, thresholds: dict[str, float]) -> list[Landmark]:
    cuts = np.array(list(thresholds.values()))
    steps, next_lower = Steps(scoring, places_of(scoring, cuts)), scoring.next_lower(cuts).tolist()
    figures = {cell: getattr(steps.tally, cell) for cell in _CELLS} | {name: along(steps, name) for name in _RATES}
    return [
        Landmark(purpose, cut, next_lower[row], {name: float(values[row]) for name, values in figures.items()})
        for row, (purpose, cut) in enumerate(thresholds.items())
    ]


def landmark_table(found: list[Landmark], by_weight: str, room: Room) -> Table:
    titles = {cell: f"{CELL_WORDS[cell]}s" if room.spelled_out else cell.upper() for cell in _CELLS}
    shown = [
        columns.texts("for", (each.purpose for each in found)),
        Column("threshold", [threshold_text(each.threshold, each.next_lower) for each in found]),
        *(columns.counts(titles[cell], (each.figures[cell] for each in found)) for cell in _CELLS),
        *(columns.figures(name, (each.figures[name] for each in found)) for name in _RATES),
    ]
    return Table(shown, f"Some thresholds, as they turn out on these rows{by_weight}")


def landmark_json(found: Landmark) -> dict[str, Any]:
    figures = {"threshold": found.threshold, **found.figures}
    return {"for": found.purpose, **{name: json_number(value) for name, value in figures.items()}}
