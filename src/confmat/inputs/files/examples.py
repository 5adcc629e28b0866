"""The rows behind the cells of a table that was counted from files."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.compute as pc

from confmat.arrays import Array
from confmat.inputs.files.cells import take
from confmat.inputs.files.dataset import Dataset
from confmat.inputs.files.locating import CountedFiles
from confmat.inputs.files.sides import Chunk, Slot
from confmat.labels.identity import Missing

_EXAMPLES = 3


def examples_by_cell(counted: CountedFiles, column: str, longest: int) -> dict[tuple[Any, ...], list[tuple[str, str]]]:
    """For each (actual, predicted) cell and each (group, actual, predicted), its first few values of `column`.

    Each comes with what the row said, if that was no answer. Both are cut at `longest`.
    """
    dataset, width = counted.dataset, len(counted.classes.labels) + 1
    slot = next((side for side in dataset.sides if side.parts[0].has(column)), dataset.sides[0]).add("shown", column)[0]
    found: dict[tuple[Any, ...], list[tuple[str, str]]] = {}
    for chunk, rows, actual, predicted, is_unanswered in counted.located():
        groups = counted.groups(chunk) if counted.table.counts.by else None
        cells = actual * width + predicted
        if groups is not None:
            cells += groups.codes[rows].astype(np.int64) * width**2
        has_text = pc.fill_null(pc.not_equal(chunk[slot], ""), False).to_numpy(zero_copy_only=False)
        first = _first_few(cells, has_text[rows] | is_unanswered)
        for entry, text in zip(first.tolist(), take(chunk[slot], rows[first]).to_pylist()):
            said = _said(dataset, chunk, rows[entry]) if is_unanswered[entry] else ""
            cell = (int(actual[entry]), int(predicted[entry]))
            for key in [cell] if groups is None else [cell, (groups.values[groups.codes[rows[entry]]], *cell)]:
                if len(examples := found.setdefault(key, [])) < _EXAMPLES:
                    examples.append(((text or "")[:longest], "" if said == text else said[:longest]))
    return found


def _first_few(cells: Array, is_wanted: Array) -> Array:
    """The places of each cell's first wanted entries, in order."""
    wanted = is_wanted.nonzero()[0]
    order = wanted[cells[wanted].argsort(kind="stable")]
    rank = np.arange(len(order)) - cells[order].searchsorted(cells[order])
    return np.sort(order[rank < _EXAMPLES])


def _said(dataset: Dataset, chunk: Chunk, row: int) -> str:
    answers = [chunk[slot].values[chunk[slot].codes[row]] for slot in dataset.of_role("predicted")]
    texts = [str(answer) for answer in answers if not isinstance(answer, Missing) and str(answer).strip()]
    return ", ".join(texts) or "(nothing)"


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
    for number, (chunk, rows, actual, predicted, _) in enumerate(counted.located()):
        if not number:
            yield list(shown)
        own = rows[(actual == cell[0]) & (predicted == cell[1])]
        yield from zip(*(take(chunk[slot], own).to_pylist() for slot in shown.values()))
