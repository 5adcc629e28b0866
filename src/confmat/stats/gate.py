"""Whether a result meets its requirements."""

import math
from collections.abc import Iterable

from confmat.stats.contrast_summary import AnySummary
from confmat.stats.interval import figure
from confmat.stats.query import parse
from confmat.stats.requirements import Requirement
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary


def unmet(summary: AnySummary, requirements: Iterable[Requirement]) -> list[str]:
    """Each requirement that fails, in words. An undefined value fails. In a comparison they are the candidate's."""
    judged = summary if isinstance(summary, Summary | ScoreSummary) else summary.candidate
    failed = []
    for requirement in requirements:
        metric = parse(requirement.metric)[0]
        requirement.check_range(metric)
        of_scores = metric.scope in ("ranking", "forecast")
        source = judged.decided if isinstance(judged, ScoreSummary) and judged.decided and not of_scores else judged
        value = getattr(source.estimate(requirement.metric), requirement.end)
        if not requirement.is_met(value):
            # Enough digits that a near miss does not read as a pass.
            digits = next(
                (
                    digits
                    for digits in range(3, 13)
                    if math.isnan(value) or not requirement.is_met(round(value, digits))
                ),
                12,
            )
            end = "" if requirement.end == "value" else f".{requirement.end}"
            failed.append(f"{requirement.text}, but {requirement.metric}{end} is {figure(value, digits)}")
    return failed
