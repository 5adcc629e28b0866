"""Whether a result meets its requirements, as a whole or in each of its groups."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from confmat.errors import ConfmatError
from confmat.messages import option
from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement
from confmat.render import columns
from confmat.render.blocks import Table
from confmat.render.wording import capitalized, first_few, quoted
from confmat.results.common.metric_words import condition_in_words, judged_figure, judged_in_words
from confmat.results.common.summary import Summary


def unmet(summary: Summary, requirements: Sequence[Requirement]) -> Iterator[str]:
    """Each requirement that all the rows together fail, in words. An undefined value fails."""
    for requirement in requirements:
        judged = _judged(summary, requirement)
        if not requirement.bound.is_met(value := _value(judged, requirement)):
            pooled = " on the pooled rows of all groups" if len(judged.groups) > 1 else ""
            yield f"{_but(summary, requirement)} {judged_figure(requirement, value)}{pooled}"


def unmet_in_groups(summary: Summary, requirements: Sequence[Requirement]) -> Iterator[str]:
    for requirement in requirements:
        judged = _judged(summary, requirement)
        if not judged.groups:
            raise ConfmatError(
                f"{option('require_each')} tests each group, but there are none.", f"Name them with {option('by')}."
            )
        if failing := _failing_groups(judged, requirement):
            yield f"{_but(summary, requirement)} {failing}"


class Checked(NamedTuple):
    """For a page."""

    table: Table
    warnings: list[str]


def checked(summary: Summary, of_all_rows: Sequence[Requirement], of_each_group: Sequence[Requirement]) -> Checked:
    rows = []
    for requirement in of_all_rows:
        value = _value(_judged(summary, requirement), requirement)
        rows.append((requirement, "", judged_in_words(requirement, value), bool(requirement.bound.is_met(value))))
    for requirement in of_each_group:
        failing = _failing_groups(_judged(summary, requirement), requirement, judged_in_words)
        rows.append((requirement, " in each group", failing, not failing))
    whose = " of the candidate" if summary.of_differences else summary.of_whom
    warnings = [
        f"{capitalized(condition_in_words(requirement, 'should be', whose))}{where}, but is {found}."
        for requirement, where, found, is_met in rows
        if not is_met
    ]
    shown = [
        columns.texts("requirement", (capitalized(condition_in_words(each)) + where for each, where, _, _ in rows)),
        columns.texts("found", (found for _, _, found, _ in rows)),
        columns.texts("outcome", ("met" if is_met else "not met" for *_, is_met in rows)),
    ]
    return Checked(Table(shown, f"Requirements{whose.removesuffix(',')}"), warnings)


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


def _failing_groups(
    summary: Summary, requirement: Requirement, text_of: Callable[[Requirement, float], str] = judged_figure
) -> str:
    """Their values and names, the furthest from the bound first."""
    values: dict[Any, float] = {key: _value(group, requirement) for key, group in summary.groups.items()}
    failing = [key for key, value in values.items() if not requirement.bound.is_met(value)]
    failing.sort(key=lambda key: -np.nan_to_num(abs(values[key] - requirement.number), nan=-math.inf))
    listed = [f"{text_of(requirement, values[key])} in {summary.quoted_group(key)}" for key in failing]
    return first_few(listed) if listed else ""
