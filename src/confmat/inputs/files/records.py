"""A few lines of delimited text as cells: enough to find the separator and the header, or to hold a small table."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

Record: TypeAlias = tuple[int, list[str]]  # the line that it starts on, and its cells
LONGEST_LINE = 4_000_000
SAMPLE_LINES = 120
ONE_COLUMN = "\0"  # as a separator; no text that we read holds it
SEPARATORS = "\t;,| " + ONE_COLUMN  # where several fit, the first: cells hold commas more often than tabs

_DECLARED = re.compile(r'"?sep=(\\t|[ -~\t])', re.IGNORECASE)
_ESCAPED_QUOTE = re.compile(rb'\\"[^,;\t|\r\n]')
_DOUBLED_QUOTE = re.compile(rb'""[^,;\t|\r\n]|[^\\,;\t|\r\n]""')


def with_doubled_quotes(text: bytes) -> bytes:
    r"""Spark writes a quote inside a cell as \", where all others write "". A path such as "C:\" is neither."""
    if b"\\" not in text or not _ESCAPED_QUOTE.search(text) or _DOUBLED_QUOTE.search(text):
        return text
    return re.sub(rb'\\([\\"])', lambda escape: b'""' if escape[1] == b'"' else b"\\", text)


def records_of(lines: Iterable[str], separator: str, quotes: bool | None = None) -> Iterator[Record]:
    """Every record, blank ones too."""
    csv.field_size_limit(max(csv.field_size_limit(), 8 * LONGEST_LINE))
    lines = map(str.strip, lines) if separator == " " else lines
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=None if quotes is False else '"')
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def find_separator(
    lines: Sequence[str],
    evidence: Callable[[list[list[str]]], Any],
    quotes: bool | None = None,
    among: str = SEPARATORS,
) -> str:
    """The one that a spreadsheet's `sep=` line declares; else that whose rows give the most `evidence`."""
    if declared := _DECLARED.match(lines[0]):
        return declared[1].replace("\\t", "\t")

    def fit(separator: str) -> tuple[Any, bool]:
        rows = [cells for _, cells in records_of(lines[:SAMPLE_LINES], separator, quotes) if not is_blank(cells)]
        return evidence(rows), separator == ONE_COLUMN or commonest_width(rows) > 1

    text = "".join(lines[:SAMPLE_LINES]) + ONE_COLUMN
    return max((separator for separator in among if separator in text), key=fit)


def declaring_lines(lines: Sequence[str]) -> int:
    """How many of the first lines only declare the separator, as `sep=;` does."""
    return 1 if _DECLARED.match(lines[0]) else 0


def commonest_width(rows: Sequence[list[str]]) -> int:
    return Counter(map(len, reversed(rows))).most_common(1)[0][0] if rows else 0


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def trimmed(cells: Sequence[str]) -> list[str]:
    """The cells without spaces around them, and without the empty ones that a trailing separator makes."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept
