"""Choosing a threshold: the best for a metric or a cost, among those that meet the constraints."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, check_share, one_of, shown
from confmat.messages import either, option
from confmat.stats.interval import figure
from confmat.stats.query import Query
from confmat.stats.requirements import Requirement, requirements
from confmat.stats.samples.scored import Scoring
from confmat.stats.settings import Settings
from confmat.stats.thresholds import guarantees as promises
from confmat.stats.thresholds.steps import TAKE_AT_ITS_WORD, Steps, spread_places
from confmat.stats.values import is_within_one_class

_MOST_TESTED = 60_000
_CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Choice:
    threshold: float
    goal: str = ""  # in words; none for a threshold that was simply given
    constraints: tuple[str, ...] = ()
    confidence: float | None = None
    cost: float | None = None  # over all rows
    keywords: Mapping[str, float] = field(default_factory=dict)  # the prevalence and beta that it was chosen for


def choose(
    scoring: Scoring,
    maximize: str | None,
    minimize: str | None,
    cost: Mapping[str, Any] | None,
    subject_to: str | Iterable[str] | None,
    confidence: float | None,
    keywords: Mapping[str, float],
) -> Choice:
    if sum(goal is not None for goal in (maximize, minimize, cost)) != 1:
        priced = either('cost={"fp": 5, "fn": 100}', "--cost fp=5,fn=100")
        raise ConfmatError(f"Give one goal: {option('maximize', 'recall')}, {option('minimize', 'fpr')} or {priced}.")
    if not all(scoring.rankings.class_rows()):
        raise ConfmatError("A threshold cannot be chosen without both positive and negative rows.")
    constraints = requirements(subject_to)
    risk = None
    if confidence is not None and constraints:
        risk = (1 - check_share("confidence", confidence)) / len(constraints)
    steps = Steps(scoring, slice(None) if risk is None else spread_places(scoring, _MOST_TESTED))
    queries = [_query(steps, constraint.metric, keywords) for constraint in constraints]
    allowed = _allowed(steps, constraints, queries, risk, confidence)
    prevalence = keywords.get("prevalence")
    if cost is not None:
        gains, goal = -_costs(steps, cost, prevalence), "the lowest cost"
    else:
        gains = steps.values(_query(steps, str(maximize or minimize), keywords)) * (1 if maximize else -1)
        goal = f"the {'highest' if maximize else 'lowest'} {maximize or minimize}"
    allowed &= ~np.isnan(gains)
    if not allowed.any():
        raise ConfmatError(f"{maximize or minimize} is undefined at every threshold that is allowed.")
    best = (allowed & (gains == gains[allowed].max())).nonzero()[0]
    place = best[(steps.tally.fp + steps.tally.fn)[best].argmin()]
    threshold, total = float(steps.thresholds[place]), None if cost is None else float(-gains[place])
    if cost is not None and total is not None and steps.thresholds[0] < math.inf and not constraints:
        # Flagging no row at all may be cheapest. At the lowest threshold, all rows are TP or FP.
        unflagged = (_price(steps, cost, cell, flagged, prevalence) for cell, flagged in (("fn", "tp"), ("tn", "fp")))
        idle = float(sum(prices[-1] for prices in unflagged))
        threshold, total = (math.inf, idle) if idle < total else (threshold, total)
    texts = tuple(constraint.text for constraint in constraints)
    return Choice(threshold, goal, texts, confidence if risk else None, total, keywords)


def _query(steps: Steps, name: str, keywords: Mapping[str, float]) -> Query:
    own = Settings(keywords=keywords).keywords_for(name)
    query = steps.query(name, own)
    # A rate within one class is the same at any prevalence, and keeps its exact test.
    if "prevalence" not in keywords or query.prevalence is not None or is_within_one_class(query):
        return query
    return steps.query(name, {**own, "prevalence": keywords["prevalence"]})


def _price(steps: Steps, cost: Mapping[str, Any], cell: str, counted: str, prevalence: float | None) -> Array:
    """The cost of `cell`, on the rows that are in `counted` at each threshold."""
    price = cost.get(cell, 0)
    if price == "amount":
        costs = getattr(steps.amounts, counted)
    elif isinstance(price, bool) or not isinstance(price, int | float | np.number) or not math.isfinite(price):
        raise ConfmatError(f'The cost of {cell} must be a number or "amount", but is {shown(price)}.')
    else:
        costs = price * getattr(steps.tally, counted)
    if prevalence is None:
        return costs
    for_positives, for_negatives = steps.tally.scales_for(prevalence)
    return costs * (for_positives if cell in ("tp", "fn") else for_negatives)


def _costs(steps: Steps, cost: Mapping[str, Any], prevalence: float | None) -> Array:
    if not isinstance(cost, Mapping) or not cost:
        raise ConfmatError('cost must price some of tp, fp, fn and tn, as in {"fp": 5, "fn": 100}.')
    cells = [one_of("cost's key", cell, _CELLS) for cell in cost]
    return np.sum([_price(steps, cost, cell, cell, prevalence) for cell in cells], axis=0, dtype=float)


def _allowed(
    steps: Steps, constraints: list[Requirement], queries: list[Query], risk: float | None, confidence: float | None
) -> Array:
    allowed = np.ones(len(steps.thresholds), bool)
    for place, (constraint, query) in enumerate(zip(constraints, queries)):
        constraint.check_range(query.metric)
        if constraint.end != "value":
            raise ConfmatError(
                f"Leave .{constraint.end} out of {shown(constraint.text)}: {option('confidence')} does that work."
            )
        values = steps.values(query)
        if not (met := allowed & np.asarray(constraint.is_met(values))).any():
            reached = values[allowed & ~np.isnan(values)]
            best = (
                f" The best here is {figure(reached.max() if constraint.at_least else reached.min())}."
                if len(reached)
                else ""
            )
            raise ConfmatError(f"No threshold gives {_named(constraints, place)}, even on these rows.{best}")
        allowed = met
    for place, (constraint, query) in enumerate(zip(constraints, queries)):
        if risk is not None and query.metric.has_interval:
            if not (met := allowed & promises.promised(steps, query, constraint, risk)).any():
                raise _too_few(steps, queries, constraints, place, risk, float(confidence or 0))
            allowed = met
    return allowed


def _named(constraints: list[Requirement], place: int) -> str:
    return " together with ".join(constraint.text for constraint in constraints[place::-1])


def _too_few(
    steps: Steps, queries: list[Query], constraints: list[Requirement], place: int, risk: float, confidence: float
) -> ConfmatError:
    others = np.ones(len(steps.thresholds), bool)
    pairs = list(zip(queries, constraints))
    query, constraint = pairs.pop(place)
    for other_query, other in pairs:
        others &= promises.promised(steps, other_query, other, risk)
    best = promises.best_promise(steps, query, constraint, risk, others)
    offer = (
        "Nothing useful can be promised"
        if best is None
        else f"The best that can be promised is {constraint.metric}{constraint.sign}{best:g}"
    )
    return ConfmatError(
        f"These rows are too few to promise {_named(constraints, place)} with {100 * confidence:g}% confidence. "
        f"{offer}.",
        TAKE_AT_ITS_WORD,
    )
