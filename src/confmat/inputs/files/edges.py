"""Rows that are not what they were taken for: data as a header, or totals, units and notes as data."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from confmat.errors import ConfmatError, listing, shown
from confmat.inputs import naming
from confmat.inputs.files.delimited import Delimited
from confmat.inputs.files.records import Record
from confmat.inputs.files.sides import Side, Slot
from confmat.inputs.matrices import TOTALS
from confmat.inputs.options import Options
from confmat.inputs.roles import holds_labels, holds_scores
from confmat.labels.spelling import are_numbers, is_no_number, is_word, normal_form, typed
from confmat.messages import option
from confmat.tables.counts import Counts
from confmat.tables.weights import Weights

_TOTALS = re.compile(r"(grand |sub-?|row |column )?(totals?|sum|summe|gesamt)\b.{0,25}", re.IGNORECASE)
_SUMMARIES = frozenset({"count", "average", "mean"})  # these may be classes, so they tell only outside the labels
_FEW_CLASSES = 30
_ID_NAME = re.compile(r"(^|[\W_])(?i:id)$|[a-z]I[Dd]$")
_UNITS = re.compile(r"[(\[<].*[)\]>]|units?|text|string|str|class|label|category|[-=:]+|\w+ ?/ ?\w+", re.IGNORECASE)

Seen: TypeAlias = Mapping[Any, int]  # for a column of labels, the rows that hold each raw value


def check_rows(sides: Sequence[Side], cells: Counts, place: Callable[[str, Any], str], options: Options) -> None:
    """For the files that gave these cells. Declared labels say for themselves what is no class."""
    if any(side.of_role("frequency") for side in sides):
        cells = replace(cells, weights=Weights(cells.weights.rows.clip(max=1)))
    slots = [slot for side in sides for slot in side.holding(holds_labels)]
    seen = {slot: cells.rows_by_value(slot.field) for slot in slots}
    every = list(seen.values())
    labels = {str(label).strip() for column in every for label in column} - {""}
    if options.labels is None and any(isinstance(part, Delimited) for side in sides for part in side.parts):
        _check_inner_rows(seen, place, options.ignore)
    for side in sides:
        for index, part in enumerate(side.parts):
            if not isinstance(part, Delimited):
                continue
            places = {slot: slot.places[index] for slot in side.slots if slot.places[index] < len(part.names)}
            own = {column: seen[slot] for slot, column in places.items() if slot in seen}
            _check_header(part, own, [column for slot, column in places.items() if holds_scores(slot.role)], labels)
            if own and options.labels is None:
                _check_ends(part, own, every, options.ignore, len(side.parts))


def _check_inner_rows(seen: Mapping[Slot, Seen], place: Callable[[str, Any], str], ignored: Sequence[Any]) -> None:
    """Files that were pasted together have another header, or totals, in the middle. Among few classes, these show."""
    if any(len(column) > _FEW_CLASSES for column in seen.values()):
        return
    rows = sum(map(Counter, seen.values()), Counter[Any]())
    lone = [(slot, text) for slot, column in seen.items() for text in column if rows[text] == 1]
    lone = [
        (slot, normal_form(text)) for slot, text in lone if isinstance(text, str) and normal_form(text) not in ignored
    ]
    for slot, text in lone:
        if str(text).lower() in TOTALS - {"all"} and 2 * len(lone) <= len(rows):
            raise _not_data(place(slot.role, text), "a row of totals", text)
    names = {slot: text for slot, text in lone if naming.is_usual(text)}
    if len(names) > 1:
        slot, text = next(iter(names.items()))
        raise _not_data(place(slot.role, text), "another header", text)


def _not_data(place: str, what: str, label: str, advice: str = "Remove the row") -> ConfmatError:
    return ConfmatError(
        f"{place}this looks like {what}, and {shown(label.strip())} would become a class.",
        f"{advice}, or list the classes with {option('labels')}.",
    )


def _check_header(part: Delimited, own: Mapping[int, Seen], scored: Sequence[int], labels: set[str]) -> None:
    """`own` has the file's columns of labels by place, and `labels` has the labels of all the files."""
    for line, cells in part.header.titles:
        texts = [cells[place].strip() for place in own if len(cells) == len(part.names)]
        if any(texts) and labels.issuperset(filter(None, texts)) and part.request.header is not True:
            raise ConfmatError(
                f"{part.at(line)}: this looks like a row of data, but it stands above the header.",
                f"Move the header to the top or, if there is none, use {option('header', False)}.",
                f"If it is a title, use {option('header', True)}.",
            )
    if part.header.line and part.request.header is None and _header_could_be_data(part, own, scored, labels):
        raise ConfmatError(
            f"{part.at(part.header.line)}: {listing(part.names)} could be the header or a row of data.",
            f"If the file has no header, use {option('header', False)} and name the columns by number, from 1.",
            f"If this is its one header, use {option('header', True)}.",
        )


def _header_could_be_data(part: Delimited, own: Mapping[int, Seen], scored: Sequence[int], labels: set[str]) -> bool:
    names, score_names = ([part.names[place] for place in places] for places in (own, scored))
    if any(map(is_word, score_names)):
        return False  # a word above numbers is a name
    if not names:
        return any(type(typed(name)) is float for name in score_names)
    like_labels = [name in labels or (not is_word(name) and are_numbers(labels)) for name in names]
    repeats = part.left_out["repeats"]
    if any(naming.is_usual(name) or _ID_NAME.search(name) for name in part.names if name not in labels):
        return any(like_labels) and repeats > 0
    # Where few labels occur only once, a name that is no label is unlikely to be one more of them.
    rows = sum(next(iter(own.values())).values())
    once = sum(count == 1 for column in own.values() for count in column.values())
    new_label_is_likely = 20 * (once + 1) > rows
    if any(map(naming.is_usual, names)):
        return all(like_labels) and (len(names) > 1 or repeats > 0)
    return all(like_labels) or (any(like_labels) and (new_label_is_likely or repeats > 0)) or 2 * repeats > rows


def _check_ends(
    part: Delimited, own: Mapping[int, Seen], every: Sequence[Seen], ignored: Sequence[Any], files: int
) -> None:
    """Refuse a first or last row that is not data, if it would make a class."""
    rows_counted = sum(next(iter(own.values())).values())

    def is_new(cell: str) -> bool:
        """Whether the cell would be a class that no other row has."""
        rows = max(column.get(cell, 0) for column in every)
        return (
            0 < rows <= files
            and bool(cell.strip())
            and not is_no_number(cell.strip())
            and normal_form(cell) not in ignored
        )

    def labels_in(cells: Sequence[str]) -> dict[int, str]:
        return {place: cells[place] for place in own if place < len(cells)}

    def refuse(record: Record, what: str, advice: str = "Remove the row") -> None:
        cell = next(filter(is_new, labels_in(record[1]).values()))
        raise _not_data(f"{part.at(record[0])}: ", what, cell, advice)

    suspects = [
        record
        for record in (*part.header.sample[:1], *part.last_rows)
        if any(map(is_new, labels_in(record[1]).values()))
    ]
    if not suspects:
        return
    # Where most labels occur once, one more such label says nothing.
    labels = {label for column in every for label in column if isinstance(label, str)}
    telling = rows_counted > 3 and 2 * sum(map(is_new, labels)) <= len(labels) + 1
    for record in part.header.sample[:1]:
        first = labels_in(record[1])
        if telling and first and all(map(is_new, first.values())) and _is_units(first, own):
            refuse(record, "a header or a row of units" if part.is_numbered else "a row of units")
    for record in part.last_rows:
        cells = record[1]
        if record not in suspects:
            continue
        filled = [cell.strip() for cell in cells if cell.strip()]
        if _is_totals(cells, part, own, is_new) or (rows_counted > 20 and _is_sums(labels_in(cells), own)):
            refuse(record, "a row of totals")
        if len(cells) > 1 and filled == [cells[0].strip()] and re.search("[ :]", filled[0]) and telling:
            refuse(record, "a note below the table")
    if part.last_rows and not part.ends_whole and is_new(cut := part.last_rows[-1][1][-1]) and is_word(cut) and telling:
        column = own.get(len(part.names) - 1, {})
        elsewhere = sum(cut in other for other in every) > 1
        if not elsewhere and any(str(value).startswith(cut) and value != cut for value in column):
            refuse(part.last_rows[-1], "a row that was cut off", "Copy the file again, end its last line")


def _is_units(labels: dict[int, str], own: Mapping[int, Seen]) -> bool:
    """Whether each cell is the only one of its column that looks like a unit, or the only word among numbers."""

    def stands_out(place: int, cell: str) -> bool:
        units = [value for value in own[place] if isinstance(value, str) and _UNITS.fullmatch(value.strip())]
        words = [value for value in own[place] if is_word(normal_form(value)) and not is_no_number(value)]
        return [cell] in (units, words)

    return all(stands_out(place, cell) for place, cell in labels.items())


def _is_totals(cells: Sequence[str], part: Delimited, own: Mapping[int, Seen], is_new: Callable[[str], bool]) -> bool:
    if any(is_new(cell) and _TOTALS.fullmatch(cell.strip()) for cell in cells):
        return True
    first = cells[0].strip()
    named = bool(_TOTALS.fullmatch(first)) or first.lower() in _SUMMARIES
    return named and 0 not in own and sum(row[0].strip() == first for _, row in part.header.sample) <= 1


def _is_sums(labels: dict[int, str], own: Mapping[int, Seen]) -> bool:
    for place, cell in labels.items():
        numbers = {value: typed(normal_form(value)) for value in own[place]}
        total = sum(number * own[place][value] for value, number in numbers.items() if isinstance(number, int))
        if not isinstance(numbers.get(cell), int) or total != 2 * numbers[cell] or total < 4:
            return False
    return True
