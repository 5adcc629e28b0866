"""Fitting matrices to their room. Shares and margins go first, then text shrinks, and the cells' text goes last.

Working this out from measured text is several times quicker than a layout engine, and holds where there is none.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import matplotlib
import numpy as np

from confmat.errors import ConfmatError
from confmat.messages import either, option
from confmat.render.look import Look
from confmat.render.numbers import percent
from confmat.render.plots.cells import MOST_NAMED, MOST_WITH_TEXT, Heatmap
from confmat.render.plots.lettering import LEADING, fitted, height_of, widest
from confmat.render.plots.names import Names, names_of
from confmat.render.plots.shading import Shading
from confmat.render.plots.theme import SMALL_FONT, SMALLEST_FONT, Theme, points

PAD = 3.0  # points, between a side and its text, and between that and its title
_COMFORTABLE = 8.0  # points; text shrinks this far to keep the key
_NAMES_SHARE, _CELLS_SHARE = 0.36, 0.55  # of the room: at most, and at least


class Attempt(NamedTuple):
    size: float
    lines: int  # in a cell
    margins: bool
    key: bool
    key_below: bool = False


class Room(NamedTuple):
    """In points. The panels stand in `columns`, and share one key."""

    width: float = math.inf
    height: float = math.inf
    columns: int = 1
    rows: int = 1
    largest_cell: float = math.inf


class Layout(NamedTuple):
    theme: Theme
    attempt: Attempt
    cell: float
    names: Names
    titles: list[str]
    across: str
    down: str
    text_sizes: tuple[float, float] | None  # of a cell's first line and of the others; None if they do not fit
    decimals: int | None  # in the margins; None if they do not fit
    left: float
    right: float
    above: float
    below: float
    key: float  # on the right
    key_below: float  # how far below the cells it starts

    @property
    def between(self) -> float:
        """Side by side, only the first matrix has names on its left."""
        return self.right + 1.6 * self.theme.size

    def width_around(self, columns: int) -> float:
        return self.left + (columns - 1) * self.between + self.right + self.key


@dataclass(frozen=True)
class Fitting:
    """Matrices of the same classes, which get one layout."""

    heats: Sequence[Heatmap]
    shading: Shading
    look: Look
    theme: Theme

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.heats[0].column_names), len(self.heats[0].row_names)

    @cached_property
    def _line_widths(self) -> list[float]:
        """Of the cells' first lines, their second lines and so on, at a size of 1."""
        cells = [lines for heat in self.heats for lines in heat.texts.values()]
        most = max(map(len, cells), default=0)
        return [widest([lines[line] for lines in cells if len(lines) > line], 1) for line in range(most)]

    @cached_property
    def _margin_widths(self) -> dict[int, float]:
        """By the number of decimals, at a size of 1. Empty if there are to be no margins."""
        classes = self.shape[1]
        if self.look.margins is False or classes > (MOST_NAMED if self.look.margins else MOST_WITH_TEXT):
            return {}
        sides = [side for heat in self.heats for side in (heat.recall, heat.precision) if side is not None]
        shares = np.concatenate(sides).tolist() if sides else []
        return {decimals: widest([percent(share, decimals) for share in shares], 1) for decimals in (1, 0) if shares}

    def natural_cell(self, columns: int) -> float:
        """The side of a cell, where the figure is made to fit."""
        classes, theme = self.shape[1], self.theme
        side = np.interp(classes, [2, 4, 10, 30, 40, 110, 111], [220, 280, 420, 690, 800, 860, 700])
        needs = [float(side) / classes * theme.size / 10 * (1 if columns == 1 else 0.75)]
        if self._line_widths:
            needs.append(self._least_cell(theme, len(self._line_widths) if self.look.show else 1))
        if self._margin_widths:
            needs.append(self._margin_widths[0] * theme.minor_size + PAD)
        return max(needs) + 0.01

    def layout(self, room: Room) -> Layout:
        """The first attempt that fits or, if none does, colours alone with as many names as there is room for."""
        for attempt in dict.fromkeys(map(self._as_asked, self._attempts())):
            if fitting := [layout for layout in self._with_either_key(room, attempt) if self._fits(layout, room)]:
                return max(fitting, key=lambda layout: layout.cell)
        for name in ("show", "margins"):
            if getattr(self.look, name):
                raise ConfmatError(
                    f"There is no room for {option(name, getattr(self.look, name))} with {self.shape[1]:,} classes.",
                    f"Give a larger {either('figure', '--figsize')}, keep fewer classes with {option('top')}, "
                    "or leave it out.",
                )
        last = Attempt(min(self.theme.size, SMALL_FONT), lines=0, margins=False, key=True)
        for attempt in (last, last._replace(size=min(self.theme.size, SMALLEST_FONT), key=False)):
            if layouts := self._with_either_key(room, self._as_asked(attempt)):
                return max(layouts, key=lambda layout: layout.cell)
        raise ConfmatError("The figure is too small for the matrix and its names. Give a larger one.")

    def _attempts(self) -> Iterator[Attempt]:
        full = self.theme.size
        sizes = [full, *(size for size in (24, 20, 16, 14, 12, 11, 10, 9, 8, 7, 6, SMALLEST_FONT) if size < full)]
        for lines in range(len(self._line_widths), 0, -1):
            yield Attempt(full, lines, margins=True, key=True)
        if self._line_widths:
            yield from (Attempt(size, 1, False, key=True) for size in sizes if size >= min(full, _COMFORTABLE))
            # Where each cell has its number, the key tells the least.
            yield from (Attempt(size, 1, False, key) for size in sizes for key in (True, False))
        yield from (Attempt(size, 0, False, key=True) for size in sizes)

    def _as_asked(self, attempt: Attempt) -> Attempt:
        """What the caller asked for is never dropped."""
        look = self.look
        lines = max(len(self._line_widths), 1) if look.show else attempt.lines
        margins = bool(look.margins or (attempt.margins and self._margin_widths))
        return Attempt(attempt.size, lines, margins, attempt.key if look.colorbar is None else look.colorbar)

    def _with_either_key(self, room: Room, attempt: Attempt) -> list[Layout]:
        """In a narrow room, a key below leaves more for the cells than one on the right does."""
        attempts = [attempt]
        if attempt.key and room.rows == 1 and math.isfinite(room.width):
            attempts.append(attempt._replace(key_below=True))
        layouts = (self._in(room, each) for each in attempts)
        return [
            layout for layout in layouts if layout and (not layout.attempt.key_below or self._key_fits_below(layout))
        ]

    def _fits(self, layout: Layout, room: Room) -> bool:
        attempt, names = layout.attempt, layout.names
        if (attempt.lines and layout.text_sizes is None) or (attempt.margins and layout.decimals is None):
            return False
        if not names.is_whole:
            return False
        if len(set(names.columns.values())) < len(set(self.heats[0].column_names)):
            return attempt.size <= SMALLEST_FONT
        if attempt.size <= SMALL_FONT or self.theme.is_size_given:
            return True
        # Smaller text is better than cut names, or than cells that the words crowd out.
        return not names.is_shortened and layout.cell >= _CELLS_SHARE * self._largest_cell(room)

    def _key_fits_below(self, layout: Layout) -> bool:
        ticks = list(self.shading.ticks(is_long=False, joint=" ").values())
        return 2 * widest(ticks, layout.theme.minor_size) + 4 * PAD <= layout.cell * self.shape[0]

    def _largest_cell(self, room: Room) -> float:
        wide, high = self.shape
        return min(room.width / room.columns / wide, room.height / room.rows / high, room.largest_cell)

    def _in(self, room: Room, attempt: Attempt) -> Layout | None:
        """The words around the cells depend on the cells' size, so that is shrunk until all of it fits."""
        wide, high = self.shape
        cell = self._largest_cell(room)
        while cell * high >= 3 * attempt.size:
            layout = self._around(cell, attempt, room)
            across = (room.width - layout.width_around(room.columns)) / room.columns / wide
            down = (room.height / room.rows - layout.above - layout.below) / high
            if cell <= min(across, down):
                return layout
            cell = min(across, down, 0.99 * cell)
        return None

    def _around(self, cell: float, attempt: Attempt, room: Room) -> Layout:
        theme, heat = self.theme.at(attempt.size), self.heats[0]
        width, height = (cell * count for count in self.shape)
        minor = theme.minor_size
        longest = _NAMES_SHARE * min(room.width, room.height / room.rows)
        names = names_of(heat, cell, theme.size, longest)
        down = fitted([heat.down], height + 2 * names.below, theme.label_size)
        left = max(names.left + height_of([down], theme.label_size) + 3 * PAD, names.overhang + PAD)
        right, above, decimals = PAD, PAD, None
        if attempt.margins:
            decimals = next((each for each, wide in self._margin_widths.items() if wide * minor + PAD <= cell), None)
            right += max(self._margin_widths.get(decimals or 0, 0) * minor, widest(["Recall"], minor)) + PAD
            left = max(left, widest(["Precision"], minor) + 2 * PAD)
            above += LEADING * minor + 2 * PAD
        key = 0.0
        if attempt.key and not attempt.key_below:
            ticks = "\n".join(self.shading.ticks(is_long=True).values()).splitlines()
            key = 2 * minor + widest(ticks, minor) + LEADING * minor + 3 * PAD
        # Titles are centred on the cells, and may reach as far as the nearer edge or the next panel's title.
        reach = min(left, right + key) if room.columns == 1 else min(left, right / 2 + 2 * PAD)
        span = width + 2 * (reach - PAD)
        titles = _alike([each.titles for each in self.heats], span, theme.title_size)
        if any(titles):  # with room for one that `set_title` may put in their place
            usual = LEADING * points(matplotlib.rcParams["axes.titlesize"])
            above += max(height_of(titles, theme.title_size), usual) + matplotlib.rcParams["axes.titlepad"]
        across = fitted([heat.across], span, theme.label_size)
        below = names.below + height_of([across], theme.label_size) + 3 * PAD
        key_below = below + PAD
        if attempt.key_below:
            below = key_below + (0.8 + 2 * LEADING) * minor + 3 * PAD
        sizes = self._text_sizes(theme, attempt.lines, cell)
        return Layout(
            theme,
            attempt,
            cell,
            names,
            titles,
            across,
            down,
            sizes,
            decimals,
            left,
            right,
            above,
            below,
            key,
            key_below,
        )

    def _least_cell(self, theme: Theme, lines: int) -> float:
        first = theme.size if theme.is_size_given else theme.minor_size
        sizes = [first, *[theme.minor_size] * (lines - 1)]
        width = max(size * width for size, width in zip(sizes, self._line_widths))
        return max(width, LEADING * sum(sizes) + PAD * (lines - 1)) + 0.2 * first

    def _text_sizes(self, theme: Theme, lines: int, cell: float) -> tuple[float, float] | None:
        if not lines or not self._line_widths or self._least_cell(theme, lines) > cell:
            return None
        if theme.is_size_given:
            return theme.size, theme.minor_size
        # In a roomy cell the number grows, and the lines under it grow less.
        wished = float(np.clip(0.26 * cell, theme.size, 1.5 * theme.size))
        room = min((cell - PAD) / self._line_widths[0], cell / LEADING - (lines - 1) * (theme.minor_size + PAD) - 1)
        first = max(min(wished, room), theme.minor_size)
        others = min([0.72 * first, *((cell - 2 * PAD) / width for width in self._line_widths[1:lines] if width)])
        return first, max(others, theme.minor_size)


def _alike(titles: Sequence[Sequence[str]], width: float, size: float) -> list[str]:
    """The same wording for every panel."""
    for wordings in zip(*titles):
        if widest("\n".join(wordings).splitlines(), size) <= width:
            return list(wordings)
    return [fitted(wordings[-1:], width, size) for wordings in titles]
