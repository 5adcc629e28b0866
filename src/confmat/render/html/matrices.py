"""The report's matrix and its table of classes."""

from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array
from confmat.render import colours
from confmat.render.blocks import ChangeMatrix, ClassTable, Matrix, Parts
from confmat.render.numbers import bounds_text, count_text, figure, percent, signed_count
from confmat.render.wording import CELL_TITLES, cell_name, difference_title, label_text, printable
from confmat.stats.confusions import Confusions, within

_MOST_CLASSES, _MOST_CELLS, _MOST_EXAMPLE_CELLS = 2000, 25_000, 1500
_LONGEST_NAME = 120
_SHARES = {"row": "Share of the actual row", "column": "Share of the predicted column"}


def part_texts(parts: Parts) -> list[list[str]]:
    return [[count_text(part), count_text(whole)] for part, whole in zip(parts[0].tolist(), parts[1].tolist())]


def _kept_classes(cells: Confusions) -> Array:
    return np.arange(cells.size) if cells.size <= _MOST_CLASSES else np.sort(cells.most_confused(_MOST_CLASSES))


def class_table(block: ClassTable) -> dict[str, Any]:
    def row(place: int) -> dict[str, Any]:
        intervals = [found.at(place) for found in block.metrics.values()]
        return {
            "name": label_text(block.matrix.classes.labels[place], _LONGEST_NAME),
            "support": f"{block.support[place]:,}",
            "cells": [(figure(interval.value), bounds_text(interval)) for interval in intervals],
        }

    return {
        "columns": list(block.metrics),
        "rows": list(map(row, _kept_classes(block.matrix.cells).tolist())),
        "of": block.matrix.cells.size,
        "noun": "tag" if block.matrix.of_tags else "class",
    }


class _Frame(NamedTuple):
    data: dict[str, Any]  # what any matrix on the page needs
    cells: Array  # those that are kept, the largest first
    classes: Array


def _frame(matrix: Matrix, cells: Confusions, worst_first: Array) -> _Frame:
    places = _kept_classes(cells)
    kept, moved = within(places, cells.size, cells.actual, cells.predicted)
    kept = kept[(-cells.counts[kept]).argsort(kind="stable")[:_MOST_CELLS]]
    orders = {
        "labels": places,
        "cluster": cells.clustered(),
        "worst": np.append(worst_first, np.setdiff1d(np.arange(cells.size), worst_first)),
        "size": (-cells.row_totals).argsort(kind="stable"),
        "confused": cells.most_confused(cells.size),
    }
    data = {
        "names": [label_text(matrix.classes.labels[place], _LONGEST_NAME) for place in places.tolist()],
        "orders": {name: moved[order][moved[order] >= 0].tolist() for name, order in orders.items()},
        "unanswered": bool((cells.predicted == cells.size).any()),
        "partial": len(kept) < len(cells.counts),
        "tags": matrix.of_tags,
        "rows": moved[cells.actual[kept]].tolist(),
        "columns": moved[cells.predicted[kept]].tolist(),
    }
    return _Frame(data, kept, places)


def _shades(colouring: colours.Colouring) -> Array:
    """From 1 to 9 for what is right or better, and from -1 to -9 for what is wrong or worse."""
    steps: Array = np.ceil(9 * colouring.strengths).clip(1, 9).astype(int)
    return np.where(colouring.is_good, steps, -steps)


def counts(matrix: Matrix) -> dict[str, Any]:
    cells, details, positive = matrix.cells, matrix.details(), matrix.classes.positive
    data, kept, places = _frame(matrix, cells, details.worst_first)
    is_right = (cells.actual == cells.predicted)[kept]
    texts, shades = {"count": list(map(count_text, cells.counts[kept].tolist()))}, {}
    for mode, axis in (("row", "actual"), ("column", "predicted")):
        shares = np.nan_to_num(cells.shares(axis)[kept])
        texts[mode] = list(map(percent, shares.tolist()))
        shades[mode] = _shades(colours.of_shares(shares, is_right, cells.size)).tolist()
    titles, decimals = None, 1 if cells.size <= 12 else 0
    if matrix.is_binary:
        titles = [[CELL_TITLES[cell_name(row == positive, column == positive)] for column in (0, 1)] for row in (0, 1)]
    return data | {
        "choices": {"count": "Counts", **_SHARES},
        "modes": {"count": "Count", **_SHARES},
        "texts": texts,
        "shades": {**shades, "count": shades["row"]},
        "margins": [
            [percent(share, decimals) for share in margin[places].tolist()]
            for margin in (details.recall, details.precision)
        ],
        "parts": {name: part_texts((part[places], whole[places])) for name, (part, whole) in details.parts.items()},
        "titles": titles,
        "examples": _examples(matrix, kept, is_right),
    }


def _examples(matrix: Matrix, kept: Array, is_right: Array) -> dict[int, list[str]]:
    """Errors come first in the room that there is."""
    if not matrix.examples:
        return {}
    labels = [*matrix.classes.labels, None]
    pairs = zip(matrix.cells.actual[kept].tolist(), matrix.cells.predicted[kept].tolist())
    keys = [(labels[actual], labels[predicted]) for actual, predicted in pairs]
    shown = [cell for cell in is_right.argsort(kind="stable").tolist() if keys[cell] in matrix.examples]
    length = 300 if len(shown) < 400 else 120
    return {
        cell: [printable(str(text))[:length] for text in matrix.examples[keys[cell]][:3]]
        for cell in shown[:_MOST_EXAMPLE_CELLS]
    }


def changes(block: ChangeMatrix) -> dict[str, Any]:
    after, models = block.after, block.models
    data, kept, _ = _frame(after, block.changes.as_confusions(after.cells), after.details().worst_first)
    shown = block.changes.take(kept)
    texts = {"change": [signed_count(rows, minus="−") for rows in shown.change.tolist()]}
    for model, own in zip(models, (shown.before, shown.after)):
        texts[model] = list(map(count_text, own.tolist()))
    shades = _shades(colours.of_changes(shown.change, shown.actual == shown.predicted))
    return data | {
        "choices": {"change": difference_title(models), **{name: f"{name.capitalize()}'s counts" for name in models}},
        "modes": {mode: mode.capitalize() for mode in texts},
        "texts": texts,
        "shades": dict.fromkeys(texts, np.where(shown.change == 0, 0, shades).tolist()),
        "margins": None,
        "parts": None,
        "titles": None,
        "examples": {},
    }
