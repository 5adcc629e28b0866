"""What every summary of two models has. Each estimate is the second's value less the first's."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, Generic, TypeVar

from confmat.formulas.registry import Metric
from confmat.formulas.tally import Proportion
from confmat.queries.settings import Settings
from confmat.render import columns
from confmat.render.blocks import Column, Compact, Dots, Findings, Groups, KeyFigure, Notes, Standing, Table
from confmat.render.names import short_names
from confmat.render.numbers import digits_between, figure, from_to, p_text
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import and_joined, capitalized, isolated, label_text, quoted
from confmat.results.common import metric_blocks, metric_data, origins, verdict
from confmat.results.common.group_blocks import group_dots, group_table
from confmat.results.common.metric_words import as_title, change_in_words, in_words, value_in_words
from confmat.results.common.summary import Plot, Summary
from confmat.stats.designs.design import Design
from confmat.stats.differences.changes import Change, Tested, least_gain_and_loss, level_for
from confmat.stats.query import Query
from confmat.tables.counts import BASELINE, CANDIDATE, MODELS
from confmat.tables.grid import Grid
from confmat.tables.origin import Origin, of_some_models
from confmat.typing import Verdict

DIFFERENCE = "Candidate less baseline"
Own = TypeVar("Own", bound=Summary)


class DifferenceSummary(Summary, Generic[Own]):
    title = "Model comparison"
    of_differences = True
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
        return f"{in_words(undefined[0])} is undefined" if undefined else ""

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
        return list(map(in_words, self.gated))

    def findings(self) -> list[str]:
        name, change = self.headline, self.estimate(self.headline)
        test = f" ({p_text(change.p_value)})" if self.design.has_intervals else ""
        figures = (
            []
            if math.isnan(change.value)
            else [f"On these rows, {in_words(name)} goes {from_to(*self.values(name))}{test}."]
        )
        if self._why_untested:
            return [f"There is no verdict, since {self._why_untested}.", *figures]
        said = verdict.sentence(self.changes, self.tested, self.model_names, self.class_words)
        return [said, *self.warnings, *figures, *self._further_findings()]

    @property
    def warnings(self) -> list[str]:
        """A fall that the tolerance lets pass."""
        return (
            [] if self._why_untested else verdict.on_tolerated(self.changes, self.settings.tolerance, self.class_words)
        )

    @property
    def heading(self) -> str:
        if not self.model_names:
            return self._rows_heading
        before, after = map(quoted, self.model_names)
        return f"The baseline is {before} and the candidate is {after}: {self._rows_heading}"

    @property
    def _rows_heading(self) -> str:
        return super().heading

    @cached_property
    def _own_origins(self) -> list[Origin]:
        return [of_some_models(self.grid.schema.origin, {model: model}) for model in MODELS]

    @cached_property
    def model_names(self) -> tuple[str, ...]:
        """The baseline's and the candidate's, if anything tells them apart."""
        return self.grid.schema.models or origins.names_of_pair(*self._own_origins)

    def model_titles(self, room: Room) -> Sequence[str]:
        if not room.spelled_out:
            return MODELS
        if not self.model_names:
            return list(map(capitalized, MODELS))
        return [f"{isolated(name)} ({model})" for name, model in zip(short_names(self.model_names, 40), MODELS)]

    def model_columns(self, shown: Iterable[Column], room: Room) -> list[Column]:
        """The baseline's column and the candidate's, under their titles."""
        return [column._replace(title=title, is_name=True) for column, title in zip(shown, self.model_titles(room))]

    def difference_title(self, room: Room) -> str:
        before, after = map(quoted, self.model_names) if self.model_names else MODELS
        return f"Change from {before} to {after}" if room.spelled_out else DIFFERENCE

    @property
    def subject(self) -> str:
        names = f"{quoted(self.model_names[1])} against {quoted(self.model_names[0])}" if self.model_names else ""
        return ", ".join(filter(None, [names, super().subject if self.is_paired else ""]))

    def facts(self) -> dict[str, str]:
        own = {}
        for model, name in zip_longest(MODELS, self.grid.schema.models):
            parts = [origins.listed([name]) if name else "", origins.own_source(self.grid.schema.origin, model)]
            own[capitalized(model)] = "; ".join(filter(None, parts))
        if not self.model_names:  # such as two files of one name
            own = {
                title: f"{text} (given {which})"
                for (title, text), which in zip(own.items(), ("first", "second"))
                if text
            }
        return {title: text for title, text in own.items() if text} | super().facts()

    def key_figures(self) -> list[KeyFigure]:
        name, change = self.headline, self.estimate(self.headline)
        gate = f"The regression gate {'fails' if self.failures else 'passes'}"
        standing: Standing = "worse" if self.failures else "better" if self.verdict == "better" else "unclear"
        said = capitalized(self.verdict)
        if self.warnings and not self.failures:
            gate, standing = f"{gate}, with a tolerance of {self.settings.tolerance:g}", "unclear"
            said += ", with tolerated falls"
        before, after = (value_in_words(name, value) for value in self.values(name))
        if before == after and change.value:
            before, after = (figure(value, digits_between(*self.values(name))) for value in self.values(name))
        return [
            KeyFigure(said, "Verdict", gate, standing=standing),
            KeyFigure(f"{before} → {after}", as_title(name), change_in_words(name, change), change.method),
        ]

    def gate_table(self, room: Room) -> Iterator[Table]:
        """Each of its metrics, and then the classes whose recall clearly changed."""
        if self._why_untested:
            return
        overall = {change.what: change for change in self.overall_changes}
        rows = [(as_title(name), test.before, test.after, overall.get(name)) for name, test in self._tests.items()]
        for change in self.changes:
            if change.place is not None:
                rows.append((f"Recall of {self.class_words.noun(change.place)}", change.before, change.after, change))
        titles, before, after, changes = zip(*rows)
        digits = min(max(digits_between(row[1], row[2]) if row[3] else 3 for row in rows), 6)
        shown = [
            columns.texts("tested", titles),
            *self.model_columns((columns.figures("", values, digits) for values in (before, after)), room),
            columns.texts("outcome", map(verdict.outcome, changes)),
        ]
        note = f"It tests {and_joined(self.tested)}, and allows for there being several tests."
        if self.settings.tolerance:
            note += f" A fall fails only if it is clearly more than {self.settings.tolerance:g}."
        yield Table(shown, f"The regression gate {'fails' if self.failures else 'passes'}", note=note)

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
        shown = [columns.texts("metric", (as_title(name) if room.spelled_out else label_text(name) for name in names))]
        clear = [name for name, change in zip(names, changes) if change.low > 0 or change.high < 0]
        digits = min(max((digits_between(*self.values(name)) for name in clear), default=3), 6)
        for model, own in zip(self.model_titles(room), (self.before, self.after)):
            column = columns.figures(model, map(own.value, names), digits)
            if room.fractions:
                column = columns.with_fractions(column, map(metric_blocks.of_rows, map(own.fraction, names)))
            shown.append(column._replace(is_name=True))
        shown.append(columns.differences(changes, digits))
        if self.design.has_intervals:
            shown.append(columns.bounds(self.settings.confidence, changes))
            shown.append(columns.p_values((change.p_value for change in changes), room))
        return Table(shown, title)

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room, difference=self.difference_title(room))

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
