"""A batch's column, from any reader, as coded labels or as text.

Arrow's own ways to and from NumPy import pandas, which takes longer than most files do, so these go round them.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from confmat.arrays import Array
from confmat.errors import ConfmatError, shown
from confmat.inputs.encoding import encode_array, encode_list
from confmat.labels.identity import Missing, are_plain, canonical
from confmat.tables.coded import Coded

_UNIT_SEPARATOR = pa.Array.from_buffers(
    pa.large_string(), 1, [None, pa.py_buffer(np.arange(2, dtype=np.int64)), pa.py_buffer(b"\x1f")]
)[0]


def as_numpy(column: Any, for_null: Any = 0) -> Array:
    """For an Arrow array of numbers or booleans."""
    if pa.types.is_boolean(column.type):
        return as_numpy(column.cast(pa.uint8())).view(bool)
    stored = np.from_dlpack(
        pa.Array.from_buffers(column.type, len(column), [None, column.buffers()[1]], 0, column.offset)
    )
    return np.where(as_numpy(column.is_null()), for_null, stored) if column.null_count else stored


def take(column: Any, rows: Array) -> Any:
    """Some rows of an Arrow array. Row -1 is null."""
    rows = np.ascontiguousarray(rows, np.int64)
    present = pa.py_buffer(np.packbits(rows >= 0, bitorder="little"))
    return column.take(pa.Array.from_buffers(pa.int64(), len(rows), [present, pa.py_buffer(rows)]))


def matching(column: Any, pattern: str) -> Array:
    """Which rows of an Arrow array of text match."""
    if not pa.types.is_dictionary(column.type):
        return as_numpy(pc.match_substring_regex(column, pattern))
    values = matching(column.dictionary, pattern)
    return values[as_numpy(column.indices)] if values.any() else np.zeros(len(column), bool)


def as_coded(column: Any, role: str) -> Coded:
    """A cell that holds a list becomes a tuple."""
    if isinstance(column, pa.Array) and not pa.types.is_nested(column.type) and not pa.types.is_null(column.type):
        coded = column.dictionary_encode()
        narrow = coded.dictionary.type == pa.float32()  # as a Python float, its 0.1 would be 0.10000000149
        values = list(as_numpy(coded.dictionary)) if narrow else coded.dictionary.to_pylist()
        found = Coded([*values, None] if coded.null_count else values, as_numpy(coded.indices, np.intp(len(values))))
    elif isinstance(column, np.ndarray):
        found = encode_array(column)
    elif isinstance(column, pa.Array) and _is_plain_list(column):
        # Each distinct list becomes Python objects once.
        joined = pc.binary_join(column.cast(pa.large_list(pa.large_string())), _UNIT_SEPARATOR).dictionary_encode()
        codes = as_numpy(joined.indices, np.intp(len(joined.dictionary)))
        examples = np.full(len(joined.dictionary) + 1, -1)
        examples[codes] = np.arange(len(codes))
        found = _encode_cells(take(column, examples).to_pylist(), role).take(codes)
    else:
        found = _encode_cells(column.to_pylist() if isinstance(column, pa.Array) else column, role)
    if are_plain(found.values):
        return found
    return found.renamed(value if isinstance(value, tuple) else canonical(value, role) for value in found.values)


def _is_plain_list(column: Any) -> bool:
    """Whether it holds lists of text or of integers, with no null inside one."""
    if not (pa.types.is_list(column.type) or pa.types.is_large_list(column.type)):
        return False
    kind = column.type.value_type
    return not column.values.null_count and (kind in (pa.string(), pa.large_string()) or pa.types.is_integer(kind))


def _encode_cells(items: list[Any], role: str) -> Coded:
    """Most columns hold single values, and most of the rest flat lists."""
    with suppress(TypeError):
        return encode_list(items)
    with suppress(TypeError):
        return encode_list([tuple(item) if type(item) is list else item for item in items])
    return encode_list([_hashable(item, role) for item in items])


def _hashable(item: Any, role: str) -> Any:
    if isinstance(item, dict):
        raise ConfmatError(f"{role} holds the object {shown(item)}. Name a field inside it, as in response.label.")
    return tuple(_hashable(each, role) for each in item) if isinstance(item, list) else item


def as_text(column: Any) -> Any:
    """As an Arrow array of text."""
    if isinstance(column, pa.Array):
        if pa.types.is_dictionary(column.type):
            return as_text(column.dictionary_decode())
        if column.type in (pa.string(), pa.large_string()) or pa.types.is_integer(column.type):
            return column.cast(pa.large_string())
        column = column.to_pylist()
    return pa.array(_texts(column), pa.large_string())


def _texts(items: Sequence[Any]) -> list[bytes | None]:
    labels = (json.dumps(item, default=str) if isinstance(item, list | dict) else canonical(item, "") for item in items)
    return [None if isinstance(label, Missing) else str(label).encode(errors="backslashreplace") for label in labels]
