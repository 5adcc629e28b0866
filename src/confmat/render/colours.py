"""The one rule for how strongly a cell is coloured, in plots and on pages.

Good and bad cells have a hue and a scale each, so that a heavy diagonal cannot wash the errors out.
"""

from typing import NamedTuple

import numpy as np

from confmat.arrays import Array

_LIFT = 0.7  # a power below 1, so that small errors and changes still show


class Scale(NamedTuple):
    top: float  # the size that gets the full colour
    power: float


class Colouring(NamedTuple):
    sizes: Array
    is_good: Array
    good: Scale
    bad: Scale

    @property
    def strengths(self) -> Array:
        """From 0 to 1, for each cell."""
        good, bad = ((self.sizes / scale.top) ** scale.power for scale in (self.good, self.bad))
        return np.where(self.is_good, good, bad)


def of_shares(shares: Array, is_right: Array, classes: int) -> Colouring:
    # With a few large cells, the full colour would make a small error look grave.
    lowest_top = next((top for most, top in ((4, 0.5), (12, 0.2)) if classes <= most), 0.02)
    return Colouring(shares, is_right, Scale(1, 1), Scale(shares[~is_right].max(initial=lowest_top), _LIFT))


def of_amounts(amounts: Array, is_right: Array) -> Colouring:
    """Counts, or shares of all rows. No size is the natural top, so the largest cell of each kind is."""
    largest = amounts.max(initial=0) or 1
    good, bad = (amounts[kept].max(initial=0) or largest for kept in (is_right, ~is_right))
    return Colouring(amounts, is_right, Scale(good, 1), Scale(bad, _LIFT))


def of_changes(change: Array, is_right: Array) -> Colouring:
    """More rows in a right cell are good, and so are fewer in a wrong one."""
    scale = Scale(np.abs(change).max(initial=1), _LIFT)
    return Colouring(np.abs(change), (change > 0) == is_right, scale, scale)
