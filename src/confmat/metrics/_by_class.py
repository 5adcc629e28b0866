"""The drop-in's functions of each class, averaged by scikit-learn's conventions."""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, cast, overload

import numpy as np

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing, one_of, plural, shown, warn
from confmat.formulas import overlap, rates
from confmat.formulas.registry import find_metric
from confmat.formulas.tally import Proportion, Tally
from confmat.labels.identity import canonical
from confmat.metrics._targets import Targets, targets
from confmat.metrics._types import ArrayLike, Average, LabelLike, Labels, SampleWeight, Scorer, WarnFor, ZeroDivision
from confmat.metrics._warning import warn_undefined
from confmat.metrics._whole import row_tally
from confmat.stats.values import number
from confmat.typing import CountArray, Floats, Real

_AVERAGES = ("binary", None, "micro", "macro", "weighted", "samples")


class Selection(NamedTuple):
    """The classes or rows that are scored, and how they are averaged."""

    tally: Tally
    average: str | None
    weights: Array | None = None
    rows: Array | slice = slice(None)  # the place in the tally of each thing that is averaged

    def score(
        self, formula: Callable[..., Any], zero_division: Any, loud: bool = True, **parameters: Any
    ) -> float | Floats:
        if zero_division != "warn" and not (
            isinstance(zero_division, int | float | np.number)
            and (zero_division in (0, 1) or math.isnan(zero_division))
        ):
            raise ConfmatError(f'zero_division must be "warn", 0, 1 or NaN, but is {shown(zero_division)}.')
        with quietly():
            values = number(formula(self.tally, **parameters))[self.rows]
        weights = self.weights
        if math.isnan(values.sum()):
            undefined = np.isnan(values)
            if zero_division == "warn" and loud:
                self._warn(formula.__name__, int(undefined.sum()))
            values = np.where(undefined, 0.0 if zero_division == "warn" else zero_division, values)
            if self.average and zero_division != "warn" and math.isnan(zero_division):  # NaN stays out of an average
                values = values[~undefined]
                if weights is not None:
                    weights = weights[~undefined]
        if self.average is None:
            return values
        if weights is not None and weights.any():
            return float((values * weights).sum() / weights.sum())
        return float(values.sum()) / len(values) if len(values) else math.nan

    def _warn(self, name: str, count: int) -> None:
        places = {"binary": "", "micro": "", "samples": " for some rows"}
        where = places.get(self.average or "", f" for {plural(count, 'class')}")
        warn_undefined(
            f"{name} is 0/0{where}, since {find_metric(name).undefined}. It counts as 0; "
            "zero_division= sets another value."
        )


def select(found: Targets, labels: Any, pos_label: Any, average: str | None) -> Selection:
    if one_of("average", average, _AVERAGES) == "binary":
        return _positive_class(found, canonical(pos_label, "pos_label"))
    if pos_label not in (None, 1):
        warn(
            f"pos_label={shown(pos_label)} has no effect with average={shown(average)}. For one class, "
            f"use labels=[{shown(pos_label)}]."
        )
    if average == "samples":
        tally, rows = row_tally(found, labels)
        return Selection(tally, average, found.values if found.weighted else None, rows)
    if labels is None:
        tally = found.tally()
    else:
        wider, places = found.including(labels)
        tally = wider.tally().map(lambda counts: counts[places])
    return averaged(tally, average)


def averaged(tally: Tally, average: str | None) -> Selection:
    if average == "micro":
        return Selection(tally.map(lambda counts: counts.sum(keepdims=True)), average)
    return Selection(tally, average, tally.positives if average == "weighted" else None)


def _positive_class(found: Targets, positive: Any) -> Selection:
    if found.are_tags or len(found.labels) > 2:
        what = "tags" if found.are_tags else "classes"
        raise ConfmatError(
            f'average="binary" is for two classes, but there are {len(found.labels)} {what}. Use "macro", "micro", '
            '"weighted" or None.'
        )
    if positive not in found.labels:
        if len(found.labels) == 2:
            raise ConfmatError(
                f"pos_label={shown(positive)} is not among the labels, {listing(found.labels)}. "
                "Name the positive class."
            )
        none = np.zeros(1)
        return Selection(Tally(none, none, none, none + found.values.sum()), "binary")
    place = found.labels.index(positive)
    return Selection(found.tally().map(lambda counts: counts[place : place + 1]), "binary")


def _scorer(formula: Callable[[Tally], Proportion], example: float) -> Scorer:
    def scorer(
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: Labels | None = None,
        pos_label: LabelLike = 1,
        average: Average | None = "binary",
        sample_weight: SampleWeight | None = None,
        zero_division: ZeroDivision = "warn",
    ) -> float | Floats:
        return select(targets(y_true, y_pred, sample_weight), labels, pos_label, average).score(formula, zero_division)

    scorer.__name__ = scorer.__qualname__ = f"{formula.__name__}_score"  # pickling finds it by this name
    scorer.__doc__ = f"""{formula.__doc__}

    >>> round({scorer.__name__}([0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1, 0]), 3)
    {example}
    """
    return cast(Scorer, scorer)  # its overloads say which average gives which result


precision_score = _scorer(rates.precision, example=0.5)
recall_score = _scorer(rates.recall, example=0.667)
specificity_score = _scorer(rates.specificity, example=0.5)
npv_score = _scorer(rates.npv, example=0.667)
f1_score = _scorer(overlap.f1, example=0.571)
jaccard_score = _scorer(overlap.jaccard, example=0.4)


@overload
def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: Average = "binary",
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> float: ...
@overload
def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: None,
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> Floats: ...
def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: Average | None = "binary",
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Floats:
    """A mean of precision and recall in which recall matters `beta` times as much.

    >>> fbeta_score([0, 1, 1], [0, 1, 0], beta=0)
    1.0
    """
    return select(targets(y_true, y_pred, sample_weight), labels, pos_label, average).score(
        overlap.fbeta, zero_division, beta=beta
    )


def three_scores(
    selection: Selection,
    zero_division: Any,
    beta: Real = 1.0,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
) -> tuple[Any, Any, Any]:
    return (
        selection.score(rates.precision, zero_division, "precision" in warn_for),
        selection.score(rates.recall, zero_division, "recall" in warn_for),
        selection.score(overlap.fbeta, zero_division, "f-score" in warn_for and bool(0 < beta < math.inf), beta=beta),
    )


def support_of(found: Targets, tally: Tally) -> CountArray:
    return tally.positives.astype(float if found.weighted else np.int64)


@overload
def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real = 1.0,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: None = None,
    warn_for: Collection[WarnFor] = ("precision", "recall", "f-score"),
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[Floats, Floats, Floats, CountArray]: ...
@overload
def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real = 1.0,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: Average,
    warn_for: Collection[WarnFor] = ("precision", "recall", "f-score"),
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[float, float, float, None]: ...
def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: Real = 1.0,
    labels: Labels | None = None,
    pos_label: LabelLike = 1,
    average: Average | None = None,
    warn_for: Collection[WarnFor] = ("precision", "recall", "f-score"),
    sample_weight: SampleWeight | None = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[float, float, float, None] | tuple[Floats, Floats, Floats, CountArray]:
    """Precision, recall, F-beta and, where there is no average, each class's rows.

    >>> precision_recall_fscore_support([0, 1, 1, 0], [0, 1, 0, 1], average="macro")
    (0.5, 0.5, 0.5, None)
    """
    found = targets(y_true, y_pred, sample_weight)
    selection = select(found, labels, pos_label, average)
    scores = three_scores(selection, zero_division, beta, warn_for)
    if average is None:
        return *scores, support_of(found, selection.tally)
    return *scores, None
