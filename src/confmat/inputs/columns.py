"""One column in memory, from any library, as coded labels or as numbers.

Libraries are recognised by their modules' names and used through their objects, so none is imported.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, shown
from confmat.inputs.encoding import encode_array, encode_list
from confmat.inputs.roles import KEY_ROLES
from confmat.labels.identity import MISSING, Value, canonical
from confmat.messages import either, option
from confmat.tables.coded import Coded

_PROBE = 2048
SPARK_VECTOR = {"type", "size", "indices", "values"}  # the fields that MLlib saves a vector as


@dataclass(frozen=True)
class Column:
    coded: Coded
    shape: tuple[int, ...]
    order: Sequence[Value] | None = None  # the categories, if they are ordered


def library_of(value: Any) -> str:
    for kind in type(value).__mro__:
        if (library := kind.__module__.partition(".")[0]) in ("numpy", "pandas", "polars", "pyarrow", "torch"):
            return library
    return ""


def is_compiled(value: Any) -> bool:
    """Whether a column's own library codes it, outside Python's lock, so that two can be coded at once."""
    return type(value) is not np.ndarray and (
        library_of(value) in ("pyarrow", "polars") or getattr(getattr(value, "dtype", 0), "storage", 0) == "pyarrow"
    )


def is_array(value: Any) -> bool:
    """Whether NumPy can take it as it is. Pillow's images have only the second of these."""
    return hasattr(value, "__array__") or hasattr(type(value), "__array_interface__")


def is_sparse(value: Any) -> bool:
    return hasattr(value, "tocoo")


def to_numpy(value: Any, role: str) -> Array:
    """Any array, tensor, frame or iterable as a NumPy array, without a copy where there need be none."""
    if isinstance(value, np.ndarray):
        return np.asarray(value) if isinstance(value, np.matrix) else value
    library = library_of(value)
    if library == "torch":
        tensor = value if value.layout == sys.modules["torch"].strided else value.to_dense()
        widened = tensor.is_floating_point() and tensor.element_size() < 4  # NumPy has no bfloat16
        return np.asarray((tensor.float() if widened else tensor).numpy(force=True))
    if is_sparse(value):
        return np.asarray(value.toarray())
    if is_array(value):
        return np.asarray(value)
    items = as_sequence(value, role)
    if items and library_of(items[0]) == "torch":
        items = [to_numpy(item, role) for item in items]
    try:
        return np.asarray(items)
    except ValueError:
        raise _ragged(items, role) from None


def _ragged(rows: Sequence[Any], role: str) -> ConfmatError:
    # A set of tags names each tag once, so a repeat shows that these are labels in a row.
    flat_lists = all(isinstance(row, list | tuple) and all(map(np.isscalar, row)) for row in rows)
    could_be_tags = flat_lists and all(len(set(row)) == len(row) for row in rows)
    return ConfmatError(
        f"{role} has rows of different lengths.",
        "If they are batches or sentences, join them first, as np.concatenate does, or use confmat.Accumulator.",
        "If each row is a set of tags, use confmat.count_multilabel." if could_be_tags else "",
    )


def as_sequence(value: Any, role: str) -> Sequence[Any]:
    if isinstance(value, str | bytes):
        raise ConfmatError(f"{role} is the text {shown(value)}. If that names a column, pass data= too.")
    if isinstance(value, set | frozenset | Mapping) or not isinstance(value, Iterable):
        raise ConfmatError(
            f"{role} must hold one value for each row, in order, but is of type {type(value).__name__}. "
            "Pass a list, an array or a column."
        )
    return value if isinstance(value, list | tuple) else list(value)


def label_column(value: Any, role: str) -> Column:
    if isinstance(value, Column):
        return value
    if type(value) is not np.ndarray:
        library = library_of(value)
        if library in _CODERS and (column := _CODERS[library](value)):
            return column
        if not is_array(value) and not is_sparse(value):
            value = as_sequence(value, role)
            if not value or not (isinstance(value[0], list | tuple) or _has_axes(value[0])):
                return Column(_encode_objects(value, role), (len(value),))
            value = to_numpy(value, role) if not isinstance(value[0], list | tuple) else _nested(value, role)
        value = to_numpy(value, role)
    if not value.ndim:
        raise ConfmatError(f"{role} is the single value {shown(value.item())}. Pass one value for each row.")
    flat = np.asarray(value).reshape(-1)
    if flat.dtype.kind == "f" and len(flat) > _PROBE:
        _refuse_many_fractions(flat[:_PROBE], role)
    coded = _encode_objects(flat.tolist(), role) if flat.dtype.kind == "O" else encode_array(flat)
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        coded = coded.replacing(np.ma.getmaskarray(value).ravel(), MISSING)
    return Column(coded, value.shape)


def _has_axes(value: Any) -> bool:
    return bool(getattr(value, "ndim", hasattr(type(value), "__array_interface__")))


def _nested(rows: Sequence[Any], role: str) -> Array:
    """NumPy would turn numbers beside text into text, so such lists keep their objects."""
    array = to_numpy(rows, role)
    return array if array.dtype.kind in "biu" else np.array(rows, dtype=object)


def _encode_objects(items: Sequence[Any], role: str) -> Coded:
    try:
        return encode_list(items)
    except TypeError:
        return encode_list([canonical(item, role) for item in items])


class ScoresNotLabelsError(ConfmatError):
    """A column that was read as labels holds fractions."""


def scores_not_labels(role: str, example: float, declarable: bool = True) -> ConfmatError:
    return ScoresNotLabelsError(
        f"{role} holds scores such as {example:.6g}, not labels.",
        either("Use confmat.sweep(actual, score), or apply a threshold.", "Use --score COL with --threshold 0.5."),
        f"If such numbers really are classes, list them in {option('labels')}." if declarable else "",
    )


def _refuse_many_fractions(probe: Array, role: str) -> None:
    fractions = probe[np.isfinite(probe) & (probe != np.floor(probe))]
    if role not in KEY_ROLES and len(np.unique(fractions)) > _PROBE // 4:
        raise scores_not_labels(role, fractions[0])


def with_missing(values: list[Any], codes: Array, order: Sequence[Value] | None = None) -> Column:
    """From codes where -1 marks a missing row."""
    if len(codes) and codes.min() < 0:
        values, codes = [MISSING, *values], np.add(codes, 1, dtype=np.int32)
    return Column(Coded(values, codes), codes.shape, order)


def _code_pandas(series: Any) -> Column | None:
    if series.ndim != 1 or (isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf"):
        return None
    array = getattr(series, "array", series)
    if getattr(getattr(series.dtype, "pyarrow_dtype", None), "ordered", False):
        return _code_arrow(array.__arrow_array__())
    if hasattr(array, "categories"):
        categories = array.categories.tolist()
        return with_missing(categories, np.asarray(array.codes), categories if array.ordered else None)
    if series.dtype == object or getattr(series.dtype, "storage", "") == "python":
        return None  # our dictionary is quicker on Python objects
    codes, values = array.factorize()
    return with_missing(values.tolist(), codes)


def _code_polars(series: Any) -> Column | None:
    polars = sys.modules["polars"]
    if not isinstance(series, polars.Series) or series.dtype.is_nested():
        return None
    if series.dtype.is_integer() and "128" in str(series.dtype):  # NumPy has no such type
        return Column(encode_list(series.to_list()), (len(series),))
    if not series.null_count() and (series.dtype.is_integer() or series.dtype in (polars.Boolean, polars.Float64)):
        return None
    order = series.dtype.categories.to_list() if series.dtype == polars.Enum else None
    if series.dtype == polars.String:
        # Casting to the labels of a sample is twice as quick as finding all the labels first.
        for sample in (series.gather_every(1 + len(series) // 16384), series):
            values = sample.drop_nulls().unique()
            coded = series.cast(polars.Enum(values), strict=False)
            if coded.null_count() == series.null_count():
                break
        return with_missing(values.to_list(), _polars_integers(coded))
    if order is not None:
        return with_missing(order, _polars_integers(series), order)
    if series.dtype == polars.Categorical or series.dtype.is_integer() or series.dtype == polars.Boolean:
        coded = encode_array(series.to_physical().fill_null(strategy="zero").to_numpy()).used()
        if series.null_count():
            coded = coded.replacing(series.is_null().to_numpy(), MISSING)
        if series.dtype == polars.Categorical:
            examples = np.zeros(len(coded.values), np.int64)
            examples[coded.codes] = np.arange(len(series))
            coded = Coded(series.gather(examples).to_list(), coded.codes)
        return Column(coded, (len(series),))
    return None if series.dtype.is_float() else Column(encode_list(series.to_list()), (len(series),))


def _polars_integers(series: Any) -> Array:
    physical = series.to_physical()
    return np.asarray((physical.cast(int).fill_null(-1) if series.null_count() else physical).to_numpy())


def _code_arrow(array: Any) -> Column | None:
    types = sys.modules["pyarrow"].types
    kind = getattr(array, "type", None)
    if kind is None or types.is_nested(kind) or types.is_null(kind) or types.is_floating(kind):
        return None
    if not array.null_count and (types.is_integer(kind) or types.is_boolean(kind)):
        return None
    coded = array if types.is_dictionary(kind) else array.dictionary_encode()
    if hasattr(coded, "combine_chunks"):
        coded = coded.combine_chunks()
    values = coded.dictionary.to_pylist()
    indices = coded.indices.cast("int64").fill_null(-1) if coded.null_count else coded.indices
    return with_missing(values, indices.to_numpy(), values if coded.type.ordered else None)


_CODERS = {"pandas": _code_pandas, "polars": _code_polars, "pyarrow": _code_arrow}


def number_array(value: Any, role: str) -> Array:
    """Numbers of any shape, in their own dtype if they have one. What is missing becomes NaN."""
    array = to_numpy(value, role)
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array if array.dtype == object else array.astype(float), np.nan)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype == object and array.ndim == 1 and any(map(_is_vector, array)):
        return _stacked(array, role)
    numbers = [canonical(item, role) for item in array.ravel().tolist()]
    for number in numbers:
        if number is not MISSING and not isinstance(number, int | float):
            raise ConfmatError(f"{role} must hold numbers, but holds {shown(number)}.")
    return np.array([np.nan if number is MISSING else number for number in numbers], float).reshape(array.shape)


def _is_vector(cell: Any) -> bool:
    return isinstance(cell, list | tuple | dict) or getattr(cell, "ndim", 0) == 1 or hasattr(cell, "toArray")


def _stacked(cells: Array, role: str) -> Array:
    """A column whose cells are lists, or Spark's vectors, as a matrix. A missing cell is a row of NaN."""
    present = np.fromiter(map(_is_vector, cells), bool, len(cells))
    if not np.isnan(number_array(cells[~present], role)).all():
        raise ConfmatError(f"{role} holds lists in some rows and single numbers in others.")
    rows = [_vector(cell, role) for cell in cells[present]]
    if len(lengths := sorted(set(map(len, rows)))) > 1:
        raise ConfmatError(f"{role} holds lists of {lengths[0]} and of {lengths[-1]} numbers. Each needs one a class.")
    matrix = np.full((len(cells), lengths[0]), np.nan)
    matrix[present] = number_array(rows, role)
    return matrix


def _vector(cell: Any, role: str) -> Any:
    if not isinstance(cell, dict):
        return cell.toArray() if hasattr(cell, "toArray") else cell
    if set(cell) != SPARK_VECTOR:
        raise ConfmatError(f"{role} must hold numbers, but holds {shown(cell)}. Give each class a column of its own.")
    if cell["type"] == 1:  # dense
        return cell["values"]
    dense = np.zeros(int(cell["size"]))
    dense[np.asarray(cell["indices"], np.intp)] = cell["values"]
    return dense


def check_indexes(columns: Mapping[str, Any]) -> None:
    """pandas users expect rows to pair by index, and we pair them by position. Refuse where that differs."""
    indexed = [
        (role, value.index)
        for role, value in columns.items()
        if hasattr(value, "iloc") and library_of(value) == "pandas"
    ]
    for (role, index), (other_role, other) in pairwise(indexed):
        if len(index) == len(other) and not index.equals(other) and index.isin(other).all():
            raise ConfmatError(
                f"{role} and {other_role} have the same index in a different order, so it is unclear which rows "
                f"belong together. Pair them by index with {other_role}.reindex({role}.index), or by position "
                "with .to_numpy()."
            )
