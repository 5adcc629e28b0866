"""A report's threshold slider: its stops, which all groups share, and what it shows at each."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from confmat.arrays import Array
from confmat.queries import building
from confmat.queries.parsing import parse
from confmat.render.blocks import Reading, Slider, SliderCard
from confmat.render.numbers import count_text, percent, round_values, signed_count
from confmat.render.wording import CELL_WORDS, capitalized
from confmat.results.common import kept_point
from confmat.results.common.choice import Choice
from confmat.results.common.class_words import ClassWords
from confmat.results.common.curves import along, costs_along, next_lower, threshold_span
from confmat.results.common.explanations import counts_of, explanations
from confmat.results.common.label_summary import prevalence_phrase
from confmat.results.common.landmarks import HIGHEST_F1, Landmark, landmarks_of
from confmat.results.common.metric_words import as_title, value_in_words, with_other_name
from confmat.results.common.score_summary import ScoreSummary
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.steps import Steps, places_of, spread_places
from confmat.stats.values import class_fractions


class Stops(NamedTuple):
    """They are scores of all the rows, so that a threshold can be kept from one group to the next."""

    scores: Array  # from the highest down. The stop that flags nothing comes before them
    next_lower: Array  # for every stop
    start: int
    start_threshold: float
    start_title: str


class Scale:
    """Where the slider of some rows stops and starts. `chosen` is a threshold that was recommended, if one was."""

    def __init__(self, scoring: Scoring, chosen: float | None = None) -> None:
        self.scoring, self._chosen = scoring, chosen
        self._stops: dict[int, Stops] = {}

    @cached_property
    def landmarks(self) -> list[Landmark]:
        """A chosen threshold takes their place."""
        return landmarks_of(self.scoring) if self._chosen is None else []

    def _start(self) -> tuple[float, str]:
        if self._chosen is not None:
            return self._chosen, "the recommended threshold"
        if self.scoring.are_probabilities:
            return 0.5, "the usual threshold of 0.5"
        if best := [each.threshold for each in self.landmarks if each.purpose == HIGHEST_F1]:
            return best[0], "the threshold with the highest F1" + (" on all rows" if self.scoring.counts.by else "")
        return self.scoring.extremes[0], "the lowest score"

    def stops(self, count: int) -> Stops:
        """Beside those that spread over the curves, there is one for each round number that a reader might type."""
        if count not in self._stops:
            scoring, (start, title) = self.scoring, self._start()
            round_numbers = round_values(*threshold_span(scoring), min(count // 2, 101))
            wanted = np.array([start, *(each.threshold for each in self.landmarks), *round_numbers])
            places = np.union1d(spread_places(scoring, count - len(wanted) // 2), places_of(scoring, wanted))
            scores = Steps(scoring, places).thresholds
            below = next_lower(Steps.from_none(scoring, scores))
            self._stops[count] = Stops(scores, below, int((scores >= start).sum()), start, title)
        return self._stops[count]


def slider(summary: ScoreSummary, steps: Steps, stops: Stops, readings: Iterable[Reading]) -> Slider:
    positive = steps.classes.positive or 0
    words = ClassWords(steps.classes, summary.grid.schema.origin)
    flagged = zip(steps.tally.predicted_positives.tolist(), along(steps, "flagged").tolist())
    whole = "the weight" if summary.is_weighted else "rows"
    alerts = [f"{count_text(count)} ({percent(share)} of {whole})" for count, share in flagged]
    return Slider(
        steps.thresholds,
        stops.next_lower,
        stops.start,
        stops.start_threshold,
        stops.start_title,
        names=(words.short(1 - positive, 60), words.short(positive, 60)),
        positive=words.quoted(positive),
        cells={cell: getattr(steps.tally, cell) for cell in CELL_WORDS},
        readings=[*readings, Reading(f"Alerts{summary.by_weight}", alerts)],
    )


def rate_readings(steps: Steps, names: Iterable[str]) -> list[Reading]:
    return [Reading(as_title(name), list(map(percent, along(steps, name).tolist()))) for name in names]


def point_readings(steps: Steps, start: int, choice: Choice, for_group: bool) -> Iterator[Reading]:
    """What the threshold was chosen for, so that a worse one cannot look better."""
    point, goal = choice.terms, choice.goal_metric
    # What these rows had to show, for a constraint to be promised of others.
    needed = dict(zip(choice.constraints, (bound for _, bound in choice.rule.limits))) if choice.rule else {}

    def values(name: str) -> Array:
        beta = {"beta": point.get("beta")} if name == "fbeta" else {}
        query = building.along_sweep(steps.scoring.grid, name, kept_point.prevalence_for(name, point) | beta)
        return steps.values(query)

    if rule := kept_point.cost_rule(point):
        costs = costs_along(steps, rule)
        more = costs - costs[start]
        yield Reading(f"Cost{prevalence_phrase(point)}", list(map(count_text, costs.tolist())))
        yield Reading("Against the recommended", [signed_count(each, "−") for each in more.tolist()], more > 0)
    if goal:
        texts = [value_in_words(goal, value) for value in values(goal).tolist()]
        yield Reading(as_title(goal) + prevalence_phrase(point), texts)
    for constraint in kept_point.constraints_of(point, for_group):
        found = values(constraint.metric).tolist()
        texts = [kept_point.outcome(constraint, value) for value in found]
        is_alarming = np.array([kept_point.is_missed(constraint, value) for value in found])
        if not for_group:
            is_close = constraint.bound.is_met(np.array(found)) & ~needed[constraint.text].is_met(np.array(found))
            texts = [f"{text}, but too narrowly to promise" if close else text for text, close in zip(texts, is_close)]
            is_alarming |= is_close
        yield Reading(capitalized(kept_point.constraint_in_words(constraint, point)), texts, is_alarming)
    shown = {
        parse(name)[0].name for name in (goal, *(each.metric for each in kept_point.constraints_of(point))) if name
    }
    if "prevalence" not in point:
        yield from rate_readings(steps, [name for name in ("recall", "precision") if name not in shown])


def slider_cards(summary: ScoreSummary, steps: Steps) -> dict[str, SliderCard]:
    """By metric."""
    label = ClassWords(steps.classes, summary.grid.schema.origin).quoted(steps.classes.positive or 0)

    def card(name: str, explanation: str) -> SliderCard:
        query = building.along_sweep(summary.grid, name)
        found = summary.by_first_fit(lambda method: steps.estimates(query, summary.settings.confidence, method))
        fraction = class_fractions(query, steps.tally)
        assert fraction
        return SliderCard(
            with_other_name(name), found, explanation, {"label": label, **counts_of(fraction, steps.tally)}
        )

    return {name: card(name, explanation) for name, explanation in explanations(summary.is_weighted).items()}
