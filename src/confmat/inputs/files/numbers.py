"""Numbers as people write them: 0.5, 0,5, 1,234.50, 1.234,50, 73% or $12."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from confmat.arrays import Array
from confmat.errors import ConfmatError
from confmat.inputs import tag_text
from confmat.inputs.columns import number_array
from confmat.inputs.files.cells import as_coded, as_numpy, as_text, matching, take
from confmat.labels.identity import Value
from confmat.labels.spelling import NARROW, NO_NUMBER

_BARE = NARROW | str.maketrans("−", "-", " \t\xa0\u202f'$€£¥%")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(\d*[{mark}]?\d+|\d+[{mark}]|[1-9]\d{{0,2}}([{other}]\d{{3}})+([{mark}]\d*)?)([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_WORDS = {"true": 1, "false": 0, "inf": math.inf, "-inf": -math.inf} | dict.fromkeys(["", "none", *NO_NUMBER], math.nan)
_LONGEST = 400


def read_number(text: str, mark: str | None) -> int | float | None:
    """None if the text is no number, or could be either of two and the decimal `mark` is not known."""
    readings = _readings(text)
    if len(set(readings.values())) > 1:
        return readings.get(mark or "")
    return next(iter(readings.values()), None)


def _readings(text: str) -> dict[str, int | float]:
    """The number that the text is, under each decimal mark that it fits."""
    bare, readings = text.translate(_BARE), {}
    for mark, other in (".,", ",.") if len(bare) < _LONGEST else ():
        if _SPELLINGS[mark].fullmatch(bare):
            plain = bare.replace(other, "").replace(mark, ".")
            number = int(plain) if plain.lstrip("+-").isdecimal() else float(plain)
            readings[mark] = float(plain) / 100 if "%" in text else number
    return readings


def is_ambiguous(text: str) -> bool:
    return len(set(_readings(text).values())) > 1


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that these cells use, judged by those that can be read only one way."""
    marks = {mark for text in set(texts) if len(readings := _readings(text)) == 1 for mark in readings}
    return marks.pop() if len(marks) == 1 else None


class NumberColumn:
    """Reads one column of one file, by the decimal mark that its first cells show."""

    def __init__(self, first_cells: Any, semicolons: bool, whole: bool) -> None:
        self._first_cells, self._whole = first_cells, whole
        # With no other clue, 1.234 is what programs write, except where semicolons suggest a decimal comma.
        is_plain = not isinstance(first_cells, pa.Array) or _cast(first_cells, pa.float64()) is not None
        self._points = not semicolons and (is_plain or self._mark != ",")

    @cached_property
    def _mark(self) -> str | None:
        return decimal_mark(filter(None, as_text(self._first_cells).to_pylist()))

    def read(self, column: Any) -> tuple[Array, Array]:
        """A batch as numbers, with NaN for what is missing; and which rows hold something else."""
        none_bad = np.zeros(len(column), bool)
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            return column, none_bad
        if isinstance(column, list) and str not in set(map(type, column)):
            return _of_objects(column), none_bad
        if isinstance(column, pa.Array) and pa.types.is_nested(column.type):
            return _of_objects(column.to_pylist()), none_bad
        if self._whole and (integers := _cast(column, pa.int64())) is not None:  # exact past 2**53
            return integers, none_bad
        if self._points and (floats := _cast(column, pa.float64())) is not None:
            return floats, none_bad
        return _of_text(as_text(column), self._mark, self._points)


def _cast(column: Any, kind: Any) -> Array | None:
    """None unless Arrow can convert every cell."""
    if isinstance(column, pa.Array):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return as_numpy(column.cast(kind), np.nan)
    return None


def _of_objects(items: list[Any]) -> Array:
    with suppress(ValueError, TypeError):
        return number_array(np.array(items), "score")
    return number_array(np.fromiter(items, object, len(items)), "score")


def _of_text(column: Any, mark: str | None, points: bool) -> tuple[Array, Array]:
    """Arrow converts the cells that are plain numbers, and each distinct other one is read once."""
    if tag_text.is_list(pc.max(column).as_py() or ""):
        lists = [list(tag_text.tags_in(text, None)) if text else None for text in column.to_pylist()]
        return _of_objects(lists), np.zeros(len(column), bool)
    fraction = f"([{mark}][0-9]+)?" if mark else ""
    plain = matching(column, f"^-?[0-9]+{fraction}([eE][+-]?[0-9]+)?$")
    numbers, bad = np.empty(len(column)), np.zeros(len(column), bool)
    if plain.any():
        numbers[plain] = as_numpy(pc.replace_substring(take(column, plain.nonzero()[0]), ",", ".").cast(pa.float64()))
    if not plain.all():
        rest = as_coded(take(column, (~plain).nonzero()[0]), "score")
        texts = [text if isinstance(text, str) else "" for text in rest.values]
        read = [
            _WORDS.get(text.strip().lower(), read_number(text, mark or ("." if points and "." in text else None)))
            for text in texts
        ]
        numbers[~plain] = np.array(read, float)[rest.codes]
        bad[~plain] = np.array([number is None for number in read])[rest.codes]
    return numbers, bad


def with_decimal_point(label: Value) -> Value:
    """A label such as 0,50 as 0.50."""
    is_number = isinstance(label, str) and "." not in label and read_number(label, ",") is not None
    return label.replace(",", ".") if is_number else label


def widened(scores: Sequence[Array]) -> list[Array]:
    """Batches of a column of lists, all of one width. One in which every list is missing has no width of its own."""
    widest = max(scores, key=lambda batch: batch.shape[1:]).shape[1:]
    if any(batch.shape[1:] != widest and not np.isnan(batch).all() for batch in scores):
        raise ConfmatError("The lists of scores differ in length. Each needs one number for each class.")
    return [batch if batch.shape[1:] == widest else np.full((len(batch), *widest), np.nan) for batch in scores]
