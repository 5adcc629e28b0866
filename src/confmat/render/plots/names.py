"""The names along a matrix's sides: which are shown, how long they are and how they lean."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from confmat.arrays import Array
from confmat.render.names import short_names
from confmat.render.plots.cells import MOST_NAMED, Heatmap
from confmat.render.plots.lettering import LEADING, widest
from confmat.render.wording import label_text

_SHORTEST_NAME, _SHORTEST_TOLD_APART, _MOST_OF_A_FEW = 4, 14, 45
_SPACING = 1.15  # between names, over the size of their font


class Names(NamedTuple):
    rows: dict[int, str]
    columns: dict[int, str]
    is_whole: bool  # whether every class is named
    is_shortened: bool
    is_upright: bool  # whether the rows' names run along the side
    lean: int  # of the columns' names, in degrees
    left: float  # the points that they take
    below: float
    overhang: float  # of the first column's name, to the left


NO_NAMES = Names({}, {}, False, False, False, 0, 0, 0, 0)


def names_of(heat: Heatmap, cell: float, size: float, longest: float) -> Names:
    """`longest` is the most points that a name may stick out."""
    height, width = len(heat.row_names), len(heat.column_names)
    is_whole = cell >= _SPACING * size and height <= MOST_NAMED
    places = list(range(width)) if is_whole else _few_to_name(heat, 1.35 * size / cell).tolist()
    names = [heat.column_names[place] for place in places]
    gap = 0.4 * size
    kept = shortened(names, max(longest, cell - gap), size)
    length = widest(kept, size)
    columns = dict(zip(places, kept))
    rows = {place: name for place, name in columns.items() if place < height}
    left, below, overhang = widest(list(rows.values()), size), LEADING * size, 0.0
    lean = 0
    if length > cell - gap:
        lean, below = 90, length
    if lean and cell > 2.2 * size:
        lean, below = 45, (length + size) * math.sqrt(0.5)
        overhang = length * math.sqrt(0.5) - cell / 2
    # Names along the side are harder to read, so they stand there only to make room.
    is_upright = not lean and left > max(longest / 2, 2 * size)
    if is_upright:
        left = LEADING * size
    return Names(rows, columns, is_whole, kept != names, is_upright, lean, left, below, overhang)


def shortened(names: Sequence[str], width: float, size: float) -> list[str]:
    kept, characters = list(names), max(map(len, names), default=0)
    while characters > _SHORTEST_NAME and (length := widest(kept, size)) > width:
        characters = max(min(characters - 1, int(characters * width / length)), _SHORTEST_NAME)
        has_room_to_differ = characters >= _SHORTEST_TOLD_APART
        kept = (
            short_names(names, characters) if has_room_to_differ else [label_text(name, characters) for name in names]
        )
    return kept


def _few_to_name(heat: Heatmap, spacing: float) -> Array:
    """The classes in the most important errors, as far as their names have room."""
    errors, size = (heat.rows != heat.columns).nonzero()[0], len(heat.row_names)
    wanted = heat.rows[errors[(-heat.importance[errors]).argsort(kind="stable")[:400]]].tolist()
    chosen: list[int] = []
    for place in (*wanted, *range(0, size, max(size // 20, 1))):
        if len(chosen) < _MOST_OF_A_FEW and all(abs(place - other) >= spacing for other in chosen):
            chosen.append(place)
    return np.sort(chosen)
