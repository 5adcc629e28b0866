"""What holds of every table that counting makes. A checksum shows only that a file is as its writer left it."""

from types import NoneType

import numpy as np

from confmat.labels.identity import MISSING_REASONS, Missing
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, PREDICTED, Counts
from confmat.tables.table import Schema
from confmat.tables.weights import Weights, check_total


def check_counts(counts: Counts) -> None:
    """Raises ValueError with the reason."""
    has_answers_or_else_scores = bool(counts.models) != bool(counts.scores)
    lone_model_is_misnamed = len(counts.models) == 1 and counts.models != [PREDICTED]
    if ACTUAL not in counts.columns or not has_answers_or_else_scores or lone_model_is_misnamed:
        raise ValueError("it lacks the columns of its kind")
    names = counts.model_names
    if len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise ValueError("a model's name is repeated or is no text")
    if scores := counts.scores:
        if scores.values.shape[1] != len(scores.models) * max(len(scores.labels), 1):
            raise ValueError("it lacks the scores of its kind")
        if np.isnan(scores.values).any():
            raise ValueError("a score is not a number")
    for field in (ACTUAL, *counts.models):
        values = counts.columns[field].values
        if len(set(values)) < len(values) or not all(map(_is_label_or_missing, values)):
            raise ValueError("a label is repeated or is of no known type")
    for field in counts.extracted:
        of_a_model = field.name in (model.name for model in counts.models) and not counts.tags
        if not of_a_model or not {bool}.issuperset(map(type, counts.columns[field].values)):
            raise ValueError("its account of extracted answers does not fit its models")
    for field in counts.clusters:
        _check_ids(counts.columns[field], counts.actual)
    _check_weights(counts.weights)


def check_schema(schema: Schema) -> None:
    if not isinstance(schema.ranking, dict) or not isinstance(schema.point, dict) or len(schema.models) not in (0, 2):
        raise ValueError("what it declares of its models or its threshold is of no known form")
    if not all(isinstance(fact, tuple) and list(map(type, fact)) == [str] * 3 for fact in schema.origin):
        raise ValueError("what it says of its origin is of no known form")


def _check_ids(ids: Coded, actual: Coded) -> None:
    if len(set(ids.values)) < len(ids.values) or not {int, str, NoneType}.issuperset(map(type, ids.values)):
        raise ValueError("a cluster id is repeated or is of no known type")
    if (ids.where(lambda each: each is None) & actual.where(lambda label: not isinstance(label, Missing))).any():
        raise ValueError("a scored row has no cluster id")


def _is_label_or_missing(value: object) -> bool:
    return value.reason in MISSING_REASONS if isinstance(value, Missing) else isinstance(value, str | int | float)


def _check_weights(weights: Weights) -> None:
    if (check_total(weights.rows) < 0).any():
        raise ValueError("a count is negative")
    if (weights.weight is None) != (weights.weight2 is None):
        raise ValueError("it has only one of the weights and their squares")
    for name, sums in weights.sums.items():
        if not np.isfinite(sums).all() or (name != "amount" and (sums < 0).any()):
            raise ValueError(f"a cell's {name} is negative or not finite")
