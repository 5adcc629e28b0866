"""The variance of a metric of scores, or of two models' difference in it, from each row's influence or from draws."""

from collections.abc import Callable, Sequence

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.formulas.ranking import Ranking
from confmat.stats.intervals import means, resampling
from confmat.stats.query import Query
from confmat.stats.samples.scored import Piece, Scoring

_CELLS_FOR_DRAWS = 2000  # of each class


def class_rows(scoring: Scoring, piece: Piece) -> Array:
    """The effective number of positives and of negatives."""
    return scoring.design.effective_rows(piece.ranking.map(lambda r: np.array([r.positives.total, r.negatives.total])))


def variance(models: Sequence[Scoring], query: Query) -> float | None:
    """None if the formula gives no influence."""
    scoring, design = models[0], models[0].design
    if query.metric.scope == "forecast":
        return means.variance_of_mean(_signed(models, lambda model: model.row_values(query)), design)
    piece = next(scoring.pieces(query))
    if (influence := piece.result(query).influence) is None:
        return None
    if query.average:
        return design.variance(_signed(models, lambda model: _row_influence(model, query)), design.cells)
    # DeLong takes each class's sample variance, with n - 1.
    corrections = np.sqrt([rows / (rows - 1) if rows > 1 else 1 for rows in class_rows(scoring, piece)])
    if len(models) == 1:  # each distinct score's influence will do, and saves finding each row's
        by_score, positives = np.concatenate(influence()), len(piece.ranking.seen.positives.scores)
        by_score[:positives] *= corrections[0]
        by_score[positives:] *= corrections[1]
        return design.variance(by_score, piece.ranking.map(_weights_by_score))
    by_row = _signed(models, lambda model: _row_influence(model, query))
    return design.variance(by_row * np.where(piece.is_positive, *corrections), design.cells)


def _weights_by_score(ranking: Ranking) -> Array:
    if ranking.positives.weights is None and ranking.negatives.weights is None:
        return np.broadcast_to(1.0, len(ranking.positives.scores) + len(ranking.negatives.scores))
    return np.concatenate([ranking.positives.each, ranking.negatives.each], dtype=float)


def _signed(models: Sequence[Scoring], of: Callable[[Scoring], Array]) -> Array:
    """One model's numbers, or the second's less the first's."""
    return of(models[0]) if len(models) == 1 else np.subtract(of(models[1]), of(models[0]))


def _row_influence(scoring: Scoring, query: Query) -> Array:
    total = np.zeros(len(scoring.counts))
    for piece in scoring.pieces(query):
        influence, ranking = piece.result(query).influence, piece.ranking.seen
        assert influence
        moves = np.empty(len(piece.scores))
        classes = zip((piece.is_positive, ~piece.is_positive), (ranking.positives, ranking.negatives), influence())
        for is_member, run, by_score in classes:
            places = is_member.nonzero()[0]
            places = places[piece.scores[places].argsort()]
            moves[places] = by_score[run.locate(piece.scores[places])[0]]
        total += piece.share * np.nan_to_num(moves * piece.scale).reshape(len(total), -1).sum(1)
    if query.one_vs_one:  # each class's total weight is held fixed
        actual = scoring.counts.actual.codes
        class_sums = sum_by(actual, total * scoring.counts.weights.value, scoring.grid.size)
        total -= np.nan_to_num(class_sums / scoring.class_weights)[actual]
    return total


def drawn_errors(models: Sequence[Scoring], query: Query, count: int) -> Array:
    """How the value moves under random weights. A large class is thinned, and its rows moved the less."""
    rng, design, actual = resampling.generator(), models[0].design, models[0].counts.actual.codes
    chance = np.minimum(_CELLS_FOR_DRAWS / np.bincount(actual), 1)[actual]
    kept = (rng.random(len(actual)) < chance).nonzero()[0]
    thinned, kept_chance = [model.subset(kept) for model in models], chance[kept]
    cells = design.cells.map(lambda values: values[kept] / kept_chance)
    draw = design.bayesian_bootstrap(rng, cells)

    def value(weights: Array) -> Array:
        return _signed(thinned, lambda model: np.array(model.value(query, weights)))

    return np.subtract([value(draw(1)[0]) for _ in range(count)], value(cells.seen))
