"""Design: the one owner of what is assumed about how the rows were sampled."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar, TypeAlias

import numpy as np

from confmat import refusals
from confmat.arrays import Array
from confmat.formulas.tally import Proportion
from confmat.stats.designs.totals import Totals
from confmat.tables.counts import Counts

Draw: TypeAlias = Callable[[int], Array]  # so many rows of random weights, with one weight for each total


class Design(ABC):
    """Intervals and tests learn how precise a sum is only by asking here.

    A design overrides what it can support. The rest raises, so that no method falls back to independent rows.
    """

    name: ClassVar[str]

    def __init__(self, counts: Counts) -> None:
        self.counts = counts

    @cached_property
    def cells(self) -> Totals[Array]:
        """Each cell's weight."""
        return Totals(self.counts.weights.value.astype(float, copy=False), lambda values: values)

    @property
    @abstractmethod
    def unit(self) -> float:
        """The weight of one effective row of the whole table."""

    @abstractmethod
    def variance(self, influence: Array, totals: Totals[Array]) -> float:
        """Of a statistic that moves by `influence` for each unit of weight added to each of `totals`.

        No cell may be in two of the totals.
        """

    def row_weight(self, totals: Totals[Array], otherwise: float | Array = 1.0) -> Array:
        """The weight of one effective row in each total. An empty total gets `otherwise`."""
        raise refusals.unsupported_by_design(self.name)

    def effective_counts(self, share: Totals[Proportion]) -> tuple[Array, Array]:
        """The successes and trials of a simple random sample that would be as precise as this one."""
        raise refusals.unsupported_by_design(self.name)

    def bootstrap(self, rng: "np.random.Generator") -> Draw:
        """The cells' weights when the sample is drawn again."""
        raise refusals.unsupported_by_design(self.name)

    def bayesian_bootstrap(self, rng: "np.random.Generator", totals: Totals[Array]) -> Draw:
        raise refusals.unsupported_by_design(self.name)

    def posterior(self, rng: "np.random.Generator", totals: Totals[Array], prior_rows: Array) -> Draw:
        """Draws of the totals, after adding so many typical rows to each."""
        raise refusals.unsupported_by_design(self.name)

    def effective_rows(self, totals: Totals[Array]) -> Array:
        return np.divide(totals.seen, self.row_weight(totals))


def shrunk_row_weight(total: Array, row_weight: Array, toward: Array) -> Array:
    """A few light rows say little about the next one, so their weight is drawn toward a more typical one.

    Up to two rows of that weight are added, and they fade as the rows that were seen grow.
    """
    added = 2 / (1 + total / row_weight / 20)
    shrunk: Array = (total * row_weight + added * toward**2) / (total + added * toward)
    return shrunk


def steady(rows: Array) -> Array:
    """Effective rows without their rounding error, which would otherwise change the random stream."""
    return rows.astype(np.float32).astype(float)
