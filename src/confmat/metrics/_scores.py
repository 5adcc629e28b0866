"""Scores as scikit-learn takes them, and the classes that they are for."""

from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, warn
from confmat.formulas.ranking import Ranking
from confmat.inputs.columns import number_array
from confmat.inputs.options import declared_labels
from confmat.inputs.rows import check_shapes
from confmat.labels.identity import Value, canonical, check_one_kind
from confmat.metrics._targets import column, placed, sorted_labels
from confmat.stats.samples.rankings import ranked
from confmat.tables.coded import Coded


def score_array(values: Any, name: str, rows: int) -> Array:
    """Finite numbers: one column, which is flattened, or several."""
    scores = number_array(values, name)
    if scores.ndim not in (1, 2):
        raise ConfmatError(f"{name} has shape {scores.shape}, but must have one row for each case.")
    check_shapes("y_true", (rows,), name, scores.shape[:1])
    if scores.dtype.kind == "f" and not (np.isfinite(scores.min()) and np.isfinite(scores.max())):
        raise ConfmatError(
            f"{name} holds NaN or infinity. Remove such rows, or use confmat.sweep, which accounts for them."
        )
    return scores.ravel() if scores.shape[1:] == (1,) else scores


def one_column(scores: Array, name: str = "y_score") -> Array:
    if scores.ndim > 1:
        raise ConfmatError(
            f"{name} has {scores.shape[1]} columns. With two classes, pass the positive one's: {name}[:, 1]."
        )
    return scores


def true_column(y_true: Any) -> tuple[Coded, list[Value]]:
    coded = column(y_true, "y_true").used()
    return coded, sorted_labels(y_true=coded.values)


def rows_of(actual: Coded, label: Any) -> Array:
    label = canonical(label, "pos_label")
    return actual.codes == actual.values.index(label) if label in actual.values else np.zeros(len(actual.codes), bool)


def customary_positive(labels: list[Value]) -> Value:
    if set(labels) <= {0, 1} or set(labels) <= {-1, 1}:
        return 1
    raise ConfmatError(
        f"y_true holds {listing(labels)}, so it is unclear which class is positive. Name it with pos_label=."
    )


def ranking_of(scores: Array, is_positive: Array, weights: Array | None) -> Ranking:
    """Rows of no weight give no threshold."""
    if weights is not None and not weights.all():
        kept = weights != 0
        scores, is_positive, weights = scores[kept], is_positive[kept], weights[kept]
    return ranked(scores, is_positive, weights).seen


def class_columns(actual: Coded, seen: list[Value], labels: Any, width: int, tolerant: bool = False) -> Array:
    """The column of scores that is each row's own. Columns follow the sorted labels, as in scikit-learn."""
    classes = seen
    if labels is not None:
        given = list(declared_labels(labels))
        check_one_kind({"y_true": seen, "labels": given})
        if (classes := sorted(given)) != given:
            problem = (
                f"The columns of scores follow the sorted labels, {listing(classes)}, but labels= has another order."
            )
            if not tolerant:
                raise ConfmatError(f"{problem} Sort both, or use confmat.sweep, which follows labels=.")
            warn(f"{problem} As in scikit-learn, that order is ignored; confmat.sweep follows it.")
        if outside := set(seen) - set(classes):
            raise ConfmatError(f"y_true holds {listing(outside)}, which labels= does not list.")
    if len(classes) != width:
        raise ConfmatError(
            f"The scores are for {width} classes, but the labels are {listing(classes)}. "
            "List all the classes in labels=."
        )
    return placed(actual, classes)
