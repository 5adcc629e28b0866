"""From rows to counts: the labels with each row's keys, such as its group and its cluster, and its weights."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from confmat.arrays import BLOCK, Array, blocks
from confmat.errors import ConfmatError
from confmat.inputs.clusters import id_column
from confmat.inputs.columns import label_column, library_of
from confmat.inputs.masks import has_several_axes
from confmat.inputs.roles import KEY_ROLES, field_of
from confmat.inputs.rows import Rows, as_frame, check_shapes, cleaned, weights_of
from confmat.labels.identity import Missing
from confmat.tables.coded import Coded
from confmat.tables.counts import Counts, Field, Scores, key_fields
from confmat.tables.grouping import group
from confmat.tables.tags import TagRows
from confmat.tables.weights import Weights

_CELLS_AT_ONCE = 4 * BLOCK


def counts_of(
    rows: Rows,
    shape: tuple[int, ...],
    columns: Mapping[str, Coded],
    scores: Scores | None = None,
    tags: TagRows | None = None,
) -> Counts:
    """One cell for each row, with its keys and weights. `columns` has the labels, by role."""
    fields = {field: _for_each_cell(column, shape) for field, column in _fields(rows, shape, columns).items()}
    return _with_rows(Counts(fields, weights_of(rows, shape), scores, tags))


def collapsed_counts_of(rows: Rows, shape: tuple[int, ...], columns: Mapping[str, Coded]) -> Counts:
    """As `counts_of`, with equal cells added together."""
    if "cluster" in rows.columns and has_several_axes(shape) and 0 not in shape:
        return _with_rows(_by_item(_fields(rows, shape, columns), weights_of(rows, shape), shape[0])).collapsed()
    return counts_of(rows, shape, columns).collapsed()


def _with_rows(counts: Counts) -> Counts:
    """Without the cells of frequency 0."""
    if not counts.weights.single and not counts.weights.rows.all():
        return counts.take(counts.weights.rows.nonzero()[0])
    return counts


def _for_each_cell(column: Coded, shape: tuple[int, ...]) -> Coded:
    if len(column.codes) == math.prod(shape):
        return column
    return Coded(column.values, column.narrowed().codes.repeat(math.prod(shape[1:])))


def _by_item(fields: Mapping[Field, Coded], weights: Weights, items: int) -> Counts:
    """The cells of each item, such as a mask. A few items are counted at a time, so no id is kept for each pixel."""
    size = len(weights.rows) // items
    of_cells = {field: column for field, column in fields.items() if len(column.codes) > items}
    sizes = [len(column.values) for column in of_cells.values()]
    found: list[list[Array]] = []
    summed = []
    for span in blocks(slice(0, items), max(_CELLS_AT_ONCE // size, 1)):
        cells, count = slice(span.start * size, span.stop * size), span.stop - span.start
        places = np.arange(count, dtype=np.min_scalar_type(count))
        item = places.repeat(size) if count > 1 else np.broadcast_to(places, size)
        given = [item, *(column.codes[cells] for column in of_cells.values())]
        (item, *codes), sums = group(given, [count, *sizes], weights.within(cells))
        found.append([item.astype(np.intp) + span.start, *codes])
        summed.append(sums)
    item, *codes = map(np.concatenate, zip(*found))
    counted = {field: Coded(column.values, each) for (field, column), each in zip(of_cells.items(), codes)}
    columns = {field: counted.get(field) or column.take(item) for field, column in fields.items()}
    return Counts(columns, Weights.concatenate(summed))


def _fields(rows: Rows, shape: tuple[int, ...], columns: Mapping[str, Coded]) -> dict[Field, Coded]:
    """The keys and then the labels. A column of cluster ids may have one for each item, and not for each cell."""
    fields: dict[Field, Coded] = {}
    for role in KEY_ROLES:
        if role in rows.columns:
            parts = key_parts(rows, role, shape)
            read = id_column if role == "cluster" else _group_column
            fields.update(zip(key_fields(role, parts), [read(part, shape, rows.textual) for part in parts.values()]))
    return fields | {field_of(role): column for role, column in columns.items()}


def key_parts(rows: Rows, role: str, shape: tuple[int, ...]) -> Mapping[Any, Any]:
    """The columns of a key, by name. It may be one column, a frame, a list of columns, or a tuple for each row."""
    key = rows.columns[role]
    unnamed = "group" if role == "by" else role
    if frame := as_frame(key):
        return frame
    is_list = isinstance(key, list | tuple) and len(key) > 0
    if is_list and role == "cluster" and has_several_axes(shape) and not _is_nested_as(key, shape):
        shape = shape[:1]
    if is_list and isinstance(key[0], tuple) and len(key) == math.prod(shape):
        parts = _columns_of_tuples(key, role)
    elif is_list and len(shape) == 1 and _is_column(key[0]):
        parts = list(key)
    elif isinstance(key, np.ndarray) and key.ndim == 2 and key.shape[:1] == shape:
        parts = list(key.T)
    else:
        return {rows.names.get(role) or getattr(key, "name", None) or unnamed: key}
    return {f"{unnamed} {place + 1}": part for place, part in enumerate(parts)}


def _columns_of_tuples(key: Sequence[Any], role: str) -> list[Any]:
    if not key[0] or not all(isinstance(each, tuple | list) and len(each) == len(key[0]) for each in key):
        raise ConfmatError(f"{role} holds tuples, but not all of one length. Give each row the same parts.")
    return list(zip(*key))


def _is_nested_as(key: Sequence[Any], shape: tuple[int, ...]) -> bool:
    """Whether a list has an array for each item, as against being a list of columns."""
    if len(key) != shape[0] or not _is_column(key[0]):
        return False
    return len(key[0]) == shape[1] and (len(shape) == 2 or _is_column(next(iter(key[0]))))


def _is_column(value: Any) -> bool:
    is_sequence = isinstance(value, list | tuple | range)
    return is_sequence or bool(getattr(value, "shape", ())) or library_of(value) == "pyarrow"


def _group_column(part: Any, shape: tuple[int, ...], textual: bool) -> Coded:
    column = label_column(part, "by")
    check_shapes("actual", shape, "by", column.shape)
    return group_values(column.coded, textual)


def group_values(column: Coded, textual: bool) -> Coded:
    coded = cleaned(column, "by", textual)
    return coded.renamed(None if isinstance(value, Missing) else value for value in coded.values)
