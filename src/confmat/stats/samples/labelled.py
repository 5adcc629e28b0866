"""The cells of a table of labels or tags as a sample: a tally for each model, and the design."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Tally
from confmat.stats.designs import design_of
from confmat.stats.designs.design import Design
from confmat.stats.designs.totals import Totals
from confmat.stats.samples.tallying import Pairs, Tagged, Tallier
from confmat.tables.counts import PREDICTED
from confmat.tables.grid import Grid
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class Sample:
    talliers: tuple[Tallier, ...]
    design: Design

    @classmethod
    def of(cls, grid: Grid) -> "Sample":
        counts, models = grid.kept, grid.counts.models
        if counts.tags:
            return cls((Tagged(counts.tags, counts.columns[PREDICTED].codes > 0),), design_of(counts))
        kinds_of_no_answer = max(len(grid.counts.columns[model].values) for model in models) - grid.size
        if counts.by or kinds_of_no_answer > 1:
            counts = counts.without(counts.by).collapsed(keep_values=True)
        actual, positions, distinct = counts.actual.codes, grid.classes.positions, len(counts.columns) == 2
        talliers = (Pairs(actual, counts.columns[model].codes, grid.size, positions, distinct) for model in models)
        return cls(tuple(talliers), design_of(counts))

    @property
    def weights(self) -> Weights:
        return self.design.counts.weights

    @property
    def values(self) -> Array:
        """Each cell's weight, as a float."""
        return self.design.cells.seen

    def tally(self, tallier: Tallier, values: Array) -> Tally:
        return tallier.tally(values).for_formulas(1 / self.design.unit)

    @cached_property
    def tallies(self) -> list[Tally]:
        return [self.tally(tallier, self.weights.value) for tallier in self.talliers]

    @cached_property
    def totals(self) -> list[Totals[Tally]]:
        return [Totals(seen, tallier.tally).remembered() for seen, tallier in zip(self.tallies, self.talliers)]

    @cached_property
    def pseudo_rows(self) -> tuple[Pairs, ...]:
        """Rows that might have been seen: for each class that occurs, one right and one wrong.

        They keep an interval from collapsing where no error, or no hit, was seen. With two models, each
        is right where the other is wrong.
        """
        size = self.talliers[0].size
        positives = self.tallies[0].positives
        occurring = (positives > 0).nonzero()[0] if positives.any() else np.arange(size)
        wrong = np.roll(occurring, 1) if len(occurring) > 1 else (occurring + 1) % max(size, 2)
        answers = [np.concatenate([occurring, wrong]), np.concatenate([wrong, occurring])]
        return tuple(Pairs(np.tile(occurring, 2), answer, size) for answer in answers[: len(self.talliers)])
