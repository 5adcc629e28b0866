"""Every kind of result has the same outputs, with the same options."""

import gc
import inspect
import pickle
import re
import weakref

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.text import Text
from pytest import raises
from scipy.special import softmax

import confmat
from confmat import ConfmatError

import pictures
from helpers import binormal, guessed


def make_results():
    rng = np.random.default_rng(0)
    (flags, scores), actual, by = binormal(rng, 200, distance=1), np.arange(200) % 3, rng.choice(["N", "S"], 200)
    old, new, tags = guessed(rng, actual, 0.6, 3), guessed(rng, actual, 0.8, 3), rng.random((200, 3)) < 0.4
    sweep, matrix = confmat.sweep(flags, 1 / (1 + np.exp(-scores)), by=by), confmat.count(actual, old, by=by)
    return {
        "matrix": matrix,
        "tags": confmat.count_multilabel(tags, tags ^ (rng.random((200, 3)) < 0.2), by=by),
        "sweep": sweep,
        "point": sweep.choose(maximize="f1"),
        "class scores": confmat.sweep(actual, softmax(rng.normal(np.eye(3)[actual]), axis=1), by=by),
        "tag scores": confmat.sweep(tags, rng.normal(tags), by=by),
        "paired": confmat.compare(actual, old, new, by=by),
        "unpaired": confmat.compare(matrix, confmat.count(actual, new, by=by)),
        "score comparison": confmat.compare_scores(flags, scores, scores + rng.normal(size=200), by=by),
        "class score comparison": confmat.compare_scores(
            actual, *softmax(rng.normal(np.eye(3)[actual], size=(2, 200, 3)), axis=2), by=by
        ),
        "leaderboard": confmat.rank(actual, {"old": old, "new": new, "third": guessed(rng, actual, 0.7, 3)}, by=by),
        "score leaderboard": confmat.rank(flags, {"a": scores, "b": scores + rng.normal(size=200)}, by=by),
        "held out": confmat.sweep(flags, rng.random(200), by=by, amount=actual).at(
            sweep.choose(cost={"fp": 1, "fn": 4})
        ),
    }


RESULTS = make_results()
each_result = pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)


def pixels(ax):
    return pictures.pixels(ax).tobytes()


@each_result
@pytest.mark.parametrize(
    "output", ["summary", "table", "to_dict", "to_markdown", "to_latex", "scalars", "plot", "report"]
)
def test_the_same_options(result, output):
    own, usual = (inspect.signature(getattr(each, output)).parameters for each in (result, RESULTS["matrix"]))
    assert [name for name in own if name != "point"] == list(usual)


@each_result
def test_confidence_reaches_every_output(result):
    assert "80% interval" in str(result.summary(confidence=0.8)) and "80% interval" in result.report(confidence=0.8)
    assert result.table(confidence=0.8)[0]["low"] > result.table()[0]["low"]
    assert result.to_dict(confidence=0.8) != result.to_dict()
    assert pixels(result.plot(confidence=0.8)) != pixels(result.plot(confidence=0.99))


@each_result
def test_a_slip_is_refused_by_every_output(result):
    for output in (
        result.summary,
        result.table,
        result.to_dict,
        result.to_markdown,
        result.to_latex,
        result.plot,
        result.report,
    ):
        with raises(ConfmatError, match="nearest: 'confidence'"):
            output(confidense=0.8)


@each_result
def test_documents_have_each_interval(result):
    first = result.table(confidence=0.8)[0]
    for document in (result.to_markdown(confidence=0.8), result.to_latex(confidence=0.8).replace("$-$", "-")):
        assert f"{first['low']:.3f} to {first['high']:.3f}" in document
    assert result.summary(confidence=0.8).to_markdown() == result.to_markdown(confidence=0.8)


@each_result
def test_scalars_are_the_tables_values(result):
    scalars = result.scalars("val/")
    assert all(re.fullmatch(r"val(/[\w-]+)+", name) and type(value) is float for name, value in scalars.items())
    assert any(name.startswith("val/groups/N/") for name in scalars)
    first = result.table()[0]
    assert next(
        value
        for name, value in scalars.items()
        if "baseline" not in name and "candidate" not in name and "threshold" not in name
    ) == pytest.approx(first["value"])


@each_result
def test_every_plot_takes_the_usual_options(result):
    for kind in result._usual.plots():
        ax = result.plot(kind, title="Ours $1$", figsize=(7, 6), fontsize=7, cmap="Purples")
        texts = {text.get_text(): text for text in ax.figure.findobj(Text)}
        assert texts["Ours $1$"].get_fontsize() == ax.xaxis.label.get_fontsize() == 7
        assert ax.figure.get_size_inches().tolist() == [7, 6]
        assert pixels(ax) != pixels(result.plot(kind, title="Ours $1$", figsize=(7, 6), fontsize=7)), kind
        pyplot.close("all")


@each_result
def test_a_result_pickles_after_use(result):
    text = str(result)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and str(copy) == text and copy.notes == result.notes


@pytest.mark.parametrize(("name", "kind"), [("sweep", "thresholds"), ("paired", "matrix")])
def test_a_plot_with_no_interval_refuses_a_confidence(name, kind):
    with raises(ConfmatError, match="confidence= does not apply"):
        RESULTS[name].plot(kind, confidence=0.8)


def test_a_legend_gives_the_interval_that_was_asked_for():
    sweep = RESULTS["sweep"]
    legend = sweep.plot("roc", confidence=0.8).get_legend().get_texts()[0].get_text()
    area = sweep.interval("roc_auc", confidence=0.8)
    assert legend == f"AUC {area.value:.3f} [{area.low:.2f}, {area.high:.2f}]"


def test_an_unpaired_comparison_offers_only_what_it_can_do(run):
    unpaired = RESULTS["unpaired"]
    assert isinstance(unpaired, confmat.Comparison) and not hasattr(unpaired, "save")
    with raises(TypeError):
        unpaired + unpaired
    RESULTS["matrix"].save("old.json")
    outcome = run("compare", "old.json", "old.json", "--save", "both.json")
    assert outcome.status == 2 and "two matrices" in outcome.err


def test_asking_for_a_metric_leaves_the_notes_alone():
    cm = confmat.from_counts(tp=0, fn=10, fp=0, tn=10)
    before = cm.notes
    assert np.isnan([cm.metric("fdr"), cm.interval("lr_positive").value]).all()
    assert cm.notes == before and not any("fdr" in note for note in before)
    assert any(note.startswith("fdr is undefined") for note in cm.summary("fdr").notes)


def test_groups_come_worst_first_by_the_metrics_direction():
    groups = np.repeat(np.arange(20), 2)
    cm = confmat.count([0, 1] * 20, np.where(groups == 17, 1, [0, 1] * 20), by=groups)
    for metric, end in (("fpr", "highest"), ("specificity", "lowest")):
        lines = str(cm.summary(metric)).splitlines()
        assert lines[lines.index(f"The 12 of 20 groups with the {end} {metric}") + 2].startswith("17 ")


@pytest.mark.parametrize("method", ["delta", "bootstrap"])
def test_a_method_for_one_interval_at_a_time(method):
    actual = np.arange(1010) % 101
    table = confmat.count(actual, np.roll(actual, 1) * (actual % 2)).table(["accuracy", "recall"], method=method)
    assert (table[0]["method"], table[-1]["method"]) == (method, "modified wilson")
    with raises(ConfmatError, match="one interval at a time"):
        RESULTS["sweep"].band("recall", method=method)


def test_a_result_is_freed_as_soon_as_it_is_dropped():
    gc.disable()
    try:
        results = make_results()
        assert all(result.to_dict() and result.report() for result in results.values())
        assert len(results["sweep"].band("recall").value)
        tables = [weakref.ref(result._usual.grid) for result in results.values()]
        del results
        assert [table() for table in tables] == [None] * len(tables)
    finally:
        gc.enable()
