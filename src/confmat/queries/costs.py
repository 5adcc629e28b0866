"""What each kind of row costs, from the forms that `cost=` may take."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, one_of, shown
from confmat.labels.classes import Classes
from confmat.messages import option
from confmat.stats.thresholds.choosing import Prices
from confmat.tables.weights import needs_amounts

_CELLS = ("tp", "fp", "fn", "tn")


def checked_prices(cost: Any) -> Prices:
    """For choosing a threshold."""
    if not isinstance(cost, Mapping) or not cost:
        raise ConfmatError('cost must price some of tp, fp, fn and tn, as in {"fp": 5, "fn": 100}.')
    for cell, price in cost.items():
        one_of("cost's key", cell, _CELLS)
        is_number = isinstance(price, int | float | np.number) and not isinstance(price, bool) and math.isfinite(price)
        if not is_number and price != "amount":
            raise ConfmatError(f'The cost of {cell} must be a number or "amount", but is {shown(price)}.')
    return {cell: price if price == "amount" else float(price) for cell, price in cost.items()}


def check_amounts(prices: Prices, amounts: Array | None) -> None:
    if needs_amounts(prices) and amounts is None:
        raise ConfmatError(f"A cost of 'amount' needs each row's amount. Give the scores {option('amount')}.")


def prices_one_class(cost: object) -> bool:
    """Whether it prices a class's TP, FP, FN and TN, and not pairs of classes."""
    return isinstance(cost, Mapping) and any(isinstance(key, str) for key in cost)


def cost_function(cost: Any, classes: Classes | None) -> Callable[[Array, Array], Array]:
    """The cost of each cell. With no `classes`, the table is one class against the rest."""
    size = 2 if classes is None else len(classes.labels)
    if isinstance(cost, Mapping) and classes is not None:
        return _cost_of_pairs(cost, classes)
    if isinstance(cost, Mapping):
        named = {one_of("cost's key", key, _CELLS): value for key, value in cost.items()}
        cost = [[named.get(name, 0) for name in row] for row in (("tn", "fp"), ("fn", "tp"))]
    matrix = np.asarray(cost)
    if matrix.shape != (size, size) or matrix.dtype.kind not in "iuf" or not np.isfinite(matrix).all():
        raise ConfmatError(f"cost must be a {size} × {size} matrix of finite numbers, with the actual classes as rows.")
    with_unanswered = np.column_stack([matrix, matrix.max(1)]).astype(float)
    return lambda actual, predicted: with_unanswered[actual, predicted]


def _cost_of_pairs(cost: Mapping[Any, float], classes: Classes) -> Callable[[Array, Array], Array]:
    """Errors that are not listed cost 1, and an unanswered row the highest error cost of its actual class."""
    size = len(classes.labels)
    if not all(isinstance(key, tuple) and len(key) == 2 for key in cost):
        raise ConfmatError("cost's keys must be (actual, predicted) pairs, or tp, fp, fn and tn.")
    listed = {
        (classes.find(actual), size if predicted is None else classes.find(predicted)): value
        for (actual, predicted), value in cost.items()
    }
    highest: dict[tuple[int, int], float] = {}
    for (actual, _), value in listed.items():
        highest[actual, size] = max(highest.get((actual, size), 1), value)
    known = highest | listed
    return lambda actual, predicted: np.array(
        [known.get(cell, 0 if cell[0] == cell[1] else 1) for cell in zip(actual.tolist(), predicted.tolist())], float
    )
