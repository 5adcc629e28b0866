"""How a metric varies over groups, such as the folds of a cross-validation."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import quietly


class Variation(NamedTuple):
    mean: float = math.nan
    sd: float = math.nan
    lowest: float = math.nan
    highest: float = math.nan
    lowest_group: Any = None
    highest_group: Any = None
    groups: int = 0


def variation(values: Mapping[Any, float]) -> Variation:
    """Each group counts equally, and one whose value is undefined is left out."""
    defined = {key: value for key, value in values.items() if not math.isnan(value)}
    if not defined:
        return Variation()
    keys, numbers = list(defined), np.array(list(defined.values()))
    lowest, highest = numbers.argsort(kind="stable")[[0, -1]]
    with quietly():
        # Measured from one of the values, so that equal values have a deviation of exactly 0.
        mean, sd = numbers.mean(), (numbers - numbers[0]).std(ddof=1) if len(keys) > 1 else math.nan
    ends = float(numbers[lowest]), float(numbers[highest])
    return Variation(float(mean), float(sd), *ends, keys[lowest], keys[highest], len(keys))
