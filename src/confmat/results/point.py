"""A threshold that was chosen, with the matrix there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.queries.settings import Settings
from confmat.render.blocks import Compact, Curves, Groups, Mark
from confmat.render.numbers import count_text, json_number, level, percent, threshold_text
from confmat.render.room import Room
from confmat.render.wording import and_joined
from confmat.results.common.choice import Choice
from confmat.results.common.label_summary import prevalence_phrase
from confmat.results.common.metric_blocks import metric_table
from confmat.results.common.presentable import Presentable
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.matrix import ConfusionMatrix, MatrixSummary
from confmat.stats.evaluation import Evaluation
from confmat.stats.samples.scored import Scoring
from confmat.tables.predicting import at_threshold


class PointSummary(SweepSummary):
    def __init__(self, scoring: Scoring, settings: Settings, choice: Choice) -> None:
        super().__init__(scoring, settings)
        self.choice = choice

    def _of_group(self, scoring: Scoring, settings: Settings) -> Self:
        return type(self)(scoring, settings, self.choice)

    @cached_property
    def decided(self) -> MatrixSummary:
        own = {key: value for key, value in self.settings.keywords.items() if key not in ("label", "average")}
        settings = replace(self.settings, metrics=(), keywords={**self.choice.keywords, **own})
        return MatrixSummary(Evaluation(at_threshold(self.grid, self.choice.threshold)), settings)

    @property
    def keywords_taken(self) -> set[str]:
        return super().keywords_taken | self.decided.keywords_taken

    def _on_the_choice(self) -> Iterator[str]:
        choice = self.choice
        threshold = threshold_text(choice.threshold, self.scoring.next_lower(np.array([choice.threshold]))[0])
        sure = f"with {level(choice.confidence)} confidence" if choice.confidence else "on these rows"
        terms = f" while keeping {and_joined(choice.constraints)} {sure}" if choice.constraints else ""
        cost = "" if choice.cost is None else f" ({count_text(choice.cost)} in all)"
        yield f"The threshold {threshold} gives {choice.goal}{cost}{terms}."
        if setting := prevalence_phrase(choice.keywords):
            yield f"That holds{setting}. Figures that do not name this prevalence are of the rows as they are."

    def findings(self) -> list[str]:
        matrix = self.decided
        flagged = matrix.estimate(matrix.at_prevalence("flagged"))
        return [
            *self._on_the_choice(),
            *matrix.positive_findings(),
            f"It flags {percent(flagged.value)} of all rows{prevalence_phrase(matrix.settings.keywords)}.",
            *matrix.gap_findings(),
            *super().findings(),
        ]

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_table(self)
        yield from self._on_the_choice()
        yield from self.decided.body(room)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return self.decided.group_table(room)

    @property
    def slider_start(self) -> float:
        return self.choice.threshold

    def _mark(self, across: str, up: str) -> Mark:
        x, y = (self.decided.estimate(name).value for name in (across, up))
        return Mark(f"threshold {self.choice.threshold:.4g}", x, y)

    def roc(self, room: Room) -> Curves:
        return super().roc(room)._replace(mark=self._mark("fpr", "recall"))

    def precision_recall(self, room: Room) -> Curves:
        return super().precision_recall(room)._replace(mark=self._mark("recall", "precision"))

    def by_threshold(self, room: Room) -> Curves:
        threshold = self.choice.threshold
        mark = Mark(f"threshold {threshold:.4g}", threshold) if math.isfinite(threshold) else None
        return super().by_threshold(room)._replace(mark=mark)

    def reliability(self, room: Room) -> Curves:
        threshold = self.choice.threshold
        return super().reliability(room)._replace(mark=Mark("threshold", threshold) if 0 <= threshold <= 1 else None)

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        return {
            **super()._json(labels),
            "threshold": json_number(self.choice.threshold),
            "constraints": list(self.choice.constraints),
            "confidence": self.choice.confidence,
            "cost": self.choice.cost,
            **self.choice.keywords,
            "matrix": self.decided.document(),
        }


@dataclass(frozen=True, repr=False)
class Point(Presentable):
    """A chosen `threshold`, the matrix there as `cm` and, if a cost was minimised, its total as `cost`.

    Its outputs are those of its sweep, with this point in them.

    >>> import confmat
    >>> point = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).choose(maximize="f1")
    >>> point.threshold, point.cm.f1
    (0.35, 0.8)
    """

    threshold: float
    cm: ConfusionMatrix
    cost: float | None
    _scoring: Scoring = field(compare=False)
    _choice: Choice = field(compare=False)

    def _summarize(self, settings: Settings) -> PointSummary:
        return PointSummary(self._scoring, settings, self._choice)

    def __reduce__(self) -> tuple[Any, ...]:
        return Point, (self.threshold, self.cm, self.cost, self._scoring, self._choice)  # without what is cached
