"""The summary of a column of scores for each class or tag."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import listing, plural
from confmat.formulas.registry import find_metric
from confmat.queries import building
from confmat.render import columns
from confmat.render.blocks import ChartsByClass, Compact, Dots, KeyFigure, Section, Table
from confmat.render.numbers import figure
from confmat.render.room import Room
from confmat.render.wording import and_joined
from confmat.results.common import metric_blocks
from confmat.results.common.curves import MOST_LINES, Sweeps, calibration
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.score_summary import ScoreSummary
from confmat.results.common.summary import OF_CLASSES, Examples, Plot
from confmat.stats.interval import Intervals
from confmat.stats.intervals import scores
from confmat.stats.ordering import worst_first
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring
from confmat.tables.predicting import scores_of_one_label

_OF_EACH = ("roc_auc", "average_precision")


class ColumnSummary(ScoreSummary):
    @cached_property
    def class_metrics(self) -> dict[str, Intervals]:
        return {name: self._each_class(name) for name in _OF_EACH}

    @property
    def class_values(self) -> dict[str, Array]:
        found = {name: np.full(self.grid.size, np.nan) for name in _OF_EACH}
        for name, values in found.items():
            for place in self.grid.score_places:
                values[place] = self.scoring.value(self._class_query(name, place))
        return found

    def _class_query(self, name: str, place: int) -> Query:
        return building.of_scores(self.grid, name, {"label": self.classes.labels[place]})

    def _each_class(self, name: str) -> Intervals:
        each = [Intervals.bare(np.nan).at()] * self.grid.size
        for place in self.grid.score_places:
            each[place] = scores.estimate(self.scoring, self._class_query(name, place), self.settings.confidence)
        return Intervals.of(each)

    @property
    def worst_first(self) -> Array:
        return worst_first(find_metric("roc_auc"), self.class_metrics["roc_auc"].value)

    def findings(self) -> list[str]:
        pair = f"On average over each {self.noun}'s scores, a row of that {self.noun} outscores any other"
        if not self.decided:
            return [*self.ranking_finding(pair), *self._weakest()]
        of_matrix = self.decided.findings()
        return [*of_matrix[:2], *self.ranking_finding(pair), *of_matrix[2:]]

    def _weakest(self) -> Iterator[str]:
        areas = self.class_metrics["roc_auc"].value
        best = np.nanmax(areas, initial=0)
        if worst := [place for place in self.worst_first[:3].tolist() if areas[place] < best]:
            listed = [f"{self.class_words.quoted(place)} ({figure(areas[place])})" for place in worst]
            yield f"On these rows, ROC AUC is lowest for {and_joined(listed)}."

    def key_figures(self) -> list[KeyFigure]:
        if self.settings.metrics or not self.decided:
            return list(map(self.key_figure, self.names[: 4 if self.settings.metrics else 3]))
        return [self.decided.named_figure("accuracy", "The top score is right"), *map(self.key_figure, self.names[:2])]

    def picture(self, room: Room, examples: Examples) -> Section | None:
        if self.decided:
            return self.decided.picture(room, examples)
        return self._titled_class_table(room) if room.details and self.grid.n else None

    def _on_absent(self, labels: list[Any]) -> list[str]:
        return [f"No row is actually {listing(labels)}, so ROC AUC is undefined there and averages leave it out."]

    def _class_table(self, room: Room, worst_first: bool = False) -> Table:
        size = self.grid.size
        places, title = list(range(size)), ""
        if worst_first or size > room.classes:
            places, title = self.worst_first[: room.classes].tolist(), f"The worst {room.classes} of {size:,}"
        names = self.class_column(self.noun, places, room)
        rows = columns.counts("rows", self.support[places])
        return Table([names, rows, *metric_blocks.class_columns(self, self.class_metrics, places, room)], title)

    def _titled_class_table(self, room: Room) -> Table:
        """For a page, with the worst first."""
        size = self.grid.size
        table = self._class_table(room._replace(classes=min(room.classes, size)), worst_first=True)
        return (
            table
            if size > room.classes
            else table._replace(title=f"Scores of each {self.noun}, the lowest ROC AUC first")
        )

    def body(self, room: Room) -> Iterator[Compact]:
        yield metric_blocks.metric_table(self, room)
        yield self._class_table(room)
        if self.decided and room.every_matrix and 0 < self.grid.size <= room.classes:
            yield self.decided.matrix()._replace(title="Predicting the class with the highest score")
        yield from group_table(self, room)

    def _sweeps(self, room: Room) -> Sweeps:
        areas, size = self.class_metrics["roc_auc"].value, self.grid.size
        worst = [place for place in self.worst_first[:MOST_LINES].tolist() if not np.isnan(areas[place])]
        sweeps = [
            (name, self._scoring_of(place))
            for name, place in zip(self.class_names_at(worst, room._replace(name=room.name or 40)), worst)
        ]
        scope = f", the worst {MOST_LINES} of {plural(size, self.noun)}" if size > MOST_LINES else ""
        return Sweeps(sweeps, self.settings.confidence, scope, guessing=False)

    def _scoring_of(self, place: int) -> Scoring:
        return Scoring(scores_of_one_label(self.scoring.own_grid, place))

    def _charts_by_class(self, room: Room) -> ChartsByClass:
        """The worst few together, and then each alone, with its calibration."""
        areas, confidence, size = self.class_metrics["roc_auc"].value, self.settings.confidence, self.grid.size
        together, own_room = self._sweeps(room), room._replace(points=room.class_points)
        first = "All together" if size <= MOST_LINES else f"The worst {MOST_LINES} together"
        sets = [(first, [together.roc(room), together.precision_recall(room)])]
        places = [place for place in self.worst_first[: room.classes].tolist() if not np.isnan(areas[place])]
        for place in sorted(places) if room.class_points else ():
            scoring = self._scoring_of(place)
            alone = Sweeps([("", scoring)], confidence)
            charts = [alone.roc(own_room), alone.precision_recall(own_room)]
            if scoring.are_probabilities:
                charts.append(calibration(scores.calibration(scoring, 10, confidence)))
            sets.append((self.class_words.short(place, 60), charts))
        return ChartsByClass(f"Curves of each {self.noun} against the rest", self.noun, sets)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        if room.details and self.grid.n:
            yield self._charts_by_class(room)
        yield self.cards()
        if self.decided and room.details:
            yield from self.decided.class_sections(room)
            yield self._titled_class_table(room)
        yield from group_table(self, room)

    def plots(self) -> dict[str, Plot]:
        return {
            "roc": Plot(lambda room: self._sweeps(room).roc(room), ["confidence"], ["names"]),
            "pr": Plot(lambda room: self._sweeps(room).precision_recall(room), ["confidence"], ["names"]),
            "classes": Plot(self._class_dots, ["confidence"], OF_CLASSES),
            "metrics": Plot(lambda room: metric_blocks.metric_dots(self)),
            "groups": Plot(lambda room: group_dots(self, room), looks=["top"]),
            **(self.decided.matrix_plots() if self.decided else {}),
        }

    def _class_dots(self, room: Room) -> Dots:
        return metric_blocks.class_dots(self, self.class_metrics, self.worst_first, room)
