"""Formulas on huge counts, and where they are undefined or infinite."""

import math

import numpy as np
from pytest import approx, warns

from confmat import count, from_counts, from_matrix, metrics

from helpers import noted


def test_huge_counts_do_not_overflow():
    cm = from_matrix(np.array([[4, 1], [1, 4]]) * 10**17)
    assert (cm.metric("mcc"), cm.metric("kappa")) == approx((0.6, 0.6))


def test_a_huge_true_negative_count_does_not_cancel():
    cm = from_counts(tp=40, fp=10, fn=10, tn=2**62)
    assert (cm.metric("mcc"), cm.metric("kappa"), cm.metric("scotts_pi")) == approx((0.8, 0.8, 0.8))
    assert (cm.tn, cm.fp, cm.n) == (2**62, 10, 2**62 + 60)
    assert 0.6 < cm.interval("mcc").low < 0.75 < 0.85 < cm.interval("mcc").high < 0.95


def test_constant_predictions_leave_mcc_undefined():
    cm = count([0, 1, 1], [1, 1, 1])
    assert math.isnan(cm.metric("mcc")) and noted(cm, "mcc", "one class")
    with warns(metrics.UndefinedMetricWarning):
        assert metrics.matthews_corrcoef([0, 1, 1], [1, 1, 1]) == 0.0


def test_f1_of_zero_is_not_undefined():
    assert count([1, 0, 0, 0], [0, 0, 1, 0]).metric("f1", undefined=1) == 0


def test_an_infinite_likelihood_ratio_passes_a_requirement(run):
    assert from_counts(tp=9, fn=1, fp=0, tn=10).metric("lr_positive") == math.inf
    outcome = run("matrix", "--tp", 9, "--fn", 1, "--fp", 0, "--tn", 10, "--require", "lr_positive>=10", "--json")
    assert outcome.json["metrics"]["lr_positive"]["value"] == "inf"
