"""Intervals and tests for proportions. Counts need not be whole, since weighted rows count in part."""

import math
from statistics import NormalDist

import numpy as np

from confmat.arrays import Array

DEFAULT = "modified wilson"


def z_score(confidence: float) -> float:
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def normal_p_value(difference: float, error: float) -> float:
    if math.isnan(difference):
        return math.nan
    if not error:
        return 1.0 if difference == 0 else 0.0
    return math.erfc(abs(difference) / error / math.sqrt(2))


def _wilson_low(successes: Array, trials: Array, confidence: float) -> Array:
    z = z_score(confidence)
    spread = z * np.sqrt(np.maximum(successes * (trials - successes), 0) / trials + z * z / 4)
    low: Array = successes**2 / trials / (successes + z * z / 2 + spread)  # a form that is exactly 0 at no successes
    return low


def _modified_low(successes: Array, trials: Array, confidence: float) -> Array:
    """Wilson's bound is too high after very few successes: Brown, Cai and DasGupta use Poisson's there."""
    low = np.array(_wilson_low(successes, trials, confidence))
    few = (successes > 0) & (successes < np.where(trials > 50.5, 3.5, 2.5))
    if few.any():
        from scipy.special import gammaincinv

        low[few] = np.minimum(low[few], gammaincinv(successes[few], 1 - confidence) / trials[few])
    return low


def _exact_low(successes: Array, trials: Array, confidence: float) -> Array:
    from scipy.special import betaincinv

    low = betaincinv(np.maximum(successes, 1e-300), trials - successes + 1, (1 - confidence) / 2)
    return np.where(successes > 0, low, 0 / trials)


_LOWER_BOUNDS = {DEFAULT: _modified_low, "wilson": _wilson_low, "exact": _exact_low}


def bounds(successes: Array, trials: Array, confidence: float, method: str = DEFAULT) -> tuple[Array, Array]:
    successes, trials = np.asarray(successes, float), np.asarray(trials, float)
    lower = _LOWER_BOUNDS[method]
    failures = np.asarray(np.maximum(trials - successes, 0))
    low, high = lower(successes, trials, confidence), 1 - lower(failures, trials, confidence)
    return np.minimum(low, np.nextafter(high, 0)), high


def tail(successes: Array, trials: Array, rate: float) -> Array:
    """The chance of at least so many successes, at this rate."""
    from scipy.special import betainc

    return np.where(
        successes > 0, betainc(np.maximum(successes, 1e-300), np.maximum(trials - successes, 0) + 1, rate), 1.0
    )
