"""One ranking of positives against negatives, of the several that an average may have."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, in_parallel
from confmat.formulas.ranking import Ranked, Ranking
from confmat.stats.designs.outcomes import Outcomes
from confmat.stats.designs.totals import Totals
from confmat.stats.query import Query
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class Piece:
    """One ranking that goes into a value, with its share of it."""

    share: float
    scores: Array
    is_positive: Array
    ranking: Totals[Ranking]
    scale: Array | float = 1.0  # of each row's weight
    positives_scale: float = 1.0
    _last: list[Any] = field(default_factory=list)

    def result(self, query: Query) -> Ranked:
        found: Ranked = query.metric.function(self.ranking.seen, **query.parameters)
        return found

    @cached_property
    def _places(self) -> Array:
        """Each row's place among the positives' distinct scores, or among the negatives' after them."""
        places, ranking = np.empty(len(self.scores), np.intp), self.ranking.seen

        def fill(of_positives: bool) -> None:
            members = (self.is_positive == of_positives).nonzero()[0]
            members = members[self.scores[members].argsort()]
            run, first = (ranking.positives, 0) if of_positives else (ranking.negatives, len(ranking.positives.scores))
            has_ties = len(run.scores) < len(members)
            places[members] = first + (run.locate(self.scores[members])[0] if has_ties else np.arange(len(members)))

        in_parallel(fill, [True, False], len(places))
        return places

    def row_influence(self, query: Query) -> Array:
        """The last one is kept, since the first model of a leaderboard is tested against all the others."""
        if not self._last or self._last[0] != (query.metric, query.parameters):
            self._last[:] = (query.metric, query.parameters), self.by_row(*self.result(query).influence())
        influence: Array = self._last[1]
        return influence

    @cached_property
    def percentiles(self) -> Array:
        """For each row, the share of all weight that it outscores."""
        ranking = self.ranking.seen
        runs, wins = (ranking.positives, ranking.negatives), (ranking.positives_wins, ranking.negatives_wins)
        total = 2 * (ranking.positives.total + ranking.negatives.total)
        return self.by_row(*((2 * run.each.cumsum() - run.each + won) / total for run, won in zip(runs, wins)))

    def by_row(self, of_positives: Array, of_negatives: Array) -> Array:
        """From a number for each distinct score of each class."""
        found: Array = np.concatenate([of_positives, of_negatives])[self._places]
        return found

    def heaviest(self, weights: Weights) -> Array:
        """Judged at the threshold that flags the first negative."""
        positives, negatives = self.ranking.seen.positives, self.ranking.seen.negatives
        cut = (negatives if len(negatives.scores) else positives).scores[-1:]
        below = positives.scores.searchsorted(cut), negatives.scores.searchsorted(cut)
        found = Outcomes.of(
            self.ranking.map(lambda each: each.tally(*below)).remembered(), weights, self.class_totals
        ).heaviest
        assert found
        return np.concatenate([np.maximum(found.tp, found.answered_fn), np.maximum(found.fp, found.tn)])

    @property
    def class_totals(self) -> Totals[Array]:
        """Of the positives and of the negatives."""
        return self.ranking.map(lambda r: np.array([r.positives.total, r.negatives.total]))
