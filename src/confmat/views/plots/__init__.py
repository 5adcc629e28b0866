"""Pictures, drawn with Matplotlib. It is slow to import, so nothing imports this package at start-up."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes

from confmat.errors import ConfmatError, one_of, shown
from confmat.messages import option
from confmat.output import PathLike, write_bytes
from confmat.stats.contrast_summary import AnySummary, ContrastSummary
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary
from confmat.views.plots import curves, dots, matrices
from confmat.views.plots.canvas import Canvas


def _kinds(summary: AnySummary) -> dict[str, Any]:
    """What can be drawn of a summary. The first is the default."""
    grouped = {"groups": dots.groups}
    if isinstance(summary, Summary):
        kinds = {"matrix": matrices.counts, "classes": dots.classes}
        return (
            (dict(reversed(kinds.items())) if summary.evaluation.tagged else kinds)
            | {"metrics": dots.metrics}
            | grouped
        )
    if isinstance(summary, ContrastSummary):
        kinds = {"metrics": dots.differences, "matrix": matrices.changes, "classes": dots.recall_changes}
        return ({"classes": dots.recall_changes} if summary.grid.size > 2 else {}) | kinds | grouped
    overlaid = {"roc": curves.roc, "pr": curves.precision_recall}
    if not isinstance(summary, ScoreSummary):
        return overlaid | {"metrics": dots.differences} | grouped
    if summary.scoring.per_class:
        return overlaid | {"classes": dots.classes, "metrics": dots.metrics} | grouped
    return (
        {"all": curves.overview}
        | overlaid
        | {"thresholds": curves.by_threshold, "calibration": curves.calibration, "metrics": dots.metrics}
        | grouped
    )


def _drawn(summary: AnySummary, kind: str | None, canvas: Canvas, order: Any, top: int | None) -> Axes:
    kinds = _kinds(summary)
    if canvas.ax is not None:
        kinds.pop("all", None)
    kind = {"precision_recall": "pr", "precision-recall": "pr", "threshold": "thresholds"}.get(kind or "", kind)
    kind = one_of(
        "kind", kind or ("matrix" if order is not None and "matrix" in kinds else next(iter(kinds))), list(kinds)
    )
    if top is not None and (not isinstance(top, int) or top < 2):
        raise ConfmatError(f"top must be a number of classes from 2 up, but is {shown(top)}.")
    if not summary.grid.n or not summary.grid.size:
        raise ConfmatError("There are no rows to plot.")
    _check_options(kind, order, top)
    if kind == "matrix":
        return kinds[kind](summary, canvas, order, top)
    return kinds[kind](summary, canvas, *([top] if kind in ("classes", "groups") else []))


def _check_options(kind: str, order: Any, top: int | None) -> None:
    if order is not None and kind != "matrix":
        raise ConfmatError(f"{option('order')} is for the plot of a matrix, not of {kind}. Leave it out.")
    if top is not None and kind not in ("matrix", "classes", "groups"):
        raise ConfmatError(f"{option('top')} is for plots of a matrix, classes or groups, not of {kind}. Leave it out.")
    if top is not None and order is not None and not isinstance(order, str):
        raise ConfmatError("A list as order= picks the classes already. Leave top= out.")


def draw(summary: AnySummary, kind: str | None, ax: Axes | None, order: Any = None, top: int | None = None) -> Axes:
    return _drawn(summary, kind, Canvas(ax), order, top)


def save(summary: AnySummary, path: PathLike, kind: str | None, order: Any = None, top: int | None = None) -> None:
    ax = _drawn(summary, kind, Canvas(None, shown=False), order, top)
    picture = io.BytesIO()
    # Journals refuse the Type 3 fonts that Matplotlib embeds by default.
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        ax.figure.savefig(picture, format=Path(path).suffix[1:].lower(), dpi=150)  # type: ignore[union-attr]
    write_bytes(path, picture.getvalue())
