"""Rows in memory, wherever they came from, and the checks on their columns."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from confmat.arrays import Array, in_parallel
from confmat.errors import ConfmatError, plural, shown
from confmat.inputs.columns import Column, is_compiled, label_column, library_of, number_array
from confmat.inputs.masks import refuse_channels
from confmat.inputs.options import Options
from confmat.inputs.roles import KEY_ROLES, WEIGHT_ROLES, kind_of, owner_of
from confmat.labels.identity import are_plain, canonical
from confmat.labels.spelling import normal_form
from confmat.messages import option
from confmat.tables.coded import Coded
from confmat.tables.origin import Fact, Origin
from confmat.tables.weights import Weights, check_total

USE_WEIGHT = f"For each row's importance, use {option('weight')}."
WEIGHT_LIMIT = 1e60  # formulas multiply up to four sums of weights


class Frame(dict[Any, Any]):
    """Several columns in one role, by name."""


@dataclass(frozen=True)
class Rows:
    """Columns by role: `actual`, `predicted`, `score`, `by`, `weight` and so on."""

    columns: Mapping[str, Any]
    names: Mapping[str, Any] = field(default_factory=dict)  # what `data=` calls each role
    weights: Weights | None = None  # given when an engine has already grouped the rows
    textual: bool = False
    notes: tuple[str, ...] = ()
    place: Callable[[str, Any], str] = lambda role, value: ""  # where in a file a value stands
    check: Callable[[Options], None] = lambda options: None  # refuses a file's rows that are not data
    # Where in a file a row with one of these actuals, or with any, has no id in this column of the cluster.
    place_without_id: Callable[[int, Collection[Any] | None], str] = lambda position, actuals: ""
    files: Origin = ()  # and their filters

    @property
    def origin(self) -> Origin:
        """A column that was given as values may have a name too, as a pandas Series does."""
        facts = list(self.files)
        for role in {**self.columns, **self.names}:
            names = self.names[role] if role in self.names else getattr(self.columns[role], "name", None)
            for name in names if isinstance(names, list) else [names]:
                if isinstance(name, str) and name:
                    facts.append(Fact(kind_of(role), name, owner_of(role)))
        return tuple(facts)

    def title(self, role: str) -> str:
        name = self.names.get(role)
        return f"{role} (column {shown(name)})" if isinstance(name, str) and name != role else role


def column_names(data: Any) -> list[Any] | None:
    """The names of a frame's columns, or None if it is no frame."""
    if isinstance(data, Mapping):
        return list(data)
    if isinstance(data, np.ndarray):
        return list(data.dtype.names) if data.dtype.names else None
    if library_of(data) == "pandas" and data.ndim < 2:
        return None
    names = data.column_names if hasattr(type(data), "column_names") else getattr(data, "columns", None)
    return None if names is None else list(names)


def as_frame(value: Any) -> Frame | None:
    names = column_names(value)
    if names is not None and len(set(names)) < len(names):
        raise ConfmatError("Two columns of the frame have one name. Rename one of them.")
    return None if names is None else Frame({name: value[name] for name in names})


def label_columns(rows: Rows, roles: list[str]) -> dict[str, Column]:
    """Columns of labels, checked to have one shape."""
    given = {role: rows.columns[role] for role in roles}
    first = given[roles[0]]
    found = in_parallel(lambda role: label_column(given[role], role), roles, len(first) if is_compiled(first) else 0)
    for role, column in zip(roles[1:], found[1:]):
        check_shapes(roles[0], found[0].shape, role, column.shape)
    if len(found[0].shape) > 1:
        refuse_channels(roles, found, framed=any(column_names(value) for value in given.values()))
    return dict(zip(roles, found))


def check_shapes(role: str, shape: tuple[int, ...], other_role: str, other: tuple[int, ...]) -> None:
    if shape == other:
        return
    sides = [[length for length in each if length != 1] for each in (shape, other)]
    if sides[0] == sides[1]:
        return
    if max(map(len, sides)) < 2:
        raise ConfmatError(
            f"{role} has {plural(math.prod(shape), 'row')} but {other_role} has {math.prod(other):,}. "
            "They must have one value for each row."
        )
    advice = "They must have the same shape."
    if len(sides[0]) != len(sides[1]) and other_role not in (*WEIGHT_ROLES, *KEY_ROLES):
        advice = (
            "For one-hot rows or class probabilities, take argmax over the class axis, or use confmat.sweep; "
            "for several labels a row, use confmat.count_multilabel."
        )
    raise ConfmatError(f"{role} has shape {shape} but {other_role} has shape {other}. {advice}")


def weights_of(rows: Rows, shape: tuple[int, ...]) -> Weights:
    if rows.weights is not None:
        return rows.weights
    given = {}
    for role in WEIGHT_ROLES:
        if role in rows.columns:
            numbers = number_array(rows.columns[role], role)
            check_shapes("actual", shape, role, numbers.shape)
            check_numbers(rows.title(role), role, numbers.ravel())
            given[role] = numbers.ravel().astype(np.int64 if role == "frequency" else float, copy=False)
    if "frequency" in given:
        check_total(given["frequency"])
    return Weights.of_rows(math.prod(shape), **given)


def check_numbers(title: str, role: str, numbers: Array) -> None:
    """Weights, frequencies and amounts must be finite; only amounts may be negative."""
    if not len(numbers):
        return
    low, high = float(numbers.min()), float(numbers.max())
    for value in (low, high):
        if not math.isfinite(value) or (value < 0 and role != "amount"):
            found = "a missing value (NaN)" if math.isnan(value) else f"{value:g}"
            need = "a finite number" if role == "amount" else "a finite number that is not negative"
            raise ConfmatError(f"{title} holds {found}. Each row needs {need}.")
    if role == "weight" and high and not 1 / WEIGHT_LIMIT < high < WEIGHT_LIMIT:
        raise ConfmatError(f"{title} reaches {high:g}, outside 1e-60 to 1e60. Rescale it: no metric will change.")
    if role == "frequency":
        if high >= 2.0**63:
            raise ConfmatError(f"{title} holds {high:g}, past the limit of 2**63.")
        if numbers.dtype.kind == "f" and (fractions := numbers[numbers != np.floor(numbers)]).size:
            raise ConfmatError(f"{title} holds {fractions[0]:g}, but rows are whole.", USE_WEIGHT)


def cleaned(column: Coded, role: str, textual: bool) -> Coded:
    """The column with each value as the label that it stands for."""
    if not are_plain(column.values):
        column = column.renamed([canonical(value, role) for value in column.values])
    return column.renamed(map(normal_form, column.values)) if textual else column
