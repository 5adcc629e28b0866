"""Differences between two models or two groups, and which classes really got worse."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate, Estimates
from confmat.stats.intervals import binomial
from confmat.stats.intervals import labels as intervals
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample, typical
from confmat.stats.samples.tallying import FN, FP, TN, TP, UNANSWERED_NEGATIVE, UNANSWERED_POSITIVE, Pairs
from confmat.stats.values import evaluate, has_fixed_whole, of_classes, only, unit_parts


def paired(query: Query, sample: Sample, confidence: float, method: str | None) -> Estimate:
    """The second model's value less the first's, on the same rows."""
    method = intervals.checked_method(method, confidence)

    def difference(tallies: Sequence[Tally]) -> Array:
        return evaluate(query, tallies[1]) - evaluate(query, tallies[0])

    with quietly():
        value = float(difference(sample.tallies))
        if math.isnan(value) or not query.metric.has_interval or not sample.values.any():
            return Estimates.bare(value).at(p_value=math.nan)
        parts = None if query.average else unit_parts(query)
        if parts and has_fixed_whole(parts) and method in (None, "wilson", "exact"):
            return _paired_proportion(*_joint_outcomes(parts, sample, query.place), value, confidence)
        low, high, name, p_value = intervals.bounds(query, sample, difference, value, confidence, method)
        return Estimates.bounded(value, low, high, name, query.metric.range_of_differences).at(p_value=p_value)


def _joint_outcomes(parts: Proportion, sample: Sample, place: int | None) -> tuple[Array, Array]:
    """The weights and squared weights of the rows counted by neither model, the second, the first, and both."""
    states = []
    for layout in sample.layouts:
        assert isinstance(layout, Pairs)
        focus = layout.actual if place is None else place
        flagged = layout.predicted == focus
        as_positive = np.where(layout.unanswered, UNANSWERED_POSITIVE, np.where(flagged, TP, FN))
        as_negative = np.where(layout.unanswered, UNANSWERED_NEGATIVE, np.where(flagged, FP, TN))
        states.append(np.where(layout.actual == focus, as_positive, as_negative))
    outcome = (2 * parts.part[states[0]] + parts.part[states[1]]).astype(np.intp)
    counted = parts.whole[states[0]]
    return sum_by(outcome, sample.values * counted, 4), sum_by(outcome, sample.squares * counted, 4)


def _paired_proportion(weights: Array, squares: Array, value: float, confidence: float) -> Estimate:
    """Newcombe's method 10 for the interval, and the exact McNemar test."""
    # The difference rests on the rows where the models disagree, so theirs is the weight that matters.
    unit = typical(weights[1:3].sum(), squares[1:3].sum(), typical(weights.sum(), squares.sum(), 1.0))
    neither, gained, lost, both = weights / unit
    rows = neither + gained + lost + both
    successes = np.array([lost + both, gained + both])
    low, high = binomial.bounds(successes, np.full(2, rows), confidence, "wilson")
    below, above = successes / rows - low, high - successes / rows
    cross = both * neither - gained * lost
    margins = float(np.prod(successes * (rows - successes)))
    phi = (max(cross - rows / 2, 0) if cross > 0 else cross) / math.sqrt(margins) if margins > 0 else 0.0
    down, up = (
        math.sqrt(max(one**2 - 2 * phi * one * other + other**2, 0))
        for one, other in ((below[1], above[0]), (above[1], below[0]))
    )
    p_value = min(2 * float(binomial.tail(max(gained, lost), gained + lost, 0.5)), 1.0)
    return Estimates.bounded(value, value - down, value + up, "newcombe, exact mcnemar", (-1, 1)).at(p_value=p_value)


def unpaired(query: Query, first: Evaluation, second: Evaluation, confidence: float, method: str | None) -> Estimate:
    """The second table's value less the first's, where their rows are independent."""
    before, after = (side.estimate(query, confidence, method) for side in (first, second))
    found = squared_and_added(before, after, confidence, query.metric.range_of_differences)
    if query.average or math.isnan(found.value):
        return found
    with quietly():
        rows = [_binomial_rows(query, side) for side in (first, second)]
    if rows[0] is None or rows[1] is None:
        return found
    p_value = min(2 * min(_fisher(rows[0], rows[1]).item(), _fisher(rows[1], rows[0]).item()), 1.0)
    return Estimate(found.value, found.low, found.high, "unpaired: newcombe, fisher", p_value)


def squared_and_added(before: Estimate, after: Estimate, confidence: float, limits: tuple[float, float]) -> Estimate:
    """Newcombe's way of making an interval for a difference from the intervals of its two sides."""
    value = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    p_value = binomial.normal_p_value(value, (down if value > 0 else up) / binomial.z_score(confidence))
    with quietly():
        return Estimates.bounded(value, value - down, value + up, "unpaired: square and add", limits).at(
            p_value=p_value
        )


def _binomial_rows(query: Query, side: Evaluation, each: bool = False) -> tuple[Array, Array] | None:
    def result(t: Tally) -> Any:
        if each or query.place is not None:
            return of_classes(query, t if query.place is None else only(t, query.place))
        return query.metric.function(t, **query.parameters)

    if (
        (side.tagged and not each and query.place is None)
        or not query.is_local
        or query.prevalence is not None
        or not isinstance(seen := result(side.tally), Proportion)
    ):
        return None
    return binomial.effective_rows(seen, result(side.sample.square_tallies[0]))


def _fisher(before: tuple[Array, Array], after: tuple[Array, Array]) -> Array:
    """The one-sided exact p-value for a fall in a proportion between two independent samples."""
    from scipy.stats import hypergeom

    hits, trials, later_hits, later_trials = (np.nan_to_num(np.round(count)) for count in (*before, *after))
    p_values = hypergeom.cdf(later_hits, trials + later_trials, hits + later_hits, later_trials)
    return np.where((trials > 0) & (later_trials > 0), p_values, np.nan)


def paired_falls(sample: Sample) -> Array:
    """For each class, the one-sided exact McNemar p-value for a fall in recall."""
    before, after = sample.layouts
    assert isinstance(before, Pairs) and isinstance(after, Pairs)
    was_right, is_right = before.predicted == before.actual, after.predicted == after.actual
    changed, broken = (
        sum_by(before.actual, sample.values * rows, before.size)
        for rows in (was_right != is_right, was_right & ~is_right)
    )
    unit = typical(changed, sum_by(before.actual, sample.squares * (was_right != is_right), before.size), 1.0)
    return np.where(sample.tallies[0].positives > 0, binomial.tail(broken / unit, changed / unit, 0.5), np.nan)


def unpaired_falls(first: Evaluation, second: Evaluation) -> Array:
    with quietly():
        before, after = (_binomial_rows(side.query("recall", each=True), side, each=True) for side in (first, second))
    assert before and after
    return _fisher(before, after)


def holm(p_values: Array) -> Array:
    """Holm's adjustment for testing many classes at once. NaN marks a class that was not tested."""
    order = p_values.argsort()[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


@dataclass(frozen=True)
class GroupGap(Estimate):
    """The highest group's value less the lowest's. The interval allows for those two having been picked.

    >>> import confmat
    >>> cm = confmat.count([1, 1, 1, 1], [1, 1, 1, 0], by=["North", "North", "South", "South"])
    >>> gap = cm.gap("recall")
    >>> gap.value, gap.highest, gap.lowest
    (0.5, 'North', 'South')
    """

    highest: Any = None
    lowest: Any = None


def widest_gap(query: Query, groups: Mapping[Any, Evaluation], confidence: float) -> GroupGap:
    defined = {key: group for key, group in groups.items() if math.isfinite(group.value(query))}
    if len(defined) < 2:
        return GroupGap(math.nan, math.nan, math.nan, "none")
    # Bonferroni over all pairs, since any pair might have come out widest.
    level = 1 - (1 - confidence) / math.comb(len(defined), 2)
    found = [group.estimate(query, level) for group in defined.values()]
    value, low, high = (np.array([getattr(estimate, end) for estimate in found]) for end in ("value", "low", "high"))
    keys, order = list(defined), value.argsort(kind="stable")

    def widest(top: Array, bottom: Array, sign: int) -> float:
        """Over the pairs of groups whose ends lie farthest apart."""
        upper, lower = (
            np.append(top.argsort()[-100:], order[-1])[:, None],
            np.append(bottom.argsort()[:100], order[0]),
        )
        ends = value[upper] - value[lower] + sign * np.hypot((top - value)[upper], (bottom - value)[lower])
        return float(np.where(upper != lower, ends, -np.inf).max())

    with quietly():
        gap = Estimates.bounded(
            value[order[-1]] - value[order[0]],
            widest(low, high, -1),
            widest(high, low, 1),
            "",
            query.metric.range_of_differences,
        ).at()
    return GroupGap(gap.value, gap.low, gap.high, "square and add, bonferroni", None, keys[order[-1]], keys[order[0]])
