"""The summary of a column of scores for each class or tag."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import listing
from confmat.formulas.registry import find_metric
from confmat.queries import building
from confmat.render import columns
from confmat.render.blocks import Compact, Dots, Panels, Section, Table
from confmat.render.room import Room
from confmat.results.common import metric_blocks
from confmat.results.common.curves import MOST_LINES, Sweeps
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
        return [*self.ranking_finding(pair), *(self.decided.findings() if self.decided else ())]

    def _on_absent(self, labels: list[Any]) -> list[str]:
        return [f"No row is actually {listing(labels)}, so roc_auc is undefined there and averages leave it out."]

    def _class_table(self, room: Room) -> Table:
        size = self.grid.size
        places, title = list(range(size)), ""
        if size > room.classes:
            places, title = self.worst_first[: room.classes].tolist(), f"The worst {room.classes} of {size:,}"
        names = columns.texts("class", (self.class_name(place, room) for place in places))
        rows = columns.counts("rows", self.support[places])
        return Table([names, rows, *metric_blocks.class_columns(self, self.class_metrics, places, room)], title)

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
            (self.class_name(place, room), Scoring(scores_of_one_label(self.scoring.own_grid, place)))
            for place in worst
        ]
        scope = f", the worst {MOST_LINES} of {size:,} classes" if size > MOST_LINES else ""
        return Sweeps(sweeps, self.settings.confidence, scope, guessing=False)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        has_pictures = room.details and self.grid.n > 0
        matrix = self.decided if has_pictures else None
        if has_pictures:
            sweeps = self._sweeps(room)
            yield Panels([sweeps.roc(room), sweeps.precision_recall(room)])
        yield self.cards()
        if matrix:
            yield matrix.matrix(examples)
        if room.details:
            table = self._class_table(room)
            yield table._replace(title=table.title or "Scores by class")
        if matrix:
            yield from matrix.class_sections(room)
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
