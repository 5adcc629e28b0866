"""From a table to its grid: types, letter case, order, padding and the positive class."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from confmat.errors import shown
from confmat.labels import spelling
from confmat.labels.classes import arrange
from confmat.labels.identity import MISSING, Missing, Value, check_one_kind, in_order
from confmat.labels.ids import id_order
from confmat.messages import Doubt, option
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, TAGGED, Field
from confmat.tables.grid import Grid
from confmat.tables.table import Table
from confmat.tables.tags import IN_ACTUAL

Key = TypeVar("Key")


def align(table: Table) -> Grid:
    """These depend on all the rows, so a table keeps them open until now, and merged parts equal the whole."""
    if isinstance(table, Grid):
        return table
    from_file = table.schema.textual
    table, _ = respelled(table)
    counts, schema = table.counts, table.schema
    vocabulary = _vocabulary(table)
    check_one_kind({**vocabulary, "labels": schema.order or ()})
    seen = [label for labels in vocabulary.values() for label in labels]
    if counts.tags:
        classes = arrange(seen, schema.order, None, infer_positive=False)
        moved = [classes.places[tag] for tag in counts.tags.names]
        counts = replace(counts, tags=counts.tags.recoded(classes.labels, moved))
    else:
        classes = arrange(seen, schema.order, schema.positive, schema.infer_positive)
    places = {TAGGED: 0} if counts.tags else classes.places
    columns = {field: _recoded(counts.columns[field], places) for field in (ACTUAL, *counts.models)}
    for field in counts.by:
        keys = in_order(counts.columns[field].values)
        columns[field] = _recoded(counts.columns[field], dict(zip(keys, range(len(keys)))))
    for field in counts.clusters:
        columns[field] = _with_sorted_ids(counts.columns[field])
    if from_file:
        schema = _noting_marks(_noting_slips(table, classes.labels, "labels"), classes.labels).schema
    return Grid(counts.with_columns(columns), schema, classes)


def respelled(table: Table) -> tuple[Table, Callable[[Value], Value]]:
    """The table with each spelling as the label that it stands for, and the function that does that to one."""
    from_file = table.schema.textual
    meanings: Mapping[Value, Value] = {}
    folds: Mapping[Value, Value] = {}
    if from_file:
        table, meanings = _interpreted(_with_marks_missing(table))
    if table.schema.case == "fold" or (from_file and table.schema.case is None):
        table, folds = _folded(table)

    def label_of(spelled: Value) -> Value:
        meaning = meanings.get(spelled, spelled)
        return folds.get(meaning, meaning)

    return table, label_of


def marks_as_missing(
    columns: Mapping[Key, Coded], actual: Coded, declared: Sequence[Value] | None
) -> Mapping[Key, Coded]:
    """A file's columns of labels with NA and its kin as missing, if the classes are numbers."""
    classes = declared or [text for text in actual.values if not isinstance(text, Missing)]
    marks = {text for column in columns.values() for text in column.values if spelling.is_no_number(text)}
    marks -= {*(declared or ())}
    if marks.issuperset(classes):  # the actuals do not tell, so the predictions must
        classes = [text for column in columns.values() for text in column.values]
    if not marks or not spelling.are_numbers(classes):
        return columns
    return {
        key: column.renamed(MISSING if text in marks else text for text in column.values)
        for key, column in columns.items()
    }


def _with_marks_missing(table: Table) -> Table:
    counts = table.counts
    columns = {field: counts.columns[field] for field in counts.label_fields}
    if not columns or (marked := marks_as_missing(columns, counts.actual, table.schema.order)) is columns:
        return table
    skipped = marked[ACTUAL].where(lambda label: isinstance(label, Missing))
    answers = {model: marked[model].replacing(skipped, MISSING) for model in counts.models}
    return Table(counts.with_columns({**marked, **answers}).collapsed(), table.schema)


def _vocabulary(table: Table) -> dict[str, Sequence[Value]]:
    counts = table.counts
    found = {counts.title_of(field): counts.columns[field].values for field in counts.label_fields}
    if counts.tags:
        found["the tags"] = counts.tags.names
    if counts.scores:
        found["the score columns"] = counts.scores.labels
    return found


def _recoded(column: Coded, places: Mapping[Any, int]) -> Coded:
    """The column over the values that have a place, and then any others."""
    moved: list[Any] = list(map(places.get, column.values))
    others = []
    if None in moved:
        others = in_order(value for value, place in zip(column.values, moved) if place is None)
        after = {value: len(places) + offset for offset, value in enumerate(others)}
        moved = [after[value] if place is None else place for value, place in zip(column.values, moved)]
    return column.recoded([*places, *others], moved)


def _with_sorted_ids(column: Coded) -> Coded:
    """So that the clusters have one order, however the rows came or the tables were merged."""
    ids = list(column.values)
    order = id_order(ids)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return column.recoded(list(map(ids.__getitem__, order.tolist())), places)


def renamed(table: Table, names: Mapping[Value, Value]) -> Table:
    """The table with some labels under new names. Classes that share a name become one."""
    counts, schema = table.counts, table.schema

    def each(labels: Iterable[Value]) -> list[Value]:
        return [names.get(label, label) for label in labels]

    old = {field: counts.columns[field] for field in counts.label_fields}
    counts = counts.with_columns({field: column.renamed(each(column.values)) for field, column in old.items()})
    if counts.tags:
        counts = replace(counts, tags=counts.tags.renamed(each(counts.tags.names)))
    if counts.scores:
        counts = replace(counts, scores=replace(counts.scores, labels=tuple(each(counts.scores.labels))))
    elif any(len(counts.columns[field].values) < len(column.values) for field, column in old.items()):
        counts = counts.collapsed()
    order = schema.order and tuple(dict.fromkeys(each(schema.order)))
    return Table(counts, replace(schema, order=order, positive=names.get(schema.positive, schema.positive)))


def _interpreted(table: Table) -> tuple[Table, Mapping[Value, Value]]:
    schema = table.schema
    meanings = spelling.interpret(*_vocabulary(table).values(), schema.order or (), [schema.positive])
    table = renamed(Table(table.counts, replace(schema, textual=False)), meanings)
    for field in table.counts.by:
        table = _with_interpreted_key(table, field)
    return table, meanings


def spelled_keys(table: Table, field: Field) -> tuple[dict[Value, Value], Mapping[Value, Value]]:
    """The group that each text of a file's column stands for, and the spellings that differ only in letter case."""
    column, case = table.counts.columns[field], table.schema.case
    folded = {} if case == "keep" else spelling.commonest_spellings(table.counts.rows_by_value(field), case)
    spellings = [folded.get(text, text) for text in column.values]
    marks = set(filter(spelling.is_no_number, spellings))
    if not spelling.are_numbers(spellings) or not {*spellings} - marks - {None}:
        marks = set()  # among words, or alone, NA is a group
    meanings = spelling.interpret({*spellings} - marks) | dict.fromkeys(marks)
    return {given: meanings.get(text, text) for given, text in zip(column.values, spellings)}, folded


def _with_interpreted_key(table: Table, field: Field) -> Table:
    column, (meanings, folded) = table.counts.columns[field], spelled_keys(table, field)
    keys = column.renamed(map(meanings.__getitem__, column.values))
    counts = table.counts.with_columns({field: keys})
    table = _noting_slips(_noting_folds(table, folded), keys.values, "groups")
    return Table(counts.collapsed() if len(keys.values) < len(column.values) else counts, table.schema)


def _noting_folds(table: Table, names: Mapping[Value, Value]) -> Table:
    pairs = [f"{shown(label)} as {shown(names[label])}" for label in in_order(names)]
    more = f" and {len(pairs) - 5:,} more" if len(pairs) > 5 else ""
    return table.noting(f"Ignoring letter case, took {', '.join(pairs[:5])}{more}.") if pairs else table


def _noting_slips(table: Table, labels: Iterable[Value], what: str) -> Table:
    if table.schema.case == "keep" or not (slips := spelling.likely_slips(in_order(set(labels)))):
        return table
    pairs = "; ".join(f"{shown(one)} and {shown(other)}" for one, other in slips[:5])
    return table.noting(Doubt(f"These {what} look like slips of one another, but are counted apart: {pairs}."))


def _noting_marks(table: Table, labels: Iterable[Value]) -> Table:
    marks = list(filter(spelling.is_no_number, labels))
    if not marks or table.schema.order:
        return table
    advice = f"If it stands for a missing value, use {option('ignore', marks[0])}."
    return table.noting(Doubt(f"Among labels that are words, {shown(marks[0])} is a class.", advice))


def _folded(table: Table) -> tuple[Table, Mapping[Value, Value]]:
    counts, schema = table.counts, table.schema
    actual = counts.tags.occurrences(IN_ACTUAL) if counts.tags else counts.rows_by_value(ACTUAL)
    others = [label for labels in _vocabulary(table).values() for label in labels]
    names = spelling.fold_case(schema.order or (), actual, [*others, schema.positive], schema.case)
    if not names:
        return table, names
    return _noting_folds(renamed(table, names), {label: names[label] for label in names.keys() & others}), names
