"""Counts in long form: a row for each cell of the matrix, with a column that says how many cases it holds."""

from collections.abc import Callable, Sequence
from typing import Any

from confmat.counting import naming
from confmat.errors import ConfmatError, shown
from confmat.labels.spelling import typed
from confmat.messages import Doubt, Message, either, option

_MOST_OTHER_COLUMNS = 4
_EACH_ONCE = either("frequency=False", "--frequency none")


def find_frequency(
    available: Sequence[Any], used: Sequence[Any], head: Callable[[Any], list[Any]]
) -> tuple[Any, tuple[str, ...]]:
    """The column of counts, if the rows are in long form, and a note. `head` gives a column's first values."""
    others = [name for name in available if name not in used and naming.plain(name) not in naming.INDEX_NAMES]
    name = next((name for name in others if naming.plain(name) in naming.COUNT_NAMES), None)
    if name is None or len(others) > 1 + _MOST_OTHER_COLUMNS:
        return None, ()
    counts = [typed(count.replace(",", "")) if isinstance(count, str) else count for count in head(name)]
    if not all(type(count) in (int, float) and count >= 0 for count in counts) or set(counts) <= {1}:
        return None, ()
    others.remove(name)
    if others and naming.plain(name) in naming.MEASURE_NAMES:
        return None, ()
    # An id tells any two rows apart, so it says nothing about whether the cells repeat.
    columns = [*map(head, used), *(values for values in map(head, others) if 2 * len(set(values)) <= len(values))]
    stands_for = f"If each row stands for that many cases, use {option('frequency', str(name))}."
    if len(set(zip(*columns))) < len(counts):
        is_measure = naming.plain(name) in naming.MEASURE_NAMES
        return None, () if is_measure else (Doubt(f"The column {shown(name)} was not used.", stands_for),)
    if others:
        raise ConfmatError(
            f"No two rows are alike, so the column {shown(name)} could hold each row's number of cases.",
            stands_for,
            f"If each row is one case, use {_EACH_ONCE}.",
        )
    note = f"Took the column {shown(name)} as each row's number of cases."
    return name, (Message(note, f"If each row is one case, use {_EACH_ONCE}."),)
