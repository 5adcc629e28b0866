"""From values as they were given to labels and gaps. It works on distinct values, in this one place."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.counting.columns import scores_not_labels
from confmat.counting.options import Options, declared_labels
from confmat.counting.rows import Rows, cleaned
from confmat.errors import ConfmatError, listing, nearest, plural, shown
from confmat.labels import spelling
from confmat.labels.classes import Classes
from confmat.labels.identity import DROPPED, IGNORED, MISSING, Gap, Label, check_one_kind
from confmat.messages import option
from confmat.tables.cells import Cells, Coded
from confmat.tables.grid import Grid
from confmat.tables.reading import marks_as_missing, read, resolved
from confmat.tables.table import ANSWERS, Kind, Schema, Table

MOST_LABELS = 1_000_000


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
        check_label_count(rows, {role: len(column.values) for role, column in columns.items()})
        # Marks such as NA wait until the table is read, unless something needs to know about them now.
        marks_wait = cells.scores is None and options.labels is None and options.missing == "unanswered"
        cells = cells.with_columns(**as_labels(columns, rows, options, marks_wait))
    cells = _account_for_gaps(cells, roles[1:], options.missing)
    if options.labels is None and order:
        kept = cleaned(Coded(order, np.zeros(0, int)), "actual", rows.textual).values
        kept = [label for label in kept if label not in options.ignore and not isinstance(label, Gap)]
        options = replace(options, labels=declared_labels(kept) if kept else None)
    schema = Schema(options.labels, options.positive, case=options.case, textual=rows.textual, by=by, notes=rows.notes)
    return Table(kind, cells, schema)


def no_row_scored(grid: Grid) -> ConfmatError:
    reasons = {gap.reason for gap in grid.gaps("actual")}
    notes = [note for note in grid.notes if note not in grid.table.schema.notes]
    ignored = f"{option('ignore')} skips rows." if "ignored" in reasons else ""
    return ConfmatError("No row is left to score.", *notes, ignored)


def is_all_marks(table: Table) -> bool:
    """Whether the actuals hold NA or its kin. That may yet be a class, once the table is merged with others."""
    return any(map(spelling.is_no_number, table.cells.columns["actual"].values))


def check_label_count(rows: Rows, distinct: Mapping[str, int]) -> None:
    for role, count in distinct.items():
        if count > MOST_LABELS:
            raise ConfmatError(
                f"{rows.title(role)} has {count:,} different values, past the limit of {MOST_LABELS:,} labels. "
                "Is it an id column?"
            )


def refuse_ids(cells: Cells, rows: Rows, all_rows: bool = True) -> None:
    """Beside a column of few values, one of many holds ids if each row has its own, or if none is shared."""
    groups = len(cells.columns["group"].values) if all_rows and "group" in cells.columns else 0
    if groups >= max(1000, 0.95 * cells.mass.rows.sum()):
        raise ConfmatError(f"{rows.title('by')} puts nearly every row in a group of its own. Is it an id or a score?")
    labels = {role: column for role, column in cells.columns.items() if role != "group"}
    sizes = {role: len(column.values) for role, column in labels.items()}
    most, fewest = max(sizes, key=sizes.__getitem__), min(sizes.values())
    if sizes[most] < max(50, 4 * fewest):
        return
    values = labels[most].values
    each_its_own = sizes[most] >= max(200, 0.95 * int(cells.mass.rows.sum()))
    if not each_its_own and (not all_rows or _shares_a_label(labels, most)):
        return
    _refuse_scores({"actual": [], most: _meanings(values[:200], rows.textual)}, rows, ())
    raise ConfmatError(
        f"{rows.title(most)} has {sizes[most]:,} different values ({listing(values[:3])} and so on), so it "
        "looks like an id or free text, not labels.",
        f"Name the column of labels, or list the classes in {option('labels')}.",
    )


def _shares_a_label(columns: Mapping[str, Coded], role: str) -> bool:
    def loosely(value: Any) -> Any:
        return spelling.case_key(spelling.typed(spelling.tidy(value)), "fold") if isinstance(value, str) else value

    others = {loosely(value) for other, column in columns.items() if other != role for value in column.values}
    return not others.isdisjoint(map(loosely, columns[role].values))


def as_labels(
    given: Mapping[str, Coded], rows: Rows, options: Options, marks_wait: bool = False
) -> Mapping[str, Coded]:
    """Each raw value as a label or a gap. For a file, `options` are as text."""
    spelled = {role: cleaned(column, role, rows.textual) for role, column in given.items()}
    if options.ignore:
        _check_ignore(options.ignore, spelled["actual"].values)
        ignored = {*options.ignore}
        spelled = {
            role: column.renamed(IGNORED if value in ignored else value for value in column.values)
            for role, column in spelled.items()
        }
    columns = marks_as_missing(spelled, options.labels) if rows.textual else spelled
    vocabulary = [*(column.values for column in columns.values()), options.labels or ()]
    are_codes = rows.textual and any(map(spelling.are_codes, vocabulary))
    # Beside actuals of 0 and 1, fractions are scores however they are written.
    as_numbers = rows.textual and not (are_codes and float in map(type, _meanings(vocabulary[0], True)))
    if rows.textual and not as_numbers:
        _refuse_whole_codes([value for column in given.values() for value in column.values])
    meanings = {role: _meanings(column.values, as_numbers) for role, column in columns.items()}
    declared = _meanings(options.labels or (), as_numbers)
    _refuse_scores(meanings, rows, declared)
    _check_kinds({**meanings, "labels": declared}, rows)
    if options.labels is not None:
        return {role: within_declared(column, role, rows, options, are_codes) for role, column in columns.items()}
    if rows.textual and not are_codes:
        _refuse_two_spellings(columns, rows)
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


def _refuse_whole_codes(raw: Collection[Any]) -> None:
    """250 and 250.0 are always one label. Among codes, 250.00 beside them may well have been meant as another."""
    texts = {value.strip() for value in raw if isinstance(value, str)}
    for text in sorted(texts):
        if (whole := re.fullmatch(r"([0-9]+)\.00+", text)) and (twins := texts & {whole[1], f"{whole[1]}.0"}):
            raise ConfmatError(
                f"{shown(text)} and {shown(min(twins))} would be one label, but the other labels look like codes.",
                "If they are one class, write them alike. If they are two, put a letter before each code.",
            )


def _refuse_two_spellings(columns: Mapping[str, Coded], rows: Rows) -> None:
    """250.1 on one side and 250.10 on the other may be two codes, or one number from two programs."""
    texts = {text for column in columns.values() for text in column.values}
    if not any(map(spelling.is_padded, texts)) or not spelling.are_numbers(texts):
        return
    first: dict[Label, str] = {}
    for text in sorted(text for text in texts if isinstance(text, str)):
        twin = first.setdefault(spelling.typed(text), text)
        if twin != text and (spelling.is_padded(text) or spelling.is_padded(twin)):
            raise ConfmatError(
                f"One column has {shown(twin)} and another {shown(text)}, which could be one number or two codes.",
                f"List the classes in {option('labels')}: with one of these if they are one class, or both if two.",
            )


def _meanings(values: Sequence[Label], textual: bool) -> Sequence[Label]:
    return list(map(spelling.typed, values)) if textual else values


def _check_ignore(ignore: Sequence[Label], actual: Sequence[Label]) -> None:
    """ignore="255" among integers would quietly ignore nothing."""
    for value in ignore:
        twin = spelling.typed(value) if isinstance(value, str) else str(value)
        if twin != value and twin in actual:
            check_one_kind({"actual": [twin], "ignore": [value]})


def _check_kinds(meanings: Mapping[str, Sequence[Label]], rows: Rows) -> None:
    if rows.textual:
        # In a file, words may stand among numbers. Only columns with no kind in common cannot match.
        kinds = {
            role: {isinstance(value, str) for value in values if not isinstance(value, Gap)}
            for role, values in meanings.items()
        }
        meanings = {role: values for role, values in meanings.items() if len(kinds[role]) == 1}
        if len(kinds["actual"]) > 1 or len(kinds["labels"]) > 1:
            return
    check_one_kind({rows.title(role): values for role, values in meanings.items()})


def _refuse_scores(meanings: Mapping[str, Sequence[Label]], rows: Rows, declared: Collection[Label]) -> None:
    """Fractions are labels only if they are declared, or if both sides use the same ones."""
    fractions = {
        role: {value for value in values if type(value) is float}.difference(declared)
        for role, values in meanings.items()
        if not isinstance(values, range)
    }
    actual = fractions.pop("actual", set())
    for role, found in fractions.items():
        words = sum(isinstance(value, str) for value in meanings[role]) if found else 0
        if len(strays := found - actual) > words:  # among words, a stray number is one more wrong answer
            raise scores_not_labels(rows.title(role), next(value for value in meanings[role] if value in strays))
    worded = any(isinstance(value, str) for value in meanings["actual"]) if actual else False
    if actual and not worded and not any(fractions.values()):
        raise scores_not_labels(rows.title("actual"), next(value for value in meanings["actual"] if value in actual))


def within_declared(column: Coded, role: str, rows: Rows, options: Options, are_codes: bool) -> Coded:
    """The column with a gap for each answer that is not among the declared labels."""
    assert options.labels is not None
    case = options.case if options.case or (rows.textual and role != "actual") else "keep"

    def key(label: Label) -> Any:
        if not rows.textual:
            return spelling.case_key(label, case)
        return spelling.match_key(label, case) if are_codes else spelling.case_key(spelling.typed(label), case)

    exact = set(options.labels)
    strays = [value for value in column.values if value not in exact and not isinstance(value, Gap)]
    if not strays:
        return column
    declared = set(map(key, exact))
    outside = {value: Gap("undeclared", value) for value in strays if key(value) not in declared}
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
    return isinstance(value, Gap)


def _has_gaps(column: Coded) -> bool:
    return not isinstance(column.values, range) and Gap in set(map(type, column.values))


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
