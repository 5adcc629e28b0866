"""The classes of a table, in order, and which of them is positive."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, nearest, shown
from confmat.labels.identity import Missing, Value, canonical, check_one_kind, in_order, name_of
from confmat.labels.spelling import normal_form, typed
from confmat.messages import option
from confmat.typing import Label

_OPPOSITES = ((0, 1), (-1, 1), ("false", "true"), ("no", "yes"), ("negative", "positive"))


@dataclass(frozen=True)
class Classes:
    labels: tuple[Label, ...]
    positive: int | None = None  # a place in `labels`
    declared: bool = False  # whether the order is the user's, not merely sorted
    stray_positive: bool = field(default=False, compare=False)  # neither seen nor declared

    @cached_property
    def places(self) -> dict[Label, int]:
        return dict(zip(self.labels, range(len(self.labels))))

    @cached_property
    def names(self) -> list[str]:
        return list(map(name_of, self.labels))

    @property
    def positive_label(self) -> Label | None:
        return None if self.positive is None else self.labels[self.positive]

    @cached_property
    def positions(self) -> Array | None:
        """Where each class lies on an ordinal scale. Text has no scale until it is given an order."""
        if self.declared or len(self.labels) <= 2:
            return np.arange(len(self.labels), dtype=float)
        numbers = [label for label in self.labels if isinstance(label, int | float)]
        if len(numbers) < len(self.labels):
            return None
        return np.array([number - numbers[0] for number in numbers], dtype=float)

    @property
    def against_rest(self) -> "Classes":
        """The classes of the matrix at a threshold: all but the positive one become the rest."""
        if len(self.labels) == 2:
            return self
        if self.positive is None:
            return Classes((0, 1), 1, declared=True)
        name = self.names[self.positive]
        return Classes((f"not {name}", name), 1, declared=True)

    def check_positive(self) -> None:
        """In fresh input a stray positive class is a slip. One group or part of a table may well lack it."""
        if self.stray_positive:
            others = [label for label in self.labels if label != self.positive_label]
            raise ConfmatError(
                f"The positive class {shown(self.positive_label)} is not among the labels.",
                nearest(self.positive_label, others),
                f"If it is a class that these rows lack, declare it with {option('labels')}.",
            )

    def find(self, wanted: Any, argument: str = "label") -> int:
        """The place of a label. Text from a flag or from `recall[1]` finds the label that it spells."""
        label = canonical(wanted, argument)
        spellings = [label, normal_form(label), typed(normal_form(label))] if isinstance(label, str) else [label]
        for spelling in spellings:
            if spelling in self.places:
                return self.places[spelling]
        if label in self.names:
            return self.names.index(label)
        raise ConfmatError(f"{argument} {shown(wanted)} is not a class here. {nearest(wanted, self.labels)}")


def arrange(seen: Sequence[Value], order: Sequence[Value] | None, positive: Value, infer_positive: bool) -> Classes:
    """Order the labels, pad a lone one to a pair, and settle the positive class."""
    declared = set(order or ())
    extra = in_order({label for label in seen if not isinstance(label, Missing)} - declared)
    labels = [*(order or ()), *extra]
    if order is None and len(labels) < 2:
        check_one_kind({"the data": labels, "positive": [] if positive is None else [positive]})
        labels = in_order(dict.fromkeys(labels if positive is None else [*labels, positive]))
        if len(labels) == 1 and infer_positive:
            labels = in_order([*labels, *_opposite_of(labels[0])])
    if bool in map(type, labels) and int in map(type, [*labels, *(seen if order is None else ())]):
        labels = [int(label) if isinstance(label, bool) else label for label in labels]
    place, stray = None, False
    if positive is not None:
        if stray := positive not in labels:
            labels = [*(order or ()), *in_order([*extra, positive])]
        place = labels.index(positive)
    elif infer_positive and len(labels) == 2:
        plain = [label.lower() if isinstance(label, str) else label for label in labels]
        place = next((plain.index(yes) for no, yes in _OPPOSITES if {no, yes} == set(plain)), None)
    return Classes(tuple(labels), place, order is not None and not extra, stray)


def _opposite_of(label: Value) -> list[Value]:
    """The other half of a customary pair, in the same type and letter case."""
    plain = label.lower() if isinstance(label, str) else label
    for pair in _OPPOSITES:
        if plain in pair:
            other: Value = pair[1] if plain == pair[0] else pair[0]
            if isinstance(label, str):
                return [_in_case_of(label, other)]
            return [bool(other) if isinstance(label, bool) else other]
    return []


def _in_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word.title() if model.istitle() else word
