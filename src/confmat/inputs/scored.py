"""Tables of scores. Each model has one a row, or one for each class or tag."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from confmat.arrays import Array, side_by_side
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.inputs.columns import is_sparse, label_column, number_array
from confmat.inputs.keys import counts_of
from confmat.inputs.masks import refuse_channels
from confmat.inputs.options import Options, declared_labels
from confmat.inputs.resolving import resolve
from confmat.inputs.roles import holds_scores, model_of
from confmat.inputs.rows import Frame, Rows, as_frame, check_shapes
from confmat.inputs.tagged import tag_table, without_affixes
from confmat.labels import spelling
from confmat.labels.identity import NO_SCORE, Missing, Value, in_order, name_of
from confmat.messages import option
from confmat.tables.counts import Bins, Counts, Scores
from confmat.tables.table import Table
from confmat.tables.weights import Weights

_MOST_BINS = 1_000_000_000


def checked_bins(bins: int | Sequence[float] | None) -> Bins | None:
    if bins is None:
        return None
    parts = (bins, 0, 1) if isinstance(bins, Real) else bins
    if isinstance(parts, Sequence) and len(parts) == 3 and all(isinstance(part, Real) for part in parts):
        count, low, high = map(float, parts)
        if count.is_integer() and 2 <= count <= _MOST_BINS and 0 < count * (high - low) < math.inf:
            return int(count), low, high
    raise ConfmatError(
        f"{option('bins')} takes a whole count from 2 to {_MOST_BINS:,}, alone or with a finite lowest and highest "
        f"score, but got {shown(bins)}."
    )


def binned(scores: Array, bins: Bins) -> Array:
    """The highest edge at or below each score."""
    count, low, high = bins
    # Rounding and then comparing is exact at the edges, where a floor is not: 0.29 * 100 is 28.999...
    scores = scores.astype(float, copy=False)
    step = ((scores.clip(low, high) - low) * count / (high - low)).round()
    edge, previous = (low + place * (high - low) / count for place in (step, step - 1))
    return np.where(scores < low, -np.inf, np.where(scores < edge, previous, edge))


def count_scores(
    rows: Rows, options: Options, bins: Bins | None = None, multilabel: bool = False, separator: str | None = None
) -> Table:
    roles = list(filter(holds_scores, rows.columns))
    frames = [as_frame(rows.columns[role]) for role in roles]
    given = [frame or {role: rows.columns[role]} for role, frame in zip(roles, frames)]
    parts = [[score_array(values, str(name)) for name, values in own.items()] for own in given]
    actual, is_one_model = rows.columns["actual"], len(roles) == 1
    if multilabel or as_frame(actual) or is_sparse(actual) or (options.positive is None and _holds_sets(actual)):
        if not is_one_model:
            raise ConfmatError("Several models' scores are compared on one label a row, but the actuals are tags.")
        return _tag_scores(rows, options, _matrix(parts[0]), frames[0], bins, separator)
    if separator is not None:
        raise ConfmatError(f"{option('tag_separator')} is for tags. Add {option('multilabel', True)}, or leave it out.")
    column = label_column(actual, "actual")
    if len(column.shape) > 2:
        refuse_channels(["actual", "score"], [column])
    if len(column.shape) == 2 and column.shape[1] > 1 and is_one_model and options.positive is None:
        return _tag_scores(rows, options, _matrix(parts[0]), frames[0], bins)
    scores = _of_all_models({role: _of_one_model(role, own, column.shape) for role, own in zip(roles, parts)})
    per_class = scores.shape[1] > len(roles)
    scores, lost = _prepared(scores, bins)
    actual = column.coded if lost is None else column.coded.replacing(lost, NO_SCORE)
    counts = counts_of(rows, column.shape, {"actual": actual}, Scores(scores, tuple(map(model_of, roles)), bins=bins))
    table = resolve(_owned(counts), rows, options, column.order, column.shape)
    if per_class:
        table = _with_score_labels(table, frames)
    return Table(table.counts.collapsed(), table.schema) if bins else table


def _of_one_model(role: str, parts: Sequence[Array], shape: tuple[int, ...]) -> Array:
    """A row for each case, with one score or one for each class. It may be the caller's own array."""
    if len(parts) > 1 or (parts[0].ndim == 2 and parts[0].size > math.prod(shape)):
        scores = _matrix(parts) if len(parts) > 1 else parts[0]
        check_shapes("actual", shape, role, scores.shape[:1])
        return scores
    check_shapes("actual", shape, role, parts[0].shape)
    return parts[0].reshape(-1, 1)


def _of_all_models(scores: Mapping[str, Array]) -> Array:
    """A copy, which the table can keep."""
    (first_role, first), *others = scores.items()
    for role, own in others:
        if own.shape[1] != first.shape[1]:
            raise ConfmatError(
                f"{first_role} has {plural(first.shape[1], 'column')} but {role} has {own.shape[1]:,}.",
                "Give every model one score a row, or every model a score for each class.",
            )
    return side_by_side(list(scores.values())) if others else first.copy()


def _with_score_labels(table: Table, frames: Sequence[Frame | None]) -> Table:
    """`frames` has each model's columns, where they have names. All are put in the order of the first's."""
    scores, positive = table.counts.scores, table.schema.positive
    assert scores
    width = scores.values.shape[1] // len(frames)
    each = [_score_labels(table, frame, width) for frame in frames]
    if odd := {label for labels in each for label in set(labels) ^ set(each[0])}:
        raise ConfmatError(f"Only some of the models have a column of scores for {listing(odd)}.")
    is_one_score = width == 2 and positive in each[0]  # as predict_proba gives for two classes
    kept = (positive,) if is_one_score else each[0]
    if any(labels != kept for labels in each):
        blocks = zip(np.split(scores.values, len(frames), axis=1), each)
        scores = scores.holding(side_by_side([own[:, list(map(labels.index, kept))] for own, labels in blocks]))
    return Table(replace(table.counts, scores=replace(scores, labels=() if is_one_score else kept)), table.schema)


def _owned(counts: Counts) -> Counts:
    """The counts with arrays of their own: these may be the caller's, which the table must outlive."""
    columns = {field: column.narrowed() for field, column in counts.columns.items()}
    weights = counts.weights
    rows = weights.rows if weights.single else weights.rows.copy()
    sums = {name: array.copy() for name, array in weights.sums.items()}
    return replace(counts, columns=columns, weights=Weights.of_sums(rows, sums, weights.single))


def _holds_sets(actual: Any) -> bool:
    first = next(iter(actual), None) if hasattr(actual, "__len__") and not getattr(actual, "ndim", 1) > 1 else None
    if isinstance(first, list | tuple):
        return len(first) != 1 or any(len(tags) != 1 for tags in actual)
    return isinstance(first, set | frozenset)


def score_array(values: Any, role: str) -> Array:
    numbers = number_array(values, role)
    return numbers if numbers.dtype in (np.float32, np.float64) else numbers.astype(float)


def _matrix(parts: Sequence[Array]) -> Array:
    """A copy of the scores, with a row for each case."""
    for part in parts:
        check_shapes("one column of scores", parts[0].shape, "another", part.shape)
    return np.column_stack(parts)


def _prepared(scores: Array, bins: Bins | None) -> tuple[Array, Array | None]:
    """The scores in their bins, and which rows lack one."""
    lost = None
    if scores.size and np.isnan(scores.min()):
        lost = np.asarray(np.isnan(scores).any(1))
        scores[lost] = 0
    return binned(scores, bins) if bins else scores, lost


def _score_labels(table: Table, frame: Any, width: int) -> tuple[Value, ...]:
    """The class or tag of each column of scores: by its name, else in the order of the labels."""
    schema, counts = table.schema, table.counts
    values = counts.tags.names if counts.tags else counts.actual.values
    seen = [value for value in values if not isinstance(value, Missing)]
    known = schema.order or tuple(sorted(seen, key=_as_read) if schema.textual else in_order(seen))
    by_name = {name_of(label).casefold(): label for label in known} | {name_of(label): label for label in known}
    names = [str(name) for name in frame or ()]
    for spelled in (names, without_affixes(names)):
        found = [by_name.get(name, by_name.get(name.casefold(), name)) for name in spelled]
        if names and set(known) <= set(found):
            numeric = not schema.textual and not isinstance(known[0], str) if known else False
            return declared_labels([spelling.typed(label) if numeric else label for label in found], "score's columns")
        if schema.order is None and any(name in by_name for name in spelled):
            raise ConfmatError(f"score has no column for {listing(set(known) - set(found))}.")
    if len(known) == width:
        if schema.order is None and (natural := _in_natural_order(known, schema.textual)) != list(known):
            raise ConfmatError(
                f"The columns of scores could be in the order of text ({listing(known, 4)}) or of numbers "
                f"({listing(natural, 4)}).",
                f"Give {option('labels')} in the order of the columns.",
            )
        return known
    places = [str(place) if schema.textual else place for place in range(width)]
    if schema.order is None and set(known) <= set(places):
        return tuple(places)
    raise ConfmatError(
        f"score has {width} columns, but the classes number {len(known)}: {listing(known)}.",
        f"Give {option('labels')} in the order of the columns.",
    )


def _in_natural_order(labels: Sequence[Value], textual: bool) -> list[Value]:
    """With `class_2` before `class_10`. Numbers, and a file's text that spells them, are in that order already."""

    def key(text: str) -> list[Any]:
        parts = re.split(r"((?<!\w)-[0-9]+|[0-9]+)", text[:200])
        return [int(part) if place % 2 else part for place, part in enumerate(parts)]

    are_text = all(isinstance(label, str) for label in labels) and not (textual and spelling.are_numbers(labels))
    return sorted(labels, key=key) if are_text and re.search("[0-9]", "".join(labels)) else list(labels)


def _as_read(text: Value) -> tuple[bool, Any]:
    return spelling.is_word(text), spelling.typed(text)


def _tag_scores(
    rows: Rows, options: Options, scores: Array, frame: Any, bins: Bins | None, separator: str | None = None
) -> Table:
    if options.positive is not None:
        raise ConfmatError(f"{option('positive')} does not apply to tags: each tag is positive in its own table.")
    scores, lost = _prepared(scores, bins)
    table = tag_table(rows, options, ("actual",), separator, Scores(scores, bins=bins), lost)
    counts, schema = _owned(table.counts), table.schema
    if frame and schema.order and not {*map(str, frame)} & {*map(str, schema.order)}:
        short = dict(zip(schema.order, without_affixes(schema.order)))
        assert counts.tags
        counts = replace(counts, tags=counts.tags.renamed([short[tag] for tag in counts.tags.names]))
        schema = replace(schema, order=tuple(short.values()))
    return _with_score_labels(Table(counts, schema), [frame])
