"""The part of a figure that one Axes may fill, labels included, without running into its neighbours."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.transforms import Affine2D, Bbox

from confmat.arrays import Array
from confmat.render.plots.lettering import POINTS

_LEFT, _BELOW, _ABOVE = 45, 40, 24  # the points that an ordinary Axes' labels take around it
_CLEARANCE = 3


class Slot(NamedTuple):
    """In points, from the corner of the figure or subfigure."""

    outer: Bbox  # for the Axes with its labels
    inner: Bbox  # for the Axes alone


def has_layout_engine(ax: Axes) -> bool:
    return isinstance(ax.figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine)


def _size_of(ax: Axes) -> Array:
    """Of its figure or subfigure."""
    return np.array([side * POINTS / ax.figure.dpi for side in ax.figure.bbox.size])


def slot_of(ax: Axes) -> Slot:
    width, height = _size_of(ax)
    spec = ax.get_subplotspec() if ax.get_in_layout() else None  # one that was placed by hand has left its grid
    box = spec.get_position(ax.figure) if spec else ax.get_position(original=True)  # type: ignore[arg-type]
    inner = box.transformed(Affine2D().scale(width, height))
    if spec is None:
        left, below, above = min(inner.x0, _LEFT), min(inner.y0, _BELOW), min(height - inner.y1, _ABOVE)
        return Slot(Bbox.from_extents(inner.x0 - left, inner.y0 - below, inner.x1, inner.y1 + above), inner)
    grid, (across, down) = _grid_of(ax, spec)
    if has_layout_engine(ax):
        # The engine will give each panel its share of the whole figure, less what the figure's title takes.
        heading = _ABOVE if ax.figure.get_suptitle() else 0.04 * height
        wide = (box.width + across) / (grid.width + across) * width - 4 * _CLEARANCE
        high = (box.height + down) / (grid.height + down) * (height - heading) - 2 * _CLEARANCE
        outer = inner.expanded(wide / inner.width, high / inner.height)
        return Slot(outer, outer)
    # Labels hang to the left and below, and a title above. Every panel gets as much, so that all come out alike.
    left = min(grid.x0, across or 1) * width - _CLEARANCE
    right = 0 if across else (1 - grid.x1) * width - _CLEARANCE
    above = min((1 - grid.y1) * height - 1, 0.4 * (down or 1) * height, _ABOVE)
    below = min(grid.y0 * height - 1, (down or 1) * height - above - _CLEARANCE)
    return Slot(Bbox.from_extents(inner.x0 - left, inner.y0 - below, inner.x1 + right, inner.y1 + above), inner)


def _grid_of(ax: Axes, spec: SubplotSpec) -> tuple[Bbox, tuple[float, float]]:
    """What all the panels cover, and the narrowest gaps across and down between them: 0 where there is no gap."""
    across, down = [], []
    for each in (spec, spec.get_topmost_subplotspec()):
        bottoms, tops, lefts, rights = each.get_gridspec().get_grid_positions(ax.figure)  # type: ignore[arg-type]
        across += np.maximum(lefts[1:] - rights[:-1], 1e-6).tolist()
        down += np.maximum(bottoms[:-1] - tops[1:], 1e-6).tolist()
    whole = Bbox.from_extents(lefts[0], bottoms[-1], rights[-1], tops[0])
    return whole, (min(across, default=0), min(down, default=0))


def place(ax: Axes, box: Bbox) -> None:
    """Move the Axes to a box in points. A layout engine, or `tight_layout`, may still move it on."""
    in_layout = ax.get_in_layout()
    ax.set_position(box.transformed(Affine2D().scale(*(1 / _size_of(ax)))))
    ax.set_in_layout(in_layout)


def keep_inside(ax: Axes) -> None:
    """Where no engine will, shrink a chart until its labels stay in its slot."""
    if has_layout_engine(ax):
        return
    slot = slot_of(ax)
    place(ax, slot.inner)
    labelled, bare = ax.get_tightbbox(for_layout_only=True), ax.get_window_extent()
    assert labelled
    allowed = slot.outer.extents - np.subtract(labelled.extents, bare.extents) * POINTS / ax.figure.dpi
    box = Bbox.from_extents(*np.maximum(allowed[:2], slot.inner.min), *np.minimum(allowed[2:], slot.inner.max))
    if box.width > slot.inner.width / 5 and box.height > slot.inner.height / 5:
        place(ax, box)
