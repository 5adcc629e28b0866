"""Every layout of many models' answers gives the same leaderboard, and every id is accounted for."""

import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx, raises, warns

from confmat import ConfmatError, ConfmatWarning, rank

from helpers import guessed, noted

RNG = np.random.default_rng(3)
NAMES, CLASSES = ["forest", "net", "svm"], np.array(["ant", "bee", "cat"])
CODES = RNG.integers(3, size=120)
WIDE = pd.DataFrame(
    {
        "id": [f"r{place}" for place in range(120)],
        "gold": CLASSES[CODES],
        "fold": np.arange(120) % 4,
        "patient": np.arange(120) // 3,
        "w": RNG.integers(1, 4, 120) / 2,
        **{name: CLASSES[guessed(RNG, CODES, skill, 3)] for name, skill in zip(NAMES, (0.5, 0.9, 0.7))},
    }
)
SHARED = ["id", "gold", "fold", "patient", "w"]
LONG = WIDE.melt(SHARED, NAMES, "arm", "pred").sample(frac=1, random_state=0)
KEYS = {"by": "fold", "cluster": "patient", "weight": "w"}
EXPECTED = rank(WIDE["gold"], {name: WIDE[name] for name in NAMES}, **{role: WIDE[name] for role, name in KEYS.items()})


def write_each(long=LONG, columns=(*SHARED, "pred")):
    for name, rows in long.groupby("arm"):
        rows[list(columns)].to_csv(f"{name}.csv", index=False)
    return [f"{name}.csv" for name in NAMES]


@pytest.mark.parametrize(
    "source", [pd.DataFrame, pl.from_pandas, lambda rows: pl.from_pandas(rows).lazy(), duckdb.from_df]
)
def test_frames_and_engines(source):
    assert rank("gold", NAMES, data=source(WIDE), **KEYS) == EXPECTED
    assert rank("gold", dict(zip(NAMES, NAMES)), data=source(WIDE), **KEYS) == EXPECTED
    assert rank(data=source(LONG), model="arm", id="id", **KEYS) == EXPECTED
    with raises(ConfmatError, match="repeats 1 id"):
        rank(data=source(pd.concat([LONG, LONG[:1]])), model="arm", id="id")


def test_arrays():
    keys = {role: WIDE[name] for role, name in KEYS.items()}
    assert rank(WIDE["gold"], WIDE[NAMES], **keys) == EXPECTED
    assert rank("gold", NAMES, data=WIDE[["gold", *NAMES]].to_dict("list")).order == EXPECTED.order
    keys = {role: LONG[name].to_numpy() for role, name in {**KEYS, "model": "arm", "id": "id"}.items()}
    assert rank(LONG["gold"].tolist(), LONG["pred"].tolist(), **keys) == EXPECTED
    assert rank(iter([0, 1, 1]), {"a": iter([0.2, 0.4, 0.9]), "b": iter([0.5, 0.4, 0.9])}).order == ["a", "b"]


def test_wide_and_long_files(write):
    WIDE.to_csv("wide.csv", index=False)
    LONG.to_json("long.jsonl", orient="records", lines=True)
    LONG.to_parquet("runs", partition_cols=["arm"])
    WIDE[SHARED].to_csv("truth.csv", index=False)
    LONG[["id", "arm", "pred"]].to_csv("answers.csv", index=False)
    assert rank("gold", NAMES, data="wide.csv", **KEYS) == EXPECTED
    for files in ({"data": "long.jsonl"}, {"data": "runs"}, {"data": "answers.csv", "truth": "truth.csv"}):
        assert rank(model="arm", id="id", **files, **KEYS) == EXPECTED
    assert rank(data="long.jsonl", model="arm", id="id", where={"arm": ["svm", "net"]}).order == ["net", "svm"]


def test_files_whose_columns_have_no_names(write):
    WIDE[["gold", *NAMES]].to_csv("wide.csv", header=False, index=False)
    assert rank(1, [2, 3, 4], data="wide.csv", header=False).order == ["3", "4", "2"]
    np.save("truth.npy", CODES)
    for name, skill in (("weak", 0.1), ("strong", 2)):
        np.save(f"{name}.npy", np.random.default_rng(0).normal(skill * np.eye(3)[CODES]))
    assert rank(data=["weak.npy", "strong.npy"], truth="truth.npy", metric="roc_auc").leaders == ["strong"]


def test_a_file_each(write):
    paths = write_each()
    for data in (paths, "*.csv", dict(zip(NAMES, map(Path, paths)))):
        assert rank(data=data, id="id", **KEYS) == EXPECTED
    write_each(LONG.sort_values("id"))
    assert rank(data=paths, **KEYS) == EXPECTED and noted(rank(data=paths), "by position")


def test_a_file_each_with_the_actuals_in_only_one(write):
    paths = write_each(columns=["id", "pred"])
    WIDE[SHARED].to_csv("truth.csv", index=False)
    assert rank(data=paths, truth="truth.csv", id="id", **KEYS) == EXPECTED
    WIDE[[*SHARED, "forest"]].rename(columns={"forest": "pred"}).to_csv("forest.csv", index=False)
    assert rank(data=paths, id="id", **KEYS) == EXPECTED


def test_files_with_one_name_go_by_their_folders(write, run):
    for name, path in zip(NAMES, write_each()):
        Path("runs", name).mkdir(parents=True)
        Path(path).rename(Path("runs", name, "test.csv"))
    assert run("rank", "runs/*/test.csv", "--id", "id", "--json").json["order"] == ["net", "svm", "forest"]
    assert "given twice" in run("rank", "runs/net/test.csv", "runs/net/test.csv").err


@pytest.mark.parametrize("id", ["id", None])
def test_a_file_in_the_middle_must_agree_on_the_actuals(write, id):
    long = LONG.sort_values("id")
    paths = write_each(long.assign(gold=long["gold"].mask((long["arm"] == "net") & (long["id"] == "r7"), "dog")))
    with raises(ConfmatError, match=r"disagree on the actual.*'dog'"):
        rank(data=paths, id=id)


@given(st.sets(st.integers(0, len(LONG) - 1), max_size=100))
@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
def test_ids_that_some_models_lack(lost):
    long = LONG.drop(index=list(lost))
    wide = long.pivot(index=["id", "gold"], columns="arm", values="pred").reset_index()
    board, common = (rank(data=long, model="arm", id="id", missing=how) for how in ("unanswered", "drop"))
    assert (board.n, common.n, common.skipped) == (len(wide), len(wide.dropna()), len(wide) - len(wide.dropna()))
    for name in NAMES:
        assert board[name].unanswered == wide[name].isna().sum()
        assert board[name].accuracy == approx((wide[name] == wide["gold"]).mean())
        assert common[name].accuracy == approx((wide.dropna()[name] == wide.dropna()["gold"]).mean())


def test_files_that_lack_ids(write):
    paths = write_each(LONG[(LONG["arm"] != "forest") | (LONG["id"] >= "r2")])
    lacking = int((WIDE["id"] < "r2").sum())
    with warns(ConfmatWarning, match=f"{lacking} rows went unanswered by the model 'forest'"):
        board = rank(data=paths, id="id", **KEYS)
    assert board.n == 120 and board["svm"] == EXPECTED["svm"] and noted(board, f"'forest' lacks {lacking}")
    with raises(ConfmatError, match="forbids"):
        rank(data=paths, id="id", missing="error")


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
def test_ids_that_only_one_side_of_the_truth_has(write):
    WIDE[SHARED][2:].to_csv("truth.csv", index=False)
    LONG[LONG["id"] != "r9"][["id", "arm", "pred"]].to_csv("answers.csv", index=False)
    board = rank(data="answers.csv", truth="truth.csv", model="arm", id="id", by="fold")
    assert (board.n, board.skipped, [board[name].unanswered for name in NAMES]) == (118, 2, [1, 1, 1])


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
def test_scores_in_each_layout(write, run):
    scores = {name: RNG.dirichlet([1, 1, 1], 120) for name in NAMES}
    columns = [f"p_{label}" for label in CLASSES]
    parts = [WIDE[SHARED].assign(arm=name, **dict(zip(columns, own.T))) for name, own in scores.items()]
    long = pd.concat(parts)
    long.to_csv("long.csv", index=False)
    for name, part, order in zip(NAMES, parts, (columns, columns[::-1], columns)):
        part[["id", "gold", *order]].to_csv(f"{name}.csv", index=False)
    paths, expected = [f"{name}.csv" for name in NAMES], rank(WIDE["gold"], score=scores).table()["value"]
    for layout in ({"data": long, "model": "arm", "id": "id"}, {"data": "long.csv", "model": "arm", "id": "id"}):
        assert rank(score="p_*", **layout).table()["value"] == approx(expected)
    for joining in ({"id": "id"}, {}):
        assert rank(score="p_*", data=paths, **joining).table()["value"] == approx(expected)
    one = rank(score="p_ant", positive="ant", data=long[5:], model="arm", id="id")
    assert (one.n, one.skipped) == (115, 5) and noted(one, "'forest' lacks 5")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.assign(id=range(len(rows))), "no id in common"),
        (lambda rows: rows.assign(id=rows["id"].mask(rows.index == 4)), "id.* is missing"),
        (lambda rows: rows.assign(arm=rows["arm"].mask(rows.index == 4)), "model.* is missing"),
        (lambda rows: rows.assign(fold=rows["fold"].mask(rows.index == 4, 9)), "'r4' disagree on the column 'fold'"),
        (lambda rows: rows.assign(w=rows["w"].mask(rows.index == 4, 9)), "'r4' disagree on the weight"),
        (lambda rows: rows[rows["arm"] == "svm"], "only 'svm'"),
    ],
)
def test_long_rows_that_do_not_pair(write, change, message):
    change(LONG).to_csv("long.csv", index=False)
    for data in (change(LONG), "long.csv"):
        with raises(ConfmatError, match=message):
            rank(data=data, model="arm", id="id", **KEYS)


def test_a_files_spellings_of_one_model_are_one_model(write):
    LONG.assign(arm=LONG["arm"].mask(LONG.index == 4, " FOREST")).to_csv("long.csv", index=False)
    assert rank(data="long.csv", model="arm", id="id", **KEYS) == EXPECTED


def test_the_command(run):
    WIDE.to_csv("wide.csv", index=False)
    LONG.to_csv("long.csv", index=False)
    wide = run("rank", "wide.csv", "--predicted", "forest,net,svm", "--metric", "mcc", "--json", "--save", "board.json")
    assert wide.json["order"] == ["net", "svm", "forest"] and wide.json["metric"] == "mcc"
    assert json.loads(run("merge", "board.json", "board.json", "--json").out)["metric"] == "mcc"
    assert (
        "--model and --id" in run("rank", "long.csv").err
        and "needs --id" in run("rank", "long.csv", "--model", "arm").err
    )
    assert "with --model" in run("rank", "long.csv", "--id", "id").err
    failed = run("rank", "long.csv", "--model", "arm", "--id", "id", "--require", "accuracy>=0.999")
    assert failed.status == 1 and 'of the first model, "net",' in failed.err
    assert "confmat rank" in run("compare", "wide.csv", "wide.csv", "wide.csv").err
    LONG.rename(columns={"arm": "model"}).to_csv("long.csv", index=False)
    assert "use confmat rank" in " ".join(run("eval", "long.csv", "--by", "model").out.split())


def test_the_news_models(data, run):
    found = run("rank", data / "llm_news_predictions.jsonl", "--model", "arm", "--id", "id", "--json").json
    assert (found["order"], found["leaders"], found["n"]) == (["student", "regex"], ["student"], 500)
    assert [model["metrics"]["accuracy"]["value"] for model in found["models"]] == [427 / 500, 171 / 500]


def test_the_hiv_models(data):
    board = rank("label", ["nn", "svm"], data=data / "rocr_hiv.csv", by="fold")
    assert board.leaders == ["svm"]
    assert [board[name].metric("roc_auc") for name in board] == approx([0.903461, 0.862797], abs=5e-7)
