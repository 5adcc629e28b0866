"""Tables from counts that were made elsewhere."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, one_of, shown
from confmat.inputs import naming
from confmat.inputs.columns import is_sparse, library_of, number_array
from confmat.inputs.options import Options, declared_labels
from confmat.labels.identity import MISSING, UNANSWERED, Value, in_order
from confmat.messages import Message, either, option
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, PREDICTED, Counts
from confmat.tables.table import Schema, Table
from confmat.tables.weights import Weights, check_total

TOTALS = frozenset({"all", "total", "totals", "sum", "grand total", "row total", "column total", "__all__"})
_ACTUAL_WORDS = {
    "actual",
    "actuals",
    "truth",
    "true",
    "real",
    "reference",
    "gold",
    "observed",
    "obs",
    "target",
    "ytrue",
}
_PREDICTED_WORDS = {
    "predicted",
    "prediction",
    "predictions",
    "predict",
    "pred",
    "preds",
    "ypred",
    "hat",
    "yhat",
    "guess",
    "classified",
}
_WHOLE_NAMES = {"test": "predicted", "testresult": "predicted", "label": "actual", "ytest": "actual"}


def axis_named(name: Any) -> str | None:
    """Whether an axis called `y_pred` or `True label` holds the "actual" or the "predicted" classes, if either."""
    # A corner such as `true/pred` or `Actual - Predicted` names both axes, the rows' first.
    first = re.split(r"[\\/]|[ _](?:vs\.?|by)[ _]", str(name or ""), flags=re.IGNORECASE)[0]
    for piece in re.findall(r"\w+", first):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", piece).lower()))
        if words & _PREDICTED_WORDS:
            return "predicted"
        if words & _ACTUAL_WORDS:
            return "actual"
    return _WHOLE_NAMES.get(naming.plain(first))


def rows_are_named(down: Any, across: Any) -> str:
    """What the rows are, by the names of the two axes. Where those do not tell, they are the actual classes."""
    rows, columns = axis_named(down), axis_named(across)
    return "predicted" if rows != columns and (rows == "predicted" or (rows, columns) == (None, "actual")) else "actual"


def table_of_matrix(counts: Any, options: Options, rows_are: str | None) -> Table:
    """From a square array, dense or sparse; a pandas frame whose axes hold the labels; or a dict of dicts."""
    if rows_are is None:
        names = (
            (counts.index.name, counts.columns.name) if hasattr(counts, "iloc") and counts.ndim == 2 else (None, None)
        )
        table = table_of_matrix(counts, options, taken := rows_are_named(*names))
        note = f"Took the rows as predicted, since the axes are named {listing(names)}."
        return table if taken == "actual" else table.noting(Message(note, f"{option('rows_are')} overrides that."))
    if isinstance(counts, Mapping) and counts and all(isinstance(row, Mapping) for row in counts.values()):
        across = list(dict.fromkeys(label for row in counts.values() for label in row))
        cells = [[row.get(label, 0) for label in across] for row in counts.values()]
        return table_of_labelled(cells, counts, across, options, rows_are)
    labelled = library_of(counts) == "pandas" and counts.ndim == 2 and not _is_bare(counts)
    if labelled and (options.labels is None or {*counts.index, *counts.columns} <= {*options.labels}):
        return table_of_labelled(counts.to_numpy(), counts.index, counts.columns, options, rows_are)
    if is_sparse(counts):
        entries = counts.tocoo()
        shape, rows, columns, values = counts.shape, entries.row, entries.col, _whole_numbers(entries.data)
    else:
        matrix = _whole_numbers(counts)
        shape = matrix.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ConfmatError(f"counts must be a square matrix, but has shape {shape}. Leave out any totals.")
    if not is_sparse(counts):
        rows, columns = matrix.nonzero()
        values = matrix[rows, columns]
    labels = options.labels or tuple(range(shape[0]))
    if len(labels) != shape[0]:
        raise ConfmatError(f"counts has {shape[0]} rows, but labels lists {len(labels)} classes.")
    table = _table(Coded(labels, rows), Coded(labels, columns), values, labels, options, rows_are)
    return replace(table, schema=replace(table.schema, infer_positive=options.labels is not None))


def _is_bare(frame: Any) -> bool:
    return all(type(axis).__name__ == "RangeIndex" for axis in frame.axes)


def table_of_labelled(counts: Any, down: Any, across: Any, options: Options, rows_are: str) -> Table:
    """From a matrix whose two axes have labels of their own, in any order, and perhaps totals."""
    matrix, down, across = _whole_numbers(counts), list(down), list(across)
    if len(down) > 1 and _names_total(down[-1]) and (matrix[:-1].sum(0) == matrix[-1]).all():
        matrix, down = matrix[:-1], down[:-1]
    if len(across) > 1 and _names_total(across[-1]) and (matrix[:, :-1].sum(1) == matrix[:, -1]).all():
        matrix, across = matrix[:, :-1], across[:-1]
    for last in (*down[-1:], *across[-1:]):
        if _names_total(last) and last not in (options.labels or ()):
            raise ConfmatError(
                f"The counts under {last!r} are not the sums of the others.",
                f"Mend them or, if it is a class, list it in {option('labels')}.",
            )
    has_unanswered = rows_are == "actual" and across[-1:] == [UNANSWERED] and UNANSWERED not in down
    if has_unanswered:  # as `to_pandas` writes them
        across.pop()
    down, across = (declared_labels(down, "The matrix's first column"), declared_labels(across, "The matrix's header"))
    seen = {*down, *across}
    if not {*down} & {*across}:
        raise ConfmatError(
            f"The matrix's rows ({down[0]!r}, ...) and columns ({across[0]!r}, ...) share no label.",
            f"Name them alike, or give {option('labels')} in their order.",
        )
    if options.labels is not None and not seen <= {*options.labels}:
        stray = in_order(seen - {*options.labels})[0]
        raise ConfmatError(f"The matrix has the label {shown(stray)}, but {option('labels')} lacks it.")
    order = options.labels or max((down, across), key=len)
    order = order if seen <= {*order} else tuple(in_order(seen))
    rows, columns = matrix.nonzero()
    answers = [*across, MISSING] if has_unanswered else across
    return _table(Coded(down, rows), Coded(answers, columns), matrix[rows, columns], order, options, rows_are)


def _names_total(label: Any) -> bool:
    return isinstance(label, str) and label.lower() in TOTALS


def _table(down: Coded, across: Coded, counts: Array, order: Sequence[Value], options: Options, rows_are: str) -> Table:
    if one_of("rows_are", rows_are, ("actual", "predicted")) == "predicted":
        down, across = across, down
    cells = Counts({ACTUAL: down, PREDICTED: across}, Weights(counts)).collapsed()
    return Table(cells, Schema(tuple(order), options.positive))


def _whole_numbers(counts: Any) -> Array:
    numbers = number_array(counts, "counts")
    wrong = ~np.isfinite(numbers) | (numbers < 0)
    if numbers.dtype.kind == "f":
        wrong |= numbers != np.floor(numbers)
    if wrong.any():
        raise ConfmatError(
            f"Counts must be whole numbers from 0 up, but one is {numbers[wrong][0]:g}.",
            "Shares cannot say how many rows there were.",
            either("For weighted rows, use confmat.count(..., weight=).", ""),
        )
    return check_total(numbers).astype(np.int64)
