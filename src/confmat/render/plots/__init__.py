"""Pictures, drawn with Matplotlib. It is slow to import, so nothing imports this package at start-up."""

import io
from pathlib import Path
from typing import Any, assert_never

import matplotlib
from matplotlib.axes import Axes

from confmat.output import write_bytes
from confmat.render import blocks
from confmat.render.plots import curves, dots, matrices
from confmat.render.plots.canvas import Canvas
from confmat.typing import PathLike


def draw(picture: blocks.Picture, ax: Axes | None, order: Any = None, top: int | None = None) -> Axes:
    """`order` and `top` pick the classes of a matrix."""
    return _drawn(picture, Canvas(ax), order, top)


def save(picture: blocks.Picture, path: PathLike, order: Any = None, top: int | None = None) -> None:
    figure = _drawn(picture, Canvas(None, shown=False), order, top).get_figure(root=True)
    assert figure
    content = io.BytesIO()
    # Journals refuse the Type 3 fonts that Matplotlib embeds by default.
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(content, format=Path(path).suffix[1:].lower(), dpi=150)
    write_bytes(path, content.getvalue())


def _drawn(picture: blocks.Picture, canvas: Canvas, order: Any = None, top: int | None = None) -> Axes:
    match picture:
        case blocks.Matrix():
            return matrices.counts(picture, canvas, order, top)
        case blocks.ChangeMatrix():
            return matrices.changes(picture, canvas, order, top)
        case blocks.Curves():
            return curves.draw(picture, canvas)
        case blocks.Dots():
            return dots.draw(picture, canvas)
        case blocks.Panels():
            panels = canvas.figure(9.6, 9).subplots(2, 2).ravel()
            drawn = [_drawn(chart, Canvas(ax)) for chart, ax in zip(picture.charts, panels)]
            return drawn[0]
    assert_never(picture)
