"""A summary as paragraphs and tables alone, which is all that text, documents and notebooks set."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from confmat.labels.identity import UNANSWERED
from confmat.messages import Message, either
from confmat.render import columns
from confmat.render.blocks import Aside, Column, Compact, Findings, Groups, Matrix, Notes, Paragraph, Table
from confmat.render.names import short_names
from confmat.render.numbers import count_text
from confmat.render.room import SCREEN, Room
from confmat.render.wording import cell_name, label_text

WIDTH = 100
_MOST_IN_A_SQUARE = 2000  # classes
_SIDES = ("actual", "predicted")
_CORNER = " \\ ".join(_SIDES)


def flattened(
    blocks: Iterable[Compact], room: Room = SCREEN, worded: Callable[[str], str] = str
) -> Iterator[Paragraph | Table]:
    """`worded` gives a note as the reader's interface words it."""
    for block in blocks:
        match block:
            case Matrix():
                yield _square(block, room) if block.cells.size <= _MOST_IN_A_SQUARE else _cell_by_cell(block)
            case Groups():
                yield block.table
                if block.footnote:
                    yield block.footnote
            case Findings():
                yield from block.sentences
            case Aside():
                yield from flattened(block.blocks, room, worded)
            case Notes():
                yield from _paragraphs_of(block, room, worded)
            case _:
                yield block


def _paragraphs_of(block: Notes, room: Room, worded: Callable[[str], str]) -> list[Paragraph]:
    notes = [f"Note: {worded(note)}" for note in block.notes]
    if len(notes) <= room.notes:
        return notes
    kept = notes[: room.notes - 1]
    return [*kept, worded(Message(f"There are {len(notes) - len(kept)} more notes, in {either('.notes', '--json')}."))]


def _square(matrix: Matrix, room: Room) -> Table:
    cells, size, positive = matrix.cells, matrix.cells.size, matrix.classes.positive
    counts = np.zeros((size, size + 1), cells.counts.dtype)
    counts[cells.actual, cells.predicted] = cells.counts
    names = short_names(matrix.classes.labels, room.name)
    titles = [*names, UNANSWERED] if cells.column_totals[-1] else list(names)
    totals = [*cells.column_totals[: len(titles)], cells.row_totals.sum()]
    titles.append("total")
    widths = [max(len(title), len(count_text(total))) + 2 for title, total in zip(titles, totals)]
    numbers = [f"({place + 1})" for place in range(size)]
    is_wide = max(len(_CORNER), *map(len, names)) + sum(widths) > WIDTH - 6
    if is_wide and max(map(len, names)) > len(numbers[-1]):
        titles[:size], names = numbers, [f"{number} {name}" for number, name in zip(numbers, names)]

    def column(place: int) -> Column:
        values = [*counts[:, place].tolist(), totals[place]]
        if not matrix.is_binary or place == size:
            return columns.counts(titles[place], values)
        prefixes = [*(f"{cell_name(row == positive, place == positive)} " for row in range(size)), ""]
        return Column(titles[place], list(zip(prefixes, values)), lambda cell: cell[0] + count_text(cell[1]))

    row_totals = columns.counts("total", [*cells.row_totals, totals[-1]])
    shown = [columns.texts(_CORNER, [*names, "total"]), *map(column, range(len(titles) - 1)), row_totals]
    return Table(shown, matrix.title, sides=_SIDES)


def _cell_by_cell(matrix: Matrix) -> Table:
    """A square of this many classes would be nearly all zeros, and too large to hold."""
    cells, names = matrix.cells, [*map(label_text, matrix.classes.labels), UNANSWERED]
    shown = [
        columns.texts(side, (names[place] for place in places.tolist()))
        for side, places in zip(_SIDES, (cells.actual, cells.predicted))
    ]
    title = f"{matrix.title}: every cell that is not 0" if matrix.title else "Every cell that is not 0"
    return Table([*shown, columns.counts("count", cells.counts.tolist())], title)
