"""A summary as paragraphs and tables alone, which is all that text and notebooks set."""

from collections.abc import Callable, Iterable, Iterator

from confmat.messages import Message, either
from confmat.render import columns
from confmat.render.blocks import Column, Compact, Groups, Matrix, Notes, Paragraph, Table
from confmat.render.numbers import count_text
from confmat.render.wording import UNANSWERED, cell_name, label_text

WIDTH = 100
_MOST_NOTES, _LONGEST_NAME = 6, 24
_CORNER = "actual \\ predicted"


def flattened(blocks: Iterable[Compact], worded: Callable[[str], str] = str) -> Iterator[Paragraph | Table]:
    """`worded` gives a note as the reader's interface words it."""
    for block in blocks:
        match block:
            case Matrix():
                yield _table_of(block)
            case Groups():
                yield block.table
                if block.footnote:
                    yield block.footnote
            case Notes():
                yield from _paragraphs_of(block, worded)
            case _:
                yield block


def _paragraphs_of(block: Notes, worded: Callable[[str], str]) -> list[Paragraph]:
    notes = [f"Note: {worded(note)}" for note in block.notes]
    if len(notes) <= _MOST_NOTES:
        return notes
    kept = notes[: _MOST_NOTES - 1]
    return [*kept, worded(Message(f"There are {len(notes) - len(kept)} more notes, in {either('.notes', '--json')}."))]


def _table_of(matrix: Matrix) -> Table:
    cells, size, positive = matrix.cells, matrix.cells.size, matrix.classes.positive
    counts = dict(zip(zip(cells.actual.tolist(), cells.predicted.tolist()), cells.counts.tolist()))
    names = [label_text(label, _LONGEST_NAME) for label in matrix.classes.labels]
    titles = [*names, UNANSWERED] if cells.column_totals[-1] else list(names)
    totals = [*cells.column_totals[: len(titles)], cells.row_totals.sum()]
    titles.append("total")
    widths = [max(len(title), len(count_text(total))) + 2 for title, total in zip(titles, totals)]
    if max(len(_CORNER), *map(len, names)) + sum(widths) > WIDTH - 6:
        titles[:size] = [f"({place + 1})" for place in range(size)]
        names = [f"({place + 1}) {name}" for place, name in enumerate(names)]

    def column(place: int) -> Column:
        values = [*(counts.get((row, place), 0) for row in range(size)), totals[place]]
        if not matrix.is_binary or place == size:
            return columns.counts(titles[place], values)
        prefixes = [*(f"{cell_name(row == positive, place == positive)} " for row in range(size)), ""]
        return Column(titles[place], list(zip(prefixes, values)), lambda cell: cell[0] + count_text(cell[1]))

    row_totals = columns.counts("total", [*cells.row_totals, totals[-1]])
    return Table([columns.texts(_CORNER, [*names, "total"]), *map(column, range(len(titles) - 1)), row_totals])
