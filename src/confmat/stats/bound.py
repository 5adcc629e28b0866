"""A number that a value must reach, or must stay within."""

from typing import NamedTuple

import numpy as np

from confmat.arrays import Array

_ROUNDING = 1e-12


class Bound(NamedTuple):
    number: float
    at_least: bool
    strict: bool = False

    def is_met(self, value: float | Array) -> Array:
        """False for NaN. A value that only rounding parts from the number counts as equal to it."""
        excess = np.subtract(value, self.number) if self.at_least else np.subtract(self.number, value)
        slack = _ROUNDING * abs(self.number)
        return np.asarray(excess > slack if self.strict else excess >= -slack)
