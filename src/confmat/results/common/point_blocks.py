"""What a page shows of a threshold that was decided on: its cost, its alerts and its constraints."""

import math
from collections.abc import Iterator

import numpy as np

from confmat.arrays import Array
from confmat.render import columns
from confmat.render.blocks import Column, Groups, KeyFigure, Table
from confmat.render.numbers import count_text, percent
from confmat.render.room import Room
from confmat.render.wording import first_few
from confmat.results.common import group_blocks, kept_point
from confmat.results.common.label_summary import LabelSummary, prevalence_phrase


def key_figures(summary: LabelSummary, threshold: str, title: str = "Threshold") -> list[KeyFigure]:
    point = summary.grid.schema.point
    first = KeyFigure(threshold, title, "Scores of this or more are flagged")
    if point["threshold"] == math.inf and not _alerts(summary):
        first = KeyFigure("Flag nothing", title)
    share = (
        f"{percent(summary.as_named('flagged').value)} of {'all the weight' if summary.is_weighted else 'these rows'}"
    )
    alerts = KeyFigure(count_text(_alerts(summary)), f"Alerts{summary.by_weight}", share)
    if "cost" not in point:
        precision = summary.named_figure(summary.at_prevalence("precision"), "An alert is right")
        return [first, summary.named_figure("recall", "Positives found"), precision, alerts]
    cost, idle = _costs(summary)
    of_idle = f"\n{percent(1 - cost / idle)} less" if 0 <= cost < idle else ""
    against = f"against {count_text(idle)} for doing nothing{of_idle}"
    saving = KeyFigure(count_text(idle - cost), "Saving", against, standing="better" if cost < idle else "unclear")
    if cost > idle:
        saving = KeyFigure(count_text(cost - idle), "Loss", against, standing="worse")
    return [
        first,
        KeyFigure(count_text(cost), f"Cost{summary.by_weight}", f"for these rows{prevalence_phrase(point)}"),
        saving,
        alerts,
    ]


def _alerts(summary: LabelSummary) -> float:
    return float(summary.evaluation.tally.predicted_positives[summary.classes.positive or 0])


def _costs(summary: LabelSummary) -> tuple[float, float]:
    """At the threshold, and of doing nothing."""
    cost, idle = (kept_point.total_cost(summary.evaluation, flagging) for flagging in (True, False))
    assert cost is not None and idle is not None
    return cost, idle


def group_orders(summary: LabelSummary) -> list[Array]:
    """The places of the groups: the dearest first, and for each constraint the furthest from it first."""
    point, groups = summary.grid.schema.point, summary.groups.values()
    if not summary.is_binary:
        return []
    goodness = [[-_costs(group)[0] for group in groups]] if "cost" in point else []
    for constraint in kept_point.constraints_of(point, for_group=True):
        sign = 1 if constraint.bound.at_least else -1
        goodness.append([sign * kept_point.constrained_value(group.evaluation, constraint) for group in groups])
    return [np.argsort(each, kind="stable") for each in goodness]


def dearest_group_finding(summary: LabelSummary) -> list[str]:
    if "cost" not in summary.grid.schema.point or not summary.is_binary:
        return []
    costs = {key: cost for key, group in summary.groups.items() if not math.isnan(cost := _costs(group)[0])}
    if len(set(costs.values())) < 2:
        return []
    highest = max(costs.values())
    names = first_few([summary.quoted_group(key) for key, cost in costs.items() if cost == highest], 3)
    return [f"The cost is highest in {names} ({count_text(highest)})."]


def group_table(summary: LabelSummary, room: Room) -> Iterator[Groups]:
    point, groups = summary.grid.schema.point, list(summary.groups.items())
    if not groups or not (orders := group_orders(summary)):
        return
    shown = [groups[place] for place in orders[0][: room.groups]]
    title = "The requirements in each group, the worst first"
    listed = group_blocks.naming_columns(summary, shown, room)
    listed.append(columns.counts(f"alerts{summary.by_weight}", (_alerts(group) for _, group in shown)))
    if "cost" in point:
        title = f"Cost in each group{prevalence_phrase(point)}{summary.by_weight}, the highest first"
        cost, idle = np.array([_costs(group) for _, group in shown]).T
        listed += map(columns.counts, ("cost", "cost of doing nothing", "saving"), (cost, idle, idle - cost))
    for constraint in kept_point.constraints_of(point, for_group=True):
        values = (kept_point.constrained_value(group.evaluation, constraint) for _, group in shown)
        outcomes = [kept_point.outcome(constraint, value) for value in values]
        listed.append(Column(kept_point.constraint_in_words(constraint, point), outcomes))
    if len(shown) < len(groups):
        title += f": {len(shown):,} of {len(groups):,}"
    yield Groups(Table(listed, title), group_blocks.footnote(summary, shown), [key for key, _ in shown])
