"""The gate, its tolerance, the verdict that goes with it, and requirements on groups."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx, raises
from scipy.special import expit, softmax
from sklearn import metrics

import confmat
from confmat import ConfmatError

from helpers import guessed

ACTUAL = np.arange(10_000) % 2


def with_errors(count):
    return np.where(np.arange(len(ACTUAL)) < count, 1 - ACTUAL, ACTUAL)


def words(result):
    return " ".join(str(result).split())


def test_a_tolerance_lets_a_small_fall_pass():
    few = confmat.compare(ACTUAL, ACTUAL, with_errors(8))
    assert few.failures()[0].startswith("accuracy fell from 1.0000 to 0.9992") and "0.9992" in str(few).splitlines()[3]
    assert (few.verdict(), few.verdict(tolerance=0.005), few.failures(tolerance=0.005)) == ("worse", "unclear", [])
    # A fall of 0.0055 is larger than the tolerance, but not clearly so.
    assert confmat.compare(ACTUAL, ACTUAL, with_errors(55)).failures(tolerance=0.005) == []
    many = confmat.compare(ACTUAL, ACTUAL, with_errors(100)).failures(tolerance=0.005)
    assert many[0] == "accuracy fell from 1.000 to 0.990 (p < 0.0001), clearly more than the tolerance of 0.005"


def test_a_tolerance_does_not_hide_one_class():
    actual = np.arange(10_000) % 200
    found = confmat.compare(actual, actual, np.where(actual == 7, 8, actual)).failures(tolerance=0.02)
    assert len(found) == 1 and found[0].startswith('the recall of "7" fell from 1.000 to 0.000')


@pytest.mark.parametrize("tolerance", [-0.1, 5, float("nan"), "0.01", True])
def test_a_tolerance_that_means_nothing(tolerance):
    with raises(ConfmatError, match="tolerance="):
        confmat.compare(ACTUAL, ACTUAL, ACTUAL).failures(tolerance=tolerance)


def test_the_tolerance_flag(run):
    pd.DataFrame({"actual": ACTUAL, "baseline": ACTUAL, "candidate": with_errors(8)}).to_csv("rows.csv")
    gate = ("compare", "rows.csv", "--fail-on-regression")
    assert run(*gate).status == 1 and run(*gate, "--tolerance", "0.5%", "--json").json["failures"] == []
    passed = run(*gate, "--tolerance", "0.005", "--markdown")
    assert passed.status == 0 and "within the tolerance" in passed.out and "Regression" not in passed.out
    assert "needs --fail-on-regression" in run("compare", "rows.csv", "--tolerance", "0.005").err


def test_a_fall_past_the_tolerance_is_not_said_to_stay_within_it(run):
    pd.DataFrame({"actual": ACTUAL, "baseline": ACTUAL, "candidate": with_errors(55)}).to_csv("rows.csv")
    passed = run("compare", "rows.csv", "--fail-on-regression", "--tolerance", "0.005")
    assert passed.status == 0 and "any fall may lie within the tolerance" in words(passed.out)


def test_a_fraud_model_that_never_flags_is_mixed():
    actual, place = np.arange(10_000) < 100, np.arange(10_000)
    found = confmat.compare(actual, (place >= 20) & (place < 280), np.zeros(10_000, bool))
    assert found.verdict() == "mixed" and found.failures()
    assert "does worse in macro F1 and the recall of the positive class, but better in accuracy" in words(found)


def test_a_worse_log_loss_fails_though_the_ranking_is_the_same():
    odds = np.random.default_rng(0).normal(8 * ACTUAL - 4.0)
    found = confmat.compare_scores(ACTUAL, expit(odds), expit(odds + 6))
    before, after = (metrics.log_loss(ACTUAL, expit(odds + shift)) for shift in (0, 6))
    assert found.verdict() == "worse" and "The candidate is worse in log loss and Brier score." in words(found)
    assert found.failures()[0].startswith(f"log_loss rose from {before:.3f} to {after:.3f}")


@given(st.integers(0, 10**6), st.sampled_from([0, 0.02]), st.sampled_from(["paired", "unpaired", "scores"]))
def test_the_verdict_agrees_with_the_gate_and_with_its_mirror(seed, tolerance, kind):
    rng = np.random.default_rng(seed)
    actual = rng.integers(2 if kind == "scores" else 3, size=200)
    if kind == "scores":
        models = [expit(rng.normal(actual * rng.uniform(1, 2)) + rng.normal(-0.7, 0.5)) for _ in range(2)]
    else:
        models = [guessed(rng, actual, rng.uniform(0.5, 0.9, 3)[actual], 3) for _ in range(2)]

    def compared(old, new):
        if kind == "unpaired":
            return confmat.compare(confmat.count(actual, old), confmat.count(actual, new))
        return (confmat.compare_scores if kind == "scores" else confmat.compare)(actual, old, new)

    found, mirror = compared(*models), compared(*models[::-1])
    assert bool(found.failures(tolerance=tolerance)) == (found.verdict(tolerance=tolerance) in ("worse", "mixed"))
    assert mirror.verdict() == {"better": "worse", "worse": "better"}.get(found.verdict(), found.verdict())
    phrase = {"better": "is better in", "worse": "is worse in", "mixed": "is mixed", "unclear": "neither clearly"}
    assert [verdict for verdict in phrase if phrase[verdict] in words(found)] == [found.verdict()]


def test_class_scores_compare(run):
    rng, actual = np.random.default_rng(1), np.arange(300) % 3
    old, new = (softmax(rng.normal(skill * np.eye(3)[actual]), axis=1) for skill in (2, 1))
    for name, scores, order in (("old", old, [0, 1, 2]), ("new", new, [2, 0, 1])):
        pd.DataFrame({"actual": actual, **{f"p_{place}": scores[:, place] for place in order}}).to_csv(f"{name}.csv")
    found = run("compare", "old.csv", "new.csv", "--score", "p_*", "--json", "--save", "both.json").json
    areas = [metrics.roc_auc_score(actual, scores, multi_class="ovr") for scores in (old, new)]
    assert found["differences"]["macro_roc_auc"]["value"] == approx(areas[1] - areas[0]) and found["verdict"] == "worse"
    saved = confmat.load("both.json")
    assert saved.difference("log_loss").value == approx(metrics.log_loss(actual, new) - metrics.log_loss(actual, old))
    assert saved.top_class.difference().value == approx(
        np.mean(new.argmax(1) == actual) - np.mean(old.argmax(1) == actual)
    )
    assert "Leave --threshold out" in run("compare", "old.csv", "new.csv", "--score", "p_*", "--threshold", 0.5).err
    one = confmat.compare_scores(actual == 1, old[:, 1], new[:, 1]).difference("average_precision")
    assert vars(saved.difference("average_precision", label=1)) == approx(vars(one))


def test_requirements_on_each_group(run, write):
    path = write("actual,predicted,arm\n" + "a,a,good\n" * 9 + "a,b,good\n" + "b,b,poor\n" * 3 + "b,a,poor\n" * 7)
    pooled = run("eval", path, "--by", "arm", "--require", "accuracy>=0.5")
    assert pooled.status == 0 and "pooled rows" in pooled.err and '0.300 in "poor"' in pooled.err
    assert "0.600 on the pooled rows" in run("eval", path, "--by", "arm", "--require", "accuracy>=0.7").err
    for flags in (["--require-each", "accuracy>=0.5"], ["--require", "accuracy>=0.5", "--require-each"]):
        each = run("eval", path, "--by", "arm", *flags)
        assert (each.status, each.err) == (1, 'Requirement failed: accuracy>=0.5, but accuracy is 0.300 in "poor".\n')
    assert run("eval", path, "--by", "arm", "--require-each", "accuracy>=0.3").status == 0
    assert run("eval", path, "--by", "arm", "--require-each", "accuracy.low>=0.3").status == 1
    assert 'undefined in "poor"' in run("eval", path, "--by", "arm", "--require-each", "recall[a]>=0.1").err
    assert "--by" in run("eval", path, "--require-each", "accuracy>=0.5").err
    assert run("eval", path, "--require", "accuracy>=0.5").err == ""
