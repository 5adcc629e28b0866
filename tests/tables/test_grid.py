"""Groups, and the account of skipped and unanswered rows."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import raises, warns

from confmat import ConfmatError, ConfmatWarning, count, metrics

from helpers import NAN


@pytest.mark.parametrize(
    "by",
    [
        [["x", "x", "y"], [1, 2, 1]],
        [("x", 1), ("x", 2), ("y", 1)],
        pd.DataFrame({"a": list("xxy"), "b": [1, 2, 1]}),
        {"a": list("xxy"), "b": np.array([1, 2, 1])},
    ],
)
def test_groups_of_several_columns(by):
    groups = count([0, 1, 1], [0, 1, 0], by=by).groups
    assert {key: cm.accuracy for key, cm in groups.items()} == {("x", 1): 1, ("x", 2): 1, ("y", 1): 0}


def test_rows_with_no_group_are_kept():
    assert {key: cm.n for key, cm in count([0, 1, 1], [0, 1, 0], by=[None, "a", np.nan]).groups.items()} == {
        "a": 1,
        None: 2,
    }


def test_missing_policies():
    actual, predicted = ["a", "b", "b"], ["a", "b", None]
    dropped = count(actual, predicted, missing="drop")
    assert (dropped.accuracy, dropped.n, dropped.skipped, dropped.unanswered) == (1, 2, 1, 0)
    for columns in ((actual, predicted), (predicted, actual)):
        with raises(ConfmatError, match="1 row"):
            count(*columns, missing="error")
    with warns(ConfmatWarning, match="ignore="):
        assert count([0, 1, -1], [0, "pass", 1], ignore=[-1, "pass"]).unanswered == 1


def test_a_skipped_rows_prediction_is_no_class():
    with warns(ConfmatWarning):
        assert count(["a", "b", None], ["a", "b", "c"]).labels == ["a", "b"]


def test_predictions_outside_the_labels_are_unanswered():
    with warns(ConfmatWarning, match="2 rows went unanswered"):
        cm = count(list("aaab"), list("axxb"), labels=["a", "b"])
    assert (cm.metric("recall", label="a"), cm.accuracy, cm.unanswered) == (1 / 3, 1 / 2, 2)


def test_a_missing_prediction_counts_against_the_model():
    with warns(ConfmatWarning):
        cm = count(["a", "b", "b"], ["a", "b", None])
    assert (cm.accuracy, cm.unanswered) == (2 / 3, 1)


def test_no_answer_is_never_a_true_negative():
    with warns(ConfmatWarning):
        cm = count([0, 0, 1, 1], [None, None, 1, 1])
    assert (cm.specificity, cm.recall, cm.precision) == (0, 1, 1) and math.isnan(cm.npv)


def test_a_missing_actual_is_skipped():
    with warns(ConfmatWarning, match="Skipped 1 row"):
        cm = count(["a", "b", NAN], ["a", "a", NAN])
    assert (cm.accuracy, cm.skipped, cm.unanswered) == (1 / 2, 1, 0)
    with raises(ValueError, match="NaN"):
        metrics.accuracy_score(["a", "b", NAN], ["a", "a", NAN])


def test_a_group_named_na(write):
    cm = count(data=write("actual,predicted,region\n1,1,NA\n0,1,NA\n1,1,EU\n"), by="region")
    assert {key: group.n for key, group in cm.groups.items()} == {"EU": 1, "NA": 2}


def test_columns_of_groups_whose_names_read_alike():
    cm = count([0, 1], [0, 1], by={1: ["a", "a"], "1": ["x", "y"]})
    assert list(cm.groups) == [("a", "x"), ("a", "y")]


def test_groups_merge_by_their_columns_places():
    first, second = count([0], [0], by={"site": ["N"], "year": [1]}), count([1], [1], by=[["N"], [1]])
    assert {key: group.n for key, group in (first + second).groups.items()} == {("N", 1): 2}
