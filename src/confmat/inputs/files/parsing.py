"""Delimited text, parsed by Arrow a block at a time, with the line of every record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from confmat.arrays import Array
from confmat.errors import plural
from confmat.inputs.files.cells import matching
from confmat.inputs.files.opening import count_lines
from confmat.inputs.files.records import LONGEST_LINE, ONE_COLUMN, is_blank, records_of, trimmed
from confmat.messages import option

_STRAY_QUOTE = f"If quotes in this file are plain text, use {option('quotes', False)}."


class Parsed(NamedTuple):
    columns: list[Any]  # all of them, as Arrow arrays of text
    lines: Array  # where each row starts
    text: bytes
    first_line: int  # of the text
    blanks: int  # records of another width that held nothing, and are not among the rows


class LineError(Exception):
    """A fault's line, its statement and any advice. The file's reader says where that line is."""


@dataclass(frozen=True)
class Parser:
    separator: str
    names: Sequence[str]
    width: int  # of most rows, which may have a trailing separator that the header lacks
    quotes: bool | None
    labels: Sequence[int]  # the columns that hold labels

    def parse(self, blocks: Iterator[bytes], line: int) -> Iterator[Parsed]:
        """For blocks of whole lines, of which the first is at `line`."""
        unfinished = b""
        for block in blocks:
            text = unfinished + block
            if text and not text.endswith((b"\n", b"\r")):
                text += b"\n"
            table, ragged, spans = self._records(text)
            starts, unfinished = line + spans.cumsum() - spans, b""
            if spans.max() > 1:
                offsets = np.append(0, _line_ends(text))  # where each line starts, and where the last ends
                unfinished = text[offsets[starts[-1] - line] :]
                self._check_quotes(table, text, offsets, starts, spans)
            columns, row_starts = self._rows(table, ragged, starts)
            yield Parsed(columns, row_starts, text, line, len(starts) - 1 - len(row_starts))
            line = int(starts[-1])
            if len(unfinished) > 4 * LONGEST_LINE:
                break
        if unfinished:
            raise LineError(line, "a quote opens here and is not closed. The file may be cut off.", _STRAY_QUOTE)

    def _records(self, text: bytes) -> tuple[Any, dict[int, str], Array]:
        """The rows of the right width; the text of the others, by place; and how many lines each record spans.

        A row of our own is added at the end. If a quote is still open there, that row becomes part of the open
        record. So the last record is never data: its earlier lines, if it has any, belong to the next block.
        """
        names = [str(place) for place in range(self.width)]
        closed = text + (self.separator * (len(names) - 1) + "x\n").encode()
        ragged: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            ragged[row.number - 1] = row.text
            return "skip"

        table = csv.read_csv(
            pa.BufferReader(closed),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(closed)),
            csv.ParseOptions(
                delimiter="\x1f" if self.separator == ONE_COLUMN else self.separator,
                quote_char=False if self.quotes is False else '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        spans = np.ones(len(table) + len(ragged), np.intp)
        if b'"' in text and count_lines(closed) > len(spans):
            regular = np.delete(np.arange(len(spans)), list(ragged))
            for column in table.columns if len(table) else ():
                spans[regular] += _breaks_in(_whole(column))
            for place, row in ragged.items():
                spans[place] += count_lines(row.encode())
        return table, ragged, spans

    def _rows(self, table: Any, ragged: dict[int, str], starts: Array) -> tuple[list[Any], Array]:
        """The columns and each row's line. A ragged row is kept if only spaces or trailing separators made it so."""
        width, last = len(self.names), len(starts) - 1
        if ragged.pop(last, None) is None:
            table = table.slice(0, len(table) - 1)
        lines, kept, needed = np.delete(starts[:last], list(ragged)), {}, len(trimmed(self.names))
        for place in range(width, self.width):
            if (filled := matching(_whole(table[place]), r"\S")).any():
                raise self._ragged(lines[filled.argmax()], place + 1, "")
        for place, text in ragged.items():
            _, cells = next(records_of([text], self.separator, self.quotes))
            if is_blank(cells):
                continue
            if len(cells) < needed or len(trimmed(cells)) > width:
                raise self._ragged(starts[place], len(cells), text)
            kept[starts[place]] = (cells + [""] * self.width)[: self.width]
        if kept:
            lines = np.concatenate([lines, list(kept)])
            table = pa.concat_tables([table, pa.table(list(zip(*kept.values())), table.schema.names)])
            table, lines = table.take(lines.argsort()), np.sort(lines)
        return list(map(_whole, table.columns[:width])), lines

    def _ragged(self, line: int, cells: int, text: str) -> LineError:
        width = len(self.names)
        cause = "It may be cut off, or be a note." if cells < width else "A cell may need quotes."
        return LineError(
            line,
            f"this row has {plural(cells, 'cell')}, but the file has {plural(width, 'column')}. {cause}",
            "Mend the row or remove it.",
            _STRAY_QUOTE if '"' in text and self.quotes is not False else "",
        )

    def _check_quotes(self, table: Any, text: bytes, offsets: Array, starts: Array, spans: Array) -> None:
        """A stray quote swallows the rows up to the next one, which leaves a cell whose lines are whole rows."""
        separator, firsts = self.separator.encode(), starts - starts[0]
        separators = np.diff((np.frombuffer(text, np.uint8) == ord(separator)).nonzero()[0].searchsorted(offsets))
        fits = (separators == self.width - 1) | np.isin(np.frombuffer(text, np.uint8)[offsets[:-1]], list(b"\r\n"))
        suspects = ((spans > 1) & np.logical_and.reduceat(np.append(fits, False), firsts)).nonzero()[0]
        if self.quotes or not len(suspects):
            return
        known = {label.encode() for place in self.labels for label in table[place].unique().to_pylist() if label}
        all_fit = len(suspects) == np.count_nonzero(spans[:-1] > 1)
        for record in suspects:
            rest = list(filter(None, text[offsets[firsts[record] + 1] : offsets[firsts[record + 1]]].splitlines()))
            labels = {line.split(separator)[place].strip(b' "\r\n') for line in rest for place in self.labels}
            # Prose has a space after its commas, and in a file of such text not every cell would fit so well.
            is_prose = any(separator + b" " in line for line in rest)
            if (labels and labels <= known) or (rest and all_fit and (labels & known or not is_prose)):
                raise LineError(
                    starts[record],
                    f"a quote opens here, and its cell holds {plural(len(rest), 'more line')} that could be rows.",
                    _STRAY_QUOTE,
                    f"If the cell really holds those lines, use {option('quotes', True)}.",
                )


def _line_ends(text: bytes, cell_ends: Array | None = None) -> Array:
    """The place after each line break. A return that ends one cell and a feed that starts the next are two."""
    characters = np.frombuffer(text, np.uint8)
    ends = characters == ord("\n")
    if b"\r" in text:
        is_half = np.append(ends[1:], False)
        if cell_ends is not None:
            is_half[cell_ends - 1] = False
        ends |= (characters == ord("\r")) & ~is_half
    return np.flatnonzero(ends) + 1


def _breaks_in(column: Any) -> Array:
    """For each cell of an Arrow array of text."""
    _, offsets, text = column.buffers()
    ends = np.frombuffer(offsets, np.int32)[column.offset : column.offset + len(column) + 1]
    breaks = _line_ends(text.to_pybytes(), ends)
    return np.diff(breaks.searchsorted(ends, "right")) if len(breaks) else np.zeros(len(column), np.intp)


def _whole(column: Any) -> Any:
    """Arrow would copy even a single chunk to combine it."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
