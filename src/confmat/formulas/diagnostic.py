"""Measures of a test: functions of its rates among the positives and among the negatives."""

import math

import numpy as np

from confmat.formulas.rates import fnr, fpr, npv, precision, prevalence, recall, specificity
from confmat.formulas.registry import metric
from confmat.formulas.tally import Ratio, Tally
from confmat.typing import Floats

ONE_SIDED = "the class or the rest never occurs"
EMPTY_LINE = "a row or a column of the 2 × 2 table is empty"
RATIO = (0, math.inf)
ANY = (-math.inf, math.inf)


@metric(
    "recall / fpr",
    title="positive likelihood ratio",
    range=RATIO,
    aliases=("lr+", "lr_pos", "plr", "positive_likelihood_ratio"),
    undefined=f"{ONE_SIDED}, or the class is never predicted",
    pycm="PLR",
    sklearn="class_likelihood_ratios",
)
def lr_positive(t: Tally) -> Ratio:
    """How many times a positive result multiplies the odds of being positive."""
    return Ratio(recall(t), fpr(t))


@metric(
    "fnr / specificity",
    title="negative likelihood ratio",
    range=RATIO,
    better="lower",
    aliases=("lr_neg", "nlr", "negative_likelihood_ratio"),
    undefined=f"{ONE_SIDED}, or no other class is predicted",
    pycm="NLR",
    sklearn="class_likelihood_ratios",
)
def lr_negative(t: Tally) -> Ratio:
    """How many times a negative result multiplies the odds of being positive."""
    return Ratio(fnr(t), specificity(t))


@metric("(TP × TN) / (FP × FN)", range=RATIO, aliases=("dor", "odds_ratio"), undefined=EMPTY_LINE, pycm="DOR")
def diagnostic_odds_ratio(t: Tally) -> Ratio:
    """The odds of a positive result among positives, over those among negatives."""
    return Ratio(recall(t), fpr(t), of_odds=(t.fn, t.tn))


@metric(
    "recall + specificity - 1",
    title="Youden's J",
    range=(-1, 1),
    aliases=("informedness", "youden"),
    undefined=ONE_SIDED,
    pycm="Y, BM, GI",
)
def youden_j(t: Tally) -> Floats:
    """How much more often positives are flagged than negatives. Guessing gives 0."""
    return recall(t).value - fpr(t).value


@metric("precision + npv - 1", range=(-1, 1), undefined="the class or the rest is never predicted", pycm="MK")
def markedness(t: Tally) -> Floats:
    """How much more often flagged rows are positive than cleared rows."""
    return precision(t).value + npv(t).value - 1


@metric("precision / prevalence", range=RATIO, undefined="the class never occurs or is never predicted", pycm="LS")
def lift(t: Tally) -> Floats:
    """How many times richer in positives the flagged rows are than all rows."""
    return precision(t).value / prevalence(t).value


@metric("log2(lift)", range=ANY, undefined="the class never occurs or is never predicted", pycm="IS")
def information_score(t: Tally) -> Floats:
    """The bits that a positive prediction gives about the class."""
    return np.log2(lift(t))


@metric("(odds ratio - 1) / (odds ratio + 1)", title="Yule's Q", range=(-1, 1), undefined=EMPTY_LINE, pycm="Q")
def yules_q(t: Tally) -> Floats:
    """The diagnostic odds ratio, on a scale from -1 to 1."""
    return 1 - 2 / (diagnostic_odds_ratio(t).value + 1)


@metric("√3 / π × log10(odds ratio)", range=ANY, undefined=EMPTY_LINE, pycm="DP")
def discriminant_power(t: Tally) -> Floats:
    """The diagnostic odds ratio, on a logarithmic scale."""
    return math.sqrt(3) / math.pi * np.log10(diagnostic_odds_ratio(t).value)


@metric(
    "Φ⁻¹(recall) - Φ⁻¹(fpr)", range=ANY, aliases=("sensitivity_index",), undefined=EMPTY_LINE, pycm="sensitivity_index"
)
def d_prime(t: Tally) -> Floats:
    """The distance between two normal distributions, in standard deviations, that would give these rates."""
    from scipy.special import ndtri

    distance: Floats = ndtri(recall(t).value) - ndtri(fpr(t).value)
    return distance


@metric("√(recall × specificity)", title="G-mean", aliases=("geometric_mean",), undefined=ONE_SIDED, pycm="GM")
def g_mean(t: Tally) -> Floats:
    """The geometric mean of the rates of success among positives and among negatives."""
    return np.sqrt(recall(t).value * specificity(t).value)


@metric(
    "(g_mean + specificity × s) / (1 + s), where s is the share of negatives; 0 if TP = 0",
    title="adjusted G-mean",
    undefined=ONE_SIDED,
    pycm="AGM",
)
def adjusted_g_mean(t: Tally) -> Floats:
    """The geometric mean, drawn toward specificity the more negatives there are."""
    share = t.negatives / t.n
    mean = (g_mean(t) + specificity(t).value * share) / (1 + share)
    return np.where((t.tp > 0) | np.isnan(mean), mean, 0.0)


@metric("(1 + alpha (recall - specificity)) × recall × specificity", undefined=ONE_SIDED, pycm="IBA")
def index_of_balanced_accuracy(t: Tally, alpha: float = 1.0) -> Floats:
    """The squared geometric mean, raised where recall leads specificity."""
    return (1 + alpha * (recall(t).value - specificity(t).value)) * g_mean(t) ** 2


@metric(
    "accuracy - |specificity - recall| / (specificity + recall)",
    range=(-1, 1),
    undefined=f"{ONE_SIDED}, or no row is right",
    pycm="OP",
)
def balance_penalized_accuracy(t: Tally) -> Floats:
    """Accuracy, less a penalty for the gap between recall and specificity."""
    found, cleared = recall(t).value, specificity(t).value
    return (t.tp + t.tn) / t.n - np.abs(cleared - found) / (cleared + found)


@metric(
    "√(fpr² + fnr²)",
    title="ROC corner distance",
    range=(0, math.sqrt(2)),
    better="lower",
    undefined=ONE_SIDED,
    pycm="dInd",
)
def roc_corner_distance(t: Tally) -> Floats:
    """The distance from the perfect corner of the ROC plot."""
    return np.hypot(fpr(t).value, fnr(t).value)


@metric("1 - roc_corner_distance / √2", title="ROC corner similarity", undefined=ONE_SIDED, pycm="sInd")
def roc_corner_similarity(t: Tally) -> Floats:
    """Nearness to the perfect corner of the ROC plot."""
    return 1 - roc_corner_distance(t) / math.sqrt(2)


@metric("(TP - harm × FP) / n", range=(-math.inf, 1), pycm="NB")
def net_benefit(t: Tally, harm: float = 1.0) -> Floats:
    """True positives for each row, less false positives that each do `harm` times as much harm."""
    return (t.tp - harm * t.fp) / t.n
