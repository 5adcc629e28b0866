"""Values with their intervals, one row each: classes, groups, metrics and differences."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from confmat.errors import ConfmatError
from confmat.messages import option
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.interval import Estimate
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary
from confmat.views.plots.canvas import (
    BLUE,
    GREY,
    ORANGE,
    POINTS,
    SERIES,
    Canvas,
    label_style,
    legend,
    named,
    style_axes,
    widest,
)
from confmat.views.wording import label_text, level

_MOST_ROWS = 30
_MARKERS = "osD^vP"


def _dots(
    canvas: Canvas,
    names: Sequence[str],
    series: Mapping[str, Sequence[Estimate]],
    title: str,
    across: str,
    colours: Sequence[str] | None = None,
) -> Axes:
    """`colours` gives each row of a single series its own."""
    ax = canvas.axes(5.2 + widest(names, 9) / POINTS, 1.5 + len(names) * (0.13 + 0.1 * len(series)))
    for place, (name, estimates) in enumerate(series.items()):
        heights = np.arange(len(names)) + (place - (len(series) - 1) / 2) * 0.7 / len(series)
        value, low, high = np.array([(found.value, found.low, found.high) for found in estimates]).reshape(-1, 3).T
        colour = SERIES[place % len(SERIES)]
        ax.hlines(heights, low, high, colors=colours or colour, linewidth=1.4)
        ax.scatter(
            value, heights, s=22, c=colours or colour, marker=_MARKERS[place % len(_MARKERS)], zorder=3, clip_on=False
        )
        named(ax.plot([], [], color=colour, marker=_MARKERS[place % len(_MARKERS)], markersize=4.5)[0], name)
    room = ax.get_position().height * ax.figure.bbox.height * POINTS / ax.figure.dpi / max(len(names), 1)
    ax.set_yticks(range(len(names)), names, **label_style(names))
    ax.set_ylim(len(names) - 0.5, -0.5)
    style_axes(ax, "x")
    ax.tick_params(axis="y", length=0, labelsize=min(9, 0.75 * room))
    if len(series) > 1:
        for row in range(0, len(names), 2):
            ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.06, linewidth=0)
        legend(ax, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(series), borderaxespad=0.1, borderpad=0.2)
    ax.set_title(title, fontsize=10, loc="left", pad=22 if len(series) > 1 else 8, **label_style([title]))
    ax.set_xlabel(across, fontsize=9)
    return ax


def _with_interval(summary: AnySummary, what: str = "Value") -> str:
    return f"{what}, with {level(summary.settings.confidence)} interval"


def classes(summary: Summary | ScoreSummary, canvas: Canvas, top: int | None) -> Axes:
    most, size = top or _MOST_ROWS, summary.grid.size
    if isinstance(summary, Summary):
        shown = summary.class_names if summary.settings.metrics else ["precision", "recall"]
        found, worst = {name: summary.for_each_class(name) for name in shown}, summary.worst_first
    else:
        found, worst = summary.class_metrics, summary.class_metrics["roc_auc"].value.argsort()
    places = worst[:most].tolist()
    noun = "tags" if summary.grid.table.cells.tags else "classes"
    title = f"The worst {len(places)} of {size:,} {noun}" if size > most else f"{noun.capitalize()}, the worst first"
    names = [label_text(summary.classes.labels[place], 34) for place in places]
    return _dots(
        canvas,
        names,
        {name: [each.at(place) for place in places] for name, each in found.items()},
        title,
        _with_interval(summary),
    )


def groups(summary: AnySummary, canvas: Canvas, top: int | None) -> Axes:
    if not summary.groups:
        raise ConfmatError("There are no groups to plot.", f"Count with {option('by')} first.")
    shown, most = summary.group_names[:4], top or _MOST_ROWS
    items, title = (list(summary.groups.items()), f"By {label_text(', '.join(summary.grid.table.schema.by), 40)}")
    if len(items) > most:
        items, title = (
            sorted(items, key=lambda item: -item[1].grid.n)[:most],
            f"{title}: the largest {most} of {len(items):,}",
        )
    names = [f"{label_text(key, 28)} (n = {group.grid.n:,}{', small' * group.is_small})" for key, group in items]
    paired = isinstance(summary, ContrastSummary | ScoreContrastSummary)
    series = {name: [group.estimate(name) for _, group in items] for name in shown}
    return _dots(
        canvas, names, series, title, _with_interval(summary, "Candidate less baseline" if paired else "Value")
    )


def metrics(summary: Summary | ScoreSummary, canvas: Canvas) -> Axes:
    names = [name for name in summary.names if summary.query(name).metric.bounded or summary.settings.metrics]
    return _dots(
        canvas,
        list(map(label_text, names)),
        {"": list(map(summary.estimate, names))},
        f"Metrics, n = {summary.grid.n:,}",
        _with_interval(summary),
    )


def _changes(
    summary: AnySummary,
    canvas: Canvas,
    names: Sequence[str],
    found: Sequence[Estimate],
    colours: Sequence[str],
    title: str,
) -> Axes:
    ax = _dots(canvas, names, {"": found}, title, _with_interval(summary, "Candidate less baseline"), colours)
    ax.axvline(0, color=GREY, linewidth=1)
    return ax


def differences(summary: ContrastSummary | ScoreContrastSummary, canvas: Canvas) -> Axes:
    found = list(map(summary.estimate, summary.names))
    rises = [summary.candidate.query(name).metric.better != "lower" for name in summary.names]
    colours = [
        GREY if not (change.low > 0 or change.high < 0) else BLUE if (change.low > 0) == good else ORANGE
        for change, good in zip(found, rises)
    ]
    return _changes(
        summary,
        canvas,
        list(map(label_text, summary.names)),
        found,
        colours,
        "Blue is better, orange is worse, grey is unclear",
    )


def recall_changes(summary: ContrastSummary, canvas: Canvas, top: int | None) -> Axes:
    places = summary.most_changed(top or _MOST_ROWS).tolist()
    names = [label_text(summary.classes.labels[place], 34) for place in places]
    colours = [ORANGE if place in summary.regressions else GREY for place in places]
    title = "Change in recall" if len(places) == summary.grid.size else f"The {len(places)} largest changes in recall"
    return _changes(
        summary,
        canvas,
        names,
        list(map(summary.recall_change, places)),
        colours,
        title + "; orange really fell" * bool(summary.regressions),
    )
