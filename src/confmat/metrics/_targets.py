"""Arguments as scikit-learn takes them, turned into confmat's columns and cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from confmat.arrays import Array, in_parallel
from confmat.errors import ConfmatError, listing, warn
from confmat.formulas.tally import Tally
from confmat.inputs.columns import (
    check_indexes,
    is_compiled,
    is_sparse,
    label_column,
    number_array,
    scores_not_labels,
    to_numpy,
)
from confmat.inputs.options import declared_labels
from confmat.inputs.rows import check_shapes, cleaned
from confmat.inputs.tag_columns import TagColumn, read_tags
from confmat.inputs.tagged import joined
from confmat.labels.identity import MISSING, Value, are_plain, check_one_kind
from confmat.stats.samples.tallying import Pairs, Tagged, Tallier
from confmat.tables.coded import Coded
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


class LabelTypeError(ConfmatError, TypeError):
    """For the labels that scikit-learn refuses with a TypeError."""


def is_matrix(values: Any) -> bool:
    """Whether there are several columns, which makes the values tags."""
    if (shape := getattr(values, "shape", None)) is None:
        if not isinstance(values, list | tuple) or not values:
            return False
        first = values[0]
        return (isinstance(first, list | tuple) or getattr(first, "ndim", 0) > 0) and len(first) > 1
    return len(shape) == 2 and shape[1] > 1


def column(values: Any, name: str) -> Coded:
    """One label for each row. Some of its values may be held by no row."""
    if is_sparse(values):
        raise LabelTypeError(f"{name} is one sparse column. Pass it dense, with .toarray().")
    found = label_column(values, name)
    if len(found.shape) > 2 or found.shape[1:] not in ((), (1,)):
        raise ConfmatError(f"{name} has shape {found.shape}, but must hold one label for each row. Use .ravel().")
    if not found.shape[0]:
        raise ConfmatError(f"{name} is empty. It needs at least one row.")
    if are_plain(found.coded.values):
        return found.coded
    if bytes in map(type, found.coded.values):
        raise LabelTypeError(f"{name} holds bytes. Decode them, as with .astype(str).")
    coded = cleaned(found.coded.used(), name, textual=False)
    if MISSING in coded.values:
        raise ConfmatError(
            f"{name} holds a missing value (NaN or None). Remove such rows, or use confmat.count, "
            "which accounts for them."
        )
    if fractions := [value for value in coded.values if isinstance(value, float)]:
        raise scores_not_labels(name, fractions[0], declarable=False)
    return coded


def indicators(values: Any, name: str) -> TagColumn:
    matrix = values if is_sparse(values) else to_numpy(values, name)
    tags = read_tags(matrix if is_sparse(matrix) else number_array(matrix, name), name, False, None, None)
    if not len(tags.missing) or tags.missing.any():
        raise ConfmatError(f"{name} is empty or holds NaN. It needs 0 or 1 for each row and tag.")
    return tags


def weights_for(sample_weight: Any, rows: int) -> Array | None:
    """As int64 or float64, so that narrow types cannot overflow."""
    if sample_weight is None:
        return None
    weights = (
        np.full(rows, sample_weight) if np.isscalar(sample_weight) else number_array(sample_weight, "sample_weight")
    )
    check_shapes("y_true", (rows,), "sample_weight", weights.shape)
    weights = weights.ravel().astype(np.float64 if weights.dtype.kind == "f" else np.int64, copy=False)
    if not np.isfinite(total := weights.sum()) or not (total or weights.any()):
        raise ConfmatError("sample_weight must be finite, with no NaN, and must not be all zero.")
    return weights


def row_weights(weights: Array | None, rows: int) -> Weights:
    return Weights.of_rows(rows) if weights is None else Weights(Weights.of_rows(rows).rows, weights, single=True)


def sorted_labels(**columns: Sequence[Value]) -> list[Value]:
    try:
        return sorted({label for labels in columns.values() for label in labels})
    except TypeError:
        check_one_kind(columns)
        raise ConfmatError("The labels cannot be sorted. Pass numbers or text.") from None


def placed(coded: Coded, labels: Sequence[Value]) -> Array:
    """Each row's place among `labels`."""
    if list(coded.values) == labels:
        return coded.codes
    places = dict(zip(labels, range(len(labels))))
    return coded.recoded(labels, [places[value] for value in coded.values]).codes


def warn_of_indexes(y_true: Any, other: Any) -> None:
    if hasattr(y_true, "iloc") and hasattr(other, "iloc"):
        try:
            check_indexes({"y_true": y_true, "y_pred": other})
        except ConfmatError as error:
            warn(f"{error} As in scikit-learn, they were paired by position.")


@dataclass(slots=True)
class Targets:
    labels: list[Value]
    tallier: Tallier
    values: Array  # each cell's rows, or the sum of their weights
    rows: Array
    weighted: bool

    @property
    def are_tags(self) -> bool:
        return isinstance(self.tallier, Tagged)

    def pairs(self, function: str) -> Pairs:
        if not isinstance(self.tallier, Pairs):
            raise ConfmatError(
                f"{function} takes one label for each row. For one-hot rows take argmax(axis=1); for tags, "
                "see multilabel_confusion_matrix."
            )
        return self.tallier

    def tally(self) -> Tally:
        return self.tallier.tally(self.values).for_formulas()

    def including(self, labels: Any) -> tuple["Targets", Array]:
        """The targets with any of `labels` that they lack, and the place of each of those."""
        wanted = declared_labels(labels)
        check_one_kind({"y_true": self.labels, "labels": wanted})
        known = list(dict.fromkeys([*self.labels, *wanted]))
        places = dict(zip(known, range(len(known))))
        if len(known) == len(self.labels):
            return self, np.array([places[label] for label in wanted])
        if not isinstance(self.tallier, Pairs):
            raise ConfmatError(
                f"labels must be columns from 0 to {len(self.labels) - 1}, "
                f"but holds {listing(known[len(self.labels) :])}."
            )
        return replace(self, labels=known, tallier=replace(self.tallier, size=len(known))), np.array(
            [places[label] for label in wanted]
        )

    def only(self, labels: Any, function: str) -> "Targets":
        """The rows whose two labels are both among `labels`, in that order."""
        pairs = self.pairs(function)
        wider, places = self.including(labels)
        moved = np.full(len(wider.labels), -1)
        moved[places] = np.arange(len(places))
        actual, predicted = moved[pairs.actual], moved[pairs.predicted]
        if not (actual >= 0).any():
            raise ConfmatError(f"None of labels is among the true labels, which are {listing(self.labels)}.")
        kept = (actual >= 0) & (predicted >= 0)
        if not kept.all():
            left_out = [label for label, place in zip(self.labels, moved) if place < 0]
            warn(
                f"labels= leaves out {listing(left_out)}, so {function} ignores {int(self.rows[~kept].sum()):,} of "
                f"{int(self.rows.sum()):,} rows, as scikit-learn does. confmat.count accounts for every row."
            )
        tallier = Pairs(actual[kept], predicted[kept], len(places))
        return Targets(
            [wider.labels[place] for place in places], tallier, self.values[kept], self.rows[kept], self.weighted
        )


def targets(y_true: Any, y_pred: Any, sample_weight: Any) -> Targets:
    warn_of_indexes(y_true, y_pred)
    if is_matrix(y_true) or is_matrix(y_pred):
        return _of_tags(y_true, y_pred, sample_weight)
    given = [(y_true, "y_true"), (y_pred, "y_pred")]
    actual, predicted = in_parallel(lambda pair: column(*pair), given, len(y_true) if is_compiled(y_true) else 0)
    rows = len(actual.codes)
    check_shapes("y_true", (rows,), "y_pred", predicted.codes.shape)
    weights = weights_for(sample_weight, rows)
    codes, cells = group(
        [actual.codes, predicted.codes], [len(actual.values), len(predicted.values)], row_weights(weights, rows)
    )
    actual, predicted = Coded(actual.values, codes[0]).used(), Coded(predicted.values, codes[1]).used()
    labels = sorted_labels(y_true=actual.values, y_pred=predicted.values)
    return Targets(
        labels,
        Pairs(placed(actual, labels), placed(predicted, labels), len(labels)),
        cells.value,
        cells.rows,
        weights is not None,
    )


def _of_tags(y_true: Any, y_pred: Any, sample_weight: Any) -> Targets:
    if not (is_matrix(y_true) and is_matrix(y_pred)):
        raise ConfmatError(
            "Only one of y_true and y_pred has a column for each class. For one-hot rows or probabilities, "
            "take argmax(axis=1)."
        )
    given = [(y_true, "y_true"), (y_pred, "y_pred")]
    actual, predicted = in_parallel(lambda pair: indicators(*pair), given, y_true.nnz if is_sparse(y_true) else 0)
    shapes = [(len(tags.missing), len(tags.names)) for tags in (actual, predicted)]
    if shapes[0] != shapes[1]:
        raise ConfmatError(f"y_true has shape {shapes[0]} but y_pred has shape {shapes[1]}. They must be the same.")
    weights = row_weights(weights_for(sample_weight, shapes[0][0]), shapes[0][0])
    return Targets(
        list(actual.names),
        Tagged(joined([actual, predicted]), actual.missing),
        weights.value,
        weights.rows,
        sample_weight is not None,
    )
