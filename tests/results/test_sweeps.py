import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx, raises, warns
from scipy import special, stats
from sklearn import metrics as sklearn
from sklearn.calibration import calibration_curve

import confmat
from confmat import ConfmatError, ConfmatWarning, count, sweep

from helpers import TIED, binormal, noted


@given(TIED, st.booleans())
def test_against_scikit_learn(rows, weighted):
    actual, scores, weights = map(np.array, zip(*rows))
    shared = {"sample_weight": weights if weighted else None}
    result = sweep(actual, scores, weight=shared["sample_weight"])
    for name, theirs in (
        ("roc_auc", sklearn.roc_auc_score),
        ("average_precision", sklearn.average_precision_score),
        ("log_loss", sklearn.log_loss),
        ("brier", sklearn.brier_score_loss),
    ):
        assert result.metric(name) == approx(theirs(actual, scores, **shared))
    assert result.metric("roc_auc", max_fpr=0.3) == approx(sklearn.roc_auc_score(actual, scores, max_fpr=0.3, **shared))
    expected = sklearn.roc_curve(actual, scores, drop_intermediate=False, **shared)
    assert np.allclose(result.curve("fpr", "tpr"), np.array(expected)[:, 1:])


@pytest.mark.parametrize("positive", ["a", "b"])
def test_every_metric_along_the_sweep_equals_counting_at_that_threshold(positive):
    rng = np.random.default_rng(0)
    actual, scores, weights = rng.choice(["a", "b"], 30), rng.integers(0, 6, 30), rng.random(30)
    result, other = sweep(actual, scores, positive=positive, weight=weights), "a" if positive == "b" else "b"
    counted = [
        count(actual, np.where(scores >= cut, positive, other), positive=positive, weight=weights)
        for cut in result.thresholds
    ]
    assert [result.at(cut) for cut in result.thresholds] == counted
    names = [metric.name for metric in confmat.list_metrics() if metric.scope in ("class", "table")]
    for name in [*names, "macro_f1", "micro_precision", f"recall[{other}]", "fbeta(beta=3)"]:
        assert result.curve("threshold", name).y == approx(
            [cm.metric(name) for cm in counted], nan_ok=True, abs=1e-7
        ), name
    assert result.band("precision").low == approx([cm.interval("precision").low for cm in counted])


def test_many_scores_on_two_threads():
    actual, scores = binormal(np.random.default_rng(0), 3_500_000, 0.5)
    scores = scores.astype("float32")
    wins = stats.mannwhitneyu(scores[actual].astype(float), scores[~actual].astype(float)).statistic
    assert sweep(actual, scores).metric("roc_auc") == approx(wins / actual.sum() / (~actual).sum(), rel=1e-12)


def test_ks_and_calibration():
    actual, logits = binormal(np.random.default_rng(0), 500)
    scores = special.expit(logits - 1)
    result, (observed, expected) = sweep(actual, scores), calibration_curve(actual, scores, n_bins=10)
    assert result.metric("ks") == approx(stats.ks_2samp(scores[actual], scores[~actual]).statistic)
    table = result.calibration()
    assert (table["observed"], table["mean_score"]) == (approx(observed), approx(expected))
    assert result.metric("calibration_error") == approx(np.average(abs(observed - expected), weights=table["n"]))


def test_class_scores():
    rng = np.random.default_rng(0)
    actual = rng.choice(4, 300, p=[0.5, 0.3, 0.15, 0.05])
    scores = special.softmax(rng.normal(size=(300, 4)) + np.eye(4)[actual], axis=1)
    result = sweep(actual, scores)
    for scheme, average in [
        ("ovr", "macro"),
        ("ovr", "weighted"),
        ("ovr", "micro"),
        ("ovo", "macro"),
        ("ovo", "weighted"),
    ]:
        found = result.interval("roc_auc", multi_class=scheme, average=average)
        assert (
            found.low
            < found.value
            == approx(sklearn.roc_auc_score(actual, scores, multi_class=scheme, average=average))
        )
        resampled = (
            result.interval("roc_auc", multi_class=scheme, average=average, method="bootstrap")
            if average == "macro"
            else found
        )
        assert found.high - found.low == approx(resampled.high - resampled.low, rel=0.2)
    assert result.metric("top_k_accuracy", k=2) == approx(sklearn.top_k_accuracy_score(actual, scores))
    assert (result.metric("log_loss"), result.metric("brier")) == approx(
        (sklearn.log_loss(actual, scores), sklearn.brier_score_loss(actual, scores))
    )
    assert result.top_class == count(actual, scores.argmax(1))
    assert (
        result[2].metric("roc_auc")
        == result.metric("roc_auc[2]")
        == approx(sklearn.roc_auc_score(actual == 2, scores[:, 2]))
    )


def test_columns_of_scores_go_by_their_names():
    assert sweep(["cat", "dog"], {"p_dog": [0.1, 0.8], "p_cat": [0.9, 0.2]}).top_class.accuracy == 1
    with raises(ConfmatError, match="'dog'"):
        sweep(["cat", "dog"], {"p_cow": [0.1, 0.8], "p_cat": [0.9, 0.2]})


def test_what_a_matrix_of_scores_means():
    flags, scores = np.array([[0, 1], [1, 0]]), np.array([[0.6, 0.4], [0.7, 0.3]])
    assert isinstance(sweep(flags, scores), confmat.MultilabelSweep)
    assert sweep(flags, scores, positive=1) == sweep(flags.ravel(), scores.ravel())
    assert sweep(["a", "b"], scores, positive="b") == sweep(["a", "b"], scores[:, 1], positive="b")


def test_one_class_against_several():
    cm = sweep(["cat", "dog", "cow"], [0.9, 0.6, 0.1], positive="cat").at(0.5)
    assert (cm.labels, cm.matrix.tolist()) == (["not cat", "cat"], [[1, 1], [0, 1]])


def test_bad_scores():
    with warns(ConfmatWarning, match="score is missing"):
        result = sweep([0, 1, 1, 0], [0.1, np.nan, 0.9, None])
    assert (result.n, result.skipped, result.at(-math.inf).n, result.at(2).skipped) == (2, 2, 2, 2)
    lone = sweep([1, 1], [0.2, 0.4])
    assert math.isnan(lone.metric("roc_auc")) and "only one class" in str(lone)
    logits = sweep([0, 1], [-3, 5])
    assert logits.metric("roc_auc") == 1 and "log_loss" not in str(logits)
    with raises(ConfmatError, match="sigmoid"):
        logits.metric("log_loss")
    with raises(ConfmatError, match="positive="):
        sweep(["a", "b"], [0.1, 0.9])


def test_bins_are_exact_at_their_edges_and_state_their_error():
    rng = np.random.default_rng(0)
    scores = rng.integers(0, 1001, 5000) / 1000
    actual = rng.random(5000) < scores
    exact, binned = sweep(actual, scores), sweep(actual, scores, bins=100)
    assert all(binned.at(cut / 100) == exact.at(cut / 100) for cut in range(101))
    assert 0 < abs(binned.metric("roc_auc") - exact.metric("roc_auc")) <= binned.to_dict()["roc_auc_error_bound"] < 0.01
    for refused in (lambda: binned.at(0.505), lambda: binned.metric("log_loss")):
        with raises(ConfmatError, match="bins="):
            refused()


def test_a_score_on_a_bins_edge_goes_below_it():
    actual, scores = [0, 1, 1], [0.25, 0.5, 0.75]
    assert sweep(actual, scores).calibration(2)["observed"] == approx(calibration_curve(actual, scores, n_bins=2)[0])


def test_float32_scores_count_past_their_own_precision():
    rows = 2**24 + 1
    scores = sweep(np.ones(rows, "uint8"), np.ones(rows, "float32"))
    assert scores.at(0.5).tp == scores.curve("tp", "fp").x[0] == 16_777_217


def test_infinite_scores_rank():
    assert sweep([0, 0, 1, 1], [-math.inf, -2, -3, 0]).metric("roc_auc") == 3 / 4


def test_a_tie_shares_the_credit():
    assert sweep([0], [[1 / 3] * 3], labels=[0, 1, 2]).metric("top_k_accuracy", k=1) == approx(1 / 3)


def test_score_columns_follow_the_labels():
    assert sweep(["y", "n"], [[0.9, 0.1], [0.2, 0.8]], labels=["y", "n"]).metric("log_loss") == approx(
        0.164252, abs=5e-7
    )


def test_probabilities_a_hair_above_one(data):
    scores = sweep(score="p_Positive", data=data / "imdb_test.csv")
    assert scores.metric("log_loss") == approx(0.30615, abs=5e-6) and noted(scores, "clipped")
