"""Adding chunks up into cells, so that memory follows the distinct cells and not the rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confmat.inputs.files.numbers import widened
from confmat.inputs.files.sides import Chunk, Slot
from confmat.inputs.rows import SCORE_ROLES, WEIGHT_ROLES, check_numbers
from confmat.inputs.scored import Bins, binned
from confmat.tables.counts import Cells
from confmat.tables.table import ANSWERS
from confmat.tables.weights import Weights, check_total

_FEWEST_TO_MERGE, _MOST_WAITING = 1 << 19, 500  # cells; chunks


class Total:
    def __init__(self, slots: Sequence[Slot], bins: Bins | None) -> None:
        self._coded = [slot for slot in slots if slot.role in ("actual", *ANSWERS, "by")]
        self._masses = [slot for slot in slots if slot.role in WEIGHT_ROLES]
        self.scored = [slot for slot in slots if slot.role in SCORE_ROLES]
        self._bins = bins
        self._parts: list[Cells] = []
        self._heaviest = 0.0
        self.rows = 0

    def add(self, chunk: Chunk) -> Cells | None:
        """Parts are merged only once the new ones outweigh the merged one, which is then returned."""
        rows = len(chunk[self._coded[0]].codes)
        cells = Cells({slot.key: chunk[slot] for slot in self._coded}, self._mass(chunk, rows))
        if self.scored:
            scores = np.column_stack([chunk[slot] for slot in self.scored]).astype(float, copy=False)
            cells = replace(cells, scores=binned(scores, self._bins) if self._bins else scores)
        self._parts.append(cells if self.scored else cells.collapsed())
        self.rows += rows
        merged, *newer = map(len, self._parts)
        if sum(newer) < 3 * merged or (sum(newer) < _FEWEST_TO_MERGE and len(newer) < _MOST_WAITING):
            return None
        self._parts = [self.cells().collapsed()]
        return self._parts[0]

    def _mass(self, chunk: Chunk, rows: int) -> Weights:
        given = {slot.role: chunk[slot] for slot in self._masses}
        for slot in self._masses:
            if slot.role == "frequency":
                check_numbers(slot.name, slot.role, chunk[slot])
                given[slot.role] = check_total(chunk[slot]).astype(np.int64)
            elif slot.role == "weight":  # its limits are on the heaviest of all rows
                self._heaviest = max(self._heaviest, chunk[slot].max(initial=0))
                check_numbers(slot.name, slot.role, np.array([self._heaviest]))
        return Weights.of_rows(rows, **given)

    def cells(self) -> Cells:
        parts = self._parts
        if scores := [part.scores for part in parts if part.scores is not None]:
            parts = [replace(part, scores=each) for part, each in zip(parts, widened(scores))]
        return parts[0] if len(parts) == 1 else Cells.concatenate(parts)
