"""Blocks as GitHub's Markdown, for a comment, a README or a notebook."""

import re
from collections.abc import Callable, Iterable, Iterator

from confmat.render.blocks import Aside, Compact, Findings, Table
from confmat.render.flattening import flattened
from confmat.render.room import Room
from confmat.render.text import padded_rows
from confmat.render.wording import printable

# What could be markup. The rest stays bare, so that macro_f1, < 0.001 and [0.78, 0.89] read well as source too.
_MARKUP = re.compile(
    r"""[\\`*|~&$]
      | <(?!\ )
      | (?<![^\W_])_ | _(?![^\W_])
      | \[(?!-?[\d.]+,\ [^\]]+\](?![(\[:]))
      | :(?=//) | (?<=www)\.
      | ^[-+>\#=]""",
    re.VERBOSE | re.IGNORECASE,
)
# GitHub finds @people, #12 and :emoji: after the Markdown is parsed, so no backslash stops it. A word joiner does.
_REFERENCE = re.compile(r"@(?=\w)|\#(?=\d)|\bGH-(?=\d)|:(?=[\w+-]+:)", re.IGNORECASE)
_WORD_JOINER = "&#8288;"


def as_markdown(blocks: Iterable[Compact], room: Room, worded: Callable[[str], str] = str) -> str:
    return "\n\n".join(_pieces(blocks, room, worded)) + "\n"


def escaped(text: str) -> str:
    return _REFERENCE.sub(rf"\g<0>{_WORD_JOINER}", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _pieces(blocks: Iterable[Compact], room: Room, worded: Callable[[str], str]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Findings(sentences=[first, *others]):
                yield f"**{escaped(first)}**"
                if others:
                    yield "\n".join(f"- {escaped(sentence)}" for sentence in others)
            case Aside():
                yield f"<details><summary>{block.title}</summary>"
                yield from _pieces(block.blocks, room, worded)
                yield "</details>"
            case _:
                for flat in flattened([block], room, worded):
                    yield _table(flat) if isinstance(flat, Table) else escaped(flat)


def _table(table: Table) -> str:
    # No list or heading can start inside a cell, so the space spares a sign its backslash.
    rows = [[escaped(f" {text}")[1:] for text in row] for row in ([each.title for each in table.columns], *table.texts)]
    dashes, header, *body = padded_rows(table, [["---"] * len(table.columns), *rows])
    lines_under = ["-" * (len(text) - 1) for text in dashes]
    rule = [f":{line}" if column.left else f"{line}:" for column, line in zip(table.columns, lines_under)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
    return f"**{escaped(table.title)}**\n\n{lines}" if table.title else lines
