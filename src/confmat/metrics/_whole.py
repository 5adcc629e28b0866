"""The drop-in's functions of a whole table."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, overload

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.errors import ConfmatError, listing, one_of, warn
from confmat.formulas import agreement, diagnostic, rates
from confmat.formulas.tally import Proportion, Tally
from confmat.metrics._targets import Targets, targets
from confmat.metrics._types import ArrayLike, Integers, Labels, Normalize, SampleWeight
from confmat.metrics._warning import warn_undefined
from confmat.stats.samples.tallying import Tagged
from confmat.typing import CountArray, Floats


def _counted(function: str, y_true: Any, y_pred: Any, labels: Any, sample_weight: Any) -> Targets:
    found = targets(y_true, y_pred, sample_weight)
    found.pairs(function)
    found = found if labels is None else found.only(labels, function)
    if len(found.labels) == 1:
        warn(
            f"The only label is {listing(found.labels)}, so the matrix is 1 × 1. To see the other classes, "
            "pass labels=."
        )
    return found


def labelled_matrix(
    y_true: Any, y_pred: Any, labels: Any, sample_weight: Any, normalize: str | None
) -> tuple[list[Any], Array]:
    axis = {None: None, "true": 1, "pred": 0, "all": None}[
        one_of("normalize", normalize, (None, "true", "pred", "all"))
    ]
    found = _counted("confusion_matrix", y_true, y_pred, labels, sample_weight)
    matrix = found.pairs("confusion_matrix").dense(found.values)
    if normalize is None:
        return found.labels, matrix
    with quietly():
        return found.labels, np.nan_to_num(matrix / matrix.sum(axis, keepdims=True))


# The first overload leaves out sample_weight: if it said None, untyped weights would match it too.
@overload
def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, *, labels: Labels | None = None, normalize: None = None
) -> Integers: ...
@overload
def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    normalize: Normalize,
) -> Floats: ...
@overload
def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    normalize: Normalize | None = None,
) -> CountArray: ...
def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    normalize: Normalize | None = None,
) -> CountArray:
    """Counts with true labels as rows and predictions as columns.

    >>> confusion_matrix(["a", "b", "b"], ["a", "b", "a"], normalize="true").tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    """
    return labelled_matrix(y_true, y_pred, labels, sample_weight, normalize)[1]


def row_tally(found: Targets, labels: Any) -> tuple[Tally, Array]:
    """The distinct tallies of a row's own tags, over those in `labels`, and each row's place among them."""
    if not isinstance(found.tallier, Tagged):
        raise ConfmatError("Results for each sample are for multilabel input: a 0/1 column for each tag.")
    return (found.tallier if labels is None else found.tallier.only(found.including(labels)[1])).row_tally


def multilabel_confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: SampleWeight | None = None,
    labels: Labels | None = None,
    samplewise: bool = False,
) -> CountArray:
    """`[[TN, FP], [FN, TP]]` for each class against the rest or, with `samplewise`, for each row.

    >>> multilabel_confusion_matrix([[1, 0], [1, 1]], [[1, 0], [0, 1]])[0].tolist()
    [[0, 0], [1, 1]]
    """
    found = targets(y_true, y_pred, sample_weight)
    if samplewise:
        tally, rows = row_tally(found, labels)
        counts = tally.map(lambda tags: tags.astype(found.values.dtype)[rows] * found.values)
    else:
        found, places = (found, slice(None)) if labels is None else found.including(labels)
        counts = found.tallier.tally(found.values).map(lambda classes: classes[places])
    matrices = np.column_stack([counts.tn, counts.fp, counts.fn, counts.tp]).reshape(-1, 2, 2)
    return matrices.astype(float) if found.weighted and not samplewise else matrices


def _right_rows(y_true: Any, y_pred: Any, sample_weight: Any) -> Proportion:
    found = targets(y_true, y_pred, sample_weight)
    if not found.are_tags:
        return agreement.accuracy(found.tally())
    tally, rows = row_tally(found, None)
    weights = sum_by(rows, found.values, tally.classes)
    return Proportion((rates.subset_accuracy(tally).part * weights).sum(), weights.sum())


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: SampleWeight | None = None
) -> float:
    """The share of rows that are right, or their number.

    >>> accuracy_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.75
    """
    right = _right_rows(y_true, y_pred, sample_weight)
    return float(right.value if normalize else right.part)


def zero_one_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: SampleWeight | None = None
) -> float:
    """The share of rows that are wrong, or their number.

    >>> zero_one_loss([0, 1, 1, 1], [0, 1, 1, 0])
    0.25
    """
    right = _right_rows(y_true, y_pred, sample_weight)
    return float(1 - right.value if normalize else right.whole - right.part)


def hamming_loss(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: SampleWeight | None = None) -> float:
    """The share of labels that are wrong.

    >>> hamming_loss([[1, 0], [1, 1]], [[1, 0], [0, 1]])
    0.25
    """
    found = targets(y_true, y_pred, sample_weight)
    if found.are_tags:
        return float(rates.hamming_loss(found.tally().map(np.sum)).value)
    return float(agreement.error_rate(found.tally()).value)


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: SampleWeight | None = None, adjusted: bool = False
) -> float:
    """The mean recall of the true classes. With `adjusted`, guessing gives 0.

    >>> balanced_accuracy_score([0, 0, 0, 1], [0, 0, 0, 0])
    0.5
    """
    found = _counted("balanced_accuracy_score", y_true, y_pred, None, sample_weight)
    tally = found.tally()
    if absent := [found.labels[place] for place in (tally.positives == 0).nonzero()[0]]:
        warn(f"No row is truly {listing(absent)}, so the mean of recalls leaves that out.")
    with quietly():
        score, chance = agreement.balanced_accuracy(tally), 1 / (len(found.labels) - len(absent))
        return float((score - chance) / (1 - chance) if adjusted else score)


def _or_else(value: Any, stand_in: float, why: str) -> float:
    if math.isfinite(value):
        return float(value)
    warn_undefined(f"{why}. As in scikit-learn, the result is {stand_in}.")
    return stand_in


def matthews_corrcoef(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: SampleWeight | None = None) -> float:
    """The Matthews correlation coefficient.

    >>> matthews_corrcoef([0, 0, 1, 1], [1, 1, 0, 0])
    -1.0
    """
    found = targets(y_true, y_pred, sample_weight)
    found.pairs("matthews_corrcoef")
    found = replace(found, values=found.values / abs(found.values).max()) if found.weighted else found
    with quietly():
        return _or_else(agreement.mcc(found.tally()), 0.0, "MCC is undefined: y_true or y_pred holds only one class")


def cohen_kappa_score(
    y1: ArrayLike,
    y2: ArrayLike,
    *,
    labels: Labels | None = None,
    weights: Literal["linear", "quadratic"] | None = None,
    sample_weight: SampleWeight | None = None,
    replace_undefined_by: float = math.nan,
) -> float:
    """Cohen's kappa. For `weights`, distance is position among the labels.

    >>> cohen_kappa_score([0, 0, 1, 1], [0, 0, 1, 0])
    0.5
    """
    if not math.isnan(replace_undefined_by) and not -1 <= replace_undefined_by <= 1:
        raise ConfmatError(f"replace_undefined_by must be NaN or lie from -1 to 1, but is {replace_undefined_by}.")
    tally = _counted("cohen_kappa_score", y1, y2, labels, sample_weight).tally()
    tally.positions = np.arange(tally.classes, dtype=float)
    with quietly():
        value = agreement.kappa(tally, one_of("weights", weights, (None, "linear", "quadratic")))
    return _or_else(value, replace_undefined_by, "Kappa is undefined: y1 and y2 use at most one of the labels")


def class_likelihood_ratios(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    replace_undefined_by: float | Mapping[str, float] = math.nan,
) -> tuple[float, float]:
    """The positive and the negative likelihood ratio. `labels` is the negative class and then the positive.

    >>> class_likelihood_ratios([0, 0, 0, 0, 1, 1], [0, 0, 0, 1, 1, 1])
    (4.0, 0.0)
    """
    stand_ins = _ratio_stand_ins(replace_undefined_by)
    found = targets(y_true, y_pred, sample_weight)
    two = len(found.labels) <= 2 and not found.are_tags
    found = found.only(labels, "class_likelihood_ratios") if two and labels is not None else found
    if not two or len(found.labels) != 2:
        raise ConfmatError(f"class_likelihood_ratios takes two classes, but the labels are {listing(found.labels)}.")
    tally = found.tally()
    if not tally.positives[1]:
        warn_undefined("No row is truly positive, so both likelihood ratios are undefined.")
    with quietly():
        positive, negative = diagnostic.lr_positive(tally).value[1], diagnostic.lr_negative(tally).value[1]
    if not tally.fp[1]:
        positive = _or_else(positive, stand_ins[0], "LR+ has no finite value without a false positive")
    if not tally.tn[1]:
        negative = _or_else(negative, stand_ins[1], "LR- has no finite value without a true negative")
    return float(positive), float(negative)


def _ratio_stand_ins(given: Any) -> tuple[float, float]:
    pair: Any = (given.get("LR+"), given.get("LR-")) if isinstance(given, Mapping) else (given, given)
    if not all(isinstance(value, int | float) for value in pair) or pair[0] < 1 or pair[1] < 0 or pair[1] > 1:
        raise ConfmatError('replace_undefined_by must be NaN, 1.0, or {"LR+": 1 or more, "LR-": from 0 to 1}.')
    return float(pair[0]), float(pair[1])
