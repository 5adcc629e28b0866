"""Rows that were drawn independently of one another. With weights, their precision follows from the squares."""

from functools import cached_property
from typing import TypeVar

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Proportion
from confmat.stats.designs.design import Design, Draw, shrunk_row_weight, steady
from confmat.stats.designs.totals import Totals

T = TypeVar("T")


class IndependentRows(Design):
    name = "independent rows"

    def _squares(self, totals: Totals[T]) -> T:
        squares = self.counts.weights.weight2
        return totals.seen if squares is None else totals.of(squares)

    @cached_property
    def unit(self) -> float:
        """The total weight over it is Kish's effective number of rows."""
        weights = self.counts.weights
        if weights.weight2 is None or not weights.value.any():
            return 1.0
        return float(weights.weight2.sum() / weights.value.sum())

    def variance(self, influence: Array, totals: Totals[Array]) -> float:
        return float(np.einsum("i,i,i", self._squares(totals), influence, influence))

    def row_weight(self, totals: Totals[Array], otherwise: float | Array = 1.0) -> Array:
        return _typical(totals.seen, self._squares(totals), otherwise)

    def effective_counts(self, share: Totals[Proportion]) -> tuple[Array, Array]:
        part, whole, _ = share.seen
        if self.counts.weights.weight2 is None:
            return part, whole
        squares = self._squares(share)
        unit = _typical(whole, squares.whole, 1.0)
        inside = shrunk_row_weight(part, _typical(part, squares.part, 1.0), unit)
        outside = shrunk_row_weight(whole - part, _typical(whole - part, squares.whole - squares.part, 1.0), unit)
        rate = part / whole
        trials = whole / ((1 - rate) * inside + rate * outside)
        return rate * trials, trials

    def bootstrap(self, rng: "np.random.Generator") -> Draw:
        units = self.row_weight(self.cells, self.unit)
        rows = steady(self.cells.seen / units)
        return lambda count: rng.multinomial(round(rows.sum()), rows / rows.sum(), count) * units

    def bayesian_bootstrap(self, rng: "np.random.Generator", totals: Totals[Array]) -> Draw:
        rows = steady(np.maximum(self.effective_rows(totals), 1e-9))
        return lambda count: totals.seen * rng.standard_gamma(rows, (count, len(rows))) / rows

    def posterior(self, rng: "np.random.Generator", totals: Totals[Array], prior_rows: Array) -> Draw:
        added = prior_rows * self.unit
        weights = totals.seen + added
        units = _typical(weights, self._squares(totals) + added * self.unit, self.unit)
        rows = steady(weights / units)
        return lambda count: rng.standard_gamma(rows, (count, len(rows))) * units


def _typical(weight: Array, squares: Array, otherwise: float | Array) -> Array:
    """The mean weight of a row, where heavier rows count for more."""
    typical = np.full(np.shape(weight), otherwise, float)
    np.divide(squares, weight, out=typical, where=(weight > 0) & (squares > 0))
    return typical
