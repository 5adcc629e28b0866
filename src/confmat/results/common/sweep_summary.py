"""The summary of one score a row, which sweeps, points and comparisons of scores all show."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from confmat.queries.building import needs_exact_scores
from confmat.render.blocks import Compact, Curves, Groups, Panels, Section, Slider, Table
from confmat.render.numbers import figure, json_number
from confmat.render.room import Room
from confmat.render.wording import quoted
from confmat.results.common import curves
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.landmarks import Landmark, landmark_json, landmark_table, landmarks_of
from confmat.results.common.metric_blocks import metric_dots, metric_table
from confmat.results.common.score_summary import ONE_CLASS_NOTE, ScoreSummary
from confmat.results.common.slider import slider
from confmat.results.common.summary import Examples, Plot
from confmat.stats.intervals import scores


class SweepSummary(ScoreSummary):
    @property
    def usual_names(self) -> list[str]:
        names = ["roc_auc", "average_precision", "ks", *self.losses]
        return [*names, "calibration_error"] if self.scoring.are_probabilities else names

    def calibration(self, bins: int = 10) -> scores.Calibration:
        if self.grid.scores.bins:
            raise needs_exact_scores("Calibration")
        return scores.calibration(self.scoring, bins, self.settings.confidence)

    def findings(self) -> list[str]:
        pair = f"A row that is {quoted(self.classes.positive_label)} outscores one that is not"
        return list(self.ranking_finding(pair))

    def _on_absent(self, labels: list[Any]) -> list[str]:
        return [ONE_CLASS_NOTE] if self.classes.positive_label in labels else []

    def _on_binned_auc(self) -> str:
        return f", and roc_auc is within {figure(self.scoring.auc_error_bound, 5)} of its exact value"

    @cached_property
    def landmarks(self) -> list[Landmark]:
        return landmarks_of(self.scoring)

    def _landmark_table(self) -> Iterator[Table]:
        if self.landmarks:
            yield landmark_table(self.landmarks, self.by_weight)

    def document(self) -> dict[str, Any]:
        document = super().document()
        return {**document, "thresholds": list(map(landmark_json, self.landmarks))} if self.landmarks else document

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_table(self, room)
        yield from self._landmark_table()
        yield from self.group_table(room)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room)

    @property
    def slider_start(self) -> float | None:
        return 0.5 if self.scoring.are_probabilities else None

    def _slider(self, room: Room) -> Slider:
        return slider(self.scoring, self.slider_start, self.settings.confidence, room)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        if self.grid.n:
            yield self._slider(room)
        if self.grid.n and room.details:
            yield from self._landmark_table()
            yield Panels(self._charts(room))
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
