"""Blocks as plain text in aligned columns."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from confmat.render.blocks import Compact, Table
from confmat.render.flattening import WIDTH, flattened
from confmat.render.room import SCREEN, Room
from confmat.render.wording import printable

_BETWEEN_HALVES = " " * 5


def as_text(blocks: Iterable[Compact], room: Room = SCREEN, worded: Callable[[str], str] = str) -> str:
    lines: list[str] = []
    after_table = False
    for block in flattened(blocks, room, worded):
        if lines and (after_table or isinstance(block, Table)):
            lines.append("")
        if isinstance(block, Table):
            lines += _table_lines(block)
        else:
            lines += textwrap.wrap(printable(block), WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        after_table = isinstance(block, Table)
    return "\n".join(lines)


def _table_lines(table: Table) -> list[str]:
    rows = table.texts
    lines = _aligned(table, rows)
    if table.may_fold and 2 * _width_of(lines[0]) + len(_BETWEEN_HALVES) <= WIDTH:
        half = (len(rows) + 1) // 2
        halves = zip_longest(_aligned(table, rows[:half]), _aligned(table, rows[half:]), fillvalue="")
        lines = list(map(_BETWEEN_HALVES.join, halves))
    if table.title:
        lines.insert(0, table.title)
    return [line.rstrip() for line in lines]


def _aligned(table: Table, rows: Sequence[Sequence[str]]) -> list[str]:
    return list(map("  ".join, padded_rows(table, [[column.title for column in table.columns], *rows])))


def padded_rows(table: Table, rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each text as wide as the widest in its column."""
    widths = [max(map(_width_of, texts)) for texts in zip(*rows)]
    to_the_left = [column.left for column in table.columns]
    return [list(map(_padded, row, widths, to_the_left)) for row in rows]


def _padded(text: str, width: int, left: bool) -> str:
    space = " " * (width - _width_of(text))
    return text + space if left else space + text


def _width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
