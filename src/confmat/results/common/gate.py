"""Whether a result meets its requirements."""

from collections.abc import Iterable

from confmat.queries.parsing import parse
from confmat.queries.requirements import Requirement
from confmat.render.numbers import figure
from confmat.results.common.summary import Summary


def unmet(summary: Summary, requirements: Iterable[Requirement]) -> list[str]:
    """Each requirement that fails, in words. An undefined value fails."""
    failed = []
    for requirement in requirements:
        metric, bound = parse(requirement.metric)[0], requirement.bound
        requirement.check_range(metric)
        value = getattr(summary.judged_on(metric).estimate(requirement.metric), requirement.end)
        if not bound.is_met(value):
            # Enough digits that a near miss does not read as a pass.
            digits = next((digits for digits in range(3, 13) if not bound.is_met(round(value, digits))), 12)
            end = "" if requirement.end == "value" else f".{requirement.end}"
            failed.append(f"{requirement.text}, but {requirement.metric}{end} is {figure(value, digits)}")
    return failed
