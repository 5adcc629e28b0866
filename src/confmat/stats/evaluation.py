"""One model's table, ready to answer queries: values, intervals, and the reasons where there are none."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.formulas.tally import Tally
from confmat.messages import either
from confmat.stats.interval import Estimate, Estimates
from confmat.stats.intervals import labels as intervals
from confmat.stats.intervals import resampling as draws
from confmat.stats.query import Query, resolve
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import Tagged
from confmat.stats.values import evaluate, filled, number, of_classes
from confmat.tables.grid import Grid


class Evaluation:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.tagged = grid.table.cells.tags is not None

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.grid)

    @property
    def tally(self) -> Tally:
        return self.sample.tallies[0]

    @cached_property
    def counts(self) -> Tally:
        """The tally in the table's own numbers: exact integers, unless there are weights."""
        return self.sample.layouts[0].tally(self.sample.mass.value)

    @cached_property
    def support(self) -> Array:
        """Each class's rows, whatever their weights."""
        weighted = self.sample.mass.weight is not None
        return (self.sample.layouts[0].tally(self.sample.mass.rows) if weighted else self.counts).positives

    @cached_property
    def groups(self) -> dict[Any, "Evaluation"]:
        return {key: Evaluation(grid) for key, grid in self.grid.groups.items()}

    def query(self, name: str, keywords: Mapping[str, Any] = {}, each: bool = False) -> Query:
        query = resolve(name, keywords, self.grid.classes, self.tagged, each)
        if query.metric.scope in ("ranking", "forecast"):
            raise ConfmatError(
                f"{query.metric.name} needs scores, not predicted labels.",
                f"Use {either('confmat.sweep(actual, score)', 'confmat sweep FILE --score COL')}.",
            )
        return query

    def value(self, query: Query) -> float:
        with quietly():
            if _is_over_rows(query):
                return float(filled(query, np.array(self._mean_over_rows(query)[0])))
            return float(evaluate(query, self.tally))

    def estimate(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Estimate:
        method = intervals.checked_method(method, confidence)
        with quietly():
            if not _is_over_rows(query):
                return intervals.interval(query, self.sample, confidence, method).at()
            value, variance, rows = self._mean_over_rows(query)
            if method in ("log", "delong"):
                raise intervals.unfit(method, query)
            if method == "bootstrap" and not np.isnan(value):
                draw, each = draws.resampler(self.sample.values, self.sample.units), self._row_values(query)
                means = np.array([np.average(each, weights=draw(1)[0]) for _ in range(draws.DRAWS)])
                return Estimates.bounded(value, *draws.percentiles(means, confidence), method, query.metric.range).at()
            return intervals.mean_interval(value, variance, rows, query.metric.range, confidence, method).at()

    def class_values(self, query: Query) -> Array:
        with quietly():
            return np.broadcast_to(filled(query, number(of_classes(query, self.tally))), self.grid.size)

    def class_estimates(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Estimates:
        with quietly():
            found = intervals.class_intervals(query, self.tally, self.sample.square_tallies[0], confidence, method)
        return found._replace(value=filled(query, found.value))

    def _raw_row_values(self, query: Query) -> Array:
        layout = self.sample.layouts[0]
        assert isinstance(layout, Tagged)
        tally, places = layout.row_tally
        return number(of_classes(query, tally)).take(places)

    def _row_values(self, query: Query) -> Array:
        return filled(query, self._raw_row_values(query), averaging=True)

    def _mean_over_rows(self, query: Query) -> tuple[float, float, float]:
        return intervals.weighted_mean(self._row_values(query), self.sample.values, self.sample.squares)

    def reason(self, query: Query, title: str) -> str | None:
        """Why a value is undefined, or which undefined values went into an average."""
        metric, classes = query.metric, self.grid.classes
        if query.undefined is not None:
            return None
        if not self.sample.values.any():
            return f"Every metric is undefined: {'all weights are 0' if self.grid.n else 'there are no rows'}."
        counted = "" if np.isnan(metric.worst) else f", and counts as {metric.worst:g} in {title}"
        if query.average == "samples":
            with quietly():
                rows = int(self.sample.mass.rows[np.isnan(self._raw_row_values(query))].sum())
            return (
                f"{metric.name} is 0/0 for {plural(rows, 'row')}, as when a row has no tags{counted}." if rows else None
            )
        if query.average in ("macro", "weighted"):
            lacking = np.isnan(self.class_values(replace(query, average=None))) & (self.tally.positives > 0)
            labels = listing(classes.labels[place] for place in lacking.nonzero()[0])
            return f"{metric.name} is undefined for {labels} ({metric.undefined}){counted}." if labels else None
        if not np.isnan(self.value(query)):
            return None
        whose = "" if query.place is None else f" for {shown(classes.labels[query.place])}"
        return f"{metric.name} is undefined{whose}: {metric.undefined}."


def _is_over_rows(query: Query) -> bool:
    return query.average == "samples" or query.metric.scope == "row"
