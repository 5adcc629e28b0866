"""The pages of two models and of many."""

import numpy as np
import pandas as pd
import pytest

import confmat

from pages import find, pairs, table, text, texts

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")

ACTUAL = np.repeat(["cat", "dog", "eel"], 100)
OLD = np.where(np.arange(300) >= 295, "cat", ACTUAL)
NEW = np.where(np.arange(300) < 30, "dog", ACTUAL)


def test_two_files(show_run, write):
    files = [
        write(pd.DataFrame({"actual": ACTUAL, "predicted": answers}).to_csv(index=False), name)
        for name, answers in (("old.csv", OLD), ("new.csv", NEW))
    ]
    page = show_run(
        "compare", *files, "--fail-on-regression", "--tolerance", 0.01, "--require", "accuracy>=0.95", status=1
    )
    assert pairs(page, ".figures") == {
        "Verdict": "Worse",
        "Accuracy": "98.3% → 90.0%",
        "Rows fixed": "5",
        "Rows broken": "30",
    }
    assert texts(page, ".sentences p")[0].startswith('"new.csv" is worse than "old.csv" in accuracy')
    assert '"cat" taken for "dog" (from 0 to 30)' in text(page, ".sentences")
    assert texts(page, ".warning") == ["Accuracy of the candidate should be at least 95%, but is 90.0%."]
    assert pairs(page, ".facts")["Baseline"] == "old.csv, column predicted"
    assert table(page, "The regression gate fails")['Recall of "cat"'] == ["1.000", "0.700", "clearly"]
    assert table(page, "The confusions that grew most") == {"cat": ["dog", "0", "30", "+30"]}

    def first_cell():
        cell = find(page, ".grid td").first
        return cell.inner_text(), cell.get_attribute("class")

    assert first_cell() == ("−30", "s-9") and "Worse" in text(page, ".key")
    find(page, ".layer").select_option(label="old.csv (baseline)")
    assert first_cell() == ("100", "s9") and "Wrong" in text(page, ".key")


def test_two_models_scores(show):
    rows = {"y": [0, 1, 0, 1], "old": [1, 2, 3, 4], "new": [1, 3, 2, 4]}
    page = show(confmat.compare_scores("y", "old", "new", data=rows).report())
    assert texts(page, "figure:first-child li")[:2] == ["old (baseline): AUC 0.750", "new (candidate): AUC 1.000"]
    assert pairs(page, ".figures") == {"Verdict": "Unclear", "ROC AUC": "0.750 → 1.000"}


def test_two_models_tags(show):
    old, new = (confmat.count_multilabel([{"a"}, {"b"}], given) for given in ([{"a"}, {"b"}], [set(), {"a", "b"}]))
    assert table(show(confmat.compare(old, new).report()), "The errors of each tag")["a"] == ["0", "1", "0", "1"]


def test_a_leaderboard(show):
    board = confmat.rank(ACTUAL, {"forest": NEW, "svm": OLD})
    page = show(board.report())
    assert pairs(page, ".figures") == {"First place": "svm", "Accuracy": "98.3%", "Leaders": "1"}
    find(page, ".layer").select_option(label="forest")
    assert texts(page, ".grid td button")[:3] == ["70", "30", "0"]
    assert "svm (baseline)" in text(show(board.pair("svm", "forest").report()), "thead")


def test_samples_of_different_sizes_are_brought_to_one(show):
    old, new = confmat.from_counts(tp=90, fn=10, fp=100, tn=900), confmat.from_counts(tp=5, fn=5, fp=1, tn=99)
    page = show(confmat.compare(old, new).report())
    assert (
        texts(page, ".grid b") == ["+9", "−9", "+4", "−4"]
        and "at the candidate's class sizes" in find(page, ".layer").text_content()
    )
    assert [cell.get_attribute("class")[1] == "-" for cell in find(page, ".grid td:not(.total)").all()] == [
        False,
        False,
        True,
        True,
    ]


def test_a_fall_that_the_tolerance_lets_pass_is_not_hidden(show_run, write):
    rows = pd.DataFrame({"actual": ACTUAL, "old": np.where(ACTUAL == "eel", "cat", ACTUAL), "new": NEW})
    page = show_run(
        "compare",
        write(rows.to_csv(index=False)),
        "--baseline",
        "old",
        "--candidate",
        "new",
        "--fail-on-regression",
        "--tolerance",
        0.4,
    )
    assert pairs(page, ".figures")["Verdict"] == "Better, with tolerated falls"
    assert texts(page, ".warning")[0].startswith('It loses ground in the recall of "cat"')
