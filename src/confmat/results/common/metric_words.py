"""Metrics, their values and conditions on them, as a sentence words them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement
from confmat.render.numbers import bounds_text, count_text, figure, level, percent, signed_figure
from confmat.render.wording import CELL_WORDS, capitalized, first_few, printable, quoted
from confmat.stats.interval import Interval

_ALSO_KNOWN_AS = {"recall": "sensitivity", "precision": "PPV", "npv": "NPV", "mcc": "MCC"}
_OTHER_SHARES = ("accuracy", "balanced_accuracy", "error_rate", "no_information_rate", "top_k_accuracy")
_SIGNS = {">=": "at least", "≥": "at least", "<=": "at most", "≤": "at most", ">": "above", "<": "below"}
_ENDS = {"value": "", "low": "the low end of ", "high": "the high end of "}


def in_words(name: str) -> str:
    """`macro_f1` as "macro F1", and `recall[cat]` as 'recall of "cat"'."""
    metric, given = parse(name)
    label, average, prevalence = (given.pop(keyword, None) for keyword in ("label", "average", "prevalence"))
    words = [metric.title.replace("top-k", f"top-{given.pop('k')}") if "k" in given else metric.title]
    if average:
        words.insert(0, "per-row" if average == "samples" else average)
    if given:
        parameters = ", ".join(f"{key} {value}" for key, value in given.items())
        words.append(f"({parameters})")
    if label is not None:
        words.append(f"of {quoted(label)}")
    if prevalence is not None:
        words.append(f"at a prevalence of {level(prevalence)}")
    return printable(" ".join(words))


def as_title(name: str) -> str:
    return capitalized(in_words(name))


def with_other_name(name: str) -> str:
    """As a title, with the name that clinicians know it by."""
    title, other = as_title(name), _ALSO_KNOWN_AS.get(name)
    return f"{title} ({other})" if other else title


def _is_share(name: str) -> bool:
    metric = parse(name)[0]
    return metric.name in _OTHER_SHARES or (metric.family == "rates" and metric.bounded)


def value_in_words(name: str, value: float) -> str:
    """A share is a percentage."""
    if math.isnan(value):
        return figure(value)
    if parse(name)[0].name == "alerts":
        return count_text(value)
    return percent(value) if _is_share(name) else figure(value)


def bounds_in_words(name: str, found: Interval) -> str:
    """Nothing, if there is no interval."""
    if math.isnan(found.low) or not _is_share(name) or percent(found.low) == percent(found.high):
        return bounds_text(found)
    return f"{percent(found.low)} to {percent(found.high)}"


def change_in_words(name: str, change: Interval) -> str:
    """With its interval on a second line. A share changes by percentage points."""
    scale, digits, unit = (100, 1, " points") if _is_share(name) else (1, 3, "")
    value, low, high = (signed_figure(scale * each, digits) for each in (change.value, change.low, change.high))
    return f"{value}{unit}" + ("" if math.isnan(change.low) else f"\n{low} to {high}")


def condition_in_words(condition: Requirement, verb: str = "", setting: str = "") -> str:
    """As in "precision at least 80%" or, with a verb, "precision should be at least 80%"."""
    number = f"{100 * condition.number:.10g}%" if _is_share(condition.metric) else f"{condition.number:,.10g}"
    subject = f"{_ENDS[condition.end]}{in_words(condition.metric)}{setting}"
    return " ".join(filter(None, [subject, verb, _SIGNS[condition.sign], number]))


def judged_in_words(condition: Requirement, value: float) -> str:
    """The value, with enough digits that a near miss does not read as a pass, nor a pass as a miss."""
    if not _is_share(condition.metric) or math.isnan(value):
        return judged_figure(condition, value)
    return percent(value, _digits_to_judge(condition, value) - 2)


def judged_figure(condition: Requirement, value: float) -> str:
    """The same in the unit that the condition was typed in."""
    if value > 1 and float(value).is_integer():  # such as a number of alerts
        return count_text(value)
    return figure(value, _digits_to_judge(condition, value))


def _digits_to_judge(condition: Requirement, value: float) -> int:
    is_met = condition.bound.is_met
    return next((digits for digits in range(3, 13) if is_met(round(value, digits)) == is_met(value)), 12)


def prices_in_words(cost: Any) -> str:
    """From any of the forms that `cost=` may take."""
    if not isinstance(cost, Mapping):
        rows = (", ".join(f"{price:,.10g}" for price in row) for row in np.asarray(cost).tolist())
        return f"by actual and then predicted class: {first_few([f'({row})' for row in rows], 10)}"

    def what(cell: Any) -> str:
        if isinstance(cell, str):
            return CELL_WORDS[cell]
        return f"{quoted(cell[0])} {'left unanswered' if cell[1] is None else f'taken for {quoted(cell[1])}'}"

    prices = [
        f"each {what(cell)} costs {'its amount' if price == 'amount' else f'{price:,.10g}'}"
        for cell, price in cost.items()
    ]
    return first_few(prices, 10) if prices else "each error costs 1"
