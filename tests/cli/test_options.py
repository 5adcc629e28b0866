"""Every option acts or is refused, and the advice in a message leads to the right number."""

import csv
import inspect
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx, raises

import confmat
from confmat import ConfmatError, count, count_multilabel, sweep
from confmat.typing import FileOptions

from helpers import FLAGS

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def write_rows(seed):
    """Rows on which every option has something to act on."""
    rng = np.random.default_rng(seed)
    actual = np.array(["ant", "bée", "cat"])[np.arange(240) % 3]
    rows = pd.DataFrame(
        {"id": range(240), "actual": actual, "site": rng.choice(["x", "y"], 240), "w": rng.integers(1, 5, 240)}
    )
    for name in ("predicted", "old", "other"):  # the cat is never predicted, so its precision is undefined
        rows[name] = np.where(
            (rng.random(240) < 0.7) & (actual != "cat"), actual, rng.choice(["ant", "bée", "ANT", None], 240)
        )
    rows["gold"] = rng.permutation(actual)
    for name in ("score", "s_old", "s_other"):
        rows[name] = (rng.random(240) + (actual == "ant") / 2).round(3) / 1.51
    rows["tags"], rows["guessed"] = (
        rng.choice(["zebra", "Ant", "ant", "cat|ant/bée", "bée|cat", "dog"][part], 240)
        for part in (np.s_[2:], np.s_[:-1])
    )
    rows["patient"] = rows["id"] // 4
    rows["text"] = 'a, "b"'
    rows.loc[5, ["actual", "tags"]] = None
    rows.to_csv("rows.csv", index=False)
    rows.sample(frac=1, random_state=seed).to_csv("shuffled.csv", index=False)
    rows[:120].to_csv("half.csv", index=False)
    Path("table.csv").write_text(",ant,bée,cat\nant,30,5,0\nbée,4,20,0\ncat,9,2,0\n", encoding="utf-8")
    Path("names.csv").write_text("id,name\nant,Ameise\n1,one\n")
    for name in ("predicted", "old"):
        count("actual", name, data="rows.csv").save(f"{name}.json")


SETTINGS = [
    "eval rows.csv",
    "eval rows.csv --score score --threshold 0.5 --positive ant",
    "eval rows.csv --multilabel --actual tags --predicted guessed --labels ant,bée,cat,dog,ant/bée",
    "sweep rows.csv --positive ant",
    "sweep rows.csv --positive ant --maximize f1",
    "compare rows.csv --baseline old --candidate predicted",
    "compare rows.csv --baseline s_old --candidate score --scores --positive ant",
    "compare old.json predicted.json",
    "rank rows.csv --predicted old,predicted",
    "rank rows.csv --score s_old,score --positive ant",
    "matrix table.csv",
    "matrix --tp 0 --fn 5 --fp 0 --tn 138",
    "merge old.json predicted.json",
    "metrics mcc",
]


VALUES = {
    **dict.fromkeys(["--json", "--multilabel", "--scores", "--no-header", "--no-quotes", "--markdown"], ""),
    **dict.fromkeys(["--latex", "--full", "--extract", "--margins", "--no-margins", "--colorbar", "--no-colorbar"], ""),
    "--cmap": "Blues",
    "--dpi": "50",
    "--figsize": "4,4",
    "--fontsize": "7",
    "--normalize": "all",
    "--show": "counts",
    **dict.fromkeys(["--tp", "--fn", "--fp", "--tn", "--top", "--beta", "--bins", "--sheet"], "2"),
    **dict.fromkeys(["--weight", "--frequency", "--amount"], "w"),
    **dict.fromkeys(["--predicted", "--baseline", "--candidate"], "other"),
    **dict.fromkeys(["--positive", "--ignore", "--label"], "bée"),
    **dict.fromkeys(["--maximize", "--minimize", "--metrics"], "npv"),
    **{
        f"--{name}": f"out.{ending}"
        for name, ending in (("csv", "csv"), ("html", "html"), ("plot", "svg"), ("save", "json"))
    },
    "--actual": "gold",
    "--average": "micro",
    "--by": "site",
    "--case": "keep",
    "--cluster": "patient",
    "--confidence": "0.5",
    "--cost": "fp=1,fn=9",
    "--encoding": "utf-16",
    "--examples": "text",
    "--held-out": "half.csv",
    "--id": "id",
    "--metric": "macro_recall",
    "--model": "site",
    "--require-each": "accuracy>=1",
    "--tolerance": "0.1",
    "--kind": "metrics",
    "--labels": "cat,bée,ant",
    "--method": "bootstrap",
    "--missing": "error",
    "--names": "names.csv",
    "--order": "cluster",
    "--prevalence": "0.1",
    "--require": "accuracy>=1",
    "--rows": "ant ant",
    "--rows-are": "predicted",
    "--score": "s_other",
    "--subject-to": "specificity>=0.9",
    "--tag-separator": "/",
    "--threshold": "0.3",
    "--title": "Ours",
    "--truth": "shuffled.csv",
    "--undefined": "0.5",
    "--weights": "linear",
    "--where": "site=x",
}


# These only settle a doubt or give a verdict, and have tests of their own on files that need them.
SETTLING = {"--header", "--quotes", "--fail-on-regression", "--full"}


# For one class against the rest, these rows have no spelling to fold, no 0/0 and no order of classes.
NOTHING_TO_ACT_ON = {"--case", "--undefined", "--labels"}


@pytest.mark.parametrize("setting", SETTINGS)
def test_each_flag_acts_or_is_refused(run, setting):
    write_rows(len(setting))
    command, *given = setting.split()
    usual, idle = run(command, *given), []
    assert usual.status == 0, usual.err
    for flag in sorted(FLAGS[command] - SETTLING - set(given)):
        outcome = run(command, *given, flag, *VALUES[flag].split())
        wrote = [path.unlink() for path in Path().glob("out.*")]
        if (outcome.status, outcome.out) == (0, usual.out) and not wrote:
            idle.append(flag)
    if command == "rank":  # its summary names a class only where a later model does better
        assert set(idle) <= {*NOTHING_TO_ACT_ON, "--names"}
        assert "Ameise" in run(command, *given, "--names", "names.csv", "--json").out
    else:
        assert set(idle) <= (NOTHING_TO_ACT_ON if "--positive" in given else set())


CALLS = {
    count: {},
    count_multilabel: {"actual": "tags", "predicted": "guessed", "labels": ["ant", "bée", "cat", "dog", "ant/bée"]},
    sweep: {"positive": "ant"},
    confmat.compare: {"baseline": "old", "candidate": "predicted"},
    confmat.compare_scores: {"baseline": "s_old", "candidate": "score", "positive": "ant"},
    confmat.rank: {"predicted": ["old", "predicted"]},
}


KEYWORDS = {flag[2:].replace("-", "_"): value for flag, value in VALUES.items()}


KEYWORDS |= {"labels": ["cat", "bée", "ant"], "where": {"site": "x"}, "bins": 2, "multilabel": True}


KEYWORDS |= {"header": False, "quotes": False, "candidate_data": "shuffled.csv"}
KEYWORDS |= {"extract": True}


@pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)
def test_each_keyword_acts_or_is_refused(write, function):
    write_rows(0)
    given, idle = {"data": "rows.csv", **CALLS[function]}, []
    usual = function(**given)
    for name in {*inspect.signature(function).parameters, *FileOptions.__annotations__} - {
        "file_options",
        "options",
        "more",
        *given,
    }:
        try:
            idle += [name] if function(**given, **{name: KEYWORDS[name]}) == usual else []
        except ConfmatError:
            continue
    assert set(idle) <= ({"case"} if "positive" in given else set())
    with raises((TypeError, ConfmatError), match="whatever"):
        function(**given, whatever=1)


CM, SCORES = count([0, 1, 1], [0, 1, 0]), sweep([0, 1, 1, 0], [0.1, 0.8, 0.4, 0.5])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: confmat.compare(CM, CM, CM), "two matrices"),
        (lambda: confmat.compare(CM, [0, 1, 0]), "two matrices"),
        (lambda: confmat.compare(SCORES, SCORES), "compare_scores"),
        (lambda: confmat.compare(CM, CM, whatever=1), "whatever"),
        (lambda: confmat.compare(CM, CM, by="site"), "by="),
        (lambda: confmat.compare(CM, CM, cluster="site"), "cluster="),
        (lambda: CM.save("cm.png"), r"\.json"),
        (lambda: CM.report("report.pdf"), r"\.html"),
        (lambda: CM.table().to_csv("table.xlsx"), r"\.csv"),
        (lambda: CM.summary(average="micro"), "average="),
        (lambda: CM.table("accuracy", beta=2), "beta="),
        (lambda: CM.summary("mcc", method="log"), "fits none"),
        (lambda: CM.plot(beta=2), "beta="),
        (lambda: CM.plot("classes", order="cluster"), "order="),
        (lambda: SCORES.plot("calibration", point=0.5), "point="),
        (lambda: SCORES.summary(prevalence=0.1), "prevalence="),
        (lambda: SCORES.metric("roc_auc", multi_class="ovo"), "each class"),
        (lambda: SCORES.report(examples={(0, 1): ["x"]}), "examples="),
        (lambda: SCORES.choose("f1", confidence=0.9), "subject_to="),
        (lambda: SCORES.choose("recall", subject_to="flagged<=200"), "from 0 to 1"),
        (lambda: SCORES.choose("recall", subject_to="mcc>=-2"), "from -1 to 1"),
        (lambda: SCORES.calibration(bins=10**9), "1,000,000"),
        (lambda: sweep([{"a"}, {"b"}], np.eye(2), positive="a"), "tags"),
        (lambda: count_multilabel(np.eye(2), np.eye(2), tag_separator="|"), "tag_separator="),
        *(
            (lambda bins=bins: sweep([0, 1], [0, 1], bins=bins), "bins=")
            for bins in ((10, 0, math.inf), (2.5, 0, 1), "10", 1)
        ),
    ],
)
def test_refusals(write, call, message):
    with raises(ConfmatError, match=message):
        call()
    assert not list(Path().iterdir())


def test_two_matrices_by_keyword():
    assert confmat.compare(baseline=CM, candidate=count([0, 1], [0, 1])).difference().value == approx(1 / 3)


def test_a_requirement_outside_the_range(run):
    assert run("matrix", "--tp", 9, "--fn", 1, "--fp", 1, "--tn", 9, "--require", "error_rate<=5").status == 2


def test_predicted_tags_outside_the_labels(run, write):
    path = write("actual,predicted\na|b,a\nc,I refuse\nb,b|zebra\na,\n")
    flags = ("eval", path, "--multilabel", "--labels", "a,b,c", "--json")
    found = run(*flags).json
    assert (found["labels"], found["n"], found["unanswered"]) == (["a", "b", "c"], 4, 1)
    assert "'zebra'" in found["notes"][0] and "'I refuse'" in found["notes"][1]
    assert (run(*flags, "--missing", "drop").json["n"], run(*flags, "--missing", "error").status) == (3, 2)


@pytest.mark.parametrize(
    "flags",
    [
        "--case keep",
        "--case fold",
        "--case fold --missing drop",
        "--case fold --ignore dog",
        "--case fold --labels a,cat,dog,1",
        "--case keep --score score --threshold 0.5 --positive cat",
    ],
)
def test_the_rows_shown_are_the_rows_counted(run, write, flags):
    rng = np.random.default_rng(0)
    spellings = ["cat", "Cat", " cat", "a", "A", "dog", "1", "1.0", ""]
    rows = {"actual": rng.choice(spellings, 300), "predicted": rng.choice([*spellings, "CAT", "NA"], 300)}
    pd.DataFrame({**rows, "score": rng.choice([0.2, 0.5, np.nan], 300)}).to_csv("rows.csv")
    found = run("eval", "rows.csv", *flags.split(), "--json").json
    cells = {(actual, predicted): count for actual, predicted, count in found["cells"]}
    for actual in found["labels"][:3]:
        for predicted in [*found["labels"], None]:
            printed = run("eval", "rows.csv", *flags.split(), "--rows", actual, predicted or "").out
            assert len(list(csv.DictReader(printed.splitlines()))) == cells.get((actual, predicted), 0)


def test_a_saved_table_gives_no_advice_on_reading(run, write):
    run("matrix", write("3,1\n2,5\n"), "--save", "table.json")
    assert "Took the rows as actual and the columns as predicted.\n" in run("merge", "table.json").out


def test_labels_in_messages_stay_as_typed(run, write):
    path = write("actual,predicted\nlow weight=3,by=x\nconfmat.count_multilabel,a\n")
    assert "'low weight=3'" in run("eval", path, "--labels", "a,b").err
    assert "'by=x'" in run("eval", path, "--labels", "low weight=3,confmat.count_multilabel").out


def test_advice_for_batches_of_different_lengths():
    actual, predicted = [[0, 1, 2, 2], [1, 1, 0]], [[2, 0, 1, 1], [0, 0, 1]]
    with raises(ConfmatError, match=r"np\.concatenate") as caught:
        count(actual, predicted)
    joined = count(np.concatenate(actual), np.concatenate(predicted))
    assert "multilabel" not in str(caught.value) and (joined.matrix.trace(), joined.n) == (0, 7)
