"""A value with its interval."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import numpy.typing as npt


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float
    method: str
    p_value: float | None = None


class Intervals(NamedTuple):
    """Many intervals by one method: one for each class, or each threshold."""

    value: npt.NDArray[np.float64]
    low: npt.NDArray[np.float64]
    high: npt.NDArray[np.float64]
    method: str

    @classmethod
    def bounded(
        cls, value: npt.ArrayLike, low: npt.ArrayLike, high: npt.ArrayLike, method: str, limits: tuple[float, float]
    ) -> "Intervals":
        """Inside the metric's range, holding the value, and undefined where the value is."""
        value = np.asarray(value, float)
        low, high = (np.minimum(np.maximum(low, limits[0]), value), np.maximum(np.minimum(high, limits[1]), value))
        return cls(value, low, high, method)

    @classmethod
    def bare(cls, value: npt.ArrayLike) -> "Intervals":
        value = np.asarray(value, float)
        return cls(value, np.full(value.shape, np.nan), np.full(value.shape, np.nan), "none")

    def at(self, place: int | tuple[()] = (), p_value: float | None = None) -> Interval:
        return Interval(float(self.value[place]), float(self.low[place]), float(self.high[place]), self.method, p_value)
