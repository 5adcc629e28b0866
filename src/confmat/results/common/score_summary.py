"""What every summary of one model's scores has."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array
from confmat.formulas.ranking import EPSILON
from confmat.formulas.registry import Metric
from confmat.messages import Message, either
from confmat.queries import building
from confmat.queries.settings import Settings
from confmat.render.blocks import Cards, KeyFigure
from confmat.render.numbers import percent, percent_range
from confmat.render.scalars import Path
from confmat.results.common import metric_blocks, metric_data
from confmat.results.common.label_summary import LabelSummary
from confmat.results.common.summary import Summary
from confmat.stats.designs.design import Design
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import scores
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring

ONE_CLASS_NOTE = "ROC AUC is undefined: it needs both positive and negative rows, and only one class occurs."


class ScoreSummary(Summary):
    title = "Scores and thresholds"

    def __init__(self, scoring: Scoring, settings: Settings) -> None:
        super().__init__(scoring.grid, settings)
        self.scoring = scoring
        self._values: dict[str, float] = {}

    @property
    @abstractmethod
    def usual_names(self) -> list[str]: ...

    @property
    def losses(self) -> list[str]:
        return ["log_loss", "brier"] if self.scoring.are_probabilities else []

    def usual_names_beside(self, others: Iterable["ScoreSummary"]) -> list[str]:
        """Those that suit these models' scores too, and that have a paired test worth showing."""
        unshared = {"ks", "calibration_error"}
        if not all(other.scoring.are_probabilities for other in others):
            unshared.update(self.losses)
        return [name for name in self.usual_names if name not in unshared]

    @cached_property
    def names(self) -> list[str]:
        return list(self.settings.metrics or self.usual_names)

    @property
    def group_names(self) -> list[str]:
        return self.names if self.settings.metrics else self.names[:2]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        settings = replace(self.settings, metrics=tuple(self.group_names))
        return {key: self._of_group(group, settings) for key, group in self.scoring.groups.items()}

    def _of_group(self, scoring: Scoring, settings: Settings) -> Self:
        return type(self)(scoring, settings)

    def query(self, name: str) -> Query:
        return building.of_scores(self.grid, name, self.settings.keywords_for(name))

    @property
    def design(self) -> Design:
        return self.scoring.design

    def _estimate(self, name: str, method: str | None) -> Interval:
        return scores.estimate(self.scoring, self.query(name), self.settings.confidence, method)

    def value(self, name: str) -> float:
        if name not in self._values:
            self._values[name] = self.scoring.value(self.query(name))
        return self._values[name]

    @property
    def support(self) -> Array:
        return self.scoring.support

    @property
    def class_metrics(self) -> dict[str, Intervals]:
        return {}

    @property
    def class_values(self) -> dict[str, Array]:
        return {}

    @property
    def decided(self) -> LabelSummary | None:
        """The matrix that goes with the scores, if one does."""
        return None

    def takes_a_method(self) -> bool:
        return super().takes_a_method() or bool(self.decided and self.decided.takes_a_method())

    def judged_on(self, metric: Metric) -> Summary:
        return self if building.reads_scores(metric) else self.decided or self

    def ranking_finding(self, outscoring: str) -> Iterator[str]:
        confidence = self.settings.confidence
        if self.settings.keywords_for("roc_auc"):  # with max_fpr, say, it is no longer this chance
            area = scores.estimate(self.scoring, building.of_scores(self.grid, "roc_auc"), confidence)
        else:
            area = self.estimate("roc_auc")
        if math.isnan(area.value):
            return
        verdict = "Guessing gives 50%."
        if area.high < 0.5:
            verdict = "That is worse than guessing: is the positive class the right one?"
        elif area.low <= 0.5:
            verdict = "That is not clearly better than guessing (50%)."
        share = f"{percent(area.value)} of the time{self.by_weight}"
        yield f"{outscoring} {share}, where a tie counts half{percent_range(area, confidence)}. {verdict}"

    @cached_property
    def notes(self) -> list[str]:
        notes, (lowest, highest) = list(self.grid.notes), self.scoring.extremes
        absent = [self.classes.labels[place] for place in (self.support == 0).nonzero()[0].tolist()]
        if not self.scoring.class_weights.any():
            reason = "no row has any weight" if self.grid.n else "there are no rows"
            notes.append(f"Every metric is undefined: {reason}.")
        elif self.grid.size - len(absent) < 2:
            notes.append(ONE_CLASS_NOTE)
        elif absent:
            notes += self._on_absent(absent)
        if self.scoring.are_probabilities and (lowest < EPSILON or highest > 1 - EPSILON):
            is_alone = len(self.grid.scores.models) == 1
            reach = f"Scores run from {lowest:.7g} to {highest:.7g}" if is_alone else "Some scores reach 0 or 1"
            notes.append(f"{reach}. For log loss they are clipped to lie {EPSILON:.1e} inside 0 and 1.")
        if bins := self.grid.scores.bins:
            count, low, high = bins
            notes.append(
                f"Scores are in {count:,} bins from {low:g} to {high:g}. "
                f"Counts are exact at the bins' edges{self._on_binned_auc()}."
            )
            if lowest == -np.inf:
                spelled = either("bins=(count, lowest, highest)", "--bins COUNT,LOWEST,HIGHEST")
                notes.append(
                    Message(f"Some scores lie below {low:g} and share one bin.", f"Give their range, as {spelled}.")
                )
        return [*notes, *self.sampling_notes]

    @abstractmethod
    def _on_absent(self, labels: list[Any]) -> list[str]:
        """The notes on classes that have no rows, where at least two others have."""

    def _on_binned_auc(self) -> str:
        return ""

    def key_figure(self, name: str, meaning: str = "") -> KeyFigure:
        return metric_blocks.key_figure(name, self.estimate(name), meaning)

    def cards(self, title: str = "Metrics") -> Cards:
        return Cards(title, [metric_blocks.card(self, name) for name in self.names])

    def tidy_rows(self) -> Iterator[dict[str, Any]]:
        yield from metric_data.tidy_rows(self, self.names, self.class_metrics)
        if self.decided:
            yield from self.decided.tidy_rows()

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        yield from metric_data.scalars(self, self.names, self.class_values if are_usual else {})
        if self.decided and are_usual:
            yield from self.decided.scalars(are_usual)

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        classes = metric_data.json_classes(labels, {"support": self.support}, self.class_metrics)
        return {"metrics": metric_data.json_metrics(self, self.names), "classes": classes}
