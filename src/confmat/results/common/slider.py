"""The stops of a report's threshold slider."""

import numpy as np

from confmat.queries import building
from confmat.render.blocks import Slider
from confmat.render.room import Room
from confmat.render.wording import EXPLANATIONS
from confmat.results.common.curves import along, threshold_span
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.steps import Steps, places_of, spread_places
from confmat.stats.values import class_parts


def slider(scoring: Scoring, start: float | None, confidence: float, room: Room) -> Slider:
    """With no threshold to `start` at, it starts at the best F1."""
    places = spread_places(scoring, room.stops)
    if start is not None:
        places = np.union1d(places, places_of(scoring, np.array([start])))
    steps = Steps(scoring, places[::-1])
    thresholds = steps.thresholds.copy()
    if start is None:
        first = int(np.nan_to_num(along(steps, "f1")).argmax())
    else:
        first = min(int(thresholds.searchsorted(start)), len(thresholds) - 1)
        thresholds[first] = min(thresholds[first], start)
    metrics = {}
    for name in EXPLANATIONS:
        query = building.along_sweep(scoring.grid, name)
        metrics[name] = (steps.estimates(query, confidence), class_parts(query, steps.tally))
    recall, labels, positive = along(steps, "recall"), steps.classes.labels, steps.classes.positive or 0
    return Slider(
        thresholds,
        next_lower=scoring.next_lower(thresholds),
        start=first,
        labels=(labels[1 - positive], labels[positive]),
        cells={cell: getattr(steps.tally, cell) for cell in ("tn", "fp", "fn", "tp")},
        flagged=along(steps, "flagged"),
        metrics=metrics,
        marks={
            "roc": (along(steps, "fpr"), recall),
            "pr": (recall, along(steps, "precision")),
            "thresholds": (steps.thresholds, None),
        },
        span=threshold_span(scoring),
    )
