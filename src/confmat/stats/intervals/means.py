"""Intervals for a mean over rows, and for metrics that behave like one."""

import math

import numpy as np

from confmat.arrays import Array
from confmat.stats.designs.design import Design
from confmat.stats.interval import Intervals
from confmat.stats.intervals import binomial


def mean_of(values: Array, design: Design) -> float:
    """From a value for each cell. That of a cell with no weight may be undefined."""
    weights = design.cells.seen
    return float(np.where(weights > 0, values, 0) @ weights / weights.sum())


def variance_of_mean(values: Array, design: Design) -> float:
    weights = design.cells.seen
    deviations = np.where(weights > 0, values - mean_of(values, design), 0)
    return float(design.variance(deviations, design.cells) / weights.sum() ** 2)


def effective_rows(design: Design) -> float:
    return float(design.counts.weights.value.sum(dtype=float) / design.unit)


def mean_interval(
    value: float, variance: float, rows: float, limits: tuple[float, float], confidence: float, method: str | None
) -> Intervals:
    """For a mean over rows, or a metric that behaves like one. `rows` is the size of its scarcest class.

    A bounded one is taken as a proportion with the same variance. A few rows of the widest possible spread
    are added to that variance, so that a perfect result is not taken as certain.
    """
    z, error = binomial.z_score(confidence), math.sqrt(variance)
    if math.isnan(value):
        return Intervals.bare(value)
    if method in ("delta", "delong"):
        return Intervals.bounded(value, value - z * error, value + z * error, method, limits)
    lowest, span = limits[0], limits[1] - limits[0]
    if math.isfinite(span):
        share, slack = min(max((value - lowest) / span, 0), 1), 1 / rows
        trials = (share * (1 - share) + slack) / (variance / span**2 + slack / rows)
        low, high = binomial.bounds(np.array(share * trials), np.array(trials), confidence, method or binomial.DEFAULT)
        return Intervals.bounded(value, lowest + span * low, lowest + span * high, method or "matched wilson", limits)
    if lowest == 0 and 0 < value < math.inf:
        return _skewed(value, variance, rows, z, limits)
    return Intervals.bounded(value, value - z * error, value + z * error, "delta", limits)


def _skewed(value: float, variance: float, rows: float, z: float, limits: tuple[float, float]) -> Intervals:
    """A score interval for a variance that grows in step with the mean, as when a few rows carry the loss."""
    # A small sample seldom holds the rare large losses, so its variance is too low.
    growth = z * z * (variance * (1 + 4 / math.sqrt(rows)) + 2 / rows**2) / (value + 1 / rows)
    reach = math.sqrt(growth * value + growth**2 / 4)
    return Intervals.bounded(value, value + growth / 2 - reach, value + growth / 2 + reach, "score", limits)
