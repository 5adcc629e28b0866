"""Which picture of a summary was asked for, and whether the options apply to it."""

from collections.abc import Collection

from confmat.errors import ConfmatError, listing, one_of, shown
from confmat.messages import option
from confmat.render.blocks import Picture
from confmat.render.room import Room
from confmat.results.common.summary import Summary

_MOST_ROWS = 30
_SPELLINGS = {"precision_recall": "pr", "precision-recall": "pr", "threshold": "thresholds"}


def picture_of(
    summary: Summary,
    kind: str | None,
    order: object = None,
    top: int | None = None,
    one_axes: bool = False,
    options: Collection[str] = (),
) -> Picture:
    """`options` names those of `summary` that were given for this picture alone, and so must change it."""
    plots = summary.plots()
    if one_axes:
        plots.pop("all", None)
    if not kind:
        kind = "matrix" if order is not None and "matrix" in plots else next(iter(plots))
    kind = one_of("kind", _SPELLINGS.get(kind, kind), list(plots))
    _check_classes_picked(kind, order, top)
    taken = plots[kind].options
    if taken is not None and (unused := set(options) - set(taken)):
        others = [name for name, plot in plots.items() if plot.options is None]
        raise ConfmatError(
            f"{option(min(unused))} does not apply to the plot of the kind {shown(kind)}.",
            f"The kinds {listing(others)} take all the options of summary().",
        )
    if not summary.grid.n or not summary.grid.size:
        raise ConfmatError("There are no rows to plot.")
    rows = top or _MOST_ROWS
    room = Room(classes=rows, changed_classes=rows, groups=rows, legend_intervals="confidence" in options)
    return plots[kind].picture(room)


def _check_classes_picked(kind: str, order: object, top: int | None) -> None:
    if top is not None and (not isinstance(top, int) or top < 2):
        raise ConfmatError(f"top must be a number of classes from 2 up, but is {shown(top)}.")
    if order is not None and kind != "matrix":
        raise ConfmatError(f"{option('order')} is for the plot of a matrix, not of {kind}. Leave it out.")
    if top is not None and kind not in ("matrix", "classes", "groups"):
        raise ConfmatError(f"{option('top')} is for plots of a matrix, classes or groups, not of {kind}. Leave it out.")
    if top is not None and order is not None and not isinstance(order, str):
        raise ConfmatError("A list as order= picks the classes already. Leave top= out.")
