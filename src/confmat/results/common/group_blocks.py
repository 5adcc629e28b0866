"""The groups side by side."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from confmat.errors import ConfmatError
from confmat.messages import option
from confmat.render import columns
from confmat.render.blocks import Column, Dots, Groups, Table
from confmat.render.room import Room
from confmat.render.wording import label_text
from confmat.results.common.metric_blocks import axis_title, of_rows
from confmat.results.common.summary import SMALL_GROUP, Summary
from confmat.stats.differences.gaps import Gap
from confmat.stats.ordering import worst_first

MOST_PANELS = 12
S = TypeVar("S", bound=Summary)


def group_table(summary: Summary, room: Room, gaps: Mapping[str, Gap] = {}, difference: str = "") -> Iterator[Groups]:
    """Nothing, if there are no groups. `difference` says what the values are, if they are differences."""
    if not summary.groups:
        return
    names, groups = summary.group_names[: room.group_metrics], list(summary.groups.items())
    title = f"{difference}, by group" if difference else ""
    if room.groups and len(groups) > room.groups:
        metric, values = summary.query(names[0]).metric, [group.estimate(names[0]).value for _, group in groups]
        worst = worst_first(metric, np.array(values), undefined_first=True)[: room.groups]
        end = "highest" if metric.better == "lower" else "lowest"
        what = f"difference in {names[0]}" if difference else names[0]
        title = f"The {room.groups} of {len(groups):,} groups with the {end} {what}"
        groups = [groups[place] for place in worst]
    keys = [label_text(key, room.group_name) + (" *" if group.is_small else "") for key, group in groups]
    sizes: list[int | None] = [group.grid.n for _, group in groups]
    found = {name: [group.estimate(name) for _, group in groups] for name in names}
    if gaps:
        keys.append("widest gap")
        sizes.append(None)
        for name, intervals in found.items():
            intervals.append(gaps[name].interval)
    shown = [
        columns.texts(label_text(summary.by or "group", room.group_name), keys),
        Column("rows", sizes, lambda rows: "" if rows is None else f"{rows:,}"),
    ]
    for name, intervals in found.items():
        column = columns.intervals(name, intervals)
        if room.fractions and not difference:
            column = columns.with_fractions(column, [*(of_rows(group.fraction(name)) for _, group in groups), None])
        shown.append(column)
    any_small = any(group.is_small for _, group in groups)
    yield Groups(Table(shown, title), f"* A small group, of fewer than {SMALL_GROUP} rows." if any_small else "")


def largest_groups(summary: S, most: int | None) -> tuple[str, list[tuple[Any, S]]]:
    """For a picture: its title, and the groups in it."""
    if not summary.groups:
        raise ConfmatError("There are no groups to plot.", f"Count with {option('by')} first.")
    groups, title = list(summary.groups.items()), f"By {label_text(summary.by, 40)}"
    if most and len(groups) > most:
        title += f": the largest {most} of {len(groups):,}"
        groups = sorted(groups, key=lambda item: -item[1].grid.n)[:most]
    return title, groups


def group_dots(summary: Summary, room: Room, what: str = "Value") -> Dots:
    title, groups = largest_groups(summary, room.groups)
    names = [f"{label_text(key, 28)} (n = {group.grid.n:,}{small_mark(group)})" for key, group in groups]
    series = {name: [group.estimate(name) for _, group in groups] for name in summary.group_names[: room.group_metrics]}
    return Dots(title, axis_title(summary, what), names, series)


def small_mark(group: Summary) -> str:
    return ", small" if group.is_small else ""
