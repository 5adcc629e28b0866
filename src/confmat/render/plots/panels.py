"""Giving each of some matrices its Axes, all of one size."""

import math

import numpy as np
from matplotlib.axes import Axes

from confmat.render.plots.canvas import Canvas
from confmat.render.plots.fitting import fit
from confmat.render.plots.layout import PAD, Content, Layout, Space
from confmat.render.plots.lettering import POINTS, fitted, height_of
from confmat.render.plots.slots import Labels, keep_inside, slot_of

_EDGE = 4.0  # points, around a new figure


def on_given_axes(content: Content, canvas: Canvas, title: str) -> Layout:
    """Each Axes shrinks about its middle, until its labels stay in its slot."""
    slots = list(map(slot_of, canvas.given))
    largest = min(min(np.divide(slot.inner.size, content.shape)) for slot in slots)
    width, height = np.min([slot.outer.size for slot in slots], axis=0)
    layout = fit(content, Space(width, height, largest_cell=largest))
    for ax in canvas.given:
        keep_inside(ax, Labels(layout.left, layout.below, layout.right + layout.key, layout.above), content.shape)
    canvas.title_figure(canvas.given[0].figure, title)
    return layout


def on_new_figure(content: Content, canvas: Canvas, title: str, columns: int | None) -> tuple[list[Axes], Layout, int]:
    """The Axes, their layout, and how many stand in a row. `title` is that of the whole figure."""
    count, title_size = len(content.heats), canvas.theme.title_size
    page = np.multiply(canvas.look.figsize, POINTS) if canvas.look.figsize else None
    columns = columns or _columns(count, None if page is None else page[0] / page[1])
    rows = math.ceil(count / columns)

    def heading(width: float) -> tuple[str, float]:
        text = fitted([title], width, title_size)
        return text, (height_of([text], title_size) + 2 * PAD if title else 0)

    if page is None:
        space = Space(columns=columns, rows=rows, largest_cell=content.natural_cell(columns))
    else:
        space = Space(page[0] - 2 * _EDGE, page[1] - 2 * _EDGE - heading(page[0] - 2 * _EDGE)[1], columns, rows)
    layout = fit(content, space)
    width, height = (layout.cell * cells for cells in content.shape)
    across, down = columns * width + layout.width_around(columns), layout.above + height + layout.below
    title, title_height = heading(across if page is None else space.width)
    used = np.array([across, rows * down + title_height])
    page = used + 2 * _EDGE if page is None else page
    figure = canvas.figure(page[0] / POINTS, page[1] / POINTS, constrained=False)
    left, top = (page[0] - used[0]) / 2, (page[1] + used[1]) / 2
    canvas.title_figure(figure, title, y=top / page[1])
    figure.subplots_adjust(
        left=(left + layout.left) / page[0],
        right=(left + across - layout.right - layout.key) / page[0],
        top=(top - title_height - layout.above) / page[1],
        bottom=(top - used[1] + layout.below) / page[1],
        wspace=layout.between / width,
        hspace=(layout.above + layout.below) / height,
    )
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)], layout, columns


def _columns(count: int, aspect: float | None) -> int:
    if aspect is None:
        return count if count <= 3 else math.ceil(math.sqrt(count))
    return max(range(1, count + 1), key=lambda columns: min(aspect / columns, 0.85 / math.ceil(count / columns)))
