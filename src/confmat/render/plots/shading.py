"""The colours of a matrix's cells, and their key."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.colors import Colormap, FuncNorm, LinearSegmentedColormap, Normalize

from confmat.arrays import Array
from confmat.render.colours import Colouring, Scale
from confmat.render.plots.theme import Theme

# From the weakest to the strongest, which on dark paper is the brightest.
_GOOD = ((0, "#eaf3fb"), (0.5, "#9cc8e8"), (0.72, "#2a72b0"), (1, "#0b4480"))
_BAD = ((0, "#fff4e8"), (0.55, "#fbb97d"), (0.8, "#f08a3c"), (1, "#9c3a00"))
_GOOD_ON_DARK = ((0, "#12222f"), (0.6, "#1f5f99"), (1, "#8cc4f0"))
_BAD_ON_DARK = ((0, "#2b1c0f"), (0.6, "#a85414"), (1, "#ffb070"))


class Key(NamedTuple):
    """The words on a colour bar."""

    wordings: Sequence[str]  # of its title, the longest first
    good: str
    bad: str
    text_of: Callable[[float], str]


class Shading(NamedTuple):
    """Where the scale has two sides, a bad cell's value is negative."""

    cmap: Colormap
    norm: Normalize
    key: Key

    @property
    def has_two_sides(self) -> bool:
        return bool(self.norm.vmin)

    def values(self, sizes: Array, is_good: Array) -> Array:
        return np.where(is_good, sizes, -sizes) if self.has_two_sides else sizes

    def ticks(self, is_long: bool, joint: str = "\n") -> dict[float, str]:
        """The ends say which is which, since that is all there is room for on a short bar."""
        ticks = {0.0: "0"}
        for end, word in ((self.norm.vmax, self.key.good), (self.norm.vmin, self.key.bad)):
            if not end:
                continue
            last = _rounded_down(abs(end))
            if is_long:
                middle = float(f"{last / 2:.2g}") if last < 2 else _rounded_down(last // 2)
                ticks[math.copysign(middle, end)] = self.key.text_of(middle)
            ticks[math.copysign(last, end)] = self.key.text_of(last) + (joint + word if self.has_two_sides else "")
        return ticks


def _rounded_down(size: float) -> float:
    """To two digits."""
    unit = 10.0 ** (math.floor(math.log10(size)) - 1)
    return min(math.floor(size / unit + 1e-9) * unit, size)


class _TwoSides(NamedTuple):
    good: Scale
    bad: Scale

    def forward(self, values: Array) -> Array:
        plain = np.asarray(values)  # arithmetic on a masked array is slow, so its mask is put back afterwards
        good, bad = ((np.abs(plain) / scale.top) ** scale.power for scale in self)
        return np.ma.MaskedArray(np.where(plain < 0, -bad, good), np.ma.getmask(values))

    def inverse(self, strengths: Array) -> Array:
        good, bad = (scale.top * np.abs(strengths) ** (1 / scale.power) for scale in self)
        return np.where(strengths < 0, -bad, good)


def two_sided(colouring: Colouring, theme: Theme, key: Key) -> Shading:
    """Good cells above the middle of the colour map, and bad ones below it."""
    sides = _TwoSides(colouring.good, colouring.bad)
    norm = FuncNorm((sides.forward, sides.inverse), -colouring.bad.top, colouring.good.top)
    if theme.cmap:
        return Shading(theme.cmap.with_extremes(bad=theme.cmap(0.5)), norm, key)
    good, bad = (_GOOD_ON_DARK, _BAD_ON_DARK) if theme.is_dark else (_GOOD, _BAD)
    stops = [(0.5 - at / 2, hue) for at, hue in reversed(bad)] + [(0.5 + at / 2, hue) for at, hue in good]
    return Shading(LinearSegmentedColormap.from_list("confmat", stops).with_extremes(bad=theme.paper), norm, key)


def one_sided(cmap: Colormap, top: float, key: Key) -> Shading:
    """The plain scale that a colour map is made for, on which right and wrong cells are alike."""
    return Shading(cmap.with_extremes(bad=cmap(0.0)), Normalize(0, top), key)
