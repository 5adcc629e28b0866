"""The keywords that say how labels are to be taken, checked once."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from confmat.errors import ConfmatError, listing, one_of, shown
from confmat.inputs.columns import as_sequence
from confmat.labels.extracting import Extractor
from confmat.labels.identity import MISSING, Value, are_plain, canonical, check_one_kind
from confmat.labels.spelling import normal_form
from confmat.messages import option


@dataclass(frozen=True)
class Options:
    labels: tuple[Value, ...] | None = None
    positive: Value | None = None
    ignore: tuple[Value, ...] = ()
    missing: str = "unanswered"
    case: str | None = None
    extract: bool | re.Pattern[str] = False

    @classmethod
    def of(
        cls,
        labels: Iterable[Any] | None = None,
        positive: Any = None,
        ignore: Any = None,
        missing: str = "unanswered",
        case: str | None = None,
        extract: Any = False,
    ) -> "Options":
        if (extract := _checked_extract(extract)) and labels is None:
            raise ConfmatError(
                f"{option('extract')} looks for the classes in each answer. List them in {option('labels')}."
            )
        several = (
            isinstance(ignore, Iterable) and not isinstance(ignore, str | bytes) and getattr(ignore, "ndim", 1) > 0
        )
        if not several:
            ignore = [] if ignore is None else [ignore]
        return cls(
            labels=None if labels is None else declared_labels(labels),
            positive=None if positive is None else canonical(positive, "positive"),
            ignore=tuple(canonical(value, "ignore") for value in ignore),
            missing=one_of("missing", missing, ("unanswered", "drop", "error")),
            case=one_of("case", case, (None, "fold", "keep")),
            extract=extract,
        )

    @cached_property
    def extractor(self) -> Extractor:
        pattern = self.extract if isinstance(self.extract, re.Pattern) else None
        ignored = [value for value in self.ignore if value != MISSING]
        return Extractor([*(self.labels or ()), *ignored], self.case, pattern)

    def as_text(self) -> "Options":
        """The same options, spelled as a file's cells are."""
        return replace(
            self,
            labels=self.labels and declared_labels(map(normal_form, self.labels)),
            positive=None if self.positive is None else normal_form(self.positive),
            ignore=tuple(map(normal_form, self.ignore)),
        )


def _checked_extract(extract: Any) -> bool | re.Pattern[str]:
    if extract is None or isinstance(extract, bool):
        return bool(extract)
    text = extract.pattern if isinstance(extract, re.Pattern) else extract
    if not isinstance(text, str) or not text:
        raise ConfmatError(f"{option('extract')} takes True or a regular expression as text, but got {shown(text)}.")
    try:
        return re.compile(extract)
    except (re.error, OverflowError) as error:
        raise ConfmatError(f"{option('extract')} got {shown(text)}, which is no regular expression: {error}.") from None


def declared_labels(labels: Any, argument: str = "labels") -> tuple[Value, ...]:
    if isinstance(labels, str):
        raise ConfmatError(f"{argument} must be a list of labels, but is the text {shown(labels)}.")
    values = labels.tolist() if hasattr(labels, "tolist") else as_sequence(labels, argument)
    if not are_plain(values):
        values = [canonical(value, argument) for value in values]
        if MISSING in values:
            raise ConfmatError(f"{argument} holds a missing value, which cannot be a class. Leave it out.")
    if not values:
        raise ConfmatError(f"{argument} is empty. List the classes, or leave it out.")
    if len(set(values)) < len(values):
        repeated = [value for value, times in Counter(values).items() if times > 1]
        raise ConfmatError(f"{argument} repeats {listing(repeated)}. List each class once.")
    check_one_kind({argument: values})
    return tuple(values)
