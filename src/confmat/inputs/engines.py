"""One group-by that runs inside DuckDB, Polars, Dask or Spark, so that only the cells come back."""

from collections.abc import Mapping
from decimal import Decimal
from importlib import import_module
from typing import Any

import narwhals as nw
import numpy as np

from confmat.errors import ConfmatError, shown
from confmat.inputs.columns import Column, label_column, number_array, with_missing
from confmat.inputs.roles import WEIGHT_ROLES, holds_numbers, holds_scores
from confmat.inputs.rows import USE_WEIGHT, Frame, Rows, check_numbers
from confmat.labels.identity import MISSING
from confmat.tables.counts import Bins
from confmat.tables.weights import Weights, check_total

_PAST_NUMPY = (nw.Int128, nw.UInt128, nw.Decimal)  # these would come back as rounded floats, so they come as text


def lazy_frame(data: Any) -> Any:
    frame = nw.from_native(data, pass_through=True)
    return frame if isinstance(frame, nw.LazyFrame) else None


def grouped_rows(frame: Any, names: Mapping[str, Any], bins: Bins | None) -> Rows:
    """The distinct rows of the named columns, each with its weights."""
    slots = [(role, name) for role, each in names.items() for name in (each if isinstance(each, list) else [each])]
    aliases = {slot: f"c{place}" for place, slot in enumerate(slots)}
    frame, categories = _aliased(frame, aliases)
    types = frame.collect_schema()
    keys: dict[str, Any] = {}
    weights: dict[str, Any] = {}
    for (role, name), alias in aliases.items():
        column, kind = nw.col(alias), types[alias]
        if holds_scores(role) and kind in (nw.List, nw.Array) and not frame.implementation.is_dask():
            keys[alias] = column
        elif holds_numbers(role):
            if not kind.is_numeric() and kind != nw.Boolean:
                raise ConfmatError(f"{role} (column {shown(name)}) must hold numbers, but is of type {kind}.")
            exact = role == "frequency" and kind.is_integer()
            # NaN compares as the highest number in DuckDB and Polars, so it becomes null first.
            column = column.cast(nw.Int64) if exact else column.cast(nw.Float64).fill_nan(None)
            if role in WEIGHT_ROLES:
                weights[role] = column
            else:
                keys[alias] = _coarse(column, bins) if bins else column
        elif kind.is_integer() and frame.implementation.is_dask():  # a null would turn the keys into floats
            keys[alias], keys[f"{alias}_null"] = column.fill_null(0), column.is_null()
        else:
            keys[alias] = column.cast(nw.String) if kind in (nw.Enum, nw.Categorical, *_PAST_NUMPY) else column
    summands = _summands(weights)
    prepared = frame.select(**keys, **summands)
    extremes = [getattr(nw.col(role), end)().alias(f"{role}_{end}") for role in weights for end in ("min", "max")]
    sums = [nw.col(name).sum() for name in summands if name.startswith("sum_")]
    found = _collected(prepared.group_by(*keys).agg(nw.len().alias("rows"), *sums, *extremes))
    columns: dict[str, Any] = {}
    for (role, name), alias in aliases.items():
        if role not in WEIGHT_ROLES:
            values = _restored(found, alias, types[alias], role)
            if alias in categories:
                values = _decoded(values, categories[alias])
            several = isinstance(names[role], list)
            columns[role] = Frame({**columns.get(role, {}), name: values}) if several else values
    return Rows(columns, names, _weights(found, Rows({}, names), list(weights)))


def _aliased(frame: Any, aliases: Mapping[tuple[str, Any], str]) -> tuple[Any, dict[str, Any]]:
    """The columns under simple names, and the categories of those that Dask is to group as codes.

    They are picked by position, since Spark and DuckDB read a dot in a name as a path, and ignore letter case.
    """
    native, available = frame.to_native(), frame.columns
    places = {alias: available.index(name) for (_, name), alias in aliases.items()}
    if frame.implementation.is_duckdb():
        return nw.from_native(
            native.select(", ".join(f"#{place + 1} AS {alias}" for alias, place in places.items()))
        ), {}
    if frame.implementation.is_spark_like():
        native = native.toDF(*(f"s{place}" for place in range(len(available))))
        native = native.selectExpr(*(f"s{place} AS {alias}" for alias, place in places.items()))
        for alias in [alias for alias, kind in native.dtypes if kind == "vector"]:
            native = native.withColumn(alias, import_module("pyspark.ml.functions").vector_to_array(native[alias]))
        return nw.from_native(native), {}
    frame = frame.select(*(nw.nth(place).alias(alias) for alias, place in places.items()))
    if not frame.implementation.is_dask():
        return frame, {}
    native = frame.to_native()
    known = {alias: native[alias].cat.as_known() for alias, kind in native.dtypes.items() if kind == "category"}
    coded = native.assign(**{alias: column.cat.codes for alias, column in known.items()})
    return nw.from_native(coded), {alias: column.dtype for alias, column in known.items()}


def _decoded(codes: Any, categorical: Any) -> Column:
    categories = categorical.categories.tolist()
    return with_missing(categories, np.asarray(codes, np.intp), categories if categorical.ordered else None)


def _coarse(score: Any, bins: Bins) -> Any:
    """A stand-in that falls in the same bin as the score: the bin's middle or, near an edge, the score itself.

    Engines round differently (Polars divides by multiplying), so only NumPy decides what happens at an edge.
    """
    count, low, high = bins
    width = (high - low) / count
    position = (score.clip(low - width / 2, high + width / 2) - low) / width
    middle = low + ((position - 0.5).round(0) + 0.5) * width
    return nw.when(score.is_null() | ((position - position.round(0)).abs() < 1e-5)).then(score).otherwise(middle)


def _summands(weights: Mapping[str, Any]) -> dict[str, Any]:
    """What to add up for each row, with what is needed to check it."""
    summands = dict(weights)
    times = weights.get("frequency")
    if times is not None:
        summands["sum_rows"] = times
        summands["sum_fraction"] = (times.cast(nw.Float64) - times.cast(nw.Float64).round(0)).abs()
        summands["sum_rough"] = times.cast(nw.Float64)  # an integer sum may wrap unseen
    if (weight := weights.get("weight")) is not None:
        times = weight if times is None else weight * times
        summands["sum_weight"], summands["sum_weight2"] = times, times * weight
    if (amount := weights.get("amount")) is not None:
        summands["sum_amount"] = amount if times is None else amount * times
    return summands | {f"sum_null_{role}": column.is_null().cast(nw.Int64) for role, column in weights.items()}


def _collected(frame: Any) -> dict[str, Any]:
    if frame.implementation.is_duckdb():
        if "sum_rows" in frame.columns and frame.collect_schema()["sum_rows"].is_integer():
            frame = frame.with_columns(nw.col("sum_rows").clip(0, 2**63 - 1).cast(nw.Int64))
        return dict(frame.to_native().fetchnumpy())  # needs no Arrow
    collected = frame.collect()
    return {name: collected.get_column(name).to_native() for name in collected.columns}


def _restored(found: Mapping[str, Any], alias: str, kind: Any, role: str) -> Any:
    values = found[alias]
    if f"{alias}_null" in found and (nulls := np.asarray(found[f"{alias}_null"], bool)).any():
        return Column(label_column(values, role).coded.replacing(nulls, MISSING), nulls.shape)
    if kind in _PAST_NUMPY and not holds_scores(role):
        texts = label_column(values, role).coded
        numbers = texts.renamed(Decimal(text) if isinstance(text, str) else MISSING for text in texts.values)
        return Column(numbers, numbers.codes.shape)
    if kind == nw.Enum and not holds_scores(role):
        column = label_column(values, role)
        return Column(column.coded, column.shape, kind.categories)
    return values


def _weights(found: Mapping[str, Any], rows: Rows, roles: list[str]) -> Weights:
    def numbers(name: str) -> Any:
        return number_array(found[name], name)

    for role in roles:
        ends = np.concatenate([numbers(f"{role}_min"), numbers(f"{role}_max")])
        check_numbers(rows.title(role), role, np.array([np.nan]) if numbers(f"sum_null_{role}").any() else ends)
    if "frequency" in roles:
        check_total(numbers("sum_rough"))
        if numbers("sum_fraction").any():
            raise ConfmatError(f"{rows.title('frequency')} holds fractions, but rows are whole.", USE_WEIGHT)
    sums = {name: numbers(f"sum_{name}") for name in ("weight", "weight2", "amount") if f"sum_{name}" in found}
    return Weights.of_sums(numbers("sum_rows" if "frequency" in roles else "rows").astype(np.int64), sums)
