"""Skipped and unanswered rows, in words."""

from collections import Counter

from confmat.errors import listing, plural
from confmat.labels.identity import Missing
from confmat.messages import Message, either, option
from confmat.tables.counts import PREDICTED, Field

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
}


def on_skipped(cause: Missing, rows: int) -> str:
    return Message(f"Skipped {plural(rows, 'row')} where {_WHY_SKIPPED[cause.reason]}.")


def on_unanswered(model: Field, causes: Counter[Missing]) -> str:
    whose = "" if model == PREDICTED else f" by the {model.name}"
    statement = (
        f"{plural(causes.total(), 'row')} went unanswered{whose} ({_by_reason(causes)}). Such rows lower "
        "accuracy, recall and specificity."
    )
    return Message(statement, f"{option('missing', 'drop')} leaves them out.")


def _by_reason(causes: Counter[Missing]) -> str:
    parts = []
    for reason, words in _WHY_UNANSWERED.items():
        found = [(cause.value, rows) for cause, rows in causes.most_common() if cause.reason == reason]
        examples = f": {listing((value for value, _ in found), 3)}" if reason == "undeclared" else ""
        if found:
            parts.append(f"{sum(rows for _, rows in found):,} {words}{examples}")
    return "; ".join(parts)
