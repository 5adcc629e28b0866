"""Rates: the shares of a row, a column or the whole that one class's counts make up."""

import math

import numpy as np

from confmat.formulas.registry import metric
from confmat.formulas.tally import Proportion, Tally
from confmat.typing import Floats

NEVER_OCCURS = "the class never occurs"
NO_OTHER = "no other class occurs"
NEVER_PREDICTED = "the class is never predicted"
ALWAYS_PREDICTED = "no other class is predicted"


@metric(
    "TP / (TP + FN)",
    aliases=("sensitivity", "tpr", "true_positive_rate", "hit_rate"),
    undefined=NEVER_OCCURS,
    pycm="TPR",
    sklearn="recall_score",
    caret="Sensitivity",
)
def recall(t: Tally) -> Proportion:
    """The share of actual positives that were found."""
    return Proportion(t.tp, t.positives)


@metric(
    "TN / (TN + FP)",
    aliases=("tnr", "true_negative_rate", "selectivity"),
    undefined=NO_OTHER,
    pycm="TNR",
    caret="Specificity",
)
def specificity(t: Tally) -> Proportion:
    """The share of actual negatives that were cleared."""
    return Proportion(t.tn, t.negatives)


@metric(
    "TP / (TP + FP)",
    aliases=("ppv", "positive_predictive_value"),
    undefined=NEVER_PREDICTED,
    pycm="PPV",
    sklearn="precision_score",
    caret="Pos Pred Value",
)
def precision(t: Tally) -> Proportion:
    """The share of positive predictions that were right."""
    return Proportion(t.tp, t.predicted_positives)


@metric(
    "TN / (TN + FN)",
    title="negative predictive value",
    aliases=("negative_predictive_value",),
    undefined=ALWAYS_PREDICTED,
    pycm="NPV",
    caret="Neg Pred Value",
)
def npv(t: Tally) -> Proportion:
    """The share of negative predictions that were right."""
    return Proportion(t.tn, t.predicted_negatives)


@metric(
    "1 - specificity",
    title="false positive rate",
    aliases=("false_positive_rate", "fall_out"),
    better="lower",
    undefined=NO_OTHER,
    pycm="FPR",
)
def fpr(t: Tally) -> Proportion:
    """The share of actual negatives that were not cleared: the rate of type 1 errors."""
    return Proportion(t.uncleared, t.negatives)


@metric(
    "1 - recall",
    title="false negative rate",
    aliases=("false_negative_rate", "miss_rate"),
    better="lower",
    undefined=NEVER_OCCURS,
    pycm="FNR",
)
def fnr(t: Tally) -> Proportion:
    """The share of actual positives that were missed: the rate of type 2 errors."""
    return Proportion(t.fn, t.positives)


@metric(
    "FP / (TP + FP)",
    title="false discovery rate",
    aliases=("false_discovery_rate",),
    better="lower",
    undefined=NEVER_PREDICTED,
    pycm="FDR",
)
def fdr(t: Tally) -> Proportion:
    """The share of positive predictions that were wrong."""
    return Proportion(t.fp, t.predicted_positives)


@metric("FN / (TN + FN)", aliases=("for",), better="lower", undefined=ALWAYS_PREDICTED, pycm="FOR")
def false_omission_rate(t: Tally) -> Proportion:
    """The share of negative predictions that were wrong."""
    return Proportion(t.answered_fn, t.predicted_negatives)


@metric("(TP + FN) / n", aliases=("base_rate",), better=None, pycm="PRE", caret="Prevalence")
def prevalence(t: Tally) -> Proportion:
    """The share of rows that are actually positive."""
    return Proportion(t.positives, t.n)


@metric("TP / n", caret="Detection Rate")
def detection_rate(t: Tally) -> Proportion:
    """The share of rows that are positive and were found."""
    return Proportion(t.tp, t.n)


@metric(
    "(TP + FP) / n",
    title="share flagged",
    aliases=("flagged", "selection_rate", "predicted_positive_rate"),
    better=None,
    pycm="TOPR",
    caret="Detection Prevalence",
)
def detection_prevalence(t: Tally) -> Proportion:
    """The share of rows that were flagged as positive."""
    return Proportion(t.predicted_positives, t.n)


@metric("TP + FP", range=(0, math.inf), better=None, undefined="never", has_interval=False)
def alerts(t: Tally) -> Floats:
    """The number of rows that were flagged as positive."""
    return t.predicted_positives


@metric(
    "rows with FP + FN = 0, over all rows",
    title="exact match",
    scope="row",
    aliases=("exact_match",),
    twin="accuracy",
    sklearn="accuracy_score",
)
def subset_accuracy(t: Tally) -> Proportion:
    """The share of rows whose set of tags is exactly right."""
    return Proportion((t.fn + t.uncleared == 0).astype(np.float64), (t.n >= 0).astype(np.float64))


@metric(
    "(FP + FN) / (rows × tags)",
    title="Hamming loss",
    scope="row",
    better="lower",
    twin="error_rate",
    pycm="Hamming Loss",
    sklearn="hamming_loss",
)
def hamming_loss(t: Tally) -> Proportion:
    """The share of all decisions, one for each row and tag, that were wrong."""
    return Proportion(t.fn + t.uncleared, t.n)
