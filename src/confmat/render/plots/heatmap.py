"""A square grid of cells whose layout follows its size: text where it fits, and marks where pixels run out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import FuncFormatter, MaxNLocator

from confmat.arrays import Array
from confmat.render.plots.canvas import GREY, POINTS, Canvas, label_style, widest

_MOST_WITH_TEXT, _MOST_NAMED, _MOST_AS_IMAGE, _MOST_MARKS = 40, 110, 160, 60_000
_SMALLEST_FONT = 5.0


@dataclass(frozen=True)
class Heatmap:
    row_names: Sequence[str]
    column_names: Sequence[str]
    rows: Array
    columns: Array
    colours: Array  # red, green, blue and alpha for each cell
    importance: Array  # of each cell, for when not all can be drawn or named
    lines: Callable[[int | None, int, int], Sequence[str]]  # a cell's text; None is an empty cell
    title: str
    axis_titles: tuple[str, str] = ("Actual", "Predicted")
    right: tuple[str, Sequence[str]] | None = None  # a margin's title, and its text for each row
    top: tuple[str, Sequence[str]] | None = None
    scales: Mapping[str, tuple[ScalarMappable, Callable[[float], str]]] = field(default_factory=dict)


def draw(heat: Heatmap, canvas: Canvas) -> Axes:
    height, width = len(heat.row_names), len(heat.column_names)
    texts = _texts(heat) if height <= _MOST_WITH_TEXT else {}
    ax = canvas.ax
    if ax is None:
        side = np.interp(height, [2, 4, 10, 30, 40, 110, 111], [230, 280, 420, 690, 800, 860, 700])
        needed = widest([lines[0] for lines in texts.values()], 6.5) + 5
        cell = max(side / height, needed if texts else 0)
    else:
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        cell = 0.72 * min(box.width / width, box.height / height) * POINTS / ax.figure.dpi
    font = float(np.clip(cell * 0.74, 0, 10 if height <= 12 else 8.5))
    named = np.arange(height) if font >= _SMALLEST_FONT and height <= _MOST_NAMED else _few_to_name(heat, 9.5 / cell)
    font = font if len(named) == height and font >= _SMALLEST_FONT else 7.0
    margins = cell >= 12 and height <= _MOST_WITH_TEXT
    columns = np.append(named, np.arange(height, width)) if len(named) == height else named
    down, across = (
        [heat.row_names[place] for place in named.tolist()],
        [heat.column_names[place] for place in columns.tolist()],
    )
    lean = 0
    if widest(across, font) >= cell - 3:
        lean = 45 if cell > 2.2 * font else 90
    if ax is None:
        ax = _laid_out(heat, canvas, cell, widest(down, font), widest(across, font), lean, margins, scales=not texts)
    _paint(heat, ax, cell)
    style = {"fontsize": font, **label_style([*down, *across])}
    ax.set_yticks(named, down, **style)
    ax.set_xticks(
        columns,
        across,
        rotation=lean,
        rotation_mode="anchor" if lean == 45 else "default",
        ha="right" if lean == 45 else "center",
        **style,
    )
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
    ax.tick_params(length=0 if len(named) == height else 2, pad=4, color=GREY)
    ax.grid(False)
    ax.spines[:].set(color="#c9ced6", linewidth=0.6)
    ax.set_ylabel(heat.axis_titles[0], fontweight="bold", fontsize=10)
    ax.set_xlabel(heat.axis_titles[1], fontweight="bold", fontsize=10)
    wrote = _write(heat, ax, texts, cell)
    if margins:
        _margins(heat, ax, min(font, cell / 3.3, 9))
    if not wrote:
        _scales(heat, ax, cell * height, cell * width, 48 if margins else 14)
    ax.set_title(heat.title, fontsize=10 if cell * width > 200 else 8, pad=38 if margins and heat.top else 8, y=1)
    return ax


def _texts(heat: Heatmap) -> dict[tuple[int, int], Sequence[str]]:
    filled = {place: cell for cell, place in enumerate(zip(heat.rows.tolist(), heat.columns.tolist()))}
    every = ((row, column) for row in range(len(heat.row_names)) for column in range(len(heat.column_names)))
    return {place: lines for place in every if (lines := heat.lines(filled.get(place), *place))}


def _few_to_name(heat: Heatmap, spacing: float) -> Array:
    """The classes in the most important errors, as far as their names have room."""
    errors = (heat.rows != heat.columns).nonzero()[0]
    wanted = heat.rows[errors[(-heat.importance[errors]).argsort(kind="stable")[:400]]].tolist()
    chosen: list[int] = []
    for place in (*wanted, *range(0, len(heat.row_names), max(len(heat.row_names) // 20, 1))):
        if len(chosen) < 45 and all(abs(place - other) >= spacing for other in chosen):
            chosen.append(place)
    return np.sort(chosen)


def _laid_out(
    heat: Heatmap, canvas: Canvas, cell: float, down: float, across: float, lean: int, margins: bool, scales: bool
) -> Axes:
    """A figure sized to its text. Doing this by hand is several times quicker than a layout engine."""
    inner = (cell * len(heat.column_names), cell * len(heat.row_names))
    overhang = max(widest(heat.title.splitlines(), 10) - inner[0], 0) / 2 + 6
    left = max(down + 34, overhang)
    if lean == 45:
        left = max(left, across * 0.71 + 10)
    bottom = 36 + {0: 10, 45: across * 0.71 + 6, 90: across}[lean]
    right = max(14 + (48 if margins else 0) + (66 if scales else 0), overhang)
    top = 16 + 14 * len(heat.title.splitlines()) + (32 if margins and heat.top else 0)
    size = (left + inner[0] + right, bottom + inner[1] + top)
    figure = canvas.figure(size[0] / POINTS, size[1] / POINTS, automatic=False)
    return figure.add_axes((left / size[0], bottom / size[1], inner[0] / size[0], inner[1] / size[1]))


def _paint(heat: Heatmap, ax: Axes, cell: float) -> None:
    height, width = len(heat.row_names), len(heat.column_names)
    if height <= _MOST_AS_IMAGE:
        image = np.ones((height, width, 4))
        image[heat.rows, heat.columns] = heat.colours
        ax.imshow(image, interpolation="nearest")
        if cell >= 12:
            ax.hlines(np.arange(1, height) - 0.5, -0.5, width - 0.5, color="#eef0f3", linewidth=0.8)
            ax.vlines(np.arange(1, width) - 0.5, -0.5, height - 0.5, color="#eef0f3", linewidth=0.8)
        return
    # A cell would be smaller than a pixel, so each is a mark, and the worst errors are large and on top.
    weight = np.where(heat.rows == heat.columns, 0, heat.importance)
    kept = np.where(heat.rows == heat.columns, np.inf, weight).argsort(kind="stable")[-_MOST_MARKS:]
    kept = kept[weight[kept].argsort(kind="stable")]
    sides = np.maximum(cell, 1.2 + 4.5 * weight[kept] / (weight.max() or 1))
    ax.set_facecolor("white")
    ax.scatter(
        heat.columns[kept], heat.rows[kept], s=sides**2, c=heat.colours[kept], marker="s", linewidths=0, rasterized=True
    )


def _write(heat: Heatmap, ax: Axes, texts: Mapping[tuple[int, int], Sequence[str]], cell: float) -> bool:
    """As many of each cell's lines as fit, in whichever of black and white stands out more."""
    if not texts:
        return False
    size = min(
        15, cell * 0.5, (cell - 3) / widest([lines[0] for lines in texts.values()], 10) * 10, max(cell * 0.26, 8)
    )
    if size < _SMALLEST_FONT:
        return False
    seconds = [line for lines in texts.values() for line in lines[1:]]
    small = min(size * 0.72, (cell - 3) / (widest(seconds, 10) or 1) * 10)
    roomy = small >= 5.5 and cell >= 3 * size
    linear = np.where(
        heat.colours[:, :3] > 0.04045, ((heat.colours[:, :3] + 0.055) / 1.055) ** 2.4, heat.colours[:, :3] / 12.92
    )
    is_dark = linear @ [0.2126, 0.7152, 0.0722] < 0.179
    inks = dict(zip(zip(heat.rows.tolist(), heat.columns.tolist()), np.where(is_dark, "white", "black").tolist()))
    for (row, column), lines in texts.items():
        ink = inks.get((row, column), GREY)
        shown = lines if roomy else lines[:1]
        offsets = ([0.0], [-0.45, 0.7], [0.0, 1.15, -1.25])[len(shown) - 1]
        for place, (line, offset) in enumerate(zip(shown, offsets)):
            ax.text(
                column,
                row + offset * size / cell,
                line,
                fontsize=small if place else size,
                color=ink,
                ha="center",
                va="center_baseline",
                in_layout=False,
            )
    return True


def _margins(heat: Heatmap, ax: Axes, size: float) -> None:
    size = max(size, 5.5)
    if heat.right:
        edge = ax.secondary_yaxis("right")
        edge.set_yticks(range(len(heat.right[1])), heat.right[1], fontsize=max(size, 7))
        edge.set_ylabel(heat.right[0], fontsize=9)
    if heat.top:
        edge = ax.secondary_xaxis("top")
        edge.set_xticks(range(len(heat.top[1])), heat.top[1], fontsize=size, rotation=0 if size > 5.5 else 90)
        edge.set_xlabel(heat.top[0], fontsize=9)
    for child in ax.child_axes:
        child.tick_params(length=0, pad=3)
        child.spines[:].set_visible(False)


def _scales(heat: Heatmap, ax: Axes, height: float, width: float, distance: float) -> None:
    for place, (title, (scale, text_of)) in enumerate(heat.scales.items()):
        bar_axes = ax.inset_axes((1 + distance / width, 0.53 - 0.5 * place, 8 / width, 0.44))
        bar = ax.figure.colorbar(
            scale, cax=bar_axes, format=FuncFormatter(lambda value, _, text_of=text_of: text_of(value))
        )
        bar.locator = MaxNLocator(4 if height > 250 else 2)
        bar.set_label(title, fontsize=8.5 if height > 400 else 6)
        bar.outline.set_visible(False)
        bar_axes.tick_params(labelsize=7.5, length=2)
