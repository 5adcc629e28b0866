"""The best of the thresholds that are allowed, and what each one costs."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from confmat.arrays import Array
from confmat.stats.thresholds.steps import Steps

Prices: TypeAlias = Mapping[str, float | Literal["amount"]]  # for some of tp, fp, fn and tn


def best_place(steps: Steps, gains: Array, allowed: Array) -> int:
    """Among equals, the threshold with the fewest errors."""
    best = (allowed & (gains == gains[allowed].max())).nonzero()[0]
    return int(best[(steps.tally.fp + steps.tally.fn)[best].argmin()])


def costs(steps: Steps, prices: Prices, prevalence: float | None) -> Array:
    total = np.zeros(len(steps.thresholds))
    for cell, price in prices.items():
        total += _cost_of(steps, cell, price, prevalence)
    return total


def cost_of_flagging_none(steps: Steps, prices: Prices, prevalence: float | None) -> float:
    """The rows that are TP and FP at the lowest threshold are then FN and TN."""
    missed = _cost_of(steps, "tp", prices.get("fn", 0), prevalence)
    cleared = _cost_of(steps, "fp", prices.get("tn", 0), prevalence)
    return float(missed[-1] + cleared[-1])


def _cost_of(steps: Steps, cell: str, price: float | Literal["amount"], prevalence: float | None) -> Array:
    """At each threshold, the cost of the rows that are in `cell`."""
    cost: Array = getattr(steps.amounts, cell) if price == "amount" else price * getattr(steps.tally, cell)
    if prevalence is None:
        return cost
    for_positives, for_negatives = steps.tally.scales_for(prevalence)
    return np.multiply(cost, for_positives if cell in ("tp", "fn") else for_negatives)
