"""From a goal and constraints to a threshold, or to the reason why there is none."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, check_share, shown
from confmat.messages import either, option
from confmat.queries import building
from confmat.queries.costs import check_amounts, checked_prices
from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement, requirements
from confmat.queries.settings import Settings
from confmat.refusals import TAKE_AT_ITS_WORD
from confmat.render.numbers import figure, level
from confmat.results.common.metric_words import in_words
from confmat.stats.bound import Bound
from confmat.stats.query import Query
from confmat.stats.samples.scored import Scoring
from confmat.stats.thresholds import choosing, guarantees
from confmat.stats.thresholds.choosing import Rule
from confmat.stats.thresholds.steps import Steps, spread_places
from confmat.stats.values import is_within_one_class

_MOST_TESTED = 60_000


@dataclass(frozen=True)
class Choice:
    threshold: float
    goal: str = ""  # in words; none for a threshold that was simply given
    constraints: tuple[str, ...] = ()
    confidence: float | None = None
    cost: float | None = None  # over all rows
    keywords: Mapping[str, float] = field(default_factory=dict)  # the prevalence and beta that it was chosen for
    rule: Rule | None = None
    goal_metric: str = ""  # its name, unless the goal is a cost
    plain: tuple[str, ...] = ()  # the constraints that are met only on these rows

    @property
    def terms(self) -> dict[str, Any]:
        """What a matrix at this threshold keeps of it, as `Schema.point`."""
        prices = dict(self.rule.prices) if self.rule else {}
        given = {"goal": self.goal, "constraints": self.constraints, "cost": prices, **self.keywords}
        return {"threshold": self.threshold, **{term: value for term, value in given.items() if value}}


def choose(
    scoring: Scoring,
    maximize: str | None,
    minimize: str | None,
    cost: object,
    subject_to: str | Iterable[str] | None,
    confidence: float | None,
    keywords: Mapping[str, float],
) -> Choice:
    if sum(goal is not None for goal in (maximize, minimize, cost)) != 1:
        priced = either('cost={"fp": 5, "fn": 100}', "--cost fp=5,fn=100")
        raise ConfmatError(f"Give one goal: {option('maximize', 'recall')}, {option('minimize', 'fpr')} or {priced}.")
    if not scoring.ranking.seen.positives.total or not scoring.ranking.seen.negatives.total:
        raise ConfmatError("A threshold cannot be chosen without both positive and negative rows.")
    constraints = requirements(subject_to)
    confidence = check_share("confidence", confidence) if constraints and confidence is not None else None
    # A number of alerts is a fact about these rows, and has no population to hold on.
    plain = tuple(each.text for each in constraints if not confidence or not parse(each.metric)[0].has_interval)
    confidence = None if len(plain) == len(constraints) else confidence
    steps = Steps(scoring, spread_places(scoring, _MOST_TESTED) if confidence else slice(None))
    queries = [_query(steps, constraint.metric, keywords) for constraint in constraints]
    allowed = _met_on_these_rows(steps, constraints, queries)
    if confidence:
        allowed = _guaranteed(steps, constraints, queries, allowed, confidence)

    limits = tuple(_limit(steps, query, each.bound, allowed, confidence) for query, each in zip(queries, constraints))
    total, name = None, maximize or minimize or ""
    if cost is None:
        goal = f"the {'highest' if maximize else 'lowest'} {in_words(name)}"
        rule = Rule(_query(steps, name, keywords), is_lowered=not maximize, limits=limits)
        gains = rule.gains(steps, steps.tally, None)
        if not (allowed := allowed & ~np.isnan(gains)).any():
            raise ConfmatError(f"{name} is undefined at every threshold that is allowed.")
        threshold = float(steps.thresholds[choosing.best_place(steps.tally, gains, allowed)])
    else:
        goal, rule = "the lowest cost", Rule(dict(checked_prices(cost)), True, keywords.get("prevalence"), limits)
        threshold, total = _cheapest(steps, rule, allowed)
    return Choice(
        threshold, goal, tuple(each.text for each in constraints), confidence, total, keywords, rule, name, plain
    )


def _limit(steps: Steps, query: Query, bound: Bound, allowed: Array, confidence: float | None) -> tuple[Query, Bound]:
    """A guarantee asks the rows for more than the bound. The loosest value that passed shows how much."""
    if confidence is None or not query.metric.has_interval:
        return query, bound
    passed = steps.values(query)[allowed]
    return query, Bound(float(passed.min() if bound.at_least else passed.max()), bound.at_least)


def _query(steps: Steps, name: str, keywords: Mapping[str, float]) -> Query:
    own, grid = Settings(keywords=keywords).keywords_for(name), steps.scoring.grid
    query = building.along_sweep(grid, name, own)
    # A rate within one class is the same at any prevalence, and keeps its exact test.
    if "prevalence" not in keywords or query.prevalence is not None or is_within_one_class(query):
        return query
    return building.along_sweep(grid, name, {**own, "prevalence": keywords["prevalence"]})


def _cheapest(steps: Steps, rule: Rule, allowed: Array) -> tuple[float, float]:
    """The threshold and its cost."""
    check_amounts(rule.prices, steps.scoring.counts.weights.amount)
    amounts = steps.amounts if rule.needs_amounts else None
    costs = rule.cost(steps.tally, amounts)
    place = choosing.best_place(steps.tally, -costs, allowed)
    if rule.may_flag_none and steps.thresholds[0] < math.inf:
        idle = rule.cost(choosing.flagging_none(steps.tally), amounts and choosing.flagging_none(amounts)).item()
        if idle < costs[place]:
            return math.inf, idle
    return float(steps.thresholds[place]), float(costs[place])


def _met_on_these_rows(steps: Steps, constraints: Sequence[Requirement], queries: Sequence[Query]) -> Array:
    allowed = np.ones(len(steps.thresholds), bool)
    for place, (constraint, query) in enumerate(zip(constraints, queries)):
        constraint.check_range(query.metric)
        if constraint.end != "value":
            raise ConfmatError(
                f"Leave .{constraint.end} out of {shown(constraint.text)}: {option('confidence')} does that work."
            )
        values, bound = steps.values(query), constraint.bound
        met = allowed & bound.is_met(values)
        if not met.any():
            problem = f"No threshold gives {_together(constraints, place)}, even on these rows."
            if len(reached := values[allowed & ~np.isnan(values)]):
                problem += f" The best here is {figure(reached.max() if bound.at_least else reached.min())}."
            raise ConfmatError(problem)
        allowed = met
    return allowed


def _guaranteed(
    steps: Steps, constraints: Sequence[Requirement], queries: Sequence[Query], allowed: Array, confidence: float
) -> Array:
    """The constraints that are tested share the risk equally."""
    risk = (1 - confidence) / sum(query.metric.has_interval for query in queries)
    for place, (constraint, query) in enumerate(zip(constraints, queries)):
        if query.metric.has_interval:
            allowed = allowed & guarantees.guaranteed(steps, query, constraint.bound, risk)
        if not allowed.any():
            raise ConfmatError(
                f"These rows are too few to promise {_together(constraints, place)} with {level(confidence)} "
                f"confidence. {_best_offer(steps, constraints, queries, place, risk)}.",
                TAKE_AT_ITS_WORD,
            )
    return allowed


def _together(constraints: Sequence[Requirement], last: int) -> str:
    return " together with ".join(constraint.text for constraint in constraints[last::-1])


def _best_offer(
    steps: Steps, constraints: Sequence[Requirement], queries: Sequence[Query], failed: int, risk: float
) -> str:
    """How far the constraint that failed must give way, while the others hold."""
    others = np.ones(len(steps.thresholds), bool)
    for place, (constraint, query) in enumerate(zip(constraints, queries)):
        if place != failed and query.metric.has_interval:
            others &= guarantees.guaranteed(steps, query, constraint.bound, risk)
        elif place != failed:
            others &= constraint.bound.is_met(steps.values(query))
    constraint = constraints[failed]
    best = guarantees.best_guarantee(steps, queries[failed], constraint.bound, risk, others)
    if best is None:
        return "Nothing useful can be promised"
    return f"The best that can be promised is {constraint.metric}{constraint.sign}{best:g}"
