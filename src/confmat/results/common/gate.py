"""Whether a result meets its requirements, as a whole or in each of its groups."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from confmat.errors import ConfmatError
from confmat.messages import option
from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement
from confmat.render.numbers import count_text, figure
from confmat.render.wording import first_few, quoted
from confmat.results.common.summary import Summary


def value_text(requirement: Requirement, value: float) -> str:
    """With enough digits that a near miss does not read as a pass, nor a pass as a miss."""
    if value > 1 and float(value).is_integer():  # such as a number of alerts
        return count_text(value)
    is_met = requirement.bound.is_met
    return figure(value, next((digits for digits in range(3, 13) if is_met(round(value, digits)) == is_met(value)), 12))


def unmet(summary: Summary, requirements: Sequence[Requirement]) -> Iterator[str]:
    """Each requirement that all the rows together fail, in words. An undefined value fails."""
    for requirement in requirements:
        judged = _judged(summary, requirement)
        if not requirement.bound.is_met(value := _value(judged, requirement)):
            pooled = " on the pooled rows of all groups" if len(judged.groups) > 1 else ""
            yield f"{_but(summary, requirement)} {value_text(requirement, value)}{pooled}"


def unmet_in_groups(summary: Summary, requirements: Sequence[Requirement]) -> Iterator[str]:
    for requirement in requirements:
        judged = _judged(summary, requirement)
        if not judged.groups:
            raise ConfmatError(
                f"{option('require_each')} tests each group, but there are none.", f"Name them with {option('by')}."
            )
        if failing := _failing_groups(judged, requirement):
            yield f"{_but(summary, requirement)} {failing}"


def on_pooling(summary: Summary, requirements: Sequence[Requirement]) -> Iterator[str]:
    """For each requirement that the pooled rows meet, where there are groups that it did not test."""
    for requirement in requirements:
        judged = _judged(summary, requirement)
        if len(judged.groups) > 1 and requirement.bound.is_met(_value(judged, requirement)):
            failing = _failing_groups(judged, requirement)
            within = f"It is {failing}." if failing else "Each of them meets it too."
            tested = f"was tested on the pooled rows, and not in each group of {quoted(judged.by)}"
            yield f"{requirement.text} {tested}. {within} To test every group, use --require-each."


def _judged(summary: Summary, requirement: Requirement) -> Summary:
    metric = parse(requirement.metric)[0]
    requirement.check_range(metric)
    return summary.judged_on(metric)


def _value(summary: Summary, requirement: Requirement) -> float:
    if requirement.end == "value":
        return summary.value(requirement.metric)
    return float(getattr(summary.estimate(requirement.metric), requirement.end))


def _but(summary: Summary, requirement: Requirement) -> str:
    end = "" if requirement.end == "value" else f".{requirement.end}"
    return f"{requirement.text}, but {requirement.metric}{end}{summary.of_whom} is"


def _failing_groups(summary: Summary, requirement: Requirement) -> str:
    """Their values and names, the furthest from the bound first."""
    values: dict[Any, float] = {key: _value(group, requirement) for key, group in summary.groups.items()}
    failing = [key for key, value in values.items() if not requirement.bound.is_met(value)]
    failing.sort(key=lambda key: -np.nan_to_num(abs(values[key] - requirement.number), nan=-math.inf))
    return first_few([f"{value_text(requirement, values[key])} in {quoted(key)}" for key in failing]) if failing else ""
