"""The actual or the predicted tags, from an indicator matrix, a frame of 0/1 columns, lists or joined text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from confmat.arrays import Array, as_bytes, spans
from confmat.errors import ConfmatError, shown
from confmat.inputs import tag_text
from confmat.inputs.columns import as_sequence, is_sparse, label_column, library_of, number_array, to_numpy
from confmat.inputs.options import declared_labels
from confmat.inputs.rows import Frame, as_frame, cleaned
from confmat.labels import spelling
from confmat.labels.identity import MISSING, Missing, Value, canonical
from confmat.messages import either, option
from confmat.tables.coded import Coded

_YES, _NO = {1, "yes", "y"}, {0, "no", "n"}


@dataclass(frozen=True)
class TagColumn:
    """The actual or the predicted tags: a matrix of flags, dense or sparse, or one entry for each tag of each row."""

    names: Sequence[Value]
    missing: Array
    flags: Any = None
    entries: tuple[Array, Array] | None = None
    columnar: bool = True  # the names are columns, and so declare an order

    def rows_and_tags(self) -> tuple[Array, ...]:
        return self.entries if self.entries is not None else self.flags.nonzero()


def read_tags(value: Any, role: str, textual: bool, labels: Sequence[Value] | None, separator: str | None) -> TagColumn:
    if (frame := as_frame(value)) is not None:
        return _of_frame(frame, role, textual)
    if is_sparse(value):
        matrix = value.tocsr()
        if not matrix.has_canonical_format:
            matrix = matrix.tocoo().tocsr()  # a copy with repeated entries added up
        held, holes = _flags(matrix.data, role)
        if holes is not None:
            raise _not_a_flag(role, math.nan)
        flags = type(matrix)((held.view(np.uint8), matrix.indices, matrix.indptr), shape=matrix.shape)
        return TagColumn(_column_labels(value.shape[1], labels, role), np.zeros(value.shape[0], bool), flags)
    if library_of(value) in ("polars", "pyarrow"):
        value = value.to_list() if hasattr(value, "to_list") else value.to_pylist()
    elif hasattr(value, "__array__"):
        value = to_numpy(value, role)
        value = value if value.ndim == 2 and value.dtype.kind not in "OU" else value.tolist()
    if not isinstance(value, np.ndarray):
        sets, places = _parsed(as_sequence(value, role), role, separator)
        if (value := _indicator(sets, role)) is None:
            return _of_sets(sets, places, role, textual)
        value = value if places is None else value[places]
    flags, holes = _flags(number_array(value, role), role)
    missing = np.zeros(len(flags), bool) if holes is None else np.asarray(holes.any(1))
    names = _column_labels(flags.shape[1], labels, role)
    return TagColumn(names, missing, flags if holes is None else flags & ~missing[:, None])


def _indicator(sets: Sequence[Any], role: str) -> Array | None:
    """Lists of one length that hold nothing but numbers from 0 to 1 are a matrix, not tags 0 and 1."""
    rows = [row for row in sets if row is not None]
    first = next((row for row in rows if len(row) > 1), ())
    if not isinstance(first, list | tuple) or not first or not all(map(_could_be_flag, first)):
        return None
    if not all(isinstance(row, list | tuple) for row in rows):
        return None
    if len(set(map(len, rows))) > 1:
        if max(map(len, rows)) > 2 and all(_could_be_flag(tag) for row in rows for tag in row):
            raise ConfmatError(
                f"{role} holds lists of 0s and 1s of different lengths. Each needs a place for each tag."
            )
        return None
    try:
        numbers = np.array(rows, float)
    except (ValueError, TypeError):
        return None
    if ((numbers < 0) | (numbers > 1)).any():
        return None
    if isinstance(first[0], str) and len(first) == 2 and (numbers.sum(1) == 1).all():
        return None  # each row has the two tags "0" and "1"
    matrix = np.full((len(sets), len(first)), np.nan)
    matrix[[row is not None for row in sets]] = numbers
    return matrix


def _could_be_flag(tag: Any) -> bool:
    if isinstance(tag, int | float | np.integer | np.floating | np.bool):
        return bool(tag != tag or 0 <= tag <= 1)  # NaN is a missing flag
    return tag is None or (isinstance(tag, str) and tag in ("0", "1"))


def _column_labels(width: int, labels: Sequence[Value] | None, role: str) -> Sequence[Value]:
    if labels and len(labels) != width:
        raise ConfmatError(
            f"{role} has {width} columns, but {option('labels')} lists {len(labels)} tags. Name each column."
        )
    return labels or range(width)


def _flags(numbers: Array, role: str) -> tuple[Array, Array | None]:
    """Which numbers are 1, and which are missing if any is."""
    ones = as_bytes(numbers).view(bool) if numbers.dtype == bool else numbers == 1
    if np.count_nonzero(ones) == np.count_nonzero(numbers if numbers.dtype == bool else numbers != 0):
        return ones, None
    missing = np.isnan(numbers)
    if (strays := numbers[~ones & ~missing & (numbers != 0)]).size:
        raise _not_a_flag(role, strays[0].item())
    return ones, missing


def _not_a_flag(role: str, value: Any) -> ConfmatError:
    return ConfmatError(
        f"{role} holds {shown(value)} where 0 or 1 should be.",
        either("For scores, use confmat.sweep or apply a threshold.", "Name columns of scores with --score."),
        either("For lists of tags that are numbers, pass sets.", ""),
    )


def _of_frame(frame: Frame, role: str, textual: bool) -> TagColumn:
    flags, missing = [], []
    for name, values in frame.items():
        column = cleaned(label_column(values, role).coded.used(), role, textual)
        meanings = [MISSING if spelling.is_no_number(value) else spelling.typed(value) for value in column.values]
        column = Coded([value.lower() if isinstance(value, str) else value for value in meanings], column.codes)
        if strays := [value for value in column.values if value not in _YES | _NO and not isinstance(value, Missing)]:
            raise _not_a_flag(f"{role} (column {shown(name)})", strays[0])
        flags.append(column.where(_YES.__contains__))
        missing.append(column.where(lambda value: isinstance(value, Missing)))
    lost = np.any(missing, axis=0)
    names = declared_labels(map(spelling.normal_form, frame) if textual else list(frame), f"{role}'s columns")
    return TagColumn(names, lost, np.column_stack(flags) & ~lost[:, None])


def tags_of_sets(column: Any, role: str, textual: bool) -> TagColumn:
    cells = column.to_pylist() if library_of(column) == "pyarrow" else list(column)
    return _of_sets(*_parsed(cells, role, None), role, textual)


def _parsed(cells: Sequence[Any], role: str, separator: str | None) -> tuple[Sequence[Any], Array | None]:
    """Each cell's tags, or None if it is missing. Each distinct text is split once, so then also each row's place."""
    places, kinds = None, set(map(type, cells))
    if kinds <= {list, tuple, set, frozenset}:
        return cells, places
    if kinds <= {str, float, type(None), Missing}:
        distinct = label_column(cells, role).coded
        cells, places = distinct.values, distinct.codes
    # Where no tags is written `[]`, an empty cell is a missing one.
    filled = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    are_lists = bool(filled) and all(map(tag_text.is_list, filled))
    return [None if are_lists and _is_empty(cell) else _tags_in(cell, role, separator) for cell in cells], places


def _is_empty(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _of_sets(sets: Sequence[Any], places: Array | None, role: str, textual: bool) -> TagColumn:
    missing = np.fromiter((tags is None for tags in sets), bool, len(sets))
    sets = [tags or () for tags in sets] if missing.any() else sets
    lengths = np.fromiter(map(len, sets), np.intp, len(sets))
    tags = cleaned(label_column(list(chain.from_iterable(sets)), role).coded, role, textual)
    if places is not None:
        tags = tags.take(spans((lengths.cumsum() - lengths)[places], lengths[places]))
        lengths, missing = lengths[places], missing[places]
    row = np.repeat(np.arange(len(lengths)), lengths)
    real = tags.where(lambda tag: not isinstance(tag, Missing))
    tags = tags.take(real).used()
    return TagColumn(tags.values, missing, entries=(row[real], tags.codes), columnar=False)


def _tags_in(cell: Any, role: str, separator: str | None) -> Any:
    """A row's tags, or None if the row is missing."""
    if isinstance(cell, list | tuple | set | frozenset):
        return cell
    if getattr(cell, "ndim", 0):
        return cell.tolist()
    label = canonical(cell, role)
    if isinstance(label, Missing):
        return None
    return tag_text.tags_in(label, separator) if isinstance(label, str) else [label]


def texts_in(columns: Sequence[Any]) -> set[str]:
    """The distinct cells that are text."""
    texts: set[str] = set()
    for column in columns:
        if hasattr(column, "__len__") and as_frame(column) is None and not is_sparse(column) and len(column):
            cells = column if isinstance(column, list | tuple) else to_numpy(column, "tags")
            if isinstance(cells, np.ndarray):
                cells = cells.tolist() if cells.ndim == 1 else []
            texts.update(cell for cell in cells if isinstance(cell, str))
    return texts
