"""What the report's template is given. Every number is worded here; the page's script only shows them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, assert_never

import numpy as np

from confmat.render import blocks
from confmat.render.html import charts, matrices
from confmat.render.numbers import bounds_text, figure, level
from confmat.render.room import Room
from confmat.render.wording import explanations, label_text, metric_title, printable

_MOST_GROUPS = 60
_CLASS_ROWS_FOR_GROUPS = 4000  # in all; past it, groups go without their own matrix and class table


class Part(NamedTuple):
    """All the rows, or one group's."""

    name: str
    heading: str
    rows: int
    classes: int
    is_weighted: bool
    has_intervals: bool
    sections: Callable[[Room], Iterable[blocks.Section]]


def page_content(title: str, confidence: float, whole: Part, by: str, groups: Sequence[Part]) -> dict[str, Any]:
    largest = np.argsort([-group.rows for group in groups], kind="stable")[:_MOST_GROUPS]
    shown = [groups[place] for place in sorted(largest)]
    details = len(shown) * whole.classes <= _CLASS_ROWS_FOR_GROUPS
    views = [_view(whole, _room(1, details=True)), *(_view(group, _room(len(shown), details)) for group in shown)]
    return {
        "title": printable(title),
        "by": label_text(by, 60),
        "views": views,
        "page": {
            "intervals": f"with {level(confidence)} intervals" if whole.has_intervals else "with no intervals",
            "by_weight": ", by weight" if whole.is_weighted else "",
            "groups_left_out": len(groups) - len(shown),
        },
        "data": {"views": [view["data"] for view in views], "explanations": explanations(whole.is_weighted)},
    }


def _room(sharing: int, details: bool) -> Room:
    """For one of so many views that share the page's size."""
    return Room(
        classes=200,
        confusions=10,
        changed_classes=max(200 // sharing, 10),
        changed_cells=10,
        groups=None,
        group_metrics=None,
        group_name=None,
        points=max(450 // sharing, 60),
        stops=max(300 // sharing, 24),
        details=details,
    )


def _view(part: Part, room: Room) -> dict[str, Any]:
    given = list(part.sections(room))
    slider = next((block for block in given if isinstance(block, blocks.Slider)), None)
    sections = [_section(block, slider) for block in given]
    for_script = {macro: content for macro, content in sections if macro in ("matrix", "slider")}
    return {"name": part.name, "heading": part.heading, "sections": sections, "data": for_script}


def _section(block: blocks.Section, slider: blocks.Slider | None) -> tuple[str, Any]:
    """The macro of `sections.html` that sets a block, and what it is given."""
    match block:
        case blocks.Findings():
            return "findings", {"sentences": list(map(printable, block.sentences))}
        case blocks.Notes():
            return "notes", {"notes": list(map(printable, block.notes))}
        case blocks.Table():
            return "table", block
        case blocks.Groups():
            return "groups", block
        case blocks.Cards():
            return "cards", {"title": block.title, "cards": list(map(_card, block.cards))}
        case blocks.Matrix():
            return "matrix", matrices.counts(block)
        case blocks.ChangeMatrix():
            return "matrix", matrices.changes(block)
        case blocks.ClassTable():
            return "classes", matrices.class_table(block)
        case blocks.Panels():
            curves = [chart for chart in block.charts if isinstance(chart, blocks.Curves)]
            return "charts", {"charts": [charts.chart(each, slider) for each in curves]}
        case blocks.Dots():
            return "dots", charts.dots(block)
        case blocks.Slider():
            return "slider", charts.slider(block)
    assert_never(block)


def _card(card: blocks.Card) -> dict[str, str]:
    value, bounds = figure(card.interval.value), bounds_text(card.interval)
    return {"name": metric_title(card.name), "value": value, "bounds": bounds, "text": card.text}
