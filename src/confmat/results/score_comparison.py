"""Two models' scores for the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, Unpack

from confmat.errors import ConfmatError
from confmat.messages import either
from confmat.queries import building
from confmat.queries.settings import Settings, checked_interval
from confmat.render.blocks import Compact, Panels, Section
from confmat.render.room import Room
from confmat.results.class_sweep import AnySweep, score_summary, sweep_of
from confmat.results.common.contrast_summary import ContrastSummary
from confmat.results.common.curves import Sweeps
from confmat.results.common.difference_summary import DifferenceSummary
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.gated import Gated
from confmat.results.common.result import Storable
from confmat.results.common.score_summary import ScoreSummary
from confmat.results.common.scored import scoring_of
from confmat.results.common.summary import Examples, Plot
from confmat.results.comparison import PairedComparison
from confmat.results.matrix import MatrixSummary
from confmat.stats.differences import scores
from confmat.stats.differences.changes import Tested
from confmat.stats.differences.contrast import Contrast
from confmat.stats.interval import Interval
from confmat.stats.samples.scored import Scoring
from confmat.tables.counts import BASELINE, CANDIDATE, MODELS, Shape
from confmat.tables.predicting import at_threshold, top_class
from confmat.tables.table import Table
from confmat.typing import Method, MetricName, MetricOptions, Real


class ScoreDifferenceSummary(DifferenceSummary[ScoreSummary]):
    def __init__(self, models: Sequence[Scoring], settings: Settings) -> None:
        super().__init__(models[0].grid, settings, *(score_summary(model, settings) for model in models))
        self.models = models

    @property
    def headline(self) -> str:
        return self.after.usual_names[0]

    @cached_property
    def names(self) -> list[str]:
        return self.after.names if self.settings.metrics else self.after.usual_names_beside([self.before])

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

    @cached_property
    def gated(self) -> dict[str, float]:
        """Half of the risk goes to ROC AUC, and the other usual metrics share the rest."""
        area, *others = self.after.usual_names_beside([self.before])
        return {area: 0.5, **dict.fromkeys(others, 0.5 / len(others))}

    def _test(self, name: str, confidence: float) -> Tested:
        query = building.of_scores(self.grid, name)
        before, after = (model.value(query) for model in self.models)
        return Tested(query.metric, before, after, scores.difference(self.models, query, confidence, None))

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*self.before.notes, *self.after.notes]))

    def tables(self, room: Room) -> Iterator[Compact]:
        yield self.difference_table(room)
        yield from self.group_table(room)

    def _sweeps(self, titles: Sequence[str]) -> Sweeps | None:
        """A column for each class would give too many curves."""
        return None if self.models[0].per_class else Sweeps(list(zip(titles, self.models)), self.settings.confidence)

    def picture(self, room: Room, examples: Examples) -> Section | None:
        """With a column for each class, it is the change in predicting each row's top class."""
        if not room.details or not self.grid.n:
            return None
        if sweeps := self._sweeps(self.model_titles(room)):
            return Panels([sweeps.roc(room), sweeps.precision_recall(room)])
        return ContrastSummary(Contrast.of_joint(top_class(self.grid)), Settings(), MatrixSummary).picture(
            room, examples
        )

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield from self.gate_table(room)
        yield self.difference_table(room, "Differences")
        yield from self.group_table(room)

    def plots(self) -> dict[str, Plot]:
        sweeps = self._sweeps(MODELS)
        return {**(sweeps.plots() if sweeps else {}), **super().plots()}


class ScoreComparison(Gated, Storable):
    """Two models' scores for the same rows. Make one with `compare_scores`.

    >>> import confmat
    >>> c = confmat.compare_scores([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], [0.1, 0.2, 0.6, 0.8])
    >>> c.difference("roc_auc").value
    0.25
    """

    _kind = "score_comparison"

    @classmethod
    def _fits(cls, shape: Shape) -> bool:
        return shape.models == 2 and not shape.tags and shape.answers != "labels"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        baseline = scoring_of(self._grid)
        self._models = [baseline, baseline.of_model(1)]

    def _summarize(self, settings: Settings) -> ScoreDifferenceSummary:
        return ScoreDifferenceSummary(self._models, settings)

    @property
    def baseline(self) -> AnySweep:
        """The baseline's own sweep."""
        return sweep_of(self._grid.of_model(BASELINE))

    @property
    def candidate(self) -> AnySweep:
        """The candidate's own sweep."""
        return sweep_of(self._grid.of_model(CANDIDATE))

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

    def at(self, threshold: Real) -> PairedComparison:
        """The comparison of the two models' predictions at one threshold."""
        if self._grid.scores.labels:
            advice = either("Use .top_class for their predictions.", "Leave --threshold out.")
            raise ConfmatError("A threshold is for one score a row, but these models have one for each class.", advice)
        return PairedComparison(at_threshold(self._grid, threshold))

    @property
    def top_class(self) -> PairedComparison:
        """With a score for each class: the comparison of predicting each row's highest-scoring class."""
        if not self._grid.scores.labels:
            raise ConfmatError("The top class needs a score for each class. For one score a row, use .at(threshold).")
        return PairedComparison(top_class(self._grid))
