"""Lines on one chart, with a guide and a marked threshold."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from confmat.render.blocks import Curves, Mark
from confmat.render.plots.canvas import BLUE, GREY, ORANGE, SERIES, Canvas, legend, named, style_axes, widest

_LEGEND_WIDTH, _KEY_WIDTH = 345, 29  # points; the second is a line's key and the space around it
_UNIT = (-0.02, 1.02)
_DASHES = ("-", "--", "-.", ":")


def draw(curves: Curves, canvas: Canvas) -> Axes:
    ax = canvas.axes(5.2, 5 + 0.1 * len(curves.lines))
    for place, line in enumerate(curves.lines):
        dashes = _DASHES[place % 4] if len(curves.lines) > 2 else "-"
        named(ax.plot(line.x, line.y, color=SERIES[place], linestyle=dashes, linewidth=1.6)[0], line.name)
    if observed := curves.observed:
        ax.vlines(observed.x, observed.y.low, observed.y.high, color=BLUE, linewidth=1.2, alpha=0.6)
        named(ax.plot(observed.x, observed.y.value, "o-", color=BLUE, markersize=4.5, linewidth=1.4)[0], observed.name)
    if guide := curves.guide:
        named(ax.plot([0, 1], guide.heights, color=GREY, linewidth=0.9, linestyle=(0, (4, 3)))[0], guide.name)
    if curves.mark:
        _mark(ax, curves.mark)
    ax.set(ylim=_UNIT)
    if curves.span:
        ax.xaxis.set_major_locator(MaxNLocator(5))
    else:
        ax.set(xlim=_UNIT)
    ax.set_title(curves.title, fontsize=10, loc="left")
    ax.set_xlabel(curves.across, fontsize=9)
    ax.set_ylabel(curves.up, fontsize=9)
    style_axes(ax)
    _legend_below(ax)
    return ax


def _mark(ax: Axes, mark: Mark) -> None:
    if mark.y is None:
        named(ax.axvline(mark.x, color=GREY, linewidth=1.2), mark.name)
    else:
        named(ax.plot(mark.x, mark.y, "o", color=ORANGE, markersize=8, markeredgecolor="white", zorder=5)[0], mark.name)


def _legend_below(ax: Axes) -> None:
    """There it can hide no line."""
    below = ax.transAxes + ScaledTranslation(0, -0.5, ax.figure.dpi_scale_trans)
    names = [getattr(line, "shown_as", "") for line in ax.lines]
    most = 3 if len(names) <= 6 else 2
    columns = next((count for count in range(most, 1, -1) if _legend_width(names, count) <= _LEGEND_WIDTH), 1)
    placing = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    legend(ax, **placing, ncols=columns, borderaxespad=0, columnspacing=1.2)


def _legend_width(names: list[str], columns: int) -> float:
    """Matplotlib fills one column after another."""
    return sum(widest(part.tolist(), 8.5) + _KEY_WIDTH for part in np.array_split(np.array(names), columns))
