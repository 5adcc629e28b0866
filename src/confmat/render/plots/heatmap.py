"""Drawing matrices of cells, one or several on one scale."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.text import Text

from confmat.render.numbers import percent
from confmat.render.plots import panels
from confmat.render.plots.canvas import Canvas
from confmat.render.plots.cells import Heatmap
from confmat.render.plots.layout import PAD, Content, Layout
from confmat.render.plots.lettering import LEADING, label_style, widest
from confmat.render.plots.shading import Shading
from confmat.render.plots.shrinking import Shrinking
from confmat.render.plots.slots import shifted
from confmat.render.plots.theme import is_dark

_MOST_AS_IMAGE, _MOST_MARKS = 160, 60_000


def draw(
    heats: Sequence[Heatmap], shading: Shading, canvas: Canvas, title: str = "", columns: int | None = None
) -> Axes:
    """`title` stands above them all. The first one's Axes is returned."""
    canvas.check_axes(len(heats))
    theme = canvas.theme if len(heats) == 1 else replace(canvas.theme, title_size=canvas.theme.label_size)
    content = Content(heats, shading, canvas.look, theme)
    if canvas.given:
        axes, layout = canvas.given, panels.on_given_axes(content, canvas, title)
        named, keyed = axes, axes[-1]
    else:
        axes, layout, columns = panels.on_new_figure(content, canvas, title, columns)
        named, keyed = axes[::columns], axes[columns - 1]
    for ax, heat, own_title in zip(axes, heats, layout.titles):
        painted = _paint(ax, heat, shading, layout)
        _name(ax, heat, layout, with_rows=ax in named)
        _title(ax, own_title, layout)
        texts = [*_write(ax, heat, shading, layout), *_margins(ax, heat, layout, with_rows=ax in named)]
        ax.add_artist(Shrinking(ax, texts, layout.cell * len(heat.column_names)))
        if layout.attempt.key and ax is keyed:
            _key(ax, painted, shading, layout, content.shape)
    return axes[0]


def _paint(ax: Axes, heat: Heatmap, shading: Shading, layout: Layout) -> ScalarMappable:
    height, width = len(heat.row_names), len(heat.column_names)
    if height > _MOST_AS_IMAGE:
        return _marks(ax, heat, shading, layout)
    image = np.full((height, width), np.nan)
    image[heat.rows, heat.columns] = heat.values
    if layout.cell >= 12 and not layout.theme.cmap:
        ax.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, color=layout.theme.rule, linewidth=0.6)
        ax.vlines(np.arange(1, width) - 0.5, -0.5, height - 0.5, color=layout.theme.rule, linewidth=0.6)
    return ax.imshow(
        image, shading.cmap, shading.norm, interpolation="nearest", interpolation_stage="rgba", origin="upper"
    )


def _marks(ax: Axes, heat: Heatmap, shading: Shading, layout: Layout) -> ScalarMappable:
    """A cell would be smaller than a pixel, so each is a mark, and the worst errors are large and on top."""
    weight = np.where(heat.rows == heat.columns, 0, heat.importance)
    kept = np.where(heat.rows == heat.columns, np.inf, weight).argsort(kind="stable")[-_MOST_MARKS:]
    kept = kept[weight[kept].argsort(kind="stable")]
    scale = min(layout.cell * len(heat.row_names) / 700, 1) ** 0.5
    sides = np.maximum(layout.cell, scale * (1.2 + 4.5 * weight[kept] / (weight.max(initial=0) or 1)))
    ax.set_facecolor(tuple(shading.cmap.get_bad()))
    return ax.scatter(
        heat.columns[kept],
        heat.rows[kept],
        s=sides**2,
        c=heat.values[kept],
        cmap=shading.cmap,
        norm=shading.norm,
        marker="s",
        linewidths=0,
        rasterized=True,
    )


def _name(ax: Axes, heat: Heatmap, layout: Layout, with_rows: bool) -> None:
    names, theme = layout.names, layout.theme
    style: dict[str, Any] = {"fontsize": theme.size, **label_style(names.columns.values())}
    upright: dict[str, Any] = {"rotation": 90, "va": "center"} if names.is_upright else {}
    leaning: dict[str, Any] = {"rotation_mode": "anchor", "ha": "right"} if names.lean == 45 else {}
    ax.set_yticks(list(names.rows), list(names.rows.values()), **upright, **style)
    ax.set_xticks(list(names.columns), list(names.columns.values()), rotation=names.lean, **leaning, **style)
    ax.set(xlim=(-0.5, len(heat.column_names) - 0.5), ylim=(len(heat.row_names) - 0.5, -0.5), aspect="equal")
    ax.tick_params(length=0 if names.is_whole else 2, pad=PAD, top=False, right=False)
    ax.minorticks_off()
    ax.grid(False, which="both")
    ax.spines[:].set(color=theme.muted, linewidth=0.5, visible=True)
    ax.set_xlabel(layout.across, fontsize=theme.label_size, labelpad=PAD)
    if with_rows:
        ax.set_ylabel(layout.down, fontsize=theme.label_size, labelpad=PAD)
    else:
        ax.tick_params(left=False, labelleft=False)


def _title(ax: Axes, title: str, layout: Layout) -> None:
    pad = matplotlib.rcParams["axes.titlepad"]
    if layout.attempt.margins and matplotlib.rcParams["axes.titley"] is not None:  # then it makes no way by itself
        pad += LEADING * layout.theme.minor_size + PAD
    ax.set_title(title, fontsize=layout.theme.title_size, pad=pad, **label_style([title]))


def _write(ax: Axes, heat: Heatmap, shading: Shading, layout: Layout) -> Iterator[Text]:
    """Each cell's lines, in whichever of black and white stands out more."""
    if not layout.text_sizes:
        return
    first, others = layout.text_sizes
    inks = np.where(is_dark(shading.cmap(shading.norm(heat.values))), "white", "black").tolist()
    ink_of = dict(zip(zip(heat.rows.tolist(), heat.columns.tolist()), inks))
    empty = layout.theme.muted
    if layout.theme.cmap:
        empty = "white" if is_dark(shading.cmap.get_bad())[0] else "black"
    step = 0.55 * (first + others) / layout.cell
    style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False, "usetex": False}
    for (row, column), lines in heat.texts.items():
        shown = lines[: layout.attempt.lines]
        offsets = ([0.0], [-0.4, 0.6], [0.0, 1.15, -1.25])[len(shown) - 1]
        for place, (line, offset) in enumerate(zip(shown, offsets)):
            ink = ink_of.get((row, column), empty)
            yield ax.text(column, row + offset * step, line, fontsize=others if place else first, color=ink, **style)


def _margins(ax: Axes, heat: Heatmap, layout: Layout, with_rows: bool) -> Iterator[Text]:
    """They belong to a bare Axes along the top, since that is what a title makes way for."""
    if layout.decimals is None or heat.recall is None or heat.precision is None:
        return
    size = layout.theme.minor_size
    band = ax.inset_axes((0, 0.99, 1, 0.01), transform=shifted(ax.transAxes, ax, 0, LEADING * size + 2 * PAD))
    band.set(frame_on=False, navigate=False)
    band.xaxis.set_visible(False)
    band.yaxis.set_visible(False)
    write = partial(band.text, fontsize=size, usetex=False)
    beside, above = shifted(ax.get_yaxis_transform(), ax, PAD, 0), shifted(ax.get_xaxis_transform(), ax, 0, PAD)
    for place, (recall, precision) in enumerate(zip(heat.recall.tolist(), heat.precision.tolist())):
        yield write(1, place, percent(recall, layout.decimals), transform=beside, va="center_baseline")
        yield write(place, 1, percent(precision, layout.decimals), transform=above, ha="center", va="bottom")
    yield write(1, 1, "Recall", transform=shifted(ax.transAxes, ax, PAD, PAD), va="bottom")
    if with_rows:
        yield write(0, 1, "Precision", transform=shifted(ax.transAxes, ax, -PAD, PAD), ha="right", va="bottom")


def _key(ax: Axes, painted: ScalarMappable, shading: Shading, layout: Layout, shape: tuple[int, int]) -> None:
    size, is_below = layout.theme.minor_size, layout.attempt.key_below
    width, height = (layout.cell * cells for cells in shape)
    if is_below:
        length, ticks = width, shading.ticks(is_long=width > 45 * size, joint=" ")
        thickness = 0.8 * size / height
        bar_axes = ax.inset_axes(
            (0, -thickness, 1, thickness), transform=shifted(ax.transAxes, ax, 0, -layout.key_below)
        )
    else:
        length, ticks = height, shading.ticks(is_long=height > 18 * size)
        if height < 9 * size and shading.has_two_sides:
            del ticks[0]
        inset = min(LEADING * size / height, 0.15)  # the ends' words stay beside the matrix
        bar_axes = ax.inset_axes(
            (1, inset, size / width, 1 - 2 * inset), transform=shifted(ax.transAxes, ax, layout.right + size, 0)
        )
    bar = ax.figure.colorbar(painted, cax=bar_axes, orientation="horizontal" if is_below else "vertical")
    places = sorted(ticks)
    bar.set_ticks(places, labels=[ticks[place] for place in places], fontsize=size, usetex=False)
    if is_below:
        first, *_, last = bar_axes.get_xticklabels()
        first.set_horizontalalignment("left")
        last.set_horizontalalignment("right")
    bar.minorticks_off()
    bar.outline.set_visible(False)
    bar_axes.tick_params(length=2, width=0.5, pad=PAD - 1)
    title = next((each for each in shading.key.wordings if widest([each], size) <= length), shading.key.wordings[-1])
    bar.set_label(title, fontsize=size, labelpad=PAD - 1)
