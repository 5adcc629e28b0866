"""A sampling design is one class and one entry. What it does not support is refused."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx, raises
from scipy.stats import norm

import confmat
from confmat import ConfmatError
from confmat.stats.designs import DESIGNS
from confmat.stats.designs.design import Design
from confmat.tables.counts import Field
from confmat.tables.table import Table

from helpers import binormal

PATIENT = Field("cluster", "patient")


class Clusters(Design):
    """Only what every design must have."""

    name = "clustered rows"
    unit = 1.0

    def variance(self, influence, totals):
        patients = self.counts.columns[PATIENT].codes
        sums = [totals.of(np.where(patients == each, self.cells.seen, 0)) @ influence for each in set(patients)]
        return float(np.square(sums).sum())


def clustered(result):
    """The result with its groups as clusters."""
    counts = result._table.counts
    columns = {PATIENT if field.role == "by" else field: column for field, column in counts.columns.items()}
    return type(result)(Table(replace(counts, columns=columns), result._table.schema))


@pytest.fixture
def rows(monkeypatch):
    monkeypatch.setitem(DESIGNS, frozenset({"cluster"}), Clusters)
    rng, patients = np.random.default_rng(0), np.arange(240) % 30
    actual, scores = binormal(rng, 240, distance=1.5)
    return actual, scores + rng.normal(size=30)[patients], scores, patients


def cluster_robust_error(values, patients):
    fit = sm.OLS(values.astype(float), np.ones(len(values)))
    return fit.fit(cov_type="cluster", cov_kwds={"groups": patients, "use_correction": False}).bse[0]


def error_of(estimate):
    return (estimate.high - estimate.low) / 2 / norm.ppf(0.975)


def test_a_new_design_reaches_labels_differences_and_scores(rows, tmp_path):
    actual, old, new, patients = rows
    was_right, is_right = (old > 0.7) == actual, (new > 0.7) == actual
    cm = clustered(confmat.count(actual, old > 0.7, by=patients))
    cm.save(tmp_path / "run.json")
    for result in (cm, confmat.load(tmp_path / "run.json"), clustered(confmat.sweep(actual, old, by=patients)).at(0.7)):
        assert error_of(result.interval("accuracy", method="delta")) == approx(
            cluster_robust_error(was_right, patients)
        )
        assert result.matrix.tolist() == confmat.count(actual, old > 0.7).matrix.tolist()
    change = clustered(confmat.compare(actual, old > 0.7, new > 0.7, by=patients)).difference(method="delta")
    assert error_of(change) == approx(cluster_robust_error(1.0 * is_right - was_right, patients))
    risks = norm.cdf(old)
    brier = clustered(confmat.sweep(actual, risks, by=patients)).interval("brier", method="delta")
    assert error_of(brier) == approx(cluster_robust_error((risks - actual) ** 2, patients))


def test_nothing_falls_back_to_independent_rows(rows):
    actual, old, new, patients = rows
    cm = clustered(confmat.count(actual, old > 0.7, by=patients))
    sweep = clustered(confmat.sweep(actual, norm.cdf(old), by=patients))
    paired = clustered(confmat.compare(actual, old > 0.7, new > 0.7, by=patients))
    for ask in (
        *(lambda name=name: cm.interval(name) for name in ("recall", "mcc", "lr_positive", "macro_lr_positive")),
        lambda: cm.interval("lr_positive", method="log"),
        lambda: cm.interval("mcc", method="bootstrap"),
        lambda: sweep.interval("roc_auc"),
        lambda: sweep.interval("ks", method="bootstrap"),
        lambda: sweep.band("recall"),
        sweep.calibration,
        lambda: sweep.choose("recall", subject_to="precision>=0.4"),
        paired.difference,
        paired.regressions,
        confmat.compare(cm, cm).regressions,
        clustered(confmat.compare_scores(actual, old, new, by=patients)).difference,
    ):
        with raises(ConfmatError, match="does not hold for clustered rows"):
            ask()


def test_tables_sampled_differently_do_not_merge(rows):
    actual, old, _, patients = rows
    with raises(ConfmatError, match="sampled differently"):
        clustered(confmat.count(actual, old > 0.7, by=patients)) + confmat.count(actual, old > 0.7)
