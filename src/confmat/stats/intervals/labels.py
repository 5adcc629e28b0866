"""Which interval a metric of labels or tags gets."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from confmat import refusals
from confmat.arrays import Array, blocks
from confmat.formulas.tally import Proportion, Ratio, Tally
from confmat.stats.designs.design import Design
from confmat.stats.designs.totals import Totals
from confmat.stats.interval import Intervals
from confmat.stats.intervals import binomial, jackknife, resampling
from confmat.stats.intervals.jackknife import Statistic
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.values import evaluate, number, of_classes, only

CLOSED_FORMS = (None, "wilson", "exact", "log")
PSEUDO_ROWS = 4
_MOST_CELLS_FOR_DIFFERENCES = 20_000


def interval(query: Query, sample: Sample, confidence: float, method: str | None) -> Intervals:
    """For one number. Call it `quietly`."""
    (tally,), design, place = sample.totals, sample.design, query.place
    value = evaluate(query, tally.seen)
    if not query.average:
        query = replace(query, undefined=None)
    if not query.metric.has_interval or np.isnan(evaluate(query, tally.seen)) or not sample.values.any():
        return Intervals.bare(value)
    if method in CLOSED_FORMS and not query.average:
        if place is not None and query.is_local:
            found = class_intervals(query, tally.map(lambda t: only(t, place)), design, confidence, method)
            return Intervals(found.value[0], found.low[0], found.high[0], found.method)
        if place is None:
            result = tally.map(lambda t: query.metric.function(t, **query.parameters))
            if closed := _closed_form(query, result, design, confidence, method):
                return closed
    ends = bounds(query, sample, lambda tallies: evaluate(query, tallies[0]), float(value), confidence, method)
    return Intervals.bounded(value, ends.low, ends.high, ends.method, query.metric.range)


def class_intervals(
    query: Query,
    tally: Totals[Tally],
    design: Design,
    confidence: float,
    method: str | None = None,
    draws: int = resampling.DRAWS,
) -> Intervals:
    """For each class, threshold or group along a tally's one axis."""
    result = tally.map(lambda t: of_classes(query, t))
    if not query.metric.has_interval or not query.is_local:
        return Intervals.bare(number(result.seen))
    if method in ("delta", "bootstrap"):
        raise refusals.one_interval_at_a_time(method)
    if closed := _closed_form(query, result, design, confidence, method):
        return closed
    low, high = resampling.class_bounds(lambda t: number(of_classes(query, t)), tally, design, confidence, draws)
    return Intervals.bounded(number(result.seen), low, high, "dirichlet", query.metric.range)


def _closed_form(
    query: Query, result: Totals[Any], design: Design, confidence: float, method: str | None
) -> Intervals | None:
    """From what the formula gave, if that is a proportion or a ratio of two."""
    seen = result.seen
    if query.prevalence is None and isinstance(seen, Proportion) and method in (None, "wilson", "exact"):
        name = method or binomial.DEFAULT
        ends = binomial.bounds(*design.effective_counts(result), confidence, name)
        low, high = (Proportion(end, np.ones(()), seen.odds).value for end in ends)
        return Intervals.bounded(seen.value, low, high, name, (0, 1))
    if query.prevalence is None and isinstance(seen, Ratio) and method == "log":
        return _log_interval(result, design, confidence)
    if method:
        raise refusals.unfit_method(method, query.metric.name, query.average)
    return None


def _log_interval(ratio: Totals[Ratio], design: Design, confidence: float) -> Intervals:
    """Simel's interval for a likelihood ratio and Woolf's for an odds ratio; an empty cell adds 0.5 to all four."""
    shares = [design.effective_counts(ratio.map(pick)) for pick in (lambda r: r.top, lambda r: r.bottom)]
    value, of_odds = ratio.seen.value, ratio.seen.of_odds is not None
    misses_matter = of_odds | (value == 1)
    has_empty_cell = np.any([(hits == 0) | ((hits == trials) & misses_matter) for hits, trials in shares], axis=0)
    added = np.where(has_empty_cell, 0.5, 0)
    logs, variance = [], np.zeros(added.shape)
    for hits, trials in shares:
        hits, trials = hits + added, trials + 2 * added
        if of_odds:
            logs.append(np.log(hits / (trials - hits)))
            variance += 1 / hits + 1 / (trials - hits)
        else:
            logs.append(np.log(hits / trials))
            variance += 1 / hits - 1 / trials
    centre, reach = logs[0] - logs[1], binomial.z_score(confidence) * np.sqrt(variance)
    return Intervals.bounded(value, np.exp(centre - reach), np.exp(centre + reach), "log", (0, math.inf))


class Bounds(NamedTuple):
    low: float
    high: float
    method: str
    p_value: float  # for a true value of 0


def bounds(
    query: Query, sample: Sample, statistic: Statistic, value: float, confidence: float, method: str | None
) -> Bounds:
    """For any statistic of the cells."""
    z = binomial.z_score(confidence)
    if method == "delta":
        error = math.sqrt(jackknife.variance(sample, _gradient(query, sample, statistic)))
        return Bounds(value - z * error, value + z * error, method, binomial.normal_p_value(value, error))
    if method == "bootstrap":
        drawn = resampling.bootstrap(sample, statistic)
        return Bounds(*resampling.percentiles(drawn, confidence), method, _tail_share(drawn))
    if method:
        raise refusals.unfit_method(method, query.metric.name, query.average)
    if query.additive and query.metric.bounded:
        found = jackknife.jackknife(sample, statistic)
        if all(map(math.isfinite, found)):
            centre = value - found.bias + PSEUDO_ROWS * found.pseudo_shift
            error = math.sqrt(found.variance + PSEUDO_ROWS * found.pseudo_variance)
            p_value = binomial.normal_p_value(centre, error)
            return Bounds(centre - z * error, centre + z * error, "adjusted jackknife", p_value)
    drawn = resampling.dirichlet(sample, statistic)
    # Draws err from the value as the value errs from the truth, so allow for that bias twice over.
    bias = float(np.nanmedian(drawn) - value) if np.isfinite(value) and not np.isnan(drawn).all() else 0.0
    low, high = resampling.percentiles(drawn, confidence)
    p_value = max(_tail_share(drawn), _tail_share(drawn - 2 * bias))
    return Bounds(min(low, low - 2 * bias), max(high, high - 2 * bias), "dirichlet", p_value)


def _tail_share(drawn: Array) -> float:
    return min(2 * (1 + int(min((drawn <= 0).sum(), (drawn >= 0).sum()))) / (1 + len(drawn)), 1.0)


def _gradient(query: Query, sample: Sample, statistic: Statistic) -> Array:
    """By central differences."""
    step, weights = 1e-5, sample.values
    if query.additive:
        up = jackknife.slopes(sample, statistic, lambda totals: step * totals.seen)
        down = jackknife.slopes(sample, statistic, lambda totals: -step * totals.seen)
        central: Array = (up + down) / 2
        return central
    if len(weights) > _MOST_CELLS_FOR_DIFFERENCES:
        raise refusals.too_many_cells_for_delta(_MOST_CELLS_FOR_DIFFERENCES)

    def at(moved: Array) -> Array:
        return statistic([sample.tally(tallier, moved) for tallier in sample.talliers])

    changes = []
    for chunk in blocks(slice(0, len(weights)), max(1_000_000 // len(weights), 1)):
        moves = np.eye(chunk.stop - chunk.start, len(weights), chunk.start) * step * weights
        changes.append(at(weights + moves) - at(weights - moves))
    return np.where(weights > 0, np.concatenate(changes) / (2 * step * weights), 0)
