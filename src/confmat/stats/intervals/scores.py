"""Which interval a metric of scores gets."""

import math
from typing import NamedTuple

from confmat import refusals
from confmat.arrays import Array, quietly
from confmat.formulas.scores import reliability
from confmat.formulas.tally import Proportion
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import binomial, influence, means, resampling
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring

_DRAWS_FOR_VARIANCE = 200
_BIAS_MULTIPLE = 3


def check_method(query: Query, method: str | None) -> None:
    is_whole_auc = query.metric.name == "roc_auc" and query.parameters.get("max_fpr", 1) >= 1
    if method in ("wilson", "exact", "log") or (method == "delong" and not is_whole_auc):
        raise refusals.unfit_method(str(method), query.metric.name, query.average)


def estimate(scoring: Scoring, query: Query, confidence: float = 0.95, method: str | None = None) -> Interval:
    check_method(query, method)
    value, limits = scoring.value(query), query.metric.range
    if not math.isfinite(value) or not scoring.class_weights.any():
        return Intervals.bare(value).at()
    with quietly():
        if method == "bootstrap":
            drawn = value + influence.drawn_errors([scoring], query, resampling.DRAWS)
            return Intervals.bounded(
                value, *resampling.percentiles(drawn, confidence), "bayesian bootstrap", limits
            ).at()
        rows, variance = _scarcest_rows(scoring, query), influence.variance([scoring], query)
        if variance is not None:
            bias = 0.0 if method else _bias(scoring, query)
        elif method:
            raise refusals.unfit_method(method, query.metric.name, query.average)
        else:
            errors = influence.drawn_errors([scoring], query, _DRAWS_FOR_VARIANCE)
            # A maximum or an absolute gap comes out too high in a sample, and by more than the draws show.
            variance, bias = float(errors.var()), _BIAS_MULTIPLE * max(errors.mean(), 0) + 0.5 / rows
        found = means.mean_interval(value, variance, rows, limits, confidence, method)
        return Intervals.bounded(value, found.low - bias, found.high, found.method, limits).at()


def _bias(scoring: Scoring, query: Query) -> float:
    """How far the positives raise the value by being counted in their own terms."""
    bias = 0.0
    for piece in scoring.pieces(query) if query.metric.scope == "ranking" else ():
        if (bias_terms := piece.result(query).bias_terms) is None:
            break
        positives = piece.ranking.map(lambda ranking: ranking.positives.each)
        own_weights = scoring.design.row_weight(positives) * piece.positives_scale
        bias += piece.share * float(positives.seen @ (own_weights * bias_terms()))
    return bias


def _scarcest_rows(scoring: Scoring, query: Query) -> float:
    if query.metric.scope == "forecast" or query.average:
        return means.effective_rows(scoring.design)
    rows = influence.class_rows(scoring, next(scoring.pieces(query)))
    return float(rows[rows > 0].min())


class Calibration(NamedTuple):
    """For each bin that has rows."""

    places: Array
    weights: Array
    mean_scores: Array
    observed: Intervals  # the share of positives


def calibration(scoring: Scoring, bins: int, confidence: float) -> Calibration:
    sums = scoring.ranking.map(lambda ranking: reliability(ranking, bins))
    weights, _, summed_scores = sums.seen
    used = weights.nonzero()[0]
    share = sums.map(lambda each: Proportion(part=each[1][used], whole=each[0][used]))
    with quietly():
        low, high = binomial.bounds(*scoring.design.effective_counts(share), confidence)
    observed = Intervals.bounded(share.seen.value, low, high, binomial.DEFAULT, (0, 1))
    return Calibration(used, weights[used], summed_scores[used] / weights[used], observed)
