"""A table of counts as pandas, R, NumPy or a spreadsheet saves it: square, in long form, or as four named cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.counting import naming
from confmat.counting.files.binary import load_npy
from confmat.counting.files.count_blocks import Block, count_reader, find_block, is_number, without_prefix
from confmat.counting.files.records import Record
from confmat.counting.files.small import one_source, read_cells
from confmat.counting.matrices import rows_are_named, table_of_labelled, table_of_matrix
from confmat.counting.options import Options
from confmat.errors import ConfmatError, shown
from confmat.labels.spelling import case_key, fold_case, interpret, tidy
from confmat.messages import Message, either, option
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


def _long_form(title: str, records: Sequence[Record]) -> Block | None:
    """A row for each cell: two labels and a count, under a header that says so."""
    for place, (_, header) in enumerate(records[:60]):
        named = [name for name in header if naming.plain(name) not in naming.INDEX_NAMES]
        counts = [name for name in named[2:] + named[:1] if naming.plain(name) in naming.COUNT_NAMES]
        body = [(line, cells) for line, cells in records[place + 1 :] if len(cells) == len(header)]
        if not counts or len(named) < 3 or len(set(named)) < len(named) or not body:
            continue
        axes = [name for name in named if name != counts[0]]
        # In a square table, the header's names are the rows' labels.
        if not set(map(naming.plain, named)).isdisjoint(
            naming.plain(cells[0]) for _, cells in body if not is_number(cells[0])
        ) or all(map(is_number, axes[1:])):
            return None
        if len(axes) > 2:
            advice = either("", f"Use confmat eval with --frequency {shown(counts[0])}, and --by for any groups.")
            raise ConfmatError(
                f"{title} has a row for each cell, with more columns than two labels and a count.", advice
            )
        if ragged := [
            line
            for line, cells in records[place + 1 :]
            if len(cells) != len(header) and line < body[-1][0] + 2 and len(cells) > 1
        ]:
            raise ConfmatError(f"{title}, line {ragged[0]}: this row needs two labels and a count.")
        columns = [[cells[header.index(name)] for _, cells in body] for name in (*axes, counts[0])]
        down, across = (list(dict.fromkeys(map(str, map(tidy, column)))) for column in columns[:2])
        rows, places = ({label: at for at, label in enumerate(axis)} for axis in (down, across))
        matrix, count = [[0] * len(across) for _ in down], count_reader(columns[2])
        for (line, _), one, other, cell in zip(body, *columns):
            if (number := count(cell)) is None or not one or not other:
                raise ConfmatError(
                    f"{title}, line {line}: this row needs two labels and a count, which is a whole number."
                )
            matrix[rows[str(tidy(one))]][places[str(tidy(other))]] += number
        return Block(matrix, down, across, axes[0], axes[1])
    return None


def _table(title: str, block: Block, options: Options, rows_are: str) -> Table:
    down, across = list(map(tidy, block.down or block.across)), list(map(tidy, block.across or block.down))
    if len({case_key(label, None) for label in down}) == len(down):
        folded = fold_case((), dict.fromkeys(down, 1), across, None)
        across = [folded.get(label, label) for label in across]
    # Names that pandas or R made up say nothing, so they give no positive class. A crosstab has a corner.
    made_up = across[:2] in (["V1", "V2"], ["X1", "X2"], ["[,1]", "[,2]"]) or (
        not block.down_name and down == across == list(map(str, range(len(down))))
    )
    meaning = interpret(*(() if made_up else (down, across)), options.labels or (), [options.positive])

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
