"""The matrix and its metrics as data: pandas, tidy rows, scalars and the full summary."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx, raises
from sklearn import metrics

import confmat
from confmat import ConfmatError

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")

CM = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
ACTUAL, PREDICTED = list("aaabbc"), list("aabbcc")


def denominators(table):
    return {(row["average"] or row["label"], row["metric"]): row["n"] for row in table}


def test_the_matrix_in_pandas():
    cm = confmat.count(ACTUAL, PREDICTED)
    expected = pd.crosstab(pd.Series(ACTUAL, name="actual"), pd.Series(PREDICTED, name="predicted"))
    pd.testing.assert_frame_equal(cm.to_pandas(), expected)
    assert confmat.from_matrix(cm.to_pandas()) == cm


def test_pandas_keeps_the_unanswered_rows():
    cm = confmat.count(ACTUAL, [None, *PREDICTED[1:]])
    assert cm.to_pandas().sum(axis=1).tolist() == [3, 2, 1] and cm.to_pandas()["(unanswered)"].dtype.kind == "i"
    assert confmat.from_matrix(cm.to_pandas()) == cm


def test_a_matrix_saved_from_pandas_reads_back(run):
    confmat.count([0, 1, 1, 1], [0, 1, 0, None]).to_pandas().to_csv("table.csv")
    found = run("matrix", "table.csv", "--json").json
    assert (found["labels"], found["n"], found["unanswered"]) == ([0, 1], 4, 1)


def test_tags_in_pandas():
    frame = confmat.count_multilabel([{"a", "b"}, {"b"}], [{"a"}, {"a", "b"}]).to_pandas()
    assert frame.to_dict("index") == {
        "a": {"tn": 0, "fp": 1, "fn": 0, "tp": 1},
        "b": {"tn": 0, "fp": 0, "fn": 1, "tp": 1},
    }


def test_n_is_the_denominator():
    found = denominators(CM.table())
    assert [found[1, name] for name in ("precision", "recall", "specificity", "npv", "f1")] == [57, 50, 150, 143, 107]
    assert (found[0, "precision"], found[None, "accuracy"], found[None, "mcc"], found["macro", "f1"]) == (
        143,
        200,
        200,
        200,
    )
    assert {type(n) for n in found.values()} == {int}


def test_denominators_of_weights_tags_and_differences():
    weighted = confmat.count([1, 1, 0], [1, 0, 1], weight=[0.5, 2, 4])
    assert denominators(weighted.table("precision"))[1, "precision"] == 4.5
    tags = denominators(confmat.count_multilabel([{"a", "b"}, {"c"}], [{"a"}, {"a", "b", "c"}]).table())
    assert (tags[None, "hamming_loss"], tags[None, "subset_accuracy"], tags["micro", "precision"]) == (6, 2, 4)
    assert denominators(confmat.compare([1, 1, 0], [1, 0, 0], [1, 1, 1]).table())[1, "precision"] == 3


@pytest.mark.parametrize("positive", ["a", "b", "c"])
def test_the_positive_class_comes_first_and_once(positive):
    table = confmat.count(ACTUAL, PREDICTED, positive=positive).table()
    for name in ("precision", "recall", "specificity"):
        labels = [row["label"] for row in table if row["metric"] == name and row["label"]]
        assert labels[0] == positive and sorted(labels) == ["a", "b", "c"]


def test_the_full_summary_has_every_cell_class_and_group():
    actual = np.arange(600) % 40
    cm = confmat.count(actual, np.roll(actual, 1) * (actual % 3 > 0), by=np.arange(600) // 40)
    _, matrix, classes, _, groups, *_ = (part.splitlines() for part in str(cm.summary(full=True)).split("\n\n"))
    assert [list(map(int, line.split()[1:-1])) for line in matrix[1:-1]] == cm.matrix.tolist()
    assert (len(classes), len(groups)) == (1 + 40, 2 + 15 + 5)


def test_a_vast_matrix_is_listed_by_its_cells():
    actual = np.arange(3000)
    lines = str(confmat.count(actual, actual ^ 1).summary("accuracy", full=True)).split("\n\n")[1].splitlines()
    assert [line.split() for line in lines[2:]] == [[str(label), str(label ^ 1), "1"] for label in range(3000)]


def test_balanced_accuracy_is_printed_once_but_stays_in_the_data():
    cm = confmat.count(ACTUAL, [None, "a", "d", "b", "c", "c"])
    assert "balanced_accuracy" not in str(cm) and "balanced_accuracy" in str(
        cm.summary("balanced_accuracy,macro_recall")
    )
    assert cm.to_dict()["metrics"]["balanced_accuracy"]["value"] == cm.to_dict()["metrics"]["macro_recall"]["value"]


def test_scalars_against_scikit_learn():
    found = confmat.count(ACTUAL, PREDICTED).scalars("val/")
    assert found["val/macro_f1"] == approx(metrics.f1_score(ACTUAL, PREDICTED, average="macro"))
    assert [found[f"val/recall/{label}"] for label in "abc"] == approx(
        metrics.recall_score(ACTUAL, PREDICTED, average=None)
    )
    assert CM.scalars(metrics=["sensitivity", "fbeta(beta=1)"]) == approx(
        {"sensitivity": 0.9, "fbeta_beta_1": 90 / 107}
    )


def test_names_that_trackers_accept():
    labels = ["a b", "a_b", "C++", "C#", "..", "/", "猫", "x" * 300, "x" * 301, "Cat", "cat", "[8]", "0.5"]
    found = confmat.count(labels, labels, by=labels, case="keep").scalars("val/", metrics="recall")
    assert sum(name.startswith("val/recall/") for name in found) == len(labels)
    assert len({name.casefold() for name in found}) == len(found) == (len(labels) + 1) ** 2
    assert all(re.fullmatch(r"[\w-]+(/[\w-]+)*", name) and len(name) <= 250 for name in found)


def test_no_name_is_a_folder_of_another():
    found = CM.scalars(metrics=["recall", "recall[0]", "mcc", "mcc[0]"])
    assert list(found) == ["recall/1", "recall/0", "overall_mcc", "mcc/0"]


def test_the_names_stay_when_a_class_is_absent():
    early, late = (confmat.count(rows, rows, labels=range(3)) for rows in ([0, 1], [0, 1, 2]))
    assert list(early.scalars()) == list(late.scalars())
    assert math.isnan(early.scalars()["recall/2"]) and early.scalars(undefined=0)["recall/2"] == 0


def test_scalars_have_no_intervals_to_set():
    with raises(ConfmatError, match="confidence"):
        CM.scalars(confidence=0.9)
