"""Association: how far predicted and actual depend on each other, whether or not they agree."""

import math

import numpy as np

from confmat.arrays import Array
from confmat.formulas.registry import metric
from confmat.formulas.tally import Tally
from confmat.typing import Floats

CONSTANT = "the actual or the predicted labels are all one class"


@metric("chi_squared / n", title="phi-squared", scope="table", range=(0, math.inf), additive=False, pycm="Phi-Squared")
def phi_squared(t: Tally) -> Floats:
    """The mean square contingency: chi-squared for each row."""
    rows, columns, values = t.cells
    margins = t.positives[..., rows] * t.column_totals()[..., columns]
    total: Floats = np.where(values > 0, values**2 / margins, 0).sum(-1)
    return np.maximum(total - t.size / t.size, 0)


@metric(
    "Σ (cell - expected)² / expected",
    title="chi-squared",
    scope="table",
    range=(0, math.inf),
    better=None,
    additive=False,
    has_interval=False,
    pycm="Chi-Squared",
)
def chi_squared(t: Tally) -> Floats:
    """Pearson's statistic for the test that predicted is independent of actual."""
    return phi_squared(t) * t.size * t.rows_per_unit


@metric(
    "√(phi_squared / (min(rows, columns in use) - 1))",
    title="Cramér's V",
    scope="table",
    additive=False,
    undefined=CONSTANT,
    pycm="Cramer V",
)
def cramers_v(t: Tally) -> Floats:
    """The strength of association, on a scale from 0 to 1."""
    freedom = np.minimum((t.positives > 0).sum(-1), (t.column_totals() > 0).sum(-1)) - 1
    return np.minimum(np.sqrt(phi_squared(t) / np.where(freedom > 0, freedom, np.nan)), 1)


@metric(
    "√(phi_squared / (1 + phi_squared))",
    title="Pearson's C",
    scope="table",
    additive=False,
    aliases=("contingency_coefficient",),
    pycm="Pearson C",
)
def pearson_c(t: Tally) -> Floats:
    """Pearson's contingency coefficient."""
    return np.sqrt(1 - 1 / (1 + phi_squared(t)))


def _error_reduction(t: Tally, given: Array, totals: Floats) -> Floats:
    """How many of the errors of always guessing the commonest class go away once `given` is known."""
    best = np.zeros((t.classes + 1, *t.cells.values.shape[:-1]))
    np.maximum.at(best, given, np.moveaxis(t.cells.values, -1, 0))
    blind = totals.max(-1, initial=0)
    avoided: Floats = best.sum(0) - blind
    errors: Floats = np.where((totals > 0).sum(-1) > 1, totals.sum(-1) - blind, np.nan)
    return np.clip(avoided / errors, 0, 1)


@metric(
    "(Σ column maxima - largest row total) / (n - largest row total)",
    title="lambda of the actuals",
    scope="table",
    additive=False,
    undefined="the actual labels are all one class",
    pycm="Lambda A",
)
def lambda_actual(t: Tally) -> Floats:
    """Goodman and Kruskal's lambda: how much knowing the prediction helps in guessing the actual."""
    return _error_reduction(t, t.cells.predicted, t.positives)


@metric(
    "(Σ row maxima - largest column total) / (n - largest column total)",
    title="lambda of the predictions",
    scope="table",
    additive=False,
    undefined="the predicted labels are all one class",
    pycm="Lambda B",
)
def lambda_predicted(t: Tally) -> Floats:
    """Goodman and Kruskal's lambda: how much knowing the actual helps in guessing the prediction."""
    return _error_reduction(t, t.cells.actual, t.column_totals())


@metric(
    "(pairs together on both sides - expected) / (mean pairs together on one side - expected)",
    title="adjusted Rand index",
    scope="table",
    range=(-1, 1),
    additive=False,
    aliases=("ari",),
    undefined="both sides put all rows together, or all apart",
    pycm="ARI",
    sklearn="adjusted_rand_score",
)
def adjusted_rand_index(t: Tally) -> Floats:
    """Agreement beyond chance on which pairs of rows share a class."""

    def pairs(counts: Floats) -> Floats:
        together: Floats = (counts * (counts * t.rows_per_unit - 1)).sum(-1)
        return together

    both, actual, predicted = pairs(t.cells.values), pairs(t.positives), pairs(t.column_totals())
    expected = actual * predicted / pairs(t.size[..., None])
    return np.clip((both - expected) / ((actual + predicted) / 2 - expected), -1, 1)


@metric(
    "n / K",
    scope="table",
    range=(0, math.inf),
    better=None,
    undefined="there are no classes",
    has_interval=False,
    pycm="RR",
)
def mean_class_size(t: Tally) -> Floats:
    """The mean number of rows in a class."""
    return t.size * t.rows_per_unit / t.classes
