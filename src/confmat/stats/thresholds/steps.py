"""The matrix at every threshold."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from confmat import refusals
from confmat.arrays import Array, quietly
from confmat.formulas.ranking import Ranking
from confmat.formulas.tally import Tally
from confmat.stats.designs.outcomes import Outcomes
from confmat.stats.designs.totals import Totals
from confmat.stats.interval import Intervals
from confmat.stats.intervals import classes
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring
from confmat.stats.values import class_values, evaluate


class Steps:
    """The table at each distinct score, from the highest down."""

    def __init__(self, scoring: Scoring, places: Array | slice = slice(None)) -> None:
        self.scoring, self.classes = scoring, scoring.grid.classes.against_rest
        thresholds, *below = scoring.ranking.seen.steps
        self.thresholds = thresholds[places].astype(float, copy=False)
        self._below = [counts[places] for counts in below]

    @classmethod
    def from_none(cls, scoring: Scoring, thresholds: Array) -> "Steps":
        """First the table where nothing is flagged, and then those at any thresholds, from the highest down."""
        steps, ranking = cls(scoring, slice(0)), scoring.ranking.seen
        steps.thresholds = np.append(np.inf, thresholds)
        steps._below = [
            np.append(len(run.scores), run.scores.searchsorted(thresholds))
            for run in (ranking.positives, ranking.negatives)
        ]
        return steps

    @cached_property
    def _totals(self) -> Totals[Tally]:
        # The closure must not hold `self`: that cycle would keep these large arrays until a garbage collection.
        below, rows_per_unit = self._below, 1 / self.scoring.design.unit

        def tally(ranking: Ranking) -> Tally:
            return replace(ranking.tally(*below), rows_per_unit=rows_per_unit)

        return self.scoring.ranking.map(tally).remembered()

    @property
    def tally(self) -> Tally:
        return self._totals.seen

    @cached_property
    def amounts(self) -> Tally:
        """The rows' amounts in place of their weights."""
        amount = self.scoring.counts.weights.amount
        assert amount is not None
        return self._totals.of(amount)

    def _is_of_positive(self, query: Query) -> bool:
        if query.average or not query.is_local:
            return False
        return query.place == self.classes.positive or (query.place is None and not query.parameters)

    def values(self, query: Query, tally: Tally | None = None) -> Array:
        """`tally` stands in for these rows' own, and may have leading axes."""
        tally = self.scoring.design.tally_for(query.metric, tally or self.tally)
        if self._is_of_positive(query):
            return class_values(query, tally)
        with quietly():
            return evaluate(query, (tally.of_negative() if self.classes.positive == 0 else tally).against_rest())

    @cached_property
    def _outcomes(self) -> Outcomes:
        ascending = -self.thresholds
        return self.scoring.outcomes(self._totals, lambda scores: ascending.searchsorted(-scores), lasting=True)

    def outcomes_for(self, query: Query) -> Outcomes:
        """The tables of the class that a query is about."""
        if query.average or not query.is_local:
            raise refusals.no_interval_along_a_sweep(query.metric.name)
        return self._outcomes if query.place is None or self._is_of_positive(query) else self._outcomes.of_negative()

    def estimates(self, query: Query, confidence: float, method: str | None = None) -> Intervals:
        if not self.scoring.design.has_intervals:
            return Intervals.bare(self.values(query))
        with quietly():
            return classes.intervals(query, self.outcomes_for(query), self.scoring.design, confidence, method)


def places_of(scoring: Scoring, thresholds: Array) -> Array:
    """For each threshold, the lowest distinct score that it flags or, if it flags none, the highest."""
    ascending = scoring.ranking.seen.steps[0][::-1].astype(float)
    places: Array = np.maximum(len(ascending) - 1 - ascending.searchsorted(thresholds), 0)
    return places


def corner_places(scoring: Scoring) -> Array:
    """The thresholds that flag more positives than the one before, where the next would flag more negatives.

    Any other does worse than one of its neighbours in one kind of error, and no better in the other.
    """
    _, positives_below, negatives_below = scoring.ranking.seen.steps
    gains = np.append(
        positives_below[0] < len(scoring.ranking.seen.positives.scores), positives_below[1:] < positives_below[:-1]
    )
    return np.flatnonzero(gains & np.append(negatives_below[1:] < negatives_below[:-1], True))


def spread_thresholds(scoring: Scoring, count: int) -> Array:
    thresholds: Array = scoring.ranking.seen.steps[0][spread_places(scoring, count)].astype(float)
    return thresholds


def spread_places(scoring: Scoring, count: int) -> Array:
    """About `count` of the thresholds, spread evenly in recall, in the false positive rate and in rank's logarithm."""
    _, *below = scoring.ranking.seen.steps
    total = len(below[0])
    if total <= count:
        return np.arange(total)
    even = [(-counts).searchsorted(-np.linspace(counts[0], 0, count // 3)) for counts in below]
    return np.unique(
        np.concatenate([*even, np.geomspace(1, total, count // 3) - 1, [total - 1]]).astype(np.intp).clip(0, total - 1)
    )
