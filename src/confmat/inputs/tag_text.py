"""Tags that were written as text: joined by a mark, or as a program prints a list."""

import ast
import json
import re
from collections.abc import Collection
from typing import Any

from confmat.errors import ConfmatError, listing, shown
from confmat.labels import spelling
from confmat.messages import option

TAG_SEPARATORS = "|;,"
_LIST = re.compile(
    r"(?:array|tensor|frozenset|set)\((?:[\[{](.*)[\]}](?:, *dtype=.*)?)?\)|\[(.*)\]|\{(.*)\}|\((.*)\)", re.DOTALL
)
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ITEM = re.compile(rf"[\s,]*(?:np\.\w+\()?({_QUOTED}|[^\s,()\[\]{{}}]+)\)?(?=[\s,]|$)")


def is_list(text: str) -> bool:
    return bool(_LIST.fullmatch(text.strip()))


def tags_in(text: str, separator: str | None) -> Collection[Any]:
    if not (found := _LIST.fullmatch(text := text.strip())) or _is_joined_brackets(text, separator):
        return [part.strip() for part in (text.split(separator) if separator else [text]) if part.strip()]
    items = _items(text, next(filter(None, found.groups()), "").strip(" ,\n"))
    is_set = text.startswith(("{", "set", "frozenset"))  # and so never a row of 0s and 1s
    return dict.fromkeys(items).keys() if is_set else items


def _is_joined_brackets(text: str, separator: str | None) -> bool:
    """As in `[red]|[blue]`."""
    return bool(separator and re.search(rf"[\])}}]\s*{re.escape(separator)}\s*[\[({{]", text))


def _items(text: str, inside: str) -> list[Any]:
    """JSON and Python part items by commas, NumPy by spaces. Spark and people leave the quotes off."""
    try:
        if isinstance(items := json.loads(text), list):
            return items
    except (ValueError, RecursionError):
        pass
    tokens = _ITEM.findall(inside)
    if "..." in tokens:
        raise ConfmatError(
            f"The list {shown(text)} was shortened as it was saved. Save lists as JSON Lines or Parquet."
        )
    try:
        if not _ITEM.sub("", inside).strip():
            return [None if token == "nan" else ast.literal_eval(token) for token in tokens]
    except (ValueError, SyntaxError):
        pass
    return [part.strip().strip("'\"") for part in inside.split(",") if part.strip()]


def separator_in(texts: Collection[str]) -> str | None:
    """The one mark that joins the tags in these cells."""
    plain = [
        text.strip() for text in texts if not is_list(text) or any(_is_joined_brackets(text, mark) for mark in "|;")
    ]
    found = [mark for mark in TAG_SEPARATORS if any(mark in text for text in plain)]
    advice = f"Say which with {option('tag_separator')}."
    if len(found) > 1:
        raise ConfmatError(f"The tags could be joined by any of {listing(sorted(found))}.", advice)
    if found:
        return found[0]
    spaced = [text for text in plain if " " in text]
    if spaced and not any(spelling.is_word(part) for text in spaced for part in text.split()):
        return " "  # between numbers
    if joined := spelling.joined_labels(plain, " "):
        raise ConfmatError(
            f"{shown(joined[0])} could be one tag, or several joined by spaces.",
            f"Use {option('tag_separator', ' ')} for several, or {option('tag_separator', '|')} for one.",
        )
    return None
