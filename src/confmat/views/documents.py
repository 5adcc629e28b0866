"""A summary as plain data, ready for JSON. No label is ever a key."""

from collections.abc import Iterable
from typing import Any

from confmat.arrays import Array
from confmat.labels.identity import jsonable
from confmat.stats.comparison import MODELS
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.interval import Estimates, json_number
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary


def document(summary: AnySummary) -> dict[str, Any]:
    labels = list(map(jsonable, summary.classes.labels))
    groups = [
        {"key": jsonable(key), "small": group.is_small, **_body(group, labels)} for key, group in summary.groups.items()
    ]
    found = {
        "labels": labels,
        "positive": jsonable(summary.classes.positive_label),
        **_body(summary, labels),
        "groups": groups,
    }
    if isinstance(summary, Summary) and summary.gaps:
        found["gaps"] = [
            {"metric": name, "highest": jsonable(gap.highest), "lowest": jsonable(gap.lowest), **gap.to_dict()}
            for name, gap in summary.gaps.items()
        ]
    return found


def _body(summary: AnySummary, labels: list[Any]) -> dict[str, Any]:
    if isinstance(summary, Summary):
        body = _of_matrix(summary, labels)
    elif isinstance(summary, ScoreSummary):
        body = _of_scores(summary, labels)
    else:
        body = _of_contrast(summary, labels)
    notes = list(map(str, summary.notes))
    return {"n": summary.grid.n, "skipped": summary.grid.gaps("actual").total(), **body, "notes": notes}


def _estimates(summary: AnySummary, names: Iterable[str]) -> dict[str, Any]:
    return {name: summary.estimate(name).to_dict() for name in names}


def _classes(labels: list[Any], support: Array, metrics: dict[str, Estimates], **counts: Array) -> list[dict[str, Any]]:
    def column(found: Estimates) -> list[dict[str, Any]]:
        ends = zip(*(map(json_number, end.tolist()) for end in found[:3]))
        return [{"value": value, "low": low, "high": high, "method": found.method} for value, low, high in ends]

    tallied = {"support": support, **counts}
    rows = zip(labels, zip(*(array.tolist() for array in tallied.values())), *map(column, metrics.values()))
    return [
        {"label": label, **dict(zip(tallied, row)), "metrics": dict(zip(metrics, found))} for label, row, *found in rows
    ]


def _of_matrix(summary: Summary, labels: list[Any]) -> dict[str, Any]:
    matrix, named, counts = summary.matrix, [*labels, None], summary.evaluation.counts
    tagged = summary.evaluation.tagged
    shown = matrix.largest_errors() if tagged else slice(None)
    cells = zip(matrix.actual[shown].tolist(), matrix.predicted[shown].tolist(), matrix.counts[shown].tolist())
    tallied = {"tp": counts.tp, "fp": counts.fp, "fn": counts.answered_fn, "tn": counts.tn} if tagged else {}
    return {
        "unanswered": summary.grid.gaps("predicted").total(),
        "confusions" if tagged else "cells": [
            [named[actual], named[predicted], count] for actual, predicted, count in cells
        ],
        "metrics": _estimates(summary, dict.fromkeys([*summary.all_names, *summary.group_names])),
        "classes": _classes(labels, summary.evaluation.support, summary.class_metrics, **tallied),
    }


def _of_scores(summary: ScoreSummary, labels: list[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        "metrics": _estimates(summary, summary.names),
        "classes": _classes(labels, summary.support, summary.class_metrics),
    }
    if summary.grid.table.schema.bins and not summary.scoring.per_class:
        found["roc_auc_error_bound"] = json_number(summary.auc_error_bound)
    if choice := summary.choice:
        found |= {
            "threshold": json_number(choice.threshold),
            "constraints": list(choice.constraints),
            "confidence": choice.confidence,
            "cost": choice.cost,
            **choice.keywords,
        }
    return found | ({"matrix": document(summary.decided)} if summary.decided else {})


def _of_contrast(summary: ContrastSummary | ScoreContrastSummary, labels: list[Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        "paired": True,
        "differences": _estimates(summary, summary.names),
        "failures": summary.failures,
    }
    if isinstance(summary, ContrastSummary):
        named, (fixed, broken) = [*labels, None], summary.contrast.changed_rows or (None, None)
        found |= {
            "paired": summary.contrast.joint is not None,
            "fixed": fixed,
            "broken": broken,
            "regressions": [labels[place] for place in summary.regressions],
            "moved": [
                [named[actual], named[predicted], before, after] for actual, predicted, before, after in summary.moved()
            ],
        }
    return found | {model: _body(side, labels) for model, side in zip(MODELS, (summary.baseline, summary.candidate))}
