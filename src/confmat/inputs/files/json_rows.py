"""JSON as rows: one object a line, an array of objects, or one object that holds the columns."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any

import jiter
import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing
from confmat.inputs import naming
from confmat.inputs.files.fields import Path, fields_of, paths_in, values_at
from confmat.inputs.files.opening import Source, check_utf8, count_lines, last_line_end
from confmat.inputs.files.parts import Batch, Part, Request
from confmat.messages import either

_BLOCK, _LONGEST = 1 << 17, 1 << 28  # bytes
_DEEPEST = 200
_DEPTH_CHANGE = np.zeros(256, np.int8)
_DEPTH_CHANGE[list(b"[{")], _DEPTH_CHANGE[list(b"]}")] = 1, -1


class Json(Part):
    def __init__(self, source: Source, request: Request) -> None:
        super().__init__(source)
        self._wanted = request.columns
        start = next(source.blocks(_BLOCK, last_line_end, _BLOCK)).lstrip()
        self._is_array = start.startswith(b"[")
        self._by_line = not self._is_array and _is_whole_line(start, source.ending)
        self.unit = "line" if self._by_line else "row"
        self._held: list[Any] | None = None
        blocks = self._records()
        sample = next((records for records, _ in blocks if records), [])
        if len(sample) == 1 and not self._is_array and not any(records for records, _ in blocks):
            self._held, self.unit = self._rows_in(sample[0]), "row"
            sample = self._held[:1000]
        self._paths = paths_in(sample, request.columns)
        # A field may first appear in any row, so a pattern or a name not yet met takes a look at them all.
        if not all(naming.matches(name, list(self._paths)) for name in request.columns if not isinstance(name, int)):
            for records, _ in self._records():
                self._paths |= paths_in(records, request.columns)
        self.names, self.is_numbered = list(self._paths), list(self._paths.values()) == [()]

    def _batches(self, places: Sequence[int], labels: Collection[int]) -> Iterator[Batch]:
        paths: list[Path] = list(self._paths.values())
        for records, lines in self._records():
            yield Batch({place: values_at(records, paths[place]) for place in places}, lines)

    def _records(self) -> Iterator[tuple[list[Any], Array]]:
        """Blocks of records, with the line of each or, where records are not lines, its number."""
        if self._held is not None:
            yield self._held, np.arange(1, len(self._held) + 1)
            return
        line = row = 1
        blocks = self.source.blocks(_BLOCK, last_line_end if self._by_line else _last_record_end, _LONGEST)
        for text, following in pairwise(chain(blocks, [b""])):
            if len(text) > _LONGEST:
                raise ConfmatError(f"{self.title}, line {line}: a JSON value past the limit of {_LONGEST >> 20} MB.")
            check_utf8(text, self.title, partial(int, line))
            if self._is_array:
                # Each block but the first starts with the comma that it was cut at, and only the last has its end.
                opened = text if row == 1 else b"[" + text[1:]
                records = self._loaded(opened + b"]" if following else opened, line)
                lines = np.arange(row, row + len(records))
            else:
                records, lines = self._sequence(text, line, row)
            yield records, lines
            line, row = line + count_lines(text), row + len(records)

    def _sequence(self, text: bytes, line: int, row: int) -> tuple[list[Any], Array]:
        if self._by_line:
            pieces = text.splitlines()
            lines = np.arange(line, line + len(pieces))
        else:
            pieces = [text[start:stop] for start, stop in pairwise([0, *_ends(text, 0, b"}") + 1, len(text)])]
            lines = line + np.cumsum([0, *map(count_lines, pieces[:-1])])
        if not all(filled := list(map(bytes.strip, pieces))):
            pieces, lines = [piece for piece in pieces if piece.strip()], lines[np.array(list(map(bool, filled)))]
        try:
            records = jiter.from_json(b"[" + b",".join(pieces) + b"]")
        except ValueError:
            records = []
        if len(records) != len(pieces):
            records = [self._loaded(piece, start) for piece, start in zip(pieces, lines.tolist())]
        return records, lines if self._by_line else np.arange(row, row + len(records))

    def _loaded(self, text: bytes, line: int) -> Any:
        """Python's own parser names the line of a fault, and allows the half characters that it writes."""
        try:
            return jiter.from_json(text)
        except ValueError:
            pass
        if _depths(text, b"}")[2].max(initial=0) > _DEEPEST:
            raise ConfmatError(f"{self.title}, line {line}: this JSON is nested past the limit of {_DEEPEST} levels.")
        try:
            return json.loads(text)
        except ValueError as error:
            place = f"{self.title}, line {line + getattr(error, 'lineno', 1) - 1}"
            cause = getattr(error, "msg", "a number is too long")
            raise ConfmatError(f"{place}: this is not valid JSON ({cause}). The file may be cut off.") from None

    def _rows_in(self, document: Any) -> list[Any]:
        """The rows of a file that holds one object, in any layout that pandas writes or as lists by name."""
        if not isinstance(document, dict) or self.source.ending in (".jsonl", ".ndjson"):
            return [document]
        if document.get("format") == "confmat":
            advice = f"Open it with {either('confmat.load', 'confmat merge')}."
            raise ConfmatError(f"{self.title} is a saved table, not rows.", advice)
        lists = {".".join(path): value for path, value in fields_of(document) if isinstance(value, list) and value}
        if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):
            return [dict(zip(map(str, lists["columns"]), row)) for row in lists["data"]]
        if wanted := [name for name in lists if self._is_wanted(name, lists[name])]:
            if len({len(lists[name]) for name in wanted}) > 1:
                raise ConfmatError(f"In {self.title}, the lists {listing(wanted)} differ in length.")
            columns = {name: values for name, values in lists.items() if len(values) == len(lists[wanted[0]])}
            return [dict(zip(columns, row)) for row in zip(*columns.values())]
        tables = [name for name, rows in lists.items() if isinstance(rows[0], dict) and name != "schema.fields"]
        if len(tables) > 1:
            raise ConfmatError(f"{self.title} holds several lists of rows: {listing(tables)}. Save one by itself.")
        if tables:
            return lists[tables[0]]
        if not document or not all(isinstance(value, dict) for value in document.values()):
            return [document]
        if not any(naming.has(name, list(document)) for name in self._wanted):
            return list(document.values())
        index = dict.fromkeys(key for column in document.values() for key in column)
        return [{name: column.get(key) for name, column in document.items()} for key in index]

    def _is_wanted(self, name: str, values: list[Any]) -> bool:
        return not isinstance(values[0], dict) and any(naming.has(wanted, [name]) for wanted in self._wanted)


def _is_whole_line(start: bytes, ending: str) -> bool:
    """Whether each line is a record, as against objects that are spread over lines."""
    first = start.splitlines()[0] if start else b""
    return (ending in (".jsonl", ".ndjson") and first.strip() != b"{") or len(_ends(first, 0, b"}")) == 1


def _last_record_end(text: bytes) -> int:
    """In an array, the last comma between two of its items; else the end of the last whole object."""
    start = text.lstrip()[:1]
    depth_of_items = 1 if start == b"[" else 0
    ends = _ends(text, depth_of_items, b",") if start in b"[," else _ends(text, 0, b"}") + 1
    return int(ends[-1]) if len(ends) else 0


def _ends(text: bytes, depth: int, mark: bytes) -> Array:
    """Where `mark` stands at this depth of brackets."""
    places, characters, depths = _depths(text, mark)
    return places.compress((depths == depth) & (characters == ord(mark)))


def _depths(text: bytes, mark: bytes) -> tuple[Array, Array, Array]:
    """The brackets and marks outside any string: their places, which they are, and the depth after each."""
    unescaped = text.replace(b"\\\\", b"  ").replace(b'\\"', b"  ") if b"\\" in text else text
    characters = np.frombuffer(unescaped, np.uint8)
    curled = characters | 0x20  # which turns square brackets into curly ones
    wanted = (curled == ord("{")) | (curled == ord("}")) | (characters == ord('"')) | (characters == ord(mark))
    places = wanted.nonzero()[0]
    places = places[~np.logical_xor.accumulate(characters[places] == ord('"'))]
    return places, characters[places], _DEPTH_CHANGE[characters[places]].cumsum(dtype=np.int32)
