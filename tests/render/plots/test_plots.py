import os
import warnings

import numpy as np
import pytest
from matplotlib import font_manager, pyplot

import confmat
from confmat import from_matrix, metrics

from pictures import assert_readable, cell_texts, drawn_texts, predictions

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


@pytest.mark.parametrize("classes", [2, 10, 30, 45, 100, 1000])
@pytest.mark.parametrize("name", ["class_{:02d}", "A very long name, Written In Full by a COMMITTEE, number {}"])
def test_no_text_overlaps_or_is_cut_off(classes, name):
    actual, predicted = predictions(classes, name)
    cm = confmat.count(actual, [None, *predicted[1:]], positive=actual[0] if classes == 2 else None)
    assert_readable(cm.plot())
    if classes in (10, 1000):
        assert_readable(cm.plot("classes"))
        assert_readable(cm.plot(top=25))


@pytest.mark.parametrize("classes", [2, 10, 30, 100])
def test_on_the_callers_axes(classes):
    ax = pyplot.subplots(figsize=(7, 6), layout="constrained")[1]
    assert confmat.count(*predictions(classes)).plot(ax=ax) is ax
    assert_readable(ax)


def test_what_a_binary_plot_says():
    ax = confmat.from_counts(tp=45, fn=5, fp=12, tn=138).plot()
    assert cell_texts(ax) == {
        (0, 0): ["138", "92.0%", "TN"],
        (0, 1): ["12", "8.0%", "FP (type 1 error)"],
        (1, 0): ["5", "10.0%", "FN (type 2 error)"],
        (1, 1): ["45", "90.0%", "TP"],
    }
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("Actual", "Predicted")
    assert {"Recall", "Precision", "78.9%", "96.5%"} <= {text for text, *_ in drawn_texts(ax.figure)}


def test_order_and_top():
    cm = confmat.from_matrix([[9, 0, 0, 5, 0], [0, 9, 0, 0, 1], [0, 0, 9, 0, 0], [4, 0, 0, 9, 0], [0, 2, 0, 0, 9]])
    order = [tick.get_text() for tick in cm.plot(order="cluster").get_yticklabels()]
    assert abs(order.index("0") - order.index("3")) == abs(order.index("1") - order.index("4")) == 1
    assert {tick.get_text() for tick in cm.plot(top=2).get_yticklabels()} == {"0", "3"}


def test_other_scripts_get_a_font():
    if not os.environ.get("CI") and not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("no Noto CJK font is installed")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph is a warning
        ax = confmat.count(["猫", "犬"], ["猫", "猫"]).plot()
        ax.figure.canvas.draw()
    assert any("CJK" in family for family in ax.get_xticklabels()[0].get_fontfamily())


def test_every_other_kind():
    rng = np.random.default_rng(0)
    (actual, old), new, sites = predictions(10), predictions(10, seed=1)[1], rng.choice(["$north$", "_south"], 300)
    flags, scores = rng.random((300, 3)) < 0.3, rng.random((300, 3))
    single = confmat.sweep(flags[:, 0], (scores[:, 0] + flags[:, 0]) / 2, by=sites)
    for result, kinds in [
        (confmat.count(actual, old, by=sites), ["groups", "metrics"]),
        (confmat.count_multilabel(flags, scores > 0.6), [None, "matrix"]),
        (confmat.compare(actual, old, new, by=sites), [None, "matrix", "metrics", "groups"]),
        (confmat.compare(actual, old, old), ["matrix"]),
        (single.choose(maximize="f1"), [None, "roc", "pr", "thresholds", "calibration", "groups"]),
        (confmat.sweep(actual, rng.random((300, 10))), [None, "pr", "classes"]),
        (confmat.compare_scores(flags[:, 0], scores[:, 0], scores[:, 1]), [None, "pr", "metrics"]),
    ]:
        for kind in kinds:
            assert_readable(result.plot(kind))
            pyplot.close("all")
    point = single.choose(maximize="f1")
    assert point.plot("pr").lines[-1].get_xydata().tolist() == [[point.cm.recall, point.cm.precision]]


def test_plotted_counts_keep_their_digits():
    counts = np.array([[105.0, 3], [2, 12_345_678]])
    assert {"105", "12,345,678"} <= {text.get_text() for text in from_matrix(counts).plot().texts}
    assert {"105", "12345678"} <= {text.get_text() for text in metrics.ConfusionMatrixDisplay(counts).plot().text_.flat}


@pytest.mark.parametrize("name", ["{}", "A very long name, Written In Full, number {}"])
@pytest.mark.parametrize("options", [{}, {"confidence": 0.9}])
def test_a_legend_fits_its_figure(name, options):
    actual = predictions(10, name)[0]
    scores = np.random.default_rng(0).normal(4 * np.eye(10)[np.arange(300) % 10])
    assert_readable(confmat.sweep(actual, scores).plot(**options))
    assert_readable(confmat.sweep(actual == actual[0], scores[:, 0]).choose("f1").plot(**options))
