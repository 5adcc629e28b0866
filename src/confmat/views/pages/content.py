"""What the report holds. Every number is computed and worded here; the page's script only shows them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from confmat.errors import ConfmatError, plural
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary
from confmat.views import findings, outline
from confmat.views.pages import sweep_parts
from confmat.views.pages.matrix_parts import cards, change_data, class_table, matrix_data
from confmat.views.wording import label_text, level, printable

_MOST_GROUPS = 60
_CLASS_ROWS_FOR_GROUPS = 4000  # in all; past it, groups go without their own matrix and class table
_TITLES = {
    Summary: "Confusion matrix",
    ScoreSummary: "Scores and thresholds",
    ContrastSummary: "Model comparison",
    ScoreContrastSummary: "Model comparison",
}


def page_content(summary: AnySummary, title: str | None, examples: Mapping[Any, Sequence[str]]) -> dict[str, Any]:
    if examples and summary.grid.table.kind not in ("counts", "multilabel", "class_scores"):
        raise ConfmatError("examples= are shown behind the cells of one model's matrix, which this report lacks.")
    groups: list[tuple[Any, Any]] = list(summary.groups.items())
    by_size = np.argsort([-group.grid.n for _, group in groups], kind="stable")
    groups = [groups[place] for place in sorted(by_size[:_MOST_GROUPS])]
    detailed = len(groups) * summary.grid.size <= _CLASS_ROWS_FOR_GROUPS
    views = [{"name": "All rows", **_view(summary, examples, True)}]
    views += [
        {
            "name": f"{label_text(key, 60)} ({plural(group.grid.n, 'row')}{', small' * group.is_small})",
            **_view(group, {}, detailed, len(groups)),
        }
        for key, group in groups
    ]
    grouped = summary.decided if isinstance(summary, ScoreSummary) and summary.choice and summary.decided else summary
    return {
        "title": printable(title or _TITLES[type(summary)]),
        "level": level(summary.settings.confidence),
        "views": views,
        "by": label_text(", ".join(summary.grid.table.schema.by), 60),
        "groups_left_out": len(summary.groups) - len(groups),
        "group_blocks": outline.group_sheets(grouped),
        "data": {"views": [view["data"] for view in views], "explanations": findings.EXPLANATIONS},
    }


def _view(summary: AnySummary, examples: Mapping[Any, Sequence[str]], detailed: bool, among: int = 1) -> dict[str, Any]:
    """`among` is how many views share the page's room with this one."""
    view: dict[str, Any] = {
        "heading": findings.heading(summary),
        "findings": list(map(printable, findings.findings(summary))),
        "notes": [printable(note) for note in summary.notes if note not in summary.grid.cautions],
        "cards": [],
        "sheets": [],
        "charts": [],
        "classes": None,
        "differences": None,
        "slider": None,
        "data": {},
    }
    shown: Summary | None = None
    if isinstance(summary, Summary):
        view["cards"], shown = cards(summary), summary
    elif isinstance(summary, ScoreSummary):
        view["cards"] = cards(summary)
        if summary.scoring.per_class:
            view["sheets"], shown = [outline.score_class_sheet(summary, 200)] * detailed, summary.decided
        elif stops := sweep_parts.slider(summary, max(300 // among, 24)):
            view["slider"] = view["data"]["slider"] = stops
    else:
        view["differences"] = outline.difference_sheet(summary)
    if isinstance(summary, ContrastSummary) and detailed:
        view["sheets"] += [outline.recall_sheet(summary, max(200 // among, 10)), outline.moved_sheet(summary, 10)]
        view["data"]["matrix"] = change_data(summary)
    if isinstance(summary, ScoreSummary | ScoreContrastSummary) and detailed:
        view["charts"] = sweep_parts.charts(summary, max(450 // among, 60))
    if shown and shown.grid.n and detailed:
        view["classes"], view["data"]["matrix"] = class_table(shown), matrix_data(shown, examples)
        if shown.grid.size > 2 and len(shown.matrix.largest_errors(1)):
            view["sheets"].append(outline.confusion_sheet(shown, 10))
    return view
