"""The report's cards, class table and matrix."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.confusions import Matrix, within
from confmat.stats.contrast_summary import ContrastSummary
from confmat.stats.interval import figure
from confmat.stats.query import Query
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import PER_CLASS, Summary
from confmat.stats.values import of_classes
from confmat.views.findings import EXPLANATIONS, quoted
from confmat.views.wording import CELL_TITLES, cell_name, count_text, label_text, metric_title, percent, printable

MOST_CLASSES, _MOST_CELLS, _MOST_EXAMPLE_CELLS = 2000, 25_000, 1500


def own_counts(query: Query, t: Tally) -> list[list[str]]:
    """The part and the whole that explain a proportion, for each class or threshold."""
    with quietly():
        result = of_classes(query, t)
    return [[count_text(part), count_text(whole)] for part, whole in zip(result.part.tolist(), result.whole.tolist())]


def cards(summary: Summary | ScoreSummary) -> list[dict[str, str]]:
    found = []
    for name, estimate in summary.metrics.items():
        query = summary.query(name)
        text = query.metric.meaning.partition(". ")[0].removesuffix(".").replace("`", "") + "."
        text += {
            "macro": " Each class counts equally.",
            "weighted": " Each class counts by its size.",
            "micro": " Over all decisions.",
            "samples": " Averaged over rows.",
        }.get(query.average or "", "")
        text += "" if query.prevalence is None else f" At a prevalence of {percent(query.prevalence)}."
        if (
            isinstance(summary, Summary)
            and query.metric.name in EXPLANATIONS
            and not query.average
            and query.prevalence is None
        ):
            tally = summary.evaluation.tally
            if query.place is None:
                whole_table: Proportion = query.metric.function(tally)
                part, whole = count_text(whole_table.part), count_text(whole_table.whole)
            else:
                part, whole = own_counts(query, tally)[query.place]
            label = "" if query.place is None else quoted(summary.classes.labels[query.place])
            text = EXPLANATIONS[query.metric.name].format(part=part, whole=whole, label=label)
        found.append(
            {"name": metric_title(name), "value": figure(estimate.value), "bounds": estimate.bounds, "text": text}
        )
    return found


def _kept_classes(matrix: Matrix) -> Array:
    return np.arange(matrix.size) if matrix.size <= MOST_CLASSES else np.sort(matrix.most_confused(MOST_CLASSES))


def class_table(summary: Summary) -> dict[str, Any]:
    places, support = _kept_classes(summary.matrix).tolist(), summary.evaluation.support
    rows = [
        {
            "name": label_text(summary.classes.labels[place], 120),
            "support": f"{support[place]:,}",
            "cells": [
                (figure(estimate.value), estimate.bounds)
                for estimate in (found.at(place) for found in summary.class_metrics.values())
            ],
        }
        for place in places
    ]
    return {
        "columns": summary.class_names,
        "rows": rows,
        "of": summary.grid.size,
        "noun": "tag" if summary.evaluation.tagged else "class",
    }


def _frame(summary: Summary, matrix: Matrix) -> tuple[dict[str, Any], Array, Array]:
    """What any matrix on the page needs; the cells that are kept; and each class's place on the page."""
    places = _kept_classes(matrix)
    cells, moved = within(places, matrix.size, matrix.actual, matrix.predicted)
    cells = cells[(-matrix.counts[cells]).argsort(kind="stable")[:_MOST_CELLS]]
    rest = np.setdiff1d(np.arange(matrix.size), summary.worst_first)
    orders = {
        "labels": places,
        "cluster": matrix.clustered(),
        "worst": np.append(summary.worst_first, rest),
        "size": (-matrix.row_totals).argsort(kind="stable"),
        "confused": matrix.most_confused(matrix.size),
    }
    frame = {
        "names": [label_text(summary.classes.labels[place], 120) for place in places.tolist()],
        "orders": {name: moved[order][moved[order] >= 0].tolist() for name, order in orders.items()},
        "unanswered": bool((matrix.predicted == matrix.size).any()),
        "partial": len(cells) < len(matrix.counts),
        "tags": summary.evaluation.tagged,
        "rows": moved[matrix.actual[cells]].tolist(),
        "columns": moved[matrix.predicted[cells]].tolist(),
    }
    return frame, cells, places


def _shades(strengths: Array, good: Array) -> list[int]:
    """From 1 to 9 for what is right or better, and from -1 to -9 for what is wrong or worse."""
    return (np.ceil(9 * strengths).clip(1, 9) * np.where(good, 1, -1)).astype(int).tolist()


def matrix_data(summary: Summary, examples: Mapping[Any, Sequence[str]]) -> dict[str, Any]:
    matrix, labels = summary.matrix, [*summary.classes.labels, None]
    data, cells, places = _frame(summary, matrix)
    right = (matrix.actual == matrix.predicted)[cells]
    data["texts"], data["shades"] = {"count": list(map(count_text, matrix.counts[cells].tolist()))}, {}
    for mode, axis in (("row", "actual"), ("column", "predicted")):
        shares = np.nan_to_num(matrix.shares(axis)[cells])
        worst = max(shares[~right].max(initial=0), 0.5 if matrix.size <= 4 else 0.2)
        data["texts"][mode] = list(map(percent, shares.tolist()))
        data["shades"][mode] = _shades(np.where(right, shares, (shares / worst) ** 0.6), right)
    data["shades"]["count"] = data["shades"]["row"]
    data["margins"] = [
        [percent(share, 1 if matrix.size <= 12 else 0) for share in summary.for_each_class(name).value[places].tolist()]
        for name in ("recall", "precision")
    ]
    data["parts"] = {
        name: own_counts(
            summary.evaluation.query(name, each=True), summary.evaluation.tally.map(lambda counts: counts[places])
        )
        for name in PER_CLASS
    }
    positive = summary.classes.positive
    data["titles"] = (
        [[CELL_TITLES[cell_name(row == positive, column == positive)] for column in (0, 1)] for row in (0, 1)]
        if summary.is_binary
        else None
    )
    # Errors come first in the room that there is for examples.
    keys = (
        [
            (labels[actual], labels[predicted])
            for actual, predicted in zip(matrix.actual[cells].tolist(), matrix.predicted[cells].tolist())
        ]
        if examples
        else []
    )
    with_examples = [cell for cell in right.argsort(kind="stable").tolist() if keys and keys[cell] in examples][
        :_MOST_EXAMPLE_CELLS
    ]
    length = 300 if len(with_examples) < 400 else 120
    data["examples"] = {
        cell: [printable(str(text))[:length] for text in examples[keys[cell]][:3]] for cell in with_examples
    }
    return data


def change_data(summary: ContrastSummary) -> dict[str, Any]:
    actual, predicted, before, after = summary.contrast.cells
    whole = summary.candidate.matrix
    data, cells, _ = _frame(
        summary.candidate, Matrix(actual, predicted, np.abs(after - before), whole.row_totals + 1, whole.column_totals)
    )
    change, right = (after - before)[cells], (actual == predicted)[cells]
    signed = [("+" if rows > 0 else "−" if rows else "") + count_text(abs(rows)) for rows in change.tolist()]
    data["texts"] = {
        "change": signed,
        "baseline": list(map(count_text, before[cells].tolist())),
        "candidate": list(map(count_text, after[cells].tolist())),
    }
    shades = np.where(
        change == 0, 0, _shades((np.abs(change) / np.abs(change).max(initial=1)) ** 0.7, (change > 0) == right)
    ).tolist()
    return data | {
        "shades": dict.fromkeys(data["texts"], shades),
        "margins": None,
        "parts": None,
        "titles": None,
        "examples": {},
    }
