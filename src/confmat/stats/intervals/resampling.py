"""Random tables like the one that was seen. The seed is fixed, so an input always gives the same interval."""

from collections.abc import Callable, Sequence

import numpy as np

from confmat.arrays import Array, blocks, sum_by
from confmat.formulas.tally import Tally
from confmat.stats.designs.design import Design, Draw, shrunk_row_weight, steady
from confmat.stats.designs.totals import Totals
from confmat.stats.intervals.jackknife import Statistic
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TN, TP, UNANSWERED_NEGATIVE, UNANSWERED_POSITIVE, Pairs, Tallier

DRAWS = 2000
_FEWEST_DRAWS = 100
_WORK = 20_000_000  # draws times cells
_CHUNK = 1_000_000
_PRIOR_ROWS = 2
_OF_POSITIVES, _OF_NEGATIVES = [TP, FN, UNANSWERED_POSITIVE], [FP, TN, UNANSWERED_NEGATIVE]


def generator() -> "np.random.Generator":  # in quotes, since numpy.random is slow to import
    return np.random.default_rng(20270102)


def _drawn(sample: Sample, talliers: Sequence[Tallier], statistic: Statistic, draw: Draw, count: int) -> Array:
    width = max(len(talliers[0].unanswered), talliers[0].size, len(talliers[0].touches[0]), 1)
    found = []
    for chunk in blocks(slice(0, count), max(_CHUNK // width, 1)):
        weights = draw(chunk.stop - chunk.start)
        found.append(statistic([sample.tally(tallier, weights) for tallier in talliers]))
    return np.concatenate(found)


def bootstrap(sample: Sample, statistic: Statistic) -> Array:
    return _drawn(sample, sample.talliers, statistic, sample.design.bootstrap(generator()), DRAWS)


def dirichlet(sample: Sample, statistic: Statistic) -> Array:
    """Draws from the posterior under a prior of two rows in all. Large tables get fewer draws."""
    talliers, cells, prior = _with_pseudo_rows(sample)
    count = int(np.clip(_WORK // max(len(prior), 1), _FEWEST_DRAWS, DRAWS))
    return _drawn(sample, talliers, statistic, sample.design.posterior(generator(), cells, prior), count)


def _with_pseudo_rows(sample: Sample) -> tuple[Sequence[Tallier], Totals[Array], Array]:
    """The cells that hold rows or pseudo rows, with their weights and their rows of the prior. Tags take none."""
    seen, added = [tallier for tallier in sample.talliers if isinstance(tallier, Pairs)], sample.pseudo_rows
    if not seen or not len(added[0].actual):
        return sample.talliers, sample.design.cells, np.zeros(len(sample.values))
    columns = [(seen[0].actual, added[0].actual), *((own.predicted, new.predicted) for own, new in zip(seen, added))]
    size, shape = seen[0].size, [seen[0].size + 1] * len(columns)
    keys = np.ravel_multi_index([np.concatenate(pair, dtype=np.intp) for pair in columns], shape)
    keys, places = np.unique(keys, return_inverse=True)
    actual, *answers = np.unravel_index(keys, shape)
    own, pseudo = np.split(places, [len(sample.values)])
    return (
        [Pairs(actual, answer, size, seen[0].positions, len(answers) == 1) for answer in answers],
        sample.design.cells.map(lambda values: sum_by(own, values, len(keys))),
        sum_by(pseudo, np.full(len(pseudo), _PRIOR_ROWS / len(pseudo)), len(keys)),
    )


def percentiles(draws: Array, confidence: float) -> tuple[float, float]:
    """Order statistics with no interpolation, which infinite draws would spoil."""
    ordered = np.sort(draws[~np.isnan(draws)])
    if not len(ordered):
        return np.nan, np.nan
    skipped = max(int((len(ordered) + 1) * (1 - confidence) / 2) - 1, 0)
    return float(ordered[skipped]), float(ordered[-1 - skipped])


def class_bounds(
    value_of: Callable[[Tally], Array], tally: Totals[Tally], design: Design, confidence: float, count: int = DRAWS
) -> tuple[Array, Array]:
    """A Dirichlet interval for each class's own counts.

    As with Clopper and Pearson's, each end comes from a prior that leans its way: toward errors, or toward hits.
    """
    distinct, places = np.unique(np.concatenate(_rows_and_units(tally, design)).T, axis=0, return_inverse=True)
    ends = np.empty((len(distinct), 2))
    prior = np.array([0.25] * 4 + [0] * 2)
    leanings = np.zeros((2, 6, count))
    leanings[0, [TP, TN]], leanings[1, [FP, FN]] = generator().standard_gamma(0.5, (2, 2, count))
    for place, (rows, unit) in enumerate(distinct.reshape(-1, 2, 6)):
        rng = np.random.default_rng(1)
        drawn = np.array([rng.standard_gamma(shape, count) if shape else np.zeros(count) for shape in rows + prior])
        tp, fp, fn, tn, positives, negatives = ((drawn + leanings) * unit[:, None]).swapaxes(0, 1)
        values = value_of(Tally(tp, fp, fn, tn, positives, negatives, tally.seen.rows_per_unit))
        lows, highs = zip(*(percentiles(leaning, confidence) for leaning in values))
        ends[place] = min(lows), max(highs)
    return ends[places.ravel(), 0], ends[places.ravel(), 1]


def _rows_and_units(tally: Totals[Tally], design: Design) -> tuple[Array, Array]:
    """For each state of each class: its effective rows, and the weight of one."""
    states = tally.map(lambda t: np.array(np.broadcast_arrays(*t.states)))
    of_all = design.row_weight(states.map(lambda counts: counts.sum(0)))
    # A state of few rows says little about its weights, so it borrows from the others with the same actual.
    around = np.empty(states.seen.shape)
    around[_OF_POSITIVES] = design.row_weight(states.map(lambda counts: counts[_OF_POSITIVES].sum(0)), of_all)
    around[_OF_NEGATIVES] = design.row_weight(states.map(lambda counts: counts[_OF_NEGATIVES].sum(0)), of_all)
    units = shrunk_row_weight(states.seen, design.row_weight(states), around)
    return steady(states.seen / units), units
