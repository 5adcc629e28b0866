"""Real engines, on loopback, give the table that arrays give."""

import os
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import raises

import confmat
from confmat import ConfmatError

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
BIG = 2**53 + 1
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # these jobs are too short to repay Java's full compiler
SPARK_SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraJavaOptions": QUICK_START,
    "spark.executor.extraJavaOptions": QUICK_START,
}


TABLE = pa.table(
    {
        "a.b c": [BIG, BIG - 1, None, BIG, BIG - 1, BIG] * 500,
        'say "x`': [BIG, BIG, BIG, None, BIG - 1, BIG - 1] * 500,
        "rows": ["x", "y", None, "x", "x", "y"] * 500,
        "c0": [1.0, np.nan, 0, None, 1, 0] * 500,
        "flag": [True, False, True, True, False, False] * 500,
        "w": pa.array([0.1, 1e4, 3, 0.7, 0.3, 0] * 500, pa.float32()),
        "times": pa.array([2**31 - 1, 2, 0, 1, 5, 7] * 500, pa.int32()),
        "score": [0.29, np.nan, 0.5, None, -0.5, 0.999] * 500,
        "other": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6] * 500,
        "tags": ["a|b", "", "b", None, "a", "b|c"] * 500,
    }
)


CALLS = {
    "count": lambda data: confmat.count("a.b c", 'say "x`', data=data, weight="w", by=["rows", "flag"]),
    "frequency": lambda data: confmat.count("flag", "c0", data=data, frequency="times", weight="w"),
    "compare": lambda data: confmat.compare("flag", "c0", "flag", data=data),
    "tags": lambda data: confmat.count_multilabel("tags", "rows", data=data),
    "columns of tags": lambda data: confmat.count_multilabel(["flag", "c0"], ["c0", "flag"], data=data),
    "sweep": lambda data: confmat.sweep("a.b c", "score", data=data, positive=BIG, amount="other", weight="w"),
    "bins": lambda data: confmat.sweep("flag", "score", data=data, bins=100, by="rows"),
    "clusters": lambda data: confmat.count("a.b c", "a.b c", data=data, cluster=["a.b c", "other"], by="other"),
    "clusters of scores": lambda data: confmat.sweep("flag", "score", data=data, bins=10, cluster="times"),
}


@pytest.fixture(scope="module", params=["duckdb", "polars", "dask", "spark"])
def lazy(request, need):
    if request.param == "duckdb":
        yield duckdb.from_arrow(TABLE)
    elif request.param == "polars":
        yield pl.from_arrow(TABLE).lazy()
    elif request.param == "dask":
        distributed, frames = need("distributed"), need("dask.dataframe")
        with (
            distributed.LocalCluster(
                n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            ) as cluster,
            distributed.Client(cluster),
        ):
            yield frames.from_pandas(TABLE.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get), npartitions=3)
    else:
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        builder = need("pyspark.sql").SparkSession.builder.master("local-cluster[2,1,1024]")
        os.environ.setdefault("SPARK_HOME", os.path.dirname(need("pyspark").__file__))
        spark = builder.config(map=SPARK_SETTINGS).getOrCreate()
        yield spark.createDataFrame(TABLE).repartition(3)
        spark.stop()


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_an_engine_equals_arrays(lazy, call):
    assert call(lazy) == call(TABLE)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"weight": "c0"}, "missing value"),
        ({"frequency": "other"}, "whole"),
        ({"weight": "rows"}, "numbers"),
        ({"by": "nowhere"}, "no column"),
        ({"cluster": "rows"}, "missing in 500 rows"),
        ({"cluster": "a.b c"}, "missing in 500 rows"),
    ],
)
def test_bad_columns(lazy, keywords, message):
    with raises(ConfmatError, match=message):
        confmat.count("flag", "flag", data=lazy, **keywords)


@pytest.mark.parametrize("lazy", ["spark"], indirect=True)
def test_sparks_vectors_and_its_own_files(lazy, tmp_path):
    from pyspark.ml.linalg import Vectors

    rows = [(0, Vectors.dense([0.75, 0.25]), 'say "a, b"'), (1, Vectors.sparse(2, {1: 1.0}), '15"')]
    frame = lazy.sparkSession.createDataFrame(rows, ["label", "probability", "text"]).coalesce(1)
    frame.write.parquet(str(tmp_path / "parquet"))
    frame.select("label", "text").write.csv(str(tmp_path / "csv"), header=True)
    for data in (frame, tmp_path / "parquet"):
        assert confmat.sweep(data=data, positive=1) == confmat.sweep([0, 1], [0.25, 1.0])
    assert confmat.count("text", "text", data=tmp_path / "csv" / "*.csv").labels == ['15"', 'say "a, b"']


def test_lists_of_tags_and_ordered_categories():
    grades = pl.Enum(["low", "mid", "high"])
    frame = pl.DataFrame({"tags": [["a", "b"], [], None], "grade": pl.Series(["high", "low", "low"], dtype=grades)})
    for data in (frame.lazy(), duckdb.from_arrow(frame.select("tags").to_arrow())):
        assert confmat.count_multilabel("tags", "tags", data=data) == confmat.count_multilabel(
            frame["tags"], frame["tags"]
        )
    assert confmat.count("grade", "grade", data=frame.lazy()).labels == ["low", "mid", "high"]
