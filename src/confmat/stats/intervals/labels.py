"""Which interval a query gets. `docs/intervals.md` gives the methods and their coverage."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array, blocks
from confmat.errors import ConfmatError, check_share, one_of
from confmat.formulas.tally import Proportion, Ratio, Tally
from confmat.messages import option
from confmat.stats.interval import Estimates
from confmat.stats.intervals import binomial, jackknife
from confmat.stats.intervals import resampling as draws
from confmat.stats.intervals.jackknife import Statistic
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.stats.values import evaluate, number, of_classes, only

METHODS = (None, "wilson", "exact", "log", "delta", "bootstrap", "delong")
CLOSED_FORMS = (None, "wilson", "exact", "log")
PSEUDO_ROWS = 4
_MOST_CELLS_FOR_DIFFERENCES = 20_000
_WHAT_FOR = {
    "wilson": "proportions of rows, such as accuracy, recall or precision",
    "exact": "proportions of rows, such as accuracy, recall or precision",
    "log": "likelihood ratios and the odds ratio of one class",
    "delong": "roc_auc",
    "delta": "metrics that change smoothly with each row",
}


def checked_method(method: str | None, confidence: float) -> str | None:
    check_share("confidence", confidence)
    return one_of("method", method.lower() if isinstance(method, str) else method, METHODS)


class UnfitMethodError(ConfmatError):
    """The interval method does not apply to the metric."""


def unfit(method: str, query: Query) -> ConfmatError:
    return UnfitMethodError(
        f"The {method} method is for {_WHAT_FOR[method]}, not for {query.average or 'this'} {query.metric.name}.",
        f"Leave {option('method')} out, or use {option('method', 'bootstrap')}.",
    )


def interval(query: Query, sample: Sample, confidence: float, method: str | None) -> Estimates:
    """For one number. Call it `quietly`."""
    (seen,), (squares,) = sample.tallies, sample.square_tallies
    value = evaluate(query, seen)
    query = query if query.average else replace(query, undefined=None)
    if not query.metric.has_interval or np.isnan(evaluate(query, seen)) or not sample.values.any():
        return Estimates.bare(value)
    if method in CLOSED_FORMS and not query.average and query.place is not None and query.is_local:
        one = only(seen, query.place)
        found = class_intervals(query, one, one if squares is seen else only(squares, query.place), confidence, method)
        return Estimates(found.value[0], found.low[0], found.high[0], found.method)
    if method in CLOSED_FORMS and not query.average and query.place is None:
        closed = _closed_form(
            query, lambda t: query.metric.function(t, **query.parameters), seen, squares, confidence, method
        )
        if closed:
            return closed
    low, high, name = bounds(
        query, sample, lambda tallies: evaluate(query, tallies[0]), float(value), confidence, method
    )[:3]
    return Estimates.bounded(value, low, high, name, query.metric.range)


def class_intervals(
    query: Query, seen: Tally, squares: Tally, confidence: float, method: str | None = None, count: int = draws.DRAWS
) -> Estimates:
    """For each class, threshold or group along a tally's one axis."""
    if not query.metric.has_interval or not query.is_local:
        return Estimates.bare(number(of_classes(query, seen)))
    if closed := _closed_form(query, lambda t: of_classes(query, t), seen, squares, confidence, method):
        return closed
    low, high = draws.class_bounds(lambda t: number(of_classes(query, t)), seen, squares, confidence, count)
    return Estimates.bounded(number(of_classes(query, seen)), low, high, "dirichlet", query.metric.range)


def _closed_form(
    query: Query, formula: Callable[[Tally], Any], seen: Tally, squares: Tally, confidence: float, method: str | None
) -> Estimates | None:
    result = formula(seen)
    if query.prevalence is None and isinstance(result, Proportion) and method != "log":
        rows = binomial.effective_rows(result, result if squares is seen else formula(squares))
        name = method or binomial.DEFAULT
        low, high = (
            Proportion(end, np.ones(1)[0], result.odds).value for end in binomial.bounds(*rows, confidence, name)
        )
        return Estimates.bounded(result.value, low, high, name, (0, 1))
    if query.prevalence is None and isinstance(result, Ratio) and method == "log":
        return _log_interval(result, result if squares is seen else formula(squares), confidence)
    if method:
        raise unfit(method, query)
    return None


def _log_interval(ratio: Ratio, squares: Ratio, confidence: float) -> Estimates:
    """Simel's interval for a likelihood ratio and Woolf's for an odds ratio; an empty cell adds 0.5 to all four."""
    sides = [binomial.effective_rows(ratio.top, squares.top), binomial.effective_rows(ratio.bottom, squares.bottom)]
    odds = ratio.of_odds is not None
    empty = np.any([(hits == 0) | ((hits == trials) & (odds | (ratio.value == 1))) for hits, trials in sides], axis=0)
    logs, spread = [], np.zeros(empty.shape)
    for hits, trials in sides:
        hits, trials = hits + 0.5 * empty, trials + 1.0 * empty
        logs.append(np.log(hits / (trials - hits if odds else trials)))
        spread += 1 / hits + (1 / (trials - hits) if odds else -1 / trials)
    low, high = (np.exp(logs[0] - logs[1] + sign * binomial.z_score(confidence) * np.sqrt(spread)) for sign in (-1, 1))
    return Estimates.bounded(ratio.value, low, high, "log", (0, math.inf))


def bounds(
    query: Query, sample: Sample, statistic: Statistic, value: float, confidence: float, method: str | None
) -> tuple[float, float, str, float]:
    """For any statistic of the cells: the interval, its method, and the p-value for a true value of 0."""
    z = binomial.z_score(confidence)
    if method == "delta":
        error = math.sqrt(jackknife.variance(sample, _gradient(query, sample, statistic)))
        return value - z * error, value + z * error, method, binomial.normal_p_value(value, error)
    if method == "bootstrap":
        drawn = draws.bootstrap(sample, statistic)
        return *draws.percentiles(drawn, confidence), method, _tail_share(drawn)
    if method:
        raise unfit(method, query)
    if query.additive and query.metric.bounded:
        found = jackknife.jackknife(sample, statistic)
        if all(map(math.isfinite, found)):
            centre, shift = value - found.bias, PSEUDO_ROWS * found.pseudo_shift
            error = math.sqrt(found.variance + PSEUDO_ROWS * found.pseudo_variance)
            ends = (centre + shift - z * error, centre + shift + z * error)
            return min(ends), max(ends), "adjusted jackknife", binomial.normal_p_value(centre + shift, error)
    drawn = draws.dirichlet(sample, statistic)
    # Draws err from the value as the value errs from the truth, so allow for that bias twice over.
    bias = float(np.nanmedian(drawn) - value) if np.isfinite(value) and not np.isnan(drawn).all() else 0.0
    low, high = draws.percentiles(drawn, confidence)
    p_value = max(_tail_share(drawn), _tail_share(drawn - 2 * bias))
    return min(low, low - 2 * bias), max(high, high - 2 * bias), "dirichlet", p_value


def _tail_share(drawn: Array) -> float:
    return min(2 * (1 + int(min((drawn <= 0).sum(), (drawn >= 0).sum()))) / (1 + len(drawn)), 1.0)


def _gradient(query: Query, sample: Sample, statistic: Statistic) -> Array:
    """By central differences."""
    step, weights = 1e-5, sample.values
    if query.additive:
        up = jackknife.slopes(sample, statistic, lambda weight, _: step * weight)
        return (up + jackknife.slopes(sample, statistic, lambda weight, _: -step * weight)) / 2
    if len(weights) > _MOST_CELLS_FOR_DIFFERENCES:
        raise ConfmatError(
            f"The delta method is limited to {_MOST_CELLS_FOR_DIFFERENCES:,} cells for this metric.",
            f"Leave {option('method')} out.",
        )
    changes = []
    for chunk in blocks(slice(0, len(weights)), max(1_000_000 // len(weights), 1)):
        moves = np.eye(chunk.stop - chunk.start, len(weights), chunk.start) * step * weights
        changes.append(statistic(sample.tallies_of(weights + moves)) - statistic(sample.tallies_of(weights - moves)))
    return np.where(weights > 0, np.concatenate(changes) / (2 * step * weights), 0)


def mean_interval(
    value: float, variance: float, rows: float, limits: tuple[float, float], confidence: float, method: str | None
) -> Estimates:
    """For a mean over rows, or a metric that behaves like one. `rows` is the size of its scarcest class.

    A bounded one is taken as a proportion with the same variance. A few rows of the widest possible spread
    are added to that variance, so that a perfect result is not taken as certain.
    """
    z, error = binomial.z_score(confidence), math.sqrt(variance)
    if math.isnan(value):
        return Estimates.bare(value)
    if method in ("delta", "delong"):
        return Estimates.bounded(value, value - z * error, value + z * error, method, limits)
    lowest, span = limits[0], limits[1] - limits[0]
    if math.isfinite(span):
        share, slack = min(max((value - lowest) / span, 0), 1), 1 / rows
        trials = (share * (1 - share) + slack) / (variance / span**2 + slack / rows)
        low, high = binomial.bounds(np.array(share * trials), np.array(trials), confidence, method or binomial.DEFAULT)
        return Estimates.bounded(value, lowest + span * low, lowest + span * high, method or "matched wilson", limits)
    if lowest == 0 and 0 < value < math.inf:
        return _skewed(value, variance, rows, z, limits)
    return Estimates.bounded(value, value - z * error, value + z * error, "delta", limits)


def _skewed(value: float, variance: float, rows: float, z: float, limits: tuple[float, float]) -> Estimates:
    """A score interval for a variance that grows in step with the mean, as when a few rows carry the loss."""
    # A small sample seldom holds the rare large losses, so its variance is too low.
    growth = z * z * (variance * (1 + 4 / math.sqrt(rows)) + 2 / rows**2) / (value + 1 / rows)
    reach = math.sqrt(growth * value + growth**2 / 4)
    return Estimates.bounded(value, value + growth / 2 - reach, value + growth / 2 + reach, "score", limits)


def weighted_mean(values: Array, weights: Array, squares: Array) -> tuple[float, float, float]:
    """The mean of a value for each cell, its variance, and the effective number of rows."""
    total = weights.sum()
    mean = np.where(weights > 0, values, 0) @ weights / total
    return (
        float(mean),
        float(squares @ np.where(weights > 0, values - mean, 0) ** 2 / total**2),
        float(total**2 / squares.sum()),
    )
