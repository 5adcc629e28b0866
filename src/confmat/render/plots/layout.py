"""What stands around a matrix's cells and inside them, measured for one size of cell and of text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import matplotlib
import numpy as np

from confmat.render.look import Look
from confmat.render.numbers import percent
from confmat.render.plots.cells import MOST_NAMED, MOST_WITH_TEXT, Heatmap
from confmat.render.plots.lettering import LEADING, fitted, height_of, widest
from confmat.render.plots.names import NO_NAMES, Names, names_of
from confmat.render.plots.shading import Shading
from confmat.render.plots.theme import Theme, points

PAD = 3.0  # points, between a side and its text, and between that and its title
_NAMES_SHARE = 0.36  # of the space, at most


class Attempt(NamedTuple):
    size: float
    lines: int  # in a cell
    margins: bool
    key: bool
    key_below: bool = False


class Space(NamedTuple):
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
class Content:
    """Matrices of the same classes, which get one layout."""

    heats: Sequence[Heatmap]
    shading: Shading
    look: Look
    theme: Theme

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.heats[0].column_names), len(self.heats[0].row_names)

    @cached_property
    def line_widths(self) -> list[float]:
        """Of the cells' first lines, their second lines and so on, at a size of 1."""
        cells = [lines for heat in self.heats for lines in heat.texts.values()]
        most = max(map(len, cells), default=0)
        return [widest([lines[line] for lines in cells if len(lines) > line], 1) for line in range(most)]

    @cached_property
    def margin_widths(self) -> dict[int, float]:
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
        if self.line_widths:
            needs.append(self._least_cell(theme, len(self.line_widths) if self.look.show else 1))
        if self.margin_widths:
            needs.append(self.margin_widths[0] * theme.minor_size + PAD)
        return max(needs) + 0.01

    def around(self, cell: float, attempt: Attempt, space: Space) -> Layout:
        theme, heat = self.theme.at(attempt.size), self.heats[0]
        width, height = (cell * count for count in self.shape)
        minor = theme.minor_size
        longest = _NAMES_SHARE * min(space.width, space.height / space.rows)
        names = names_of(heat, cell, theme.size, longest)
        down = fitted([heat.down], height + 2 * names.below, theme.label_size)
        left = max(names.left + height_of([down], theme.label_size) + 3 * PAD, names.overhang + PAD)
        right, above, decimals = PAD, PAD, None
        if attempt.margins:
            decimals = next((each for each, wide in self.margin_widths.items() if wide * minor + PAD <= cell), None)
            right += max(self.margin_widths.get(decimals or 0, 0) * minor, widest(["Recall"], minor)) + PAD
            left = max(left, widest(["Precision"], minor) + 2 * PAD)
            above += LEADING * minor + 2 * PAD
        key = 0.0
        if attempt.key and not attempt.key_below:
            ticks = "\n".join(self.shading.ticks(is_long=True).values()).splitlines()
            key = 2 * minor + widest(ticks, minor) + LEADING * minor + 3 * PAD
        # Titles are centred on the cells, and may reach as far as the nearer edge or the next panel's title.
        reach = min(left, right + key) if space.columns == 1 else min(left, right / 2 + 2 * PAD)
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

    def colours_alone(self, cell: float) -> Layout:
        """For a thumbnail, which has no room for a word."""
        attempt = Attempt(self.theme.size, lines=0, margins=False, key=False)
        titles = [""] * len(self.heats)
        return Layout(self.theme, attempt, cell, NO_NAMES, titles, "", "", None, None, 0, 0, 0, 0, 0, 0)

    def _least_cell(self, theme: Theme, lines: int) -> float:
        first = theme.size if theme.is_size_given else theme.minor_size
        sizes = [first, *[theme.minor_size] * (lines - 1)]
        width = max(size * width for size, width in zip(sizes, self.line_widths))
        return max(width, LEADING * sum(sizes) + PAD * (lines - 1)) + 0.2 * first

    def _text_sizes(self, theme: Theme, lines: int, cell: float) -> tuple[float, float] | None:
        if not lines or not self.line_widths or self._least_cell(theme, lines) > cell:
            return None
        if theme.is_size_given:
            return theme.size, theme.minor_size
        # In a roomy cell the number grows, and the lines under it grow less.
        wished = float(np.clip(0.26 * cell, theme.size, 1.5 * theme.size))
        room = min((cell - PAD) / self.line_widths[0], cell / LEADING - (lines - 1) * (theme.minor_size + PAD) - 1)
        first = max(min(wished, room), theme.minor_size)
        others = min([0.72 * first, *((cell - 2 * PAD) / width for width in self.line_widths[1:lines] if width)])
        return first, max(others, theme.minor_size)


def _alike(titles: Sequence[Sequence[str]], width: float, size: float) -> list[str]:
    """The same wording for every panel."""
    for wordings in zip(*titles):
        if widest("\n".join(wordings).splitlines(), size) <= width:
            return list(wordings)
    return [fitted(wordings[-1:], width, size) for wordings in titles]
