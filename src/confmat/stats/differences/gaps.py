"""The gap in a metric between groups."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array, quietly
from confmat.stats.differences.unpaired import squared_and_added
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval, Intervals
from confmat.stats.query import Query

_MOST_AT_AN_END = 100  # groups that may hold the interval's widest pair


class Gap(NamedTuple):
    interval: Interval
    highest: Any = None
    lowest: Any = None


def gap_between(query: Query, groups: Mapping[Any, Evaluation], keys: tuple[Any, Any], confidence: float) -> Gap:
    """The first group's value less the second's."""
    first, second = (groups[key].estimate(query, confidence) for key in keys)
    found = squared_and_added(second, first, confidence, query.metric.range_of_differences)
    highest, lowest = keys if found.value >= 0 else keys[::-1]
    return Gap(replace(found, method="square and add"), highest, lowest)


def widest_gap(query: Query, groups: Mapping[Any, Evaluation], confidence: float) -> Gap:
    defined = {key: group for key, group in groups.items() if math.isfinite(group.value(query))}
    if len(defined) < 2:
        return Gap(Intervals.bare(math.nan).at())
    # Bonferroni over all pairs, since any pair might have come out widest.
    level = 1 - (1 - confidence) / math.comb(len(defined), 2)
    found = [group.estimate(query, level) for group in defined.values()]
    value, low, high = np.array([(each.value, each.low, each.high) for each in found]).T
    keys, (lowest, highest) = list(defined), value.argsort(kind="stable")[[0, -1]]

    def widest(top: Array, bottom: Array, sign: int) -> float:
        """Over the pairs of groups whose ends lie farthest apart."""
        upper = np.append(top.argsort()[-_MOST_AT_AN_END:], highest)[:, None]
        lower = np.append(bottom.argsort()[:_MOST_AT_AN_END], lowest)
        ends = value[upper] - value[lower] + sign * np.hypot((top - value)[upper], (bottom - value)[lower])
        return float(np.where(upper != lower, ends, -np.inf).max())

    with quietly():
        ends, limits = (widest(low, high, -1), widest(high, low, 1)), query.metric.range_of_differences
        gap = Intervals.bounded(value[highest] - value[lowest], *ends, "square and add, bonferroni", limits).at()
    return Gap(gap, keys[highest], keys[lowest])
