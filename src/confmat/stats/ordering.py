"""What "worst first" means."""

import numpy as np

from confmat.arrays import Array
from confmat.formulas.registry import Metric


def worst_first(metric: Metric, values: Array, sizes: Array | None = None, undefined_first: bool = False) -> Array:
    """The places of the values, by the metric's own direction. Among equals, the larger size comes first."""
    goodness = -values if metric.better == "lower" else values
    if undefined_first:
        goodness = np.where(np.isnan(values), -np.inf, goodness)
    order: Array = goodness.argsort(kind="stable") if sizes is None else np.lexsort([-sizes, goodness])
    return order
