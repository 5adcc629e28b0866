import itertools
import os
import warnings

import numpy as np
import pytest
from matplotlib import font_manager, pyplot
from matplotlib.colors import to_rgb
from matplotlib.text import Text

import confmat
from confmat import from_matrix, metrics

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def predictions(classes, name="class_{:02d}", seed=0):
    rng, names = np.random.default_rng(seed), np.array([name.format(place) for place in range(classes)])
    actual = np.arange(30 * classes) % classes
    return names[actual], names[
        np.where(rng.random(len(actual)) < 0.8, actual, (actual + rng.integers(1, 4, len(actual))) % classes)
    ]


def drawn_texts(figure):
    """Each text that is really drawn, with the corners of its box, which may be turned."""
    found, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            angle, whole = text.get_rotation(), text.get_window_extent(renderer)
            text.set_rotation(0)
            half = text.get_window_extent(renderer).size / 2 - 0.5
            text.set_rotation(angle)
            turn = np.array(
                [
                    [np.cos(np.radians(angle)), np.sin(np.radians(angle))],
                    [-np.sin(np.radians(angle)), np.cos(np.radians(angle))],
                ]
            )
            found.append(
                (
                    text.get_text(),
                    whole,
                    np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half @ turn + whole.get_points().mean(0),
                    turn,
                )
            )
        draw(text, renderer)

    figure.canvas.draw()
    with pytest.MonkeyPatch.context() as patch:
        figure.set_layout_engine("none")
        patch.setattr(Text, "draw", record)
        figure.canvas.draw()
    return found


def assert_readable(ax):
    texts, page = drawn_texts(ax.figure), ax.figure.bbox.padded(1)
    assert (
        texts and [text for text, box, *_ in texts if not (page.contains(*box.min) and page.contains(*box.max))] == []
    )
    for (text, box, corners, turn), (other, other_box, other_corners, other_turn) in itertools.combinations(texts, 2):
        if box.overlaps(other_box):
            spans = [(corners @ axis, other_corners @ axis) for axis in (*turn, *other_turn)]
            assert any(one.max() < two.min() or two.max() < one.min() for one, two in spans), (text, other)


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
    cells = {}
    for text in ax.texts:
        cells.setdefault(tuple(round(place) for place in text.get_position()[::-1]), []).append(text.get_text())
    assert cells == {
        (0, 0): ["138", "92.0%", "TN"],
        (0, 1): ["12", "8.0%", "FP (type 1 error)"],
        (1, 0): ["5", "10.0%", "FN (type 2 error)"],
        (1, 1): ["45", "90.0%", "TP"],
    }
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("Actual", "Predicted")
    assert {"Recall", "Precision", "78.9%", "96.5%"} <= {text for text, *_ in drawn_texts(ax.figure)}


def test_cell_text_has_contrast():
    def luminance(colour):
        channels = np.array(to_rgb(colour))
        return (
            np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
            @ [0.2126, 0.7152, 0.0722]
            + 0.05
        )

    ax = confmat.from_matrix(np.random.default_rng(0).integers(0, 30, (10, 10)) + np.diag(np.arange(10) ** 3)).plot()
    for text in ax.texts:
        column, row = map(round, text.get_position())
        light, dark = sorted(
            (luminance(text.get_color()), luminance(tuple(ax.images[0].get_array()[row, column]))), reverse=True
        )
        assert light / dark >= 4.5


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
