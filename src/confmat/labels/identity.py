"""When two values are the same label, and the order that labels take."""

import datetime
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias

import numpy as np

from confmat.errors import ConfmatError, shown
from confmat.messages import either

Value: TypeAlias = Any  # what a column holds: a label, a `Missing`, or a file's text that is yet to be read


@dataclass(frozen=True)
class Missing:
    """What stands in a cell in place of a label, and why."""

    reason: str
    value: Value = None


MISSING = Missing("missing")
IGNORED = Missing("ignored")
DROPPED = Missing("dropped")  # an actual whose row went unanswered, under missing="drop"
NO_SCORE = Missing("no score")
UNMATCHED = Missing("unmatched")  # a prediction whose id is not in the file of actuals
NO_LABEL, SEVERAL_LABELS = "no label", "several labels"  # why no label was extracted from an answer
MISSING_REASONS = ("missing", "ignored", "dropped", "no score", "unmatched", "undeclared", NO_LABEL, SEVERAL_LABELS)
UNANSWERED = "(unanswered)"  # the heading of a matrix's column of rows with no answer
MULTILABEL = either("confmat.count_multilabel", "--multilabel")

_PLAIN = frozenset({int, bool, str})


def are_plain(values: Iterable[Any]) -> bool:
    """Whether `canonical` would leave all of these as they are."""
    return isinstance(values, range) or _PLAIN.issuperset(map(type, values))


def canonical(value: Any, role: str) -> Value:
    """The one Python value that stands for `value`, or MISSING."""
    if type(value) in _PLAIN or isinstance(value, Enum | Missing):
        return value
    if value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        return MISSING
    if isinstance(value, float):
        if math.isnan(value):
            return MISSING
        return int(value) if value.is_integer() else float(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="backslashreplace")
    if isinstance(value, np.datetime64):
        return canonical(value.astype("datetime64[us]").item(), role)
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list | tuple | set | frozenset | dict) or getattr(value, "ndim", 0) > 0:
        raise ConfmatError(
            f"{role} holds {shown(value)} where one label should be.",
            either("For batches or sentences, join them first, as np.concatenate does.", ""),
            either("For one-hot rows or class probabilities, take argmax(axis=1).", ""),
            f"For a set of tags in each row, use {MULTILABEL}.",
        )
    if hasattr(value, "as_integer_ratio"):  # Decimal, Fraction and NumPy's floats
        whole = math.isfinite(value) and value == int(value)
        return int(value) if whole else canonical(float(str(value) if hasattr(value, "dtype") else value), role)
    if hasattr(value, "item"):
        return canonical(value.item(), role)
    if hasattr(value, "as_py"):
        return canonical(value.as_py(), role)
    return str(value)  # intervals, periods and UUIDs are known by their text


def kind_of(label: Value) -> str:
    if isinstance(label, str):
        return "text (str)"
    return f"numbers ({type(label).__name__})" if isinstance(label, int | float) else type(label).__name__


def check_one_kind(columns: Mapping[str, Iterable[Value]]) -> None:
    """Refuse text against numbers: they would never be equal, so every row would count as wrong."""
    first: dict[str, tuple[str, Value]] = {}
    for role, values in columns.items():
        for value in dict(zip(map(type, values), values)).values():
            if not isinstance(value, Missing):
                first.setdefault(kind_of(value).split()[0], (role, value))
    if len(first) > 1:
        (role, value), (other_role, other), *_ = first.values()
        raise ConfmatError(
            f"{role} holds {kind_of(value)} such as {shown(value)}, but {other_role} holds {kind_of(other)} "
            f"such as {shown(other)}. They can never be equal: convert one to the other's type."
        )


def sort_key(value: Any) -> tuple[Any, ...]:
    """Numbers, then text, then missing values. Enum members come as they were defined."""
    if isinstance(value, int | float):
        return (0, value)
    if isinstance(value, Enum):
        return (1, list(type(value)).index(value))
    if isinstance(value, tuple):
        return (2, tuple(map(sort_key, value)))
    return (3, value) if isinstance(value, str) else (4, repr(value))


def in_order(values: Iterable[Any]) -> list[Any]:
    values = list(values)
    return sorted(values) if set(map(type, values)) in ({int}, {str}) else sorted(values, key=sort_key)


def joined_order(first: Sequence[Value] | None, second: Sequence[Value] | None) -> tuple[Value, ...] | None:
    """The declared order of two merged tables: the one that holds the other, else the first and the rest."""
    if first is None and second is None:
        return None
    first, second = first or (), second or ()
    return tuple(second if set(first) < set(second) else dict.fromkeys([*first, *second]))


def name_of(label: Any) -> str:
    """A label or a group's key, as a reader sees it."""
    if isinstance(label, tuple):
        return ", ".join(map(name_of, label))
    if label is None:
        return "(missing)"
    return label.name if isinstance(label, Enum) else str(label)


def jsonable(label: Any) -> Any:
    if isinstance(label, tuple):
        return list(map(jsonable, label))
    if isinstance(label, Enum):
        return label.value if isinstance(label, int | str) else label.name
    return label
