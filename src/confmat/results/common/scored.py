"""What users can ask of one model's scores."""

from typing import Unpack

from confmat.errors import ConfmatError, listing
from confmat.messages import option
from confmat.queries import building
from confmat.queries.settings import checked_interval
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.one_model import OneModel
from confmat.stats.intervals import scores
from confmat.stats.samples.scored import Scoring
from confmat.tables.grid import Grid
from confmat.tables.table import Table
from confmat.typing import Method, MetricName, MetricOptions


def scoring_of(grid: Grid) -> Scoring:
    if not grid.scores.labels and grid.classes.positive is None and grid.size:
        raise ConfmatError(
            f"Name the class that high scores stand for with {option('positive')}.",
            f"The labels: {listing(grid.classes.labels)}.",
        )
    return Scoring(grid)


class Scored(OneModel):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._scoring = scoring_of(self._grid)

    def metric(self, name: MetricName, **keywords: Unpack[MetricOptions]) -> float:
        """A metric of the scores, such as "roc_auc", "average_precision", "ks", "log_loss" or "brier".

        The keywords are the formula's own, such as `max_fpr`. With a column for each class, `label`, `average`
        and `multi_class="ovo"` apply too.
        """
        return self._scoring.value(building.of_scores(self._grid, name, keywords))

    def interval(
        self,
        name: MetricName,
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Estimate:
        """A metric with its interval. `method` may be "delong", "delta" or "bootstrap"."""
        query = building.of_scores(self._grid, name, keywords)
        found = scores.estimate(self._scoring, query, *checked_interval(confidence, method))
        return estimate_of(found, self._scoring.design)
