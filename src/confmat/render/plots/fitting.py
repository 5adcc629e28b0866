"""Fitting matrices to their space. Shares and margins go first, then text shrinks, and the cells' text goes last.

Working this out from measured text is several times quicker than a layout engine, and holds where there is none.
"""

import math
from collections.abc import Iterator
from functools import partial

from confmat.errors import ConfmatError
from confmat.messages import either, option
from confmat.render.plots.layout import PAD, Attempt, Content, Layout, Space
from confmat.render.plots.lettering import widest
from confmat.render.plots.theme import SMALL_FONT, SMALLEST_FONT

_COMFORTABLE = 8.0  # points; text shrinks this far to keep the key
_CELLS_SHARE = 0.55  # of the space, at least


def fit(content: Content, space: Space) -> Layout:
    """The first attempt that fits or, if none does, colours alone with as many names as there is room for."""
    for attempt in dict.fromkeys(map(partial(_as_asked, content), _attempts(content))):
        if fitting := [layout for layout in _with_either_key(content, space, attempt) if _fits(content, layout, space)]:
            return max(fitting, key=lambda layout: layout.cell)
    for name in ("show", "margins"):
        if getattr(content.look, name):
            raise ConfmatError(
                f"There is no room for {option(name, getattr(content.look, name))} with {content.shape[1]:,} classes.",
                f"Give a larger {either('figure', '--figsize')}, keep fewer classes with {option('top')}, "
                "or leave it out.",
            )
    last = Attempt(min(content.theme.size, SMALL_FONT), lines=0, margins=False, key=True)
    for attempt in (last, last._replace(size=min(content.theme.size, SMALLEST_FONT), key=False)):
        if layouts := _with_either_key(content, space, _as_asked(content, attempt)):
            return max(layouts, key=lambda layout: layout.cell)
    if content.look.title or content.look.colorbar or content.look.names is not None:
        raise ConfmatError("The figure is too small for any words around the matrix. Give a larger one.")
    return content.colours_alone(_largest_cell(content, space))


def _attempts(content: Content) -> Iterator[Attempt]:
    full = content.theme.size
    sizes = [full, *(size for size in (24, 20, 16, 14, 12, 11, 10, 9, 8, 7, 6, SMALLEST_FONT) if size < full)]
    for lines in range(len(content.line_widths), 0, -1):
        yield Attempt(full, lines, margins=True, key=True)
    if content.line_widths:
        yield from (Attempt(size, 1, False, key=True) for size in sizes if size >= min(full, _COMFORTABLE))
        # Where each cell has its number, the key tells the least.
        yield from (Attempt(size, 1, False, key) for size in sizes for key in (True, False))
    yield from (Attempt(size, 0, False, key=True) for size in sizes)


def _as_asked(content: Content, attempt: Attempt) -> Attempt:
    """What the caller asked for is never dropped."""
    look = content.look
    lines = max(len(content.line_widths), 1) if look.show else attempt.lines
    margins = bool(look.margins or (attempt.margins and content.margin_widths))
    return Attempt(attempt.size, lines, margins, attempt.key if look.colorbar is None else look.colorbar)


def _with_either_key(content: Content, space: Space, attempt: Attempt) -> list[Layout]:
    """In a narrow space, a key below leaves more for the cells than one on the right does."""
    attempts = [attempt]
    if attempt.key and space.rows == 1 and math.isfinite(space.width):
        attempts.append(attempt._replace(key_below=True))
    layouts = (_in(content, space, each) for each in attempts)
    return [
        layout for layout in layouts if layout and (not layout.attempt.key_below or _key_fits_below(content, layout))
    ]


def _fits(content: Content, layout: Layout, space: Space) -> bool:
    attempt, names = layout.attempt, layout.names
    if (attempt.lines and layout.text_sizes is None) or (attempt.margins and layout.decimals is None):
        return False
    if not names.is_whole:
        return False
    if len(set(names.columns.values())) < len(set(content.heats[0].column_names)):
        return attempt.size <= SMALLEST_FONT
    if attempt.size <= SMALL_FONT or content.theme.is_size_given:
        return True
    # Smaller text is better than cut names, or than cells that the words crowd out.
    return not names.is_shortened and layout.cell >= _CELLS_SHARE * _largest_cell(content, space)


def _key_fits_below(content: Content, layout: Layout) -> bool:
    ticks = list(content.shading.ticks(is_long=False, joint=" ").values())
    return 2 * widest(ticks, layout.theme.minor_size) + 4 * PAD <= layout.cell * content.shape[0]


def _largest_cell(content: Content, space: Space) -> float:
    wide, high = content.shape
    return min(space.width / space.columns / wide, space.height / space.rows / high, space.largest_cell)


def _in(content: Content, space: Space, attempt: Attempt) -> Layout | None:
    """The words around the cells depend on the cells' size, so that is shrunk until all of it fits."""
    wide, high = content.shape
    cell = _largest_cell(content, space)
    while cell * high >= 3 * attempt.size:
        layout = content.around(cell, attempt, space)
        across = (space.width - layout.width_around(space.columns)) / space.columns / wide
        down = (space.height / space.rows - layout.above - layout.below) / high
        if cell <= min(across, down):
            return layout
        cell = min(across, down, 0.99 * cell)
    return None
