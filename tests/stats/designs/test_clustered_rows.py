"""Rows that come in clusters, and arrays whose cells are not independent."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx, raises, warns
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

import confmat
from confmat import ConfmatError, ConfmatWarning


def patients(rng, count=30, size=8, correlation=0.5):
    """Actuals, and two equally good models' scores, whose noise is partly the patient's."""
    ids = np.arange(count).repeat(size)
    actual = rng.random(len(ids)) < 0.5

    def scores():
        noise = correlation**0.5 * rng.normal(size=count)[ids] + (1 - correlation) ** 0.5 * rng.normal(size=len(ids))
        return special.expit((noise + 0.75) * np.where(actual, 1, -1))

    return actual, scores(), scores(), ids


def cluster_robust_error(values, ids, weights):
    fit = sm.WLS(values.astype(float), np.ones(len(values)), weights)
    return fit.fit(cov_type="cluster", cov_kwds={"groups": ids}).bse[0]


def width(estimate):
    return estimate.high - estimate.low


def test_standard_errors_equal_statsmodels():
    rng = np.random.default_rng(0)
    (actual, old, new, ids), weights = patients(rng), rng.lognormal(size=240)
    was_right, is_right = (old > 0.5) == actual, (new > 0.5) == actual
    given = {"cluster": ids, "weight": weights}
    for found, values in (
        (confmat.count(actual, old > 0.5, **given).interval("accuracy", method="delta"), was_right),
        (confmat.compare(actual, old > 0.5, new > 0.5, **given).difference(method="delta"), 1.0 * is_right - was_right),
        (confmat.sweep(actual, old, **given).interval("brier", method="delta"), (old - actual) ** 2),
        (
            confmat.compare_scores(actual, old, new, **given).difference("brier", method="delta"),
            (new - actual) ** 2 - (old - actual) ** 2,
        ),
    ):
        assert found.standard_error == approx(cluster_robust_error(values, ids, weights))
        assert found.high - found.value == approx(stats.t.ppf(0.975, 29) * found.standard_error)
        assert found.method == "delta, clustered"


def test_the_parathyroid_study(data):
    answers = {answer["id"]: answer["expected"] for answer in json.loads((data / "answers.json").read_text())}
    errors, tests = answers["cluster_parathyroid_se"], answers["cluster_parathyroid_mcnemar"]
    given = {"data": data / "parathyroid.csv", "cluster": "patient", "positive": "positive"}
    for scan in ("pet", "spect"):
        cm, name = confmat.count("actual", scan, **given), f"specificity_{scan}"
        assert cm.interval("specificity", method="delta").standard_error == approx(errors[f"{name}_se"], abs=1e-6)
        found = cm.interval("specificity")
        assert [found.low, found.high] == approx(errors[f"{name}_logit_t_ci"], abs=0.025)
    both = confmat.compare("actual", "pet", "spect", **given)
    assert both.difference("specificity", method="delta").standard_error == approx(errors["difference_se"], abs=1e-6)
    assert stats.chi2.isf(both.difference("specificity").p_value, 1) == approx(tests["obuchowski"], abs=0.005)
    assert ": 51 rows in 21 clusters" in str(both).splitlines()[0]


def test_rows_that_are_all_alike_count_as_one():
    actual, predicted = np.repeat([1, 1, 0, 0], [14, 6, 3, 17]), np.repeat([1, 0, 1, 0], [14, 6, 3, 17])
    copies = confmat.count(actual.repeat(50), predicted.repeat(50), cluster=np.arange(40).repeat(50))
    for name in ("recall", "accuracy", "f1", "kappa", "macro_f1", "lr_positive", "nir_p_value"):
        ours, plain = copies.interval(name), confmat.count(actual, predicted).interval(name)
        assert [ours.value, ours.low, ours.high] == approx([plain.value, plain.low, plain.high], nan_ok=True), name


def test_a_row_for_each_cluster_changes_nothing():
    actual, old, _, _ = patients(np.random.default_rng(0))
    apart, plain = confmat.sweep(actual, old, cluster=range(240)), confmat.sweep(actual, old)
    for name in ("roc_auc", "average_precision", "ks", "log_loss"):
        assert width(apart.interval(name)) == approx(width(plain.interval(name)))
    assert apart.band("precision").low == approx(plain.band("precision").low)


@pytest.mark.parametrize("heavy", [1, 10])
def test_clusters_that_mean_nothing_cost_little(heavy):
    rng, actual = np.random.default_rng(0), np.repeat([1, 0], [600, 1800])
    scores, weight = rng.normal(2 * actual), np.where(actual, 1, heavy)
    plain = confmat.sweep(actual, scores, weight=weight)
    clustered = confmat.sweep(actual, scores, weight=weight, cluster=rng.integers(0, 400, 2400))
    assert width(clustered.interval("roc_auc")) < 1.15 * width(plain.interval("roc_auc"))
    assert width(clustered.at(1).interval("youden_j")) < 1.15 * width(plain.at(1).interval("youden_j"))


def test_no_errors_are_taken_as_so_many_clusters_without_one():
    cm = confmat.count(np.ones(80, int), np.ones(80, int), labels=[0, 1], cluster=np.arange(80) // 4)
    assert cm.interval("recall", method="exact").low == approx(proportion_confint(20, 20, method="beta")[0])


def test_errors_that_came_singly_leave_room_for_a_bad_cluster():
    """One bad cluster in 60 goes unseen over a third of the time, so 10 errors in 600 must not be ruled out."""
    cm = confmat.count(np.ones(600, bool), np.arange(600) != 0, labels=[False, True], cluster=np.arange(600) // 10)
    assert cm.interval("recall").low < 1 - 10 / 600


def test_a_variance_that_rests_on_three_clusters_is_in_doubt():
    """Three images of 60 hold all the errors. The variance is known no better than from three numbers."""
    is_wrong = (np.arange(60_000) < 3000) & (np.arange(60_000) % 10 == 0)
    cm = confmat.count(np.ones(60_000, bool), ~is_wrong, labels=[False, True], cluster=np.arange(60_000) // 1000)
    error = cm.interval("recall", method="delta").standard_error
    assert width(cm.interval("recall")) > 2 * stats.t.ppf(0.975, 3) * error


def test_a_band_and_the_bins_agree_with_their_own_matrices():
    rng = np.random.default_rng(0)
    actual, scores, _, ids = patients(rng)
    given = {"cluster": ids, "weight": rng.lognormal(0, 0.5, 240)}
    sweep = confmat.sweep(actual, scores.round(1), **given)
    for name, label in (("recall", True), ("precision", True), ("precision", False), ("f1", True)):
        each = [sweep.at(threshold).interval(name, label=label).low for threshold in sweep.thresholds]
        assert sweep.band(name, label=label).low == approx(each, nan_ok=True)
    for row in confmat.sweep(actual, scores, cluster=ids).calibration(4):
        in_bin = (scores > row["from"]) & (scores <= row["to"])
        assert row["low"] == approx(confmat.count(actual, in_bin, cluster=ids).interval("precision").low)


def test_each_class_with_unanswered_rows_agrees_with_its_own_two_classes():
    rng = np.random.default_rng(0)
    actual, ids = rng.integers(0, 4, 600), np.arange(600) // 12
    predicted = np.where(rng.random(600) < rng.random(50)[ids], actual, rng.integers(0, 5, 600))
    with warns(ConfmatWarning):
        cm = confmat.count(actual, predicted, labels=range(4), cluster=ids)
        own = confmat.count(actual == 2, np.where(predicted == 4, None, predicted == 2), cluster=ids)
    for name in ("precision", "specificity", "npv"):
        assert cm.interval(name, label=2).low == approx(own.interval(name).low)


def test_coverage_and_the_gates():
    rng, held, alarms = np.random.default_rng(0), np.zeros(6), np.zeros(3)
    right = special.ndtr(0.75)
    for _ in range(100):
        actual, old, new, ids = patients(rng, 25, 30)
        sweep = confmat.sweep(actual, old, cluster=ids)
        cm, other = sweep.at(0.5), confmat.count(actual, new >= 0.5, cluster=ids)
        found = [*map(cm.interval, ("accuracy", "recall", "macro_f1", "mcc", "youden_j")), sweep.interval("roc_auc")]
        truths = [right, right, right, 2 * right - 1, 2 * right - 1, special.ndtr(1.5 / 2**0.5)]
        held += [each.low <= truth <= each.high for each, truth in zip(found, truths)]
        scores = confmat.compare_scores(actual, old, new, cluster=ids)
        alarms += [bool(each.failures()) for each in (scores, scores.at(0.5), confmat.compare(cm, other))]
    assert held.min() >= 91 and alarms.max() <= 6


def test_a_promise_for_clusters_holds_where_their_errors_are_skewed():
    rng, broken = np.random.default_rng(0), 0
    for _ in range(500):
        actual, scores, _, ids = patients(rng, 50, 100, 0.3)
        threshold = confmat.sweep(actual, scores, cluster=ids).choose("precision", subject_to="recall>=0.9").threshold
        broken += special.ndtr(0.75 - special.logit(threshold)) < 0.9
    assert broken <= 0.05 * 500


def test_the_bootstraps_draw_whole_clusters():
    actual, old, _, ids = patients(np.random.default_rng(0), 60, 10)
    sweep = confmat.sweep(actual, old, cluster=ids)
    for result, name in ((sweep, "roc_auc"), (sweep.at(0.5), "mcc")):
        error = result.interval(name, method="delta").standard_error
        assert width(result.interval(name, method="bootstrap")) == approx(3.92 * error, rel=0.1)


def test_masks_have_values_but_no_intervals_or_tests():
    rng = np.random.default_rng(0)
    actual = rng.integers(0, 3, (6, 8, 8))
    old, new = (np.where(rng.random(actual.shape) < 0.8, actual, wrong) for wrong in (0, 1))
    cm, both = confmat.count(actual, old), confmat.compare(actual, old, new)
    sweep = confmat.sweep(actual, rng.random(actual.shape), positive=1)
    assert cm.accuracy == (actual == old).mean() and np.isnan(cm.metric("nir_p_value"))
    for ask in (lambda: cm.interval("mcc"), both.difference, lambda: sweep.interval("roc_auc")):
        with warns(ConfmatWarning, match=r"cluster=range\(len\(masks\)\)"):
            assert np.isnan(ask().low)
    for result in (cm, both, sweep, sweep.choose("f1"), confmat.compare(cm, cm)):
        text = str(result)
        assert text.count("There are no intervals") == 1 and "95%" not in text and "as independent" not in text
        assert "95% interval" not in result.report() and all(np.isnan(row["low"]) for row in result.table())
    assert "cannot be ruled out" in both.failures()[0]
    for ask in (both.regressions, lambda: sweep.choose("recall", subject_to="precision>=0.1")):
        with raises(ConfmatError, match="cluster="):
            ask()
    assert confmat.count(actual, old, cluster=range(6)).interval("mcc").low > 0


def test_one_cluster_gives_no_interval():
    cm = confmat.count([0, 1, 1], [0, 1, 0], cluster=["a"] * 3)
    assert "two clusters or more" in str(cm) and cm.to_dict()["metrics"]["accuracy"]["low"] is None
