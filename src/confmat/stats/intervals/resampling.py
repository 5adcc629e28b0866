"""Random tables like the one that was seen. The seed is fixed, so an input always gives the same interval."""

from collections.abc import Callable

import numpy as np

from confmat.arrays import Array, blocks
from confmat.formulas.tally import Tally
from confmat.stats.intervals.jackknife import Statistic
from confmat.stats.samples.labelled import Sample, drawn_toward, typical
from confmat.stats.samples.tallying import FN, FP, TN, TP, UNANSWERED_NEGATIVE, UNANSWERED_POSITIVE

DRAWS = 2000
_FEWEST_DRAWS = 100
_WORK = 20_000_000  # draws times cells
_CHUNK = 1_000_000


def generator() -> np.random.Generator:
    return np.random.default_rng(20270102)


def steady(rows: Array) -> Array:
    """Effective rows without their rounding error, which would otherwise change the random stream."""
    return rows.astype(np.float32).astype(float)


def _drawn(sample: Sample, statistic: Statistic, draw: Callable[[int], Array], count: int) -> Array:
    width = max(len(sample.values), sample.layouts[0].size, len(sample.layouts[0].touches[0]), 1)
    chunks = blocks(slice(0, count), max(_CHUNK // width, 1))
    return np.concatenate([statistic(sample.tallies_of(draw(chunk.stop - chunk.start))) for chunk in chunks])


def dirichlet(sample: Sample, statistic: Statistic) -> Array:
    """Draws from the posterior under a prior of two rows in all. Large tables get fewer draws."""
    sample, rng = sample.with_prior(2), generator()
    rows = steady(sample.values / sample.units)
    count = int(np.clip(_WORK // max(len(rows), 1), _FEWEST_DRAWS, DRAWS))
    return _drawn(sample, statistic, lambda count: rng.standard_gamma(rows, (count, len(rows))) * sample.units, count)


def bootstrap(sample: Sample, statistic: Statistic) -> Array:
    return _drawn(sample, statistic, resampler(sample.values, sample.units), DRAWS)


def resampler(weights: Array, units: Array) -> Callable[[int], Array]:
    """Draws of each cell's weight under resampling the rows."""
    rng, rows = generator(), steady(weights / units)
    return lambda count: rng.multinomial(round(rows.sum()), rows / rows.sum(), count) * units


def percentiles(draws: Array, confidence: float) -> tuple[float, float]:
    """Order statistics with no interpolation, which infinite draws would spoil."""
    ordered = np.sort(draws[~np.isnan(draws)])
    if not len(ordered):
        return np.nan, np.nan
    skipped = max(int((len(ordered) + 1) * (1 - confidence) / 2) - 1, 0)
    return float(ordered[skipped]), float(ordered[-1 - skipped])


def class_bounds(
    value_of: Callable[[Tally], Array], seen: Tally, squares: Tally, confidence: float, count: int = DRAWS
) -> tuple[Array, Array]:
    """A Dirichlet interval for each class's own counts.

    As with Clopper and Pearson's, each end comes from a prior that leans its way: toward errors, or toward hits.
    """
    weights, squared = (np.array(np.broadcast_arrays(*tally.states)) for tally in (seen, squares))
    # A cell of few rows says little about its weights, so it borrows from the rows of the same actual side.
    sides = [[TP, FN, UNANSWERED_POSITIVE], [FP, TN, UNANSWERED_NEGATIVE]]
    around = np.array(
        [
            typical(weights[side].sum(0), squared[side].sum(0), typical(weights.sum(0), squared.sum(0), 1.0))
            for side in sides
        ]
    )
    around = around[[0, 1, 0, 1, 0, 1]]
    units = drawn_toward(weights, squared, around)
    distinct, places = np.unique(np.concatenate([steady(weights / units), units]).T, axis=0, return_inverse=True)
    ends = np.empty((len(distinct), 2))
    prior = np.array([0.25] * 4 + [0] * 2)
    leanings = np.zeros((2, 6, count))
    leanings[0, [TP, TN]], leanings[1, [FP, FN]] = generator().standard_gamma(0.5, (2, 2, count))
    for place, (rows, unit) in enumerate(distinct.reshape(-1, 2, 6)):
        rng = np.random.default_rng(1)
        drawn = np.array([rng.standard_gamma(shape, count) if shape else np.zeros(count) for shape in rows + prior])
        tp, fp, fn, tn, positives, negatives = ((drawn + leanings) * unit[:, None]).swapaxes(0, 1)
        values = value_of(Tally(tp, fp, fn, tn, positives, negatives, seen.rows_per_unit))
        lows, highs = zip(*(percentiles(leaning, confidence) for leaning in values))
        ends[place] = min(lows), max(highs)
    return ends[places.ravel(), 0], ends[places.ravel(), 1]
