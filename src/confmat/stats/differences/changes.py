"""What clearly got better or worse between two models. The gate and the verdict both rest on these."""

from typing import NamedTuple

from confmat.formulas.registry import Metric
from confmat.stats.interval import Interval


class Tested(NamedTuple):
    """One of the gate's metrics: both models' values, and their difference at the level of its test."""

    metric: Metric
    before: float
    after: float
    difference: Interval


class Change(NamedTuple):
    """One that chance does not explain."""

    what: str
    before: float
    after: float
    p_value: float | None
    is_better: bool
    is_tolerated: bool = False  # worse, but not clearly by more than the tolerance
    place: int | None = None  # of the class, where it is a class's recall


def level_for(share_of_risk: float, confidence: float) -> float:
    """Of a two-sided interval that a fall lies beyond, by chance alone, with this share of the risk."""
    return 1 - 2 * share_of_risk * (1 - confidence)


def least_gain_and_loss(metric: Metric, difference: Interval) -> tuple[float, float]:
    """By how much the second model is surely better, and surely worse. At most one is above 0."""
    return (-difference.high, difference.low) if metric.better == "lower" else (difference.low, -difference.high)
