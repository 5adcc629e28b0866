"""Information: entropies of the table and its margins, in bits."""

import math

import numpy as np

from confmat.arrays import sum_by
from confmat.formulas.overlap import NEITHER
from confmat.formulas.registry import metric
from confmat.formulas.tally import Tally
from confmat.typing import Floats

BITS = (0, math.inf)


def _surprise(shares: Floats, believed: Floats | None = None) -> Floats:
    """-share × log2(believed), which is 0 for a share of 0."""
    return np.where(shares == 0, 0, -shares * np.log2(shares if believed is None else believed))


def _entropy(t: Tally, counts: Floats) -> Floats:
    bits: Floats = _surprise(counts / t.size[..., None]).sum(-1)
    return bits * (t.size / t.size)


@metric(
    "-Σ p log2 p over the actual classes' shares",
    scope="table",
    range=BITS,
    better=None,
    additive=False,
    pycm="Reference Entropy",
)
def actual_entropy(t: Tally) -> Floats:
    """The uncertainty about the actual class before any prediction."""
    return _entropy(t, t.positives)


@metric(
    "-Σ p log2 p over the predicted classes' shares",
    scope="table",
    range=BITS,
    better=None,
    additive=False,
    pycm="Response Entropy",
)
def predicted_entropy(t: Tally) -> Floats:
    """The variety of the predictions."""
    return _entropy(t, t.column_totals())


@metric(
    "-Σ p log2 p over the cells' shares", scope="table", range=BITS, better=None, additive=False, pycm="Joint Entropy"
)
def joint_entropy(t: Tally) -> Floats:
    """The uncertainty about a row's cell."""
    return _entropy(t, t.cells.values)


@metric(
    "joint_entropy - actual_entropy",
    scope="table",
    range=BITS,
    better="lower",
    additive=False,
    pycm="Conditional Entropy",
)
def conditional_entropy(t: Tally) -> Floats:
    """The uncertainty about the prediction once the actual class is known."""
    return np.maximum(joint_entropy(t) - actual_entropy(t), 0)


@metric(
    "predicted_entropy - conditional_entropy",
    scope="table",
    range=BITS,
    additive=False,
    pycm="Mutual Information",
    sklearn="mutual_info_score, in nats",
)
def mutual_information(t: Tally) -> Floats:
    """The bits that a prediction gives about the actual class."""
    return np.maximum(predicted_entropy(t) - conditional_entropy(t), 0)


@metric(
    "mutual_information / actual_entropy",
    scope="table",
    additive=False,
    aliases=("relative_classifier_information",),
    undefined="the actual labels are all one class",
    pycm="RCI",
    sklearn="homogeneity_score",
)
def uncertainty_coefficient(t: Tally) -> Floats:
    """The share of the uncertainty about the actual class that a prediction removes."""
    return np.minimum(mutual_information(t), actual_entropy(t)) / actual_entropy(t)


@metric("-Σ actual share × log2(predicted share)", scope="table", range=BITS, better=None, pycm="Cross Entropy")
def class_mix_cross_entropy(t: Tally) -> Floats:
    """The cross entropy of the predicted mix of classes against the actual mix. For scores, see log_loss."""
    return t.total(_surprise(t.positives / t.n, t.predicted_positives / t.n)) * (t.size / t.size)


@metric(
    "class_mix_cross_entropy - actual_entropy",
    scope="table",
    range=BITS,
    better="lower",
    additive=False,
    aliases=("kl_divergence",),
    pycm="KL Divergence",
)
def class_mix_divergence(t: Tally) -> Floats:
    """The Kullback-Leibler divergence of the predicted mix of classes from the actual mix."""
    return np.maximum(class_mix_cross_entropy(t) - actual_entropy(t), 0)


def _spread_of_errors(t: Tally, involved: Floats) -> Floats:
    rows, columns, values = t.cells
    wrong = rows != columns
    answered = wrong & (columns < t.classes)
    spread = sum(
        sum_by(side[kept], _surprise(values[..., kept] / involved[..., side[kept]]), t.classes)
        for side, kept in ((rows, wrong), (columns, answered))
    )
    scaled: Floats = spread / np.log2(max(2 * (t.classes - 1), 1))
    return scaled * (involved / involved)


@metric(
    "-Σ p log p over the class's errors, as shares of its row and column totals, to base 2 (K - 1)",
    range=BITS,
    better="lower",
    additive=False,
    undefined=NEITHER,
    pycm="CEN",
)
def confusion_entropy(t: Tally) -> Floats:
    """How widely the errors that touch a class are spread over the others."""
    return _spread_of_errors(t, t.positives + t.predicted_positives)


@metric(
    "confusion_entropy with the true positives counted once",
    range=BITS,
    better="lower",
    additive=False,
    undefined=NEITHER,
    pycm="MCEN",
)
def modified_confusion_entropy(t: Tally) -> Floats:
    """Delgado and Núñez-González's form of confusion entropy."""
    return _spread_of_errors(t, t.positives + t.fp)


@metric(
    "Σ confusion_entropy × (row total + column total) / (2 n)",
    scope="table",
    range=BITS,
    better="lower",
    additive=False,
    pycm="Overall CEN",
)
def overall_confusion_entropy(t: Tally) -> Floats:
    """The classes' confusion entropies, weighted by the rows that each touches."""
    involved = t.positives + t.predicted_positives
    return t.total(np.where(involved > 0, confusion_entropy(t) * involved, 0)) / (2 * t.size)


@metric(
    "Σ modified_confusion_entropy × (TP + FP + FN) / (2 n - correct rows); over 2 n for two classes",
    scope="table",
    range=BITS,
    better="lower",
    additive=False,
    pycm="Overall MCEN",
)
def overall_modified_confusion_entropy(t: Tally) -> Floats:
    """The classes' modified confusion entropies, weighted by the rows that each touches."""
    involved = t.positives + t.fp
    weighted = t.total(np.where(involved > 0, modified_confusion_entropy(t) * involved, 0))
    if t.classes > 2:
        return weighted / (2 * t.size - t.total(t.tp))
    return weighted / (2 * t.size)
