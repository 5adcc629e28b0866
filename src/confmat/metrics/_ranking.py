"""The drop-in's areas under curves."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, overload

import numpy as np

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing, one_of, shown
from confmat.formulas import scores as formulas
from confmat.formulas.ranking import Ranking
from confmat.inputs.columns import to_numpy
from confmat.metrics._scores import class_columns, one_column, ranking_of, rows_of, score_array, true_column
from confmat.metrics._targets import indicators, is_matrix, warn_of_indexes, weights_for
from confmat.metrics._types import AreaAverage, ArrayLike, LabelLike, Labels, MultiClass, SampleWeight
from confmat.metrics._warning import warn_undefined
from confmat.stats.samples.rankings import one_vs_one
from confmat.typing import Floats

_AVERAGES = ("macro", "micro", "weighted", "samples", None)
Area: TypeAlias = Callable[[Ranking], float]


def _roc_area(ranking: Ranking, max_fpr: float = 1.0) -> float:
    with quietly():
        area = float(formulas.roc_auc(ranking, max_fpr).value)
    if math.isnan(area):
        warn_undefined("ROC AUC is undefined where y_true has only one class, so it is NaN.")
    return area


def _precision_area(ranking: Ranking) -> float:
    if not ranking.positives.total:
        warn_undefined("Average precision is undefined with no positive rows. As in scikit-learn, it counts as 0.")
        return 0.0
    return float(formulas.average_precision(ranking).value)


def _dense_flags(y_true: Any) -> Array:
    return to_numpy(indicators(y_true, "y_true").flags, "y_true").view(bool)


def _over_columns(area: Area, flags: Array, scores: Array, average: str | None, sample_weight: Any) -> float | Floats:
    if flags.shape != scores.shape:
        raise ConfmatError(f"y_score has shape {scores.shape}, but needs {flags.shape}: a column for each class.")
    weights = weights_for(sample_weight, len(flags))
    if average == "micro":
        return area(
            ranking_of(scores.ravel(), flags.ravel(), None if weights is None else weights.repeat(flags.shape[1]))
        )
    areas: Floats
    if average == "samples":
        areas, shares = np.array([area(ranking_of(*row, None)) for row in zip(scores, flags)]), weights
    else:
        rankings = (
            ranking_of(np.ascontiguousarray(column), np.ascontiguousarray(rows), weights)
            for column, rows in zip(scores.T, flags.T)
        )
        areas, shares = np.array([(area(ranking), ranking.positives.total) for ranking in rankings]).T
        shares = shares if average == "weighted" else None
    if average is None:
        return areas
    if shares is None:
        return float(areas.mean())
    return float(np.average(np.where(shares == 0, 0, areas), weights=shares)) if shares.any() else 0.0


@overload
def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: AreaAverage = "macro",
    sample_weight: SampleWeight | None = None,
    max_fpr: float | None = None,
    multi_class: MultiClass = "raise",
    labels: Labels | None = None,
) -> float: ...
@overload
def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: None,
    sample_weight: SampleWeight | None = None,
    max_fpr: float | None = None,
    multi_class: MultiClass = "raise",
    labels: Labels | None = None,
) -> float | Floats: ...
def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: AreaAverage | None = "macro",
    sample_weight: SampleWeight | None = None,
    max_fpr: float | None = None,
    multi_class: MultiClass = "raise",
    labels: Labels | None = None,
) -> float | Floats:
    """The area under the ROC curve. With two classes, the scores are those of the greater label.

    `average=None` gives an area for each class or tag, but still one number for two classes.

    >>> roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    one_of("average", average, _AVERAGES)
    one_of("multi_class", multi_class, ("raise", "ovr", "ovo"))
    warn_of_indexes(y_true, y_score)

    def area(ranking: Ranking) -> float:
        return _roc_area(ranking, 1.0 if max_fpr is None else max_fpr)

    if is_matrix(y_true):
        flags = _dense_flags(y_true)
        return _over_columns(area, flags, score_array(y_score, "y_score", len(flags)), average, sample_weight)
    actual, seen = true_column(y_true)
    scores = score_array(y_score, "y_score", len(actual.codes))
    if len(seen) <= 2 and scores.shape[1:] <= (2,):
        return area(ranking_of(one_column(scores), rows_of(actual, seen[-1]), weights_for(sample_weight, len(scores))))
    _check_multiclass(scores, average, sample_weight, max_fpr, multi_class)
    own = class_columns(actual, seen, labels, scores.shape[1])
    if multi_class == "ovr":
        return _over_columns(area, (own == np.arange(scores.shape[1])[:, None]).T, scores, average, sample_weight)
    totals = np.bincount(own, minlength=scores.shape[1]).astype(float)
    shares = totals / totals.sum() if average == "weighted" else np.where(totals > 0, 1 / len(seen), 0.0)
    pairs = one_vs_one(shares, totals)
    return float(
        sum(
            share * area(ranking_of(np.ascontiguousarray(scores[:, place]), own == place, scales[own]))
            for place, share, scales in pairs
        )
    )


def _check_multiclass(
    scores: Array, average: str | None, sample_weight: Any, max_fpr: float | None, multi_class: str
) -> None:
    if multi_class == "raise":
        raise ConfmatError('With more than two classes, choose multi_class="ovr" or "ovo".')
    if max_fpr not in (None, 1):
        raise ConfmatError("max_fpr is for two classes, or for tags. Leave it out.")
    if scores.ndim == 1 or np.abs(scores @ np.ones(scores.shape[1]) - 1).max() > 1.001e-5:
        raise ConfmatError(
            "y_score needs a column for each class, with rows that add up to 1. For other scores, use confmat.sweep."
        )
    if average == "samples" or (multi_class == "ovo" and (average == "micro" or sample_weight is not None)):
        raise ConfmatError(
            f"multi_class={shown(multi_class)} does not go with this average or with sample_weight. Use confmat.sweep."
        )
    if multi_class == "ovo" and average is None:
        raise NotImplementedError('multi_class="ovo" needs average="macro" or "weighted".')


@overload
def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: AreaAverage = "macro",
    pos_label: LabelLike = 1,
    sample_weight: SampleWeight | None = None,
) -> float: ...
@overload
def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: None,
    pos_label: LabelLike = 1,
    sample_weight: SampleWeight | None = None,
) -> float | Floats: ...
def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: AreaAverage | None = "macro",
    pos_label: LabelLike = 1,
    sample_weight: SampleWeight | None = None,
) -> float | Floats:
    """The mean precision at the thresholds where positives are found.

    `average=None` gives a value for each class or tag, but still one number for two classes.

    >>> round(average_precision_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), 3)
    0.833
    """
    one_of("average", average, _AVERAGES)
    warn_of_indexes(y_true, y_score)
    if is_matrix(y_true):
        flags = _dense_flags(y_true)
    else:
        actual, seen = true_column(y_true)
        if len(seen) <= 2:
            if len(seen) == 2 and pos_label not in seen:
                raise ConfmatError(
                    f"pos_label={shown(pos_label)} is not among the labels, {listing(seen)}. Name the positive class."
                )
            scores = one_column(score_array(y_score, "y_score", len(actual.codes)))
            return _precision_area(
                ranking_of(scores, rows_of(actual, pos_label), weights_for(sample_weight, len(scores)))
            )
        flags = np.array([rows_of(actual, label) for label in seen]).T
    if pos_label != 1:
        raise ConfmatError(
            "pos_label is for two classes. With more, or with tags, each is positive in turn: leave it out."
        )
    return _over_columns(_precision_area, flags, score_array(y_score, "y_score", len(flags)), average, sample_weight)
