"""One model's table of labels or tags, ready to answer queries with values and intervals."""

from functools import cached_property
from typing import Any

import numpy as np

from confmat import refusals
from confmat.arrays import Array, quietly, spans, sum_by
from confmat.formulas.tally import Tally
from confmat.stats.confusions import Confusions
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import labels, means, resampling
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TP, Pairs, Tagged
from confmat.stats.values import class_values, evaluate, filled, number, of_classes
from confmat.tables.grid import Grid
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


class Evaluation:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid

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
        return {key: Evaluation(grid) for key, grid in self.grid.groups.items()}

    def value(self, query: Query) -> float:
        with quietly():
            if _is_over_rows(query):
                return float(filled(query, np.array(means.mean_of(self._row_values(query), self.sample.design))))
            return float(evaluate(query, self.tally))

    def estimate(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Interval:
        with quietly():
            if _is_over_rows(query):
                return self._mean_over_rows(query, confidence, method).at()
            return labels.interval(query, self.sample, confidence, method).at()

    def class_values(self, query: Query) -> Array:
        return class_values(query, self.tally)

    def class_estimates(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Intervals:
        with quietly():
            found = labels.class_intervals(query, self.sample.totals[0], self.sample.design, confidence, method)
        return found._replace(value=filled(query, found.value))

    def undefined_rows(self, query: Query) -> int:
        """In an average over rows of tags, those where the metric is 0/0."""
        with quietly():
            return int(self.sample.weights.rows[np.isnan(self._raw_row_values(query))].sum())

    def _raw_row_values(self, query: Query) -> Array:
        tallier = self.sample.talliers[0]
        assert isinstance(tallier, Tagged)
        tally, places = tallier.row_tally
        return number(of_classes(query, tally)).take(places)

    def _row_values(self, query: Query) -> Array:
        return filled(query, self._raw_row_values(query), averaging=True)

    def _mean_over_rows(self, query: Query, confidence: float, method: str | None) -> Intervals:
        if method in ("log", "delong"):
            raise refusals.unfit_method(method, query.metric.name, query.average)
        each, design, limits = self._row_values(query), self.sample.design, query.metric.range
        value = means.mean_of(each, design)
        if method == "bootstrap" and not np.isnan(value):
            draw = design.bootstrap(resampling.generator())
            drawn = np.array([np.average(each, weights=draw(1)[0]) for _ in range(resampling.DRAWS)])
            return Intervals.bounded(value, *resampling.percentiles(drawn, confidence), method, limits)
        variance, rows = means.variance_of_mean(each, design), means.effective_rows(design)
        return means.mean_interval(value, variance, rows, limits, confidence, method)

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
