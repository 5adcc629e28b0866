"""Lines on one chart, with a guide and a marked threshold."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from confmat.render.blocks import Curves, Mark
from confmat.render.plots import charts
from confmat.render.plots.canvas import Canvas
from confmat.render.plots.lettering import fitted
from confmat.render.plots.slots import slot_of
from confmat.render.plots.theme import ORANGE, Theme

_UNIT = (-0.02, 1.02)
_DASHES = ("-", "--", "-.", ":")


def draw(curves: Curves, canvas: Canvas) -> Axes:
    ax = canvas.axes(5.2, 5 + 0.1 * len(curves.lines))
    theme = charts.theme_for(ax, canvas.theme)
    colours = theme.series(len(curves.lines) or 1)
    entries: list[tuple[Artist, str]] = []
    for place, line in enumerate(curves.lines):
        dashes = _DASHES[place % 4] if len(curves.lines) > 2 else "-"
        style = f"steps-{line.steps}" if line.steps else "default"
        (drawn,) = ax.plot(line.x, line.y, color=colours[place], linestyle=dashes, drawstyle=style)
        entries.append((drawn, line.name))
    if observed := curves.observed:
        ax.vlines(observed.x, observed.y.low, observed.y.high, color=colours[0], linewidth=1.2, alpha=0.6)
        entries.append((ax.plot(observed.x, observed.y.value, "o-", color=colours[0], markersize=4)[0], observed.name))
    if guide := curves.guide:
        (drawn,) = ax.plot([0, 1], guide.heights, color=theme.muted, linewidth=0.9, linestyle=(0, (4, 3)))
        entries.append((drawn, guide.name))
    if curves.mark:
        entries.append((_mark(ax, curves.mark, theme), curves.mark.name))
    slot = slot_of(ax).outer
    ax.set(ylim=_UNIT)
    if curves.span:
        ax.xaxis.set_major_locator(charts.ticks_for(slot.width - 4 * theme.size, theme))
    else:
        ax.set(xlim=_UNIT)
    ax.set_ylabel(
        fitted([curves.up, curves.up.partition(" (")[0]], 0.6 * slot.height, theme.label_size),
        fontsize=theme.label_size,
    )
    charts.frame(ax, theme)
    title = curves.title if canvas.look.title is None else canvas.look.title
    charts.finish(ax, theme, title, curves.across, 4 * theme.size, entries)
    return ax


def _mark(ax: Axes, mark: Mark, theme: Theme) -> Artist:
    if mark.y is None:
        return ax.axvline(mark.x, color=theme.muted, linewidth=1.2)
    return ax.plot(mark.x, mark.y, "o", color=ORANGE, markersize=8, markeredgecolor=theme.paper, zorder=5)[0]
