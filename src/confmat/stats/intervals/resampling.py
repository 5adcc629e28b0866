"""Random tables like the one that was seen. The seed is fixed, so an input always gives the same interval."""

from collections.abc import Callable, Sequence

import numpy as np

from confmat.arrays import Array, blocks, sum_by
from confmat.formulas.tally import Tally
from confmat.stats.designs.outcomes import Outcomes
from confmat.stats.designs.rows import Draw, EffectiveRows, steady
from confmat.stats.designs.shares import typical_weight
from confmat.stats.designs.totals import Totals
from confmat.stats.distributions import p_value_of, z_score
from confmat.stats.interval import Interval
from confmat.stats.intervals.jackknife import Statistic
from confmat.stats.samples.labelled import Sample
from confmat.stats.samples.tallying import FN, FP, TN, TP, Pairs, Tallier

DRAWS = 2000
_FEWEST_DRAWS = 100
_WORK = 20_000_000  # draws times cells
_CHUNK = 1_000_000
_PRIOR_ROWS = 2  # in all, one right and one wrong, as in a uniform prior on the accuracy
# Together these give an empty cell three quarters of a row against each end. Its 97.5% point is then just over 3 rows,
# which keeps the rule of three. Clopper and Pearson's whole row would be wider than is needed.
_CELL_PRIOR = 0.25
_LEANING = 0.5
_MIRRORED = [3, 2, 1, 0, 5, 4]  # a table's six states, for the other class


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


def dirichlet(sample: Sample, statistic: Statistic, rows: EffectiveRows) -> Array:
    """Draws from the posterior under a prior of two rows in all. Large tables get fewer draws."""
    talliers, cells, prior = _with_pseudo_rows(sample)
    count = int(np.clip(_WORK // max(len(prior), 1), _FEWEST_DRAWS, DRAWS))
    return _drawn(sample, talliers, statistic, rows.posterior(generator(), cells, prior), count)


def _with_pseudo_rows(sample: Sample) -> tuple[Sequence[Tallier], Totals[Array], Array]:
    """The cells that hold rows or pseudo rows, with their weights and their rows of the prior."""
    seen, added = [tallier for tallier in sample.talliers if isinstance(tallier, Pairs)], sample.pseudo_rows
    if not seen:  # tags
        count = len(added[0].actual)
        cells = sample.design.cells.map(lambda values: np.append(values, np.zeros(count)))
        prior = np.append(np.zeros(len(sample.values)), np.full(count, _PRIOR_ROWS / max(count, 1)))
        return [sample.talliers[0].with_rows(added[0])], cells, prior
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


def tail_share(drawn: Array) -> float:
    """The two-sided p-value for a true value of 0.

    Draws that all lie on one side cannot show how far off 0 is, so a normal curve as wide as they are does.
    """
    beyond = int(min((drawn <= 0).sum(), (drawn >= 0).sum()))
    share = min(2 * (1 + beyond) / (1 + len(drawn)), 1.0)
    if beyond or not np.isfinite(drawn).all():
        return share
    middle, nearest = abs(float(np.median(drawn))), float(abs(drawn).min())
    if middle == nearest:
        return share
    return p_value_of(middle, max((middle - nearest) / z_score(1 - share), float(drawn.std())))


def by_percentiles(value: float, drawn: Array, confidence: float, method: str) -> Interval:
    return Interval(value, *percentiles(drawn, confidence), method, tail_share(drawn))


def class_bounds(
    value_of: Callable[[Tally], Array], outcomes: Outcomes, confidence: float, count: int = DRAWS
) -> tuple[Array, Array]:
    """A Dirichlet interval for each class's own counts.

    As with Clopper and Pearson's, each end comes from a prior that leans its way: toward errors, or toward hits.
    The prior's rows have the heaviest weight.
    """
    totals, units, heaviest = outcomes.states()
    prior = _CELL_PRIOR * heaviest * (np.arange(6) <= TN)[:, None]
    units = typical_weight(totals + prior, totals * units + prior * heaviest, heaviest)
    tables = np.concatenate([steady((totals + prior) / units), units, heaviest]).T
    distinct, places = np.unique(tables, axis=0, return_inverse=True)
    ends = np.empty((len(distinct), 2))
    leanings = np.zeros((2, 6, count))
    leanings[0, [TP, TN]], leanings[1, [FP, FN]] = generator().standard_gamma(_LEANING, (2, 2, count))
    for place, (rows, unit, heavy) in enumerate(distinct.reshape(-1, 3, 6)):
        # Two classes' tables mirror each other. With the same draws, their one odds ratio gets one interval.
        order = _MIRRORED if rows[_MIRRORED].tolist() < rows.tolist() else slice(None)
        rng = np.random.default_rng(1)
        drawn = np.array([rng.standard_gamma(shape, count) if shape else np.zeros(count) for shape in rows[order]])
        leaning_rows = leanings[:, order] * heavy[:, None]
        tp, fp, fn, tn, positives, negatives = (drawn[order] * unit[:, None] + leaning_rows).swapaxes(0, 1)
        values = value_of(Tally(tp, fp, fn, tn, positives, negatives, outcomes.seen.rows_per_unit))
        lows, highs = zip(*(percentiles(leaning, confidence) for leaning in values))
        ends[place] = min(lows), max(highs)
    return ends[places.ravel(), 0], ends[places.ravel(), 1]
