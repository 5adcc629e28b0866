"""A square of cells to draw, with all its words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from confmat.arrays import Array

MOST_WITH_TEXT, MOST_NAMED = 40, 110


class Heatmap(NamedTuple):
    row_names: Sequence[str]
    column_names: Sequence[str]
    rows: Array
    columns: Array
    values: Array  # on the scale of the colours
    importance: Array  # of each cell, for when not all can be drawn or named
    texts: Mapping[tuple[int, int], Sequence[str]]  # by row and column, with the line that matters most first
    titles: Sequence[str]  # wordings, the longest first
    down: str
    across: str
    recall: Array | None = None
    precision: Array | None = None
