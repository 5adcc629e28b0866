"""The second model's value less the first's, for scores of the same rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confmat.arrays import Array, quietly
from confmat.stats.designs.rows import EffectiveRows
from confmat.stats.differences.unpaired import squared_and_added
from confmat.stats.interval import Interval, Intervals, hull
from confmat.stats.intervals import means, scores
from confmat.stats.intervals.influence import Influence, signed
from confmat.stats.query import Query
from confmat.stats.samples.pieces import Piece
from confmat.stats.samples.scored import Scoring


def difference(models: Sequence[Scoring], query: Query, confidence: float, method: str | None) -> Interval:
    scores.check_method(query, method)
    value, design = models[1].value(query) - models[0].value(query), models[0].design
    if math.isnan(value) or not design.has_intervals or not design.cells.seen.any():
        return Intervals.bare(value).at(p_value=math.nan)
    influence, limits = Influence(models, query), query.metric.range_of_differences
    with quietly():
        if method:
            found = scores.by_method(influence, value, confidence, method)
        else:
            found = _adjusted(influence, value, confidence)
    # Two models that agree on these rows need not always agree.
    if not method and found.high - found.low < 1e-12:
        before, after = (scores.estimate(model, query, confidence) for model in models)
        found = squared_and_added(before, after, confidence, limits)
    return replace(found, method=design.named(found.method)).within(limits).agreeing(confidence)


def _adjusted(influence: Influence, value: float, confidence: float) -> Interval:
    """DeLong's variance, or the delta method's, with pseudo rows, Student's t and room for the models' unequal bias."""
    query, rows = influence.query, influence.rows(confidence)
    variance = influence.variance(rows) + _variance_of_unseen_rows(influence, rows)
    freedom = max(influence.scarcest(rows) - 1, 1)
    before, after = (scores.upward_bias(influence, model, rows)[0] for model in influence.models)
    name = "adjusted delong" if query.metric.name == "roc_auc" else "adjusted delta"
    found = hull([means.symmetric(value - bias, variance, freedom, confidence, name) for bias in (0, after - before)])
    return replace(found, p_value=rows.effect.p_value(found.p_value, confidence))


def _variance_of_unseen_rows(influence: Influence, rows: EffectiveRows) -> float:
    """A difference between two good models rests on the few rows that they get wrong, which a sample may lack.

    So rows are added that would move it much: one like the most telling row seen, and one with the scores of any row
    but of another class. An average gets such rows for each of its classes.
    """
    models, query = influence.models, influence.query
    if query.metric.scope == "forecast":
        return _unseen_in_forecasts(influence, rows)
    if not query.average:
        return _unseen_in_a_ranking(influence, rows)
    shares, total = models[0].shares(query), 0.0
    for place in shares.nonzero()[0].tolist():
        of_class = Influence(models, replace(query, place=place, average=None, one_vs_one=False))
        total += shares[place] ** 2 * np.nan_to_num(_unseen_in_a_ranking(of_class, rows))
    return total


def _unseen_in_forecasts(influence: Influence, rows: EffectiveRows) -> float:
    models, query, weights = influence.models, influence.query, influence.design.cells.seen
    gaps = signed(models, lambda model: model.row_values(query, mistaken=True)) / weights.sum()
    if models[0].per_class:
        squared_weight = float(influence.leverage(rows).max() * weights.sum()) ** 2
        telling = float(abs(influence.by_row)[weights > 0].max()) ** 2 * squared_weight
    else:
        for_positive, for_negative = influence.heaviest * rows.effect.ratio
        squared_weight = means.mean_of(np.where(influence.piece.is_positive, for_negative, for_positive) ** 2, weights)
        telling = _most_telling(influence, rows)
    if not query.metric.bounded:  # its gaps are largest at the surest rows, which are seldom the wrong ones
        return squared_weight * means.mean_of(gaps**2, weights)
    return squared_weight * float((gaps[weights > 0] ** 2).max()) + telling


def _unseen_in_a_ranking(influence: Influence, rows: EffectiveRows) -> float:
    query, weights = influence.query, influence.design.cells.seen
    for_positive, for_negative = influence.heaviest * rows.effect.ratio
    moves = [signed(influence.pieces, lambda piece: piece.percentiles) * np.hypot(*influence.leverage(rows))]
    if influence.result.fall and for_negative > for_positive:
        extra = for_negative - for_positive
        moves.append(signed(influence.pieces, lambda piece: _fall_from_a_negative(piece, query, extra)))
    mistaken = max(_typical_square(each, weights) for each in moves)
    # A row's gap in percentiles is its very influence on the AUC. For other metrics it is only a guide.
    is_auc = query.metric.name == "roc_auc" and influence.result.is_smooth
    return mistaken if is_auc else mistaken + _most_telling(influence, rows)


def _typical_square(moves: Array, weights: Array) -> float:
    """Their mean square, where larger ones count for more."""
    squares = np.square(moves)
    return float(np.nan_to_num((weights * squares) @ squares / (weights @ squares)))


def _most_telling(influence: Influence, rows: EffectiveRows) -> float:
    """What the row with the largest influence adds to the variance."""
    own_weight = np.where(influence.piece.is_positive, *rows.row_weight(influence.piece.class_totals))
    return float(abs(influence.by_row * own_weight)[influence.design.cells.seen > 0].max()) ** 2


def _fall_from_a_negative(piece: Piece, query: Query, weight: float) -> Array:
    """If one of this weight had the score of each positive row."""
    fall, negatives = piece.result(query).fall, piece.ranking.seen.negatives
    assert fall
    return piece.by_row(fall(weight), np.zeros(len(negatives.scores)))
