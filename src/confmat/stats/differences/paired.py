"""The second model's value less the first's, on the same rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.formulas.registry import find_metric
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.designs.design import Design
from confmat.stats.designs.outcomes import Breakdown, Outcomes
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals import binomial, labels
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TN, TP, UNANSWERED_NEGATIVE, UNANSWERED_POSITIVE, Pairs
from confmat.stats.values import evaluate, has_fixed_whole, unit_parts

_BOTH, _GAINED, _LOST, _NEITHER = TP, FP, FN, TN


def difference(query: Query, sample: Sample, confidence: float, method: str | None) -> Interval:
    def statistic(tallies: Sequence[Tally]) -> Array:
        return np.subtract(evaluate(query, tallies[1]), evaluate(query, tallies[0]))

    design = sample.design
    with quietly():
        value = float(statistic([design.tally_for(query.metric, tally) for tally in sample.tallies]))
        if math.isnan(value) or not (query.metric.has_interval and design.has_intervals and sample.values.any()):
            return Intervals.bare(value).at(p_value=math.nan)
        parts = None if query.average else unit_parts(query)
        if parts and has_fixed_whole(parts) and method in (None, "wilson", "exact"):
            joint = _joint_outcomes(parts, sample, query.place)
            p_value = min(2 * float(np.minimum(*_one_sided_p_values(joint, design))[0]), 1.0)
            test = "obuchowski" if design.clusters else "weighted mcnemar" if joint.squares else "exact mcnemar"
            found = Interval(value, *_newcombe(joint, value, confidence), design.named("newcombe, " + test), p_value)
        else:
            found = labels.estimate(query, sample, statistic, value, confidence, method)
        return found.within(query.metric.range_of_differences).agreeing(confidence)


def least_gain_over_constant(sample: Sample, place: int, confidence: float) -> float:
    """The lower bound of one model's accuracy less that of always giving this class, on the same rows."""
    (own,) = sample.talliers
    assert isinstance(own, Pairs)
    both = Sample((Pairs(own.actual, np.full(len(own.actual), place), own.size), own), sample.design)
    with quietly():
        parts = unit_parts(Query(find_metric("accuracy")))
        assert parts
        joint = _joint_outcomes(parts, both, None)
        return _newcombe(joint, float(_gain(joint.seen)[0]), confidence)[0]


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


def _joint_tables(sample: Sample, cell: Array, place: Array, before: Array, after: Array, heaviest: Array) -> Outcomes:
    """The two models' successes crossed, as if the first's were the actual and the second's the prediction.

    `heaviest` has, for each table, the weight that one more of its rows might have.
    """
    places = len(heaviest)
    state = np.where(before, np.where(after, _BOTH, _LOST), np.where(after, _GAINED, _NEITHER))

    def tally(values: Array) -> Tally:
        both, gained, lost, neither = sum_by(state * places + place, values[cell], 4 * places).reshape(4, places)
        return Tally(both, gained, lost, neither)

    outcomes = Outcomes.with_heaviest(sample.design.cells.map(tally), sample.weights, heaviest)
    return replace(outcomes, products=sample.design.products(lambda: Breakdown(cell, place, state, None, places)))


def _joint_outcomes(parts: Proportion, sample: Sample, place: int | None) -> Outcomes:
    before, after = (_states(pairs, place) for pairs in _pairs(sample))
    cell = parts.whole[before].nonzero()[0]
    succeeds, heaviest = parts.part > 0, np.array([sample.heaviest_overall])
    if place is not None:
        heaviest = sample.heaviest[parts.whole > 0, place].max(keepdims=True)
    one_table = np.zeros(len(cell), np.intp)
    return _joint_tables(sample, cell, one_table, succeeds[before[cell]], succeeds[after[cell]], heaviest)


def _gain(joint: Tally) -> Array:
    return (joint.fp - joint.fn) / joint.n


def _one_sided_p_values(joint: Outcomes, design: Design) -> tuple[Array, Array]:
    """For a fall and for a rise, by the exact McNemar test. Clusters must pass Obuchowski's (1998) test as well."""
    lost = joint.share(lambda t: Proportion(t.fn, t.fn + t.fp))
    fall, rise = binomial.share_p_value(lost, 0.5), binomial.share_p_value(lost.flipped, 0.5)
    if joint.products is None or design.clusters is None:
        return fall, rise
    from scipy.special import ndtr

    products = joint.products
    squares = products[_LOST, _LOST] + products[_GAINED, _GAINED] - 2 * products[_LOST, _GAINED]
    error = np.sqrt(squares * design.clusters / design.freedom)
    z = np.where(error > 0, (joint.seen.fp - joint.seen.fn) / error, 0)
    return np.maximum(fall, ndtr(z)), np.maximum(rise, ndtr(-z))


def _newcombe(joint: Outcomes, value: float, confidence: float) -> tuple[float, float]:
    """His method 10."""
    totals, units, heaviest = (each[:4, 0] for each in joint.for_metric(_gain, confidence).states())
    # The difference rests on the rows where the models disagree, so theirs is the weight that matters. As for a
    # share, each kind might have had one more row of the heaviest weight, and Wilson's bounds allow for a typical one.
    changed = [_GAINED, _LOST]
    squares = totals[changed] @ units[changed] + heaviest[changed] @ heaviest[changed]
    unit = squares / (totals[changed] + heaviest[changed]).sum()
    totals[changed] += heaviest[changed] - unit
    both, gained, lost, neither = totals / unit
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
    return value - down, value + up


def recall_p_values(sample: Sample) -> tuple[Array, Array]:
    """For each class, the one-sided p-values for a fall in recall and for a rise."""
    before, after = _pairs(sample)
    was_right, is_right = before.predicted == before.actual, after.predicted == after.actual
    every_cell, heaviest = np.arange(len(was_right)), sample.heaviest[[TP, FN]].max(0)
    joint = _joint_tables(sample, every_cell, before.actual.astype(np.intp), was_right, is_right, heaviest)
    with quietly():
        falls, rises = np.where(sample.tallies[0].positives > 0, _one_sided_p_values(joint, sample.design), np.nan)
    return falls, rises


def fixed_and_broken(sample: Sample) -> tuple[int, int]:
    """The rows that only the second model gets right, and those that only the first does."""
    was_right, is_right = (pairs.predicted == pairs.actual for pairs in _pairs(sample))
    rows = sample.weights.rows
    return int(rows[is_right & ~was_right].sum()), int(rows[was_right & ~is_right].sum())
