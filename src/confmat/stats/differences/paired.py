"""The second model's value less the first's, on the same rows."""

import math
from collections.abc import Sequence

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.designs.design import Design
from confmat.stats.designs.totals import Totals
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import binomial, labels
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TN, TP, UNANSWERED_NEGATIVE, UNANSWERED_POSITIVE, Pairs
from confmat.stats.values import evaluate, has_fixed_whole, unit_parts


def difference(query: Query, sample: Sample, confidence: float, method: str | None) -> Interval:
    def statistic(tallies: Sequence[Tally]) -> Array:
        return np.subtract(evaluate(query, tallies[1]), evaluate(query, tallies[0]))

    with quietly():
        value = float(statistic(sample.tallies))
        if math.isnan(value) or not query.metric.has_interval or not sample.values.any():
            return Intervals.bare(value).at(p_value=math.nan)
        parts = None if query.average else unit_parts(query)
        if parts and has_fixed_whole(parts) and method in (None, "wilson", "exact"):
            return _of_proportions(_joint_outcomes(parts, sample, query.place), sample.design, value, confidence)
        low, high, name, p_value = labels.bounds(query, sample, statistic, value, confidence, method)
        return Intervals.bounded(value, low, high, name, query.metric.range_of_differences).at(p_value=p_value)


def _pairs(sample: Sample) -> tuple[Pairs, Pairs]:
    before, after = sample.talliers
    assert isinstance(before, Pairs) and isinstance(after, Pairs)
    return before, after


def _states(pairs: Pairs, place: int | None) -> Array:
    """What each cell is to the class, or with none to its own actual class."""
    focus = pairs.actual if place is None else place
    flagged = pairs.predicted == focus
    as_positive = np.where(pairs.unanswered, UNANSWERED_POSITIVE, np.where(flagged, TP, FN))
    as_negative = np.where(pairs.unanswered, UNANSWERED_NEGATIVE, np.where(flagged, FP, TN))
    return np.where(pairs.actual == focus, as_positive, as_negative)


def _joint_outcomes(parts: Proportion, sample: Sample, place: int | None) -> Totals[Array]:
    """The rows that are a success for neither model, for the second, for the first, and for both."""
    before, after = (_states(pairs, place) for pairs in _pairs(sample))
    outcome = (2 * parts.part[before] + parts.part[after]).astype(np.intp)
    return sample.design.cells.map(lambda values: sum_by(outcome, values * parts.whole[before], 4))


def _of_proportions(outcomes: Totals[Array], design: Design, value: float, confidence: float) -> Interval:
    """Newcombe's method 10 for the interval, and the exact McNemar test."""
    # The difference rests on the rows where the models disagree, so theirs is the weight that matters.
    unit = design.row_weight(outcomes.map(lambda sums: sums[1:3].sum()), design.row_weight(outcomes.map(np.sum)))
    neither, gained, lost, both = outcomes.seen / unit
    rows = neither + gained + lost + both
    successes = np.array([lost + both, gained + both])
    low, high = binomial.bounds(successes, np.full(2, rows), confidence, "wilson")
    below, above = successes / rows - low, high - successes / rows
    cross = both * neither - gained * lost
    if cross > 0:
        cross = max(cross - rows / 2, 0)
    margins = float(np.prod(successes * (rows - successes)))
    phi = cross / math.sqrt(margins) if margins > 0 else 0.0
    down, up = (
        math.sqrt(max(one**2 - 2 * phi * one * other + other**2, 0))
        for one, other in ((below[1], above[0]), (above[1], below[0]))
    )
    p_value = min(2 * float(binomial.tail(max(gained, lost), gained + lost, 0.5)), 1.0)
    return Intervals.bounded(value, value - down, value + up, "newcombe, exact mcnemar", (-1, 1)).at(p_value=p_value)


def recall_falls(sample: Sample) -> Array:
    """For each class, the one-sided exact McNemar p-value for a fall in recall."""
    before, after = _pairs(sample)
    was_right, is_right = before.predicted == before.actual, after.predicted == after.actual

    def by_class(cells: Array) -> Totals[Array]:
        return sample.design.cells.map(lambda values: sum_by(before.actual[cells], values[cells], before.size))

    changed, broken = by_class(was_right != is_right), by_class(was_right & ~is_right)
    unit = sample.design.row_weight(changed)
    p_values = binomial.tail(broken.seen / unit, changed.seen / unit, 0.5)
    return np.where(sample.tallies[0].positives > 0, p_values, np.nan)


def fixed_and_broken(sample: Sample) -> tuple[int, int]:
    """The rows that only the second model gets right, and those that only the first does."""
    was_right, is_right = (pairs.predicted == pairs.actual for pairs in _pairs(sample))
    rows = sample.weights.rows
    return int(rows[is_right & ~was_right].sum()), int(rows[was_right & ~is_right].sum())
