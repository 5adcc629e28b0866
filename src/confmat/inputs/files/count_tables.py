"""A table of counts as pandas, R, NumPy or a spreadsheet saves it: square, in long form, or as four named cells."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.errors import ConfmatError, shown
from confmat.inputs import naming
from confmat.inputs.files.binary import load_npy
from confmat.inputs.files.count_blocks import (
    CountBlock,
    count_reader,
    find_block,
    is_number,
    label_keys,
    without_prefix,
)
from confmat.inputs.files.records import Record
from confmat.inputs.files.small import one_source, read_cells
from confmat.inputs.matrices import TOTALS, rows_are_named, table_of_labelled, table_of_matrix
from confmat.inputs.options import Options
from confmat.labels.identity import UNANSWERED
from confmat.labels.spelling import case_key, fold_case, interpret, normal_form
from confmat.messages import Message, either, option
from confmat.tables.origin import Fact
from confmat.tables.table import Table

_CELL = re.compile(r"(t|f)(?:rue|alse)?(p|n)(?:os(?:itive)?|eg(?:ative)?)?s?")


def read_matrix(path: Any, options: Options, rows_are: str | None, sheet: str | None, encoding: str | None) -> Table:
    """A note states the orientation that was taken."""
    source = one_source(path, sheet, encoding)
    if source.format == "npy":
        taken = rows_are or "actual"
        table = table_of_matrix(load_npy(source), options, taken)
    else:
        records = read_cells(
            source, lambda rows: sum(is_number(cell) for cells in rows if len(cells) > 1 for cell in cells[:20])
        )
        _refuse_named_cells(source.title, records)
        block = _long_form(source.title, records) or find_block(source.title, records)
        (down, down_prefix), (across, across_prefix) = without_prefix(block.down), without_prefix(block.across)
        taken = rows_are or rows_are_named(down_prefix or block.down_name, across_prefix or block.across_name)
        table = _table(source.title, replace(block, down=down, across=across), options.as_text(), taken)
    other = "actual" if taken == "predicted" else "predicted"
    advice = "" if rows_are else f"If it is the other way round, use {option('rows_are', other)}."
    table = table.coming_from(Fact("file", os.path.basename(source.title)))
    return table.noting(Message(f"Took the rows as {taken} and the columns as {other}.", advice))


def _refuse_named_cells(title: str, records: Sequence[Record]) -> None:
    """Counts that are named TP, FN, FP and TN are no square, even if there are four rows of them."""
    lines = [cells for _, cells in records]
    for names in (*lines, [cells[0] for cells in lines]):
        found = {match[1] + match[2] for name in names if (match := _CELL.fullmatch(naming.plain(name)))}
        if len(found) == 4:
            raise ConfmatError(
                f"{title} names its counts as true and false positives and negatives, so it is no square table.",
                either("Use confmat.from_counts.", "Give one table's counts with --tp, --fn, --fp and --tn."),
            )


def _long_form(title: str, records: Sequence[Record]) -> CountBlock | None:
    """A row for each cell: two labels and a count, under a header that names them."""
    start = next((place for place in range(min(len(records) - 1, 60)) if _count_column(records, place)), None)
    if start is None:
        return None
    header, count_name = records[start][1], _count_column(records, start)
    axes = [name for name in header if naming.plain(name) not in naming.INDEX_NAMES and name != count_name]
    if len(axes) > 2:
        advice = either("", f"Use confmat eval with --frequency {shown(count_name)}, and --by for any groups.")
        raise ConfmatError(f"{title} has a row for each cell, with more columns than two labels and a count.", advice)
    places = [header.index(name) for name in (*axes, count_name)]
    body = [(line, cells) for line, cells in records[start + 1 :] if len(cells) > 1]  # the others are notes
    count = count_reader(cells[places[2]] for _, cells in body if len(cells) == len(header))
    found: Counter[tuple[str, str]] = Counter()
    for line, cells in body:
        one, other, cell = (cells[place] for place in places) if len(cells) == len(header) else ("", "", "")
        if not one or not other or (number := count(cell)) is None:
            raise ConfmatError(f"{title}, line {line}: this row needs two labels and a whole number.")
        found[str(normal_form(one)), str(normal_form(other))] += number
    down, across = (list(dict.fromkeys(axis)) for axis in zip(*found))
    return CountBlock([[found[one, other] for other in across] for one in down], down, across, axes[0], axes[1])


def _count_column(records: Sequence[Record], place: int) -> str:
    """If this record is the header of a table in long form, the name of its column of counts."""
    header, below = records[place][1], records[place + 1][1]
    names = [name for name in header if naming.plain(name) not in naming.INDEX_NAMES]
    counts = [name for name in names[2:] + names[:1] if naming.plain(name) in naming.COUNT_NAMES]
    if not counts or len(set(names)) < max(3, len(names)) or len(below) != len(header):
        return ""
    # A square table may have a column `Total` or `n` too, but its other columns are named for its rows' labels.
    others = [name for name in names if name != counts[0]]
    labels = label_keys([cells[0] for _, cells in records[place + 1 :]])
    is_square = any(map(is_number, others)) or bool(label_keys(others) & labels)
    return "" if is_square or (len(names) < len(header) and not is_number(below[0])) else counts[0]


def _table(title: str, block: CountBlock, options: Options, rows_are: str) -> Table:
    down = list(map(normal_form, block.down or block.across))
    across = list(map(normal_form, block.across or block.down))
    if len({case_key(label, None) for label in down}) == len(down):
        folded = fold_case((), dict.fromkeys(down, 1), across, None)
        across = [folded.get(label, label) for label in across]
    # Names that pandas or R made up say nothing, so they give no positive class. A crosstab has a corner.
    made_up = across[:2] in (["V1", "V2"], ["X1", "X2"], ["[,1]", "[,2]"]) or (
        not block.down_name and down == across == list(map(str, range(len(down))))
    )
    no_classes = {*TOTALS, UNANSWERED}
    classes = [
        [label for label in axis if str(label).lower() not in no_classes] for axis in (down, across) if not made_up
    ]
    meaning = interpret(*classes, options.labels or (), [options.positive])

    def meant(labels: Any) -> Any:
        return tuple(meaning.get(label, label) for label in labels)

    options = replace(options, labels=options.labels and meant(options.labels), positive=meant([options.positive])[0])
    matrix = np.array(block.counts)
    if down and not made_up and (set(down) & set(across) or not options.labels):
        if matrix.shape != (len(down), len(across)):
            raise ConfmatError(f"{title} is not square, and has labels on only one side. Label its rows and columns.")
        return table_of_labelled(matrix, meant(down), meant(across), options, rows_are)
    summed = len(matrix) == len(matrix.T) and all((side[:-1].sum(0) == side[-1]).all() for side in (matrix, matrix.T))
    has_totals = summed and len(matrix) > 2 and len(options.labels or ()) != len(matrix)
    return table_of_matrix(matrix[:-1, :-1] if has_totals else matrix, options, rows_are)
