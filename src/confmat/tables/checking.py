"""What holds of every table that counting makes. A checksum shows only that a file is as its writer left it."""

import numpy as np

from confmat.labels.identity import MISSING_REASONS, Missing
from confmat.tables.table import Table
from confmat.tables.weights import Weights, check_total

# For each kind: its columns of answers, and its columns of scores, or None where each class or tag has one.
_SHAPES: dict[str, tuple[set[str], int | None]] = {
    "counts": ({"predicted"}, 0),
    "multilabel": ({"predicted"}, 0),
    "comparison": ({"baseline", "candidate"}, 0),
    "sweep": (set(), 1),
    "score_comparison": (set(), 2),
    "class_scores": (set(), None),
    "multilabel_scores": (set(), None),
}


def check_table(table: Table) -> None:
    """Raises ValueError with the reason."""
    if table.kind not in _SHAPES:
        raise ValueError("it is of no known kind")
    cells, schema = table.cells, table.schema
    answers, score_count = _SHAPES[table.kind]
    expected = ({"actual", *answers, *(["group"] if schema.by else [])}, table.kind.startswith("multilabel"))
    width = 0 if cells.scores is None else cells.scores.shape[1]
    if (set(cells.columns), cells.tags is not None) != expected:
        raise ValueError("it lacks the columns of its kind")
    if width != (len(schema.score_labels) if score_count is None else score_count):
        raise ValueError("it lacks the scores of its kind")
    if cells.scores is not None and np.isnan(cells.scores).any():
        raise ValueError("a score is not a number")
    for role in ("actual", *answers):
        values = cells.columns[role].values
        if len(set(values)) < len(values) or not all(map(_is_label_or_gap, values)):
            raise ValueError("a label is repeated or is of no known type")
    _check_mass(cells.mass)


def _is_label_or_gap(value: object) -> bool:
    return value.reason in MISSING_REASONS if isinstance(value, Missing) else isinstance(value, str | int | float)


def _check_mass(mass: Weights) -> None:
    if (check_total(mass.rows) < 0).any():
        raise ValueError("a count is negative")
    if (mass.weight is None) != (mass.weight2 is None):
        raise ValueError("it has only one of the weights and their squares")
    for name, sums in mass.sums.items():
        if not np.isfinite(sums).all() or (name != "amount" and (sums < 0).any()):
            raise ValueError(f"a cell's {name} is negative or not finite")
