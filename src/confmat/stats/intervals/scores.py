"""Intervals and paired differences for metrics on scores, from each row's influence on the value."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.stats.differences import squared_and_added
from confmat.stats.interval import Estimate, Estimates
from confmat.stats.intervals import binomial
from confmat.stats.intervals import labels as intervals
from confmat.stats.intervals import resampling as draws
from confmat.stats.samples.labelled import typical
from confmat.stats.samples.scored import ScoreQuery, Scoring
from confmat.tables.weights import Weights

_CELLS_FOR_DRAWS = 2000  # of each class
_DRAWS_FOR_VARIANCE = 200
_BIAS_MULTIPLE = 3


def _checked(query: ScoreQuery, confidence: float, method: str | None) -> str | None:
    method = intervals.checked_method(method, confidence)
    if method in ("wilson", "exact", "log") or (
        method == "delong" and (query.metric.name != "roc_auc" or query.parameters.get("max_fpr", 1) < 1)
    ):
        raise intervals.unfit(str(method), query)
    return method


def estimate(scoring: Scoring, query: ScoreQuery, confidence: float = 0.95, method: str | None = None) -> Estimate:
    method = _checked(query, confidence, method)
    value, limits = scoring.value(query), query.metric.range
    if not math.isfinite(value) or not scoring.class_weights.any():
        return Estimates.bare(value).at()
    with quietly():
        rows = _scarcest(scoring, query)
        variance = None if method == "bootstrap" else _variance([scoring], query)
        if variance is not None:
            bias = 0.0 if method else _bias(scoring, query)
        elif method not in (None, "bootstrap"):
            raise intervals.unfit(str(method), query)
        else:
            errors = _drawn_errors([scoring], query, draws.DRAWS if method else _DRAWS_FOR_VARIANCE)
            if method:
                return Estimates.bounded(
                    value, *draws.percentiles(value + errors, confidence), "bayesian bootstrap", limits
                ).at()
            # A maximum or an absolute gap comes out too high in a sample, and by more than the draws show.
            variance, bias = float(errors.var()), _BIAS_MULTIPLE * max(errors.mean(), 0) + 0.5 / rows
        found = intervals.mean_interval(value, variance, rows, limits, confidence, method)
        return Estimates.bounded(value, found.low - bias, found.high, found.method, limits).at()


def _bias(scoring: Scoring, query: ScoreQuery) -> float:
    bias = 0.0
    for piece in scoring.pieces(query) if query.metric.scope == "ranking" else ():
        if (bias_terms := scoring.ranked(query, piece).bias_terms) is None:
            break
        bias += piece.share * float(piece.rankings.squares.positives.weigh(bias_terms()))
    return bias


def difference(
    models: Sequence[Scoring], query: ScoreQuery, confidence: float = 0.95, method: str | None = None
) -> Estimate:
    """The second model's value less the first's. For ROC AUC this is DeLong's paired test."""
    method = _checked(query, confidence, method)
    value, limits = models[1].value(query) - models[0].value(query), query.metric.range_of_differences
    if math.isnan(value):
        return Estimates.bare(value).at(p_value=math.nan)
    with quietly():
        variance = None if method == "bootstrap" else _variance(models, query)
        name = "bayesian bootstrap" if variance is None else "delong" if query.metric.name == "roc_auc" else "delta"
        error = math.sqrt(float(_drawn_errors(models, query, draws.DRAWS // 2).var()) if variance is None else variance)
    if error < 1e-12:  # the models agree on these rows, which does not show that they always would
        return squared_and_added(
            estimate(models[0], query, confidence), estimate(models[1], query, confidence), confidence, limits
        )
    reach = binomial.z_score(confidence) * error
    return Estimates.bounded(value, value - reach, value + reach, name, limits).at(
        p_value=binomial.normal_p_value(value, error)
    )


def _scarcest(scoring: Scoring, query: ScoreQuery) -> float:
    mass = scoring.cells.mass
    if query.metric.scope == "forecast" or query.average:
        return float(mass.value.sum(dtype=float) ** 2 / mass.squares.sum())
    return min(rows for rows in next(scoring.pieces(query)).rankings.class_rows() if rows)


def _variance(models: Sequence[Scoring], query: ScoreQuery) -> float | None:
    """Of one model's value or of two models' difference. None if the formula gives no influence."""
    scoring, mass = models[0], models[0].cells.mass
    if query.metric.scope == "forecast":
        return intervals.weighted_mean(
            _signed(models, lambda model: model.row_values(query)), mass.value.astype(float), mass.squares
        )[1]
    piece = next(scoring.pieces(query))
    if (influence := scoring.ranked(query, piece).influence) is None:
        return None
    # DeLong takes each class's sample variance, with n - 1.
    corrections = [rows / (rows - 1) if rows > 1 else 1 for rows in piece.rankings.class_rows()]
    if len(models) == 1 and not query.average:
        squares = piece.rankings.squares
        sides = zip((squares.positives, squares.negatives), influence(), corrections)
        return float(sum(run.weigh(moves**2) * correction for run, moves, correction in sides))
    moves = _signed(models, lambda model: _row_influence(model, query))
    return float(mass.squares @ (moves**2 * (1 if query.average else np.where(piece.is_positive, *corrections))))


def _signed(models: Sequence[Scoring], of: Callable[[Scoring], Array]) -> Array:
    return of(models[0]) if len(models) == 1 else of(models[1]) - of(models[0])


def _row_influence(scoring: Scoring, query: ScoreQuery) -> Array:
    total = np.zeros(len(scoring.cells))
    for piece in scoring.pieces(query):
        influence, ranking = scoring.ranked(query, piece).influence, piece.rankings.weights
        assert influence
        moves = np.empty(len(piece.scores))
        for rows, run, by_score in zip(
            (piece.is_positive, ~piece.is_positive), (ranking.positives, ranking.negatives), influence()
        ):
            places = rows.nonzero()[0]
            places = places[piece.scores[places].argsort()]
            moves[places] = by_score[run.locate(piece.scores[places])[0]]
        total += piece.share * np.nan_to_num(moves * piece.scale).reshape(len(total), -1).sum(1)
    if query.one_vs_one:  # each class's total weight is held fixed
        actual = scoring.grid.codes("actual")
        total -= np.nan_to_num(
            sum_by(actual, total * scoring.cells.mass.value, scoring.grid.size) / scoring.class_weights
        )[actual]
    return total


def _drawn_errors(models: Sequence[Scoring], query: ScoreQuery, count: int) -> Array:
    """How the value moves under random weights. A large class is thinned, and its rows moved the less."""
    rng, cells = draws.generator(), models[0].cells
    strata = models[0].grid.codes("actual")
    chance = np.minimum(_CELLS_FOR_DRAWS / np.bincount(strata), 1)[strata]
    kept = (rng.random(len(cells)) < chance).nonzero()[0]
    thinned, mass = [model.subset(kept) for model in models], cells.mass.take(kept)
    weights = mass.value / chance[kept]
    rows = draws.steady(np.maximum(weights / typical(mass.value, mass.squares, 1.0), 1e-9))

    def value(weights: Array) -> Array:
        return _signed(thinned, lambda model: np.array(model.value(query, Weights(mass.rows, weights, weights))))

    return np.array([value(weights * rng.standard_gamma(rows) / rows) for _ in range(count)]) - value(weights)
