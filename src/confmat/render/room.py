"""How much a renderer has room for. A result makes only as much of each block as will be shown."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from confmat.arrays import Array

LONGEST_PLOTTED_NAME = 34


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
    class_points: int = 0  # on each curve of one class, where there is room for every class's
    stops: int = 300  # of a slider
    thresholds: Array | None = None  # those that curves are to have in place of their own
    details: bool = True  # whether there is room for matrices, curves and tables of classes
    intervals_asked: bool = False  # whether a picture is to show them even in its legend or a tight title
    name: int | None = 24  # characters in a class's name
    names: Sequence[str] = ()  # to show in place of the labels
    class_metrics: int | None = 3
    notes: int = 6
    fractions: bool = False  # whether a share shows its part and its whole
    every_matrix: bool = False  # even those that are not the result's own, such as each model's
    spelled_out: bool = False  # whether tables name metrics, models and classes as sentences do, and not as code does

    def name_length(self, usual: int) -> int | None:
        """For a table with its own width for names. None if no name is to be cut."""
        return self.name if self.name is None or self.spelled_out else usual

    def for_document(self) -> "Room":
        """A page holds more than a screen does, and cuts no name short."""
        return self._replace(
            classes=max(self.classes, 30),
            worst_classes=10,
            confusions=10,
            groups=self.groups and 30,
            group_name=None,
            name=None,
            fractions=True,
            every_matrix=True,
        )


SCREEN = Room()
ALL = Room(
    classes=sys.maxsize,
    changed_classes=sys.maxsize,
    groups=None,
    group_metrics=None,
    group_name=None,
    name=None,
    class_metrics=None,
    notes=sys.maxsize,
    every_matrix=True,
)
