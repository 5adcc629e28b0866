"""Counting answers in free text with `extract`."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import raises

import confmat
from confmat import ConfmatError, count
from confmat.inputs.files.dataset import Dataset
from confmat.inputs.files.examples import CountedFiles, rows_in_cell
from confmat.inputs.options import Options

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")

LABELS = ["tech", "sports"]
READING = {"labels": LABELS, "extract": True}
# Each answer, the label that it gives, and whether that is extracted.
ANSWERS = [
    ("tech", "tech", False),
    ("sports", "sports", False),
    ("**tech**", "tech", True),
    ("The answer is Sports.", "sports", True),
    ("tech or sports", None, False),
    ("biotech", None, False),
    (None, None, False),
]


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    columns = {"gold": rng.choice([*LABELS, None], 300), "site": rng.choice(["N", "S"], 300)}
    for name in ("old", "new"):
        picked = [ANSWERS[place] for place in rng.integers(0, len(ANSWERS), 300)]
        columns |= dict(zip((name, f"{name}_label", f"{name}_extracted"), zip(*picked)))
    return pd.DataFrame({**columns, "w": rng.integers(1, 4, 300), "patient": np.arange(300) // 5})


def note_for(rows, model="new", whose=""):
    extracted = (rows[f"{model}_extracted"] & rows["gold"].notna()).sum()
    return f"Extracted the label from the text{whose} in {extracted} rows."


def test_the_notes_account_for_every_answer():
    answers = ["**tech**", "tech.", "The answer is tech", "tech", "tech or sports", "Sorry", "Sorry", None]
    with pytest.warns(confmat.ConfmatWarning, match="4 rows went unanswered"):
        cm = count(["tech"] * 8, answers, **READING)
    assert (cm.accuracy, cm.unanswered) == (0.5, 4)
    assert cm.notes[0] == "Extracted the label from the text in 3 rows."
    assert "(1 missing; 2 with no label found: 'Sorry'; 1 with several labels found: 'tech or sports')" in cm.notes[1]
    assert "extract=" not in cm.notes[1]


@pytest.mark.parametrize("source", ["lists", "pandas", "polars", "lazy", "duckdb", "csv", "jsonl", "parquet"])
def test_every_source_gives_the_matrix_of_the_labels(rows, source, write, need):
    rows.to_csv("rows.csv", index=False)
    rows.to_json("rows.jsonl", orient="records", lines=True)
    rows.to_parquet("rows.parquet")
    data = {
        "lists": lambda: rows.to_dict("list"),
        "pandas": lambda: rows,
        "polars": lambda: pl.read_parquet("rows.parquet"),
        "lazy": lambda: pl.scan_parquet("rows.parquet"),
        "duckdb": lambda: need("duckdb").read_parquet("rows.parquet"),
    }.get(source, lambda: f"rows.{source}")()
    cm = count("gold", "new", data=data, **READING)
    assert cm.matrix.tolist() == pd.crosstab(rows["gold"], rows["new_label"]).loc[LABELS, LABELS].to_numpy().tolist()
    assert note_for(rows) in cm.notes


@pytest.mark.parametrize("extras", [{}, {"weight": "w"}, {"cluster": "patient"}, {"by": "site"}, {"missing": "drop"}])
def test_statistics_are_those_of_the_labels(rows, extras):
    read = count("gold", "new", data=rows, **READING, **extras)
    plain = count("gold", "new_label", data=rows, labels=LABELS, **extras)
    for method in (None, "bootstrap"):
        found, expected = (cm.interval("mcc", method=method) for cm in (read, plain))
        assert (found.value, found.low, found.high) == pytest.approx((expected.value, expected.low, expected.high))
    assert read.confusions() == plain.confusions() and note_for(rows) in str(read)


def test_the_count_follows_the_rows_into_groups_merges_and_files(rows, write):
    whole = count("gold", "new", data=rows, by="site", **READING)
    parts = [part for _, part in rows.groupby("new_extracted")]  # in one part, nothing is extracted
    counted = [count("gold", "new", data=part, by="site", **READING) for part in parts]
    running = confmat.Accumulator(by="site", **READING)
    for part in (*parts[:1], parts[1][:9], parts[1][9:]):
        running = pickle.loads(pickle.dumps(running))
        running.update("gold", "new", data=part)
    whole.save("whole.json")
    for cm in (sum(counted), sum(counted[::-1]), running.result(), confmat.load("whole.json"), whole):
        assert cm == whole and note_for(rows) in cm.notes and note_for(rows) in cm.relabel(str.upper).notes
        assert all(note_for(part) in cm.groups[site].notes for site, part in rows.groupby("site"))
    assert note_for(pd.concat([rows, rows])) in (whole + confmat.load("whole.json")).notes
    assert (
        note_for(rows.loc[rows.index.repeat(rows["w"])])
        in count("gold", "new", data=rows, frequency="w", **READING).notes
    )


def test_both_models_of_a_comparison(rows, write):
    both = confmat.compare("gold", "old", "new", data=rows, **READING)
    plain = confmat.compare("gold", "old_label", "new_label", data=rows, labels=LABELS)
    assert both.difference("accuracy") == plain.difference("accuracy")
    parts = [confmat.compare("gold", "old", "new", data=part, **READING) for _, part in rows.groupby("old_extracted")]
    sum(parts).save("both.json")
    for found in (both, confmat.load("both.json")):
        expected = [note_for(rows, "old", " of the baseline"), note_for(rows, "new", " of the candidate")]
        assert [note for note in found.notes if "Extracted" in note] == expected
        assert note_for(rows, "old") in found.baseline.notes and note_for(rows) in found.candidate.notes


@pytest.mark.parametrize("extract", [True, r"is (\w+)"])
def test_the_rows_shown_are_the_rows_counted(rows, write, extract):
    rows.to_csv("rows.csv", index=False)
    dataset = Dataset("rows.csv")
    cm = count("gold", "new", data=dataset, labels=LABELS, extract=extract)
    behind = CountedFiles(dataset, Options.of(LABELS, extract=extract), cm._table, cm._grid.classes, None)
    given = rows["new_label"] if extract is True else rows["new_label"].mask(rows["new"] == "**tech**")
    for place, label in enumerate([*LABELS, "none"]):
        _, *shown = rows_in_cell(behind, (0, place))
        assert len(shown) == ((rows["gold"] == "tech") & (given.fillna("none") == label)).sum()


@pytest.mark.parametrize(
    ("actual", "answers"),
    [([4, 5, 4], ["I give it 4.", 5, "4.5"]), ([True, False, True], ["true!", "**False**", "untrue"])],
)
def test_labels_that_are_not_text(actual, answers, write):
    pd.DataFrame({"actual": actual, "predicted": answers}).to_csv("rows.csv", index=False)
    for cm in (
        count(actual, answers, labels=actual[:2], extract=True),
        count(data="rows.csv", labels=actual[:2], extract=True),
    ):
        assert (cm.labels, cm.matrix.tolist(), cm.unanswered) == (actual[:2], [[1, 0], [0, 1]], 1)


def test_an_answer_that_is_a_label_stays():
    cm = count(["tech", "tech"], np.array(["tech", "A: tech"]), labels=LABELS, extract=re.compile(r"a: (.*)", re.I))
    assert cm.accuracy == 1 and "Extracted the label from the text in 1 row." in cm.notes


def test_ignored_values_are_found_as_labels_are():
    cm = count(
        ["sure"] * 3, ["Not sure.", "Sure!", "unsure"], labels=["sure", "unsure"], ignore="not sure", extract=True
    )
    assert (cm.matrix.tolist(), cm.unanswered) == ([[1, 1], [0, 0]], 1) and "1 in ignore=" in cm.notes[1]


def test_rows_dropped_for_one_model_are_not_in_the_others_count():
    found = confmat.compare(["tech"] * 2, ["tech."] * 2, ["tech", "?"], missing="drop", **READING)
    assert "Extracted the label from the text of the baseline in 1 row." in found.notes


@pytest.mark.parametrize(("answer", "advised"), [("**Tech**", True), ("It is tech.", True), ("biotech", False)])
def test_unanswered_rows_point_to_it(answer, advised):
    assert ("extract=True" in count(["tech"], [answer], labels=LABELS).notes[0]) == advised


CM = count([0, 1], [0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count(["a"], ["a."], extract=True), "List them in labels="),
        (lambda: count(["a"], ["a."], extract="a"), "List them in labels="),
        (lambda: confmat.Accumulator(extract=True), "List them in labels="),
        (lambda: count(["tech."], ["tech"], **READING), "actual holds 'tech.'"),
        (lambda: count(["tech"], ["?"], missing="error", **READING), "1 row with no answer"),
        (lambda: count([0, 1], [0.2, 0.7], labels=[0, 1], extract=True), "scores"),
        (lambda: count(["a"], ["a"], labels=["a"], extract="(a"), "no regular expression: missing"),
        *(
            (lambda bad=bad: count(["a"], ["a"], labels=["a"], extract=bad), "takes True or a regular")
            for bad in ("", 1, b"a", re.compile(b"a"), str.lower)
        ),
        (lambda: confmat.compare(CM, CM, extract=True), "extract= does not apply"),
        (lambda: confmat.sweep([0, 1], [0.1, 0.9], extract=True), "neither scores nor tags"),
        (lambda: confmat.compare_scores([0, 1], [0, 1], [0, 1], extract=True), "neither scores nor tags"),
        (lambda: confmat.count_multilabel([{"a"}], ["a."], labels=["a"], extract=True), "neither scores nor tags"),
        (lambda: confmat.Accumulator().update(["a"], ["a"], extract=True), "Accumulator itself"),
    ],
)
def test_refusals(call, message):
    with raises(ConfmatError, match=message):
        call()


def test_the_saved_column(write):
    count(["tech"] * 3, ["tech", "tech.", "Tech!"], **READING).save("run.json")
    with open("run.json") as file:
        table = json.load(file)["table"]
    column = table["columns"][-1]
    assert (column["role"], column["name"]) == ("extracted", "predicted")
    assert {column["values"][code]: rows for code, rows in zip(column["codes"], table["rows"])} == {False: 1, True: 2}
