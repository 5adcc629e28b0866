"""A sweep's curves: ROC, precision against recall, metrics against the threshold, and calibration."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from confmat.stats.contrast_summary import ScoreContrastSummary
from confmat.stats.score_summary import ScoreSummary
from confmat.views import traces
from confmat.views.plots import dots
from confmat.views.plots.canvas import BLUE, GREY, ORANGE, SERIES, Canvas, legend, named, style_axes

_UNIT = (-0.02, 1.02)
_DASHES = ("-", "--", "-.", ":")


def _chart(canvas: Canvas, lines: Sequence[traces.Trace], title: str, across: str, up: str) -> Axes:
    ax = canvas.axes(5.2, 5 + 0.1 * len(lines))
    for place, line in enumerate(lines):
        dashes = _DASHES[place % 4] if len(lines) > 2 else "-"
        named(ax.plot(line.x, line.y, color=SERIES[place], linestyle=dashes, linewidth=1.6)[0], line.name)
    ax.set(ylim=_UNIT)
    ax.set_title(title, fontsize=10, loc="left")
    ax.set_xlabel(across, fontsize=9)
    ax.set_ylabel(up, fontsize=9)
    style_axes(ax)
    return ax


def _guide(ax: Axes, heights: Sequence[float], name: str) -> None:
    named(ax.plot([0, 1], heights, color=GREY, linewidth=0.9, linestyle=(0, (4, 3)))[0], name)
    ax.set(xlim=_UNIT)


def _finished(ax: Axes) -> Axes:
    """The legend goes below the chart, where it can hide no line."""
    below = ax.transAxes + ScaledTranslation(0, -0.5, ax.figure.dpi_scale_trans)
    legend(
        ax,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=3 if len(ax.lines) <= 6 else 2,
        borderaxespad=0,
        columnspacing=1.2,
    )
    return ax


def _mark(ax: Axes, summary: ScoreSummary | ScoreContrastSummary, across: str, up: str) -> None:
    if isinstance(summary, ScoreSummary) and summary.choice and summary.decided:
        x, y = (summary.decided.estimate(name).value for name in (across, up))
        named(
            ax.plot(x, y, "o", color=ORANGE, markersize=8, markeredgecolor="white", zorder=5)[0],
            f"threshold {summary.choice.threshold:.4g}",
        )


def roc(summary: ScoreSummary | ScoreContrastSummary, canvas: Canvas) -> Axes:
    ax = _chart(
        canvas, traces.roc(summary), f"ROC{traces.scope(summary)}", "False positive rate", "Recall (true positive rate)"
    )
    _guide(ax, [0, 1], "guessing")
    _mark(ax, summary, "fpr", "recall")
    return _finished(ax)


def precision_recall(summary: ScoreSummary | ScoreContrastSummary, canvas: Canvas) -> Axes:
    lines = traces.precision_recall(summary)
    ax = _chart(canvas, lines, f"Precision and recall{traces.scope(summary)}", "Recall", "Precision")
    ax.set(xlim=_UNIT)
    if not summary.grid.table.schema.score_labels:
        _guide(ax, [lines[0].y[-1]] * 2, "guessing")
    _mark(ax, summary, "recall", "precision")
    return _finished(ax)


def by_threshold(summary: ScoreSummary, canvas: Canvas) -> Axes:
    ax = _chart(canvas, traces.by_threshold(summary), "Metrics at each threshold", "Threshold", "Value")
    ax.xaxis.set_major_locator(MaxNLocator(5))
    if summary.choice and np.isfinite(summary.choice.threshold):
        named(
            ax.axvline(summary.choice.threshold, color=GREY, linewidth=1.2), f"threshold {summary.choice.threshold:.4g}"
        )
    return _finished(ax)


def calibration(summary: ScoreSummary, canvas: Canvas) -> Axes:
    _, _, scores, shares = summary.calibration()
    ax = _chart(canvas, [], "Calibration", "Mean score in the bin", "Share that is positive")
    ax.vlines(scores, shares.low, shares.high, color=BLUE, linewidth=1.2, alpha=0.6)
    named(ax.plot(scores, shares.value, "o-", color=BLUE, markersize=4.5, linewidth=1.4)[0], "observed, with interval")
    _guide(ax, [0, 1], "perfect")
    if summary.choice and 0 <= summary.choice.threshold <= 1:
        named(ax.axvline(summary.choice.threshold, color=GREY, linewidth=1.2), "threshold")
    return _finished(ax)


def overview(summary: ScoreSummary, canvas: Canvas) -> Axes:
    """Scores that are no probabilities have no calibration, and show their metrics in its place."""
    panels = canvas.figure(9.6, 9).subplots(2, 2).ravel()
    for ax, chart in zip(
        panels, (roc, precision_recall, by_threshold, calibration if summary.are_probabilities else dots.metrics)
    ):
        chart(summary, Canvas(ax))
    return panels[0]
