"""What each option does to a matrix."""

import pickle

import numpy as np
import pytest
from matplotlib import colormaps, pyplot
from pytest import approx, raises

import confmat
from confmat import ConfmatError

from pictures import assert_readable, cell_colours, cell_texts, predictions, words

CM = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
COUNTS = np.array([[138, 12], [5, 45]])
BY_SITE = confmat.count([0, 0, 1, 1] * 10, [0, 1, 1, 1] * 5 + [0, 0, 0, 1] * 5, by=["N"] * 20 + ["S"] * 20)


def flat(ax):
    return [texts for _, texts in sorted(cell_texts(ax).items())]


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({"show": "counts"}, [["138"], ["12"], ["5"], ["45"]]),
        ({"show": "percent"}, [["92.0%"], ["8.0%"], ["10.0%"], ["90.0%"]]),
        ({"normalize": "true"}, [["92.0%"], ["8.0%"], ["10.0%"], ["90.0%"]]),
        ({"normalize": "pred"}, [["96.5%"], ["21.1%"], ["3.5%"], ["78.9%"]]),
        ({"normalize": "all", "show": "both"}, [["138", "69.0%"], ["12", "6.0%"], ["5", "2.5%"], ["45", "22.5%"]]),
        ({"normalize": "none"}, [["138"], ["12"], ["5"], ["45"]]),
    ],
)
def test_what_the_cells_say(options, texts):
    assert flat(CM.plot(**options)) == texts


def test_a_share_of_no_rows_is_not_zero():
    ax = confmat.from_matrix([[3, 0], [1, 0]]).plot(normalize="predicted")
    assert flat(ax) == [["75.0%"], ["–"], ["25.0%"], ["–"]]


@pytest.mark.parametrize(
    ("normalize", "shares"),
    [(None, COUNTS / [[150], [50]]), ("predicted", COUNTS / [143, 57]), ("none", COUNTS / 138), ("all", COUNTS / 138)],
)
def test_a_colour_map_has_one_plain_scale(normalize, shares):
    assert cell_colours(CM.plot(cmap="Blues", normalize=normalize)) == approx(
        colormaps["Blues"](shares)[..., :3], abs=0.02
    )


def test_empty_cells_are_blank():
    assert cell_colours(confmat.from_matrix([[3, 0], [1, 2]]).plot())[0, 1].tolist() == [1, 1, 1]


def test_margins_and_the_key():
    of_margins, of_key = {"Recall", "Precision", "78.9%"}, {"100%\nright", "50%\nwrong", "Share of the actual class"}
    assert of_margins | of_key <= set(words(CM.plot()))
    assert not of_margins & set(words(CM.plot(margins=False))) and not of_key & set(words(CM.plot(colorbar=False)))


def test_names_change_no_label():
    for names in (["ham", "spam"], {1: "spam", 0: "ham"}, np.array(["ham", "spam"])):
        assert [tick.get_text() for tick in CM.plot(names=names, order=[1, 0]).get_xticklabels()] == ["spam", "ham"]
    assert {"ham", "spam"} <= set(words(CM.plot("classes", names=["ham", "spam"])))


def test_a_title_of_ones_own_keeps_the_scope():
    ax = confmat.count(*predictions(10)).plot(top=4, title="Mine")
    assert (ax.get_title(), ax.get_xlabel()) == ("Mine", "Predicted (4 of 10 classes)")


def test_groups_share_one_scale():
    north, south = BY_SITE.plot(normalize="none", cmap="Greys").figure.axes
    assert flat(north) == [["5"], ["5"], ["0"], ["10"]] and flat(south) == [["10"], ["0"], ["5"], ["5"]]
    assert cell_colours(north)[0, 0].tolist() == cell_colours(south)[1, 1].tolist()
    assert (north.get_title().split()[0], south.get_title().split()[0]) == ("N", "S")
    assert_readable(north)
    assert flat(BY_SITE.plot("matrix", show="counts")) == [["15"], ["5"], ["5"], ["15"]]


def test_errors_of_one_size_have_one_colour_in_every_panel():
    old, new = ([[100 - wrong, wrong, 0], [0, 90, 10], [0, 0, 100]] for wrong in (80, 10))
    left, right = confmat.compare(confmat.from_matrix(old), confmat.from_matrix(new)).plot("matrices").figure.axes
    assert cell_colours(left)[1, 2].tolist() == cell_colours(right)[1, 2].tolist() == cell_colours(right)[0, 1].tolist()


def test_panels_on_the_callers_axes():
    axes = pyplot.subplots(1, 2, figsize=(8, 4))[1]
    assert BY_SITE.plot(ax=axes, show="counts") is axes[0] and flat(axes[1]) == [["10"], ["0"], ["5"], ["5"]]
    assert flat(BY_SITE.plot(ax=pyplot.subplots()[1], show="counts")) == [["15"], ["5"], ["5"], ["15"]]


def test_a_figure_pickles():
    figure = pyplot.subplots(1, 2)[0]
    CM.plot(ax=figure.axes[0])
    assert words(pickle.loads(pickle.dumps(figure)).axes[0]) == words(figure.axes[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titel": "x"}, "nearest: 'title'"),
        ({"cmap": "blues"}, "nearest: 'Blues'"),
        ({"show": "shares"}, "'percent'"),
        ({"normalize": "rows"}, "'actual'"),
        ({"normalize": "none", "show": "percent"}, "no shares"),
        ({"figsize": (800, 600)}, "inches"),
        ({"figsize": 5}, "inches"),
        ({"fontsize": 0}, "points"),
        ({"margins": "yes"}, "True or False"),
        ({"names": ["one"]}, "1 name for 2 classes"),
        ({"names": {"cat": "x"}}, "not a class"),
        ({"order": [0, 0]}, "none twice"),
        ({"kind": "metrics", "show": "both"}, "'matrix'"),
        ({"kind": "matrices"}, "by="),
        ({"title": "x", "confidence": 0.9}, "confidence="),
        ({"show": "both", "margins": True, "figsize": (1, 1)}, "no room"),
        ({"ax": "left"}, "Axes"),
    ],
)
def test_refusals_leave_no_figure(options, message):
    with raises(ConfmatError, match=message):
        CM.plot(**options)
    assert not pyplot.get_fignums()


def test_refusals_on_the_callers_axes():
    axes = pyplot.subplots(1, 3)[1]
    with raises(ConfmatError, match="figsize="):
        CM.plot(ax=axes[0], figsize=(3, 3))
    with raises(ConfmatError, match="2 panels, but ax= holds 3"):
        BY_SITE.plot(ax=axes)


@pytest.mark.filterwarnings("error::UserWarning")
def test_rows_with_no_weight():
    weightless = confmat.count([0, 1], [0, 1], weight=[0, 0])
    assert [texts[0] for texts in flat(weightless.plot())] == ["0"] * 4
    assert not confmat.compare(weightless, weightless).plot("classes").get_yticklabels()
