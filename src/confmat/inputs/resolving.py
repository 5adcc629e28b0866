"""From values as they were given to labels and missing values. It works on distinct values, in this one place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.errors import ConfmatError, listing, nearest, plural
from confmat.inputs import checks, clusters
from confmat.inputs.masks import has_several_axes
from confmat.inputs.options import Options, declared_labels
from confmat.inputs.rows import Rows, cleaned
from confmat.labels import spelling
from confmat.labels.classes import Classes
from confmat.labels.identity import DROPPED, IGNORED, MISSING, Missing, Value
from confmat.messages import option
from confmat.tables.aligning import align, marks_as_missing, respelled
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, Counts, extracted_field
from confmat.tables.table import Schema, Table


def resolve(
    counts: Counts, rows: Rows, options: Options, order: Sequence[Value] | None = None, shape: tuple[int, ...] = ()
) -> Table:
    """`order` is that of an ordered categorical, and serves where no labels are declared. `shape` is the actuals'."""
    if rows.textual:
        options = options.as_text()
    rows.check(options)
    lacks_ids = clusters.lacks_ids(counts)
    if fields := counts.label_fields:
        columns = {field.name: counts.columns[field].used() for field in fields}
        checks.check_label_count(rows, {role: len(column.values) for role, column in columns.items()})
        # Marks such as NA wait until the table is aligned, unless something needs to know about them now.
        marks_wait = not (counts.scores or options.labels or lacks_ids) and options.missing == "unanswered"
        labels, extracted = as_labels(columns, rows, options, marks_wait)
        counts = counts.with_columns(dict(zip(fields, labels.values())))
        counts = counts.with_columns({extracted_field(model): column for model, column in extracted.items()})
    counts = _with_missing_policy(counts, options.missing)
    if lacks_ids:
        clusters.refuse_missing_ids(counts, rows)
    if options.labels is None and order:
        kept = cleaned(Coded(order, np.zeros(0, int)), "actual", rows.textual).values
        kept = [label for label in kept if label not in options.ignore and not isinstance(label, Missing)]
        options = replace(options, labels=declared_labels(kept) if kept else None)
    notes = (*rows.notes, *clusters.notes_on_ids(counts)) if rows.textual else rows.notes
    schema = Schema(
        options.labels, options.positive, case=options.case, textual=rows.textual, notes=notes, origin=rows.origin
    )
    if has_several_axes(shape) and not counts.clusters:
        schema = replace(schema, independent=False)
    return Table(counts, schema)


def as_labels(
    given: Mapping[str, Coded], rows: Rows, options: Options, marks_wait: bool = False
) -> tuple[Mapping[str, Coded], Mapping[str, Coded]]:
    """Each raw value as a label, or as missing. For a file, `options` are as text.

    The second mapping says which answers were extracted from text, for each model that has any.
    """
    spelled = {role: cleaned(column, role, rows.textual) for role, column in given.items()}
    if options.ignore:
        checks.check_ignore(options.ignore, spelled["actual"].values)
        ignored = {*options.ignore}
        spelled = {
            role: column.renamed(IGNORED if value in ignored else value for value in column.values)
            for role, column in spelled.items()
        }
    columns = marks_as_missing(spelled, spelled["actual"], options.labels) if rows.textual else spelled
    vocabulary = [*(column.values for column in columns.values()), options.labels or ()]
    are_codes = rows.textual and any(map(spelling.are_codes, vocabulary))
    extracted = {}
    for role in [role for role in columns if options.extract and role != "actual"]:
        answers, is_extracted = _with_extracted(columns[role], role, rows, options, are_codes)
        columns = {**columns, role: answers}
        if True in is_extracted.values:
            extracted[role] = is_extracted
    # Beside actuals of 0 and 1, fractions are scores however they are written.
    as_numbers = rows.textual and not (are_codes and float in map(type, checks.meanings_of(vocabulary[0], True)))
    if rows.textual and not as_numbers:
        checks.refuse_whole_codes([value for column in given.values() for value in column.values])
    meanings = {role: checks.meanings_of(column.values, as_numbers) for role, column in columns.items()}
    declared = checks.meanings_of(options.labels or (), as_numbers)
    checks.refuse_scores(meanings, rows, declared)
    checks.check_kinds({**meanings, "labels": declared}, rows)
    if options.labels is not None:
        columns = {role: within_declared(column, role, rows, options, are_codes) for role, column in columns.items()}
        return columns, extracted
    if rows.textual and not are_codes:
        checks.refuse_two_spellings(columns, rows)
    return spelled if marks_wait else columns, extracted


def _with_extracted(column: Coded, role: str, rows: Rows, options: Options, are_codes: bool) -> tuple[Coded, Coded]:
    """The answers with each text that is no label as the label that it names, and where that was done."""
    texts = [value for value in _undeclared(column, role, rows, options, are_codes) if isinstance(value, str)]
    named = dict(zip(texts, map(options.extractor.read, texts)))
    named |= {text: IGNORED for text, label in named.items() if label in options.ignore}
    is_extracted = (not isinstance(named.get(value, MISSING), Missing) for value in column.values)
    return column.renamed(named.get(value, value) for value in column.values), column.renamed(is_extracted)


def class_places(rows: Rows, options: Options, table: Table) -> tuple[Classes, dict[str, dict[Any, int]]]:
    """The classes of a table that was counted from these rows, and the class of each raw value that has one.

    The values take the same steps as in counting, so that the rows shown for a cell are those that it holds.
    """
    raw = {role: rows.columns[role].coded.used().values for role in ("actual", "predicted") if role in rows.columns}
    labels, _ = as_labels(
        {role: Coded(values, np.arange(len(values))) for role, values in raw.items()}, rows, options.as_text()
    )
    classes, label_of = align(table).classes, respelled(table)[1]
    return classes, {
        role: {value: classes.places.get(label_of(label), -1) for value, label in zip(raw[role], column.tolist())}
        for role, column in labels.items()
    }


def within_declared(column: Coded, role: str, rows: Rows, options: Options, are_codes: bool) -> Coded:
    """The column with each answer that is not among the declared labels as missing."""
    outside = {value: Missing("undeclared", value) for value in _undeclared(column, role, rows, options, are_codes)}
    if not outside:
        return column
    if role == "actual":
        first = next(iter(outside))
        raise ConfmatError(
            f"{rows.place(role, first)}{rows.title(role)} holds {listing(outside)}, "
            f"which {option('labels')} does not list.",
            nearest(first, options.labels or ()),
            f"Add it to {option('labels')}, or leave it out with {option('ignore')}.",
        )
    return column.renamed(outside.get(value, value) for value in column.values)


def _undeclared(column: Coded, role: str, rows: Rows, options: Options, are_codes: bool) -> list[Value]:
    assert options.labels is not None
    case = options.case if options.case or (rows.textual and role != "actual") else "keep"

    def key(label: Value) -> Any:
        if not rows.textual:
            return spelling.case_key(label, case)
        return spelling.match_key(label, case) if are_codes else spelling.case_key(spelling.typed(label), case)

    exact = set(options.labels)
    strays = [value for value in column.values if value not in exact and not isinstance(value, Missing)]
    declared = set(map(key, exact)) if strays else set()
    return [value for value in strays if key(value) not in declared]


def _is_missing(value: Any) -> bool:
    return isinstance(value, Missing)


def _has_missing(column: Coded) -> bool:
    return not isinstance(column.values, range) and Missing in set(map(type, column.values))


def _with_missing_policy(counts: Counts, missing: str) -> Counts:
    actual, answers = counts.actual, {model: counts.columns[model] for model in counts.models}
    if not any(map(_has_missing, (actual, *answers.values()))):
        return counts
    skipped = actual.where(_is_missing)
    unanswered = np.zeros(len(counts), bool)
    for column in answers.values():
        unanswered |= column.where(_is_missing) & ~skipped
    if missing == "error":
        lost = actual.where(lambda value: _is_missing(value) and value != IGNORED)
        for rows, lack in ((lost, "no actual or no score"), (unanswered, "no answer among the labels")):
            if count := int(counts.weights.rows[rows].sum()):
                raise ConfmatError(
                    f"Found {plural(count, 'row')} with {lack}, and {option('missing', missing)} forbids that.",
                    f"Fill them in, or use {option('missing', 'drop')}.",
                )
    if missing == "drop" and unanswered.any():
        counts = counts.with_columns({ACTUAL: actual.replacing(unanswered, DROPPED)})
        skipped |= unanswered
    if not skipped.any():
        return counts
    # What was predicted for a skipped row must not become a class.
    counts = counts.with_columns({model: column.replacing(skipped, MISSING) for model, column in answers.items()})
    return replace(counts, tags=counts.tags.keeping(~skipped[counts.tags.row])) if counts.tags else counts
