"""What a matrix keeps of the threshold that it was cut at: the costs, the constraints and how it was chosen."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from confmat.arrays import quietly
from confmat.queries import building
from confmat.queries.costs import check_amounts
from confmat.queries.requirements import Requirement, requirements
from confmat.queries.settings import Settings
from confmat.render.numbers import count_text, figure, json_number
from confmat.render.wording import and_joined
from confmat.results.common.gate import value_text
from confmat.results.common.label_summary import prevalence_phrase
from confmat.stats.evaluation import Evaluation
from confmat.stats.samples.tallying import Pairs
from confmat.stats.thresholds.choosing import Rule
from confmat.stats.values import only
from confmat.tables.counts import PREDICTED
from confmat.tables.weights import needs_amounts


def with_kept_keywords(settings: Settings, point: Mapping[str, Any]) -> Settings:
    """The usual summary adds the metrics that the point was chosen by."""
    kept = {key: point[key] for key in ("cost", "beta", "prevalence") if key in point}
    if needs_amounts(kept.get("cost")):
        del kept["cost"]
    return settings if settings.metrics else replace(settings, keywords={**kept, **settings.keywords})


def total_cost(evaluation: Evaluation) -> float | None:
    grid, positive = evaluation.grid, evaluation.grid.classes.positive
    if "cost" not in grid.schema.point or positive is None:
        return None
    rule, amounts = Rule(grid.schema.point["cost"], prevalence=grid.schema.point.get("prevalence")), None
    check_amounts(rule.prices, grid.counts.weights.amount)
    if (amount := grid.counts.weights.amount) is not None:
        actual, predicted = grid.counts.actual.codes, grid.counts.columns[PREDICTED].codes
        scored = actual < grid.size
        amounts = only(Pairs(actual[scored], predicted[scored], grid.size).tally(amount[scored]), positive)
    with quietly():
        return float(rule.cost(only(evaluation.tally, positive), amounts).item())


def sentences(evaluation: Evaluation) -> Iterator[str]:
    point = evaluation.grid.schema.point
    if point.get("held_out"):
        threshold = f"The threshold {point['threshold']:.4g} was" if "threshold" in point else "The thresholds were"
        goal = f", for {point['goal']}" if "goal" in point else ""
        yield f"{threshold} chosen beforehand{goal}."
    if (total := total_cost(evaluation)) is not None and evaluation.sample.values.any():
        yield _on_the_cost(evaluation, total)
    if point.get("held_out"):
        yield from (_on_a_constraint(evaluation, each) for each in requirements(point.get("constraints")))


def _on_the_cost(evaluation: Evaluation, total: float) -> str:
    point, sample = evaluation.grid.schema.point, evaluation.sample
    subject = f"The cost of these rows{prevalence_phrase(point)}"
    if not math.isfinite(total):
        return f"{subject} is undefined, since it needs both positives and negatives."
    prices = [
        f"each {cell.upper()} costs {'its amount' if price == 'amount' else f'{price:,.10g}'}"
        for cell, price in point["cost"].items()
    ]
    unit = "a row" if sample.weights.weight is None else "for each unit of weight"
    mean = figure(total / sample.values.sum())
    return f"{subject} is {count_text(total)} in all, or {mean} {unit}, where {and_joined(prices)}."


def _on_a_constraint(evaluation: Evaluation, constraint: Requirement) -> str:
    grid, point = evaluation.grid, evaluation.grid.schema.point
    query = building.of_labels(grid, constraint.metric)
    if query.prevalence is None and "prevalence" in point:
        query = building.of_labels(grid, constraint.metric, {"prevalence": point["prevalence"]})
    value = evaluation.value(query)
    holds = "holds" if constraint.bound.is_met(value) else "does not hold"
    return f"On these rows{prevalence_phrase(point)}, {constraint.text} {holds}: it is {value_text(constraint, value)}."


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    point, total = evaluation.grid.schema.point, total_cost(evaluation)
    found: dict[str, Any] = {"threshold": json_number(point["threshold"])} if "threshold" in point else {}
    return found if total is None else {**found, "cost": json_number(total)}
