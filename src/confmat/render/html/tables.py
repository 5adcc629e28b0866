"""The report's tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from confmat.render import colours
from confmat.render.blocks import Column, Table
from confmat.render.html.methods import on_methods
from confmat.render.html.shades import key_of, shades_of
from confmat.render.numbers import bounds_text, count_text, figure
from confmat.render.wording import capitalized
from confmat.stats.interval import Interval

_FEW_ROWS, _FIRST_ROWS = 5, 15  # too few to sort; and shown until all are asked for


class Cell(NamedTuple):
    text: str
    bounds: str = ""
    shade: int = 0
    leads_to: tuple[str, int] | None = None  # a "class" or a "view", and its place


def table(
    block: Table, confidence: float, classes: Mapping[int, int], views: Sequence[int | None] = ()
) -> dict[str, Any]:
    """`classes` has the place of each class in the page's matrix, and `views` that of each row's group."""
    cells = [_cells(column) for column in block.columns]
    for column, own in zip(block.columns, cells):
        for row, place in enumerate(column.classes):
            if place in classes:
                own[row] = own[row]._replace(leads_to=("class", classes[place]))
    for row, view in enumerate(views):
        if view is not None:
            cells[0][row] = cells[0][row]._replace(leads_to=("view", view))
    key = _shade(block.columns, cells)
    rows, length = list(zip(*cells)), block.length - block.footer
    found = [value for column in block.columns for value in column.values if isinstance(value, Interval)]
    methods = on_methods((each.method for each in found if not np.isnan(each.low)), confidence)
    return {
        "title": block.title,
        "columns": [
            {
                "title": column.title if column.is_name else capitalized(column.title),
                "is_text": column.left and not column.with_bounds,
                "is_shaded": column.is_shaded,
            }
            for column in block.columns
        ],
        "rows": rows[:length],
        "footer": rows[length:],
        "sorts": length > _FEW_ROWS,
        "first_rows": _FIRST_ROWS if length > _FIRST_ROWS + _FEW_ROWS else None,
        "note": " ".join(filter(None, [block.note, methods])),
        "key": key,
    }


def _cells(column: Column) -> list[Cell]:
    return [
        Cell(figure(value.value), bounds_text(value))
        if column.with_bounds and isinstance(value, Interval)
        else Cell(column.text_of(value))
        for value in column.values
    ]


def _shade(columns: Sequence[Column], cells: list[list[Cell]]) -> list[dict[str, Any]]:
    """Colour the counts of errors, on one scale, and give the key to it."""
    shaded = [place for place, column in enumerate(columns) if column.is_shaded]
    counts = np.array([columns[place].values for place in shaded], float)
    if not counts.any():
        return []
    colouring = colours.of_amounts(counts, np.zeros(counts.shape, bool))
    for place, shades in zip(shaded, shades_of(colouring).tolist()):
        cells[place] = [cell._replace(shade=shade) for cell, shade in zip(cells[place], shades)]
    return key_of(colouring, ("", "Errors"), count_text)
