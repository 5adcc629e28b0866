"""The usual columns of a table."""

from collections.abc import Iterable
from functools import partial

from confmat.render.blocks import Column
from confmat.render.names import short_names
from confmat.render.numbers import bounds_text, brief, count_text, figure, fraction_text, level, p_figure, signed_figure
from confmat.render.room import Room
from confmat.stats.interval import Interval


def texts(title: str, values: Iterable[str]) -> Column:
    return Column(title, list(values), left=True)


def labels(title: str, values: Iterable[object], longest: int | None = None) -> Column:
    return texts(title, short_names(values, longest))


def counts(title: str, values: Iterable[float]) -> Column:
    return Column(title, list(values), count_text)


def figures(title: str, values: Iterable[float], digits: int = 3) -> Column:
    return Column(title, list(values), partial(figure, digits=digits))


def intervals(title: str, values: Iterable[Interval | str]) -> Column:
    """Each value, with its interval beside it. Text stands in a cell that has none."""
    return Column(title, list(values), _brief_or_text, left=True, with_bounds=True)


def _brief_or_text(cell: Interval | str) -> str:
    return cell if isinstance(cell, str) else brief(cell)


def with_fractions(column: Column, fractions: Iterable[tuple[float, float] | None]) -> Column:
    """Each share with its part and whole, as in 0.900 (45/50)."""
    texts = list(map(fraction_text, fractions))
    return column._replace(fractions=texts, left=True) if any(texts) else column


def bounds(confidence: float, values: Iterable[Interval]) -> Column:
    return Column(f"{level(confidence)} interval", list(values), bounds_text, left=True)


def p_values(values: Iterable[float | None], room: Room) -> Column:
    return Column("p-value" if room.spelled_out else "p", list(values), p_figure)


def differences(values: Iterable[Interval], digits: int = 3) -> Column:
    return Column("difference", [interval.value for interval in values], partial(signed_figure, digits=digits))
