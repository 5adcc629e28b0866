"""Values with their intervals, one row each."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from confmat.render.blocks import Dots
from confmat.render.plots import charts
from confmat.render.plots.canvas import Canvas
from confmat.render.plots.lettering import POINTS, label_style, widest
from confmat.render.plots.names import shortened
from confmat.render.plots.slots import slot_of
from confmat.render.plots.theme import BLUE, ORANGE, Theme

_MARKERS = "osD^vP"


def draw(dots: Dots, canvas: Canvas) -> Axes:
    series, count = dots.series, len(dots.names)
    ax = canvas.axes(5.2 + widest(dots.names, 9) / POINTS, 1.7 + count * (0.13 + 0.1 * len(series)))
    theme = charts.theme_for(ax, canvas.theme)
    verdicts = _verdict_colours(theme)
    entries = [(_key(verdicts[verdict], "o"), word) for verdict, word in dots.key.items() if verdict in dots.verdicts]
    for place, ((name, estimates), colour) in enumerate(zip(series.items(), theme.series(len(series)))):
        heights = np.arange(count) + (place - (len(series) - 1) / 2) * 0.7 / len(series)
        value, low, high = np.array([(found.value, found.low, found.high) for found in estimates]).reshape(-1, 3).T
        colours, marker = [verdicts[verdict] for verdict in dots.verdicts] or [colour], _MARKERS[place % len(_MARKERS)]
        ax.hlines(heights, low, high, colors=colours, linewidth=1.4)
        ax.scatter(value, heights, s=22, color=colours, marker=marker, zorder=3, clip_on=False)
        if name:
            entries.append((_key(colour, marker), name))
    if len(series) > 1:
        for row in range(0, count, 2):
            ax.axhspan(row - 0.5, row + 0.5, color=theme.muted, alpha=0.08, linewidth=0)
    if dots.of_differences:
        ax.axvline(0, color=theme.muted, linewidth=1)
    charts.frame(ax, theme, "x")
    left = _name_rows(ax, dots, theme)
    ax.xaxis.set_major_locator(charts.ticks_for(slot_of(ax).outer.width - left, theme))
    charts.finish(ax, theme, dots.title if canvas.look.title is None else canvas.look.title, dots.across, left, entries)
    return ax


def _verdict_colours(theme: Theme) -> dict[str, ColorType]:
    return dict(zip(("better", "unclear", "worse"), theme.series(3) if theme.cmap else (BLUE, theme.muted, ORANGE)))


def _key(colour: ColorType, marker: str) -> Artist:
    return Line2D([], [], color=colour, marker=marker, markersize=4.5)


def _name_rows(ax: Axes, dots: Dots, theme: Theme) -> float:
    """Returns the points that the names take."""
    slot, count = slot_of(ax).outer, len(dots.names)
    height = max(slot.height - 7 * theme.size, slot.height / 3)
    size = min(charts.tick_size(theme), 0.8 * height / max(count, 1))
    names = shortened(dots.names, slot.width / 2, size)
    ax.set_yticks(range(count), names, **label_style(names))
    ax.set_ylim(max(count, 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0, labelsize=size)
    return widest(names, size) + size
