"""The summary of one score a row, which sweeps, points and comparisons of scores all show."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Self

from confmat.queries.building import needs_exact_scores
from confmat.queries.settings import Settings
from confmat.render.blocks import (
    Compact,
    Curves,
    Groups,
    KeyFigure,
    Panels,
    Reading,
    Section,
    Slider,
    SliderCard,
    SliderCards,
    Table,
)
from confmat.render.numbers import figure, json_number, percent
from confmat.render.room import Room
from confmat.results.common import curves
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.landmarks import Landmark, landmark_json, landmark_table, landmarks_of
from confmat.results.common.metric_blocks import metric_dots, metric_table
from confmat.results.common.score_summary import ONE_CLASS_NOTE, ScoreSummary
from confmat.results.common.slider import Scale, Stops, rate_readings, slider, slider_cards
from confmat.results.common.summary import Examples, Plot
from confmat.stats.intervals import scores
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds.steps import Steps


class SweepSummary(ScoreSummary):
    def __init__(self, scoring: Scoring, settings: Settings, scale: Scale | None = None) -> None:
        """A group has the `scale` of all the rows."""
        super().__init__(scoring, settings)
        self._scale = scale or Scale(scoring)
        self.is_a_group = self._scale.scoring is not scoring

    def _of_group(self, scoring: Scoring, settings: Settings) -> Self:
        return type(self)(scoring, settings, self._scale)

    @property
    def usual_names(self) -> list[str]:
        names = ["roc_auc", "average_precision", "ks", *self.losses]
        return [*names, "calibration_error"] if self.scoring.are_probabilities else names

    def calibration(self, bins: int = 10) -> scores.Calibration:
        if self.grid.scores.bins:
            raise needs_exact_scores("Calibration")
        return scores.calibration(self.scoring, bins, self.settings.confidence)

    def findings(self) -> list[str]:
        found = list(self.ranking_finding_for_positives())
        if found and self.scoring.class_weights.any():
            weights, name = self.scoring.class_weights, self.class_words.quoted(self.classes.positive or 0)
            share = percent(weights[self.classes.positive or 0] / weights.sum())
            found.append(f"Of all rows, {share} are {name}{self.by_weight}, which is the precision of guessing.")
        return found

    def ranking_finding_for_positives(self) -> Iterator[str]:
        name = self.class_words.quoted(self.classes.positive or 0) if self.grid.size else ""
        return self.ranking_finding(f"The scores rank a case that is {name} above one that is not {name}")

    def _on_absent(self, labels: list[Any]) -> list[str]:
        return [ONE_CLASS_NOTE] if self.classes.positive_label in labels else []

    def _on_binned_auc(self) -> str:
        return f", and ROC AUC is within {figure(self.scoring.auc_error_bound, 5)} of its exact value"

    @cached_property
    def landmarks(self) -> list[Landmark]:
        return landmarks_of(self.scoring) if self.is_a_group else self._scale.landmarks

    def _landmark_table(self, room: Room) -> Iterator[Table]:
        if self.landmarks:
            yield landmark_table(self.landmarks, self.by_weight, room)

    def document(self) -> dict[str, Any]:
        document = super().document()
        return {**document, "thresholds": list(map(landmark_json, self.landmarks))} if self.landmarks else document

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_table(self, room)
        yield from self._landmark_table(room)
        yield from self.group_table(room)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room)

    def page_room(self, room: Room) -> Room:
        """The curves run through the slider's stops."""
        return room._replace(thresholds=self._scale.stops(room.stops).scores) if self.grid.n else room

    def key_figures(self) -> list[KeyFigure]:
        return [self.key_figure(name) for name in self.names[: 4 if self.settings.metrics else 2]]

    def picture(self, room: Room, examples: Examples) -> Slider | None:
        if not self.grid.n:
            return None
        steps, stops = curves.steps_for(self.scoring, room), self._scale.stops(room.stops)
        return slider(self, steps, stops, self._readings(steps, stops))

    def _readings(self, steps: Steps, stops: Stops) -> Iterable[Reading]:
        return rate_readings(steps, ["recall", "precision"])

    def _slider_cards(self, room: Room, cards: dict[str, SliderCard]) -> SliderCards:
        return SliderCards(list(cards.values()))

    def _page_charts(self, room: Room) -> list[Curves]:
        return self._charts(room)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        if self.grid.n and room.details:
            yield Panels(self._page_charts(room))
        if self.grid.n:
            yield self._slider_cards(room, slider_cards(self, curves.steps_for(self.scoring, room)))
            yield from self._landmark_table(room)
        yield self.cards("Over all thresholds" if self.grid.n else "Metrics")
        yield from self.group_table(room)

    def roc(self, room: Room) -> Curves:
        return curves.Sweeps([("", self.scoring)], self.settings.confidence).roc(room)

    def precision_recall(self, room: Room) -> Curves:
        return curves.Sweeps([("", self.scoring)], self.settings.confidence).precision_recall(room)

    def by_threshold(self, room: Room) -> Curves:
        return curves.by_threshold(self.scoring, room)

    def reliability(self, room: Room) -> Curves:
        return curves.calibration(self.calibration())

    def _charts(self, room: Room) -> list[Curves]:
        charts = [self.roc(room), self.precision_recall(room), self.by_threshold(room)]
        if self.scoring.are_probabilities:
            charts.append(self.reliability(room))
        return charts

    def _overview(self, room: Room) -> Panels:
        """Scores that are no probabilities have no calibration, and show their metrics in its place."""
        charts = self._charts(room)
        return Panels(charts if self.scoring.are_probabilities else [*charts, metric_dots(self)])

    def plots(self) -> dict[str, Plot]:
        return {
            "all": Plot(self._overview, options=["confidence"], has_panels=True),
            "roc": Plot(self.roc, options=["confidence"]),
            "pr": Plot(self.precision_recall, options=["confidence"]),
            "thresholds": Plot(self.by_threshold, options=[]),
            "calibration": Plot(self.reliability, options=["confidence"]),
            "metrics": Plot(lambda room: metric_dots(self)),
            "groups": Plot(lambda room: group_dots(self, room), looks=["top"]),
        }

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        found = super()._json(labels)
        if self.grid.scores.bins:
            found["roc_auc_error_bound"] = json_number(self.scoring.auc_error_bound)
        return found
