"""The numbers of a leaderboard: the models' order, and how each stands to the first."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from confmat.errors import ConfmatError
from confmat.formulas.registry import Metric
from confmat.formulas.tally import Proportion
from confmat.messages import option
from confmat.queries import building
from confmat.queries.parsing import parse, spelled_out
from confmat.queries.settings import Settings
from confmat.results.common.summary import Summary
from confmat.stats.designs.design import Design
from confmat.stats.differences import leaders
from confmat.stats.differences.contrast import Contrast
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval
from confmat.stats.ordering import best_first
from confmat.stats.query import Query
from confmat.tables.grid import Grid

Own = TypeVar("Own", bound=Summary)


class BetterClass(NamedTuple):
    """A class whose recall is clearly higher under a model than under the first."""

    model: str
    place: int
    p_value: float


def check_direction(metric: Metric) -> None:
    if metric.better is None:
        raise ConfmatError(
            f"Neither a higher nor a lower {metric.name} is better, so it cannot rank models.",
            f"Give {option('metric')} one such as accuracy, macro_f1 or roc_auc.",
        )


class Standings(Summary, Generic[Own]):
    """Its own values and estimates are those of the first model."""

    def __init__(self, grid: Grid, settings: Settings) -> None:
        keywords = dict(grid.schema.ranking)
        self._ranked_by, unspelled = spelled_out(keywords.pop("metric"), keywords) if keywords else ("", {})
        super().__init__(grid, replace(settings, keywords={**unspelled, **settings.keywords}))
        self.models = grid.counts.model_names

    @abstractmethod
    def _summaries(self, settings: Settings) -> dict[str, Own]:
        """Each model's own."""

    @abstractmethod
    def _usual_names(self, own: Sequence[Own]) -> list[str]:
        """The first of them ranks the models, unless another metric was given."""

    @abstractmethod
    def _less_the_first(self, model: str, confidence: float, method: str | None) -> Interval: ...

    @property
    @abstractmethod
    def answers(self) -> tuple[Grid, Mapping[str, Evaluation]] | None:
        """The labels that the models predict, together and each alone. One score a row gives none."""

    @cached_property
    def own(self) -> dict[str, Own]:
        """Each model's summary, of the metric that ranks them and then the others."""
        asked = self.settings.metrics
        usual = self._usual_names(list(self._summaries(replace(self.settings, metrics=())).values()))
        # Metrics that were asked for say what matters, if the leaderboard itself does not.
        ranked_by = self._ranked_by or next((name for name in asked if parse(name)[0].better), usual[0])
        others = asked or [name for name in usual if name != f"macro_{ranked_by}"]
        return self._summaries(replace(self.settings, metrics=tuple(dict.fromkeys([ranked_by, *others]))))

    @property
    def _any(self) -> Own:
        return self.own[self.models[0]]

    @property
    def names(self) -> list[str]:
        return self._any.names

    @property
    def metric(self) -> str:
        """The one that ranks the models."""
        return self.names[0]

    @property
    def group_names(self) -> list[str]:
        return [self.metric]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        settings = replace(self.settings, metrics=self._any.settings.metrics)
        return {key: type(self)(grid, settings) for key, grid in self.grid.groups.items()}

    @property
    def design(self) -> Design:
        return self.first.design

    def query(self, name: str) -> Query:
        return self._any.query(name)

    def value(self, name: str) -> float:
        return self.first.value(name)

    def fraction(self, name: str) -> Proportion | None:
        return self.first.fraction(name)

    def _estimate(self, name: str, method: str | None) -> Interval:
        return self.first._estimate(name, method)

    @property
    def keywords_taken(self) -> set[str]:
        return self._any.keywords_taken

    def judged_on(self, metric: Metric) -> Summary:
        return self.first.judged_on(metric)

    def _value_of(self, model: str) -> float:
        return self.own[model].value(self.metric)

    @cached_property
    def values(self) -> dict[str, float]:
        """The models, the best first."""
        values = list(map(self._value_of, self.models))
        order = best_first(self.query(self.metric).metric, np.array(values))
        return {self.models[place]: values[place] for place in order.tolist()}

    @property
    def order(self) -> list[str]:
        return list(self.values)

    @property
    def first(self) -> Own:
        return self.own[self.order[0]]

    @cached_property
    def ranks(self) -> dict[str, int]:
        """From 1. Equal values share a rank."""
        ranks: dict[float, int] = {}
        return {model: ranks.setdefault(value, rank) for rank, (model, value) in enumerate(self.values.items(), 1)}

    @property
    def _level(self) -> float:
        return leaders.level_among(len(self.models), self.settings.confidence)

    @cached_property
    def differences(self) -> dict[str, Interval]:
        """Each later model's value less the first's, allowing for the number of models."""

        def difference(model: str) -> Interval:
            return self.by_first_fit(lambda method: self._less_the_first(model, self._level, method))

        return {model: leaders.adjusted(difference(model), len(self.models)) for model in self.order[1:]}

    @cached_property
    def leaders(self) -> list[str]:
        """A model whose value is undefined is none."""
        metric = self.query(self.metric).metric
        behind = {model for model, found in self.differences.items() if leaders.is_clearly_behind(metric, found)}
        return [model for model, value in self.values.items() if model not in behind and not math.isnan(value)]

    def against_the_first(self, model: str) -> Contrast:
        """Not kept, since a pair's cells may be nearly as many as the rows."""
        assert self.answers
        (joint, own), first = self.answers, self.order[0]
        return Contrast(own[first], own[model], joint.of_pair(first, model))

    @property
    def tests_classes(self) -> bool:
        return self.answers is not None and self.design.has_intervals and self.grid.n > 0

    @cached_property
    def better_classes(self) -> list[BetterClass]:
        """The clearest first. The tests allow for the number of classes, and of models."""
        if not self.tests_classes or not self.answers:
            return []
        recall = building.of_labels(self.answers[0], "recall", each=True)
        recalls = {model: own.class_values(recall) for model, own in self.answers[1].items()}
        found = []
        for model in self.order[1:]:
            if (recalls[model] > recalls[self.order[0]]).any():
                contrast = self.against_the_first(model)
                p_values = contrast.recall_rises * (len(self.models) - 1)
                found += [BetterClass(model, place, p_values[place]) for place in contrast.improvements(self._level)]
        return sorted(found, key=lambda each: each.p_value)
