"""From values as they were given to labels and gaps. It works on distinct values, in this one place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.errors import ConfmatError, listing, nearest, plural
from confmat.inputs import checks
from confmat.inputs.options import Options, declared_labels
from confmat.inputs.rows import Rows, cleaned
from confmat.labels import spelling
from confmat.labels.classes import Classes
from confmat.labels.identity import DROPPED, IGNORED, MISSING, Label, Missing
from confmat.messages import option
from confmat.tables.aligning import marks_as_missing, read, resolved
from confmat.tables.counts import Cells, Coded
from confmat.tables.table import ANSWERS, Kind, Schema, Table


def settle(
    kind: Kind, cells: Cells, rows: Rows, options: Options, by: tuple[str, ...], order: Sequence[Label] | None = None
) -> Table:
    """`order` is that of an ordered categorical, and serves where no labels are declared."""
    if rows.textual:
        options = options.as_text()
    rows.check(options)
    roles = [role for role in ("actual", *ANSWERS) if role in cells.columns]
    if not cells.tags:
        columns = {role: cells.columns[role].used() for role in roles}
        checks.check_label_count(rows, {role: len(column.values) for role, column in columns.items()})
        # Marks such as NA wait until the table is read, unless something needs to know about them now.
        marks_wait = cells.scores is None and options.labels is None and options.missing == "unanswered"
        cells = cells.with_columns(**as_labels(columns, rows, options, marks_wait))
    cells = _account_for_gaps(cells, roles[1:], options.missing)
    if options.labels is None and order:
        kept = cleaned(Coded(order, np.zeros(0, int)), "actual", rows.textual).values
        kept = [label for label in kept if label not in options.ignore and not isinstance(label, Missing)]
        options = replace(options, labels=declared_labels(kept) if kept else None)
    schema = Schema(options.labels, options.positive, case=options.case, textual=rows.textual, by=by, notes=rows.notes)
    return Table(kind, cells, schema)


def as_labels(
    given: Mapping[str, Coded], rows: Rows, options: Options, marks_wait: bool = False
) -> Mapping[str, Coded]:
    """Each raw value as a label or a gap. For a file, `options` are as text."""
    spelled = {role: cleaned(column, role, rows.textual) for role, column in given.items()}
    if options.ignore:
        checks.check_ignore(options.ignore, spelled["actual"].values)
        ignored = {*options.ignore}
        spelled = {
            role: column.renamed(IGNORED if value in ignored else value for value in column.values)
            for role, column in spelled.items()
        }
    columns = marks_as_missing(spelled, options.labels) if rows.textual else spelled
    vocabulary = [*(column.values for column in columns.values()), options.labels or ()]
    are_codes = rows.textual and any(map(spelling.are_codes, vocabulary))
    # Beside actuals of 0 and 1, fractions are scores however they are written.
    as_numbers = rows.textual and not (are_codes and float in map(type, checks.meanings_of(vocabulary[0], True)))
    if rows.textual and not as_numbers:
        checks.refuse_whole_codes([value for column in given.values() for value in column.values])
    meanings = {role: checks.meanings_of(column.values, as_numbers) for role, column in columns.items()}
    declared = checks.meanings_of(options.labels or (), as_numbers)
    checks.refuse_scores(meanings, rows, declared)
    checks.check_kinds({**meanings, "labels": declared}, rows)
    if options.labels is not None:
        return {role: within_declared(column, role, rows, options, are_codes) for role, column in columns.items()}
    if rows.textual and not are_codes:
        checks.refuse_two_spellings(columns, rows)
    return spelled if marks_wait else columns


def class_places(rows: Rows, options: Options, table: Table) -> tuple[Classes, dict[str, dict[Any, int]]]:
    """The classes of a table that was counted from these rows, and the class of each raw value that has one.

    The values take the same steps as in counting, so that the rows shown for a cell are those that it holds.
    """
    raw = {role: rows.columns[role].coded.used().values for role in ("actual", "predicted") if role in rows.columns}
    settled = as_labels(
        {role: Coded(values, np.arange(len(values))) for role, values in raw.items()}, rows, options.as_text()
    )
    classes, label_of = read(table).classes, resolved(table)[1]
    return classes, {
        role: {value: classes.places.get(label_of(label), -1) for value, label in zip(raw[role], column.tolist())}
        for role, column in settled.items()
    }


def within_declared(column: Coded, role: str, rows: Rows, options: Options, are_codes: bool) -> Coded:
    """The column with a gap for each answer that is not among the declared labels."""
    assert options.labels is not None
    case = options.case if options.case or (rows.textual and role != "actual") else "keep"

    def key(label: Label) -> Any:
        if not rows.textual:
            return spelling.case_key(label, case)
        return spelling.match_key(label, case) if are_codes else spelling.case_key(spelling.typed(label), case)

    exact = set(options.labels)
    strays = [value for value in column.values if value not in exact and not isinstance(value, Missing)]
    if not strays:
        return column
    declared = set(map(key, exact))
    outside = {value: Missing("undeclared", value) for value in strays if key(value) not in declared}
    if outside and role == "actual":
        first = next(iter(outside))
        raise ConfmatError(
            f"{rows.place(role, first)}{rows.title(role)} holds {listing(outside)}, "
            f"which {option('labels')} does not list.",
            nearest(first, options.labels),
            f"Add it to {option('labels')}, or leave it out with {option('ignore')}.",
        )
    return column.renamed(outside.get(value, value) for value in column.values)


def _is_gap(value: Any) -> bool:
    return isinstance(value, Missing)


def _has_gaps(column: Coded) -> bool:
    return not isinstance(column.values, range) and Missing in set(map(type, column.values))


def _account_for_gaps(cells: Cells, answers: Sequence[str], missing: str) -> Cells:
    if not any(_has_gaps(cells.columns[role]) for role in ("actual", *answers)):
        return cells
    actual = cells.columns["actual"]
    skipped = actual.where(_is_gap)
    unanswered = np.zeros(len(cells), bool)
    for role in answers:
        unanswered |= cells.columns[role].where(_is_gap) & ~skipped
    if missing == "error":
        lost = actual.where(lambda value: _is_gap(value) and value != IGNORED)
        for rows, lack in ((lost, "no actual or no score"), (unanswered, "no answer among the labels")):
            if count := int(cells.mass.rows[rows].sum()):
                raise ConfmatError(
                    f"Found {plural(count, 'row')} with {lack}, and {option('missing', missing)} forbids that.",
                    f"Fill them in, or use {option('missing', 'drop')}.",
                )
    if missing == "drop" and unanswered.any():
        cells = cells.with_columns(actual=actual.replacing(unanswered, DROPPED))
        skipped |= unanswered
    if not skipped.any():
        return cells
    # What was predicted for a skipped row must not become a class.
    cells = cells.with_columns(**{role: cells.columns[role].replacing(skipped, MISSING) for role in answers})
    return replace(cells, tags=cells.tags.keeping(~skipped[cells.tags.row])) if cells.tags else cells
