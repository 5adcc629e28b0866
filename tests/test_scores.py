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
from confmat.stats.thresholds.guarantees import _in_sequence

TIED = st.lists(
    st.tuples(st.booleans(), st.integers(1, 9).map(lambda tenths: tenths / 10), st.floats(0.1, 10)),
    min_size=2,
    max_size=40,
).filter(lambda rows: len({row[0] for row in rows}) == 2)


def binormal(rng, rows, prevalence=0.3, distance=2.5):
    actual = rng.random(rows) < prevalence
    return actual, rng.normal(size=rows) + distance * actual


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


@given(TIED)
def test_choices_equal_trying_every_threshold(rows):
    actual, scores, amounts = map(np.array, zip(*rows))
    result = sweep(actual, scores, amount=amounts)
    costs = [
        2 * (~actual & (scores >= cut)).sum() + amounts[actual & (scores < cut)].sum() for cut in [*scores, math.inf]
    ]
    point = result.choose(cost={"fp": 2, "fn": "amount"})
    assert point.cost == approx(min(costs)) == costs[[*scores, math.inf].index(point.threshold)]
    allowed = [(actual & (scores >= cut)).sum() for cut in scores if (scores >= cut).mean() <= 0.6]
    if allowed:
        assert result.choose(maximize="recall", subject_to="flagged<=60%", confidence=None).cm.tp == max(allowed)


@pytest.mark.parametrize(
    ("goal", "constraint"),
    [
        ("recall", "precision>=0.9"),
        ("precision", "recall>=0.9"),
        ("recall", "fpr<=0.05"),
        ("recall", "accuracy>=0.82"),
        ("specificity", "npv>=0.97"),
    ],
)
def test_a_promise_holds_on_the_population(goal, constraint):
    rng, broken = np.random.default_rng(0), {0.95: 0, None: 0}
    name, number = constraint.replace("<=", ">=").split(">=")
    for _ in range(150):
        result = sweep(*binormal(rng, 1500))
        for confidence in broken:
            cut = result.choose(maximize=goal, subject_to=constraint, confidence=confidence).threshold
            tp, fp = 0.3 * special.ndtr(2.5 - cut), 0.7 * special.ndtr(-cut)
            true = {
                "precision": tp / (tp + fp),
                "recall": tp / 0.3,
                "fpr": fp / 0.7,
                "accuracy": tp + 0.7 - fp,
                "npv": (0.7 - fp) / (1 - tp - fp),
            }[name]
            broken[confidence] += true > float(number) if "<=" in constraint else true < float(number)
    assert broken[0.95] <= stats.binom.ppf(0.99, 150, 0.05) < broken[None]


def test_too_few_rows_to_promise():
    result = sweep([0] * 20 + [1] * 20, range(40))
    with raises(ConfmatError, match=r"precision>=0\.86\b.*confidence=None") as caught:  # 0.05 ** (1 / 20) is 0.8609
        result.choose(maximize="recall", subject_to="precision>=0.9")
    assert "too few" in str(caught.value)
    assert result.choose(maximize="recall", subject_to="precision>=0.86").threshold == 20
    with raises(ConfmatError, match="even on these rows"):
        sweep([1, 0], [0, 1]).choose(maximize="recall", subject_to="precision>=0.9")


def test_a_score_on_a_bins_edge_goes_below_it():
    actual, scores = [0, 1, 1], [0.25, 0.5, 0.75]
    assert sweep(actual, scores).calibration(2)["observed"] == approx(calibration_curve(actual, scores, n_bins=2)[0])


@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "brier"])
def test_the_delta_method_equals_nudging_each_rows_weight(name):
    actual, logits = binormal(np.random.default_rng(0), 40, 0.5, 1)
    scores = special.expit(logits).round(1)
    found = sweep(actual, scores).interval(name, method="delta", confidence=0.5)
    moves = (
        np.array([sweep(actual, scores, weight=1 + 1e-6 * row).metric(name) - found.value for row in np.eye(40)]) / 1e-6
    )
    sizes = np.where(actual, actual.sum(), (~actual).sum())
    variance = moves**2 @ (np.ones(40) if name == "brier" else sizes / (sizes - 1))
    assert found.high - found.value == approx(special.ndtri(0.75) * variance**0.5, rel=1e-4)


def test_constraints_share_the_risk():
    fewest = [int(stats.binom.isf(risk, 100, 0.77)) + 1 for risk in (0.05, 0.025)]
    result = sweep([0] * 100 + [1] * 100, range(200))
    found = [
        result.choose(minimize="flagged", subject_to=terms).cm.tp
        for terms in ("recall>=0.77", "recall>=0.77 and fpr<=0.9")
    ]
    assert found == fewest and fewest[0] < fewest[1]


def test_risk_is_lost_when_a_test_in_the_sequence_fails():
    trials, p_values = np.arange(1.0, 1001), np.where(np.arange(1000) < 800, 0.001, 0.04)
    assert _in_sequence(p_values, trials, 1000, 0.9, 0.05)[-1]
    p_values[50] = 0.5
    assert _in_sequence(p_values, trials, 1000, 0.9, 0.05)[[49, 50, 51, 799, 800]].tolist() == [1, 0, 0, 1, 0]
