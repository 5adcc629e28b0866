"""Two models' scores for the same rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, Unpack

from confmat.queries import building
from confmat.queries.settings import Settings, checked_interval
from confmat.render.blocks import Compact, Panels, Section
from confmat.render.room import Room
from confmat.results.common.curves import Sweeps
from confmat.results.common.difference_summary import (
    MODELS,
    DifferenceSummary,
    fall_text,
    undefined_text,
    untested_text,
)
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.result import Storable
from confmat.results.common.scored import scoring_of
from confmat.results.common.summary import Examples, Plot
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.comparison import PairedComparison
from confmat.results.sweep import Sweep
from confmat.stats.differences import scores
from confmat.stats.interval import Interval
from confmat.stats.samples.scored import Scoring
from confmat.tables.counts import Shape
from confmat.tables.predicting import at_threshold
from confmat.tables.table import Table
from confmat.typing import Method, MetricName, MetricOptions, Real


class ScoreDifferenceSummary(DifferenceSummary[SweepSummary]):
    def __init__(self, models: Sequence[Scoring], settings: Settings) -> None:
        super().__init__(models[0].grid, settings, SweepSummary(models[0], settings), SweepSummary(models[1], settings))
        self.models = models

    @property
    def headline(self) -> str:
        return "roc_auc"

    @cached_property
    def names(self) -> list[str]:
        if self.settings.metrics:
            return self.after.names
        return [name for name in self.after.names if name not in ("ks", "calibration_error")]

    @property
    def group_names(self) -> list[str]:
        return self.after.group_names

    @cached_property
    def groups(self) -> dict[Any, Self]:
        before, after = (model.groups for model in self.models)
        settings = replace(self.settings, metrics=tuple(self.group_names))
        return {key: type(self)([before[key], after[key]], settings) for key in before}

    def _estimate(self, name: str, method: str | None) -> Interval:
        return scores.difference(self.models, self.query(name), self.settings.confidence, method)

    @property
    def failures(self) -> list[str]:
        """A regression in scores is a fall in ROC AUC."""
        if self.grid.n and not self.design.has_intervals:
            return [untested_text(self.design)]
        change = self.estimate("roc_auc")
        assert change.p_value is not None
        if math.isnan(change.value):
            return [undefined_text("roc_auc")]
        if change.value >= 0 or change.p_value > 1 - self.settings.confidence:
            return []
        return [fall_text("roc_auc", *self.values("roc_auc"), change.p_value)]

    @property
    def notes(self) -> list[str]:
        return self.after.notes

    def tables(self, room: Room) -> Iterator[Compact]:
        yield self.difference_table(room)
        yield from self.group_table(room)

    @property
    def _sweeps(self) -> Sweeps:
        return Sweeps(list(zip(MODELS, self.models)), self.settings.confidence)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield self.difference_table(room, "Differences")
        if room.details and self.grid.n:
            yield Panels([self._sweeps.roc(room), self._sweeps.precision_recall(room)])
        yield from self.group_table(room)

    def plots(self) -> dict[str, Plot]:
        return {
            "roc": Plot(self._sweeps.roc, options=["confidence"]),
            "pr": Plot(self._sweeps.precision_recall, options=["confidence"]),
            **super().plots(),
        }


class ScoreComparison(Storable):
    """Two models' scores for the same rows. Make one with `compare_scores`.

    >>> import confmat
    >>> c = confmat.compare_scores([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], [0.1, 0.2, 0.6, 0.8])
    >>> c.difference("roc_auc").value
    0.25
    """

    _kind = "score_comparison"
    _shape = Shape(models=2, answers="a score")

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._models = [scoring_of(self._grid, model) for model in (0, 1)]

    def _summarize(self, settings: Settings) -> ScoreDifferenceSummary:
        return ScoreDifferenceSummary(self._models, settings)

    def _sweep(self, model: int) -> Sweep:
        return Sweep(self._grid.part(self._grid.counts.of_model(self._grid.scores.models[model])))

    @property
    def baseline(self) -> Sweep:
        """The baseline's own sweep."""
        return self._sweep(0)

    @property
    def candidate(self) -> Sweep:
        """The candidate's own sweep."""
        return self._sweep(1)

    def difference(
        self,
        name: MetricName = "roc_auc",
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Estimate:
        """The candidate's value less the baseline's, with its interval and `p_value`.

        `method` may be "delong", "delta" or "bootstrap".
        """
        query = building.of_scores(self._grid, name, keywords)
        found = scores.difference(self._models, query, *checked_interval(confidence, method))
        return estimate_of(found, self._models[0].design)

    def failures(self, confidence: float = 0.95) -> list[str]:
        """A significant fall in ROC AUC, in words. Empty if there is none."""
        return self._summarize(Settings.of(confidence=confidence)).failures

    def at(self, threshold: Real) -> PairedComparison:
        """The comparison of the two models' predictions at one threshold."""
        return PairedComparison(at_threshold(self._grid, threshold))
