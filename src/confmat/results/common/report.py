"""A summary as a report: the answer, what was evaluated, and then the detail, for all rows and for each group."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from confmat.errors import ConfmatError, plural
from confmat.messages import Doubt, Message
from confmat.queries.requirements import Requirement
from confmat.render.blocks import Answer, Facts, Findings, Notes, Section
from confmat.render.html import report_html
from confmat.render.html.page import MOST_GROUPS, Part
from confmat.render.room import Room
from confmat.render.wording import isolated, label_text
from confmat.results.common import gate
from confmat.results.common.gap_findings import worst_group_finding
from confmat.results.common.group_blocks import small_mark
from confmat.results.common.summary import Examples, Summary
from confmat.stats.ordering import worst_first

_OPENING = 3  # sentences
_ALL_ROWS = object()  # in place of a group's key, which may be None


def report(
    summary: Summary,
    title: str | None,
    examples: Examples,
    of_all_rows: Sequence[Requirement] = (),
    of_each_group: Sequence[Requirement] = (),
) -> str:
    if examples and not summary.shows_examples:
        raise ConfmatError("examples= are shown behind the cells of one model's matrix, which this report lacks.")
    by_group = _examples_by_group(examples)
    subject, by = summary.subject, label_text(summary.by, 60)

    def part(own: Summary, key: Any, name: str, which: str, checked: gate.Checked) -> Part:
        heading = " · ".join(filter(None, [which, subject, own.rows_text]))
        sections = partial(_sections, own, summary, by_group.get(key, {}), checked)
        return Part(key, name, heading, own.grid.size, own.is_weighted, sections)

    groups = []
    for key in _pickable(summary):
        group, name = summary.groups[key], isolated(summary.group_name(key, 60))
        with_rows = f"{name} ({plural(group.grid.n, 'row')}{small_mark(group)})"
        groups.append(part(group, key, with_rows, f"{isolated(by)}: {name}", gate.checked(group, of_each_group, ())))
    whole = part(summary, _ALL_ROWS, "All rows", "", gate.checked(summary, of_all_rows, of_each_group))
    return report_html(title or summary.title, summary.settings.confidence, whole, by, groups, len(summary.groups))


def _examples_by_group(examples: Examples) -> dict[Any, dict[Any, Sequence[object]]]:
    """A key is (actual, predicted) for all rows, or (group, actual, predicted)."""
    found: dict[Any, dict[Any, Sequence[object]]] = {}
    for key, texts in examples.items():
        if not isinstance(key, tuple) or len(key) not in (2, 3):
            raise ConfmatError("The keys of examples= must be (actual, predicted), or (group, actual, predicted).")
        group = key[0] if len(key) == 3 else _ALL_ROWS
        found.setdefault(group, {})[key[-2:]] = [texts] if isinstance(texts, str) else list(texts)
    return found


def _pickable(summary: Summary) -> list[Any]:
    """In their own order. Of too many, those that are among the worst in any metric, or among the largest."""
    ranked = summary.ranked_groups
    keys, groups = list(ranked.groups), list(ranked.groups.values())
    if len(keys) <= MOST_GROUPS:
        return keys
    orders = [np.argsort([-group.grid.n for group in groups], kind="stable"), *ranked.group_orders_by_point()]
    for name in ranked.group_names:
        orders.append(worst_first(ranked.query(name).metric, np.array([group.value(name) for group in groups])))
    best_rank = np.min([order.argsort() for order in orders], axis=0)
    return [keys[place] for place in np.sort(best_rank.argsort(kind="stable")[:MOST_GROUPS])]


def _sections(
    summary: Summary, whole: Summary, examples: Examples, checked: gate.Checked, room: Room
) -> Iterator[Section]:
    room = summary.page_room(room)
    missed = summary.warnings
    findings = [finding for finding in summary.page_findings() if finding not in missed]
    if summary.groups:
        findings = _with_worst_group(findings, summary)
    doubts = [note for note in summary.grid.notes if isinstance(note, Doubt)]
    cautions = [*summary.sampling_notes, *summary.grid.cautions, *summary.grid.on_dropped, *doubts]
    warnings = [*checked.warnings, *missed, *map(_for_report, cautions)]
    if summary is not whole and summary.is_small:
        warnings.append(f"This group has only {plural(summary.grid.n, 'row')}, so its figures are rough.")
    figures = summary.key_figures() if summary.grid.n else []
    yield Answer(figures, findings[:_OPENING], warnings, summary.picture(room, examples), summary.small_chart(room))
    if findings[_OPENING:]:
        yield Findings(findings[_OPENING:])
    yield Facts(summary.facts())
    if checked.table.length:
        yield checked.table
    yield from summary.sections(room, examples)
    if notes := [_for_report(note) for note in summary.notes if note not in cautions]:
        yield Notes(notes)


def _with_worst_group(findings: list[str], summary: Summary) -> list[str]:
    """It ends the opening. Where groups are judged by a cost or a constraint, their other metrics come last."""
    ranked, first, rest = summary.ranked_groups, findings[: _OPENING - 1], findings[_OPENING - 1 :]
    by_metric = worst_group_finding(ranked, summary.of_whom)
    if ranked.group_orders_by_point():
        return [*first, *ranked.dearest_group_finding(), *rest, *by_metric]
    return [*first, *by_metric, *rest]


def _for_report(note: str) -> str:
    return Message(note).for_report
