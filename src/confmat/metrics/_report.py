"""The drop-in's classification report."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np

from confmat.errors import ConfmatError, listing, shown, warn
from confmat.inputs.columns import to_numpy
from confmat.metrics._by_class import averaged, select, support_of, three_scores
from confmat.metrics._targets import is_matrix, targets
from confmat.metrics._types import ArrayLike, Labels, ReportDict, SampleWeight, ZeroDivision

_COLUMNS = ("precision", "recall", "f1-score", "support")


def warn_of_misplaced(argument: str, names: Sequence[Any], labels: Sequence[Any]) -> None:
    """Names go to the labels in their sorted order, which is often not the order that the caller had in mind."""
    own = [str(label).casefold() for label in labels]
    known = set(own)
    # Numbers may be renumbered on purpose, as from 0, 1, 2 to 1, 2, 3; the same ones in another order are a slip.
    if not all(isinstance(label, str) for label in labels) and known != {str(name).casefold() for name in names}:
        return
    for name, label, spelled in zip(names, labels, own):
        if str(name).casefold() != spelled and str(name).casefold() in known:
            warn(
                f"{argument} puts names on the wrong rows: the row of {shown(label)} is named {shown(str(name))}. "
                f"The rows are {listing(labels)}; pass labels= in the order of the names."
            )
            return


@overload
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    target_names: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    digits: int = 2,
    output_dict: Literal[False] = False,
    zero_division: ZeroDivision = "warn",
) -> str: ...
@overload
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    target_names: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    digits: int = 2,
    output_dict: Literal[True],
    zero_division: ZeroDivision = "warn",
) -> ReportDict: ...
@overload
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    target_names: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    digits: int = 2,
    output_dict: bool,
    zero_division: ZeroDivision = "warn",
) -> str | ReportDict: ...
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Labels | None = None,
    target_names: Labels | None = None,
    sample_weight: SampleWeight | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> str | ReportDict:
    """Precision, recall and F1 for each class and on average, as text or as a dict.

    >>> classification_report([0, 1, 1], [0, 1, 0], output_dict=True)["1"]["recall"]
    0.5
    """
    found = targets(y_true, y_pred, sample_weight)
    listed = found.labels if labels is None else _as_list(labels)
    if target_names is not None:
        names = list(target_names)
    elif labels is not None:
        names = [str(label) for label in listed]
    else:
        names = [str(label) for label in _as_given(listed, y_true, y_pred)]
    if len(names) != len(listed):
        mismatch = f"target_names has {len(names)} names, but there are {len(listed)} labels: {listing(listed)}."
        if labels is None:
            raise ConfmatError(f"{mismatch} Pass labels= to say which class each name is for.")
        warn(mismatch)
    if target_names is not None:
        warn_of_misplaced("target_names", names, listed)
    each = select(found, None if labels is None else listed, None, None)
    support = support_of(found, each.tally)
    support = support if each.tally.tp.any() or found.are_tags else support.astype(float)  # as scikit-learn prints it
    classes = list(zip(names, zip(*(values.tolist() for values in (*three_scores(each, zero_division), support)))))
    covers_all = not found.are_tags and set(found.labels) <= set(listed)
    selections = {
        "accuracy" if covers_all else "micro avg": averaged(each.tally, "micro"),
        "macro avg": averaged(each.tally, "macro"),
        "weighted avg": averaged(each.tally, "weighted"),
    }
    if found.are_tags:
        selections["samples avg"] = select(found, labels, None, "samples")
    averages = []
    for title, selection in selections.items():
        # The other averages are of the classes, which have given their warnings already.
        warn_for = ("precision", "recall") if title == "samples avg" else ()
        averages.append((title, (*three_scores(selection, zero_division, warn_for=warn_for), support.sum().item())))
    return _as_dict(classes, averages) if output_dict else _as_text(classes, averages, digits)


def _as_list(labels: Any) -> list[Any]:
    return list(labels.tolist() if hasattr(labels, "tolist") else labels)


def _as_given(labels: list[Any], y_true: Any, y_pred: Any) -> list[Any]:
    """Labels print in the type that NumPy gives the two sides together: 1.0 for floats, and 1 for True beside 1."""
    if not labels or isinstance(labels[0], str):
        return labels
    kinds = {_kind_of(values) for values in (y_true, y_pred)}
    if "f" in kinds:
        return list(map(float, labels))
    if kinds == {"b"}:
        return list(map(bool, labels))
    return list(map(int, labels))


def _kind_of(values: Any) -> str:
    if is_matrix(values):
        return "i"
    return np.asarray(values[:1000] if isinstance(values, list | tuple) else to_numpy(values, "labels")).dtype.kind


def _as_dict(classes: list[tuple[Any, Any]], averages: list[tuple[str, Any]]) -> ReportDict:
    titles = Counter(title for title, _ in (*classes, *averages))
    if clashes := [title for title, times in titles.items() if times > 1]:
        raise ConfmatError(
            f"The dict cannot hold two rows named {listing(clashes)}. Rename the class with target_names=, "
            "or use confmat.count(...).table()."
        )
    report = ReportDict({title: dict(zip(_COLUMNS, map(float, row))) for title, row in (*classes, *averages)})
    report.update({title: row[0] for title, row in averages if title == "accuracy"})
    return report


def _as_text(classes: list[tuple[Any, Any]], averages: list[tuple[str, Any]], digits: int) -> str:
    if not isinstance(digits, int) or digits < 0:
        raise ConfmatError(f"digits must be a whole number from 0 up, but is {shown(digits)}.")
    width = max(digits, *(len(str(title)) for title, _ in (*classes, *averages)))

    def line(title: Any, cells: Sequence[Any]) -> str:
        return str(title).rjust(width) + " " + "".join(f" {cell!s:>9}" for cell in cells) + "\n"

    def cells(row: Sequence[Any]) -> list[Any]:
        return [*(f"{score:.{digits}f}" for score in row[:3]), row[3]]

    top = "".join(line(title, cells(row)) for title, row in classes)
    bottom = "".join(
        line(title, ["", "", *cells(row)[2:]] if title == "accuracy" else cells(row)) for title, row in averages
    )
    return "\n".join([line("", _COLUMNS), top, bottom])
