"""Skipped, extracted and unanswered rows, in words."""

from collections import Counter
from collections.abc import Container

from confmat.errors import listing, plural
from confmat.labels.identity import NO_LABEL, SEVERAL_LABELS, Missing, Value
from confmat.labels.spelling import typed
from confmat.messages import Message, either, in_a_report, option
from confmat.tables.counts import PREDICTED

_WHY_SKIPPED = {
    "missing": "the actual is missing",
    "no score": "the score is missing",
    "unmatched": "the id has no actual",
    "dropped": "there is no answer" + either(', and missing="drop"', ""),
}
_WHY_UNANSWERED = {
    "missing": "missing",
    "ignored": either("in ignore=", "ignored"),
    "unmatched": "with no prediction for the id",
    "undeclared": f"outside {either('labels=', 'the listed labels')}",
    NO_LABEL: "with no label found",
    SEVERAL_LABELS: "with several labels found",
}
_ALSO = ", since they count as wrong. So they also lower F1, and raise the false positive rate"
_MOST_TO_TRY = 10  # unanswered texts
_AROUND_WORDS = ".,;:!?*_`'\"()[]{}"


def on_skipped(cause: Missing, rows: int) -> str:
    return Message(f"Skipped {plural(rows, 'row')} where {_WHY_SKIPPED[cause.reason]}.")


def on_extracted(model: str, rows: int) -> str:
    whose = "the text" if model == PREDICTED.name else f"the text of the {model}"
    return f"Extracted the label from {whose} in {plural(rows, 'row')}."


def on_unanswered(model: str, causes: Counter[Missing], labels: Container[Value]) -> str:
    """`labels` are those that an answer in free text could name."""
    whose = "" if model == PREDICTED.name else f" by the {model}"
    statement = (
        f"{plural(causes.total(), 'row')} went unanswered{whose} ({_by_reason(causes)}). Such rows lower "
        f"accuracy, recall and specificity{in_a_report(_ALSO, '')}."
    )
    advice = f"{option('extract', True)} takes the label that an answer names." if _name_labels(causes, labels) else ""
    return Message(statement, advice, f"{option('missing', 'drop')} leaves them out.")


def _name_labels(causes: Counter[Missing], labels: Container[Value]) -> bool:
    """Whether a label is a word in one of the commonest answers. It is rough, so that it costs next to nothing."""
    commonest = [cause.value for cause, _ in causes.most_common(_MOST_TO_TRY) if cause.reason == "undeclared"]
    words = {word.strip(_AROUND_WORDS) for text in commonest if isinstance(text, str) for word in text.split()}
    return any(spelled in labels for word in words for spelled in (word, word.lower(), typed(word)))


def _by_reason(causes: Counter[Missing]) -> str:
    parts = []
    for reason, words in _WHY_UNANSWERED.items():
        found = [(cause.value, rows) for cause, rows in causes.most_common() if cause.reason == reason]
        examples = (
            in_a_report("", f": {listing((value for value, _ in found), 3)}")  # they are the rows' own text
            if reason in ("undeclared", NO_LABEL, SEVERAL_LABELS)
            else ""
        )
        if found:
            parts.append(f"{sum(rows for _, rows in found):,} {words}{examples}")
    return "; ".join(parts)
