"""Refusing columns that are not labels, or whose labels could be read in two ways."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from confmat.errors import ConfmatError, listing, shown
from confmat.inputs.columns import scores_not_labels
from confmat.inputs.rows import Rows
from confmat.labels import spelling
from confmat.labels.identity import Missing, Value, canonical, check_one_kind
from confmat.messages import option
from confmat.tables.coded import Coded
from confmat.tables.counts import Counts
from confmat.tables.grid import Grid
from confmat.tables.table import Table

MOST_LABELS = 1_000_000


def no_row_scored(grid: Grid) -> ConfmatError:
    reasons = {cause.reason for cause in grid.skipped}
    notes = [note for note in grid.notes if note not in grid.schema.notes]
    ignored = f"{option('ignore')} skips rows." if "ignored" in reasons else ""
    return ConfmatError("No row is left to score.", *notes, ignored)


def is_all_marks(table: Table) -> bool:
    """Whether the actuals hold NA or its kin. That may yet be a class, once the table is merged with others."""
    return any(map(spelling.is_no_number, table.counts.actual.values))


def check_label_count(rows: Rows, distinct: Mapping[str, int]) -> None:
    for role, count in distinct.items():
        if count > MOST_LABELS:
            raise ConfmatError(
                f"{rows.title(role)} has {count:,} different values, past the limit of {MOST_LABELS:,} labels. "
                "Is it an id column?"
            )


def refuse_ids(counts: Counts, rows: Rows, all_rows: bool = True) -> None:
    """Beside a column of few values, one of many holds ids if each row has its own, or if none is shared."""
    groups = len(counts.groups().values) if all_rows and counts.by else 0
    if groups >= max(1000, 0.95 * counts.weights.rows.sum()):
        raise ConfmatError(f"{rows.title('by')} puts nearly every row in a group of its own. Is it an id or a score?")
    labels = {field.name: counts.columns[field] for field in counts.label_fields}
    sizes = {role: len(column.values) for role, column in labels.items()}
    most, fewest = max(sizes, key=sizes.__getitem__), min(sizes.values())
    if sizes[most] < max(50, 4 * fewest):
        return
    each_its_own = sizes[most] >= max(200, 0.95 * int(counts.weights.rows.sum()))
    if not each_its_own and (not all_rows or _shares_a_label(labels, most)):
        return
    # The values are still raw, so a fraction may be a float32 or a Decimal.
    sample = (canonical(value, rows.title(most)) for value in labels[most].values[:200])
    values = [value for value in sample if not isinstance(value, Missing)]
    refuse_scores({"actual": [], most: meanings_of(values, rows.textual)}, rows, ())
    raise ConfmatError(
        f"{rows.title(most)} has {sizes[most]:,} different values ({listing(values[:3])} and so on), so it "
        "looks like an id or free text, not labels.",
        f"Name the column of labels, or list the classes in {option('labels')}.",
    )


def _shares_a_label(columns: Mapping[str, Coded], role: str) -> bool:
    def loosely(value: Any) -> Any:
        return (
            spelling.case_key(spelling.typed(spelling.normal_form(value)), "fold") if isinstance(value, str) else value
        )

    others = {loosely(value) for other, column in columns.items() if other != role for value in column.values}
    return not others.isdisjoint(map(loosely, columns[role].values))


def refuse_whole_codes(raw: Collection[Any]) -> None:
    """250 and 250.0 are always one label. Among codes, 250.00 beside them may well have been meant as another."""
    texts = {value.strip() for value in raw if isinstance(value, str)}
    for text in sorted(texts):
        if (whole := re.fullmatch(r"([0-9]+)\.00+", text)) and (twins := texts & {whole[1], f"{whole[1]}.0"}):
            raise ConfmatError(
                f"{shown(text)} and {shown(min(twins))} would be one label, but the other labels look like codes.",
                "If they are one class, write them alike. If they are two, put a letter before each code.",
            )


def refuse_two_spellings(columns: Mapping[str, Coded], rows: Rows) -> None:
    """250.1 on one side and 250.10 on the other may be two codes, or one number from two programs."""
    texts = {text for column in columns.values() for text in column.values}
    if not any(map(spelling.is_padded, texts)) or not spelling.are_numbers(texts):
        return
    first: dict[Value, str] = {}
    for text in sorted(text for text in texts if isinstance(text, str)):
        twin = first.setdefault(spelling.typed(text), text)
        if twin != text and (spelling.is_padded(text) or spelling.is_padded(twin)):
            raise ConfmatError(
                f"One column has {shown(twin)} and another {shown(text)}, which could be one number or two codes.",
                f"List the classes in {option('labels')}: with one of these if they are one class, or both if two.",
            )


def meanings_of(values: Sequence[Value], textual: bool) -> Sequence[Value]:
    return list(map(spelling.typed, values)) if textual else values


def check_ignore(ignore: Sequence[Value], actual: Sequence[Value]) -> None:
    """ignore="255" among integers would quietly ignore nothing."""
    for value in ignore:
        twin = spelling.typed(value) if isinstance(value, str) else str(value)
        if twin != value and twin in actual:
            check_one_kind({"actual": [twin], "ignore": [value]})


def check_kinds(meanings: Mapping[str, Sequence[Value]], rows: Rows) -> None:
    if rows.textual:
        # In a file, words may stand among numbers. Only columns with no kind in common cannot match.
        kinds = {
            role: {isinstance(value, str) for value in values if not isinstance(value, Missing)}
            for role, values in meanings.items()
        }
        meanings = {role: values for role, values in meanings.items() if len(kinds[role]) == 1}
        if len(kinds["actual"]) > 1 or len(kinds["labels"]) > 1:
            return
    check_one_kind({rows.title(role): values for role, values in meanings.items()})


def refuse_scores(meanings: Mapping[str, Sequence[Value]], rows: Rows, declared: Collection[Value]) -> None:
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
