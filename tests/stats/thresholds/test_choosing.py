"""Choosing a threshold, and its guarantee."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx, raises
from scipy import special, stats

from confmat import ConfmatError, sweep
from confmat.stats.thresholds.guarantees import _in_sequence

from helpers import TIED, binormal

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


@pytest.mark.parametrize("confidence", ["0.95", "none"])
def test_a_prevalence_applies_to_the_choice(run, write, confidence):
    actual = np.arange(40_000) % 8 == 0
    pd.DataFrame({"actual": actual, "score": np.random.default_rng(0).normal(3 * actual)}).to_csv("rows.csv")
    flags = ("--maximize", "recall", "--subject-to", "precision>=0.5", "--confidence", confidence)
    found = run("sweep", "rows.csv", "--prevalence", 0.003, *flags, "--json").json
    shown = found["matrix"]["metrics"]
    flagged = 0.003 * shown["recall"]["value"], 0.997 * (1 - shown["specificity"]["value"])
    assert shown["precision(prevalence=0.003)"]["value"] == approx(flagged[0] / sum(flagged))
    assert 0.5 <= flagged[0] / sum(flagged) < 0.8
    assert "at a prevalence of 0.3%" in run("sweep", "rows.csv", "--prevalence", 0.003, *flags).out


def test_a_prevalence_weighs_the_rows_as_weights_would():
    rng = np.random.default_rng(0)
    actual = np.arange(1000) % 2
    scores, amounts, weights = rng.normal(2 * actual), rng.random(1000) * 90, np.where(actual, 0.1, 1.9)
    for goal in ({"cost": {"fp": 5, "fn": "amount"}}, {"maximize": "fbeta", "beta": 2}, {"maximize": "mcc"}):
        ours = sweep(actual, scores, amount=amounts).choose(**goal, prevalence=0.05)
        weighted = sweep(actual, scores, amount=amounts, weight=weights).choose(**goal)
        assert (ours.threshold, ours.cost) == (weighted.threshold, approx(weighted.cost))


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
