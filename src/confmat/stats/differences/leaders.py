"""Which of many models are not clearly worse than the one that came first.

This is Gupta's subset selection, with Bonferroni's bound for his critical value. The truly best model is left out only
if one of the others beats it by chance, so each of those tests gets an equal share of the risk.
"""

from dataclasses import replace

from confmat.formulas.registry import Metric
from confmat.stats.differences.changes import least_gain_and_loss
from confmat.stats.interval import Interval


def level_among(models: int, confidence: float) -> float:
    """Of each paired test. They are two-sided, so that two models get the test of a comparison."""
    return 1 - (1 - confidence) / (models - 1)


def adjusted(difference: Interval, models: int) -> Interval:
    """With the p-value that allows for the number of models."""
    p_value = difference.p_value
    return difference if p_value is None else replace(difference, p_value=min(p_value * (models - 1), 1.0))


def is_clearly_behind(metric: Metric, less_the_first: Interval) -> bool:
    return least_gain_and_loss(metric, less_the_first)[1] > 0
