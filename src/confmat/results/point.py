"""A threshold that was chosen, with the matrix there."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np

from confmat.errors import ConfmatError, shown
from confmat.messages import option
from confmat.queries import building
from confmat.queries.costs import check_amounts
from confmat.queries.requirements import requirements
from confmat.queries.settings import Settings, checked_interval
from confmat.render.blocks import Compact, Curves, Groups, KeyFigure, Mark, Reading, Section, SliderCard, SliderCards
from confmat.render.numbers import count_text, interval_text, json_number, level, threshold_text
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import and_joined
from confmat.results.common import kept_point, point_blocks
from confmat.results.common.choice import Choice
from confmat.results.common.curves import cost_by_threshold
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.gap_findings import gap_findings
from confmat.results.common.label_summary import prevalence_phrase
from confmat.results.common.landmarks import Landmark
from confmat.results.common.metric_blocks import metric_table
from confmat.results.common.metric_words import condition_in_words, in_words
from confmat.results.common.new_rows import cost_on_new_rows, on_new_rows
from confmat.results.common.presentable import Presentable
from confmat.results.common.slider import Scale, Stops, point_readings
from confmat.results.common.summary import Examples, Plot
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.matrix import ConfusionMatrix, MatrixSummary
from confmat.stats.optimism import Optimism
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.rechoosing import Rechoosing
from confmat.stats.thresholds.steps import Steps
from confmat.tables.origin import Origin, of_tuning_rows
from confmat.tables.predicting import at_threshold
from confmat.typing import Method, MetricName, MetricOptions

CHOSEN_HERE = (
    "Choosing a threshold on these same rows flatters it. "
    "The intervals allow for that, but those of a saved, merged or relabelled copy do not."
)


def matrix_at(
    scoring: Scoring,
    threshold: float,
    rechoosing: Rechoosing | None,
    terms: Mapping[str, Any] = {},
    tuning: Origin = (),
) -> ConfusionMatrix:
    check_amounts(terms.get("cost", {}), scoring.counts.weights.amount)
    grid = at_threshold(scoring.grid, threshold, terms)
    if rechoosing is None:
        return ConfusionMatrix(grid.coming_from(*tuning) if tuning else grid)
    return ConfusionMatrix(grid.noting(CHOSEN_HERE), Optimism([rechoosing], grid.classes.positive))


def _in_words(constraints: Iterable[str]) -> str:
    return and_joined(list(map(condition_in_words, requirements(constraints))))


class PointSummary(SweepSummary):
    title = "Choosing a threshold"

    def __init__(
        self,
        scoring: Scoring,
        settings: Settings,
        choice: Choice,
        rechoosing: Rechoosing | None,
        scale: Scale | None = None,
    ) -> None:
        super().__init__(scoring, settings, scale or Scale(scoring, choice.threshold))
        self.choice, self._rechoosing = choice, rechoosing

    def _of_group(self, scoring: Scoring, settings: Settings) -> Self:
        return type(self)(scoring, settings, self.choice, self._rechoosing, self._scale)

    @cached_property
    def decided(self) -> MatrixSummary:
        own = {key: value for key, value in self.settings.keywords.items() if key not in ("label", "average")}
        settings = replace(self.settings, metrics=(), keywords={**self.choice.keywords, **own})
        matrix = matrix_at(self.scoring, self.choice.threshold, self._rechoosing, self.choice.terms)
        decided = MatrixSummary(matrix._evaluation, settings)
        decided.is_a_group = self.is_a_group
        return decided

    @property
    def ranked_groups(self) -> MatrixSummary:
        return self.decided

    @property
    def _threshold_text(self) -> str:
        threshold, scoring = self.choice.threshold, self._scale.scoring
        return threshold_text(threshold, scoring.next_lower(np.array([threshold]))[0])

    @property
    def keywords_taken(self) -> set[str]:
        return super().keywords_taken | self.decided.keywords_taken

    def _on_the_choice(self) -> Iterator[str]:
        choice = self.choice
        subject = f"The threshold {self._threshold_text}"
        if choice.threshold == math.inf:
            subject = (
                "Flagging nothing" if self._scale.scoring.extremes[1] < math.inf else "Flagging only infinite scores"
            )
        if self.is_a_group:
            yield f"{subject} was chosen on all groups together."
            return
        tested = [constraint for constraint in choice.constraints if constraint not in choice.plain]
        kept = [f"{_in_words(choice.plain)} on these rows"] if choice.plain else []
        if choice.confidence:
            kept.insert(0, f"{_in_words(tested)} with {level(choice.confidence)} confidence")
        terms = f" while keeping {', and '.join(kept)}" if kept else ""
        yield f"{subject} gives {choice.goal}{terms}."
        if setting := prevalence_phrase(choice.keywords):
            yield f"That holds{setting}. Figures that do not name this prevalence are of the rows as they are."
        yield from self._on_optimism()

    def _on_optimism(self) -> Iterator[str]:
        evaluation, confidence = self.decided.evaluation, self.settings.confidence
        if self._rechoosing is None or not evaluation.sample.design.has_intervals:
            return
        if isinstance(goal := self._rechoosing.rule.goal, Query):
            found = on_new_rows(evaluation, goal, evaluation.estimate(goal, confidence))
            expected = f"On new rows, {in_words(self.choice.goal_metric)} is estimated at {interval_text(found)}"
        else:
            found = cost_on_new_rows(evaluation, self.choice, self._rechoosing, confidence, None)
            ends = "" if math.isnan(found.low) else f" ({count_text(found.low)} to {count_text(found.high)})"
            expected = f"On as many new rows, the cost is estimated at {count_text(found.value)}{ends}"
        yield f"{expected}. This and the intervals at the threshold allow for its having been chosen on these rows."

    def findings(self) -> list[str]:
        matrix, (choice, *on_new_rows) = self.decided, self._on_the_choice()
        return [
            choice,
            *kept_point.sentences(matrix),
            *matrix.positive_findings(),
            *on_new_rows,
            *gap_findings(matrix),
            *self.ranking_finding_for_positives(),
        ]

    @property
    def warnings(self) -> list[str]:
        return self.decided.warnings

    def facts(self) -> dict[str, str]:
        return super().facts() | {"Threshold": self._threshold_text} | kept_point.facts(self.decided)

    def key_figures(self) -> list[KeyFigure]:
        return point_blocks.key_figures(self.decided, self._threshold_text, "Recommended threshold")

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_table(self, room)
        choice, *on_new_rows = self._on_the_choice()
        yield from (choice, *self.decided.on_the_point(), *on_new_rows)
        yield from self.decided.counts_and_metrics(room)

    @cached_property
    def landmarks(self) -> list[Landmark]:
        """The chosen threshold takes their place."""
        return []

    def group_table(self, room: Room) -> Iterator[Groups]:
        return self.decided.group_table(room)

    def _readings(self, steps: Steps, stops: Stops) -> Iterable[Reading]:
        return point_readings(steps, stops.start, self.choice, self.is_a_group)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        for section in (*point_blocks.group_table(self.decided, room), *super().sections(room, examples)):
            if isinstance(section, Groups):  # which do not follow the slider
                title = f"{section.table.title}, at the recommended threshold"
                section = section._replace(table=section.table._replace(title=title))
            yield section

    def _page_charts(self, room: Room) -> list[Curves]:
        rule, others = kept_point.cost_rule(self.choice.terms), super()._page_charts(room)
        if rule is None or math.isnan(kept_point.total_cost(self.decided.evaluation) or 0):
            return others
        return [cost_by_threshold(self.scoring, rule, room)._replace(mark=self._upright_mark()), *others]

    def _slider_cards(self, room: Room, cards: dict[str, SliderCard]) -> SliderCards:
        start, notes = self._scale.stops(room.stops).start, []
        for name, card in cards.items():
            chosen, found = self.decided.as_named(name), card.intervals
            if math.isclose(chosen.value, found.value[start]):
                found.low[start], found.high[start] = chosen.low, chosen.high
        if self._rechoosing and self.design.has_intervals:
            notes.append("At the recommended threshold, the intervals also allow for its having been chosen.")
        if "prevalence" in self.decided.settings.keywords:
            notes.append("These figures are of the rows as they are, and not at the assumed prevalence.")
        return SliderCards(list(cards.values()), " ".join(notes))

    @property
    def _mark_name(self) -> str:
        return "flagging nothing" if self.choice.threshold == math.inf else f"threshold {self._threshold_text}"

    def _mark(self, across: str, up: str) -> Mark:
        x, y = (self.decided.as_named(name).value for name in (across, up))
        return Mark(self._mark_name, x, y)

    def _upright_mark(self) -> Mark | None:
        return Mark(self._mark_name, self.choice.threshold) if math.isfinite(self.choice.threshold) else None

    def roc(self, room: Room) -> Curves:
        return super().roc(room)._replace(mark=self._mark("fpr", "recall"))

    def precision_recall(self, room: Room) -> Curves:
        return super().precision_recall(room)._replace(mark=self._mark("recall", "precision"))

    def by_threshold(self, room: Room) -> Curves:
        return super().by_threshold(room)._replace(mark=self._upright_mark())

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
            "cost": kept_point.total_cost(self.decided.evaluation) if self.is_a_group else self.choice.cost,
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
        terms = {**self._choice.terms, "held_out": rechoosing is None}
        return matrix_at(scoring, self.threshold, rechoosing, terms, self._tuning_facts)

    @property
    def _tuning_facts(self) -> Origin:
        """The files and filters of the rows that it was chosen on."""
        return of_tuning_rows(self._scoring.grid.schema.origin)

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
