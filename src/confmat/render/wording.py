"""Labels, cells and metrics as a reader sees them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from confmat.labels.identity import name_of

CELL_TITLES = {"TP": "TP", "FP": "FP (type 1 error)", "FN": "FN (type 2 error)", "TN": "TN"}
CELL_WORDS = {"tp": "true positive", "fp": "false positive", "fn": "false negative", "tn": "true negative"}
_HIDDEN = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067")
ISOLATE, END_ISOLATE = "\u2068", "\u2069"
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN"})
LONGEST_QUOTED = 80


def printable(text: str) -> str:
    """Control characters as escapes, so that a label cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(
        _escaped(char) if unicodedata.category(char) in _HIDDEN or char in _REORDERING else char for char in text
    )


def _escaped(char: str) -> str:
    return char.encode("unicode_escape").decode()


def label_text(label: Any, longest: int | None = None) -> str:
    """A long name loses its middle, since names often differ only at one end."""
    text = printable(name_of(label)) or '""'
    if not text.isascii():
        text = text.replace(ISOLATE, _escaped(ISOLATE)).replace(END_ISOLATE, _escaped(END_ISOLATE))
    if longest is None or len(text) <= longest:
        return text
    tail = (longest - 1) // 3
    return f"{text[: longest - 1 - tail]}…{text[len(text) - tail :]}"


def isolated(text: str) -> str:
    """Otherwise two names in Arabic or Hebrew, with only a number or a comma between them, would change places."""
    if text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"{ISOLATE}{text}{END_ISOLATE}"


def quoted(label: object) -> str:
    return isolated(f'"{label_text(label, LONGEST_QUOTED)}"')


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def first_sentence(text: str) -> str:
    """Without its full stop."""
    return text.partition(". ")[0].removesuffix(".")


def and_joined(items: Sequence[str], word: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {word} {last}" if first else last


def first_few(items: Sequence[str], most: int = 6) -> str:
    """Joined, with the number of any that are past `most`."""
    return and_joined(items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"])


def metric_title(name: str) -> str:
    """With the name that clinicians know it by."""
    known = {"recall": "recall (sensitivity)", "precision": "precision (PPV)"}
    return known.get(name) or re.sub(r"\(prevalence=([^,)]*)\)", r" at prevalence \1", label_text(name))


def cell_name(actual_is_positive: bool, predicted_is_positive: bool) -> str:
    return ("T" if actual_is_positive == predicted_is_positive else "F") + ("P" if predicted_is_positive else "N")
