"""Rows and checks that the tests of several folders use."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from typer.main import get_command

import confmat
from confmat import count
from confmat.cli import app
from confmat.tables.coded import Coded

BIG = 2**53 + 1

ROWS = {
    "actual": [BIG, 7, 7, None, BIG, -1, 7, BIG],
    "old": [BIG, BIG, None, 7, 5, 7, 7, BIG],
    "new": [BIG, 7, 7, 7, 7, 7, 7, BIG],
    "score": [0.9, 0.2, np.nan, 0.5, np.inf, 0.3, 0.2, 0.4],
    "other": [0.6, 0.4, 0.1, 0.5, 0.3, 0.3, 0.7, 0.8],
    "third": [0.4, 0.6, 0.9, 0.5, 0.7, 0.7, 0.3, 0.2],
    "tags": [["猫", "b"], [], ["b"], None, ["猫"], ["b"], ["b"], ["猫", "b"]],
    "guess": [["猫"], ["new"], None, ["b"], ["猫"], [], ["b"], ["猫", "b"]],
    "weight": [1, 0.5, 2, 1, 1, 3, 0.25, 1],
    "site": ["N", "N", "S", "S", None, "N", "S", "S"],
    "year": [1, 1, 2, 2, 2, 1, 2, 2],
}

SHARED = {"weight": "weight", "by": ["site", "year"], "ignore": -1}

KINDS = {
    "counts": lambda rows: count("actual", "old", data=rows, labels=[BIG, 7], positive=BIG, **SHARED),
    "multilabel": lambda rows: confmat.count_multilabel("tags", "guess", data=rows, **SHARED),
    "comparison": lambda rows: confmat.compare("actual", "old", "new", data=rows, **SHARED),
    "sweep": lambda rows: confmat.sweep("actual", "score", data=rows, positive=BIG, amount="year", **SHARED),
    "binned_sweep": lambda rows: confmat.sweep("actual", "score", data=rows, positive=BIG, bins=10, **SHARED),
    "class_scores": lambda rows: confmat.sweep("actual", ["other", "third"], data=rows, labels=[BIG, 7], **SHARED),
    "multilabel_scores": lambda rows: confmat.sweep(
        "tags", ["other", "third"], data=rows, labels=["猫", "b"], multilabel=True, **SHARED
    ),
    "score_comparison": lambda rows: confmat.compare_scores(
        "actual", "score", "other", data=rows, positive=BIG, **SHARED
    ),
}

each_kind = pytest.mark.parametrize("kind", KINDS)


def guessed(rng, actual, accuracy, classes):
    return np.where(rng.random(len(actual)) < accuracy, actual, rng.integers(0, classes, len(actual)))


TIED = st.lists(
    st.tuples(st.booleans(), st.integers(1, 9).map(lambda tenths: tenths / 10), st.floats(0.1, 10)),
    min_size=2,
    max_size=40,
).filter(lambda rows: len({row[0] for row in rows}) == 2)


def binormal(rng, rows, prevalence=0.3, distance=2.5):
    actual = rng.random(rows) < prevalence
    return actual, rng.normal(size=rows) + distance * actual


NAN = float("nan")


def noted(result, *words):
    return any(all(word in note for word in words) for note in result.notes)


def rows_by_cluster(result):
    """The scored rows of each cluster, in the table's order of clusters."""
    counts = result._grid.kept
    ids = Coded.combined([counts.columns[field] for field in counts.clusters])
    return {key: int(counts.weights.rows[cells].sum()) for key, cells in ids.split()}


def check_types(mypy, script, folder, monkeypatch):
    """A user's script passes strict mypy. A slip in it is marked `type: ignore`, which fails if it is not needed."""
    (folder / "script.py").write_text(script, encoding="utf-8")
    monkeypatch.setenv("MYPYPATH", str(Path(confmat.__file__).parent.parent))
    # As for an installed package, only the user's own script is judged, and not by this project's settings.
    cache = Path(__file__).parent.parent / ".mypy_cache" / "users"
    options = ["--strict", "--follow-imports=silent", "--config-file=", f"--cache-dir={cache}"]
    report, errors, status = mypy.run([*options, str(folder / "script.py")])
    assert status == 0, report + errors


def flags_of(command):
    parameters = get_command(app).commands[command].params
    return {name for each in parameters for name in (*each.opts, *each.secondary_opts) if name.startswith("--")}


FLAGS = {command: flags_of(command) for command in get_command(app).commands}
