"""What a user's type checker is told."""

import inspect
import re
import typing
import warnings

import pytest

import confmat
from confmat.typing import ClassDict, GapDict, MetricOptions, ResultDict, TidyRow

from helpers import KINDS, ROWS, check_types

RIGHT = """
from pathlib import Path
from typing import Any, assert_type

import numpy as np
import numpy.typing as npt
from matplotlib.axes import Axes

import confmat
from confmat.typing import JsonNumber, Label

y, guess, p = [0, 1, 1, 0], [0, 1, 0, 0], [0.1, 0.9, 0.4, 0.3]
array: npt.NDArray[np.int64] = np.array(y)
untyped: Any = p
columns = {"y": y, "guess": guess, "site": [1, 1, 2, 2]}

cm = assert_type(confmat.count(array, guess, missing="drop", by=list("aabb"), ignore=[9]), confmat.ConfusionMatrix)
confmat.count("y", "guess", data=columns, by=["site"], labels=range(2), positive=np.int64(1), frequency=False)
confmat.from_matrix({"a": {"a": 1}, "b": {"a": 2, "b": 1}})
confmat.from_counts(tp=array.sum(), fn=1, fp=1, tn=1, labels=["well", "ill"])
assert_type(cm.accuracy, float)
assert_type(cm.tp, float)
assert_type(cm.labels, list[Label])
assert_type(cm.metric("fbeta", beta=2, average="macro"), float)
assert_type(cm.metric("expected_cost", cost={"fp": 5, "fn": 100}), float)
assert_type(cm.metric("expected_cost", cost={(0, 1): 5}), float)
assert_type(cm.interval("recall", method="exact").low, float)
assert_type(cm.gap("accuracy", between=("a", "b")), confmat.GroupGap)
assert_type(cm.groups["a"] + cm.groups["b"], confmat.ConfusionMatrix)
assert_type(cm.relabel({0: "no", 1: "yes"}).relabel(str.upper).relabel(lambda name: name[0]), confmat.ConfusionMatrix)
assert_type(cm.summary("mcc,recall", 0.9, ["exact", "log"], prevalence=0.1).notes, list[str])
assert_type(cm.table(method="exact,log")["value"], list[float])
assert_type(cm.table()[0]["metric"], str)
assert_type(cm.table().to_csv(), str)
assert_type(cm.to_dict()["metrics"]["accuracy"]["low"], JsonNumber)
assert_type(cm.report(examples={(1, 0): ["text"]}), str)
assert_type(cm.report(Path("page.html"), confidence=0.9), None)
assert_type(cm.plot("matrix", order=cm.labels), Axes)
cm.plot(title="x", cmap="Blues", show="percent", normalize="true", names=["a", "b"], margins=False, figsize=(3, 3))
cm.relabel(["ham", "spam"]).plot("matrices", ax=[cm.plot(), cm.plot()], names={"ham": "H"})
assert_type(cm.to_markdown(full=True, metrics="mcc") + cm.summary().to_latex(), str)
assert_type(cm.scalars("val/", undefined=0), dict[str, float])
assert_type(cm.sensitivity, float)

s = assert_type(confmat.sweep(y, p), confmat.Sweep)
point = assert_type(s.choose(cost={"fp": 5, "fn": 100}), confmat.Point)
assert_type(point.table()["low"], list[float])
assert_type(point.interval("f1", method="delta").standard_error, float | None)
assert_type(s.at(point), confmat.ConfusionMatrix)
assert_type(s.calibration()[0]["observed"], float)
s.at(np.float32(0.5))
assert_type(s.plot("roc", point=point, confidence=0.9), Axes)
assert_type(confmat.sweep("y", "guess", data=columns, positive=1), confmat.Sweep)
assert_type(confmat.sweep(array, np.array(p)).at(0.5).recall, float)
assert_type(confmat.sweep(array, np.eye(2)[array]).top_class, confmat.ConfusionMatrix)
assert_type(confmat.sweep("y", "guess", data=columns).choose("f1").threshold, float)
untyped_actual: Any = y
assert_type(confmat.sweep(untyped_actual, untyped).choose("f1"), confmat.Point)
assert_type(confmat.sweep([0, 1], [[0.9, 0.1], [0.2, 0.8]]), confmat.ClassSweep)
by_tag = assert_type(confmat.sweep([{"a"}, {"b"}], [[0.9, 0.1], [0.2, 0.8]]), confmat.MultilabelSweep)
tags = assert_type(by_tag.at(by_tag.choose("f1", beta=None)), confmat.MultilabelMatrix)
assert_type(confmat.sweep(np.eye(2), np.eye(2), multilabel=True), confmat.MultilabelSweep)

paired = assert_type(confmat.compare(y, guess, y), confmat.PairedComparison)
assert_type(paired.fixed, int)
assert_type(paired.baseline.recall, float)
assert_type(confmat.compare(untyped_actual, untyped_actual, untyped_actual), confmat.PairedComparison)
unpaired = confmat.compare(cm, cm)
assert_type(unpaired.candidate, confmat.ConfusionMatrix)
assert_type(confmat.compare(tags, tags).baseline, confmat.MultilabelMatrix)
assert_type(confmat.compare_scores(y, p, p).at(0.5).difference("f1").p_value, float | None)
assert_type(paired.failures(tolerance=0.005), list[str])
assert_type(paired.verdict(), confmat.typing.Verdict)
assert_type(cm.spread("recall", label=1).sd, float)
assert_type(s.at(0.5, cost={"fp": 5, "fn": 100}).cost, float | None)
board = assert_type(confmat.rank(y, {"a": guess, "b": y}, metric="fbeta", beta=2), confmat.Leaderboard)
assert_type(board.leaders, list[str])
assert_type(board["a"].accuracy, float)
assert_type(board.pair("a", "b").difference("f1").low, float)
assert_type(confmat.rank(array, score={1: np.array(p), 2: np.array(p)})[1].at(0.5), confmat.ConfusionMatrix)
confmat.rank("y", ["guess", "site"], data=columns)
confmat.rank(y * 2, guess * 2, model=list("aaaabbbb"), id=[1, 2, 3, 4] * 2)
cm.save("run.json")
assert_type(confmat.load("run.json").n, int)
assert_type(confmat.load("run.json", confmat.ConfusionMatrix).f1, float)
assert_type(confmat.metrics.f1_score(y, guess), float)


@confmat.define_metric(range=(0, 1))
def typed_share(t: confmat.Tally) -> confmat.Proportion:
    return confmat.Proportion(t.tp, t.n)


assert_type(cm.metric(typed_share), float)
"""

SLIPS = """
confmat.count(y, guess, missing="dorp")  # type: ignore[arg-type]
confmat.count(y, guess, wieght=p)  # type: ignore[call-arg]
confmat.count(y, guess, header="no")  # type: ignore[arg-type]
confmat.cuont(y, guess)  # type: ignore[attr-defined]
confmat.sweep(y, p, case="lower")  # type: ignore[call-overload]
confmat.compare(y, guess, y, missing="dorp")  # type: ignore[call-overload]
confmat.Accumulator(missing="dorp")  # type: ignore[arg-type]
s.chooose(maximize="f1")  # type: ignore[attr-defined]
confmat.sweep(array, np.array(p)).chooose(maximize="f1")  # type: ignore[attr-defined]
confmat.sweep(untyped_actual, untyped).chooose(maximize="f1")  # type: ignore[attr-defined]
s.top_class  # type: ignore[attr-defined]
cm.summary(confidense=0.9)  # type: ignore[call-arg]
point.table(confidense=0.9)  # type: ignore[call-arg]
cm.metric(42)  # type: ignore[arg-type]
cm.metric("f1", average="marco")  # type: ignore[arg-type]
cm.interval("recall", method="willson")  # type: ignore[arg-type]
cm.summary(method="willson")  # type: ignore[arg-type]
cm.accuracy.upper()  # type: ignore[attr-defined]
cm.normalized("rows")  # type: ignore[arg-type]
cm.plot("matirx")  # type: ignore[arg-type]
cm.plot(order="clustre")  # type: ignore[arg-type]
cm.to_dict()["metircs"]  # type: ignore[typeddict-item]
cm + s  # type: ignore[operator]
unpaired.save("run.json")  # type: ignore[attr-defined]
confmat.load("run.json").acuracy  # type: ignore[union-attr]
"""


def test_slips_are_caught_and_right_calls_pass(need, tmp_path, monkeypatch):
    check_types(need("mypy.api"), RIGHT + SLIPS, tmp_path, monkeypatch)


def test_the_right_calls_run_and_give_the_types_promised(write):
    def assert_type(value, promised):
        assert typing.get_origin(promised) or isinstance(
            value, int | float if promised is float else promised or type(None)
        )
        return value

    exec(RIGHT.replace(", assert_type", ""), {"assert_type": assert_type, "__name__": "script"})


def public_functions():
    for name in confmat.__all__:
        thing = getattr(confmat, name)
        members = [thing]
        if inspect.isclass(thing):
            members = [member for name, member in inspect.getmembers(thing) if not name.startswith("_")]
        for member in members:
            function = getattr(member, "fget", getattr(member, "func", member))
            if inspect.isfunction(function) and function.__module__.startswith("confmat"):
                yield function


def test_no_public_parameter_or_result_is_any():
    for function in public_functions():
        for name, annotation in function.__annotations__.items():
            text = re.sub(r"ndarray\[(tuple\[)?(typing\.)?Any", "", str(annotation))  # NumPy's word for any shape
            assert "Any" not in re.findall(r"\w+", text), (function.__qualname__, name)


def test_the_typed_keywords_are_those_of_the_formulas():
    formulas = {name for metric in confmat.list_metrics() if metric.family != "user" for name in metric.parameters}
    assert set(MetricOptions.__annotations__) == formulas | {
        "label",
        "average",
        "prevalence",
        "undefined",
        "multi_class",
    }


@pytest.mark.parametrize("kind", [*KINDS, "point"])
def test_the_typed_keys_are_those_of_the_outputs(kind):
    def check(document):
        assert document.keys() <= ResultDict.__annotations__.keys()
        assert all(each.keys() <= ClassDict.__annotations__.keys() for each in document.get("classes", ()))
        assert all(each.keys() <= GapDict.__annotations__.keys() for each in document.get("gaps", ()))
        for inner in [*document.get("groups", ()), *filter(None, map(document.get, ("matrix", "baseline")))]:
            check(inner)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", confmat.ConfmatWarning)
        result = KINDS["sweep"](ROWS).choose("fbeta", beta=2, prevalence=0.1) if kind == "point" else KINDS[kind](ROWS)
    check(result.to_dict())
    assert set(result.table().columns) <= TidyRow.__annotations__.keys()
