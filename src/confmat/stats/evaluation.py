"""One model's table of labels or tags, ready to answer queries with values and intervals."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat import refusals
from confmat.arrays import Array, quietly, spans, sum_by
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.confusions import Confusions
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import classes, labels, means, resampling
from confmat.stats.optimism import Optimism
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TP, Pairs, Tagged
from confmat.stats.values import class_fractions, class_values, evaluate, filled, fraction, number, of_classes
from confmat.tables.grid import Grid
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


class Evaluation:
    def __init__(self, grid: Grid, optimism: Optimism | None = None) -> None:
        self.grid, self.optimism = grid, optimism

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.grid)

    @property
    def tally(self) -> Tally:
        return self.sample.tallies[0]

    @cached_property
    def counts(self) -> Tally:
        """The tally in the table's own numbers: exact integers, unless there are weights."""
        return self.sample.talliers[0].tally(self.sample.weights.value)

    @cached_property
    def support(self) -> Array:
        """Each class's rows, whatever their weights."""
        if self.sample.weights.weight is None:
            return self.counts.positives
        return self.sample.talliers[0].tally(self.sample.weights.rows).positives

    @cached_property
    def groups(self) -> dict[Any, "Evaluation"]:
        return {key: Evaluation(grid, self.optimism) for key, grid in self.grid.groups.items()}

    def value(self, query: Query) -> float:
        with quietly():
            if _is_over_rows(query):
                return float(filled(query, np.array(means.mean_of(self._row_values(query), self.sample.values))))
            return float(evaluate(query, self.sample.design.tally_for(query.metric, self.tally)))

    def estimate(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Interval:
        if not query.metric.has_interval:
            return Intervals.bare(self.value(query)).at()
        with quietly():
            if _is_over_rows(query):
                found = self._mean_over_rows(query, confidence, method)
            else:
                found = labels.interval(query, self.sample, confidence, method)
        return self.optimism.allowed_for(query, found) if self.optimism else found

    def fraction(self, query: Query) -> Proportion | None:
        if query.metric.scope != "row":
            return fraction(query, self.tally)
        tallier = self.sample.talliers[0]
        assert isinstance(tallier, Tagged)
        tally, places = tallier.row_tally
        each = class_fractions(query, tally)
        if each is None:
            return None
        return Proportion(each.part.take(places) @ self.sample.values, each.whole.take(places) @ self.sample.values)

    def class_values(self, query: Query) -> Array:
        return class_values(query, self.tally)

    def class_estimates(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Intervals:
        if not self.sample.design.has_intervals:
            return Intervals.bare(self.class_values(query))
        with quietly():
            found = classes.intervals(query, self.sample.outcomes, self.sample.design, confidence, method)
        if self.optimism:
            places = range(self.grid.size)
            found = Intervals.of([self.optimism.allowed_for(replace(query, place=at), found.at(at)) for at in places])
        return found._replace(value=filled(query, found.value))

    def undefined_rows(self, query: Query) -> int:
        """In an average over rows of tags, those where the metric is 0/0."""
        with quietly():
            return int(self.sample.weights.rows[np.isnan(self._raw_row_values(query))].sum())

    def _raw_row_values(self, query: Query, sample: Sample | None = None) -> Array:
        tallier = (sample or self.sample).talliers[0]
        assert isinstance(tallier, Tagged)
        tally, places = tallier.row_tally
        return number(of_classes(query, tally)).take(places)

    def _row_values(self, query: Query, sample: Sample | None = None) -> Array:
        return filled(query, self._raw_row_values(query, sample), averaging=True)

    def _mean_over_rows(self, query: Query, confidence: float, method: str | None) -> Interval:
        each, design, limits = self._row_values(query), self.sample.design, query.metric.range
        is_bounded, weights = query.metric.bounded, self.sample.values
        if method in ("log", "delong") or (method in ("wilson", "exact") and not is_bounded):
            raise refusals.unfit_method(str(method), query.metric.name, query.average)
        value = means.mean_of(each, weights)
        if not math.isfinite(value) or not design.has_intervals:
            return Intervals.bare(value).at()
        influence = means.influence_on_mean(each, weights)
        if method == "bootstrap":
            ordered = self.sample.in_order
            each, draw = self._row_values(query, ordered), ordered.design.bootstrap(resampling.generator())
            drawn = np.array([means.mean_of(each, draw(1)[0]) for _ in range(resampling.DRAWS)])
            found = resampling.by_percentiles(value, drawn, confidence, method)
        elif method == "delta" or not is_bounded:
            found = means.symmetric(value, design.variance(influence), design.freedom, confidence, "delta")
        else:
            rows = design.rows_for(lambda: influence, confidence)
            found = means.matched(value, rows.variance(influence, design.cells), rows.count, limits, confidence, method)
        return replace(found, method=design.named(found.method), p_value=None).within(limits)

    @cached_property
    def confusions(self) -> Confusions:
        """For tags, a cell off the diagonal counts the rows where one tag was missed and the other wrongly given."""
        tallier, values = self.sample.talliers[0], self.sample.weights.value
        if isinstance(tallier, Pairs):
            actual, predicted = tallier.actual, tallier.predicted
        else:
            actual, predicted, cells = _substitutions(tallier)
            values = values[cells]
        weights = Weights(values) if values.dtype.kind == "i" else Weights((values > 0).astype(np.int64), values)
        (actual, predicted), weights = group([actual, predicted], [tallier.size + 1] * 2, weights)
        kept = weights.value > 0
        unanswered = sum_by(predicted, weights.value, tallier.size + 1)[-1:]
        column_totals = np.append(self.counts.predicted_positives, unanswered)
        return Confusions(actual[kept], predicted[kept], weights.value[kept], self.counts.positives, column_totals)


def _is_over_rows(query: Query) -> bool:
    return query.average == "samples" or query.metric.scope == "row"


def _substitutions(tallier: Tagged) -> tuple[Array, Array, Array]:
    row, tag, state = tallier.touches
    hit, missed, extra = ((state == each).nonzero()[0] for each in (TP, FN, FP))
    extras = np.bincount(row[extra], minlength=tallier.tags.count)
    repeats = extras[row[missed]]
    partners = extra[spans((extras.cumsum() - extras)[row[missed]], repeats)]
    first = np.concatenate([hit, np.repeat(missed, repeats)])
    return tag[first], tag[np.concatenate([hit, partners])], row[first]
