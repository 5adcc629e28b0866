"""What people try first, having used other tools."""

import re

import pytest
from pytest import approx, raises

import confmat
from confmat import ConfmatError

CM = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
RARE = confmat.from_counts(tp=30, fn=20, fp=120, tn=9830)


def test_metrics_as_attributes():
    assert (CM.sensitivity, CM.ppv, CM.fpr, CM.balanced_accuracy, CM.recall_macro) == approx(
        (0.9, 45 / 57, 0.08, 0.91, 0.91)
    )
    assert not hasattr(CM, "acuracy")
    with raises(AttributeError, match="needs scores"):
        _ = CM.roc_auc
    with raises(ConfmatError, match="positive"):
        _ = confmat.count(list("abc"), list("abc")).sensitivity


def test_scikit_learns_words_for_shares():
    assert CM.normalized("true").tolist() == [[0.92, 0.08], [0.1, 0.9]] and CM.normalized("pred")[1, 1] == 45 / 57


def test_a_list_of_names_keeps_the_order_and_the_positive_class():
    named = CM.relabel(["well", "ill"])
    assert (named.labels, named.positive, named.matrix.tolist()) == (["well", "ill"], "ill", [[138, 12], [5, 45]])
    assert confmat.compare(CM, CM).relabel(iter(["well", "ill"])).labels == ["well", "ill"]


@pytest.mark.parametrize("names", [["one"], "ab", {"a", "b"}, 3, None])
def test_names_that_fit_no_order(names):
    with raises(ConfmatError, match="relabel"):
        CM.relabel(names)


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("sens", "sensitivity"), ("f", "f1"), ("mcc_score", "mcc"), ("prec", "precision"), ("zzz", "accuracy")],
)
def test_common_metrics_are_offered_first(slip, meant):
    with raises(ConfmatError, match=f": '{meant}'"):
        CM.metric(slip)


def test_a_rare_event_leads_with_precision_and_recall():
    text = str(RARE)
    assert [line.split()[0] for line in text.split("\n\n")[2].splitlines()[1:4]] == ["precision", "recall", "f1"]
    assert "commonest" not in text and "Only 0.5% of the rows are positive" in text
    assert re.search(r"It finds 60.0%.*right 20.0%.*is right on 98.6%", RARE.report(), re.DOTALL)
    assert RARE.plot().get_title().startswith("Precision 20.0%")
    assert RARE.table()[0]["metric"] == "accuracy" and "commonest" in str(CM)


def test_a_rare_class_that_is_not_named_positive():
    assert 'Only 0.5% of the rows are "fraud"' in str(confmat.from_matrix(RARE.matrix, labels=["ok", "fraud"]))


def test_a_model_that_finds_nothing_is_not_called_better():
    idle = confmat.from_counts(tp=0, fn=50, fp=0, tn=9950)
    text = " ".join(str(confmat.compare(RARE, idle)).split())
    assert "The candidate is better" not in text and "F1 goes from 0.300 to 0.000" in text
