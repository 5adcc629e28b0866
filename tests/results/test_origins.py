"""A report says what was evaluated, and calls the classes what a reader would."""

import html
import re
from pathlib import Path

import pandas as pd
import pytest

import confmat

ROWS = "id,arm,is_fraud,old,new,risk\n1,a,1,1,1,0.9\n2,a,0,1,0,0.4\n3,a,1,0,1,0.3\n4,b,0,0,0,0.1\n"


def facts(page):
    section = re.search(r'<section class="facts">.*?</section>', page, re.DOTALL)[0]
    return {title: html.unescape(text) for title, text in re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", section)}


@pytest.fixture
def path(write):
    Path("secret").mkdir()
    return write(ROWS, "secret/rows.csv")


def test_the_file_the_columns_the_filter_and_the_threshold(path):
    cm = confmat.sweep("is_fraud", "risk", data=path, where={"arm": "a"}).at(0.35)
    expected = {
        "File": "rows.csv",
        "Only rows where": "arm is a",
        "Column of actuals": "is_fraud",
        "Column of scores": "risk",
        "Threshold": "0.35",
        "Positive class": "fraud, written as 1",
    }
    cm.save("secret/kept.json")
    assert "secret" not in Path("secret/kept.json").read_text()
    for page in (cm.report(), confmat.load("secret/kept.json").report()):
        assert expected.items() <= facts(page).items() and "secret" not in page


def test_merged_tables_name_all_their_sources(path, write):
    parts = [
        confmat.count("is_fraud", column, data=file)
        for column, file in (("old", path), ("new", write(ROWS, "more.csv")))
    ]
    found = facts(sum(parts).report())
    assert (found["File"], found["Column of predictions"]) == ("rows.csv and more.csv", "old and new")


@pytest.mark.parametrize("layout", ["wide", "files", "files by id"])
def test_one_model_of_a_leaderboard_has_only_its_own_source(path, write, layout):
    if layout == "wide":
        board, expected = confmat.rank("is_fraud", ["old", "new"], data=path), ("rows.csv", "new")
    else:
        files = [write(ROWS, f"{model}.csv") for model in ("old", "new")]
        board = confmat.rank("is_fraud", "old", data=files, id="id" if layout == "files by id" else None)
        expected = ("new.csv", "old")
    found = facts(board["new"].report())
    assert (found["Model"], found["File"], found["Column of predictions"]) == ("new", *expected)


def test_matrices_that_were_counted_apart_are_named_by_what_differs(path):
    one, other = (confmat.count("is_fraud", "new", data=path, where={"arm": arm}) for arm in "ab")
    comparison = confmat.compare(one, other)
    assert str(comparison).startswith('The baseline is "arm is a" and the candidate is "arm is b"')
    assert facts(comparison.report())["Candidate: only rows where"] == "arm is b"


@pytest.mark.parametrize(
    ("column", "labels", "keywords", "positive"),
    [
        ("fraud", [0, 1], {}, "fraud, written as 1"),
        ("hasCancer", [False, True], {}, "Cancer, written as True"),
        ("churn", ["No", "Yes"], {}, "churn, written as Yes"),
        ("fraud", [0, 1], {"positive": 0}, "positive, written as 0"),
        ("not_fraud", [0, 1], {}, "positive, written as 1"),
        ("y_true", [0, 1], {}, "positive, written as 1"),
        ("Class", [-1, 1], {}, "positive, written as 1"),
        ("label", ["no", "yes"], {}, "yes"),
        ("fraud", ["ok", "bad"], {"positive": "bad"}, "bad"),
    ],
)
def test_codes_are_named_after_their_column(column, labels, keywords, positive):
    cm = confmat.count(pd.Series(labels, name=column), labels, **keywords)
    assert facts(cm.report())["Positive class"] == positive


def test_two_files_of_one_name(path, write):
    found = facts(confmat.compare("is_fraud", "old", "old", data=path, candidate_data=write(ROWS)).report())
    assert (found["Baseline"], found["Candidate"]) == tuple(
        f"rows.csv, column old (given {which})" for which in ("first", "second")
    )


def test_a_filter_or_threshold_of_only_some_merged_parts(path):
    one, other = (confmat.sweep("is_fraud", "risk", data=path, where={"arm": arm}).at(0.35) for arm in "ab")
    found = facts((one + other).report())
    assert found["Threshold"] == "0.35" and found["Filters of some merged parts"] == "arm is a and arm is b"
    page = (one + confmat.count("is_fraud", "old", data=path) + one).report()
    assert not {"Threshold", "Only rows where"} & facts(page).keys() and "where arm" not in page


@pytest.mark.parametrize(
    ("cost", "said"),
    [
        ({"fp": 5, "fn": 100}, "each false positive costs 5 and each false negative costs 100"),
        ({(1, 0): 7}, 'each "1" taken for "0" costs 7'),
        ([[0, 1], [7, 0]], "by actual and then predicted class: (0, 1) and (7, 0)"),
    ],
)
def test_the_costs_behind_an_expected_cost(cost, said):
    for result in (confmat.count([0, 1], [1, 1]), confmat.compare([0, 1], [1, 1], [0, 0])):
        assert facts(result.report(cost=cost))["Costs"] == said


def test_a_threshold_that_is_judged_on_other_rows_names_those_that_it_was_chosen_on(path, write):
    tuning = confmat.sweep("is_fraud", "risk", data=path, where={"arm": "a"})
    point = tuning.choose(maximize="f1")
    confmat.sweep("is_fraud", "risk", data=write(ROWS, "later.csv")).at(point).save("judged.json")
    found = facts(confmat.load("judged.json").report())
    assert (found["File"], found["Threshold chosen on"]) == ("later.csv", "rows.csv")
    assert found["Threshold chosen on rows where"] == "arm is a" and "Only rows where" not in found
    assert "Threshold chosen on" not in facts(tuning.at(point).report())


def test_the_thresholds_of_tags_name_the_rows_that_they_were_chosen_on(write):
    rows = "tags,p_a,p_b\na,0.9,0.2\nb,0.3,0.8\na;b,0.6,0.7\n"
    tuning, later = (
        confmat.sweep("tags", "p_*", data=write(text, name), multilabel=True)
        for text, name in [(rows, "first.csv"), (rows + "a,0.1,0.9\n", "later.csv")]
    )
    points = tuning.choose(maximize="f1")
    assert facts(later.at(points).report())["Threshold chosen on"] == "first.csv"
    assert "Threshold chosen on" not in facts(tuning.at(points).report())
