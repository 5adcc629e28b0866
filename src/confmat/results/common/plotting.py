"""Which picture of a summary was asked for, and whether the options apply to it."""

from collections.abc import Collection, Mapping

from confmat.errors import ConfmatError, listing, one_of, shown
from confmat.labels.identity import name_of
from confmat.messages import option
from confmat.render.blocks import Picture
from confmat.render.look import Look
from confmat.render.room import LONGEST_PLOTTED_NAME, Room
from confmat.results.common.naming import names_by_label
from confmat.results.common.summary import OF_CLASSES, OF_COUNTS, Plot, Summary

_MOST_ROWS = 30
_SPELLINGS = {"precision_recall": "pr", "precision-recall": "pr", "threshold": "thresholds"}


def picture_of(summary: Summary, kind: str | None, look: Look, axes: int = 0, options: Collection[str] = ()) -> Picture:
    """`axes` is how many the caller gave.

    `options` names those of `summary` that were given for this picture alone, and so must change it.
    """
    plots = summary.plots()
    kind = one_of("kind", _SPELLINGS.get(kind, kind), list(plots)) if kind else _usual_kind(plots, look, axes)
    _check_looks(plots, kind, look)
    taken = plots[kind].options
    if kind == "matrix" and look.title is not None and options:
        raise ConfmatError(f"{option(min(options))} does not apply to a matrix with a title of your own. Leave it out.")
    if taken is not None and (unused := set(options) - set(taken)):
        others = [name for name, plot in plots.items() if plot.options is None]
        raise ConfmatError(
            f"{option(min(unused))} does not apply to the plot of the kind {shown(kind)}.",
            f"The kinds {listing(others)} take all the options of summary().",
        )
    if axes and look.figsize:
        raise ConfmatError("figsize= is for a new figure, and ax= has its own. Give the size to pyplot.subplots.")
    if not summary.grid.n or not summary.grid.size:
        raise ConfmatError("There are no rows to plot.")
    rows = look.top or _MOST_ROWS
    room = Room(classes=rows, changed_classes=rows, groups=rows, name=LONGEST_PLOTTED_NAME, names=_names(summary, look))
    return plots[kind].picture(room._replace(intervals_asked="confidence" in options))


def _usual_kind(plots: Mapping[str, Plot], look: Look, axes: int) -> str:
    """The first that suits the caller's Axes, and any options that only a matrix has."""
    of_a_matrix = {name for name in look.given if name in OF_COUNTS and name not in OF_CLASSES}
    suited = [kind for kind, plot in plots.items() if not axes or plot.has_panels == (axes > 1)] or list(plots)
    return next((kind for kind in suited if of_a_matrix <= set(plots[kind].looks)), suited[0])


def _check_looks(plots: Mapping[str, Plot], kind: str, look: Look) -> None:
    for name in look.given:
        if name in OF_COUNTS and name not in plots[kind].looks:
            others = [other for other, plot in plots.items() if name in plot.looks]
            raise ConfmatError(
                f"{option(name)} does not apply to the plot of the kind {shown(kind)}.",
                f"Leave it out, or ask for one of the kinds {listing(others)}." if others else "Leave it out.",
            )


def _names(summary: Summary, look: Look) -> list[str]:
    if look.names is None:
        return []
    given = names_by_label(look.names, summary.classes, option("names"))
    return [name_of(given.get(label, label)) for label in summary.classes.labels]
