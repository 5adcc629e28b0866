"""What "worst first" and "best first" mean."""

import numpy as np

from confmat.arrays import Array
from confmat.formulas.registry import Metric


def worst_first(metric: Metric, values: Array, sizes: Array | None = None) -> Array:
    """The places of the values, by the metric's own direction. Among equals, the larger size comes first.

    Undefined values come last, so that they hide no bad one.
    """
    goodness = -values if metric.better == "lower" else values
    order: Array = goodness.argsort(kind="stable") if sizes is None else np.lexsort([-sizes, goodness])
    return order


def best_first(metric: Metric, values: Array) -> Array:
    """Equals keep their order, and undefined values come last here too."""
    return worst_first(metric, -values)
