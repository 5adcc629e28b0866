"""Finding the header of delimited text, from the names of the columns that are wanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from confmat.inputs import naming
from confmat.inputs.files.parts import Request
from confmat.inputs.files.records import (
    ONE_COLUMN,
    Record,
    commonest_width,
    declaring_lines,
    find_separator,
    is_blank,
    records_of,
    trimmed,
)

_HEADER_WITHIN = 60


@dataclass(frozen=True)
class Header:
    separator: str
    names: list[str]
    line: int | None  # None where there is no header, and the names are numbers
    first_line: int  # of the data
    titles: list[Record]  # all that stands above
    sample: list[Record]  # the first rows of data

    @property
    def width(self) -> int:
        """The cells in most rows, if only trailing separators make those more than the names."""
        rows = [cells for _, cells in self.sample if len(trimmed(cells)) <= len(self.names)]
        return max(len(self.names), commonest_width(rows))


def find_header(lines: Sequence[str], request: Request) -> Header:
    found = _with_header(lines, request)
    if request.header is not False:
        return found
    # Of two joined files, one may have a header all the same. Its names are wanted ones, and are not its labels.
    values = {cell.strip() for _, cells in found.sample for cell in cells}
    names = [name for name in found.names if name not in values]
    if _hits([*request.columns, "id"], names) and all(is_blank(cells) for _, cells in found.titles):
        return found
    return _without_header(lines, request)


def _with_header(lines: Sequence[str], request: Request) -> Header:
    """The row with the most wanted names. Among equals, the first full row that is as wide as the data."""

    def ranks(rows: Sequence[list[str]]) -> list[tuple[int, bool, bool]]:
        width, filled = commonest_width(rows), max((len(trimmed(cells)) for cells in rows[-5:]), default=0)
        named = [list(filter(None, trimmed(cells))) for cells in rows[:_HEADER_WITHIN]]
        return [
            (_hits(request.columns, names), len(names) >= max(filled - 1, min(filled, 2)), len(cells) == width)
            for cells, names in zip(rows, named)
        ]

    def evidence(rows: list[list[str]]) -> tuple[int, bool]:
        hits, _, fits = max(ranks(rows), default=(0, False, False))
        return hits, fits and hits > 0

    separator = find_separator(lines, evidence, request.quotes, request.separators)
    records = list(records_of(lines, separator, request.quotes))
    filled = [record for record in records[declaring_lines(lines) :] if not is_blank(record[1])] or [(1, [""])]
    ranked = ranks([cells for _, cells in filled])
    place = ranked.index(max(ranked))
    (line, cells), sample = filled[place], filled[place + 1 :]
    names = [name.strip() for name in cells]
    if names[0] == "#" and len(names) == commonest_width([cells for _, cells in sample]) + 1:
        names = names[1:]  # as NumPy's savetxt writes a header
    if _has_row_names(len(trimmed(names)), [trimmed(cells) for _, cells in sample[:20]]):
        names = ["", *names]
    first_line = next((start for start, _ in records if start > line), len(lines) + 1)
    return Header(separator, names, line, first_line, [record for record in records if record[0] < line], sample)


def _without_header(lines: Sequence[str], request: Request) -> Header:
    if request.one_column_will_do:  # then a space, or a comma in only some lines, is part of a label
        among = request.separators.replace(" ", "")
        separator = find_separator(lines, lambda rows: len(set(map(len, rows))) == 1, request.quotes, among)
    else:
        separator = find_separator(lines, lambda rows: 0, request.quotes, request.separators)
    records, skip = list(records_of(lines, separator, request.quotes)), declaring_lines(lines)
    sample = [record for record in records[skip:] if not is_blank(record[1])]
    width = 1 if separator == ONE_COLUMN else commonest_width([cells for _, cells in sample])
    filled = max((len(trimmed(cells)) for _, cells in sample), default=1)
    names = [str(place + 1) if place < filled else "" for place in range(max(width, 1))]
    return Header(separator, names, None, 1 + skip, records[:skip], sample)


def _hits(wanted: Sequence[Any], names: list[str]) -> int:
    """A number is no sign of a header, and `true` is far more often a value than a name."""
    words = [name for name in names if not name.lstrip("-").replace(".", "").isdigit()]
    if not naming.matches(naming.Usual("predicted"), words):
        words = [name for name in words if name.lower() != "true"]
    return sum(naming.has(name, words) for name in wanted) if words else 0


def _has_row_names(width: int, rows: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    return (
        len(rows) > 2
        and max(map(len, rows)) == width + 1
        and [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]
        and sum(len(row) == width + 1 for row in rows) > len(rows) / 2
    )
