"""How much a renderer has room for. A result makes only as much of each block as will be shown."""

from typing import NamedTuple


class Room(NamedTuple):
    """The defaults are one screen of text. Where there are more rows than these, the worst come first."""

    classes: int = 10  # in a whole matrix, or a table of all classes
    worst_classes: int = 6
    confusions: int = 6
    changed_classes: int = 5
    changed_cells: int = 5
    groups: int | None = 12
    group_metrics: int | None = 4
    group_name: int | None = 16  # characters
    points: int = 1500  # on a curve
    stops: int = 300  # of a slider
    details: bool = True  # whether there is room for matrices, curves and tables of classes
    legend_intervals: bool = False
