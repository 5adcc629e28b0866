"""The second table's value less the first's, where they were sampled apart."""

import math
from dataclasses import replace

import numpy as np

from confmat.arrays import Array, quietly
from confmat.formulas.registry import find_metric
from confmat.formulas.tally import Proportion
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import binomial
from confmat.stats.query import Query
from confmat.stats.values import of_classes, only


def difference(query: Query, first: Evaluation, second: Evaluation, confidence: float, method: str | None) -> Interval:
    before, after = (each.estimate(query, confidence, method) for each in (first, second))
    found = squared_and_added(before, after, confidence, query.metric.range_of_differences)
    if math.isnan(found.value):
        return found
    earlier, later = _effective_counts(query, first), _effective_counts(query, second)
    if earlier is None or later is None:
        return found
    p_value = min(2 * min(_fisher(earlier, later).item(), _fisher(later, earlier).item()), 1.0)
    return replace(found, method="unpaired: newcombe, fisher", p_value=p_value)


def squared_and_added(before: Interval, after: Interval, confidence: float, limits: tuple[float, float]) -> Interval:
    """Newcombe's way of making an interval for a difference from the intervals of its two sides."""
    value = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    p_value = binomial.normal_p_value(value, (down if value > 0 else up) / binomial.z_score(confidence))
    with quietly():
        return Intervals.bounded(value, value - down, value + up, "unpaired: square and add", limits).at(
            p_value=p_value
        )


def _effective_counts(query: Query, evaluation: Evaluation) -> tuple[Array, Array] | None:
    """The successes and trials, if the value is a proportion of rows."""
    tally, place = evaluation.sample.totals[0], query.place
    if query.average or not query.is_local or query.prevalence is not None:
        return None
    if place is None and evaluation.grid.counts.tags:
        return None
    with quietly():
        if place is None:
            result = tally.map(lambda t: query.metric.function(t, **query.parameters))
        else:
            result = tally.map(lambda t: of_classes(query, only(t, place)))
        return evaluation.sample.design.effective_counts(result) if isinstance(result.seen, Proportion) else None


def recall_falls(first: Evaluation, second: Evaluation) -> Array:
    """For each class, the one-sided p-value for a fall in recall."""
    recall = find_metric("recall").function
    with quietly():
        before, after = (
            each.sample.design.effective_counts(each.sample.totals[0].map(recall)) for each in (first, second)
        )
    return _fisher(before, after)


def _fisher(before: tuple[Array, Array], after: tuple[Array, Array]) -> Array:
    """The one-sided exact p-value for a fall in a proportion between two independent samples."""
    from scipy.stats import hypergeom

    hits, trials, later_hits, later_trials = (np.nan_to_num(np.round(count)) for count in (*before, *after))
    p_values = hypergeom.cdf(later_hits, trials + later_trials, hits + later_hits, later_trials)
    return np.where((trials > 0) & (later_trials > 0), p_values, np.nan)
