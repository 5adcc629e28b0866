"""Labels and scores arrive as they were given, from any file or engine."""

import json
import math
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet
from pytest import raises

import confmat
from confmat import ConfmatError, count, count_multilabel, sweep

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def sizes(cm):
    return {key: group.n for key, group in cm.groups.items()}


def test_codes_keep_their_zeros(cases):
    codes = pd.read_csv("codes.csv", dtype=str)
    codes.to_parquet("codes.parquet")
    codes.to_json("codes.jsonl", orient="records", lines=True)
    for path in ("codes.csv", "codes.parquet", "codes.jsonl"):
        assert (count(data=path).accuracy, count(data=path).labels) == (0.5, ["250.1", "250.10", "401"])
    assert count(data="codes.csv", labels=["250.1", "250.10", "401"], positive="250.10").recall == 0.5


def test_numbers_stay_numbers(write):
    assert count(data=write("actual,predicted\n1,1.0\n250.1,250.10\n250.10,250.10\n")).accuracy == 2 / 3
    assert count(data=write("actual,predicted\n0.50,0.50\n1.25,1.00\n1.00,1.25\n")).labels == [0.5, 1, 1.25]
    with raises(ConfmatError, match="sweep"):
        count(data=write("actual,predicted\n0,0.50\n1,0.725\n"))


def test_two_spellings_on_two_sides(write):
    path = write("actual,predicted\n0.5,0.50\n1.5,1.50\n")
    with raises(ConfmatError, match=r"'0.5' and another '0.50'.*labels="):
        count(data=path)
    assert count(data=path, labels=[0.5, 1.5]).accuracy == 1
    assert count(data=path, labels=["0.5", "0.50", "1.5", "1.50"]).accuracy == 0


def test_versions_as_groups_filters_and_tags(write):
    path = write("actual,predicted,version,rate\n1,1,3.1,0.10\n1,0,3.10,0.25\n0,0,3.10,0.25\n")
    assert sizes(count(data=path, by="version")) == {"3.1": 1, "3.10": 2}
    assert [count(data=path, where={"version": each}).n for each in ("3.1", "3.10")] == [1, 2]
    with raises(ConfmatError, match=r"holds '0.10', '0.25'"):
        count(data=path, where={"rate": [0.1, 0.25]})
    assert count_multilabel(data=write("actual,predicted\n3.1|3.10,3.10\n")).labels == ["3.1", "3.10"]


@pytest.mark.parametrize(
    "content",
    ["actual\tpredicted\n1,2\t1\n2,3\t2\n", "actual;predicted\n1,2;1\n2,3;2\n", "actual,predicted\n1 2,1\n2 3,2\n"],
)
def test_tags_that_are_numbers(cases, write, content):
    assert count_multilabel(data=write(content)) == count_multilabel(data="numeric_tags.tsv")
    assert count_multilabel(data="numeric_tags.tsv") == count_multilabel([{1, 2}, {2, 3}], [{1}, {2}])


def test_nan_in_json_is_missing(write):
    rows = [("a", "a", "x"), (math.nan, "a", "x"), ("b", math.nan, math.nan), ("NaN", "NaN", "x")]
    path = write("\n".join(json.dumps(dict(zip(("actual", "pred", "site"), row))) for row in rows), "rows.jsonl")
    cm = count(data=path, by="site")
    assert (cm.labels, cm.skipped, cm.unanswered, sizes(cm)) == (["NaN", "a", "b"], 1, 1, {"x": 2, None: 1})


@pytest.mark.parametrize("first", ["NA,1\nNA,NA\n", "NA,NA\n", "1,NA\nNA,2\n"])
@pytest.mark.parametrize("second", ["1,1\n2,1\n", "1,1\nother,NA\n"])
def test_whether_na_is_a_class_depends_on_all_the_shards(write, first, second):
    shards = [count(data=write("actual,predicted\n" + rows)) for rows in (first, second)]
    shards[0].save("first.json")
    whole = count(data=write("actual,predicted\n" + first + second))
    assert shards[0] + shards[1] == confmat.load("first.json") + shards[1] == whole
    assert ("NA" in whole.labels) == ("other" in second)


def test_na_among_numbered_groups_and_as_a_declared_class(write):
    path = write("actual,predicted,fold\n1,1,1\nNA,NA,NA\n0,1,10\n1,1,2\n0,0,NA\n")
    assert sizes(count(data=path, by="fold")) == {1: 1, 2: 1, 10: 1, None: 1}
    assert count(data=path, labels=["0", "1", "NA"]).n == 5


@pytest.mark.parametrize("ordered", [False, True])
def test_dask_categoricals(need, ordered):
    kind = pd.CategoricalDtype([10, 2, 1, 7], ordered)
    frame = pd.DataFrame({"actual": [1, 10, 2, None], "predicted": [1, 2, 2, 10], "site": [2, 10, None, 1]}, dtype=kind)
    lazy = need("dask.dataframe").from_pandas(frame, npartitions=2)
    assert count(data=lazy, by="site") == count(data=frame, by="site")
    assert count(data=lazy).labels == ([10, 2, 1, 7] if ordered else [1, 2, 10])


@pytest.mark.parametrize("kind", ["HUGEINT", "UHUGEINT", "DECIMAL(38, 0)", "UBIGINT"])
def test_wide_integers_in_duckdb(kind):
    rows = duckdb.sql(
        f"SELECT a::{kind} AS actual, b::{kind} AS predicted FROM (VALUES ({2**53 + 1}, {2**53}), (NULL, 1)) t(a, b)"
    )
    assert count(data=rows).labels == [2**53, 2**53 + 1]


def test_wide_integers_in_polars():
    frame = pl.DataFrame(
        {"actual": [2**70 + 1], "predicted": [2**70]}, schema=dict.fromkeys(["actual", "predicted"], pl.Int128)
    )
    assert count(data=frame).labels == count(data=frame.lazy()).labels == [2**70, 2**70 + 1]


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["café".encode(), b"tea"]),
        pa.array([0.1, 0.2], pa.float32()),
        pa.array([Decimal("1.50"), Decimal("2.00")]),
        pa.array([2**64 - 1, 2**64 - 2], pa.uint64()),
        pa.array(np.array(["2026-01-01T10:00", "2026-01-02"], "datetime64[us]")),
        pa.DictionaryArray.from_arrays([1, 0], ["low", "high", "unseen"], ordered=True).slice(0, 2),
    ],
    ids=lambda column: str(column.type),
)
def test_types_in_parquet(tmp_path, column):
    table = pa.table({"actual": column, "predicted": column})
    parquet.write_table(table, tmp_path / "rows.parquet")
    assert count(data=tmp_path / "rows.parquet") == count(data=table)
    assert count(data=table.to_pandas(types_mapper=pd.ArrowDtype)).n == 2


def test_bytes_and_orders_as_given():
    assert count(data=duckdb.sql("SELECT encode('café') AS actual, encode('café') AS predicted")).labels == ["café"]
    grades = pa.DictionaryArray.from_arrays([2, 0, 1], ["low", "mid", "high"], ordered=True)
    series = pd.Series(pd.arrays.ArrowExtensionArray(grades))
    assert count(series, series).labels == ["low", "mid", "high"]


@pytest.mark.parametrize("bins", [10, 100, (7, -0.35, 1.4)])
@pytest.mark.parametrize("engine", [lambda table: pl.from_arrow(table).lazy(), duckdb.from_arrow])
def test_scores_on_the_edges_of_bins(engine, bins):
    edges = np.arange(-50, 151) / 100
    scores = np.concatenate([edges, np.nextafter(edges, -9), np.nextafter(edges, 9), [np.inf, -np.inf]])
    table = pa.table({"actual": np.arange(len(scores)) % 2, "score": scores})
    assert sweep(data=engine(table), bins=bins) == sweep(data=table, bins=bins)
    assert sweep(data=engine(pa.table({"actual": [1, 0], "score": [0.7, 0.1]})), bins=10).at(0.7).tp == 1


def test_merged_cells(write):
    book = openpyxl.Workbook()
    for row in [["Results"], ["site", "actual", "predicted"], ["x", 1, 1], [None, None, 0], ["y", 0], [None, 0, 1]]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A4", "A5:A6", "B3:B4", "B5:C5"):
        book.active.merge_cells(cells)
    book.save("book.xlsx")
    assert count(data="book.xlsx", by="site") == count([1, 1, 0, 0], [1, 0, 0, 1], by=list("xxyy"))


def test_two_roles_do_not_fall_on_one_column(write):
    path = write("label,other,t_a,t_b\n1,0,1,0\n0,0,0,1\n")
    for call in (
        lambda: count("label", "Label", data=path),
        lambda: count(predicted="label", data=path),
        lambda: count("label", 1, data=path),
        lambda: count_multilabel("t_*", "*_*", data=pd.read_csv(path)),
        lambda: confmat.compare(None, "label", "other", data=path),
        lambda: confmat.compare(None, "label", "label", data=path, candidate_data=path),
    ):
        with raises(ConfmatError, match="would be both"):
            call()
    assert count("label", "label", data=path).accuracy == 1


def test_names_that_differ_only_in_case_are_two_columns(write):
    frame = pl.DataFrame({"label": [0, 1], "Label": [1, 1]})
    frame.write_parquet("rows.parquet")
    frame.write_ndjson("rows.jsonl")
    relation = duckdb.sql("SELECT * FROM (VALUES (0, 1), (1, 1))").select('col0 AS label, col1 AS "Label"')
    for data in ("rows.parquet", "rows.jsonl", write(frame.write_csv()), frame.lazy(), relation):
        assert count("label", "Label", data=data).accuracy == 0.5
    assert count(1, 2, data=write("label,label\n0,1\n1,1\n")).accuracy == 0.5
