"""One shape of input is never taken for another, and ordinary ones are all read."""

import csv
import json
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image
from pyarrow import parquet
from pytest import raises

import confmat
from confmat import Accumulator, ConfmatError, count, count_multilabel, from_matrix, sweep

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
MASKS = np.random.default_rng(0).integers(0, 2, (2, 5, 8, 9))


@pytest.mark.parametrize(
    ("arguments", "right", "rows"),
    [
        ("eval long_counts.csv", 60, 75),
        ("eval long_counts.csv --frequency none", 2, 4),
        ("matrix long_counts.csv", 60, 75),
        ("eval pred.npy --truth true.npy", 3, 4),
        ("eval plural_names.csv", 3, 4),
        ("eval object_of_lists.json", 3, 4),
        ("eval batch.jsonl --predicted response.choices.0.message.content", 2, 3),
        ("eval batch.jsonl --predicted response.choices[-1].message.content", 2, 3),
        ("matrix titled_numpy.txt", 60, 75),
        ("matrix caret_printout.txt", 60, 75),
        ("matrix metrics_below.csv", 60, 75),
        ("matrix real_prefix.csv", 60, 75),
    ],
)
def test_files_that_people_bring(run, cases, arguments, right, rows):
    found = run(*arguments.split(), "--json").json
    assert (found["metrics"]["accuracy"]["value"], found["n"]) == (pytest.approx(right / rows), rows)


@pytest.mark.parametrize("name", ["corner_name.csv", "caret_printout.txt", "long_counts.csv"])
def test_rows_that_are_predicted(run, cases, name):
    assert run("matrix", name, "--json").json["metrics"]["recall"]["value"] == 0.8


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("matrix four_runs.csv", "--tp"),
        ("matrix four_cells.csv", "--tp"),
        ("eval prefixed_labels.csv", "coded differently"),
        ("eval indicator_lists.jsonl", "--multilabel"),
        ("sweep sweep_hint.csv", "--actual and --score"),
    ],
)
def test_files_that_are_refused(run, cases, arguments, advice):
    outcome = run(*arguments.split())
    assert outcome.status == 2 and advice in outcome.err


def test_joined_tags_get_a_hint(run, cases, write):
    assert "--multilabel" in run("eval", "joined_tags.csv").out + run("eval", "joined_tags.csv", "--json").err
    assert "multilabel" not in run("eval", write('actual,pred\n"tench, Tinca tinca",cat\ncat,cat\n')).out


@pytest.mark.parametrize("spell", [json.dumps, str, np.array, tuple, lambda row: "|".join(map(str, row))])
def test_lists_of_zeros_and_ones(cases, spell):
    sides = {"actual": [[1, 0, 0], [0, 1, 0]], "predicted": [[0, 1, 0], [0, 0, 1]]}
    expected = count_multilabel(*map(np.array, sides.values()))
    assert (expected.labels, expected.metric("micro_f1")) == ([0, 1, 2], 0)
    pd.DataFrame({name: list(map(spell, rows)) for name, rows in sides.items()}).to_csv("rows.csv")
    assert count_multilabel(data="indicator_lists.jsonl") == count_multilabel(data="rows.csv") == expected
    with_gap = count_multilabel([*sides["actual"], None], [*sides["predicted"], [1, 1, 1]])
    assert (with_gap.labels, with_gap.skipped) == ([0, 1, 2], 1)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("[1 2]", [1, 2]),
        ("[1. 2.]", [1, 2]),
        ("['a, b', 'c']", ["a, b", "c"]),
        ("['a b'\n 'c']", ["a b", "c"]),
        ("[np.str_('a'), np.str_('b')]", ["a", "b"]),
        ("[np.int64(1), np.int64(2)]", [1, 2]),
        ("array([1, 2])", [1, 2]),
        ("{0, 1}", [0, 1]),
        ("('a',)", ["a"]),
        ("[big cat, dog]", ["big cat", "dog"]),
        ("[red]|[blue]", ["[blue]", "[red]"]),
        ("set()", []),
    ],
)
def test_lists_as_programs_print_them(write, text, tags):
    pd.DataFrame({"actual": [text], "predicted": [text]}).to_csv("rows.csv")
    assert count_multilabel(data="rows.csv").labels == count_multilabel([text], [text]).labels == tags


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["[1 2 ... 8 9]"], "shortened"),
        (['[{"tag": "a"}]'], "one label"),
        (["cat dog", "cat", "dog"], "tag_separator"),
        (["[1, 0, 0]", "[0, 1]"], "lengths"),
    ],
)
def test_doubtful_lists(cells, message):
    with raises(ConfmatError, match=message):
        count_multilabel(cells, cells)


def test_counts_in_long_form():
    rows = pd.DataFrame({"site": list("xxxyyyy"), "actual": [0, 0, 1, 0, 1, 1, 1], "predicted": [0, 0, 1, 0, 1, 1, 0]})
    cells = rows[["actual", "predicted"]].value_counts().reset_index()
    for data in (cells, pl.from_pandas(cells).lazy(), duckdb.from_df(cells), pa.table(cells)):
        assert count(data=data) == count(data=rows)
    by_site = rows.value_counts().reset_index()
    assert count(data=by_site, by="site") == count(data=rows, by="site")
    with raises(ConfmatError, match=r'frequency="count".*frequency=False'):
        count(data=by_site)
    assert count(data=rows.assign(count=range(7), size=range(7))).n == 7
    assert sweep(score="predicted", data=cells) == sweep(score="predicted", data=rows)
    scored = {"id": range(50), "actual": [0, 1] * 25, "score": np.linspace(0, 1, 50), "count": range(50)}
    assert sweep(data=scored).n == 50


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_one_hot_masks(axis):
    one_hot = [np.moveaxis(np.eye(2, dtype=int)[mask], -1, axis) for mask in MASKS]
    for call in (count, Accumulator().update, lambda actual, _: sweep(actual, actual / 2, positive=1)):
        with raises(ConfmatError, match=f"argmax.axis={axis % 4}"):
            call(*one_hot)
    assert count(*(mask.argmax(axis) for mask in one_hot)) == count(*MASKS)


@pytest.mark.parametrize("colours", [[[0, 0, 0], [128, 64, 0]], [[0, 0, 0, 255], [1, 1, 1, 255]]])
@pytest.mark.parametrize("part", [np.s_[0], np.s_[:], np.s_[0, :2, :2]])
def test_colour_masks(colours, part):
    actual, predicted = (np.array(colours, "uint8")[mask[part]] for mask in MASKS)
    with raises(ConfmatError, match="colour"):
        count(actual, predicted)
    numbered = [mask[..., :3].astype(int) @ [65536, 256, 1] for mask in (actual, predicted)]
    assert count(*numbered).accuracy == (MASKS[0][part] == MASKS[1][part]).mean()


@pytest.mark.parametrize("mode", ["1", "L", "P"])
def test_images(tmp_path, mode):
    for name, mask in zip("ab", MASKS[:, 0]):
        Image.fromarray(mask.astype(bool) if mode == "1" else mask.astype("uint8")).convert(mode).save(
            tmp_path / f"{name}.png"
        )
    with Image.open(tmp_path / "a.png") as actual, Image.open(tmp_path / "b.png") as predicted:
        arrays, expected = (np.asarray(actual), np.asarray(predicted)), count(*MASKS[:, 0]).matrix
        for sides in ((actual, predicted), arrays, ([actual], [predicted])):
            assert (count(*sides).matrix == expected).all()
        assert count_multilabel(*arrays) == count_multilabel(*MASKS[:, 0])


def test_a_crosstab_the_other_way_round():
    rows = pd.DataFrame({"y_true": [0, 0, 1, 1, 1], "y_pred": [0, 1, 1, 0, 0]})
    turned = pd.crosstab(rows.y_pred, rows.y_true)
    assert from_matrix(turned) == from_matrix(turned.T) == from_matrix(turned.rename_axis(None)) == count(data=rows)
    assert from_matrix(turned, rows_are="actual").recall == count(data=rows).precision


def test_a_dict_of_dicts():
    assert from_matrix({"a": {"a": 3, "b": 1}, "b": {"b": 5, "a": 2}}).matrix.tolist() == [[3, 1], [2, 5]]
    assert from_matrix({1: {1: 3}, 2: {1: 2, 2: 5}}).matrix.tolist() == [[3, 0], [2, 5]]


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ([0, 1, 1], [-1, 1, 1]),
        ([0, 1, 2] * 9, [1, 2, 3] * 9),
        (["no", "yes"], ["N", "Y"]),
        (["cat", "dog"], ["Cat", "Dog"]),
    ],
)
def test_sides_that_are_coded_differently(actual, predicted):
    running = Accumulator()
    running.update(actual, predicted)
    for call in (lambda: count(actual, predicted), lambda: confmat.compare(actual, actual, predicted), running.result):
        with raises(ConfmatError, match=r"coded differently.*labels="):
            call()
    assert count(actual, predicted, labels=sorted({*actual, *predicted})).n == len(actual)


@pytest.mark.parametrize("spelling", ["{}", "class_{}"])
def test_text_with_numbers_in_it_has_two_orders(spelling):
    labels = list(map(spelling.format, range(12)))
    with raises(ConfmatError, match="labels="):
        sweep(labels, np.eye(12))
    assert sweep(labels, np.eye(12), labels=labels).metric("roc_auc") == pytest.approx(1)
    assert sweep(labels[:10], np.eye(10)).metric("roc_auc") == pytest.approx(1)


SCORES = [[0.7, 0.3, 0.0], [0.0, 0.4, 0.6], None, [0.0, 1.0, 0.0]]


@pytest.fixture
def class_scores():
    return sweep([0, 1, 2, 2], [row or [np.nan] * 3 for row in SCORES])


def test_a_list_of_scores_in_each_row(write, class_scores):
    table = pa.table({"actual": [0, 1, 2, 2], "score": SCORES})
    parquet.write_table(table, "rows.parquet")
    table.to_pandas().to_csv("rows.csv")
    pl.from_arrow(table).write_ndjson("rows.jsonl")
    dense = [row and {"type": 1, "size": None, "indices": None, "values": row} for row in SCORES]
    dense[-1] = {"type": 0, "size": 3, "indices": [1], "values": [1.0]}
    parquet.write_table(table.set_column(1, "score", pa.array(dense)), "mllib.parquet")
    frames = [table, table.to_pandas(), pl.from_arrow(table)]
    for data in (*frames, "rows.parquet", "rows.csv", "rows.jsonl", "mllib.parquet"):
        assert sweep(data=data) == class_scores
    for data in (pl.from_arrow(table).lazy(), duckdb.from_arrow(table)):
        assert sweep(data=data).top_class == class_scores.top_class
    assert sweep("actual", "score.1", data="rows.parquet", positive=1).thresholds.tolist() == [1, 0.4, 0.3]


def test_numpy_files(run, write, class_scores):
    np.save("true.npy", [0, 1, 2, 2])
    np.save("scores.npy", np.asfortranarray([row or [np.nan] * 3 for row in SCORES]))
    assert sweep(data="scores.npy", truth="true.npy") == class_scores
    for name, masks in zip(("a.npy", "b.npy"), MASKS):
        np.save(name, masks[0])
    assert count_multilabel(data="b.npy", truth="a.npy") == count_multilabel(*MASKS[:, 0])
    np.save("matrix.npy", [[3, 1], [2, 5]])
    assert run("matrix", "matrix.npy", "--json").json["n"] == 11
    np.save("objects.npy", np.array(["a", "b"], object))
    assert "astype(str)" in run("eval", "objects.npy", "--truth", "true.npy").err


def test_quotes_as_spark_writes_them(write):
    rows = 'actual,predicted,text\n"15\\"","15\\"","say \\"a, b\\" now"\nc,c,"\\"x\\""\n'
    assert count(data=write(rows)).labels == ['15"', "c"]
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [["actual", "predicted"], ["C:\\", 'a\\"b'], ["C:\\", "C:\\"]]
        )
    assert count(data="rows.csv").labels == ["C:\\", 'a\\"b']


@pytest.mark.parametrize("name", ["collect", "column_names", "columns", "name"])
def test_a_column_named_as_a_method(name):
    assert count(data=pd.DataFrame({"actual": [0, 1], "predicted": [1, 1], name: ["x", "y"]})).accuracy == 0.5


@pytest.mark.filterwarnings("ignore:Sparse")
def test_sparse_tensors(need):
    tensors = [need("torch").tensor(masks[0]) for masks in MASKS]
    for sparse in ([each.to_sparse_csr() for each in tensors], [each.to_sparse_csc() for each in tensors]):
        assert count_multilabel(*sparse) == count_multilabel(*MASKS[:, 0])


def test_a_hidden_sheet(write):
    book = openpyxl.Workbook()
    for sheet, row in ((book.active, [1, 1]), (book.create_sheet("old"), [1, 0])):
        sheet.append(["actual", "predicted"])
        sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save("book.xlsx")
    assert (count(data="book.xlsx").accuracy, count(data="book.xlsx", sheet="old").accuracy) == (1, 0)


@pytest.mark.parametrize("actual", [[0, 1, 2], np.eye(3, dtype=int)])
@pytest.mark.parametrize("predicted", [np.eye(3, dtype=int), np.eye(3).tolist(), np.full((3, 3), 1 / 3)])
def test_rows_of_classes_are_not_labels(actual, predicted):
    with raises(ConfmatError, match=r"argmax.*count_multilabel"):
        count(actual, predicted)
