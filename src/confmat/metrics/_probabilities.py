"""The drop-in's means over each row's scores."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, one_of, warn
from confmat.formulas import scores as formulas
from confmat.formulas.ranking import Forecasts, in_blocks
from confmat.inputs.columns import number_array
from confmat.metrics._scores import class_columns, customary_positive, one_column, rows_of, score_array, true_column
from confmat.metrics._targets import indicators, is_matrix, warn_of_indexes, weights_for
from confmat.metrics._types import ArrayLike, LabelLike, Labels, SampleWeight
from confmat.metrics._warning import warn_undefined


def _probabilities(y_proba: Any, rows: int) -> Array:
    scores = score_array(y_proba, "y_proba", rows)
    for end in (scores.min(), scores.max()):
        if not 0 <= end <= 1:
            raise ConfmatError(
                f"y_proba holds {end:.7g}, which is no probability. Clip rounding errors; "
                "apply a sigmoid or softmax to logits."
            )
    scores = scores if scores.dtype.kind == "f" else scores.astype(float)
    if (
        scores.ndim == 2
        and np.abs(scores @ np.ones(scores.shape[1], scores.dtype) - 1).max() > 1e-8 + np.finfo(scores.dtype).eps ** 0.5
    ):
        warn("Some rows of y_proba do not add up to 1. They were used as they are.")
    return scores


def _forecasts(y_true: Any, y_proba: Any, labels: Any) -> tuple[Forecasts, Array | None]:
    """One forecast for each row or, for 0/1 columns, for each 1, with the rows that those are in."""
    warn_of_indexes(y_true, y_proba)
    if is_matrix(y_true):
        column = indicators(y_true, "y_true")
        scores, (rows, tags) = _probabilities(y_proba, len(column.missing)), column.rows_and_tags()
        scores = scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])
        if scores.shape[1] != len(column.names) or (labels is not None and len(labels) != len(column.names)):
            raise ConfmatError(f"y_true has {len(column.names)} columns, and y_proba and labels must have as many.")
        if np.array_equal(rows, np.arange(len(scores))):
            return Forecasts(tags, scores), None
        return Forecasts(tags, scores[rows]), rows
    actual, seen = true_column(y_true)
    scores = _probabilities(y_proba, len(actual.codes))
    width = scores.shape[1] if scores.ndim == 2 else 2
    return Forecasts(class_columns(actual, seen, labels, width, tolerant=True), scores), None


def _summed(values: Array, sample_weight: Any, normalize: bool = True) -> float:
    weights = weights_for(sample_weight, len(values))
    total = values.sum() if weights is None else np.einsum("i,i", values, weights, dtype=float)
    if not normalize:
        return float(total)
    return float(total / (len(values) if weights is None else weights.sum()))


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike | None = None,
    *,
    normalize: bool = True,
    sample_weight: SampleWeight | None = None,
    labels: Labels | None = None,
    y_pred: ArrayLike | Literal["deprecated"] = "deprecated",
) -> float:
    """The mean of -ln(the probability given to the true class). Columns follow the sorted labels.

    >>> round(log_loss(["n", "y"], [0.2, 0.9]), 6)
    0.164252
    """
    if not isinstance(y_pred, str):  # scikit-learn 1.9 still takes its former name
        if y_proba is not None:
            raise ConfmatError("y_pred and y_proba are the same argument. Pass only y_proba.")
        warn("scikit-learn is renaming y_pred to y_proba. Use y_proba.", FutureWarning)
        y_proba = y_pred
    return _summed(_log_losses(y_true, y_proba, labels), sample_weight, normalize)


def _log_losses(y_true: Any, y_proba: Any, labels: Any) -> Array:
    forecasts, rows = _forecasts(y_true, y_proba, labels)
    losses = in_blocks(formulas.surprise, forecasts, epsilon=float(np.finfo(forecasts.scores.dtype).eps))
    return losses if rows is None else np.bincount(rows, losses, np.shape(y_proba)[0])


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: SampleWeight | None = None,
    pos_label: LabelLike = None,
    labels: Labels | None = None,
    scale_by_half: bool | Literal["auto"] = "auto",
) -> float:
    """The mean squared error of the probabilities.

    >>> round(brier_score_loss([0, 1], [0.2, 0.9]), 3)
    0.025
    """
    rows = None
    if is_matrix(y_proba):
        forecasts, rows = _forecasts(y_true, y_proba, labels)
    else:
        warn_of_indexes(y_true, y_proba)
        actual, seen = true_column(y_true)
        if len(seen) > 2:
            raise ConfmatError(f"y_true holds {listing(seen)}, so y_proba needs a column for each class.")
        if pos_label is None:
            pos_label = customary_positive(seen) if isinstance(seen[0], str) or seen in ([0], [-1]) else seen[-1]
        forecasts = Forecasts(rows_of(actual, pos_label).view(np.uint8), _probabilities(y_proba, len(actual.codes)))
    if one_of("scale_by_half", scale_by_half, ("auto", True, False)) == "auto":
        scale_by_half = forecasts.classes == 2
    if rows is None:
        errors = in_blocks(formulas.squared_error, forecasts)
    else:  # rows with several 1s, or none
        errors = np.square(number_array(y_proba, "y_proba") - number_array(y_true, "y_true"), dtype=float).sum(1)
    return _summed(errors, sample_weight) / (2 if scale_by_half else 1)


def top_k_accuracy_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | np.integer = 2,
    normalize: bool = True,
    sample_weight: SampleWeight | None = None,
    labels: Collection[object] | None = None,
) -> float:
    """The share of rows whose true class is among the `k` highest scores. In a tie, later columns come first.

    >>> top_k_accuracy_score([0, 1, 2], [[0.5, 0.3, 0.2], [0.5, 0.3, 0.2], [0.5, 0.3, 0.2]], normalize=False)
    2.0
    """
    if not isinstance(k, int | np.integer) or k < 1:
        raise ConfmatError(f"k must be a whole number from 1 up, but is {k}.")
    actual, seen = true_column(y_true)
    scores = score_array(y_score, "y_score", len(actual.codes))
    if len(seen) <= 2 and (labels is None or len(labels) <= 2):
        one_column(scores)
    forecasts = Forecasts(class_columns(actual, seen, labels, scores.shape[1] if scores.ndim == 2 else 2), scores)
    if k >= forecasts.classes:
        warn_undefined(f"With k={k} and {forecasts.classes} classes, every row is right whatever its scores.")
    if scores.ndim == 1:
        middle = 0.5 if scores.min() >= 0 and scores.max() <= 1 else 0
        return _summed(((scores > middle) == forecasts.actual) | (k > 1), sample_weight, normalize)
    return _summed(in_blocks(formulas.places_behind, forecasts) < k, sample_weight, normalize)
