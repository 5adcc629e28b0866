"""Adding chunks up into cells, so that memory follows the distinct cells and not the rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confmat.arrays import Array
from confmat.inputs.files.numbers import widened
from confmat.inputs.files.sides import Chunk, Slot
from confmat.inputs.roles import KEY_ROLES, WEIGHT_ROLES, holds_labels, holds_scores
from confmat.inputs.rows import check_numbers
from confmat.inputs.scored import binned
from confmat.tables.counts import Bins, Counts, Scores
from confmat.tables.weights import Weights, check_total

_FEWEST_TO_MERGE, _MOST_WAITING = 1 << 19, 500  # cells; chunks


class Total:
    def __init__(self, slots: Sequence[Slot], bins: Bins | None, keeps_rows: bool = False) -> None:
        """With `keeps_rows`, each row stays a cell of its own."""
        self._coded = [slot for slot in slots if holds_labels(slot.role) or slot.role in (*KEY_ROLES, "model")]
        self._weighing = [slot for slot in slots if slot.role in WEIGHT_ROLES]
        self._widths = {slot: 1 for slot in slots if holds_scores(slot.role)}  # a cell may hold a list of scores
        self._bins, self._keeps_rows = bins, keeps_rows
        self._parts: list[Counts] = []
        self._heaviest = 0.0
        self.rows = 0

    def add(self, chunk: Chunk) -> Counts | None:
        """Parts are merged only once the new ones outweigh the merged one, which is then returned."""
        rows = len(chunk[self._coded[0]].codes)
        cells = Counts({slot.field: chunk[slot] for slot in self._coded}, self._weights(chunk, rows))
        if self._widths:
            self._widths = {slot: max((width, *chunk[slot].shape[1:])) for slot, width in self._widths.items()}
            scores = np.column_stack([chunk[slot] for slot in self._widths]).astype(float, copy=False)
            cells = replace(cells, scores=Scores(binned(scores, self._bins) if self._bins else scores))
        self._parts.append(cells if self._widths or self._keeps_rows else cells.collapsed())
        self.rows += rows
        merged, *newer = map(len, self._parts)
        if (
            self._keeps_rows
            or sum(newer) < 3 * merged
            or (sum(newer) < _FEWEST_TO_MERGE and len(newer) < _MOST_WAITING)
        ):
            return None
        self._parts = [self.cells().collapsed()]
        return self._parts[0]

    def _weights(self, chunk: Chunk, rows: int) -> Weights:
        given = {slot.role: chunk[slot] for slot in self._weighing}
        for slot in self._weighing:
            if slot.role == "frequency":
                check_numbers(slot.name, slot.role, chunk[slot])
                given[slot.role] = check_total(chunk[slot]).astype(np.int64)
            elif slot.role == "weight":  # its limits are on the heaviest of all rows
                self._heaviest = max(self._heaviest, chunk[slot].max(initial=0))
                check_numbers(slot.name, slot.role, np.array([self._heaviest]))
        return Weights.of_rows(rows, **given)

    def scores_of(self, role: str, cells: Counts) -> Array:
        assert cells.scores
        is_own = np.repeat([slot.role == role for slot in self._widths], list(self._widths.values()))
        return cells.scores.values if is_own.all() else cells.scores.values[:, is_own]

    def cells(self) -> Counts:
        parts = self._parts
        if scores := [part.scores.values for part in parts if part.scores]:
            parts = [replace(part, scores=Scores(each)) for part, each in zip(parts, widened(scores))]
        return parts[0] if len(parts) == 1 else Counts.concatenate(parts)
