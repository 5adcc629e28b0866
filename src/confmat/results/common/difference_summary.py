"""What every summary of two models has. Each estimate is the second's value less the first's."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

from confmat.formulas.registry import Metric
from confmat.formulas.tally import Proportion
from confmat.queries.settings import Settings
from confmat.render import columns
from confmat.render.blocks import Column, Compact, Dots, Findings, Groups, Notes, Standing, Table
from confmat.render.numbers import digits_between, from_to, p_figure, p_text
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import difference_title, label_text, quoted
from confmat.results.common import metric_blocks, metric_data, verdict
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.summary import Plot, Summary
from confmat.stats.designs.design import Design
from confmat.stats.differences.changes import Change, Tested, least_gain_and_loss, level_for
from confmat.stats.query import Query
from confmat.tables.counts import BASELINE, CANDIDATE, MODELS
from confmat.tables.grid import Grid
from confmat.typing import Verdict

DIFFERENCE = difference_title(MODELS)
Own = TypeVar("Own", bound=Summary)


class DifferenceSummary(Summary, Generic[Own]):
    title = "Model comparison"
    tidy_columns = (*Summary.tidy_columns, *MODELS, "p_value")

    def __init__(self, grid: Grid, settings: Settings, before: Own, after: Own) -> None:
        super().__init__(grid, settings)
        self.before, self.after = before, after

    @property
    @abstractmethod
    def headline(self) -> str:
        """The metric whose figures follow the verdict."""

    @property
    @abstractmethod
    def gated(self) -> Mapping[str, float]:
        """The metrics that the gate and the verdict test, each with its share of the chance of a false alarm."""

    @abstractmethod
    def _test(self, name: str, confidence: float) -> Tested:
        """By the usual method, whatever the settings' keywords and methods are."""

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

    @cached_property
    def _tests(self) -> dict[str, Tested]:
        levels = {name: level_for(share, self.settings.confidence) for name, share in self.gated.items()}
        return {name: self._test(name, level) for name, level in levels.items()}

    @cached_property
    def overall_changes(self) -> list[Change]:
        found = []
        for name, (metric, before, after, difference) in self._tests.items():
            gain, loss = least_gain_and_loss(metric, difference)
            if gain > 0 or loss > 0:
                is_tolerated = 0 < loss <= self.settings.tolerance
                found.append(Change(name, before, after, difference.p_value, gain > 0, is_tolerated))
        return found

    @property
    def changes(self) -> list[Change]:
        return self.overall_changes

    @property
    def _why_untested(self) -> str:
        """Why the gate cannot rule a fall out, if it cannot."""
        if self.grid.n and not self.design.has_intervals:
            has_clusters = self.design.clusters is not None
            return (
                f"a test needs {'two clusters or more' if has_clusters else 'clusters, for arrays with several axes'}"
            )
        undefined = [name for name, test in self._tests.items() if math.isnan(test.difference.value)]
        return f"{undefined[0]} is undefined" if undefined else ""

    @property
    def verdict(self) -> Verdict:
        return "unclear" if self._why_untested else verdict.verdict_of(self.changes)

    @property
    def failures(self) -> list[str]:
        if self._why_untested:
            return [f"{self._why_untested}, so a fall cannot be ruled out"]
        return verdict.failures(self.changes, self.settings.tolerance)

    @property
    def tested(self) -> list[str]:
        return list(self.gated)

    def findings(self) -> list[str]:
        name, change = self.headline, self.estimate(self.headline)
        test = f" ({p_text(change.p_value)})" if self.design.has_intervals else ""
        figures = (
            [] if math.isnan(change.value) else [f"On these rows, {name} goes {from_to(*self.values(name))}{test}."]
        )
        if self._why_untested:
            return [f"There is no verdict, since {self._why_untested}.", *figures]
        said = verdict.sentences(self.changes, self.tested, self.settings.tolerance)
        return [*said, *figures, *self._further_findings()]

    @property
    def heading(self) -> str:
        if not self.grid.schema.models:
            return super().heading
        before, after = map(quoted, self.grid.schema.models)
        return f"The baseline is {before} and the candidate is {after}: {super().heading}"

    def _further_findings(self) -> list[str]:
        return []

    @abstractmethod
    def tables(self, room: Room) -> Iterator[Compact]: ...

    def body(self, room: Room) -> Iterator[Compact]:
        yield from self.tables(room)
        yield from self.findings()

    def write_up(self, room: Room) -> Iterator[Compact]:
        """The verdict comes first, with what would fail the gate."""
        failures = [] if self._why_untested else verdict.failures(self.overall_changes, self.settings.tolerance)
        yield Findings([*self.findings(), *(f"Regression: {why}." for why in failures)])
        yield self.heading
        yield from self.tables(room)
        yield Notes(self.notes)

    def difference_table(self, room: Room, title: str = "") -> Table:
        names = self.shown_names
        changes = list(map(self.estimate, names))
        shown = [columns.labels("metric", names)]
        clear = [name for name, change in zip(names, changes) if change.low > 0 or change.high < 0]
        digits = min(max((digits_between(*self.values(name)) for name in clear), default=3), 6)
        for model, own in zip(MODELS, (self.before, self.after)):
            column = columns.figures(model, map(own.value, names), digits)
            if room.fractions:
                column = columns.with_fractions(column, map(metric_blocks.of_rows, map(own.fraction, names)))
            shown.append(column)
        shown.append(columns.differences(changes, digits))
        if self.design.has_intervals:
            shown.append(columns.bounds(self.settings.confidence, changes))
            shown.append(Column("p", [change.p_value for change in changes], p_figure))
        return Table(shown, title)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room, difference=DIFFERENCE)

    def _standing(self, name: str) -> Standing:
        metric = self.query(name).metric
        gain, loss = least_gain_and_loss(metric, self.estimate(name))
        if metric.better is None or not (gain > 0 or loss > 0):
            return "unclear"
        return "better" if gain > 0 else "worse"

    def _metric_dots(self, room: Room) -> Dots:
        return Dots(
            "Change in each metric",
            metric_blocks.axis_title(self, DIFFERENCE),
            list(map(label_text, self.shown_names)),
            {"": list(map(self.estimate, self.shown_names))},
            list(map(self._standing, self.shown_names)),
            {"better": "better", "worse": "worse", "unclear": "unclear"},
            of_differences=True,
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
        names = dict(zip(MODELS, ({"name": name} for name in self.grid.schema.models)))
        return {
            "paired": self.is_paired,
            "differences": metric_data.json_metrics(self, self.names),
            "verdict": self.verdict,
            "failures": self.failures,
            **self._json_of_changes(labels),
            BASELINE: names.get(BASELINE, {}) | self.before.json_of_rows(labels),
            CANDIDATE: names.get(CANDIDATE, {}) | self.after.json_of_rows(labels),
        }

    def _json_of_changes(self, labels: list[Any]) -> dict[str, Any]:
        return {}
