"""A table of scores as a sample, ready to answer queries about ranking and probability."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.formulas.ranking import PROBABILITY_SLACK, Forecasts, Ranking, in_blocks
from confmat.formulas.tally import Tally
from confmat.stats.designs import design_of
from confmat.stats.designs.design import Design
from confmat.stats.designs.outcomes import Breakdown, Outcomes
from confmat.stats.designs.totals import Totals
from confmat.stats.query import Query
from confmat.stats.samples.pieces import Piece
from confmat.stats.samples.rankings import one_vs_one, ranked
from confmat.stats.samples.tallying import FN, FP, TN, TP
from confmat.stats.values import filled
from confmat.tables.counts import Counts
from confmat.tables.grid import Grid


class Scoring:
    """`model` picks one model's scores, where the table has several models'."""

    def __init__(self, grid: Grid, model: int = 0) -> None:
        self.grid, self.model = grid, model
        self.counts, self.scores = grid.kept, grid.scores.of_model(model)
        self.per_class = bool(grid.scores.labels)
        self._heaviest: dict[int | None, Array] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Scoring, (self.grid, self.model)  # without what is cached

    @cached_property
    def design(self) -> Design:
        return design_of(self.counts, self.grid.schema)

    @cached_property
    def groups(self) -> dict[Any, "Scoring"]:
        return {key: Scoring(grid, self.model) for key, grid in self.grid.groups.items()}

    @cached_property
    def own_grid(self) -> Grid:
        """Without the other models."""
        models = self.grid.scores.models
        return self.grid.of_model(models[self.model]) if len(models) > 1 else self.grid

    def of_model(self, model: int) -> "Scoring":
        """Another model's. What depends only on the actuals is worked out once for both."""
        other = Scoring(self.grid, model)
        other.design, other.class_weights, other.support = self.design, self.class_weights, self.support
        return other

    def forget(self) -> None:
        """Free what was worked out for each row, which takes several times the memory of the scores."""
        for name in ("ranking", "piece"):
            vars(self).pop(name, None)

    def part(self, counts: Counts) -> "Scoring":
        return Scoring(self.grid.part(counts), self.model)

    def _column(self, place: int | None) -> Array:
        if self.per_class and place is not None:
            return self.grid.scores_for(place, self.model)
        return self.scores[:, 0]

    def _is_positive(self, place: int | None) -> Array:
        return self.grid.is_actual((self.grid.classes.positive or 0) if place is None else place)

    @property
    def _own_weights(self) -> Array | None:
        """None where each cell is one row and has nothing else to add up, so that the cells' order is not needed."""
        weights = self.counts.weights
        return None if weights.single and not weights.sums else weights.value

    @cached_property
    def ranking(self) -> Totals[Ranking]:
        """Where there is one score for each row."""
        return ranked(self._column(None), self._is_positive(None), self._own_weights)

    @cached_property
    def piece(self) -> Piece:
        """Where there is one score for each row."""
        return Piece(1, self._column(None), self._is_positive(None), self.ranking)

    def outcomes(self, tally: Totals[Tally], place_of: Callable[[Array], Array], lasting: bool) -> Outcomes:
        """For tables that each flag some rows. `place_of` gives the table in which a score is flagged, or first is."""
        piece, places = self.piece, tally.seen.classes

        def breakdown() -> Breakdown:
            place = place_of(piece.scores)
            cell = (place < places).nonzero()[0]
            flagged, usual = np.where(piece.is_positive[cell], TP, FP), np.where(piece.is_positive, FN, TN)
            return Breakdown(cell, place[cell], flagged, usual, places, lasting)

        return replace(
            Outcomes.of(tally, self.counts.weights, piece.class_totals), products=self.design.products(breakdown)
        )

    def heaviest(self, query: Query) -> Array:
        """What one more positive might weigh, and one more negative, in the one ranking that a query is about."""
        if query.place not in self._heaviest:
            self._heaviest[query.place] = next(self.pieces(query)).heaviest(self.counts.weights)
        return self._heaviest[query.place]

    def class_totals(self, values: Array) -> Array:
        if tags := self.counts.tags:
            return sum_by(tags.tag, values[tags.row], self.grid.size)
        return sum_by(self.counts.actual.codes, values, self.grid.size)

    @cached_property
    def class_weights(self) -> Array:
        return self.class_totals(self.counts.weights.value).astype(float)

    @cached_property
    def support(self) -> Array:
        """Each class's rows, whatever their weights."""
        return self.class_totals(self.counts.weights.rows)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        return float(self.scores.min(initial=np.inf)), float(self.scores.max(initial=-np.inf))

    @cached_property
    def are_probabilities(self) -> bool:
        low, high = self.extremes
        if self.grid.scores.bins or not -PROBABILITY_SLACK <= low <= high <= 1 + PROBABILITY_SLACK:
            return False
        must_add_up = self.per_class and not self.counts.tags
        return not must_add_up or bool(np.allclose(self.scores.sum(1), 1, rtol=0, atol=0.05))

    def next_lower(self, thresholds: Array) -> Array:
        """The highest score below each threshold."""
        runs = (self.ranking.seen.positives, self.ranking.seen.negatives)
        highest = np.full(thresholds.shape, -np.inf)
        for run in runs:
            below = run.scores.searchsorted(thresholds)
            has_any = below > 0
            highest[has_any] = np.maximum(highest[has_any], run.scores[below[has_any] - 1])
        return highest

    @property
    def auc_error_bound(self) -> float:
        """The most that binning can have moved the AUC: half the share of pairs that it may have tied."""
        positives, negatives = self.ranking.seen.positives, self.ranking.seen.negatives
        below, reached = map(negatives.lowest, self.ranking.seen.among_negatives)
        with quietly():
            return float(positives.weigh(reached - below) / (2 * positives.total * negatives.total))

    def shares(self, query: Query) -> Array:
        """Each class's share of an average."""
        if query.average == "micro":
            shares = np.isin(np.arange(self.grid.size), self.grid.score_places).astype(float)
        elif query.average == "weighted":
            shares = self.class_weights
        else:
            shares = (self.class_weights > 0).astype(float)
        normalised: Array = shares / shares.sum()
        return normalised

    def pieces(self, query: Query, weights: Array | None = None) -> Iterator[Piece]:
        """`weights` stand in for the cells' own."""
        if weights is None and not self.per_class:
            yield self.piece
            return
        if query.average and not self.class_weights.any():
            return
        weights = self._own_weights if weights is None else weights
        if not query.average:
            yield self._against_rest(1, query.place, weights)
        elif query.average == "micro":
            yield self._pooled(weights)
        elif query.one_vs_one:
            yield from self._in_pairs(query, self.counts.weights.value if weights is None else weights)
        else:
            shares = self.shares(query)
            for place in shares.nonzero()[0].tolist():
                yield self._against_rest(shares[place], place, weights)

    def _against_rest(self, share: float, place: int | None, weights: Array | None) -> Piece:
        scores, is_positive = self._column(place), self._is_positive(place)
        return Piece(share, scores, is_positive, ranked(scores, is_positive, weights))

    def _pooled(self, weights: Array | None) -> Piece:
        """Every score of every row, in one ranking."""
        flags = np.column_stack([self.grid.is_actual(place) for place in self.grid.score_places]).ravel()
        scores, width = self.scores.ravel(), self.scores.shape[1]
        pooled = ranked(scores, flags, None if weights is None else weights.repeat(width))
        return Piece(1, scores, flags, Totals(pooled.seen, lambda values: pooled.of(values.repeat(width))))

    def _in_pairs(self, query: Query, weights: Array) -> Iterator[Piece]:
        for place, share, scales in one_vs_one(self.shares(query), self.class_totals(weights)):
            yield self._scaled(share, place, weights, scales)

    def _scaled(self, share: float, place: int, weights: Array, scales: Array) -> Piece:
        scores, is_positive, scale = self._column(place), self._is_positive(place), scales[self.counts.actual.codes]
        scaled = ranked(scores, is_positive, weights * scale)
        ranking = Totals(scaled.seen, lambda values: scaled.of(values * scale))
        return Piece(share, scores, is_positive, ranking, scale, scales[place])

    def row_values(self, query: Query, mistaken: bool = False) -> Array:
        """A forecast metric for each row. If `mistaken`, each row's actual is taken to be another class."""

        def of_one(place: int | None) -> Array:
            is_positive = ~self._is_positive(place) if mistaken else self._is_positive(place)
            forecasts = Forecasts(is_positive.view(np.uint8), self._column(place))
            return in_blocks(query.metric.function, forecasts, **query.parameters)

        if not self.per_class or query.place is not None:
            return of_one(query.place)
        if query.average:
            shares, total = self.shares(query), np.zeros(len(self.counts))
            for place in shares.nonzero()[0].tolist():
                total += shares[place] * of_one(place)
            return total
        columns = np.zeros(self.grid.size, np.intp)
        columns[self.grid.score_places] = np.arange(self.scores.shape[1])
        own = columns[self.counts.actual.codes]
        forecasts = Forecasts((own + 1) % self.scores.shape[1] if mistaken else own, self.scores)
        return in_blocks(query.metric.function, forecasts, **query.parameters)

    def value(self, query: Query, weights: Array | None = None) -> float:
        with quietly():
            if query.metric.scope == "forecast":
                weights = self.counts.weights.value if weights is None else weights
                found = np.float64((self.row_values(query) * weights).sum()) / weights.sum()
            else:
                pieces = self.pieces(query, weights)
                values = [piece.share * filled(query, np.array(piece.result(query).value)) for piece in pieces]
                found = np.sum(values) if values else np.float64("nan")
            return float(filled(query, np.array(found)))
