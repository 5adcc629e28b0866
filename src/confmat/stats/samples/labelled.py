"""The cells of a table as a statistical sample: one layout for each model, over shared masses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Tally
from confmat.stats.samples.tallying import Pairs, Tagged, Tallier
from confmat.tables.grid import Grid
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class Sample:
    layouts: tuple[Tallier, ...]
    mass: Weights

    @classmethod
    def of(cls, grid: Grid, answers: Sequence[str] = ("predicted",)) -> "Sample":
        cells = grid.scored
        if cells.tags:
            return cls((Tagged(cells.tags, grid.codes("predicted") > 0),), cells.mass)
        codes, mass = [grid.codes(role) for role in ("actual", *answers)], cells.mass
        gaps = max(len(grid.table.cells.columns[role].values) for role in answers) - grid.size
        if len(cells.columns) > len(codes) or gaps > 1:
            codes, mass = group(codes, [grid.size + 1] * len(codes), mass)
        return cls._of_codes(codes, mass, grid.size, grid.classes.positions)

    @classmethod
    def _of_codes(cls, codes: Sequence[Array], mass: Weights, size: int, positions: Array | None) -> "Sample":
        return cls(tuple(Pairs(codes[0], answer, size, positions, len(codes) == 2) for answer in codes[1:]), mass)

    @cached_property
    def values(self) -> Array:
        return self.mass.value.astype(float, copy=False)

    @cached_property
    def squares(self) -> Array:
        return self.values if self.mass.weight2 is None else self.mass.weight2

    @cached_property
    def unit(self) -> float:
        """The weight of a typical row. The total weight over it is Kish's effective number of rows."""
        if self.mass.weight2 is None or not self.values.any():
            return 1.0
        return float(self.squares.sum() / self.values.sum())

    @cached_property
    def units(self) -> Array:
        """The weight of a typical row in each cell."""
        return typical(self.values, self.squares, self.unit)

    def tallies_of(self, values: Array) -> list[Tally]:
        return [layout.tally(values).for_formulas(1 / self.unit) for layout in self.layouts]

    @cached_property
    def tallies(self) -> list[Tally]:
        return self.tallies_of(self.mass.value)

    @cached_property
    def square_tallies(self) -> list[Tally]:
        return self.tallies if self.mass.weight2 is None else self.tallies_of(self.squares)

    @cached_property
    def pseudo_rows(self) -> tuple[Pairs, ...]:
        """Rows that might have been seen: for each class that occurs, one right and one wrong.

        They keep an interval from collapsing where no error, or no hit, was seen. With two models, each
        is right where the other is wrong.
        """
        size = self.layouts[0].size
        positives = self.tallies[0].positives
        occurring = (positives > 0).nonzero()[0] if positives.any() else np.arange(size)
        wrong = np.roll(occurring, 1) if len(occurring) > 1 else (occurring + 1) % max(size, 2)
        answers = [np.concatenate([occurring, wrong]), np.concatenate([wrong, occurring])]
        return tuple(Pairs(np.tile(occurring, 2), answer, size) for answer in answers[: len(self.layouts)])

    def with_prior(self, rows: float) -> "Sample":
        """The sample with this many pseudo rows in all. Cells of tags take none."""
        pairs = [layout for layout in self.layouts if isinstance(layout, Pairs)]
        extra = self.pseudo_rows
        if not pairs or not len(extra[0].actual):
            return self
        share = np.full(len(extra[0].actual), rows / len(extra[0].actual) * self.unit)
        mass = Weights.concatenate([self.mass, Weights(np.zeros(len(share), np.int64), share, share * self.unit)])
        codes = [np.concatenate([pairs[0].actual, extra[0].actual], dtype=np.intp)]
        codes += [np.concatenate([seen.predicted, added.predicted], dtype=np.intp) for seen, added in zip(pairs, extra)]
        codes, mass = group(codes, [pairs[0].size + 1] * len(codes), Weights(mass.rows + 1, mass.weight, mass.weight2))
        return Sample._of_codes(codes, mass, pairs[0].size, pairs[0].positions)


def typical(weight: Array, squares: Array, otherwise: float | Array) -> Array:
    """The weight of a typical row, where there is one: heavier rows count for more."""
    return np.divide(
        squares, weight, out=np.full(np.shape(weight), otherwise, float), where=(weight > 0) & (squares > 0)
    )


def drawn_toward(weight: Array, squares: Array, unit: Array) -> Array:
    """The weight of a typical row, drawn toward `unit`: a few light rows say little about the next one.

    Up to two rows of that weight are added, and they fade as the rows that were seen grow.
    """
    added = 2 / (1 + weight / typical(weight, squares, 1.0) / 20)
    return (squares + added * unit**2) / (weight + added * unit)
