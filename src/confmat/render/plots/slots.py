"""The part of a figure that one Axes may fill, labels included, without running into its neighbours."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, Transform

from confmat.arrays import Array
from confmat.render.plots.lettering import POINTS

_LEFT, _BELOW, _ABOVE = 45, 40, 24  # the points that an ordinary Axes' labels take around it
_CLEARANCE = 3


class Slot(NamedTuple):
    """In points, from the corner of the figure or subfigure."""

    outer: Bbox  # for the Axes with its labels
    inner: Bbox  # for the Axes alone


class Labels(NamedTuple):
    """The points that an Axes' labels take on each side."""

    left: float
    below: float
    right: float
    above: float


def slot_of(ax: Axes) -> Slot:
    spec = _spec_of(ax)
    if spec is None or not isinstance(ax.figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        return _slot_as_placed(ax)
    # The engine will give each panel its share of the whole figure, less what the figure's title takes.
    (width, height), box = _size_of(ax), _position(ax, spec)
    grid, (across, down) = _grid_of(ax, spec)
    heading = _ABOVE if ax.figure.get_suptitle() else 0.04 * height
    wide = (box.width + across) / (grid.width + across) * width - 4 * _CLEARANCE
    high = (box.height + down) / (grid.height + down) * (height - heading) - 2 * _CLEARANCE
    outer = Bbox.from_bounds(box.x0 * width, box.y0 * height, wide, high)
    return Slot(outer, outer)


def shifted(places: Transform, ax: Axes, right: float, up: float) -> Transform:
    """By points, which stay the same if the Axes is resized."""
    return places + ScaledTranslation(right / POINTS, up / POINTS, ax.figure.dpi_scale_trans)


def _slot_as_placed(ax: Axes) -> Slot:
    """Labels hang to the left and below, and a title above. Each panel gets as much, so that all come out alike."""
    (width, height), spec = _size_of(ax), _spec_of(ax)
    box = _position(ax, spec) if spec else ax.get_position(original=True)
    inner = box.transformed(Affine2D().scale(width, height))
    if spec is None:
        left, below, right, above = min(inner.x0, _LEFT), min(inner.y0, _BELOW), 0.0, min(height - inner.y1, _ABOVE)
    else:
        grid, (across, down) = _grid_of(ax, spec)
        left = min(grid.x0, across or 1) * width - _CLEARANCE
        right = 0 if across else (1 - grid.x1) * width - _CLEARANCE
        above = min((1 - grid.y1) * height - 1, 0.4 * (down or 1) * height, _ABOVE)
        below = min(grid.y0 * height - 1, (down or 1) * height - above - _CLEARANCE)
    return Slot(Bbox.from_extents(inner.x0 - left, inner.y0 - below, inner.x1 + right, inner.y1 + above), inner)


def _spec_of(ax: Axes) -> SubplotSpec | None:
    """None if it has no place in a grid, or was moved out of it by hand."""
    return ax.get_subplotspec() if ax.get_in_layout() else None


def _position(ax: Axes, spec: SubplotSpec) -> Bbox:
    return spec.get_position(ax.figure)  # type: ignore[arg-type]


def _size_of(ax: Axes) -> Array:
    """Of its figure or subfigure."""
    return np.array([side * POINTS / ax.figure.dpi for side in ax.figure.bbox.size])


def _grid_of(ax: Axes, spec: SubplotSpec) -> tuple[Bbox, tuple[float, float]]:
    """What all the panels cover, and the narrowest gaps across and down between them: 0 where there is no gap."""
    across, down = [], []
    for each in (spec, spec.get_topmost_subplotspec()):
        bottoms, tops, lefts, rights = each.get_gridspec().get_grid_positions(ax.figure)  # type: ignore[arg-type]
        across += np.maximum(lefts[1:] - rights[:-1], 1e-6).tolist()
        down += np.maximum(bottoms[:-1] - tops[1:], 1e-6).tolist()
    whole = Bbox.from_extents(lefts[0], bottoms[-1], rights[-1], tops[0])
    return whole, (min(across, default=0), min(down, default=0))


def _fitted(ax: Axes, slot: Slot, labels: Labels, shape: tuple[int, int] | None) -> Bbox:
    """The largest box that leaves room for the labels, as near the slot's middle as may be, in shares of the figure."""
    lowest, highest = slot.outer.min + np.array(labels[:2]), slot.outer.max - np.array(labels[2:])
    size = np.clip(highest - lowest, np.divide(slot.inner.size, 8), slot.inner.size)
    if shape:
        size = min(size / shape) * np.array(shape)
    corner = np.clip(slot.inner.min + (slot.inner.size - size) / 2, lowest, highest - size)
    return Bbox.from_bounds(*corner / _size_of(ax), *size / _size_of(ax))


class _InSlot(NamedTuple):
    """Places an Axes each time it is drawn, so that it follows `tight_layout` and `subplots_adjust`."""

    spec: SubplotSpec
    labels: Labels
    shape: tuple[int, int] | None

    def __call__(self, ax: Axes, renderer: RendererBase) -> Bbox:
        placed, spec = ax.get_position(original=True), ax.get_subplotspec()
        if spec is None or not np.allclose(placed.extents, _position(ax, spec).extents):
            return placed  # by hand or by constrained layout, since it was drawn
        return _fitted(ax, _slot_as_placed(ax), self.labels, self.shape)

    def get_subplotspec(self) -> SubplotSpec:
        """`tight_layout` asks for it."""
        return self.spec


def keep_inside(ax: Axes, labels: Labels, shape: tuple[int, int] | None = None) -> None:
    """Shrink the Axes until its labels stay in its slot. `shape` is its cells across and down, if they are square."""
    spec, locator = _spec_of(ax), ax.get_axes_locator()
    if not isinstance(locator, _InSlot | None):
        return  # such as an inset, which its parent places
    if spec and not isinstance(ax.figure.get_layout_engine(), ConstrainedLayoutEngine):
        ax.set_axes_locator(_InSlot(spec, labels, shape))  # type: ignore[arg-type]
        return
    # Constrained layout measures the labels rightly only from an Axes that has its final shape.
    in_layout = ax.get_in_layout()
    ax.set_position(_fitted(ax, slot_of(ax), labels, shape))
    ax.set_in_layout(in_layout)


def keep_chart_inside(ax: Axes) -> None:
    """One that fits as it stands is left alone."""
    if isinstance(ax.figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        return
    labelled, bare = ax.get_tightbbox(for_layout_only=True), ax.get_window_extent()
    assert labelled
    taken = np.abs(np.subtract(labelled.extents, bare.extents)) * POINTS / ax.figure.dpi
    outer, inner = _slot_as_placed(ax)
    if (taken > np.abs(np.subtract(outer.extents, inner.extents))).any():
        keep_inside(ax, Labels(*taken))
