"""A picture in a figure that is not its own, or too small for all of it."""

import itertools

import numpy as np
import pytest
import seaborn
from matplotlib import pyplot

import confmat

from pictures import assert_readable, cell_colours, cell_texts, contrast, predictions, words

BINARY = confmat.from_counts(tp=45, fn=5, fp=12, tn=138, labels=["benign", "malignant"])
THREE, TEN = confmat.count(*predictions(3, "Iris versicolor {}")), confmat.count(*predictions(10, "{}"))
SWEEP = confmat.sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])


def assert_apart(axes):
    assert_readable(axes[0])
    for one, other in itertools.combinations(axes, 2):
        assert not one.get_tightbbox().padded(-1).overlaps(other.get_tightbbox())


@pytest.mark.parametrize("layout", [None, "constrained", "tight", "afterwards"])
@pytest.mark.parametrize("size", [(12, 4), (6.3, 2.2)])
def test_three_panels(size, layout):
    figure, axes = pyplot.subplots(1, 3, figsize=size, layout=None if layout == "afterwards" else layout)
    for cm, ax in zip((BINARY, THREE, TEN), axes):
        cm.plot(ax=ax)
    if layout == "afterwards":
        figure.tight_layout()
    assert_apart(axes)
    assert [texts[0] for texts in cell_texts(axes[0]).values()] == ["138", "12", "5", "45"]
    assert min(text.get_fontsize() for text in axes[0].texts) >= 6


def test_charts_stay_in_their_panels():
    axes = pyplot.subplots(2, 2, figsize=(6.3, 6))[1].ravel()
    for (result, kind), ax in zip(
        [(SWEEP, "roc"), (THREE, "classes"), (SWEEP, "thresholds"), (BINARY, "metrics")], axes
    ):
        result.plot(kind, ax=ax)
    assert_apart(axes)


def test_shares_and_margins_go_before_text_shrinks():
    for side in np.arange(1.6, 5, 0.3):
        ax = BINARY.plot(figsize=(side, side))
        has_extras = any("Recall" in word or word == "92.0%" for word in words(ax))
        assert ax.get_xticklabels()[0].get_fontsize() == 10 or not has_extras
    assert has_extras


@pytest.mark.parametrize(("result", "kind"), [(BINARY, "matrix"), (TEN, "matrix"), (THREE, "classes"), (SWEEP, "roc")])
def test_a_title_set_afterwards_replaces_ours(result, kind):
    ax = result.plot(kind)
    before = ax.get_title()
    ax.set_title("A title of my own")
    assert before not in words(ax)
    assert_readable(ax)


def test_tight_layout_on_our_own_figure():
    ax = BINARY.plot()
    ax.figure.tight_layout()
    assert_readable(ax)


def test_text_shrinks_with_a_figure_that_is_made_smaller():
    ax = TEN.plot(show="counts", colorbar=False, margins=False, title="")
    ax.figure.set_size_inches(2, 2)
    ax.figure.canvas.draw()
    assert max(text.get_window_extent().width for text in ax.texts) < ax.bbox.width / 10


@pytest.mark.parametrize("style", ["default", "dark_background", "ggplot", "classic", "talk"])
@pytest.mark.parametrize("cmap", [None, "viridis"])
def test_cell_text_has_contrast_in_any_style(style, cmap):
    counts = np.random.default_rng(0).integers(0, 12, (6, 6)) * (1 - np.eye(6, k=2, dtype=int)) + np.diag(
        np.arange(6) ** 3
    )
    with pyplot.rc_context():
        if style == "talk":
            seaborn.set_theme("talk")
        else:
            pyplot.style.use(style)
        ax = confmat.from_matrix(counts).plot(cmap=cmap)
        colours = cell_colours(ax)
        assert_readable(ax)
    for text in ax.texts:
        column, row = map(round, text.get_position())
        assert contrast(text.get_color(), colours[row, column]) >= 4.5
    assert not any(line.get_visible() for line in ax.get_xgridlines())


def test_on_dark_paper_more_is_brighter():
    with pyplot.style.context("dark_background"):
        brightness = cell_colours(confmat.from_matrix([[90, 1, 9], [0, 5, 0], [0, 0, 5]]).plot()).sum(-1)
    assert 0 == brightness[1, 0] < brightness[0, 1] < brightness[0, 2]


def test_a_thumbnail_keeps_its_colours():
    ax = pyplot.subplots(12, 12, figsize=(4, 4))[1][0, 0]
    assert BINARY.plot(ax=ax).images and not ax.texts and not ax.get_title() + ax.get_xlabel()
