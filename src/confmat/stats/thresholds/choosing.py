"""The best of the thresholds that are allowed, and what each one costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Tally
from confmat.stats.bound import Bound
from confmat.stats.query import Query
from confmat.stats.thresholds.steps import Steps
from confmat.tables.weights import needs_amounts

Prices: TypeAlias = Mapping[str, float | Literal["amount"]]  # for some of tp, fp, fn and tn


@dataclass(frozen=True)
class Rule:
    """How a threshold was chosen, so that it can be chosen again from other counts."""

    goal: Query | Prices
    is_lowered: bool = False  # a cost always is
    prevalence: float | None = None  # for a cost
    limits: tuple[tuple[Query, Bound], ...] = ()  # what the counts themselves had to show

    @property
    def prices(self) -> Prices:
        return {} if isinstance(self.goal, Query) else self.goal

    @property
    def needs_amounts(self) -> bool:
        return needs_amounts(self.prices)

    @property
    def may_flag_none(self) -> bool:
        return bool(self.prices) and not self.limits

    def cost(self, tally: Tally, amounts: Tally | None) -> Array:
        total = np.zeros(tally.tp.shape)
        for cell, price in self.prices.items():
            cost = getattr(amounts, cell) if price == "amount" else price * getattr(tally, cell)
            if self.prevalence is not None:
                for_positives, for_negatives = tally.scales_for(self.prevalence)
                cost = cost * (for_positives if cell in ("tp", "fn") else for_negatives)
            total += cost
        return total

    def gains(self, steps: Steps, tally: Tally, amounts: Tally | None) -> Array:
        """Higher is better."""
        values = steps.values(self.goal, tally) if isinstance(self.goal, Query) else self.cost(tally, amounts)
        return -values if self.is_lowered else values


def best_place(tally: Tally, gains: Array, allowed: Array) -> int:
    """Among equals, the threshold with the fewest errors."""
    best = (allowed & (gains == gains[allowed].max())).nonzero()[0]
    return int(best[(tally.fp[best] + tally.fn[best]).argmin()])


def flagging_none(tally: Tally) -> Tally:
    """From a tally along a sweep."""
    positives, negatives = tally.tp[:1] + tally.fn[:1], tally.fp[:1] + tally.tn[:1]
    return Tally(np.zeros(1), np.zeros(1), positives, negatives)
