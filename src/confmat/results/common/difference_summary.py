"""What every summary of two models has. Each estimate is the second's value less the first's."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from confmat.formulas.registry import Metric
from confmat.formulas.tally import Proportion
from confmat.queries.settings import Settings
from confmat.render import columns
from confmat.render.blocks import Column, Compact, Dots, Findings, Groups, Notes, Table, Verdict
from confmat.render.numbers import figure, p_figure, p_text
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import difference_title, label_text
from confmat.results.common import metric_blocks, metric_data
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.summary import Plot, Summary
from confmat.stats.designs.design import Design
from confmat.stats.query import Query
from confmat.tables.grid import Grid

BASELINE, CANDIDATE = MODELS = ("baseline", "candidate")
DIFFERENCE = difference_title(MODELS)
Own = TypeVar("Own", bound=Summary)


def fall_text(what: str, before: float, after: float, p_value: float | None) -> str:
    return f"{what} fell from {figure(before)} to {figure(after)} ({p_text(p_value)})"


def undefined_text(name: str) -> str:
    return f"{name} is undefined, so a fall cannot be ruled out"


def untested_text(design: Design) -> str:
    need = "two clusters or more" if design.clusters is not None else "clusters, for arrays with several axes"
    return f"a test needs {need}, so a fall cannot be ruled out"


class DifferenceSummary(Summary, Generic[Own]):
    title = "Model comparison"
    tidy_columns = (*Summary.tidy_columns, *MODELS, "p_value")

    def __init__(self, grid: Grid, settings: Settings, before: Own, after: Own) -> None:
        super().__init__(grid, settings)
        self.before, self.after = before, after

    @property
    @abstractmethod
    def headline(self) -> str:
        """The metric that the verdict is on."""

    @property
    def is_paired(self) -> bool:
        return True

    @property
    def design(self) -> Design:
        return next(
            (own.design for own in (self.before, self.after) if not own.design.has_intervals), self.after.design
        )

    def query(self, name: str) -> Query:
        return self.after.query(name)

    def values(self, name: str) -> tuple[float, float]:
        return self.before.value(name), self.after.value(name)

    def value(self, name: str) -> float:
        return self.after.value(name) - self.before.value(name)

    def fraction(self, name: str) -> Proportion | None:
        return self.after.fraction(name)

    def judged_on(self, metric: Metric) -> Summary:
        return self.after.judged_on(metric)

    def findings(self) -> list[str]:
        name, change = self.headline, self.estimate(self.headline)
        if change.p_value is None or math.isnan(change.value):
            return [f"The difference in {name} is undefined."]
        before, after = map(figure, self.values(name))
        if not self.design.has_intervals:
            return [f"On these rows, {name} goes from {before} to {after}."]
        verdict = "neither clearly better nor clearly worse"
        if change.p_value <= 1 - self.settings.confidence:
            verdict = "better" if change.value > 0 else "worse"
        overall = (
            f"The {CANDIDATE} is {verdict} in {name}, which goes from {before} to {after} ({p_text(change.p_value)})."
        )
        return [overall, *self._further_findings()]

    @property
    def overall_failures(self) -> list[str]:
        """Without those of single classes, which the findings name."""
        return self.failures

    def _further_findings(self) -> list[str]:
        return []

    @abstractmethod
    def tables(self, room: Room) -> Iterator[Compact]: ...

    def body(self, room: Room) -> Iterator[Compact]:
        yield from self.tables(room)
        yield from self.findings()

    def write_up(self, room: Room) -> Iterator[Compact]:
        """The verdict comes first, with what would fail the gate."""
        failures = [f"Regression: {why}." for why in self.overall_failures] if self.design.has_intervals else []
        yield Findings([*self.findings(), *failures])
        yield self.heading
        yield from self.tables(room)
        yield Notes(self.notes)

    def difference_table(self, room: Room, title: str = "") -> Table:
        names = self.shown_names
        changes = list(map(self.estimate, names))
        shown = [columns.labels("metric", names)]
        for model, own in zip(MODELS, (self.before, self.after)):
            column = columns.figures(model, map(own.value, names))
            if room.fractions:
                column = columns.with_fractions(column, map(metric_blocks.of_rows, map(own.fraction, names)))
            shown.append(column)
        shown.append(columns.differences(changes))
        if self.design.has_intervals:
            shown.append(columns.bounds(self.settings.confidence, changes))
            shown.append(Column("p", [change.p_value for change in changes], p_figure))
        return Table(shown, title)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room, difference=DIFFERENCE)

    def _verdict(self, name: str) -> Verdict:
        change = self.estimate(name)
        if not (change.low > 0 or change.high < 0) or self.query(name).metric.better is None:
            return "unclear"
        rose, higher_is_better = change.low > 0, self.query(name).metric.better != "lower"
        return "better" if rose == higher_is_better else "worse"

    def _metric_dots(self, room: Room) -> Dots:
        return Dots(
            "Change in each metric",
            metric_blocks.axis_title(self, DIFFERENCE),
            list(map(label_text, self.shown_names)),
            {"": list(map(self.estimate, self.shown_names))},
            list(map(self._verdict, self.shown_names)),
            {"better": "better", "worse": "worse", "unclear": "unclear"},
        )

    def plots(self) -> dict[str, Plot]:
        return {
            "metrics": Plot(self._metric_dots),
            "groups": Plot(lambda room: group_dots(self, room, DIFFERENCE), looks=["top"]),
        }

    def tidy_rows(self) -> Iterator[dict[str, Any]]:
        for name in self.names:
            yield metric_data.tidy_row(self, name) | dict(zip(MODELS, self.values(name)))

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        summaries: dict[str, Summary] = {BASELINE: self.before, CANDIDATE: self.after, "difference": self}
        for model, summary in summaries.items():
            yield from (((model, *path), value) for path, value in metric_data.scalars(summary, self.names, {}))

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        return {
            "paired": self.is_paired,
            "differences": metric_data.json_metrics(self, self.names),
            "failures": self.failures,
            **self._json_of_changes(labels),
            BASELINE: self.before.json_of_rows(labels),
            CANDIDATE: self.after.json_of_rows(labels),
        }

    def _json_of_changes(self, labels: list[Any]) -> dict[str, Any]:
        return {}
