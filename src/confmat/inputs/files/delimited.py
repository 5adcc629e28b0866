"""A file of delimited text. Each record is a title, the header, the header again, an empty line or a row."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from confmat.arrays import Array, read_ahead
from confmat.errors import ConfmatError
from confmat.inputs.files.cells import matching, take
from confmat.inputs.files.header import find_header
from confmat.inputs.files.opening import Source, check_utf8, count_lines, last_line_end
from confmat.inputs.files.parsing import LineError, Parsed, Parser
from confmat.inputs.files.parts import Batch, Part, Request
from confmat.inputs.files.records import LONGEST_LINE, SAMPLE_LINES, Record, with_doubled_quotes
from confmat.messages import option

_BLOCK = 1 << 20  # bytes
_BYTES_A_COLUMN = 1 << 13  # so that a block of a wide file has enough rows
_PADDING = r"[\s\x{a0}\x{feff}]*"


class Delimited(Part):
    unit = "line"

    def __init__(self, source: Source, request: Request) -> None:
        super().__init__(source)
        self.request = request
        self.last_rows: list[Record] = []
        self.ends_whole = True  # whether the last line has its end
        start = next(self._blocks(_BLOCK // 4)).splitlines(keepends=True)[:SAMPLE_LINES]
        self.header = find_header([line.decode() for line in start] or [""], request)
        self.names, self.is_numbered = self.header.names, self.header.line is None

    @property
    def advice(self) -> str:
        return super().advice or f"If these are values and the file has no header, use {option('header', False)}."

    def _blocks(self, size: int, skip: int = 0) -> Iterator[bytes]:
        """Whole lines of valid text, from below the first `skip` of them."""
        for number, text in enumerate(self.source.blocks(size, last_line_end, 4 * LONGEST_LINE)):
            if not number:  # Python's csv module leaves such line ends on Windows
                doubled_returns = b"\r\r\n" in text[:1000]
            self._check_text(text, size, number)
            self.ends_whole = text.endswith((b"\n", b"\r", b'"'))
            text = text.replace(b"\r\r\n", b"\r\n") if doubled_returns else text
            if skip and not number:
                text = b"".join(re.split(rb"\r\n|\r|\n", text, maxsplit=skip)[skip:])
            yield text if self.request.quotes is False else with_doubled_quotes(text)

    def _check_text(self, text: bytes, size: int, number: int) -> None:
        """Counting lines takes a tenth of the time, so it is left until one has to be named."""

        def first_line() -> int:
            earlier = zip(range(number), self.source.blocks(size, last_line_end, 4 * LONGEST_LINE))
            return 1 + sum(count_lines(block) for _, block in earlier)

        for offset, line in enumerate(text.splitlines() if len(text) > LONGEST_LINE else ()):
            if len(line.decode(errors="replace")) > LONGEST_LINE:
                place = f"{self.title}, line {first_line() + offset}"
                raise ConfmatError(f"{place}: longer than the limit of {LONGEST_LINE:,} characters.")
        check_utf8(text, self.title, first_line)

    def _batches(self, places: Sequence[int], labels: Collection[int]) -> Iterator[Batch]:
        self.left_out = Counter(titles=len(self.header.titles), headers=0 if self.is_numbered else 1)
        self.last_rows = []
        labels = [place for place in places if place in labels]
        parser = Parser(self.header.separator, self.names, self.header.width, self.request.quotes, labels)
        size = min(max(_BLOCK, len(self.names) * _BYTES_A_COLUMN), LONGEST_LINE // 2)
        blocks = parser.parse(self._blocks(size, self.header.first_line - 1), self.header.first_line)
        try:
            for parsed in read_ahead(blocks) if self.source.size > _BLOCK else blocks:
                yield self._batch(parsed, places, labels)
        except LineError as error:
            line, statement, *advice = error.args
            raise ConfmatError(f"{self.at(line)}: {statement}", *advice) from None

    def _batch(self, parsed: Parsed, places: Sequence[int], labels: Sequence[int]) -> Batch:
        columns, lines = list(parsed.columns), parsed.lines
        for place in labels:
            columns[place] = columns[place].dictionary_encode()
        empty = _rows_holding([""] * len(columns), columns, labels)
        repeats = blanks = np.zeros_like(empty)
        if self.request.header is not True and not self.is_numbered:
            repeats = _rows_holding(self.names, columns, labels) & ~empty
        if len(columns) > 1 and empty.any():  # in one column, an empty line is a missing value
            lengths = np.fromiter(map(len, parsed.text.splitlines()), np.intp)
            blanks = lengths[lines - parsed.first_line] == 0
        self.left_out.update(repeats=int(repeats.sum()), blanks=parsed.blanks + int(blanks.sum()))
        last = (~empty & ~repeats).nonzero()[0][-3:].tolist()
        self.last_rows += [(int(lines[row]), [column[row].as_py() for column in parsed.columns]) for row in last]
        del self.last_rows[:-3]
        used = {place: columns[place] for place in places}
        if b'"' in parsed.text and b" " in parsed.text and self.request.quotes is not False:
            used = {place: _unquoted(column) for place, column in used.items()}
        if not (repeats | blanks).any():
            return Batch(used, lines, empty)
        kept = (~repeats & ~blanks).nonzero()[0]
        return Batch({place: take(column, kept) for place, column in used.items()}, lines[kept], empty[kept])


def _rows_holding(texts: Sequence[str], columns: Sequence[Any], labels: Sequence[int]) -> Array:
    """The rows whose cells are these texts, but for spaces and letter case. A column of labels rules most out."""

    def pattern(text: str) -> str:
        # The quotes stay where a byte order mark stands before them.
        return f'(?i)^{_PADDING}(?:{re.escape(text)}|"{re.escape(text)}"){_PADDING}$' if text else f"^{_PADDING}$"

    probe = labels[0] if labels else 0
    found = matching(columns[probe], pattern(texts[probe])).copy()
    for column, text in zip(columns, texts):
        if not len(rows := found.nonzero()[0]):
            break
        found[rows] = matching(take(column, rows), pattern(text))
    return found


def _unquoted(column: Any) -> Any:
    """Arrow takes a quote that follows a space as text."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(column.indices, _unquoted(column.dictionary))
    return pc.replace_substring_regex(column, r'^ +"(.*)" *$', r"\1")
