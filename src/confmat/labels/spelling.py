"""Labels that came as text from a file: spaces, numbers, true and false, letter case, and slips."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from confmat.errors import ConfmatError, shown
from confmat.labels.identity import MISSING, Missing, Value, jsonable
from confmat.messages import option

# No leading zeros, and an exponent only with its sign: `007` and `1E5` are codes.
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]{0,200})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-][0-9]{1,2})?")
_FRACTION = re.compile(r"[+-]?[0-9]*\.([0-9]+)")
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms, as East Asian keyboards type
_TRUTHS = {"false": False, "true": True}
NO_NUMBER = frozenset({"na", "nan", "n/a", "#n/a", "<na>", "null"})


def normal_form(value: Value) -> str | Missing:
    """One spelling for a cell's text, or for a Python value that is to be found among cells."""
    if isinstance(value, Missing):
        return value
    text = unicodedata.normalize("NFC", str(jsonable(value))).replace("\xa0", " ").strip()
    text = text.strip("\ufeff\u200b")
    if not text.isascii() and _NUMBER.fullmatch(narrow := text.translate(NARROW)):
        text = narrow
    if _NUMBER.fullmatch(text) and (number := Decimal(text)) == int(number):
        return str(int(number))
    return text or MISSING


def typed(text: Value) -> Value:
    """The number or truth value that text in normal form spells, else the text itself."""
    if not isinstance(text, str):
        return text
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return _TRUTHS.get(text.lower(), text)


def is_word(text: Value) -> bool:
    return isinstance(typed(text), str)


def is_no_number(text: Value) -> bool:
    return isinstance(text, str) and text.lower() in NO_NUMBER


def are_numbers(texts: Iterable[Value]) -> bool:
    """Whether a column holds only numbers, truth values and marks such as NA."""
    return not any(is_word(text) and not is_no_number(text) for text in texts)


def is_padded(text: Value) -> bool:
    """Whether text in normal form is a fraction that ends in a zero, as 250.10 is."""
    return isinstance(text, str) and text.endswith("0") and bool(_FRACTION.fullmatch(text))


def are_codes(texts: Collection[Value]) -> bool:
    """Whether a column's fractions are codes or versions, such as 250.1 and 250.10, and not numbers.

    A program that writes numbers pads all of them to one width, or none. So a last zero among fractions of
    several widths was put there for its meaning.
    """
    if not any(map(is_padded, texts)):
        return False
    fractions = (_FRACTION.fullmatch(text) for text in texts if isinstance(text, str))
    return len({len(fraction[1]) for fraction in fractions if fraction}) > 1


def interpret(*columns: Collection[Value]) -> dict[Value, Value]:
    """What each text stands for: numbers if all are numbers. TRUE and true are one label either way."""
    texts = {text for column in columns for text in column}
    if not any(map(is_word, texts)) and not any(map(are_codes, columns)):
        meanings = {text: typed(text) for text in texts}
        mixed = {bool, int} <= set(map(type, meanings.values()))
        return {text: int(label) if mixed and isinstance(label, bool) else label for text, label in meanings.items()}
    spellings = sorted(text for text in texts if isinstance(text, str) and text.lower() in _TRUTHS)
    chosen = {text.lower(): text for text in spellings}
    return {text: chosen[text.lower()] for text in spellings}


def case_key(label: Value, case: str | None) -> Value:
    """What spellings of one class have in common. Single letters keep their case unless folding is asked."""
    folds = isinstance(label, str) and case != "keep" and (case == "fold" or len(label) > 1)
    if not folds:
        return label
    return label.casefold() if label.isascii() else label.translate(NARROW).casefold()


def match_key(text: Value, case: str | None) -> Value:
    """What a file's spellings of one value have in common, for a value that the user has typed."""
    return case_key(text if is_padded(text) else typed(text), case)


def fold_case(
    declared: Iterable[Value], actual_rows: Mapping[Value, int], predicted: Iterable[Value], case: str | None
) -> dict[Value, Value]:
    """For each spelling that is another class in a different letter case, that class."""
    classes: dict[Value, Value] = {}
    exact = set(declared)
    for label in declared:
        classes.setdefault(case_key(label, case), label)
    for label in sorted(actual_rows, key=lambda label: (-actual_rows[label], str(label))):
        first = classes.setdefault(case_key(label, case), label)
        if first != label and case != "fold" and label not in exact:
            raise ConfmatError(
                f"The actual labels {shown(first)} and {shown(label)} differ only in letter case.",
                f"Use {option('case', 'fold')} if they are one class, or {option('case', 'keep')} if they are two.",
            )
    if case == "fold":
        for label in sorted(predicted, key=str):
            classes.setdefault(case_key(label, case), label)
    else:
        exact.update(actual_rows)
    spellings = {label for label in (*actual_rows, *predicted) if label not in exact}
    folded = {label: classes.get(case_key(label, case), label) for label in spellings}
    return {label: target for label, target in folded.items() if label != target}


def commonest_spellings(rows: Mapping[Value, int], case: str | None) -> dict[Value, Value]:
    """For each spelling that has a commoner one in another letter case, that one."""
    first: dict[Value, Value] = {}
    ranked = sorted(rows, key=lambda text: (-rows[text], str(text)))
    chosen = {text: first.setdefault(case_key(text, case), text) for text in ranked}
    return {text: spelling for text, spelling in chosen.items() if text != spelling}


def joined_labels(labels: Collection[Value], mark: str) -> list[str]:
    """The labels that are other labels joined by `mark`, as `red, blue` is beside `red` and `blue`."""
    texts = {label for label in labels if isinstance(label, str)}
    return sorted(text for text in texts if mark in text and all(part.strip() in texts for part in text.split(mark)))


def likely_slips(labels: Iterable[Value]) -> list[tuple[str, str]]:
    """Pairs of labels that differ only in letter case, spaces or stray punctuation."""
    first: dict[str, str] = {}
    pairs = []
    for label in labels:
        if not isinstance(label, str):
            continue
        stripped = unicodedata.normalize("NFKC", label).strip(".,;:!?\"'`* ")
        bare = re.sub(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])", "", stripped).casefold()
        if len(bare) > 1 and first.setdefault(bare, label) != label:
            pairs.append((first[bare], label))
    return pairs
