"""Each example is a row of the cell that it stands behind."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(0)
SIZE = 150_000  # several chunks
NAMES = np.array(["ant", "bee", "cow"])


def page_of(run, write, rows, *arguments):
    outcome = run("eval", write(rows.to_csv(index=False)), *arguments, "--examples", "number", "--html", "out.html")
    assert outcome.status == 0, outcome.err
    return Path("out.html").read_text(encoding="utf-8")


def test_the_top_class_in_groups_of_two_columns(run, write):
    scores = RNG.dirichlet(np.ones(3), 600)
    rows = pd.DataFrame(scores, columns=["p_cow", "p_ant", "p_bee"])
    rows = rows.assign(
        actual=RNG.choice(NAMES, 600),
        fold=RNG.choice(["1", "2.0"], 600),
        site=RNG.choice(["north", "North", "south"], 600),
    )
    page = page_of(run, write, rows.assign(number=range(600)), "--score", "p_*", "--by", "fold,site")
    rows = rows.assign(top=np.array(["cow", "ant", "bee"])[scores.argmax(1)], site=rows.site.str.lower())
    views = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["views"]
    parts = [rows, *(part for _, part in rows.groupby(["fold", "site"]))]
    assert len(views) == len(parts) == 5
    for view, part in zip(views, parts):
        matrix = view["matrix"]
        for cell, (row, column) in enumerate(zip(matrix["rows"], matrix["columns"])):
            expected = part.index[(part.actual == NAMES[row]) & (part.top == NAMES[column])][:3]
            assert [int(text) for text, _ in matrix["examples"][str(cell)]["texts"]] == expected.tolist()


@pytest.mark.parametrize("layout", ["joined", "columns", "scores"])
def test_tags(run, write, layout):
    actual = RNG.random((SIZE, 3)) < 0.4
    given = actual ^ (RNG.random((SIZE, 3)) < 1e-4)
    rows = pd.DataFrame({"number": range(SIZE), "padding": "x" * 60})
    if layout == "joined":
        for side, flags in (("actual", actual), ("predicted", given)):
            rows[side] = ["|".join(NAMES[row]) for row in flags]
        arguments = []
    else:
        rows[[f"true_{name}" for name in NAMES]] = actual.astype(int)
        rows[[f"p_{name}" for name in NAMES[::-1]]] = given[:, ::-1] * (0.75 if layout == "scores" else 1)
        arguments = [
            "--actual",
            "true_*",
            *(["--score", "p_*", "--threshold", 0.5] if layout == "scores" else ["--predicted", "p_*"]),
        ]
    page = page_of(run, write, rows, "--multilabel", *arguments)
    lists = dict(re.findall(r"<summary>(.*?)</summary>(.*?)</details>", page.replace("&#34;", ""), re.DOTALL))
    for place, name in enumerate(NAMES):
        for title, is_error in (("Missed", actual & ~given), ("False alarms of", given & ~actual)):
            shown = re.findall(r">(\d+)<", lists[f"{title} {name}"])
            assert list(map(int, shown)) == is_error[:, place].nonzero()[0][:3].tolist()


def test_an_empty_column_is_refused(run, write):
    outcome = run("eval", write("actual,predicted,text\na,a,\nb,a,\n"), "--examples", "text", "--html", "out.html")
    assert outcome.status == 2 and "'text' is empty" in outcome.err
