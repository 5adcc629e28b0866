"""A query's value on a tally: one class, the whole table, or an average."""

from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly
from confmat.formulas.tally import Proportion, Ratio, Tally
from confmat.stats.query import Query


def number(result: Any) -> Array:
    return result.value if isinstance(result, Proportion | Ratio) else np.asarray(result, float)


def of_classes(query: Query, t: Tally) -> Any:
    """What the formula gives for each class against the rest."""
    if query.prevalence is not None:
        t = t.at_prevalence(query.prevalence)
    return query.metric.function(t.against_rest() if query.metric.scope == "table" else t, **query.parameters)


def only(t: Tally, place: int) -> Tally:
    return t.map(lambda counts: counts[..., place : place + 1])


def filled(query: Query, values: Array, averaging: bool = False) -> Array:
    """In an average, an undefined value counts as the worst: never predicting a class must not pay."""
    stand_in = query.undefined
    if stand_in is None and averaging:
        stand_in = query.metric.worst
    return values if stand_in is None else np.where(np.isnan(values), stand_in, values)


def class_values(query: Query, t: Tally) -> Array:
    """The value for each class, or each threshold, in the tally's own shape."""
    with quietly():
        return np.broadcast_to(filled(query, number(of_classes(query, t))), t.tp.shape)


def class_fractions(query: Query, t: Tally) -> Proportion | None:
    """For each class, if the metric is a share of these rows."""
    with quietly():
        found = of_classes(query, t)
    if query.prevalence is not None or not isinstance(found, Proportion):
        return None
    return Proportion(np.broadcast_to(found.part, t.tp.shape), np.broadcast_to(found.whole, t.tp.shape), found.odds)


def fraction(query: Query, t: Tally) -> Proportion | None:
    """If the value is one share of these rows, as no mean of several classes is."""
    if query.average == "micro":
        return fraction(replace(query, average=None, place=0), t.map(lambda counts: t.total(counts)[..., None]))
    if query.average:
        return None
    if query.place is None:
        with quietly():
            found = query.metric.function(t, **query.parameters)
        return found if isinstance(found, Proportion) else None
    each = class_fractions(query, t)
    return None if each is None else Proportion(each.part[query.place], each.whole[query.place], each.odds)


def evaluate(query: Query, t: Tally) -> Array:
    """The value, for each of the tally's leading axes. Call it `quietly`."""
    if query.average == "micro":
        values = number(of_classes(query, t.map(lambda counts: t.total(counts)[..., None])))[..., 0]
    elif query.average:
        shares = t.positives if query.average == "weighted" else (t.positives > 0).astype(float)
        each = filled(query, number(of_classes(query, t)), averaging=True)
        values = t.total(np.where(shares > 0, shares * each, 0)) / t.total(shares)
    elif query.place is None:
        values = number(query.metric.function(t, **query.parameters))
    elif query.is_local and t.is_plain:
        values = number(of_classes(query, only(t, query.place)))[..., 0]
    else:
        values = t.total(np.where(np.arange(t.classes) == query.place, number(of_classes(query, t)), 0))
    return filled(query, values)


def unit_parts(query: Query) -> Proportion | None:
    """If the metric is a proportion: what one row adds to its part and whole as a TP, an FP, an FN and a TN,
    and as an unanswered positive and negative."""
    if query.prevalence is not None or not query.metric.additive:
        return None
    tp, fp, fn, tn, positives, negatives = np.eye(6)
    result = of_classes(query, Tally(tp, fp, fn, tn, positives, negatives))
    return result if isinstance(result, Proportion) else None


def is_within_one_class(query: Query) -> bool:
    """Whether it is a share of the positives alone or of the negatives alone, as recall and specificity are."""
    with quietly():
        parts = unit_parts(query) if query.place is not None else None
    return parts is not None and has_fixed_whole(parts) and not parts.whole.all()


def has_fixed_whole(parts: Proportion) -> bool:
    """Whether the rows that a proportion is of depend on the actuals alone, as for recall but not precision."""
    tp, fp, fn, tn, positive, negative = parts.whole
    return bool(parts.odds == 1 and tp == fn == positive and fp == tn == negative)
