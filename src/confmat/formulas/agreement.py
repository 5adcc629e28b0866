"""Agreement between actual and predicted over the whole table, raw or corrected for chance."""

import math
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

from confmat.arrays import Array
from confmat.errors import ConfmatError, one_of
from confmat.formulas.rates import recall
from confmat.formulas.registry import metric
from confmat.formulas.tally import Proportion, Tally
from confmat.messages import option
from confmat.typing import Floats

ONE_CLASS = "actual and predicted are all one and the same class"


@metric(
    "correct rows / n",
    scope="table",
    aliases=("acc",),
    twin="subset_accuracy",
    pycm="Overall ACC, ACC",
    sklearn="accuracy_score",
    caret="Accuracy",
)
def accuracy(t: Tally) -> Proportion:
    """The share of rows that were predicted right."""
    return Proportion(t.total(t.tp), t.size)


@metric(
    "1 - accuracy",
    scope="table",
    better="lower",
    aliases=("zero_one_loss", "misclassification_rate"),
    pycm="ERR",
    sklearn="zero_one_loss",
)
def error_rate(t: Tally) -> Proportion:
    """The share of rows that were not predicted right."""
    return Proportion(t.total(t.fn), t.size)


@metric(
    "the mean recall of the classes that occur",
    scope="table",
    pycm="AUC; AUNU and AUNP are its macro and weighted averages",
    sklearn="balanced_accuracy_score",
    caret="Balanced Accuracy",
)
def balanced_accuracy(t: Tally) -> Floats:
    """The accuracy that there would be if all classes were equally common."""
    occurs = t.positives > 0
    return t.total(np.where(occurs, recall(t).value, 0)) / t.total(occurs.astype(np.float64))


@metric(
    "the commonest class's rows / n",
    title="no-information rate",
    scope="table",
    better=None,
    additive=False,
    aliases=("nir",),
    pycm="NIR",
    caret="No Information Rate",
)
def no_information_rate(t: Tally) -> Proportion:
    """The accuracy of always giving the commonest answer."""
    return Proportion(t.positives.max(-1, initial=0), t.size)


def _covariance(t: Tally) -> Floats:
    """n × correct - Σ actual × predicted, in a form where large counts do not cancel."""
    return t.total(t.tp * (t.tn + t.unanswered_negatives) - t.fp * t.fn)


def _unanswered(t: Tally) -> Floats:
    return t.total(t.unanswered_positives + np.zeros_like(t.tp))


def _not_predicted(t: Tally) -> Floats:
    return t.fn + t.tn + t.unanswered_negatives


@metric(
    "(TP × TN - FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)), and Gorodkin's form for more classes",
    title="Matthews correlation",
    scope="table",
    range=(-1, 1),
    aliases=("matthews", "matthews_corrcoef", "phi"),
    undefined="the actual or the predicted labels are all one class",
    pycm="Overall MCC, MCC",
    sklearn="matthews_corrcoef",
)
def mcc(t: Tally) -> Floats:
    """The Matthews correlation between actual and predicted. Guessing gives 0."""
    # No answer is one more predicted class, which is never right.
    unanswered = _unanswered(t) * t.total(t.predicted_positives)
    predicted_spread = t.total(t.predicted_positives * _not_predicted(t)) + unanswered
    return np.clip(_covariance(t) / np.sqrt(t.total(t.positives * t.negatives) * predicted_spread), -1, 1)


@metric(
    "(accuracy - chance_agreement) / (1 - chance_agreement)",
    title="Cohen's kappa",
    scope="table",
    range=(-1, 1),
    aliases=("cohen_kappa", "cohens_kappa"),
    undefined=ONE_CLASS,
    pycm="Kappa, weighted_kappa",
    sklearn="cohen_kappa_score",
    caret="Kappa",
)
def kappa(t: Tally, weights: str | npt.ArrayLike | None = None) -> Floats:
    """Cohen's kappa: accuracy beyond chance. `weights` is "linear", "quadratic" or a matrix of penalties."""
    if weights is None:
        return _covariance(t) / t.total(t.positives * _not_predicted(t))
    if isinstance(weights, str):
        power = 1 if one_of("weights", weights, ("linear", "quadratic")) == "linear" else 2
        return _ordinal_kappa(t, power)
    penalties = np.asarray(weights, float)
    if penalties.shape != (t.classes, t.classes):
        raise ConfmatError(f"weights must be a {t.classes} × {t.classes} matrix, but has shape {penalties.shape}.")
    penalties = np.column_stack([penalties, penalties.max(1)])
    observed: Floats = t.cells.values @ penalties[t.cells.actual, t.cells.predicted]
    expected: Floats = ((t.positives @ penalties) * t.column_totals()).sum(-1)
    return 1 - observed * t.size / expected


def _ordinal_kappa(t: Tally, power: int) -> Floats:
    if t.positions is None:
        raise ConfmatError(
            "Text has no order to measure distance on.", f"Give {option('labels')} from lowest to highest."
        )
    if not t.classes:
        return t.size * np.nan
    places, actual, predicted = t.positions, t.positives, t.predicted_positives
    farthest = np.maximum(places - places[0], places[-1] - places) ** power  # the penalty for no answer
    rows, columns, values = t.cells
    distance = np.abs(places[rows] - places[np.minimum(columns, t.classes - 1)]) ** power
    observed: Floats = values @ np.where(columns == t.classes, farthest[rows], distance)
    # Chance disagreement, from running sums across the gaps between neighbours: no K × K matrix is needed.
    expected: Floats = (actual @ farthest) * _unanswered(t)
    for step in (1, -1):
        gaps = np.abs(np.diff(places[::step]))
        passed = actual[..., ::step].cumsum(-1)[..., :-1]
        reach = (passed * gaps).cumsum(-1)
        if power == 2:
            reach = (gaps * (2 * reach - passed * gaps)).cumsum(-1)
        expected = expected + (reach * predicted[..., ::step][..., 1:]).sum(-1)
    return 1 - observed * t.size / expected


@metric(
    'kappa with weights="linear"',
    title="linear kappa",
    scope="table",
    range=(-1, 1),
    additive=False,
    aliases=("linear_kappa",),
    undefined=ONE_CLASS,
)
def kappa_linear(t: Tally) -> Floats:
    """Kappa for ordered classes, where an error counts by its distance."""
    return _ordinal_kappa(t, 1)


@metric(
    'kappa with weights="quadratic"',
    title="quadratic kappa",
    scope="table",
    range=(-1, 1),
    additive=False,
    aliases=("quadratic_kappa", "qwk"),
    undefined=ONE_CLASS,
)
def kappa_quadratic(t: Tally) -> Floats:
    """Kappa for ordered classes, where an error counts by its squared distance."""
    return _ordinal_kappa(t, 2)


@metric("prevalence × detection_prevalence", better=None, pycm="RACC")
def chance_hit_rate(t: Tally) -> Floats:
    """The share of rows that would be true positives if predictions were shuffled."""
    return t.positives * t.predicted_positives / t.n**2


@metric("((prevalence + detection_prevalence) / 2)²", better=None, pycm="RACCU")
def pooled_chance_hit_rate(t: Tally) -> Floats:
    """The chance hit rate if both sides drew from one pooled mix of classes."""
    return ((t.positives + t.predicted_positives) / (2 * t.n)) ** 2


@metric("Σ chance_hit_rate", scope="table", better=None, pycm="Overall RACC")
def chance_agreement(t: Tally) -> Floats:
    """The accuracy to expect if predictions were shuffled."""
    return t.total(t.positives * t.predicted_positives) / t.size**2


@metric("Σ pooled_chance_hit_rate", scope="table", better=None, pycm="Overall RACCU")
def pooled_chance_agreement(t: Tally) -> Floats:
    """The accuracy to expect if both sides drew from one pooled mix of classes."""
    return t.total((t.positives + t.predicted_positives) ** 2) / (2 * t.size) ** 2


def _pooled_disagreement(t: Tally) -> Floats:
    """1 - pooled_chance_agreement, without the subtraction."""
    pooled, others = t.positives + t.predicted_positives, t.negatives + _not_predicted(t)
    return (t.total(pooled * others) + _unanswered(t) * t.total(pooled)) / (2 * t.size) ** 2


@metric(
    "(accuracy - pooled_chance_agreement) / (1 - pooled_chance_agreement)",
    title="Scott's pi",
    scope="table",
    range=(-1, 1),
    undefined=ONE_CLASS,
    pycm="Scott PI, Kappa Unbiased",
)
def scotts_pi(t: Tally) -> Floats:
    """Accuracy beyond chance, where chance uses the pooled mix of classes."""
    return 1 - error_rate(t).value / _pooled_disagreement(t)


@metric(
    "1 - (1 - scotts_pi) × (2 n - 1) / (2 n)",
    title="Krippendorff's alpha",
    scope="table",
    range=(-1, 1),
    undefined=ONE_CLASS,
    pycm="Krippendorff Alpha",
)
def krippendorff_alpha(t: Tally) -> Floats:
    """Scott's pi with a correction for small samples: Krippendorff's alpha for two raters and nominal classes."""
    return 1 - (1 - scotts_pi(t)) * (1 - 0.5 / (t.size * t.rows_per_unit))


@metric(
    "(accuracy - c) / (1 - c), where c = Σ π (1 - π) / (K - 1) over the pooled shares π",
    title="Gwet's AC1",
    scope="table",
    range=(-1, 1),
    undefined="there are no rows, or one class",
    pycm="Gwet AC1",
)
def gwet_ac1(t: Tally) -> Floats:
    """Accuracy beyond chance, by a measure of chance that stays small when one class dominates."""
    shares = np.sqrt(pooled_chance_hit_rate(t))
    return 1 - error_rate(t).value / (1 - t.total(shares * (1 - shares)) / (t.classes - 1))


@metric(
    "(K × accuracy - 1) / (K - 1)",
    title="Bennett's S",
    scope="table",
    range=(-1, 1),
    undefined="there are no rows, or one class",
    pycm="Bennett S",
)
def bennett_s(t: Tally) -> Floats:
    """Accuracy beyond picking a class uniformly at random."""
    return 1 - error_rate(t).value * t.classes / (t.classes - 1)


@metric("2 × accuracy - 1", title="PABAK", scope="table", range=(-1, 1), pycm="Kappa No Prevalence")
def pabak(t: Tally) -> Floats:
    """Kappa adjusted for prevalence and bias."""
    return 2 * accuracy(t).value - 1


@metric(
    "Σ TP² / Σ (actual rows × predicted rows)",
    title="Bangdiwala's B",
    scope="table",
    undefined="no class both occurs and is predicted",
    pycm="Bangdiwala B",
)
def bangdiwala_b(t: Tally) -> Floats:
    """The share of the agreement chart's rectangles that exact agreement fills."""
    return t.total(t.tp**2) / t.total(t.positives * t.predicted_positives)


@metric(
    "kappa, with chance taken from the hard rows' mix of classes, found by iteration",
    title="Aickin's alpha",
    scope="table",
    range=(-math.inf, 1),
    additive=False,
    undefined="no class both occurs and is predicted, or all rows are one class",
    pycm="aickin_alpha",
)
def aickin_alpha(t: Tally) -> Floats:
    """The share of rows that agree for a cause, in a model where the rest agree only by chance."""
    actual, predicted = t.positives / t.n, t.predicted_positives / t.n
    hard_actual, hard_predicted, alpha = actual, predicted, np.zeros(1)
    for _ in range(200):
        chance = (hard_actual * hard_predicted).sum(-1, keepdims=True)
        previous, alpha = alpha, 1 - error_rate(t).value[..., None] / (1 - chance)
        if not (np.abs(alpha - previous) > 1e-10).any():
            break
        hard_predicted = np.where(predicted > 0, predicted / (1 - alpha + alpha * hard_actual / chance), 0)
        hard_actual = np.where(actual > 0, actual / (1 - alpha + alpha * hard_predicted / chance), 0)
    return alpha[..., 0]


@metric("Σ cell × its cost / n", scope="table", range=(-math.inf, math.inf), better="lower", additive=False)
def expected_cost(t: Tally, cost: Callable[[Array, Array], Floats] | None = None) -> Floats:
    """The mean cost of a row. `cost` is a matrix, `{(actual, predicted): cost}` or `{"fp": 5, "fn": 100}`."""
    rows, columns, values = t.cells
    costs: Floats = cost(rows, columns) if cost else (rows != columns).astype(np.float64)
    return values @ costs / t.size
