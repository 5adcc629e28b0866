"""The usual columns of a table."""

from collections.abc import Iterable
from functools import partial

from confmat.render.blocks import Column
from confmat.render.numbers import bounds_text, brief, count_text, figure, fraction_text, level, signed_figure
from confmat.render.wording import label_text
from confmat.stats.interval import Interval


def texts(title: str, values: Iterable[str]) -> Column:
    return Column(title, list(values), left=True)


def labels(title: str, values: Iterable[object], longest: int | None = None) -> Column:
    return Column(title, list(values), lambda label: label_text(label, longest), left=True)


def counts(title: str, values: Iterable[float]) -> Column:
    return Column(title, list(values), count_text)


def figures(title: str, values: Iterable[float], digits: int = 3) -> Column:
    return Column(title, list(values), partial(figure, digits=digits))


def intervals(title: str, values: Iterable[Interval]) -> Column:
    """Each value, with its interval beside it."""
    return Column(title, list(values), brief, left=True)


def with_fractions(column: Column, fractions: Iterable[tuple[float, float] | None]) -> Column:
    """Each share with its part and whole, as in 0.900 (45/50)."""
    texts = list(map(fraction_text, fractions))
    return column._replace(fractions=texts, left=True) if any(texts) else column


def bounds(confidence: float, values: Iterable[Interval]) -> Column:
    return Column(f"{level(confidence)} interval", list(values), bounds_text, left=True)


def differences(values: Iterable[Interval], digits: int = 3) -> Column:
    return Column("difference", [interval.value for interval in values], partial(signed_figure, digits=digits))
