"""Blocks as LaTeX, to paste or `\\input`. It needs booktabs alone, and its tables fit an ordinary page."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from confmat.render.blocks import Compact, Table
from confmat.render.flattening import flattened
from confmat.render.room import Room
from confmat.render.wording import END_ISOLATE, ISOLATE, printable

_SPELLED = {
    **{mark: "\\" + mark for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[*"},  # after \\, each would be read as its argument
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "±": r"$\pm$",
}
_TOKENS = re.compile(
    r"""(?P<minus>(?<![^\s\[(])-(?=\d))
      | (?P<opening>(?<![^\s\[(])["'](?=\S))
      | (?P<ligature>-(?=-)|,(?=,)|'(?='))
      | .""",
    re.VERBOSE,
)
_WIDEST_CELL, _MOST_LINES = 30, 40  # a wider cell wraps, and a longer table goes on in another


class _Size(NamedTuple):
    """Widths are in digits. A page of the standard classes holds 66 of them at the normal size."""

    commands: str
    line: float
    gap: float  # between two columns


_SIZES = (
    _Size("", 64, 2.4),
    _Size(r"\small\setlength{\tabcolsep}{4pt}", 69, 1.8),
    _Size(r"\footnotesize\setlength{\tabcolsep}{3pt}", 77, 1.5),
)


def as_latex(blocks: Iterable[Compact], room: Room, worded: Callable[[str], str] = str) -> str:
    pieces = [r"% Needs \usepackage{booktabs}"]
    for block in flattened(blocks, room, worded):
        pieces += _tables(block) if isinstance(block, Table) else [rf"\noindent {escaped(block)}"]
    return "\n\n".join(pieces) + "\n"


def escaped(text: str) -> str:
    return _TOKENS.sub(_spelled, printable(text).replace(ISOLATE, "").replace(END_ISOLATE, ""))


def _spelled(token: re.Match[str]) -> str:
    mark = token[0]
    match token.lastgroup:
        case "minus":
            return "$-$"
        case "opening":
            return "``" if mark == '"' else "`"
        case "ligature":
            return mark + "{}"
    return "''" if mark == '"' else _SPELLED.get(mark, mark)


def _width(text: str) -> float:
    """Roughly, in digits."""
    narrow, wide = sum(map(text.count, "iljtf.,:[]()' ")), sum(char.isupper() or char in "mw=+-<%" for char in text)
    return len(text) - 0.38 * narrow + 0.55 * wide + sum(char > "\u2e7f" for char in text)


def _tables(table: Table) -> Iterator[str]:
    """One or, where that would run off the page, several that each repeat the first column."""
    header = [column.title for column in table.columns]
    if table.sides:
        header[0] = table.sides[0]
    rows: list[list[Sequence[str]]] = [[row] for row in table.texts]
    if len(_columns_by_page(_widths(header, rows), _SIZES[1])) > 1:
        rows = _with_fractions_below(table)
    widths = _widths(header, rows)
    size = next((size for size in _SIZES if len(_columns_by_page(widths, size)) == 1), _SIZES[-1])
    title, step = table.title, _MOST_LINES // max(map(len, rows), default=1)
    for columns in _columns_by_page(widths, size):
        for start in range(0, len(rows), step):
            kept = [[line[place] for place in columns] for line in chain([header], *rows[start : start + step])]
            lines = [r"\begin{center}" + size.commands]
            if title:
                lines.append(rf"\textbf{{{escaped(title)}}}\par\nopagebreak\smallskip")
            has_totals = bool(table.sides) and start + step >= len(rows)
            yield "\n".join([*lines, *_tabular(table, columns, widths, kept, has_totals), r"\end{center}"])
            title = ""


def _with_fractions_below(table: Table) -> list[list[Sequence[str]]]:
    """Each row's lines."""
    values = zip(*(column._replace(fractions=()).texts for column in table.columns))
    below = zip(*(column.fractions or [""] * table.length for column in table.columns))
    return [
        [row, [text and f"({text})" for text in under]] if any(under) else [row] for row, under in zip(values, below)
    ]


def _widths(header: Sequence[str], rows: Iterable[Iterable[Sequence[str]]]) -> list[float]:
    return [max(map(_width, set(texts))) for texts in zip(header, *chain(*rows))]


def _columns_by_page(widths: Sequence[float], size: _Size) -> list[list[int]]:
    """As few pages as may be, with about as many columns on each."""
    first, *needs = (min(width, _WIDEST_CELL) + size.gap for width in widths)
    fewest = math.ceil(sum(needs) / (size.line - first))
    for count in range(fewest, len(needs)):
        pages = np.array_split(np.arange(len(needs)), count)
        if all(first + sum(needs[place] for place in page) <= size.line for page in pages):
            return [[0, *(page + 1).tolist()] for page in pages]
    return [[0, place + 1] for place in range(len(needs))]


def _tabular(
    table: Table, columns: Sequence[int], widths: Sequence[float], rows: Sequence[Sequence[str]], has_totals: bool
) -> list[str]:
    def alignment(place: int) -> str:
        if widths[place] > _WIDEST_CELL:
            return f"p{{{_WIDEST_CELL / 2:g}em}}"
        return "l" if table.columns[place].left else "r"

    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{''.join(map(alignment, columns))}}}", r"\toprule"]
    classes = sum(0 < place < len(table.columns) - 1 for place in columns)
    if table.sides and classes:
        lines += [rf" & \multicolumn{{{classes}}}{{c}}{{{table.sides[1]}}} \\", rf"\cmidrule(lr){{2-{classes + 1}}}"]
    if has_totals and len(body) > 1:
        body.insert(-1, r"\midrule")
    return [*lines, header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
