"""What all plots share: the figure, the colours, and text that shows a label as it was typed."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import text_to_path

# Okabe and Ito's colours, which stay apart under each kind of colour blindness.
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#6b7280"
SERIES = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c7a00")
GRID = "#e5e7eb"
POINTS = 72.0  # in an inch


@dataclass(frozen=True)
class Canvas:
    ax: Axes | None
    shown: bool = True  # whether a new figure is pyplot's, so that show() and notebooks display it

    def figure(self, width: float, height: float, automatic: bool = True) -> Figure:
        layout = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12) if automatic else "none"
        if not self.shown:
            return Figure((width, height), layout=layout)  # type: ignore[arg-type]
        from matplotlib import pyplot

        return pyplot.figure(figsize=(width, height), layout=layout)

    def axes(self, width: float, height: float) -> Axes:
        return self.ax or self.figure(width, height).add_subplot()


def label_style(texts: Iterable[str]) -> dict[str, Any]:
    """Keywords for text from the user: `$` is no formula, and other scripts get a font that has them."""
    foreign = frozenset(char for text in texts if not text.isascii() for char in text)
    families = [*matplotlib.rcParams["font.family"], *_fonts_for(foreign)]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@functools.cache
def _fonts_for(characters: frozenset[str]) -> list[str]:
    def lacking(path: str, among: Iterable[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {char for char in among if not font.get_char_index(ord(char))}

    missing = lacking(font_manager.findfont(font_manager.FontProperties()), characters)
    families: list[str] = []
    if not missing:
        return families
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:  # installed since Matplotlib last looked
        try:
            font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError):
            continue
    upright = [
        entry
        for entry in font_manager.fontManager.ttflist
        if entry.style == "normal" and "Last Resort" not in entry.name
    ]
    for entry in sorted(
        upright, key=lambda entry: (entry.weight != 400, "Sans" not in entry.name, "Mono" in entry.name, entry.name)
    ):
        if missing and entry.name not in families and len(rest := lacking(entry.fname, missing)) < len(missing):
            families.append(entry.name)
            missing = rest
    return families


def widest(texts: Sequence[str], size: float) -> float:
    """The width in points of the widest text. Only the longest few are measured."""
    longest = sorted(texts, key=lambda text: -len(text.encode()) - sum(map(str.isupper, text)) / 2)[:12]
    font = font_manager.FontProperties(family=label_style(longest)["fontfamily"], size=size)
    return 1.08 * max(
        (text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] for text in longest), default=0
    )


def style_axes(ax: Axes, grid: str = "both") -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelsize=9)
    ax.grid(axis=grid, color=GRID, linewidth=0.8)  # type: ignore[arg-type]
    ax.set_axisbelow(True)


def legend(ax: Axes, **placing: Any) -> None:
    """Matplotlib hides labels that start with an underscore, so they are set afterwards."""
    handles = [handle for handle in ax.lines if hasattr(handle, "shown_as")]
    names = [handle.shown_as for handle in handles]
    made = ax.legend(handles, [""] * len(handles), **{"fontsize": 8.5, "frameon": False, **placing})
    for text, name in zip(made.get_texts(), names):
        text.set(text=name, **label_style(names))


def named(artist: Any, name: str) -> None:
    artist.shown_as = name
