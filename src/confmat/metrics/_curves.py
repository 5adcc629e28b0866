"""The drop-in's functions of every threshold."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

import numpy as np
import numpy.typing as npt

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing, warn
from confmat.formulas import rates
from confmat.formulas.tally import Tally
from confmat.inputs.columns import number_array
from confmat.inputs.rows import check_shapes
from confmat.metrics._scores import customary_positive, one_column, ranking_of, rows_of, score_array, true_column
from confmat.metrics._targets import warn_of_indexes, weights_for
from confmat.metrics._types import ArrayLike, LabelLike, SampleWeight, Thresholds
from confmat.metrics._warning import warn_undefined
from confmat.typing import Floats, Real

P = ParamSpec("P")
R = TypeVar("R")


def _steps(
    y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any, two_classes: bool = False
) -> tuple[Tally, Array]:
    warn_of_indexes(y_true, y_score)
    actual, labels = true_column(y_true)
    if two_classes and len(labels) != 2:
        raise ConfmatError(f"This curve needs two classes, but y_true holds {listing(labels)}.")
    scores = one_column(score_array(y_score, "y_score", len(actual.codes)))
    is_positive = rows_of(actual, customary_positive(labels) if pos_label is None else pos_label)
    ranking = ranking_of(scores, is_positive, weights_for(sample_weight, len(scores)))
    thresholds, *below = ranking.steps
    return ranking.tally(*below), thresholds


def _where_bent(t: Tally, thresholds: Array, bends: Array) -> tuple[Tally, Array]:
    """The two ends, and the points between that `bends` marks."""
    if len(thresholds) <= 2:
        return t, thresholds
    kept = np.concatenate([[True], bends, [True]]).nonzero()[0]
    return t.map(lambda counts: counts[kept]), thresholds[kept]


def _beside_a_find(t: Tally) -> Array:
    return np.not_equal(t.tp[2:], t.tp[:-2])


def _keywords_by_position(function: Callable[P, R]) -> Callable[P, R]:
    """scikit-learn 1.9 still takes `pos_label` and `sample_weight` by position, with a warning."""

    @functools.wraps(function)
    def lenient(*arguments: Any, **keywords: Any) -> R:
        if len(arguments) > 2:
            warn("scikit-learn is ending pos_label and sample_weight by position. Pass them by name.", FutureWarning)
        return function(*arguments[:2], **dict(zip(("pos_label", "sample_weight"), arguments[2:])), **keywords)

    return lenient


@_keywords_by_position
def confusion_matrix_at_thresholds(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: LabelLike = None, sample_weight: SampleWeight | None = None
) -> tuple[Floats, Floats, Floats, Floats, Thresholds]:
    """TN, FP, FN and TP at each distinct score from the highest down, and those scores.

    >>> confusion_matrix_at_thresholds([0, 1, 1], [0.2, 0.6, 0.9])[3].tolist()
    [1.0, 2.0, 2.0]
    """
    t, thresholds = _steps(y_true, y_score, pos_label, sample_weight)
    return t.tn, t.fp, t.fn, t.tp, thresholds


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: LabelLike = None,
    sample_weight: SampleWeight | None = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """The false and true positive rates, and their thresholds from infinity down.

    >>> roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])[1].tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    t, thresholds = _steps(y_true, y_score, pos_label, sample_weight)
    if drop_intermediate:
        across, up = np.diff(t.fp), np.diff(t.tp)
        t, thresholds = _where_bent(t, thresholds, (across[1:] != across[:-1]) | (up[1:] != up[:-1]))
    curves = []
    for formula, kind in ((rates.fpr, "negative"), (rates.recall, "positive")):
        with quietly():
            values = formula(t).value
        if np.isnan(values[0]):
            warn_undefined(f"y_true has no {kind} rows, so the {formula.__name__} is NaN.")
        curves.append(np.append(0 * values[0], values))  # it starts at 0, unless it is NaN throughout
    return curves[0], curves[1], np.append(np.inf, thresholds)


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: LabelLike = None,
    sample_weight: SampleWeight | None = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Thresholds]:
    """Precision and recall from the lowest threshold up, closed by a precision of 1 at a recall of 0.

    >>> precision_recall_curve([0, 1, 1], [0.2, 0.6, 0.9])[1].tolist()
    [1.0, 1.0, 0.5, 0.0]
    """
    t, thresholds = _steps(y_true, y_score, pos_label, sample_weight)
    if drop_intermediate:
        t, thresholds = _where_bent(t, thresholds, _beside_a_find(t))
    with quietly():
        precision, recall = rates.precision(t).value, rates.recall(t).value
    if not t.tp[-1]:
        warn_undefined("y_true has no positive rows. As in scikit-learn, recall is then 1 at every threshold.")
        recall = np.ones(len(recall))
    return np.append(precision[::-1], 1), np.append(recall[::-1], 0), thresholds[::-1]


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: LabelLike = None,
    sample_weight: SampleWeight | None = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """The false positive and false negative rates over the thresholds where they trade off, from the lowest up.

    >>> det_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])[0].tolist()
    [0.5, 0.5, 0.0]
    """
    t, thresholds = _steps(y_true, y_score, pos_label, sample_weight, two_classes=True)
    if not t.tp[-1]:
        raise ConfmatError("y_true has no positive rows, so there are no misses to trace. Check pos_label=.")
    first, last = int(t.fp.searchsorted(0, "right")), int(t.tp.searchsorted(t.tp[-1])) + 1
    kept = slice(max(first - 1, 0), last)
    t, thresholds = t.map(lambda counts: counts[kept]), thresholds[kept].astype(float, copy=False)
    if not first:  # the top score is already a false positive, so the curve starts from flagging nothing
        t = Tally(
            np.append(0, t.tp), np.append(0, t.fp), np.append(t.positives[0], t.fn), np.append(t.negatives[0], t.tn)
        )
        thresholds = np.append(np.inf, thresholds)
    if drop_intermediate:
        t, thresholds = _where_bent(t, thresholds, _beside_a_find(t))
    with quietly():
        return rates.fpr(t).value[::-1], rates.fnr(t).value[::-1], thresholds[::-1]


def metric_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric_func: Callable[..., Real | ArrayLike],
    *,
    sample_weight: SampleWeight | None = None,
    metric_params: Mapping[str, object] | None = None,
) -> tuple[npt.NDArray[np.number], Thresholds]:
    """`metric_func(y_true, y_score >= threshold)` at each distinct score from the highest down, and those scores.

    >>> from confmat.metrics import recall_score
    >>> metric_at_thresholds([0, 1, 1], [0.2, 0.6, 0.9], recall_score)[0].tolist()
    [0.5, 1.0, 1.0]
    """
    actual, labels = true_column(y_true)
    parameters, weights = dict(metric_params or {}), weights_for(sample_weight, len(actual.codes))
    t, thresholds = _steps(y_true, y_score, 1, weights)
    name = getattr(metric_func, "__name__", "")
    if (
        getattr(metric_func, "__module__", "").startswith(f"{__package__}.")
        and name.endswith(("_score", "_corrcoef"))
        and set(labels) <= {0, 1}
    ):
        # Our scores depend only on the counts, so four weighted rows stand for them all.
        truths, flags = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
        tables = np.column_stack([t.tn, t.fp, t.fn, t.tp])
        values = [
            metric_func(truths[counts != 0], flags[counts != 0], sample_weight=counts[counts != 0], **parameters)
            for counts in tables
        ]
        return np.asarray(values), thresholds
    scores = score_array(y_score, "y_score", len(actual.codes))
    kept = slice(None) if weights is None else weights != 0
    truths, scores = np.asarray(y_true).ravel()[kept], scores[kept]
    if weights is not None:
        parameters["sample_weight"] = weights[kept]
    values = [metric_func(truths, (scores >= cut).astype(np.int32), **parameters) for cut in thresholds]
    return np.asarray(values), thresholds


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under a curve whose `x` only rises or only falls, by the trapezoid rule.

    >>> auc([0, 0.5, 1], [0, 1, 1])
    0.75
    """
    across, up = (number_array(values, name).astype(float, copy=False) for name, values in (("x", x), ("y", y)))
    check_shapes("x", across.shape, "y", up.shape)
    across, up = across.ravel(), up.ravel()
    if len(across) < 2:
        raise ConfmatError(f"An area needs two points or more, but there are {len(across)}.")
    widths = across[1:] - across[:-1]
    falls = widths.min() < 0
    if falls and widths.max() > 0:
        raise ConfmatError("x both rises and falls. Sort the points first.")
    return float(np.einsum("i,i", widths, up[1:]) + np.einsum("i,i", widths, up[:-1])) / (-2 if falls else 2)
