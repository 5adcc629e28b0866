"""A value with its interval."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array


@dataclass(frozen=True)
class Estimate:
    """A value, its interval and the method behind that. A difference also has a two-sided `p_value`.

    >>> import confmat
    >>> print(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).interval("recall"))
    0.900 (0.786 to 0.957)
    """

    value: float
    low: float
    high: float
    method: str
    p_value: float | None = None

    def __str__(self) -> str:
        text = figure(self.value) if math.isnan(self.low) else f"{figure(self.value)} ({self.bounds})"
        return text if self.p_value is None else f"{text}, {p_text(self.p_value)}"

    def __float__(self) -> float:
        return self.value

    @property
    def bounds(self) -> str:
        """The interval as text, with enough digits to tell its ends apart."""
        if math.isnan(self.low):
            return ""
        digits = next((digits for digits in range(3, 7) if figure(self.low, digits) != figure(self.high, digits)), 3)
        return f"{figure(self.low, digits)} to {figure(self.high, digits)}"

    def to_dict(self) -> dict[str, Any]:
        """As JSON holds it: undefined is None, and infinity is "inf"."""
        fields = {"value": json_number(self.value), "low": json_number(self.low), "high": json_number(self.high)}
        tested = {} if self.p_value is None else {"p_value": json_number(self.p_value)}
        return {**fields, "method": self.method, **tested}


class Estimates(NamedTuple):
    """Many estimates by one method: one for each class, or each threshold."""

    value: Array
    low: Array
    high: Array
    method: str

    @classmethod
    def bounded(cls, value: Any, low: Any, high: Any, method: str, limits: tuple[float, float]) -> "Estimates":
        """Inside the metric's range, holding the value, and undefined where the value is."""
        value = np.asarray(value, float)
        low, high = (np.minimum(np.maximum(low, limits[0]), value), np.maximum(np.minimum(high, limits[1]), value))
        return cls(value, low, high, method)

    @classmethod
    def bare(cls, value: Any) -> "Estimates":
        value = np.asarray(value, float)
        return cls(value, np.full(value.shape, np.nan), np.full(value.shape, np.nan), "none")

    def at(self, place: Any = (), p_value: float | None = None) -> Estimate:
        return Estimate(float(self.value[place]), float(self.low[place]), float(self.high[place]), self.method, p_value)


def json_number(value: float) -> float | str | None:
    return value if math.isfinite(value) else None if math.isnan(value) else str(value)


def figure(value: float, digits: int = 3) -> str:
    """A metric as a reader wants it. Only a value of exactly 0 or 1 is shown as 0.000 or 1.000."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "inf" if value > 0 else "-inf"
    if abs(value) >= 100:
        return f"{value:,.{digits - 2}f}"
    if 0 < abs(value) < 10.0**-digits / 2:
        return f"{value:.{digits + 1}f}" if abs(value) >= 10.0 ** -(digits + 1) else f"{value:.0e}"
    while value < 1 and round(value, digits) == 1 and digits < 7:
        digits += 1
    return f"{value + 0.0:.{digits}f}"


def p_text(p_value: float) -> str:
    return "p undefined" if math.isnan(p_value) else "p < 0.0001" if p_value < 1e-4 else f"p = {p_value:.2g}"
