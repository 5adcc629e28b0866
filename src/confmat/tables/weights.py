"""How much each row or cell counts for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError

_ONE = np.ones(1, np.int64).tobytes()


@dataclass(frozen=True)
class Weights:
    """For each cell: its rows and, where given, the sums of their weights, squared weights and amounts."""

    rows: Array
    weight: Array | None = None
    weight2: Array | None = None
    amount: Array | None = None
    single: bool = False  # every cell is one row, and `rows` takes no memory

    @classmethod
    def of_rows(
        cls, count: int, weight: Array | None = None, frequency: Array | None = None, amount: Array | None = None
    ) -> "Weights":
        rows = np.ndarray((count,), np.int64, _ONE, strides=(0,)) if frequency is None else frequency
        times, squares = frequency, None
        if weight is not None:
            times = weight if frequency is None else weight * frequency
            squares = times * weight
        if amount is not None and times is not None:
            amount = amount * times
        return cls(rows, None if weight is None else times, squares, amount, single=frequency is None)

    @property
    def value(self) -> Array:
        """What the metrics add up: weights if there are any, else rows."""
        return self.rows if self.weight is None else self.weight

    @property
    def squares(self) -> Array:
        return self.rows if self.weight2 is None else self.weight2

    @property
    def sums(self) -> dict[str, Array]:
        """The float sums that are present, by name."""
        named = {"weight": self.weight, "weight2": self.weight2, "amount": self.amount}
        return {name: array for name, array in named.items() if array is not None}

    @classmethod
    def of_sums(cls, rows: Array, sums: dict[str, Array], single: bool = False) -> "Weights":
        return cls(rows, sums.get("weight"), sums.get("weight2"), sums.get("amount"), single)

    def map(self, function: Callable[[Array], Array]) -> "Weights":
        return Weights.of_sums(function(self.rows), {name: function(array) for name, array in self.sums.items()})

    def take(self, index: Array) -> "Weights":
        rows = Weights.of_rows(len(index)).rows if self.single else self.rows[index]
        return Weights.of_sums(rows, {name: array[index] for name, array in self.sums.items()}, self.single)

    def within(self, span: slice) -> "Weights":
        return Weights.of_sums(self.rows[span], {name: array[span] for name, array in self.sums.items()}, self.single)

    @staticmethod
    def concatenate(parts: Sequence["Weights"]) -> "Weights":
        """Rows with no weight weigh 1 beside rows that have one."""
        sums = {}
        if any(part.weight is not None for part in parts):
            sums["weight"] = np.concatenate([part.value for part in parts], dtype=float)
            sums["weight2"] = np.concatenate([part.squares for part in parts], dtype=float)
        if amounts := [part.amount for part in parts if part.amount is not None]:
            if len(amounts) < len(parts):
                raise ConfmatError("One table has amounts and another has not. Count all with them, or none.")
            sums["amount"] = np.concatenate(amounts)
        return Weights.of_sums(check_total(np.concatenate([part.rows for part in parts])), sums)


def check_total(rows: Array) -> Array:
    """`rows`, if int64 can hold their sum."""
    if rows.sum(dtype=float) >= 2.0**63:
        raise ConfmatError("The counts add up to 2**63 or more, which is past the limit. Scale them down.")
    return rows


def needs_amounts(prices: Mapping[str, object] | None) -> bool:
    """Whether some kind of row costs its own amount."""
    return prices is not None and "amount" in prices.values()
