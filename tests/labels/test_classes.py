"""Which values are one class, their order, and the positive class."""

import enum
import math

import pandas as pd
import pytest
from pytest import approx, raises

from confmat import ConfmatError, count, from_matrix, metrics

from helpers import noted


def test_enums():
    Grade = enum.Enum("Grade", ["LOW", "HIGH"])
    cm = count([Grade.HIGH, Grade.LOW], [Grade.HIGH, Grade.HIGH], positive=Grade.HIGH)
    assert (cm.labels, cm.precision, cm.metric("recall[LOW]")) == ([Grade.LOW, Grade.HIGH], 0.5, 0)
    assert cm.to_dict()["labels"] == ["LOW", "HIGH"]
    Flag = enum.IntEnum("Flag", {"OFF": 0, "ON": 1})
    assert count([Flag.ON, Flag.OFF], [1, 1]).recall == 1


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([0, 1], 1),
        ([-1, 1], 1),
        ([False, True], True),
        (["No", "YES"], "YES"),
        (["negative", "positive"], "positive"),
        (["false", "true"], "true"),
        ([1, 2], None),
        (["ham", "spam"], None),
        ([0, 1, 2], None),
    ],
)
def test_the_positive_class(labels, positive):
    assert count(labels, labels).positive == positive


def test_a_lone_class_is_padded():
    assert count(["No"], ["No"]).labels == ["No", "Yes"]
    assert count(["ham"], ["ham"], positive="spam").matrix.tolist() == [[1, 0], [0, 0]]
    with raises(ConfmatError, match="'spam'"):
        count(["ham", "spam"], ["ham", "ham"], positive="Spam")


def test_case_in_memory():
    assert count(["cat", "dog"], ["Cat", "dog"]).accuracy == 1 / 2
    folded = count(["cat", "cat", "Cat"], ["CAT", "cat", "cat"], case="fold")
    assert (folded.accuracy, folded.labels) == (1, ["cat"])


def test_half_star_ratings_are_labels():
    assert count([0.5, 1, 1.5], [0.5, 1.5, 1.5]).labels == [0.5, 1, 1.5]


def test_only_negatives_still_give_two_by_two():
    cm = count([0, 0, 0], [0, 0, 0])
    assert cm.matrix.tolist() == [[3, 0], [0, 0]]
    assert math.isnan(cm.precision) and noted(cm, "precision", "never predicted")


@pytest.mark.parametrize("function", [count, metrics.confusion_matrix])
def test_declared_labels_of_another_type_or_repeated(function):
    with raises(ConfmatError, match=r"\(int\).*\(str\)"):
        function([0, 1], [0, 1], labels=["0", "1"])
    with raises(ConfmatError, match="repeats 1"):
        function([0, 1], [0, 1], labels=[0, 1, 1])


def test_a_bare_matrix_has_no_positive_class():
    with raises(ConfmatError, match="positive="):
        _ = from_matrix([[231, 27], [32, 54]]).recall


def test_text_against_numbers():
    with raises(ConfmatError, match=r"text \(str\).*numbers \(int\)"):
        count(["0", "1", "2"], [0, 1, 2])


def test_whole_floats_are_labels_and_fractions_are_scores():
    assert count([0, 1, 1], [0.0, 1.0, 1.0]).accuracy == 1
    for labels in (None, [0, 1]):
        with raises(ConfmatError, match="sweep"):
            count([0, 1, 1], [0.2, 0.7, 0.9], labels=labels)


def test_ordered_categories_give_order_and_distance():
    grades = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    cm = count(
        pd.Series(["low", "mid", "high", "high"], dtype=grades), pd.Series(["low", "mid", "high", "low"], dtype=grades)
    )
    assert cm.labels == ["low", "mid", "high"]
    assert cm.metric("kappa", weights="quadratic") == approx(5 / 13)
