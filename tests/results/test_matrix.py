"""What a confusion matrix says."""

import numpy as np
import pytest
from pytest import approx, raises, warns

from confmat import ConfmatError, ConfmatWarning, count, from_counts, metrics

from helpers import noted

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def test_shares_confusions_and_new_names():
    with warns(ConfmatWarning):
        cm = count(["dog"] * 4 + ["husky"] * 2, ["dog", "husky", "husky", None, "husky", "dog"])
    assert cm.normalized("actual").tolist() == [[1 / 4, 2 / 4], [1 / 2, 1 / 2]]
    assert cm.normalized("predicted").tolist() == [[1 / 2, 2 / 3], [1 / 2, 1 / 3]]
    assert cm.confusions(1) == [("dog", "husky", 2)]
    assert cm.relabel({"husky": "dog"}).matrix.tolist() == [[5]]
    assert count([0, 1], [0, 1]).relabel({0: "z", 1: "a"}).positive == "a"
    with raises(ConfmatError, match="'husky'"):
        cm.relabel({"huski": "dog"})


def test_the_summary_names_a_model_no_better_than_guessing():
    actual, predicted = np.random.default_rng(0).binomial(1, 0.9, (2, 1000))
    assert "does not beat always giving the commonest answer" in str(count(actual, predicted))
    assert "Accuracy beats" in str(count(actual, actual))


def test_an_invented_label_is_not_averaged():
    cm = count(list("aabb"), list("axbb"))
    assert cm.metric("macro_f1") == approx(5 / 6) and noted(cm, "'x'", "scikit-learn")
    assert metrics.f1_score(list("aabb"), list("axbb"), average="macro") == approx(5 / 9)


def test_a_class_named_accuracy():
    actual, predicted = ["accuracy", "b", "b"], ["accuracy", "b", "accuracy"]
    cm = count(actual, predicted)
    assert cm.to_dict()["classes"][0]["label"] == "accuracy"
    assert [row["value"] for row in cm.table() if (row["label"], row["metric"]) == ("accuracy", "precision")] == [0.5]
    assert metrics.classification_report(actual, predicted).count("accuracy") == 2
    with raises(ConfmatError, match="accuracy"):
        metrics.classification_report(actual, predicted, output_dict=True)


def test_a_group_with_no_positives():
    group = count([0, 0, 1], [0, 1, 1], by=["a", "a", "b"]).groups["a"]
    found = group.interval("recall")
    assert np.isnan([found.value, found.low, found.high]).all() and noted(group, "recall", "never occurs")


def test_an_odds_ratio_has_one_interval_whichever_class_it_is_of():
    rows = from_counts(tp=45, fn=5, fp=12, tn=138).table("diagnostic_odds_ratio")
    first, second = ((row["value"], row["low"], row["high"]) for row in rows)
    assert first == pytest.approx(second, rel=1e-9)
