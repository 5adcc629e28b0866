"""Labels, cells and metrics as a reader sees them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from confmat.labels.identity import name_of

CELL_TITLES = {"TP": "TP", "FP": "FP (type 1 error)", "FN": "FN (type 2 error)", "TN": "TN"}
# Each is filled with a proportion's own part and whole.
EXPLANATIONS = {
    "accuracy": "{part} of all {whole} rows were predicted right.",
    "precision": "Of the {whole} rows predicted as {label}, {part} really were.",
    "recall": "Of the {whole} rows that are {label}, {part} were found.",
    "specificity": "Of the {whole} rows that are not {label}, {part} were cleared.",
    "npv": "Of the {whole} rows predicted as not {label}, {part} really were not.",
    "f1": "Of {whole} rows that are or were called {label}, {part} are both: 2 × {part} / ({part} + {whole}).",
}
_EXPLANATIONS_BY_WEIGHT = {
    "accuracy": "All rows weigh {whole}, and those predicted right weigh {part}.",
    "precision": "The rows predicted as {label} weigh {whole}, and those that really were weigh {part}.",
    "recall": "The rows that are {label} weigh {whole}, and those that were found weigh {part}.",
    "specificity": "The rows that are not {label} weigh {whole}, and those that were cleared weigh {part}.",
    "npv": "The rows predicted as not {label} weigh {whole}, and those that really were not weigh {part}.",
    "f1": "The rows that are or were called {label} weigh {whole}, and those that are both {part}: "
    "2 × {part} / ({part} + {whole}).",
}
_HIDDEN = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def explanations(is_weighted: bool) -> dict[str, str]:
    return _EXPLANATIONS_BY_WEIGHT if is_weighted else EXPLANATIONS


def printable(text: str) -> str:
    """Control characters as escapes, so that a label cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode() if unicodedata.category(char) in _HIDDEN or char in _REORDERING else char
        for char in text
    )


def label_text(label: Any, longest: int | None = None) -> str:
    """A long name loses its middle, since names often differ only at one end."""
    text = printable(name_of(label)) or '""'
    if longest is None or len(text) <= longest:
        return text
    tail = (longest - 1) // 3
    return f"{text[: longest - 1 - tail]}…{text[len(text) - tail :]}"


def quoted(label: object) -> str:
    return f'"{label_text(label, 40)}"'


def first_sentence(text: str) -> str:
    """Without its full stop."""
    return text.partition(". ")[0].removesuffix(".")


def and_joined(items: Sequence[str], word: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {word} {last}" if first else last


def first_few(items: Sequence[str], most: int = 6) -> str:
    """Joined, with the number of any that are past `most`."""
    return and_joined(items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"])


def difference_title(models: Sequence[str]) -> str:
    return f"{models[1].capitalize()} less {models[0]}"


def metric_title(name: str) -> str:
    """With the name that clinicians know it by."""
    known = {"recall": "recall (sensitivity)", "precision": "precision (PPV)"}
    return known.get(name) or re.sub(r"\(prevalence=([^,)]*)\)", r" at prevalence \1", label_text(name))


def cell_name(actual_is_positive: bool, predicted_is_positive: bool) -> str:
    return ("T" if actual_is_positive == predicted_is_positive else "F") + ("P" if predicted_is_positive else "N")
