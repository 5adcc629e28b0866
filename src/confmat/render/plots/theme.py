"""Sizes and colours: those that were asked for, or else those of Matplotlib's current style."""

from dataclasses import dataclass, replace
from typing import Self

import matplotlib
import numpy as np
import numpy.typing as npt
from matplotlib.colors import Colormap, ListedColormap, to_hex, to_rgba, to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.typing import ColorType

from confmat.arrays import Array
from confmat.errors import ConfmatError, nearest, shown
from confmat.messages import option
from confmat.render.look import Look

# Okabe and Ito's colours, which stay apart under each kind of colour blindness.
BLUE, ORANGE = "#0072b2", "#d55e00"
_SERIES = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777", "#8c7a00", "#7c6fe0", "#8c564b")
SMALL_FONT, SMALLEST_FONT = 7.0, 5.0  # points: the least that reads easily, and the least that journals take


def is_dark(colours: npt.ArrayLike) -> Array:
    """For each colour, whether white stands out on it more than black does, by WCAG's contrast."""
    channels = to_rgba_array(colours)[:, :3]
    linear = np.where(channels > 0.04045, ((channels + 0.055) / 1.055) ** 2.4, channels / 12.92)
    luminance: Array = linear @ [0.2126, 0.7152, 0.0722]
    return luminance < 0.179


@dataclass(frozen=True)
class Theme:
    size: float  # of ticks and cells, in points
    label_size: float
    title_size: float
    is_size_given: bool
    is_dark: bool
    paper: str
    cmap: Colormap | None

    @classmethod
    def of(cls, look: Look, background: ColorType) -> Self:
        names = ("xtick.labelsize", "axes.labelsize", "axes.titlesize")
        size, label, title = (look.fontsize or points(matplotlib.rcParams[name]) for name in names)  # type: ignore[index]
        if to_rgba(background)[3] == 0:  # on a transparent figure, the text tells what lies behind
            background = "white" if is_dark(matplotlib.rcParams["text.color"])[0] else "black"
        dark = bool(is_dark(to_hex(background))[0])
        paper = to_hex(background) if dark else "#ffffff"
        return cls(size, label, title, look.fontsize is not None, dark, paper, _colour_map(look.cmap))

    def at(self, size: float) -> Self:
        """With smaller text. Where room is that short, titles are hardly larger than the rest."""
        if size >= self.size:
            return self
        most = max(size, SMALL_FONT)
        return replace(self, size=size, label_size=min(self.label_size, most), title_size=min(self.title_size, most))

    @property
    def minor_size(self) -> float:
        """Of shares, margins and keys."""
        return max(0.8 * self.size, min(self.size, SMALLEST_FONT))

    @property
    def muted(self) -> str:
        return "#9ca3af" if self.is_dark else "#6b7280"

    @property
    def rule(self) -> str:
        return "#374151" if self.is_dark else "#e5e7eb"

    def series(self, count: int) -> list[ColorType]:
        """A colour for each of some lines."""
        if isinstance(self.cmap, ListedColormap) and self.cmap.N <= 20:  # a palette, such as "tab10"
            return [self.cmap(place % self.cmap.N) for place in range(count)]
        if self.cmap:
            spread = np.linspace(0.9, 0.3, count)  # one end of a map may be as pale as the paper
            return [self.cmap(float(share)) for share in spread]
        cycle = matplotlib.rcParams["axes.prop_cycle"]
        is_styled = cycle != matplotlib.rcParamsDefault["axes.prop_cycle"] and "color" in cycle.keys
        colours = cycle.by_key()["color"] if is_styled else _SERIES
        return [colours[place % len(colours)] for place in range(count)]


def points(size: float | str) -> float:
    """From a size such as "large"."""
    return FontProperties(size=size).get_size_in_points()


def _colour_map(given: str | Colormap | None) -> Colormap | None:
    if given is None or isinstance(given, Colormap):
        return given
    if not isinstance(given, str) or given not in matplotlib.colormaps:
        raise ConfmatError(
            f"{option('cmap')} is {shown(given)}, which is none of Matplotlib's colour maps.",
            nearest(given, matplotlib.colormaps),
        )
    return matplotlib.colormaps[given]
