"""Tests on one table, as caret prints them."""

import numpy as np

from confmat.arrays import sum_by
from confmat.formulas.agreement import no_information_rate
from confmat.formulas.registry import metric
from confmat.formulas.tally import Tally
from confmat.typing import Floats


@metric(
    "P(X ≥ correct rows), where X is binomial at the no-information rate",
    title="p-value against the no-information rate",
    scope="table",
    better="lower",
    additive=False,
    has_interval=False,
    aliases=("nir_p",),
    pycm="P-Value",
    caret="P-Value [Acc > NIR]",
)
def nir_p_value(t: Tally) -> Floats:
    """The one-sided exact p-value for accuracy beating the commonest answer."""
    from scipy.special import betainc

    right, wrong = t.total(t.tp) * t.rows_per_unit, t.total(t.fn) * t.rows_per_unit
    return np.where(
        right == 0, t.size / t.size, betainc(np.maximum(right, 1e-300), wrong + 1, no_information_rate(t).value)
    )


@metric(
    "Σ (cell - its mirror)² / (cell + its mirror), against chi-squared with a degree of freedom for each such pair "
    "that has rows; corrected for continuity with two classes",
    title="McNemar's p-value",
    scope="table",
    better=None,
    additive=False,
    has_interval=False,
    aliases=("mcnemar_p", "bowker_p"),
    undefined="no class is mistaken for another",
    caret="Mcnemar's Test P-Value",
)
def mcnemar_p_value(t: Tally) -> Floats:
    """The McNemar-Bowker p-value for errors running equally in both directions. To test two models, use compare."""
    from scipy.special import chdtrc

    rows, columns, values = t.cells
    wrong = (rows != columns) & (columns < t.classes)
    rows, columns, values = rows[wrong].astype(np.int64), columns[wrong], values[..., wrong] * t.rows_per_unit
    pairs, pair = np.unique(np.minimum(rows, columns) * t.classes + np.maximum(rows, columns), return_inverse=True)
    both = sum_by(pair, values, len(pairs))
    excess = np.abs(sum_by(pair, values * np.where(rows < columns, 1, -1), len(pairs)))
    correction = 1 if t.classes == 2 else 0  # for continuity
    statistic = np.where(both > 0, np.maximum(excess - correction, 0) ** 2 / both, 0).sum(-1)
    freedom = (both > 0).sum(-1)
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), np.nan)
