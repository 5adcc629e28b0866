"""The error, the warning, and the pieces that messages are made of."""

import os
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TypeVar

from confmat.messages import Message

T = TypeVar("T")


class ConfmatError(ValueError):
    """Bad input. The message names the argument or file, the value and the way out.

    >>> import confmat
    >>> confmat.count([0, 1], [0])
    Traceback (most recent call last):
    confmat.errors.ConfmatError: actual has 2 rows but predicted has 1. ...
    """

    def __init__(self, statement: str = "", *advice: str) -> None:
        self.message = Message(statement, *advice)
        super().__init__(str(self.message))


class ConfmatWarning(UserWarning):
    """The result is right, but some rows were not scored as the caller may assume.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", ConfmatWarning)  # makes such rows fatal
    """


def warn(message: str, category: type[Warning] = ConfmatWarning) -> None:
    """Warn at the caller's own line, however deep in the package we are."""
    import inspect

    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
        frame, level = frame.f_back, level + 1
    warnings.warn(str(message), category, stacklevel=level)


def shown(value: object) -> str:
    """A user's value, quoted and short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listing(values: Iterable[object], most: int = 5) -> str:
    """The first few values, and how many more there are."""
    rest = iter(values)
    text = ", ".join(map(shown, islice(rest, most)))
    more = sum(1 for _ in rest)
    return f"{text} and {more:,} more" if more else text


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}{'es' if noun.endswith('s') else 's'}"


def nearest(word: object, choices: Iterable[object], common: Sequence[str] = ()) -> str:
    """A sentence that offers the choices most like `word`, or else the first few. The `common` ones come first."""
    import difflib

    text = str(word).casefold()
    by_text = {str(choice).casefold(): choice for choice in islice(chain(common, choices), 5000)}
    likely = [name for name in common if name in text or name.startswith(text) or f"_{text}" in name]
    likely += difflib.get_close_matches(text, common, n=2, cutoff=0.7)
    close = list(dict.fromkeys([*likely, *difflib.get_close_matches(text, by_text, n=4, cutoff=0.55)]))[:4]
    if close:
        return f"The nearest: {listing(by_text[name] for name in close)}."
    return f"The choices: {listing(by_text.values(), 12) or 'none'}."


def one_of(argument: str, value: T, choices: Sequence[T]) -> T:
    """`value`, if it is among `choices`."""
    if value not in choices:
        raise ConfmatError(f"{argument} cannot be {shown(value)}. {nearest(value, filter(None, choices))}")
    return value


def check_keywords(given: Iterable[str], known: Sequence[str]) -> None:
    """`known` has the likeliest first."""
    if unknown := [name for name in given if name not in known]:
        raise ConfmatError(f"There is no keyword {listing(unknown)}. {nearest(unknown[0], known)}")


def check_share(argument: str, value: float) -> float:
    """`value`, if it lies strictly between 0 and 1."""
    if not isinstance(value, float) or not 0 < value < 1:
        raise ConfmatError(f"{argument} must lie between 0 and 1 (95% is 0.95), but is {shown(value)}.")
    return value
