"""Every record of a file is counted, skipped, filtered, empty, a title or the header."""

import csv
import gzip
import io
import json
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import raises

from confmat import Accumulator, ConfmatError, count, count_multilabel, sweep
from confmat.inputs.files import delimited
from confmat.inputs.files.dataset import Dataset

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def right_of(found):
    return sum(rows for actual, predicted, rows in found["cells"] if actual == predicted), found["n"]


@pytest.mark.parametrize("seed", range(60))
def test_every_record_is_accounted_for(write, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(delimited, "_BLOCK", rng.choice([1 << 20, 1 << 12]))
    monkeypatch.setattr(delimited, "_BYTES_A_COLUMN", 1)
    header = rng.sample(["actual", "predicted", "arm", "text"], 4)
    labels = ["cat", "dog", "total", "actual", "#x", "a, b", "1", ""]
    texts = ["", "plain", 'say "hi"', "two\nlines", "a, b\r\nc, d, e, f\n", "predicted"]
    records, expected = [], dict.fromkeys(["n", "skipped", "filtered", "blanks", "repeats"], 0)
    titles = [["Results of May"], [], ["made by", "us"]][: rng.randrange(4)]
    for _ in range(rng.choice([40, 1500])):
        row = {"actual": rng.choice(labels), "predicted": rng.choice(labels[:3]), "text": rng.choice(texts)}
        row["arm"] = rng.choice(["new", "new", "old"])
        kind = "filtered" if row["arm"] == "old" else "n" if row["actual"] else "skipped"
        kind, cells = rng.choices(
            [(kind, [row[name] for name in header]), ("blanks", [""] * rng.choice([0, 2, 4, 6])), ("repeats", header)],
            [30, 1, seed % 2],
        )[0]
        expected[kind] += 1
        records.append(cells)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=rng.choice(",;\t"), lineterminator="\r\n", quoting=rng.choice([0, 1]))
    writer.writerows([*titles, header, *records])
    content = gzip.compress(text.getvalue().encode()) if seed % 5 == 0 else text.getvalue()
    options = {"where": {"arm": "new"}}
    try:
        cm = count(data=(dataset := Dataset(write(content), **options)), labels=labels[:-1])
    except ConfmatError as error:
        # A class named as its column, beside a repeat of the header, is ambiguous.
        assert expected["repeats"] and "header=True" in str(error)
        return
    (account,) = dataset.accounts()
    assert {**dict.fromkeys(expected, 0), **account, "n": cm.n, "skipped": cm.skipped} == {
        **expected,
        **({"titles": len(titles)} if titles else {}),
        "headers": 1,
        "taken": cm.n + cm.skipped,
    }
    assert account.total() == len(titles) + 1 + len(records)


def test_the_account_is_shown(run, write):
    outcome = run("eval", write("Title\nactual,pred,arm\na,a,1\n\nb,a,2\nactual,pred,arm\nb,b,1\n"), "--where", "arm=1")
    assert "1 title line, 1 repeated header, 1 empty row" in outcome.err and "left out 1 of the 3 rows" in outcome.out


def test_a_file_with_no_header(run, cases):
    refused = run("eval", "headerless.csv", "--actual", "cat", "--predicted", "dog")
    assert refused.status == 2 and "--no-header" in refused.err
    assert "--no-header" in run("eval", "headerless.csv").err
    assert right_of(run("eval", "headerless.csv", "--no-header", "--json").json) == (4, 8)
    assert count(2, 1, data="headerless.csv", header=False).matrix.tolist() == [[2, 0], [4, 2]]
    assert count("cat", "dog", data="headerless.csv", header=True).n == 7


@pytest.mark.parametrize(
    ("content", "call"),
    [
        ("1,0\n" + "1,1\n0,0\n" * 30, lambda: count(1, 2, data="rows.csv")),
        ("0,0\n" * 3 + "1,1\n" * 50, lambda: count(1, 2, data="rows.csv")),
        ("eel,cat\n" + "cat,cat\ndog,cat\n" * 3, lambda: count("eel", "cat", data="rows.csv")),
        ("a,b\n" * 9 + "c,c\n", lambda: count("a", "b", data="rows.csv")),
        ("a,b\n" * 3, lambda: count("a", "b", data="rows.csv")),
        ("1,0.9\n0,0.2\n1,0.6\n", lambda: sweep("1", "0.9", data="rows.csv")),
        ("cat,cat\ncat,dog\ndog,dog\n", lambda: count("dog", "cat", data="rows.csv", labels=["cat", "dog"])),
        ("a,a\nb,a\nactual,predicted\nb,b\na,b\n", lambda: count(data="rows.csv")),
    ],
)
def test_data_is_never_taken_for_a_header_or_a_title(write, content, call):
    write(content)
    with raises(ConfmatError, match="header=False"):
        call()


def test_a_column_may_be_named_for_a_class(write):
    assert count("spam", "guess", data=write("spam,guess\n" + "spam,spam\nham,spam\n" * 20)).n == 40
    assert sweep("spam", "risk", data=write("spam,risk\nspam,0.9\nham,0.2\n"), positive="spam").n == 2


def test_a_header_is_not_taken_for_data(write):
    with raises(ConfmatError, match="header=False"):
        count(data=write("actual,predicted\na,a\nb,a\n"), header=False)


@pytest.mark.parametrize("flags", [["--id", "id"], ["--id", 1], ["--id", 1, "--predicted", 2, "--actual", "answer"]])
def test_a_submission_with_no_header(run, cases, write, flags):
    write("id,answer\nq3,A\nq2,A\nq1,A\n", "solution.csv")
    for truth in ("solution.jsonl", "solution.csv"):
        assert right_of(run("eval", "submission.csv", "--truth", truth, "--no-header", *flags, "--json").json) == (2, 3)


def test_two_files_of_one_label_a_line(run, write):
    files = (
        write("New York\nSan Jose\nParis, Texas\n", "pred.txt"),
        write("New York\nNew York\nParis, Texas", "true.txt"),
    )
    assert right_of(run("eval", files[0], "--truth", files[1], "--no-header", "--json").json) == (2, 3)
    assert run("compare", *files, "--truth", files[1], "--no-header", "--json").json["fixed"] == 1


def test_a_line_break_in_the_header(cases):
    assert count(data="wrapped_header.csv").matrix.tolist() == [[0, 1], [1, 0]]
    assert count(data=["wrapped_header.csv", "wrapped_header.csv"]).n == 4


def test_stray_quotes(run, cases, write):
    for path in ("bare_quotes.tsv", write(Path("bare_quotes.tsv").read_text().replace("\t", ","))):
        refused = run("eval", path)
        assert refused.status == 2 and "line 2" in refused.err and "--no-quotes" in refused.err
        assert right_of(run("eval", path, "--no-quotes", "--json").json) == (3, 4)
        assert right_of(run("eval", path, "--quotes", "--json").json) == (2, 2)


def test_folders_at_any_depth(write):
    for name, rows in {"top": 1, "site=a%20b/part": 2, "site=c/day=2/part": 4, "_temporary/part": 8}.items():
        path = Path("mix", f"{name}.parquet")
        path.parent.mkdir(parents=True, exist_ok=True)
        pl.DataFrame({"actual": [1] * rows, "predicted": [0] * rows}).write_parquet(path)
    assert (count(data="mix").n, count(data="mix/**/*.parquet").n, count(data="mix/s*").n) == (7, 15, 6)
    assert {key: cm.n for key, cm in count(data="mix/site=*", by="site").groups.items()} == {"a b": 2, "c": 4}
    with raises(ConfmatError, match=r"top\.parquet has no column 'site'"):
        count(data=["mix/site=*", "mix/top.parquet"], by="site")


def test_partitions_hold_any_role(write):
    frame = pd.DataFrame({"actual": [0, 1, 1, 1], "predicted": [0, 1, 0, 1], "site": ["x", None, "y", "y"]})
    frame.to_parquet("parts", partition_cols=["site", "actual"])
    assert count(data="parts", by="site") == count(data=frame, by="site")
    assert count(data="parts", where={"site": "y"}).n == 2


@pytest.mark.parametrize(
    "save", [lambda c, p: pd.DataFrame(c).to_csv(p, index=False), lambda c, p: pl.DataFrame(c).write_csv(p)]
)
def test_gaps_keep_their_places_in_a_join(write, save):
    save({"actual": ["a", None, "a"]}, "true.csv")
    save({"predicted": ["a", "b", None]}, "pred.csv")
    cm = count(data="pred.csv", truth="true.csv")
    assert (cm.matrix.trace(), cm.skipped, cm.unanswered) == (1, 1, 1)
    write(Path("pred.csv").read_text() + "\n\n", "pred.csv")
    assert count(data="pred.csv", truth="true.csv") == cm


def test_a_gap_in_a_file_of_scores(write):
    scores = sweep(data=write("0.9\n\n0.2\n"), truth=write("1\n1\n0\n", "true.txt"), header=False)
    assert (scores.n, scores.skipped, scores.metric("roc_auc")) == (2, 1, 1)


def test_empty_rows_never_shift_a_join(write):
    truth = write("id,actual\n1,a\n,\n2,b\n3,b\n", "true.csv")
    assert count(data=write("predicted\na\nb\nb\n"), truth=truth).accuracy == 1
    with raises(ConfmatError, match=r"empty.*id="):
        count(data=write("id,predicted\n1,a\n2,b\n,\n3,b\n"), truth=truth)
    with raises(ConfmatError, match="id="):
        count(data=write("predicted\na\n\n\nb\nc\n"), truth=write("actual\na\n\na\nb\n", "true.csv"))


def test_long_files_join_by_position(write):
    actual, predicted = np.random.default_rng(0).integers(0, 5, (2, 700_000))
    np.save("true.npy", actual)
    pl.DataFrame({"id": np.arange(700_000), "predicted": predicted}).write_csv("pred.csv")
    assert count(data="pred.csv", truth="true.npy") == count(actual, predicted)


def test_a_tag_that_only_some_rows_or_files_have(write):
    files = [write("t_a,t_b,p_a,p_b\n1,0,1,0\n", "1.csv"), write("t_a,t_b,t_c,p_a,p_b,p_c\n1,0,1,1,0,0\n", "2.csv")]
    for order in (files, files[::-1]):
        with raises(ConfmatError, match="picks other columns"):
            count_multilabel("t_*", "p_*", data=order)
    early, late = {"t_a": 1, "t_b": 0, "p_a": 1, "p_b": 0}, {"t_c": 1, "p_c": 0, "extra": {"answer": 1}}
    write("\n".join(map(json.dumps, [early] * 9000 + [early | late])), "rows.jsonl")
    tags = count_multilabel("t_*", "p_*", data="rows.jsonl")
    assert (tags.labels, tags["c"].fn, tags.n + tags.skipped) == (["a", "b", "c"], 1, 9001)
    assert count("t_a", "extra.answer", data="rows.jsonl").unanswered == 9000


def test_one_accumulator_on_four_threads():
    def feed(thread):
        for _ in range(500):
            running.update(np.arange(300) % 3, np.arange(300) % 2)
            running.update([0, 1], [0, thread % 2])

    running, usual = Accumulator(), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(feed, range(4)))
    finally:
        sys.setswitchinterval(usual)
    assert running.result().n == pickle.loads(pickle.dumps(running)).result().n == 4 * 500 * 302


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("actual,pred\n,a\n,b\n", []),
        ("actual,pred\nNA,1\nNA,0\n", []),
        ("actual,pred\na,a\n", ["--ignore", "a"]),
        ("actual,pred\na,\n", ["--missing", "drop"]),
        ("actual,pred\n,\n", []),
    ],
)
def test_an_empty_result_is_an_error(run, write, content, flags):
    outcome = run("eval", write(content), *flags)
    assert outcome.status == 2 and "No row is left" in outcome.err
