"""Scores: how well they rank, and how well they serve as probabilities."""

import math

import numpy as np
import numpy.typing as npt

from confmat.arrays import Array, sum_by
from confmat.errors import ConfmatError, shown
from confmat.formulas.diagnostic import ONE_SIDED, youden_j
from confmat.formulas.ranking import EPSILON, Forecasts, Ranked, Ranking, Run, check_probabilities
from confmat.formulas.rates import NEVER_OCCURS, fpr, recall
from confmat.formulas.registry import metric
from confmat.typing import Floats


@metric(
    "P(a positive outscores a negative) + P(a tie) / 2",
    title="ROC AUC",
    scope="ranking",
    aliases=("auc", "auroc"),
    undefined=ONE_SIDED,
    sklearn="roc_auc_score",
)
def roc_auc(r: Ranking, max_fpr: float = 1.0) -> Ranked:
    """The area under the ROC curve. With `max_fpr`, the area up to there, rescaled so that guessing gives 0.5."""
    if not 0 < max_fpr <= 1:
        raise ConfmatError(f"max_fpr must be above 0 and at most 1, but is {max_fpr}.")
    if max_fpr < 1:
        return _rescaled(partial_roc_area(r, max_fpr), max_fpr)
    positives, negatives = r.positives, r.negatives
    wins = r.positives_wins
    area = np.minimum(positives.weigh(wins) / (2 * positives.total * negatives.total), 1)

    def influence() -> tuple[Array, Array]:
        losses = 1 - r.negatives_wins / (2 * positives.total)
        return (wins / (2 * negatives.total) - area) / positives.total, (losses - area) / negatives.total

    return Ranked(area, influence)


def _rescaled(partial: Ranked, max_fpr: float) -> Ranked:
    chance = max_fpr**2 / 2
    scale = 0.5 / (max_fpr - chance)

    def influence() -> tuple[Array, Array]:
        of_positives, of_negatives = partial.influence()
        return scale * of_positives, scale * of_negatives

    return Ranked((1 + (partial.value - chance) / (max_fpr - chance)) / 2, influence, is_smooth=False)


def _undefined(r: Ranking) -> Ranked:
    return Ranked(np.float64("nan"), lambda: (r.positives.each * np.nan, r.negatives.each * np.nan))


@metric(
    "∫ recall d(fpr), from 0 to max_fpr",
    title="partial ROC area",
    scope="ranking",
    aliases=("partial_auc",),
    undefined=ONE_SIDED,
)
def partial_roc_area(r: Ranking, max_fpr: float = 0.1) -> Ranked:
    """The plain area under the ROC curve up to a false positive rate, with no rescaling."""
    if not 0 < max_fpr <= 1:
        raise ConfmatError(f"max_fpr must be above 0 and at most 1, but is {max_fpr}.")
    if not r.positives.total or not r.negatives.total:
        return _undefined(r)
    t = r.tally(*r.steps[1:])
    across, up = np.append(0, fpr(t).value), np.append(0, recall(t).value)
    inside = across.searchsorted(max_fpr, "right")
    edge = np.interp(max_fpr, across[inside - 1 : inside + 1], up[inside - 1 : inside + 1])
    area = np.float64(np.trapezoid(np.append(up[:inside], edge), np.append(across[:inside], max_fpr)))

    def influence() -> tuple[Array, Array]:
        # A positive adds the stretch from its own false positive rate to max_fpr. Ties spread that rate evenly.
        positives, negatives = r.positives, r.negatives
        last, first = (negatives.beyond(count) / negatives.total for count in r.among_negatives)
        within = np.where(last > first, np.clip((max_fpr - first) / (last - first), 0, 1), first < max_fpr)
        rates = within * (first + within * (last - first) / 2)
        lower, tied = (np.append(0, (positives.each * each).cumsum()) for each in (within, within**2 / 2))
        below, reached = r.among_positives
        lost = lower[below] + tied[reached] - tied[below] - positives.weigh(rates)
        return (within * max_fpr - rates - area) / positives.total, -lost / (positives.total * negatives.total)

    return Ranked(area, influence, is_smooth=False)


@metric(
    "Σ precision × the rise in recall, over thresholds",
    scope="ranking",
    aliases=("ap",),
    undefined=NEVER_OCCURS,
    sklearn="average_precision_score",
)
def average_precision(r: Ranking) -> Ranked:
    """The mean precision at the thresholds where positives are found: the area under the precision-recall steps."""
    positives, negatives = r.positives, r.negatives
    found = positives.beyond(np.arange(len(positives.scores)))
    flagged = found + negatives.beyond(r.among_negatives[0])
    flagged = flagged if positives.weights is None else np.where(flagged > 0, flagged, 1)
    precision = found / flagged
    mean = np.minimum(positives.weigh(precision) / positives.total, 1)

    def influence() -> tuple[Array, Array]:
        # A new row changes the precision of every positive at or below its score.
        gain = (positives.each * (1 - precision) / flagged).cumsum()
        loss = np.append(0, (positives.each * precision / flagged).cumsum())
        reached = r.among_positives[1]
        return (precision + gain - mean) / positives.total, -loss[reached] / positives.total

    def fall(weight: float) -> Array:
        lost: Array = (positives.each * precision * weight / (flagged + weight)).cumsum()
        return lost / positives.total

    return Ranked(mean, influence, lambda: (1 - precision) / flagged / positives.total, fall=fall)


_CLEAR = 3  # a gap of so many times its noise is taken as real
_KOLMOGOROV_MEAN = math.sqrt(math.pi / 2) * math.log(2)  # of the widest gap between two samples of one population


@metric(
    "max |recall - fpr| over thresholds",
    title="Kolmogorov-Smirnov statistic",
    scope="ranking",
    aliases=("kolmogorov_smirnov", "ks_statistic"),
    undefined=ONE_SIDED,
)
def ks(r: Ranking) -> Ranked:
    """The largest gap between the positives' and the negatives' distributions of scores."""
    gaps = youden_j(r.tally(*r.steps[1:]))
    if not len(gaps):
        return _undefined(r)
    widest = np.abs(gaps).argmax()
    value = abs(gaps[widest])

    def share_flagged(run: Run) -> Array:
        is_flagged = run.scores >= r.steps[0][widest]
        moves: Array = np.sign(gaps[widest]) * (is_flagged - run.weigh(is_flagged) / run.total) / run.total
        return moves

    def noise(row_weights: Array) -> float:
        by_chance = _KOLMOGOROV_MEAN * math.sqrt(row_weights @ [1 / r.positives.total, 1 / r.negatives.total])
        # The less the two classes overlap, the less room there is for chance to widen the gap.
        return by_chance * (1 - value) if value < _CLEAR * by_chance else 0.0

    def influence() -> tuple[Array, Array]:
        return share_flagged(r.positives), -share_flagged(r.negatives)

    return Ranked(value, influence, noise=noise, is_smooth=False)


MOST_BINS = 1_000_000


def bins_of(run: Run, bins: int) -> Array:
    """Each score's bin, among so many of equal width, each closed at its top."""
    ends = run.scores.astype(float, copy=False).searchsorted(np.arange(1, bins) / bins, "right")
    return np.repeat(np.arange(bins), np.diff(ends, prepend=0, append=len(run.scores)))


def reliability(r: Ranking, bins: int) -> tuple[Array, Array, Array]:
    """For each bin: all weight, the positives' weight, and the summed score."""
    if not isinstance(bins, int) or not 1 <= bins <= MOST_BINS:
        raise ConfmatError(f"bins must be a whole number from 1 to {MOST_BINS:,}, but is {shown(bins)}.")
    weights, scores = [], []
    for run in (r.positives, r.negatives):
        check_probabilities(run.scores[:: max(len(run.scores) - 1, 1)])
        place = bins_of(run, bins)
        weights.append(sum_by(place, run.each, bins))
        scores.append(sum_by(place, run.each * run.scores.clip(0, 1), bins))
    return weights[0] + weights[1], weights[0], scores[0] + scores[1]


@metric(
    "Σ |positives - summed score| / n, over bins of equal width",
    scope="ranking",
    better="lower",
    aliases=("ece", "expected_calibration_error"),
)
def calibration_error(r: Ranking, bins: int = 10) -> Ranked:
    """The mean gap between the probability given and the share that turned out positive."""
    weight, observed, expected = reliability(r, bins)
    error = np.abs(observed - expected).sum() / weight.sum()

    def moves(run: Run, outcome: int) -> Array:
        residuals = np.sign(observed - expected)[bins_of(run, bins)] * (outcome - run.scores.astype(float).clip(0, 1))
        influence: Array = (residuals - error) / weight.sum()
        return influence

    def noise(row_weights: Array) -> float:
        # A bin whose scores are right still shows a gap.
        spread = np.sqrt(row_weights.max() * np.nan_to_num(expected * (1 - expected / weight)).clip(0))
        return float(math.sqrt(2 / math.pi) * spread[abs(observed - expected) < _CLEAR * spread].sum() / weight.sum())

    return Ranked(error, lambda: (moves(r.positives, 1), moves(r.negatives, 0)), noise=noise, is_smooth=False)


def _checked(f: Forecasts) -> Forecasts:
    check_probabilities(f.scores)
    sums = np.einsum("ij->i", f.matrix)
    if (strays := sums[np.abs(sums - 1) > 0.05]).size:
        raise ConfmatError(f"This metric needs each row's probabilities to add up to 1, but one gives {strays[0]:.4g}.")
    return f


def surprise(f: Forecasts, epsilon: float = EPSILON) -> Floats:
    own: Floats = f.own.astype(float, copy=False).clip(epsilon, 1 - epsilon)
    return -np.log(own)


def squared_error(f: Forecasts) -> Floats:
    if f.scores.ndim == 1:
        own: Floats = f.own.clip(0, 1)
        return 2 * (1 - own) ** 2
    errors = f.scores.astype(float, order="C").clip(0, 1)
    errors.ravel()[np.arange(len(f.actual)) * f.classes + f.actual] -= 1
    sums: Floats = np.einsum("ij,ij->i", errors, errors)
    return sums


@metric(
    "mean of -ln(the probability given to the actual class)",
    scope="forecast",
    range=(0, math.inf),
    better="lower",
    aliases=("logloss",),
    pycm="log_loss",
    sklearn="log_loss",
)
def log_loss(f: Forecasts) -> Floats:
    """The mean surprise at the actual class. Confident errors cost most."""
    return surprise(_checked(f))


@metric(
    "mean of (probability - outcome)², summed over classes where there are more than two",
    title="Brier score",
    scope="forecast",
    range=(0, 2),
    better="lower",
    aliases=("brier_score",),
    pycm="brier_score",
    sklearn="brier_score_loss",
)
def brier(f: Forecasts) -> Floats:
    """The mean squared error of the probabilities."""
    return squared_error(_checked(f)) / (2 if f.classes == 2 else 1)


def _count(flags: Array) -> npt.NDArray[np.int32]:
    # Several times quicker than sum on short rows.
    counts: npt.NDArray[np.int32] = np.einsum("ij->i", flags, dtype=np.int32)
    return counts


def places_behind(f: Forecasts) -> Array:
    """How many classes come before each row's actual one, if ties go to the later column."""
    own, scores = f.own[:, None], f.matrix
    return _count((scores > own) | ((scores == own) & (np.arange(f.classes) > f.actual[:, None])))


@metric(
    "rows whose actual class is among the k highest scores / n",
    title="top-k accuracy",
    scope="forecast",
    aliases=("top_k",),
    sklearn="top_k_accuracy_score",
)
def top_k_accuracy(f: Forecasts, k: int = 1) -> Floats:
    """The share of rows whose actual class is among the `k` best. Tied classes share the credit."""
    if not isinstance(k, int) or k < 1:
        raise ConfmatError(f"k must be a whole number from 1 up, but is {k}.")
    scores = f.matrix
    own = Forecasts(f.actual, scores).own[:, None]
    return np.clip((k - _count(scores > own)) / _count(scores == own), 0, 1)
