"""The variance of a metric of scores, or of two models' difference in it, from each row's influence."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.formulas.ranking import Ranked, Ranking
from confmat.stats.designs.rows import EffectiveRows
from confmat.stats.designs.totals import Totals
from confmat.stats.intervals import means
from confmat.stats.query import Query
from confmat.stats.samples.pieces import Piece
from confmat.stats.samples.scored import Scoring

Model = TypeVar("Model", Scoring, Piece)


class Influence:
    """On one model's value or, of two, on the second's less the first's."""

    def __init__(self, models: Sequence[Scoring], query: Query) -> None:
        self.models, self.query, self.design = models, query, models[0].design
        self.is_of_one_ranking = query.metric.scope == "ranking" and not query.average

    @cached_property
    def pieces(self) -> list[Piece]:
        """Each model's, where the query is about one ranking."""
        return [next(model.pieces(self.query)) for model in self.models]

    @property
    def piece(self) -> Piece:
        return self.pieces[0]

    @cached_property
    def result(self) -> Ranked:
        return self.piece.result(self.query)

    @cached_property
    def row_values(self) -> Array:
        return signed(self.models, lambda model: model.row_values(self.query))

    @cached_property
    def by_row(self) -> Array:
        if self.query.metric.scope == "forecast":
            return means.influence_on_mean(self.row_values, self.design.cells.seen)
        return signed(self.models, lambda model: _row_influence(model, self.query))

    def rows(self, confidence: float) -> EffectiveRows:
        return self.design.rows_for(lambda: self.by_row, confidence)

    def scarcest(self, rows: EffectiveRows) -> float:
        """The effective rows of the class that has fewest, if the metric sets two classes against each other."""
        if not self.is_of_one_ranking:
            return rows.count
        counts = rows.count_in(self.piece.class_totals)
        return float(counts[counts > 0].min())

    def leverage(self, rows: EffectiveRows) -> Array:
        """The share of its class's weight that one more row of the heaviest kind would have, or of all the weight."""
        if not self.is_of_one_ranking:
            by_class = Totals(self.models[0].class_weights, self.models[0].class_totals)
            return np.array([rows.heaviest(by_class) / self.design.cells.seen.sum()])
        totals = self.piece.class_totals.seen
        return np.divide(rows.effect.ratio * self.heaviest, totals, out=np.zeros(2), where=totals > 0)

    @cached_property
    def heaviest(self) -> Array:
        """The weight that one more positive might have, and one more negative."""
        if self.design.weights.weight is None:
            return np.ones(2)
        heaviest: Array = np.max([model.heaviest(self.query) for model in self.models], 0)
        return heaviest

    def variance(self, rows: EffectiveRows) -> float:
        if not self.is_of_one_ranking:
            return rows.variance(self.by_row, self.design.cells)
        # DeLong takes each class's sample variance, with n - 1.
        piece, counts = self.piece, rows.count_in(self.piece.class_totals) * rows.effect.ratio
        corrections = np.sqrt([count / (count - 1) if count > 1 + 1e-9 else 1 for count in counts])
        if len(self.models) > 1:
            return rows.variance(self.by_row * np.where(piece.is_positive, *corrections), self.design.cells)
        # Each distinct score's influence will do, and saves finding each row's.
        by_score, positives = np.concatenate(self.result.influence()), len(piece.ranking.seen.positives.scores)
        by_score[:positives] *= corrections[0]
        by_score[positives:] *= corrections[1]
        return rows.variance(by_score, piece.ranking.map(_weights_by_score))

    def plain_variance(self) -> float:
        """With no allowance for a small sample."""
        if self.design.clusters:
            return self.design.variance(self.by_row)
        return self.variance(EffectiveRows(self.design.weights))


def _weights_by_score(ranking: Ranking) -> Array:
    if ranking.positives.weights is None and ranking.negatives.weights is None:
        return np.broadcast_to(1.0, len(ranking.positives.scores) + len(ranking.negatives.scores))
    return np.concatenate([ranking.positives.each, ranking.negatives.each], dtype=float)


def signed(models: Sequence[Model], of: Callable[[Model], Array]) -> Array:
    """One model's numbers, or the second's less the first's."""
    return of(models[0]) if len(models) == 1 else np.subtract(of(models[1]), of(models[0]))


def _row_influence(scoring: Scoring, query: Query) -> Array:
    if not scoring.per_class and scoring.class_weights.all():
        return scoring.piece.row_influence(query)
    total = np.zeros(len(scoring.counts))
    for piece in scoring.pieces(query):
        total += piece.share * np.nan_to_num(piece.row_influence(query) * piece.scale).reshape(len(total), -1).sum(1)
    if query.one_vs_one:  # each class's total weight is held fixed
        actual = scoring.counts.actual.codes
        class_sums = sum_by(actual, total * scoring.counts.weights.value, scoring.grid.size)
        total -= np.nan_to_num(class_sums / scoring.class_weights)[actual]
    return total
