"""A threshold that is chosen on some rows and judged on others, a capacity, and the thresholds that a summary shows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx, raises

import confmat
from confmat import ConfmatError

from helpers import TIED, binormal


def rows_of(seed, count=400):
    rng = np.random.default_rng(seed)
    actual, score = binormal(rng, count)
    return pd.DataFrame(
        {"actual": actual * 1, "score": score, "value": rng.integers(1, 90, count), "site": rng.integers(2, size=count)}
    )


TUNING, TEST = rows_of(0), rows_of(1)
BY_AMOUNT = {"fp": 5, "fn": "amount"}


def cost_of(rows, threshold, fn=None):
    flagged = rows["score"] >= threshold
    missed = rows[~flagged & (rows["actual"] == 1)]
    return 5 * (flagged & (rows["actual"] == 0)).sum() + (missed["value"].sum() if fn is None else fn * len(missed))


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("fn", [None, 40])
def test_the_costs_stay_through_groups_saving_and_merging(fn, tmp_path):
    point = confmat.sweep(data=TUNING, amount="value").choose(cost={"fp": 5, "fn": fn or "amount"})
    held_out = confmat.sweep(data=TEST, amount="value", by="site")
    cm, expected = held_out.at(point), cost_of(TEST, point.threshold, fn)
    cm.save(tmp_path / "test.json")
    assert cm == held_out.at(point.threshold) and point.cm.cost == point.cost == cost_of(TUNING, point.threshold, fn)
    assert cm.cost == confmat.load(tmp_path / "test.json").cost == cm.relabel(["ok", "fraud"]).cost == expected
    assert (cm + cm).cost == 2 * expected and cm.groups[1].cost == cost_of(TEST[TEST["site"] == 1], point.threshold, fn)
    assert cm.to_dict()["cost"] == cm.scalars()["cost"] == expected
    assert all(f"is {expected:,} in all" in text for text in (words(cm), cm.report(), cm.to_markdown()))
    assert cm.interval("f1") == held_out.at(point.threshold).interval("f1")
    assert (cm + held_out.at(0.5)).cost is None and held_out.at(0.5).cost is None


def test_expected_cost_takes_the_points_prices_or_is_refused():
    tuning, held_out = (confmat.sweep(data=rows, amount="value") for rows in (TUNING, TEST))
    point = tuning.choose(cost={"fp": 5, "fn": 40})
    assert held_out.at(point).metric("expected_cost") == approx(cost_of(TEST, point.threshold, 40) / 400)
    with raises(ConfmatError, match=r"\.cost"):
        held_out.at(tuning.choose(cost=BY_AMOUNT)).metric("expected_cost")
    with raises(ConfmatError, match="amount="):
        confmat.sweep(data=TEST).at(tuning.choose(cost=BY_AMOUNT))


def test_folds_with_thresholds_of_their_own_add_up():
    sweeps = [confmat.sweep(data=rows, amount="value") for rows in (TUNING, TEST)]
    parts = [held_out.at(tuning.choose(cost=BY_AMOUNT)) for tuning, held_out in (sweeps, sweeps[::-1])]
    assert sum(parts).cost == parts[0].cost + parts[1].cost and "The thresholds were chosen beforehand" in words(
        sum(parts)
    )


def test_a_cost_at_another_prevalence():
    point = confmat.sweep(data=TUNING).choose(cost={"fp": 5, "fn": 400}, prevalence=0.01)
    cm = confmat.sweep(data=TEST).at(point)
    assert cm.cost == approx(400 * (5 * 0.99 * (1 - cm.specificity) + 400 * 0.01 * (1 - cm.recall)))
    assert "is undefined, since" in words(confmat.sweep(data=TEST[TEST["actual"] == 0]).at(point))


def test_constraints_are_checked_on_the_held_out_rows():
    point = confmat.sweep(data=TUNING).choose("recall", subject_to="precision>=0.8")
    assert "that precision be at least 80% holds" in words(confmat.sweep(data=TEST).at(point))
    shifted = confmat.sweep(TEST["actual"], TEST["score"] + 3).at(point)
    assert f"at least 80% does not hold: it is {shifted.precision:.1%}" in words(shifted)
    with raises(ConfmatError, match="positive class 1"):
        confmat.sweep(data=TEST, positive=0).at(point)


def test_the_commands(run):
    TUNING.to_csv("tuning.csv", index=False)
    TEST.to_csv("test.csv", index=False)
    costs = ("--amount", "value", "--cost", "fp=5,fn=amount", "--json")
    threshold = run("sweep", "tuning.csv", *costs).json["threshold"]
    judged = run("sweep", "tuning.csv", "--held-out", "test.csv", *costs).json
    cut = run("eval", "test.csv", "--threshold", threshold, *costs).json
    assert judged["cost"] == cut["cost"] == cost_of(TEST, threshold) and judged["cells"] == cut["cells"]
    assert "--amount" in run("eval", "test.csv", "--threshold", 1, "--cost", "fp=5,fn=amount").err
    assert "is an input" in run("sweep", "tuning.csv", "--held-out", "test.csv", *costs, "--csv", "test.csv").err


def test_a_capacity_as_a_number_of_alerts():
    sweep = confmat.sweep(data=TUNING)
    point = sweep.choose("recall", subject_to="alerts<=60")
    assert point.cm.tp == TUNING.nlargest(60, "score")["actual"].sum() and point.cm.metric("alerts") <= 60
    assert "alerts at most 60 on these rows" in words(point)
    both = sweep.choose("recall", subject_to=["alerts<=60", "precision>=0.8"])
    assert "precision at least 80% with 95% confidence, and alerts at most 60 on these rows" in words(both)
    with raises(ConfmatError, match="write alerts<=60"):
        sweep.choose("recall", subject_to="flagged<=60")


GOALS = {
    "highest F1": {"maximize": "f1"},
    "highest Youden's J": {"maximize": "youden_j"},
    "recall at least 0.9": {"maximize": "precision", "subject_to": "recall>=0.9", "confidence": None},
    "precision at least 0.9": {"maximize": "recall", "subject_to": "precision>=0.9", "confidence": None},
}


@given(TIED)
def test_the_summarys_thresholds_are_those_that_choose_gives(rows):
    actual, scores, weights = map(np.array, zip(*rows))
    sweep = confmat.sweep(actual, scores, weight=np.ceil(weights))
    shown = {row["for"]: row for row in sweep.to_dict()["thresholds"]}
    for purpose, goal in GOALS.items():
        try:
            assert sweep.choose(**goal).threshold == shown[purpose]["threshold"], purpose
        except ConfmatError:
            assert purpose not in shown
    for row in shown.values():
        flagged = scores >= row["threshold"]
        assert (row["tp"], row["fp"]) == (
            np.ceil(weights)[flagged & actual].sum(),
            np.ceil(weights)[flagged & ~actual].sum(),
        )
        assert row["for"] in str(sweep)
