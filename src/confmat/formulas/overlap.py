"""Overlap between the rows that are a class and the rows predicted as it."""

import math

import numpy as np

from confmat.errors import ConfmatError
from confmat.formulas.rates import precision, recall
from confmat.formulas.registry import metric
from confmat.formulas.tally import Proportion, Tally
from confmat.typing import Floats

NEITHER = "the class neither occurs nor is predicted"
EITHER = "the class never occurs or is never predicted"


@metric(
    "2 TP / (2 TP + FP + FN)",
    title="F1",
    aliases=("f1_score", "f_score", "f_measure", "dice"),
    undefined=NEITHER,
    pycm="F1",
    sklearn="f1_score",
    caret="F1",
)
def f1(t: Tally) -> Proportion:
    """The harmonic mean of precision and recall."""
    return jaccard(t)._replace(odds=2.0)


@metric(
    "(1 + beta²) TP / ((1 + beta²) TP + beta² FN + FP)",
    title="F-beta",
    aliases=("f_beta",),
    undefined=NEITHER,
    pycm="F_beta",
    sklearn="fbeta_score",
)
def fbeta(t: Tally, beta: float = 1.0) -> Floats:
    """A mean of precision and recall in which recall matters `beta` times as much."""
    if not beta >= 0:
        raise ConfmatError(f"beta must be 0 or more, but is {beta}.")
    if math.isinf(beta):
        return recall(t).value
    hits = (1 + beta**2) * t.tp
    return hits / (hits + beta**2 * t.fn + t.fp)


@metric("fbeta with beta = 2", title="F2", undefined=NEITHER, pycm="F2")
def f2(t: Tally) -> Floats:
    """A mean of precision and recall that leans to recall."""
    return fbeta(t, 2)


@metric("fbeta with beta = 0.5", title="F0.5", aliases=("f0.5", "f05"), undefined=NEITHER, pycm="F0.5")
def f_half(t: Tally) -> Floats:
    """A mean of precision and recall that leans to precision."""
    return fbeta(t, 0.5)


@metric(
    "TP / (TP + FP + FN)",
    title="Jaccard index",
    aliases=("iou", "intersection_over_union"),
    undefined=NEITHER,
    pycm="J",
    sklearn="jaccard_score",
)
def jaccard(t: Tally) -> Proportion:
    """Of the rows that are the class or are predicted as it, the share that are both."""
    return Proportion(t.tp, t.predicted_positives + t.fn)


@metric("TP / (TP + alpha FN + beta FP)", title="Tversky index", undefined=NEITHER, pycm="TI")
def tversky(t: Tally, alpha: float = 0.5, beta: float = 0.5) -> Floats:
    """Overlap with a weight of its own for each kind of error."""
    return t.tp / (t.tp + alpha * t.fn + beta * t.fp)


@metric(
    "√(precision × recall)",
    title="Fowlkes-Mallows index",
    aliases=("ochiai", "g_measure"),
    undefined=EITHER,
    pycm="G, OOC",
)
def fowlkes_mallows(t: Tally) -> Floats:
    """The geometric mean of precision and recall."""
    return np.sqrt(precision(t).value * recall(t).value)


@metric("(precision + recall) / 2", title="mean of precision and recall", undefined=EITHER, pycm="AUPR")
def mean_precision_recall(t: Tally) -> Floats:
    """The plain mean of precision and recall. It is of one threshold, and is no area under a curve."""
    return (precision(t).value + recall(t).value) / 2


@metric("precision + recall - 1", range=(-1, 1), undefined=EITHER, pycm="ICSI; CSI is its macro average")
def classification_success_index(t: Tally) -> Floats:
    """One less the rates of both kinds of error that touch the class."""
    return 2 * mean_precision_recall(t) - 1


@metric("TP / min(TP + FP, TP + FN)", undefined=EITHER, pycm="OC")
def overlap_coefficient(t: Tally) -> Floats:
    """The better of precision and recall."""
    return t.tp / np.minimum(t.positives, t.predicted_positives)


@metric(
    "TP / max(TP + FP, TP + FN)",
    title="Braun-Blanquet similarity",
    undefined=NEITHER,
    pycm="BB; CBA is its macro average",
)
def braun_blanquet(t: Tally) -> Floats:
    """The worse of precision and recall."""
    return t.tp / np.maximum(t.positives, t.predicted_positives)


@metric(
    "√(F2 of the class × F0.5 of the rest)",
    title="adjusted F",
    undefined="the class or the rest neither occurs nor is predicted",
    pycm="AGF",
)
def adjusted_f(t: Tally) -> Floats:
    """An F score that also rewards true negatives."""
    return np.sqrt(f2(t) * f_half(t.against_rest())[..., 0])


@metric("FP - FN", range=(-math.inf, math.inf), better=None, undefined="", has_interval=False, pycm="AM")
def excess_predictions(t: Tally) -> Floats:
    """How many more rows are predicted as the class than are it."""
    return (t.fp - t.fn) * t.rows_per_unit


@metric("|FP - FN| / (2 n)", title="Bray-Curtis dissimilarity", range=(0, 0.5), better="lower", pycm="BCD")
def bray_curtis(t: Tally) -> Floats:
    """The class's part in the difference between the actual and the predicted mix of classes."""
    return np.abs(t.fp - t.fn) / (2 * t.n)
