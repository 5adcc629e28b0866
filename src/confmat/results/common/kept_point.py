"""What a matrix keeps of the threshold that it was cut at: the costs, the constraints and how it was chosen."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from confmat.arrays import quietly
from confmat.errors import plural
from confmat.queries import building
from confmat.queries.costs import check_amounts
from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement, requirements
from confmat.queries.settings import Settings
from confmat.render.numbers import count_text, figure, json_number, level, rounded_threshold
from confmat.render.wording import and_joined, capitalized
from confmat.results.common.label_summary import LabelSummary, prevalence_phrase
from confmat.results.common.metric_words import condition_in_words, judged_in_words, prices_in_words
from confmat.stats.evaluation import Evaluation
from confmat.stats.samples.tallying import Pairs
from confmat.stats.thresholds.choosing import Rule, flagging_none
from confmat.stats.values import only
from confmat.tables.counts import PREDICTED
from confmat.tables.weights import needs_amounts


def with_kept_keywords(settings: Settings, point: Mapping[str, Any]) -> Settings:
    """The usual summary adds the metrics that the point was chosen by."""
    kept = {key: point[key] for key in ("cost", "beta", "prevalence") if key in point}
    if needs_amounts(kept.get("cost")):
        del kept["cost"]
    return settings if settings.metrics else replace(settings, keywords={**kept, **settings.keywords})


def total_cost(evaluation: Evaluation, flagging: bool = True) -> float | None:
    """Without `flagging`, it is what doing nothing would cost."""
    grid, positive = evaluation.grid, evaluation.grid.classes.positive
    if (rule := cost_rule(grid.schema.point)) is None or positive is None:
        return None
    tally, amounts = only(evaluation.tally, positive), None
    check_amounts(rule.prices, grid.counts.weights.amount)
    if (amount := grid.counts.weights.amount) is not None:
        actual, predicted = grid.counts.actual.codes, grid.counts.columns[PREDICTED].codes
        scored = actual < grid.size
        amounts = only(Pairs(actual[scored], predicted[scored], grid.size).tally(amount[scored]), positive)
    if not flagging:
        tally, amounts = flagging_none(tally), amounts and flagging_none(amounts)
    with quietly():
        return float(rule.cost(tally, amounts).item())


def cost_rule(point: Mapping[str, Any]) -> Rule | None:
    return Rule(point["cost"], prevalence=point.get("prevalence")) if "cost" in point else None


def sentences(summary: LabelSummary) -> Iterator[str]:
    evaluation, point = summary.evaluation, summary.grid.schema.point
    if point.get("held_out"):
        goal = f", for {point['goal']}" if "goal" in point else ""
        if point.get("threshold") == math.inf:
            yield f"Flagging nothing was chosen beforehand{goal}."
        else:
            which = (
                f"The threshold {rounded_threshold(point['threshold'])} was"
                if "threshold" in point
                else "The thresholds were"
            )
            yield f"{which} chosen beforehand{goal}."
    if (total := total_cost(evaluation)) is not None and evaluation.sample.values.any():
        yield _on_the_cost(evaluation, total)
    if point.get("held_out"):
        for constraint in constraints_of(point):
            value = constrained_value(evaluation, constraint)
            holds = "holds" if constraint.bound.is_met(value) else "does not hold"
            wanted = constraint_in_words(constraint, point, "be")
            yield f"On these rows, the requirement that {wanted} {holds}: it is {judged_in_words(constraint, value)}."


def _on_the_cost(evaluation: Evaluation, total: float) -> str:
    point, sample = evaluation.grid.schema.point, evaluation.sample
    subject = f"The cost of these rows{prevalence_phrase(point)}"
    if not math.isfinite(total):
        return f"{subject} is undefined, since it needs both positives and negatives."
    unit = "a row" if sample.weights.weight is None else "for each unit of weight"
    mean = figure(total / sample.values.sum())
    return f"{subject} is {count_text(total)} in all, or {mean} {unit}, where {prices_in_words(point['cost'])}."


def constraints_of(point: Mapping[str, Any], for_group: bool = False) -> list[Requirement]:
    """A number of alerts is asked of all the rows together, and of no one group."""
    found = requirements(point.get("constraints"))
    return [each for each in found if parse(each.metric)[0].has_interval or not for_group]


def constraint_in_words(constraint: Requirement, point: Mapping[str, Any], verb: str = "") -> str:
    has_its_own = "prevalence" in parse(constraint.metric)[1]
    return condition_in_words(constraint, verb, "" if has_its_own else prevalence_phrase(point))


def prevalence_for(name: str, point: Mapping[str, Any]) -> dict[str, Any]:
    """The keyword for a metric of the goal or a constraint, which is judged at the point's prevalence."""
    return {} if "prevalence" in parse(name)[1] else {"prevalence": point.get("prevalence")}


def constrained_value(evaluation: Evaluation, constraint: Requirement) -> float:
    keywords = prevalence_for(constraint.metric, evaluation.grid.schema.point)
    return evaluation.value(building.of_labels(evaluation.grid, constraint.metric, keywords))


def is_missed(constraint: Requirement, value: float) -> bool:
    """An undefined value, such as the precision of no alerts, neither meets a constraint nor misses it."""
    return not math.isnan(value) and not constraint.bound.is_met(value)


def outcome(constraint: Requirement, value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{judged_in_words(constraint, value)}, {'missed' if is_missed(constraint, value) else 'met'}"


def warnings(summary: LabelSummary) -> list[str]:
    """Each constraint that these rows miss, and each that some of their groups do."""
    point, found = summary.grid.schema.point, []
    for constraint in constraints_of(point, summary.is_a_group):
        if is_missed(constraint, value := constrained_value(summary.evaluation, constraint)):
            where = "in this group" if summary.is_a_group else "on these rows"
            found.append(f"{_demand(constraint, point)}, but is {judged_in_words(constraint, value)} {where}.")
    return [*found, *misses_in_groups(summary)]


def misses_in_groups(summary: LabelSummary) -> Iterator[str]:
    point, groups = summary.grid.schema.point, summary.evaluation.groups
    for constraint in constraints_of(point, for_group=True) if len(groups) > 1 else ():
        values = {key: constrained_value(group, constraint) for key, group in groups.items()}
        missing = [key for key, value in values.items() if is_missed(constraint, value)]
        missing.sort(key=lambda key: -abs(values[key] - constraint.number))
        if listed := [f"{judged_in_words(constraint, values[key])} in {summary.quoted_group(key)}" for key in missing]:
            more = f", and falls short in {plural(len(listed) - 3, 'more group')}" if len(listed) > 3 else ""
            why = "The threshold was chosen for all groups together."
            yield f"{_demand(constraint, point)}, but is {and_joined(listed[:3])}{more}. {why}"


def _demand(constraint: Requirement, point: Mapping[str, Any]) -> str:
    return capitalized(constraint_in_words(constraint, point, "should be"))


def facts(summary: LabelSummary) -> dict[str, str]:
    point, keywords = summary.grid.schema.point, summary.settings.keywords
    found = {"Threshold": "none: nothing is flagged"} if point.get("threshold") == math.inf else {}
    if "goal" in point:
        found["Chosen for"] = point["goal"] + (", on other rows" if point.get("held_out") else "")
    if constraints := constraints_of(point):
        found["Required"] = and_joined(list(map(condition_in_words, constraints)))
    if "cost" in point:
        found["Costs"] = f"{prices_in_words(point['cost'])}; nothing else is charged"
    if "prevalence" in keywords:
        found["Prevalence assumed"] = level(keywords["prevalence"])
    return found


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    point, total = evaluation.grid.schema.point, total_cost(evaluation)
    found: dict[str, Any] = {"threshold": json_number(point["threshold"])} if "threshold" in point else {}
    return found if total is None else {**found, "cost": json_number(total)}
