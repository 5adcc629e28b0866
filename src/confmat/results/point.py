"""A threshold that was chosen, with the matrix there."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np

from confmat.errors import ConfmatError, shown
from confmat.messages import option
from confmat.queries import building
from confmat.queries.costs import check_amounts
from confmat.queries.settings import Settings, checked_interval
from confmat.render.blocks import Compact, Curves, Groups, Mark, Slider
from confmat.render.numbers import count_text, interval_text, json_number, level, percent, threshold_text
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import and_joined
from confmat.results.common.choice import Choice
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.gap_findings import gap_findings
from confmat.results.common.label_summary import prevalence_phrase
from confmat.results.common.landmarks import Landmark
from confmat.results.common.metric_blocks import metric_table
from confmat.results.common.new_rows import cost_on_new_rows, on_new_rows
from confmat.results.common.presentable import Presentable
from confmat.results.common.summary import Plot
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.matrix import ConfusionMatrix, MatrixSummary
from confmat.stats.optimism import Optimism
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.rechoosing import Rechoosing
from confmat.tables.predicting import at_threshold
from confmat.typing import Method, MetricName, MetricOptions

CHOSEN_HERE = (
    "Choosing a threshold on these same rows flatters it. "
    "The intervals allow for that, but those of a saved, merged or relabelled copy do not."
)


def matrix_at(
    scoring: Scoring, threshold: float, rechoosing: Rechoosing | None, terms: Mapping[str, Any] = {}
) -> ConfusionMatrix:
    check_amounts(terms.get("cost", {}), scoring.counts.weights.amount)
    grid = at_threshold(scoring.grid, threshold, terms)
    if rechoosing is None:
        return ConfusionMatrix(grid)
    return ConfusionMatrix(grid.noting(CHOSEN_HERE), Optimism([rechoosing], grid.classes.positive))


class PointSummary(SweepSummary):
    def __init__(self, scoring: Scoring, settings: Settings, choice: Choice, rechoosing: Rechoosing | None) -> None:
        super().__init__(scoring, settings)
        self.choice, self._rechoosing = choice, rechoosing

    def _of_group(self, scoring: Scoring, settings: Settings) -> Self:
        return type(self)(scoring, settings, self.choice, self._rechoosing)

    @cached_property
    def decided(self) -> MatrixSummary:
        own = {key: value for key, value in self.settings.keywords.items() if key not in ("label", "average")}
        settings = replace(self.settings, metrics=(), keywords={**self.choice.keywords, **own})
        matrix = matrix_at(self.scoring, self.choice.threshold, self._rechoosing)
        return MatrixSummary(matrix._evaluation, settings)

    @property
    def keywords_taken(self) -> set[str]:
        return super().keywords_taken | self.decided.keywords_taken

    def _on_the_choice(self) -> Iterator[str]:
        choice = self.choice
        threshold = threshold_text(choice.threshold, self.scoring.next_lower(np.array([choice.threshold]))[0])
        kept = [f"{and_joined(choice.plain)} on these rows"] if choice.plain else []
        if choice.confidence:
            tested = [constraint for constraint in choice.constraints if constraint not in choice.plain]
            kept.insert(0, f"{and_joined(tested)} with {level(choice.confidence)} confidence")
        terms = f" while keeping {', and '.join(kept)}" if kept else ""
        cost = "" if choice.cost is None else f" ({count_text(choice.cost)} in all)"
        if self._rechoosing and self._rechoosing.scoring is not self.scoring:  # one group of the rows
            yield f"The threshold {threshold} was chosen on all groups together."
            return
        yield f"The threshold {threshold} gives {choice.goal}{cost}{terms}."
        if setting := prevalence_phrase(choice.keywords):
            yield f"That holds{setting}. Figures that do not name this prevalence are of the rows as they are."
        yield from self._on_optimism()

    def _on_optimism(self) -> Iterator[str]:
        evaluation, confidence = self.decided.evaluation, self.settings.confidence
        if self._rechoosing is None or not evaluation.sample.design.has_intervals:
            return
        if isinstance(goal := self._rechoosing.rule.goal, Query):
            found = on_new_rows(evaluation, goal, evaluation.estimate(goal, confidence))
            expected = f"On new rows, {self.choice.goal.split(maxsplit=2)[2]} is estimated at {interval_text(found)}"
        else:
            found = cost_on_new_rows(evaluation, self.choice, self._rechoosing, confidence, None)
            ends = "" if math.isnan(found.low) else f" ({count_text(found.low)} to {count_text(found.high)})"
            expected = f"On as many new rows, the cost is estimated at {count_text(found.value)}{ends}"
        yield f"{expected}. This and the intervals at the threshold allow for its having been chosen on these rows."

    def findings(self) -> list[str]:
        matrix = self.decided
        flagged = matrix.as_named(matrix.at_prevalence("flagged"))
        setting = prevalence_phrase(matrix.settings.keywords) + self.by_weight
        return [
            *self._on_the_choice(),
            *matrix.positive_findings(),
            f"It flags {percent(flagged.value)} of all rows{setting}.",
            *gap_findings(matrix),
            *super().findings(),
        ]

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_table(self, room)
        yield from self._on_the_choice()
        yield from self.decided.body(room)

    @cached_property
    def landmarks(self) -> list[Landmark]:
        """The chosen threshold takes their place."""
        return []

    def group_table(self, room: Room) -> Iterator[Groups]:
        return self.decided.group_table(room)

    @property
    def slider_start(self) -> float:
        return self.choice.threshold

    def _slider(self, room: Room) -> Slider:
        """It starts at the chosen threshold, whose intervals allow for the choice."""
        slider = super()._slider(room)
        for name, (found, _) in slider.metrics.items():
            chosen = self.decided.as_named(name)
            if math.isclose(chosen.value, found.value[slider.start]):
                found.low[slider.start], found.high[slider.start] = chosen.low, chosen.high
        return slider

    def _mark(self, across: str, up: str) -> Mark:
        x, y = (self.decided.as_named(name).value for name in (across, up))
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

    def plots(self) -> dict[str, Plot]:
        return {**super().plots(), **self.decided.matrix_plots()}

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        yield ("threshold",), self.choice.threshold
        yield from super().scalars(are_usual)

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

    Those are of these rows; `interval` gives what to expect of new ones. Its outputs are those of its sweep, with this
    point in them.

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
    _rechoosing: Rechoosing | None = field(compare=False)

    @classmethod
    def _of(cls, scoring: Scoring, choice: Choice, rechoosing: Rechoosing | None = None) -> Self:
        if choice.rule:
            rechoosing = Rechoosing(scoring, choice.rule)
        cm = matrix_at(scoring, choice.threshold, rechoosing, choice.terms)
        return cls(choice.threshold, cm, choice.cost, scoring, choice, rechoosing)

    def _matrix_on(self, scoring: Scoring) -> ConfusionMatrix:
        classes, positive = scoring.grid.classes, self._scoring.grid.classes.positive_label
        if positive in classes.places and positive != classes.positive_label:
            raise ConfmatError(
                f"The point was chosen for the positive class {shown(positive)}, but these scores are for "
                f"{shown(classes.positive_label)}.",
                f"Give both the same {option('positive')}.",
            )
        rechoosing = self._rechoosing_on(scoring)
        return matrix_at(scoring, self.threshold, rechoosing, {**self._choice.terms, "held_out": rechoosing is None})

    def _rechoosing_on(self, scoring: Scoring) -> Rechoosing | None:
        """None, unless these are the rows that it was chosen on."""
        own, given = self._scoring.piece, scoring.piece
        is_same = np.array_equal(own.scores, given.scores) and np.array_equal(own.is_positive, given.is_positive)
        return self._rechoosing if is_same else None

    def interval(
        self,
        name: MetricName,
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Estimate:
        """What a metric will be at this threshold on new rows, allowing for its having been chosen on these.

        So the goal comes out worse than in `cm`. If a cost was minimised, the name "cost" gives the
        total for as many new rows. The keywords are those of `ConfusionMatrix.interval`.

        >>> import confmat
        >>> point = confmat.sweep(data="examples/cancer_bayes.csv", positive="malignant").choose(maximize="f1")
        >>> point.interval("f1").value < point.cm.f1
        True
        """
        evaluation, level = self.cm._evaluation, checked_interval(confidence, method)
        if name == "cost" and not keywords:
            if self.cost is None or self._rechoosing is None:
                raise ConfmatError("This threshold was not chosen by cost=. Ask for expected_cost, with cost=.")
            found = cost_on_new_rows(evaluation, self._choice, self._rechoosing, *level)
        else:
            query = building.of_labels(evaluation.grid, name, keywords)
            found = on_new_rows(evaluation, query, evaluation.estimate(query, *level))
        return estimate_of(found, evaluation.sample.design)

    def _summarize(self, settings: Settings) -> PointSummary:
        return PointSummary(self._scoring, settings, self._choice, self._rechoosing)

    def __reduce__(self) -> tuple[Any, ...]:
        return Point._of, (self._scoring, self._choice)  # without what is cached
