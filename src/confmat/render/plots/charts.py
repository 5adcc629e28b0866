"""What curves and dots share: the frame, the titles and the legend."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from confmat.render.plots.lettering import LEADING, fitted, height_of, label_style, widest
from confmat.render.plots.slots import keep_chart_inside, shifted, slot_of
from confmat.render.plots.theme import SMALL_FONT, SMALLEST_FONT, Theme

_KEY_WIDTH = 3.4  # a line's key and the space around it, over the size of the font
_ROOMY = 24  # the width of a chart that needs no smaller text, over the size of the font


def theme_for(ax: Axes, theme: Theme) -> Theme:
    """In a small panel the text is smaller, unless its size was asked for."""
    if theme.is_size_given:
        return theme
    return theme.at(min(theme.size, max(slot_of(ax).outer.width / _ROOMY, SMALL_FONT)))


def tick_size(theme: Theme) -> float:
    return theme.size if theme.is_size_given else 0.9 * theme.size


def frame(ax: Axes, theme: Theme, grid: str = "both") -> None:
    """A style that draws its own grid keeps it."""
    ax.tick_params(labelsize=tick_size(theme))
    if not ax.xaxis.get_tick_params()["gridOn"]:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(theme.muted)
        ax.tick_params(color=theme.muted)
        ax.grid(axis=grid, color=theme.rule, linewidth=0.8)  # type: ignore[arg-type]
    ax.set_axisbelow(True)


def ticks_for(width: float, theme: Theme) -> MaxNLocator:
    """Few enough for numbers with many digits."""
    return MaxNLocator(int(np.clip(width / (5 * theme.size), 2, 7)), steps=[1, 2, 5, 10])


def finish(
    ax: Axes, theme: Theme, title: str, across: str, left: float, entries: Sequence[tuple[Artist, str]] = ()
) -> None:
    """The titles, and the legend below, where it can hide nothing. `left` is the points that labels take there."""
    width = slot_of(ax).outer.width - left - theme.size
    title, across = fitted([title], width, theme.title_size), fitted([across], width, theme.label_size)
    ax.set_title(title, fontsize=theme.title_size, **label_style([title]))
    ax.set_xlabel(across, fontsize=theme.label_size, usetex=False)
    if entries:
        _legend(ax, theme, entries, width, LEADING * theme.size + height_of([across], theme.label_size) + 14)
    keep_chart_inside(ax)


def _legend(ax: Axes, theme: Theme, entries: Sequence[tuple[Artist, str]], width: float, drop: float) -> None:
    handles, names = zip(*entries)
    size = max(min(0.85 * theme.size, width / _width_of(names, 1)), min(theme.size, SMALLEST_FONT))
    even = (math.ceil(len(names) / rows) for rows in range(1, len(names)))
    columns = next((count for count in even if _width_of(names, count) * size <= width), 1)
    legend = ax.legend(
        handles,
        [""] * len(names),  # Matplotlib hides a label that starts with an underscore, so they are set afterwards
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=shifted(ax.transAxes, ax, 0, -drop),
        ncols=columns,
        fontsize=size,
        frameon=False,
        borderaxespad=0,
        borderpad=0,
        columnspacing=1.2,
        handlelength=1.6,
        handletextpad=0.6,
    )
    for text, name in zip(legend.get_texts(), names):
        text.set(text=name, **label_style(names))


def _width_of(names: Sequence[str], columns: int) -> float:
    """At a size of 1. Matplotlib fills one column after another."""
    return sum(widest(part.tolist(), 1) + _KEY_WIDTH for part in np.array_split(np.array(names), columns))
