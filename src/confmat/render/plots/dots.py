"""Values with their intervals, one row each."""

import numpy as np
from matplotlib.axes import Axes

from confmat.render.blocks import Dots
from confmat.render.plots.canvas import (
    BLUE,
    GREY,
    ORANGE,
    POINTS,
    SERIES,
    Canvas,
    label_style,
    legend,
    named,
    style_axes,
    widest,
)

_MARKERS = "osD^vP"
_VERDICTS = {"better": BLUE, "worse": ORANGE, "unclear": GREY}


def draw(dots: Dots, canvas: Canvas) -> Axes:
    names, series, title = dots.names, dots.series, dots.title
    colours = [_VERDICTS[verdict] for verdict in dots.verdicts or ()]
    ax = canvas.axes(5.2 + widest(names, 9) / POINTS, 1.5 + len(names) * (0.13 + 0.1 * len(series)))
    for place, (name, estimates) in enumerate(series.items()):
        heights = np.arange(len(names)) + (place - (len(series) - 1) / 2) * 0.7 / len(series)
        value, low, high = np.array([(found.value, found.low, found.high) for found in estimates]).reshape(-1, 3).T
        colour = SERIES[place % len(SERIES)]
        ax.hlines(heights, low, high, colors=colours or colour, linewidth=1.4)
        ax.scatter(
            value, heights, s=22, c=colours or colour, marker=_MARKERS[place % len(_MARKERS)], zorder=3, clip_on=False
        )
        named(ax.plot([], [], color=colour, marker=_MARKERS[place % len(_MARKERS)], markersize=4.5)[0], name)
    room = ax.get_position().height * ax.figure.bbox.height * POINTS / ax.figure.dpi / max(len(names), 1)
    ax.set_yticks(range(len(names)), names, **label_style(names))
    ax.set_ylim(len(names) - 0.5, -0.5)
    style_axes(ax, "x")
    ax.tick_params(axis="y", length=0, labelsize=min(9, 0.75 * room))
    if len(series) > 1:
        for row in range(0, len(names), 2):
            ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.06, linewidth=0)
        legend(ax, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(series), borderaxespad=0.1, borderpad=0.2)
    ax.set_title(title, fontsize=10, loc="left", pad=22 if len(series) > 1 else 8, **label_style([title]))
    ax.set_xlabel(dots.across, fontsize=9)
    if dots.verdicts is not None:
        ax.axvline(0, color=GREY, linewidth=1)
    return ax
