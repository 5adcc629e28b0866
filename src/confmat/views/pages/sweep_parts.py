"""The report's charts, and the stops of its threshold slider."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.stats.contrast_summary import ScoreContrastSummary
from confmat.stats.interval import figure
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.thresholds.steps import Steps, spread_places, two_classes
from confmat.views import traces
from confmat.views.findings import EXPLANATIONS, quoted
from confmat.views.pages.matrix_parts import own_counts
from confmat.views.wording import count_text, label_text, percent, threshold_text

_SIDE = 300  # of a chart's square, in its own units
_TICKS = (0, 0.25, 0.5, 0.75, 1)


def _span(summary: ScoreSummary) -> tuple[float, float]:
    """The ends of the threshold axis."""
    scores = summary.scoring.rankings.weights.steps[0]
    finite = scores[np.isfinite(scores)]
    if summary.are_probabilities or not len(finite):
        return 0.0, 1.0
    return (
        (float(finite[-1]), float(finite[0]))
        if finite[0] > finite[-1]
        else (float(finite[0]) - 1, float(finite[0]) + 1)
    )


def _scaled(values: Array, span: tuple[float, float] = (0, 1), up: bool = False) -> list[float]:
    shares = np.nan_to_num((values - span[0]) / (span[1] - span[0])).clip(0, 1)
    return (_SIDE * (1 - shares if up else shares)).round(1).tolist()


def _chart(
    key: str,
    title: str,
    across: str,
    up: str,
    lines: Sequence[traces.Trace],
    guide: Any = None,
    span: tuple[float, float] = (0, 1),
) -> dict[str, Any]:
    def path(line: traces.Trace) -> str:
        kept = ~np.isnan(line.x + line.y)
        return " ".join(f"{x:g},{y:g}" for x, y in zip(_scaled(line.x[kept], span), _scaled(line.y[kept], up=True)))

    return {
        "key": key,
        "title": title,
        "across": across,
        "up": up,
        "dots": [],
        "lines": [{"name": line.name, "points": path(line)} for line in lines],
        "guide": None if guide is None else _scaled(np.array(guide), up=True),
        "ticks": [
            (_SIDE * share, f"{span[0] + share * (span[1] - span[0]):.3g}", f"{1 - share:g}") for share in _TICKS
        ],
    }


def charts(summary: ScoreSummary | ScoreContrastSummary, points: int) -> list[dict[str, Any]]:
    if not summary.grid.n:
        return []
    lines, single = traces.precision_recall(summary, points), not summary.grid.table.schema.score_labels
    found = [
        _chart(
            "roc", f"ROC{traces.scope(summary)}", "False positive rate", "Recall", traces.roc(summary, points), (0, 1)
        ),
        _chart(
            "pr",
            f"Precision and recall{traces.scope(summary)}",
            "Recall",
            "Precision",
            lines,
            [lines[0].y[-1]] * 2 if single else None,
        ),
    ]
    if isinstance(summary, ScoreSummary) and single:
        found.append(
            _chart(
                "thresholds",
                "Metrics at each threshold",
                "Threshold",
                "Value",
                traces.by_threshold(summary, points),
                span=_span(summary),
            )
        )
        if summary.are_probabilities:
            _, _, scores, shares = summary.calibration()
            chart = _chart(
                "calibration",
                "Calibration",
                "Mean score in the bin",
                "Share that is positive",
                [traces.Trace("observed, with interval", scores, shares.value)],
                (0, 1),
            )
            found.append(
                chart
                | {
                    "dots": list(
                        zip(
                            _scaled(scores), *(_scaled(end, up=True) for end in (shares.value, shares.low, shares.high))
                        )
                    )
                }
            )
    return found


def slider(summary: ScoreSummary, count: int) -> dict[str, Any] | None:
    """It starts at the chosen threshold; else at 0.5 for probabilities; else at the best F1."""
    scoring, confidence = summary.scoring, summary.settings.confidence
    if not summary.grid.n:
        return None
    every, places = scoring.rankings.weights.steps[0].astype(float), spread_places(scoring, count)
    start = summary.choice.threshold if summary.choice else 0.5 if summary.are_probabilities else None
    if start is not None:
        places = np.union1d(places, [max((-every).searchsorted(-start, "right") - 1, 0)])
    steps = Steps(scoring, places[::-1])
    cuts = steps.thresholds.copy()
    if start is None:
        first = int(np.nan_to_num(traces.along(steps, "f1")).argmax())
    else:
        first = min(int(cuts.searchsorted(start)), len(cuts) - 1)
        cuts[first] = min(cuts[first], start)
    metrics = {}
    for name in EXPLANATIONS:
        query = steps.query(name)
        found = steps.estimates(query, confidence)
        metrics[name] = [
            [figure(found.value[stop]), found.at(stop).bounds, *parts]
            for stop, parts in enumerate(own_counts(query, steps.tally))
        ]
    recall, precision = traces.along(steps, "recall"), traces.along(steps, "precision")
    classes = two_classes(summary.classes)
    return {
        "start": first,
        "thresholds": list(map(threshold_text, cuts.tolist(), summary.next_lower(cuts).tolist())),
        "label": quoted(classes.positive_label),
        "names": [
            label_text(classes.labels[place], 40) for place in (1 - (classes.positive or 0), classes.positive or 0)
        ],
        "cells": {
            cell: list(map(count_text, getattr(steps.tally, cell).tolist())) for cell in ("tn", "fp", "fn", "tp")
        },
        "flagged": list(map(percent, traces.along(steps, "flagged").tolist())),
        "metrics": metrics,
        "marks": {
            "roc": list(zip(_scaled(traces.along(steps, "fpr")), _scaled(recall, up=True))),
            "pr": list(zip(_scaled(recall), _scaled(precision, up=True))),
            "thresholds": _scaled(steps.thresholds, _span(summary)),
        },
    }
