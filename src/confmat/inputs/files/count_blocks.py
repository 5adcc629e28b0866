"""Finding the one block of counts in a file, whatever titles, metrics and notes stand around it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from confmat.errors import ConfmatError, plural, shown
from confmat.inputs import naming
from confmat.inputs.files.numbers import decimal_mark, read_number
from confmat.inputs.files.records import Record
from confmat.inputs.matrices import TOTALS, axis_named
from confmat.labels.spelling import is_word, normal_form
from confmat.messages import either

_METRIC = re.compile(
    r"(class\W?)?(error|precision|recall|f\W?1|support|accuracy|sensitivity|specificity|[pn]pv|[tf][pn]r)"
    r"(\W?(score|rate))?",
    re.IGNORECASE,
)
_ZEROS = "Write 0 where there are no rows."
_PREFIX = re.compile(r"([^\W\d_]+(?:[\s_](?:as|class|label))?)[\s_:=.]+(?=\S)")


@dataclass(frozen=True)
class CountBlock:
    counts: list[list[int]]
    down: list[str]  # the labels on each axis; empty where there are none
    across: list[str]
    down_name: str = ""  # what the file calls each axis
    across_name: str = ""
    line: int = 0


def is_number(cell: str) -> bool:
    return cell.isdecimal() or read_number(cell, ".") is not None


def count_reader(cells: Iterable[str]) -> Callable[[str], int | None]:
    """For a table with these cells, the count that one holds, or None. With no other clue, 1,200 is in thousands."""
    numbers = set(filter(is_number, cells))
    mark = decimal_mark(numbers)
    if numbers and all(cell.endswith((".000", ",000")) for cell in numbers):
        mark = min(numbers)[-4]

    def count(cell: str) -> int | None:
        if cell.isdecimal() and len(cell) < 30:
            return int(cell)
        number = read_number(cell, mark or ("." if "," in cell else ","))
        is_count = number is not None and 0 <= number < 1e30 and number % 1 == 0 and "%" not in cell
        return int(number or 0) if is_count else None

    return count


def find_block(title: str, records: Sequence[Record]) -> CountBlock:
    """A block is a run of rows of one width that hold numbers. One whose axes do not agree is the last resort."""
    records = _with_zeros(_with_labels_first(records))
    widths = [len(cells) if _holds_counts(records, place) else 0 for place, (_, cells) in enumerate(records)]
    runs = [list(run) for width, run in groupby(range(len(records)), widths.__getitem__) if width]
    found = list(filter(None, (_block(title, records, run[0], run[-1] + 1) for run in runs)))
    found = [block for block in found if not block.down or label_keys(block.down) & label_keys(block.across)] or found
    if len(found) > 1:
        places = f"from lines {found[0].line} and {found[1].line}"
        raise ConfmatError(f"{title} holds {len(found)} tables of counts, {places}. Give each a file of its own.")
    if found:
        return found[0]
    longest = [records[place] for place in max(runs, key=len, default=[])]
    count = count_reader(cell for _, cells in longest for cell in cells)
    others = [(line, cell) for line, cells in longest for cell in cells if is_number(cell) and count(cell) is None]
    raise ConfmatError(
        _not_a_count(title, *others[0]) if others else f"{title} holds no square table of counts.",
        either("", "For a file with one row for each case, use confmat eval."),
    )


def _holds_counts(records: Sequence[Record], place: int) -> bool:
    """Whether a row has numbers, other than as a header whose first ones are the labels of the rows below it."""
    corner, *cells = records[place][1]
    below = [row[0] for _, row in records[place + 1 : place + 4] if len(row) > 1]
    return any(map(is_number, cells)) and (is_number(corner) or len(cells) < 2 or cells[:2] != below[:2])


def _not_a_count(title: str, line: int, cell: str) -> str:
    return f"{title}, line {line}: {shown(cell)} is not a count, which is a whole number from 0 up."


def _with_labels_first(records: Sequence[Record]) -> Sequence[Record]:
    """A frame may have its column of labels anywhere: the one that holds the names of the other columns."""
    header = records[0][1] if records else []
    if len(records) != len(header) or any(len(cells) != len(header) for _, cells in records):
        return records
    for place in range(1, len(header)):
        if axis_named(header[place]) and {cells[place] for _, cells in records} == set(header):
            return [(line, [cells[place], *cells[:place], *cells[place + 1 :]]) for line, cells in records]
    return records


def _with_zeros(records: Sequence[Record]) -> list[Record]:
    """A pivot table leaves zeros blank. It has a column of totals, which will confirm them."""
    filled, width = [], 0
    for line, cells in records:
        if len(cells) == width and is_number(cells[-1]):
            label = next(place for place, cell in enumerate(cells) if cell)
            cells = [*cells[: label + 1], *(cell or "0" for cell in cells[label + 1 :])]
        elif cells[-1].lower() in TOTALS:
            width = len(cells)
        filled.append((line, cells))
    return filled


def _block(title: str, records: Sequence[Record], start: int, stop: int) -> CountBlock | None:
    """None if these rows are no table of counts. If they are one, but a faulty one, that is an error."""
    while stop - start > 1 and _stands_above(records, start, stop):
        start += 1
    margin, side_name = _margin([cells for _, cells in records[start:stop]])
    rows = [cells[margin:] for _, cells in records[start:stop]]
    header, down_name, across_name = _header([cells for _, cells in records[:start]], rows, margin)
    has_words = any(is_word(normal_form(cells[0])) for cells in rows[:2])
    has_labels = down_name is not None or has_words or (bool(header) and len(rows) < len(rows[0]))
    first = 1 if has_labels else 0  # column of counts
    count = count_reader(cell for cells in rows for cell in cells[first:])
    rows, across = _without_metrics(rows, header[first - len(rows[0]) :], first, count)
    down = [cells[0] for cells in rows] if first else []
    body = [(line, cell) for (line, _), cells in zip(records[start:], rows) for cell in cells[first:]]
    faults = [(line, cell) for line, cell in body if count(cell) is None]
    is_table = bool(label_keys(down) & label_keys(across)) or len(rows) == len(rows[0]) - first > 1
    if not is_table or sum(is_number(cell) for _, cell in faults) > 1:  # the last is a table of shares
        return None
    if faults:
        raise ConfmatError(_not_a_count(title, *faults[0]))
    # A row that has lost or gained a cell lies just outside the run.
    end = start + len(rows)
    for line, cells in [*records[end : end + 1], *([] if header else records[:start][-1:])]:
        filled = list(filter(None, cells[margin:]))
        is_bare_row = not down and len(filled) > 1 and all(count(cell) is not None for cell in filled)
        if is_bare_row or (down and label_keys(filled[:1]) & (label_keys(across) - label_keys(down))):
            raise ConfmatError(
                f"{title}, line {line}: this row needs {plural(len(rows[0]) - first, 'count')}, as the others have.",
                _ZEROS,
            )
    counts = [[count(cell) or 0 for cell in cells[first:]] for cells in rows]
    return CountBlock(counts, down, across, down_name or side_name, across_name, records[start][0])


def _stands_above(records: Sequence[Record], start: int, stop: int) -> bool:
    """Whether a run's first row is a title, or a header whose labels are numbers, and not a row of counts."""
    first, *rest = (cells for _, cells in records[start:stop])
    if len(rest) == len(first) and list(map(normal_form, first)) == list(map(str, range(len(first)))):
        return True  # pandas, with no index
    place = next(place for place, cell in enumerate(first) if is_number(cell) and place)
    if start and label_keys(first[:place]) & label_keys(records[start - 1][1]):
        return False  # the row above names this row's label
    label, below = first[place - 1], [cells[place - 1] for cells in rest]
    if not all(map(is_number, filter(None, first[place:]))) or (not label and any(below)):
        return True
    return bool(label) and not is_number(label) and bool(label_keys(below) & label_keys(first[place:]))


def _margin(rows: Sequence[Sequence[str]]) -> tuple[int, str]:
    """How many columns on the left hold nothing, or only the name of the rows' axis; and that name."""
    margin, name = 0, ""
    while len(rows[0]) > margin + 2:
        texts = {cells[margin] for cells in rows} - {""}
        if len(texts) > 1 or (texts and (len(rows) == 1 or not axis_named(min(texts)))):
            break
        margin, name = margin + 1, min(texts, default=name)
    return margin, name


def _header(above: list[list[str]], rows: list[list[str]], margin: int) -> tuple[list[str], str | None, str]:
    """The cells above a block; the name of its rows' axis, if it has a corner; and that of its columns' axis."""
    width, axis = len(rows[0]), None
    if len(above) > 1 and len(list(filter(None, above[-1]))) == 1 and len(above[-2]) >= max(2, width - 1):
        axis = above.pop()[-1]  # pandas prints it on a line of its own, below the header
    header = above[-1][margin:] if above else []
    labels = [cells[0] for cells in rows]
    corner = header[-width] if len(header) >= width else ""
    if len(header) > width and len(rows) > 1 and label_keys(header[1 : 1 - width]) & label_keys(labels):
        raise ConfmatError(
            f"The header names {len(header) - 1} classes, but the rows have {plural(width - 1, 'count')}.", _ZEROS
        )
    if not max(2, width - 1) <= len(header) <= width + 1:  # a printed corner may have two words
        return [], None, ""
    is_bare_square = len(rows) == width and all(map(is_number, labels))
    if is_bare_square and not label_keys(header) & label_keys(labels) and (len(header) != width or axis or not corner):
        return [], None, ""  # a title that happens to have about as many words
    if axis is not None:
        return header, axis, corner
    over = set(filter(None, above[-2])) if len(above) > 1 else set()
    has_corner = not corner or (bool(axis_named(corner)) and not without_prefix(header)[1])
    return header, corner if has_corner else None, over.pop() if len(over) == 1 else ""


def _without_metrics(
    rows: list[list[str]], across: list[str], first: int, count: Callable[[str], int | None]
) -> tuple[list[list[str]], list[str]]:
    """The rows and the header, less last rows and columns that are named for no class and hold no counts."""

    def is_other(label: str, cells: Sequence[str], classes: Sequence[str]) -> bool:
        if label_keys([label]) & label_keys(classes) or label.lower() in TOTALS:
            return False
        return bool(_METRIC.fullmatch(label)) or any(count(cell) is None for cell in cells)

    while len(rows) > 1 and is_other(rows[-1][0], rows[-1][first : first + len(rows) - 1], across):
        if not first and is_number(rows[-1][0]):
            break
        rows = rows[:-1]
    down = [cells[0] for cells in rows]
    while len(across) > 1 and is_other(across[-1], [cells[-1] for cells in rows], down):
        across, rows = across[:-1], [cells[:-1] for cells in rows]
    return rows, across


def without_prefix(axis: Sequence[str]) -> tuple[list[str], str]:
    """The labels without the axis's name before each, as in `Predicted yes`; and that name."""
    found = {cell: _PREFIX.match(cell) for cell in axis if cell.lower() not in TOTALS}
    names = {match[1] if match and axis_named(match[1]) else "" for match in found.values()}
    if len(names) != 1 or not (name := names.pop()):
        return list(axis), ""
    return [_PREFIX.sub("", cell, count=1) if cell in found else cell for cell in axis], name


def label_keys(cells: Sequence[str]) -> set[str]:
    """What labels have in common with their other spellings on the other axis."""
    return {naming.plain(normal_form(without_prefix([cell])[0][0])) for cell in cells if cell}
