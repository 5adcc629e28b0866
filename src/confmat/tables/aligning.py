"""From a stored table to a grid: types, letter case, order, padding and the positive class."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from confmat.errors import shown
from confmat.labels import spelling
from confmat.labels.classes import arrange
from confmat.labels.identity import MISSING, Label, Missing, check_one_kind, in_order
from confmat.messages import Doubt, option
from confmat.tables.counts import Coded
from confmat.tables.grid import Grid
from confmat.tables.table import TAGGED, Table
from confmat.tables.tags import ACTUAL


def read(table: Table) -> Grid:
    from_file = table.schema.textual
    table, _ = resolved(table)
    cells, schema = table.cells, table.schema
    vocabulary = _vocabulary(table)
    check_one_kind({**vocabulary, "labels": schema.order or ()})
    seen = [label for labels in vocabulary.values() for label in labels]
    if cells.tags:
        classes = arrange(seen, schema.order, None, infer_positive=False)
        moved = [classes.places[tag] for tag in cells.tags.names]
        cells = replace(cells, tags=cells.tags.recoded(classes.labels, moved))
    else:
        classes = arrange(seen, schema.order, schema.positive, schema.infer_positive)
    places = {TAGGED: 0} if cells.tags else classes.places
    aligned = {role: _aligned(cells.columns[role], places) for role in ("actual", *table.answers)}
    if "group" in cells.columns:
        keys = in_order(cells.columns["group"].values)
        aligned["group"] = _aligned(cells.columns["group"], dict(zip(keys, range(len(keys)))))
    table = Table(table.kind, cells.with_columns(**aligned), schema)
    if from_file:
        table = _noting_marks(_noting_slips(table, classes.labels, "labels"), classes.labels)
    return Grid(table, classes)


def resolved(table: Table) -> tuple[Table, Callable[[Label], Label]]:
    """The table with each spelling as the label that it stands for, and the function that does that to one."""
    from_file = table.schema.textual
    meanings: Mapping[Label, Label] = {}
    folds: Mapping[Label, Label] = {}
    if from_file:
        table, meanings = _interpreted(_with_marks_missing(table))
    if table.schema.case == "fold" or (from_file and table.schema.case is None):
        table, folds = _folded(table)

    def label_of(spelled: Label) -> Label:
        meaning = meanings.get(spelled, spelled)
        return folds.get(meaning, meaning)

    return table, label_of


def marks_as_missing(columns: Mapping[str, Coded], declared: Sequence[Label] | None) -> Mapping[str, Coded]:
    """A file's columns of labels with NA and its kin as missing, if the classes are numbers."""
    classes = declared or [text for text in columns["actual"].values if not isinstance(text, Missing)]
    marks = {text for column in columns.values() for text in column.values if spelling.is_no_number(text)}
    marks -= {*(declared or ())}
    if marks.issuperset(classes):  # the actuals do not tell, so the predictions must
        classes = [text for column in columns.values() for text in column.values]
    if not marks or not spelling.are_numbers(classes):
        return columns
    return {
        role: column.renamed(MISSING if text in marks else text for text in column.values)
        for role, column in columns.items()
    }


def _with_marks_missing(table: Table) -> Table:
    """Whether NA is a class depends on all the rows, so it is settled here, after any merging."""
    columns = {role: table.cells.columns[role] for role in table.label_roles}
    if not columns or (marked := marks_as_missing(columns, table.schema.order)) is columns:
        return table
    cells = table.cells.with_columns(**marked)
    skipped = marked["actual"].where(lambda label: isinstance(label, Missing))
    answers = {role: marked[role].replacing(skipped, MISSING) for role in table.answers}
    return replace(table, cells=cells.with_columns(**answers).collapsed())


def _vocabulary(table: Table) -> dict[str, Any]:
    tags = {"the tags": table.cells.tags.names} if table.cells.tags else {}
    columns = {role: table.cells.columns[role].values for role in table.label_roles}
    return {**tags, **columns, "the score columns": table.schema.score_labels}


def _aligned(column: Coded, places: Mapping[Any, int]) -> Coded:
    moved = list(map(places.get, column.values))
    gaps = []
    if None in moved:
        gaps = in_order(value for value, place in zip(column.values, moved) if place is None)
        after = {gap: len(places) + offset for offset, gap in enumerate(gaps)}
        moved = [after[value] if place is None else place for value, place in zip(column.values, moved)]
    return column.recoded([*places, *gaps], moved)  # type: ignore[arg-type]


def renamed(table: Table, names: Mapping[Label, Label]) -> Table:
    """The table with some labels under new names. Classes that share a name become one."""
    cells, schema = table.cells, table.schema

    def each(labels: Any) -> list[Label]:
        return [names.get(label, label) for label in labels]

    columns = {role: cells.columns[role].renamed(each(cells.columns[role].values)) for role in table.label_roles}
    joined = any(len(column.values) < len(cells.columns[role].values) for role, column in columns.items())
    cells = replace(cells.with_columns(**columns), tags=cells.tags and cells.tags.renamed(each(cells.tags.names)))
    schema = replace(
        schema,
        order=schema.order and tuple(dict.fromkeys(each(schema.order))),
        positive=names.get(schema.positive, schema.positive),
        score_labels=tuple(each(schema.score_labels)),
    )
    return Table(table.kind, cells.collapsed() if joined and cells.scores is None else cells, schema)


def _interpreted(table: Table) -> tuple[Table, Mapping[Label, Label]]:
    schema = table.schema
    meanings = spelling.interpret(*_vocabulary(table).values(), schema.order or (), [schema.positive])
    table = renamed(table, meanings)
    table = replace(table, schema=replace(table.schema, textual=False))
    return _with_interpreted_groups(table) if schema.by else table, meanings


def _with_interpreted_groups(table: Table) -> Table:
    """Each column of a key is read by itself. Spellings that differ only in letter case are one group."""
    groups, several = table.cells.columns["group"], len(table.schema.by) > 1
    rows = list(table.cells.rows_by_value("group").values())
    columns = []
    for texts in zip(*(key if several else (key,) for key in groups.values)):
        sizes: Counter[Any] = Counter()
        for text, count in zip(texts, rows):
            sizes[text] += count
        folded = {} if table.schema.case == "keep" else spelling.commonest_spellings(sizes, table.schema.case)
        spellings = {folded.get(text, text) for text in texts}
        marks = set(filter(spelling.is_no_number, spellings))
        marks = marks if spelling.are_numbers(spellings) and spellings - marks - {None} else set()
        meaning = spelling.interpret(spellings - marks) | dict.fromkeys(marks)
        columns.append([meaning.get(text, text) for text in map(folded.get, texts, texts)])
        table = _noting_slips(_noting_folds(table, folded), columns[-1], "groups")
    cells = table.cells.with_columns(group=groups.renamed(key if several else key[0] for key in zip(*columns)))
    joined = len(cells.columns["group"].values) < len(groups.values)
    return replace(table, cells=cells.collapsed() if joined else cells)


def _noting_folds(table: Table, names: Mapping[Label, Label]) -> Table:
    pairs = [f"{shown(label)} as {shown(names[label])}" for label in in_order(names)]
    more = f" and {len(pairs) - 5:,} more" if len(pairs) > 5 else ""
    return table.noting(f"Ignoring letter case, took {', '.join(pairs[:5])}{more}.") if pairs else table


def _noting_slips(table: Table, labels: Iterable[Label], what: str) -> Table:
    if table.schema.case == "keep" or not (slips := spelling.likely_slips(in_order(set(labels)))):
        return table
    pairs = "; ".join(f"{shown(one)} and {shown(other)}" for one, other in slips[:5])
    return table.noting(Doubt(f"These {what} look like slips of one another, but are counted apart: {pairs}."))


def _noting_marks(table: Table, labels: Iterable[Label]) -> Table:
    marks = list(filter(spelling.is_no_number, labels))
    if not marks or table.schema.order:
        return table
    advice = f"If it stands for a missing value, use {option('ignore', marks[0])}."
    return table.noting(Doubt(f"Among labels that are words, {shown(marks[0])} is a class.", advice))


def _folded(table: Table) -> tuple[Table, Mapping[Label, Label]]:
    cells, schema = table.cells, table.schema
    actual = cells.tags.occurrences(ACTUAL) if cells.tags else cells.rows_by_value("actual")
    others = [label for labels in _vocabulary(table).values() for label in labels]
    names = spelling.fold_case(schema.order or (), actual, [*others, schema.positive], schema.case)
    if not names:
        return table, names
    return _noting_folds(renamed(table, names), {label: names[label] for label in names.keys() & others}), names
