"""Reading a drawn figure as a person would."""

import itertools

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.text import Text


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
        if text.get_visible() and text.get_text().strip():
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


def words(ax):
    return [text for text, *_ in drawn_texts(ax.figure)]


def cell_texts(ax):
    cells = {}
    for text in ax.texts:
        cells.setdefault(tuple(round(place) for place in text.get_position()[::-1]), []).append(text.get_text())
    return cells


def pixels(ax):
    ax.figure.canvas.draw()
    return np.array(ax.figure.canvas.buffer_rgba())[..., :3]


def cell_colours(ax):
    """As drawn, near each cell's corner, where there is no text."""
    image, (rows, columns) = pixels(ax)[::-1], (len(ax.get_yticks()), len(ax.get_xticks()))
    corners = ax.transData.transform([(column - 0.42, row - 0.42) for row, column in np.ndindex(rows, columns)])
    x, y = corners.astype(int).T
    return image[y, x].reshape(rows, columns, 3) / 255


def contrast(one, other):
    """WCAG's ratio."""

    def luminance(colour):
        channels = np.array(to_rgb(colour))
        linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    dark, light = sorted(map(luminance, (one, other)))
    return light / dark
