"""What is saved opens again, and what is damaged does not."""

import json
import pickle
import zlib
from pathlib import Path

import pytest
from pytest import raises

import confmat
from confmat import ConfmatError

from helpers import KINDS, ROWS, SHARED, each_kind

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
VERSION_1, VERSION_2 = (Path(__file__).parent / "saved" / f"version_{number}" for number in (1, 2))


def edited(path, change):
    """A saved file's text with a change, and the checksum that goes with it."""
    saved = json.loads(path.read_text())
    change(saved["table"])
    saved["crc32"] = zlib.crc32(json.dumps(saved["table"], separators=(",", ":")).encode())
    return json.dumps(saved)


@each_kind
def test_every_kind_saves_pickles_and_shows(kind, tmp_path):
    result = KINDS[kind](ROWS)
    result.save(tmp_path / "run.json")
    for copy in (
        confmat.load(tmp_path / "run.json"),
        pickle.loads(pickle.dumps(result)),
        *(confmat.load(folder / f"{kind}.json") for folder in (VERSION_1, VERSION_2)),
    ):
        assert copy == result and type(copy) is type(result)
        assert (copy.labels, copy.skipped, list(copy.groups)) == (result.labels, result.skipped, list(result.groups))
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["n"] == result.n
    assert (
        f"{result.n} rows" in str(result)
        and "<table" in result._repr_html_()
        and "What was evaluated" in result.report()
    )
    assert len(result.table().to_pandas()) == len(result.table().to_polars()) > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-30], "damaged"),
        (lambda text: text.replace('"rows":[1', '"rows":[2'), "checksum"),
        (lambda text: text.replace('"version":1', '"version":3'), "newer"),
        (lambda text: "[1]", "format"),
    ],
)
def test_damaged_files(change, message, write):
    with raises(ConfmatError, match=message):
        confmat.load(write(change((VERSION_1 / "counts.json").read_text()), "run.json"))


def leaderboard():
    return confmat.rank("actual", ["old", "new"], data=ROWS, metric="fbeta", beta=2, label=7, **SHARED)


def test_a_saved_leaderboard_keeps_its_metric():
    saved = confmat.load(VERSION_2 / "leaderboard.json")
    assert saved == leaderboard() and saved.metric == "fbeta(beta=2)[7]"


def test_a_file_may_be_indented(write):
    text = json.dumps(json.loads((VERSION_1 / "sweep.json").read_text()), indent=2, ensure_ascii=False)
    assert confmat.load(write(text, "run.json")) == KINDS["sweep"](ROWS)


def test_repeated_sets_of_many_tags_share_a_cell(tmp_path):
    confmat.count_multilabel([set(range(40))] * 50, [{1}] * 50).save(tmp_path / "run.json")
    assert json.loads((tmp_path / "run.json").read_text())["table"]["rows"] == [50]


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table["sums"].update(weight=[-1.0, 1.0]),
        lambda table: table["sums"].update(weight=["nan", 1.0]),
        lambda table: table["sums"].pop("weight2"),
        lambda table: table.update(rows=[1.5, 1]),
        lambda table: table.update(rows=[2**62, 2**62]),
        lambda table: table.update(kind="sweep"),
        lambda table: table.update(kind="other"),
        lambda table: table["columns"].pop(),
        lambda table: table["columns"].append(table["columns"][0]),
        lambda table: table["columns"][0].update(values=[{"missing": "other", "value": None}, 1]),
        lambda table: table["schema"].update(by=["site"]),
        lambda table: table["schema"].update(independent="no"),
    ],
)
def test_a_saved_table_with_a_good_checksum(run, write, change):
    confmat.count([0, 1], [0, 1], weight=[1, 2]).save("run.json")
    outcome = run("merge", write(edited(Path("run.json"), change), "run.json"))
    assert outcome.status == 2 and "damaged" in outcome.err


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table["columns"].pop("predicted"),
        lambda table: table["columns"].pop("group"),
        lambda table: table["columns"]["group"]["codes"].__setitem__(0, -1),
        lambda table: table["columns"]["group"]["codes"].__setitem__(0, 99),
        lambda table: table["schema"].update(by=["site", "year", "third"]),
        lambda table: table["schema"].pop("bins"),
    ],
)
def test_a_table_of_version_1_with_a_good_checksum(write, change):
    with raises(ConfmatError, match="damaged"):
        confmat.load(write(edited(VERSION_1 / "counts.json", change), "run.json"))


@each_kind
def test_the_versions_merge_and_keep_the_names_of_their_groups(kind):
    old, new = (confmat.load(folder / f"{kind}.json") for folder in (VERSION_1, VERSION_2))
    assert old + new == KINDS[kind]({name: 2 * values for name, values in ROWS.items()})
    assert "site, year" in str(old) and str(old) == str(new)


def test_rows_sampled_in_an_unknown_way_get_no_interval(write):
    confmat.count([0, 1], [0, 1], by=["a", "b"]).save("run.json")
    text = edited(Path("run.json"), lambda table: table["columns"][0].update(role="wave"))
    with raises(ConfmatError, match="sampled by wave"):
        confmat.load(write(text, "run.json")).interval("accuracy")


def test_loading_an_expected_kind():
    assert confmat.load(VERSION_2 / "comparison.json", confmat.Comparison).paired
    with raises(ConfmatError, match="holds a Sweep, not a ConfusionMatrix"):
        confmat.load(VERSION_2 / "sweep.json", confmat.ConfusionMatrix)
