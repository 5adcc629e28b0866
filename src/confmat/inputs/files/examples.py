"""The rows behind the cells of a table that was counted from files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError
from confmat.inputs.columns import Column
from confmat.inputs.files.cells import take
from confmat.inputs.files.dataset import Dataset
from confmat.inputs.files.sides import Chunk, Slot
from confmat.inputs.options import Options
from confmat.inputs.resolving import class_places
from confmat.labels.classes import Classes
from confmat.tables.counts import Shape
from confmat.tables.table import Table

_EXAMPLES, _EXAMPLE_LENGTH = 3, 300


@dataclass(frozen=True)
class CountedFiles:
    """How a dataset became a matrix: `table` is what was counted, and `classes` are the matrix's."""

    dataset: Dataset
    options: Options
    table: Table
    classes: Classes
    threshold: float | None

    def chunks(self) -> Iterator[tuple[Chunk, Array, Array]]:
        """Each chunk, with the actual and predicted class of each row.

        A skipped row's actual is -1, and no answer is one past the last class.
        """
        rows, size = self.dataset.counted, len(self.classes.labels)
        shape = self.table.counts.shape
        if not isinstance(rows.columns["actual"], Column) or shape not in (Shape(), Shape(answers="a score")):
            raise ConfmatError(
                "Rows can be shown for one column of predictions or scores, not for tags or for several columns."
            )
        classes, places = class_places(rows, self.options, self.table)
        for chunk in self.dataset.chunks():
            found = {}
            for role, known in places.items():
                column = chunk[self.dataset.of_role(role)[0]]
                found[role] = np.array([known.get(value, -1) for value in column.values], np.intp)[column.codes]
            if "predicted" not in found:
                yield chunk, *self._at_threshold(chunk, found["actual"], classes)
                continue
            unanswered = found["predicted"] < 0
            dropped = unanswered & (self.options.missing == "drop")
            yield chunk, np.where(dropped, -1, found["actual"]), np.where(unanswered, size, found["predicted"])

    def _at_threshold(self, chunk: Chunk, actual: Array, counted: Classes) -> tuple[Array, Array]:
        """The matrix has two classes: the positive one, and all the rest of those that were counted."""
        scores = np.column_stack([chunk[slot] for slot in self.dataset.of_role("score")]).astype(float)
        if scores.shape[1] > 1:
            raise ConfmatError("Rows can be shown for one column of scores. Name the positive class's.")
        assert self.threshold is not None and self.classes.positive is not None
        positive, negative = self.classes.positive, 1 - self.classes.positive
        skipped = (actual < 0) | np.isnan(scores[:, 0])
        actual = np.where(actual == counted.positive, positive, negative)
        return np.where(skipped, -1, actual), np.where(scores[:, 0] >= self.threshold, positive, negative)


def examples_by_cell(counted: CountedFiles, column: str) -> dict[tuple[int, int], list[str]]:
    """For each (actual, predicted) cell, its first few values of `column`."""
    sides = counted.dataset.sides
    slot = next((side for side in sides if side.parts[0].has(column)), sides[0]).add("shown", column)[0]
    found: dict[tuple[int, int], list[str]] = {}
    for chunk, actual, predicted in counted.chunks():
        keys = actual * (len(counted.classes.labels) + 1) + predicted
        order = keys.argsort(kind="stable")
        rank = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
        rows = order[(rank < _EXAMPLES) & (actual[order] >= 0)]
        for cell, text in zip(
            zip(actual[rows].tolist(), predicted[rows].tolist()), take(chunk[slot], rows).to_pylist()
        ):
            if text and len(texts := found.setdefault(cell, [])) < _EXAMPLES:
                texts.append(text[:_EXAMPLE_LENGTH])
    return found


def rows_in_cell(counted: CountedFiles, cell: tuple[int, int]) -> Iterator[Any]:
    """The header, and then each row of an (actual, predicted) cell."""
    shown: dict[str, Slot] = {}
    for side in counted.dataset.sides:
        names = side.parts[0].all_names
        for name in names:
            # A name that two files share is one column, but a number is not.
            title = f"{name} ({side.short_title})" if name in shown and side.parts[0].is_numbered else name
            if title not in shown and names.count(name) == 1 and all(name in part.all_names for part in side.parts):
                shown[title] = side.add("shown", name)[0]
    for number, (chunk, actual, predicted) in enumerate(counted.chunks()):
        if not number:
            yield list(shown)
        rows = ((actual == cell[0]) & (predicted == cell[1])).nonzero()[0]
        yield from zip(*(take(chunk[slot], rows).to_pylist() for slot in shown.values()))
