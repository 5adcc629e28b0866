"""Pictures, drawn with Matplotlib. It is slow to import, so nothing imports this package at start-up."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import assert_never

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from confmat.errors import ConfmatError, shown
from confmat.output import write_bytes
from confmat.render import blocks
from confmat.render.look import Look
from confmat.render.plots import curves, dots, matrices
from confmat.render.plots.canvas import Canvas
from confmat.typing import PathLike, PlotAxes

_MOST_PIXELS = 400_000_000


def listed_axes(given: "PlotAxes | None") -> list[Axes]:
    axes: list[Axes] = [] if given is None else np.asarray(given, object).ravel().tolist()
    if not all(isinstance(ax, Axes) for ax in axes):
        raise ConfmatError(f"ax= takes Matplotlib's Axes, or one for each panel, but got {shown(given)}.")
    return axes


def draw(picture: blocks.Picture, look: Look, axes: Sequence[Axes]) -> Axes:
    return _drawn(picture, Canvas(look, axes))


def save(picture: blocks.Picture, look: Look, path: PathLike, dpi: float) -> None:
    figure = _drawn(picture, Canvas(look, shown=False)).get_figure(root=True)
    assert figure
    if figure.get_size_inches().prod() * dpi**2 > _MOST_PIXELS:
        raise ConfmatError(f"The picture would have over {_MOST_PIXELS:,} pixels. Give a lower --dpi or --figsize.")
    content = io.BytesIO()
    # Journals refuse the Type 3 fonts that Matplotlib embeds by default.
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(content, format=Path(path).suffix[1:].lower(), dpi=dpi)
    write_bytes(path, content.getvalue())


def _drawn(picture: blocks.Picture, canvas: Canvas) -> Axes:
    match picture:
        case blocks.Matrix():
            return matrices.counts(picture, canvas)
        case blocks.Matrices():
            return matrices.side_by_side(picture, canvas)
        case blocks.ChangeMatrix():
            return matrices.changes(picture, canvas)
        case blocks.Curves():
            return curves.draw(picture, canvas)
        case blocks.Dots():
            return dots.draw(picture, canvas)
        case blocks.Panels():
            return _panels(picture, canvas)
    assert_never(picture)


def _panels(picture: blocks.Panels, canvas: Canvas) -> Axes:
    canvas.check_axes(len(picture.charts))
    scale, look = canvas.theme.size / 10, canvas.look
    axes = canvas.given or canvas.figure(9.6 * scale, 9 * scale).subplots(2, 2).ravel().tolist()
    for chart, ax in zip(picture.charts, axes):
        _drawn(chart, Canvas(replace(look, title=None), [ax]))
    canvas.title_figure(axes[0].figure, look.title)
    return axes[0]
