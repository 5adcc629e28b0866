"""The groups side by side, the worst first."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from confmat.errors import ConfmatError
from confmat.messages import option
from confmat.render import columns
from confmat.render.blocks import Column, Dots, Groups, Table
from confmat.render.numbers import figure
from confmat.render.room import Room
from confmat.render.wording import and_joined, label_text
from confmat.results.common.metric_blocks import axis_title, of_rows
from confmat.results.common.summary import Summary
from confmat.results.common.summary_numbers import SMALL_GROUP
from confmat.stats.differences.gaps import Gap
from confmat.stats.interval import Interval
from confmat.stats.ordering import worst_first
from confmat.stats.spread import Variation

MOST_PANELS = 12
_GAP_ROWS = ("widest gap", "highest in", "lowest in")
S = TypeVar("S", bound=Summary)


class Figures(NamedTuple):
    """Of one metric or model: its value in each group that is shown, and how it varies over all groups."""

    column: Column
    spread: Variation
    gap: Gap | None = None


def worst_groups(summary: S, most: int | None, what: str = "") -> tuple[str, list[tuple[Any, S]]]:
    """A title, and the groups by the first of their metrics. `what` names that, if its name does not."""
    name, groups = summary.group_names[0], list(summary.groups.items())
    metric, values = summary.query(name).metric, np.array([group.value(name) for _, group in groups])
    worst = [groups[place] for place in worst_first(metric, values)[:most]]
    what = f"{'highest' if metric.better == 'lower' else 'lowest'} {what or name}"
    if len(worst) < len(groups):
        return f"The {len(worst)} of {len(groups):,} groups with the {what}", worst
    return f"Groups, the {what} first", worst


def group_table(summary: Summary, room: Room, gaps: Mapping[str, Gap] = {}, difference: str = "") -> Iterator[Groups]:
    """Nothing, if there are no groups. `difference` says what the values are, if they are differences."""
    if not summary.groups:
        return
    names = summary.group_names[: room.group_metrics]
    first = summary.metric_title(names[0], room)
    title, groups = worst_groups(summary, room.groups, f"difference in {first}" if difference else first)
    figures = {}
    for name in names:
        column = columns.intervals(summary.metric_title(name, room), (group.estimate(name) for _, group in groups))
        if room.fractions and not difference:
            column = columns.with_fractions(column, (of_rows(group.fraction(name)) for _, group in groups))
        figures[column.title] = Figures(column, summary.variation(name), gaps.get(name))
    yield laid_out(summary, groups, figures, room, f"{difference}. {title}" if difference else title)


def laid_out(
    summary: Summary, groups: Sequence[tuple[Any, Summary]], figures: Mapping[str, Figures], room: Room, title: str
) -> Groups:
    """A row for each of these groups, and then the spread and any gap over all of them."""
    spreads = {name: each.spread for name, each in figures.items()} if len(summary.groups) > 1 else {}
    below = ["mean", sd_title(room)] if spreads else []
    if any(each.gap for each in figures.values()):
        below += _GAP_ROWS
    shown = naming_columns(summary, groups, room, below)
    for column, spread, gap in figures.values():
        last: list[Interval | str] = [figure(spread.mean), figure(spread.sd)] if spreads else []
        if gap:
            last += _gap_cells(summary, gap, room)
        fractions = column.fractions and [*column.fractions, *[""] * len(last)]
        shown.append(column._replace(values=[*column.values, *last], fractions=fractions))
    table = Table(shown, title, footer=len(below))
    return Groups(table, footnote(summary, groups, spreads), [key for key, _ in groups])


def naming_columns(
    summary: Summary, groups: Sequence[tuple[Any, Summary]], room: Room, below: Sequence[str] = ()
) -> list[Column]:
    """The groups' names and sizes. `below` names the rows under them."""
    keys = [summary.group_name(key, room.group_name) + (" *" if group.is_small else "") for key, group in groups]
    sizes = [f"{group.grid.n:,}" for _, group in groups]
    names = columns.texts(label_text(summary.by or "group", room.group_name), [*keys, *below])
    return [names._replace(is_name=True), Column("rows", [*sizes, *[""] * len(below)])]


def sd_title(room: Room) -> str:
    return "standard deviation" if room.spelled_out else "sd"


def _gap_cells(summary: Summary, gap: Gap, room: Room) -> list[Interval | str]:
    if math.isnan(gap.interval.value) or gap.interval.value == 0:
        return [gap.interval, "", ""]
    return [gap.interval, *(summary.group_name(key, room.group_name) for key in (gap.highest, gap.lowest))]


def footnote(summary: Summary, shown: Sequence[tuple[Any, Summary]], spreads: Mapping[str, Variation] = {}) -> str:
    total, sentences = len(summary.groups), []
    if any(group.is_small for _, group in shown):
        sentences.append(f"* A small group, of fewer than {SMALL_GROUP} rows.")
    left_out = [
        f"{total - found.groups:,} for {label_text(name)}" for name, found in spreads.items() if found.groups < total
    ]
    if left_out:
        sentences.append(
            f"The mean and standard deviation leave out the groups where a value is undefined: {and_joined(left_out)}."
        )
    elif spreads and len(shown) < total:
        sentences.append(f"The mean and standard deviation are of all {total:,} groups.")
    return " ".join(sentences)


def _check_groups(summary: Summary) -> None:
    if not summary.groups:
        raise ConfmatError("There are no groups to plot.", f"Count with {option('by')} first.")


def largest_groups(summary: S, most: int) -> tuple[str, list[tuple[Any, S]]]:
    """For matrices side by side: their title, and the groups."""
    _check_groups(summary)
    groups, title = list(summary.groups.items()), f"By {label_text(summary.by, 40)}"
    if len(groups) > most:
        title += f": the largest {most} of {len(groups):,}"
        groups = sorted(groups, key=lambda item: -item[1].grid.n)[:most]
    return title, groups


def plotted_groups(summary: Summary, room: Room) -> tuple[str, list[str], list[Any]]:
    """For a row each: the title, the rows' names and the groups' keys."""
    _check_groups(summary)
    groups, total = worst_groups(summary, room.groups)[1], len(summary.groups)
    which = "the worst first" if len(groups) == total else f"the worst {len(groups)} of {total:,}"
    names = [f"{summary.group_name(key, 28)} (n = {group.grid.n:,}{small_mark(group)})" for key, group in groups]
    return f"By {label_text(summary.by, 40)}: {which}", names, [key for key, _ in groups]


def group_dots(summary: Summary, room: Room, difference: str = "") -> Dots:
    title, names, keys = plotted_groups(summary, room)
    groups = [summary.groups[key] for key in keys]
    series = {name: [group.estimate(name) for group in groups] for name in summary.group_names[: room.group_metrics]}
    return Dots(title, axis_title(summary, difference or "Value"), names, series, of_differences=bool(difference))


def small_mark(group: Summary) -> str:
    return ", small" if group.is_small else ""
