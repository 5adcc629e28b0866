"""Confusion matrices, and the change between two of them, as heatmaps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from confmat.arrays import Array
from confmat.errors import ConfmatError, one_of
from confmat.labels.classes import Classes
from confmat.labels.identity import UNANSWERED
from confmat.render import colours
from confmat.render.blocks import ChangeMatrix, Matrices, Matrix, MatrixDetails
from confmat.render.look import Look
from confmat.render.names import short_names
from confmat.render.numbers import count_text, percent, signed_count
from confmat.render.plots import heatmap, shading
from confmat.render.plots.canvas import Canvas
from confmat.render.plots.cells import MOST_NAMED, MOST_WITH_TEXT, Heatmap
from confmat.render.plots.shading import Key, Shading
from confmat.render.room import LONGEST_PLOTTED_NAME
from confmat.render.wording import CELL_TITLES, cell_name
from confmat.stats.confusions import Confusions, within

_MOST_WITH_ZEROS = 12
_KEY_TITLES = {
    "actual": ("Share of the actual class", "Share of the row", "Of row"),
    "predicted": ("Share of the predicted class", "Share of the column", "Of column"),
    "all": ("Share of all rows", "Of all"),
    "none": ("Count",),
}


class _Picked(NamedTuple):
    """The cells between the chosen classes, with their rows and columns in the picture."""

    cells: Array
    rows: Array
    columns: Array


def _chosen(matrix: Confusions, classes: Classes, look: Look) -> Array:
    """The classes to draw, in their order."""
    order, top = look.order, look.top
    if order is not None and not isinstance(order, str):
        places = [classes.find(label, "order") for label in np.asarray(order, object).ravel()]
        if not places or len(set(places)) < len(places):
            raise ConfmatError("A list as order= must name at least one class, and none twice.")
        return np.array(places, np.intp)
    clustered = one_of("order", order, (None, "cluster", "labels")) == "cluster"
    kept = np.arange(matrix.size) if top is None else np.sort(matrix.most_confused(top))
    if not clustered and (top is None or order == "labels" or top >= matrix.size):
        return kept
    ordered = matrix.clustered()
    return ordered[np.isin(ordered, kept)]


def _picked(places: Array, size: int, actual: Array, predicted: Array) -> _Picked:
    cells, moved = within(places, size, actual, predicted)
    return _Picked(cells, moved[actual[cells]], moved[predicted[cells]])


def _names(names: Sequence[str], places: Array, picks: Sequence[_Picked]) -> tuple[list[str], list[str]]:
    rows = short_names((names[place] for place in places.tolist()), LONGEST_PLOTTED_NAME)
    any_unanswered = any((picked.columns == len(places)).any() for picked in picks)
    return rows, [*rows, UNANSWERED] if any_unanswered else rows


def _scope(places: Array, size: int) -> str:
    """It goes with the axis, where it outlasts a change of title."""
    if len(places) < size:
        return f" ({len(places):,} of {size:,} classes)"
    return f" ({size:,} classes)" if size > MOST_NAMED else ""


def _has_text(places: Array, look: Look) -> bool:
    return len(places) <= (MOST_NAMED if look.show else MOST_WITH_TEXT)


def counts(block: Matrix, canvas: Canvas) -> Axes:
    details, title = block.details(), canvas.look.title
    titles = [*(f"{headline}, {details.rows}" for headline in details.headlines), details.headlines[-1]]
    return heatmap.draw(
        *_heatmaps([block], [details], [titles if title is None else [title]], block.cells, canvas), canvas
    )


def side_by_side(block: Matrices, canvas: Canvas) -> Axes:
    title = block.title if canvas.look.title is None else canvas.look.title
    details = [matrix.details() for matrix in block.matrices]
    titles = list(map(_panel_titles, block.matrices, details))
    heats, shades = _heatmaps(block.matrices, details, titles, block.whole, canvas)
    return heatmap.draw(heats, shades, canvas, title, block.columns)


def _panel_titles(matrix: Matrix, details: MatrixDetails) -> list[str]:
    titles = [f"{matrix.title} ({details.rows})\n{headline}" for headline in details.headlines]
    titles.append(f"{matrix.title}\n{details.headlines[-1]}")
    return [*titles, matrix.title] if len(details.headlines) > 1 else titles


def _heatmaps(
    blocks: Sequence[Matrix],
    details: Sequence[MatrixDetails],
    titles: Sequence[Sequence[str]],
    whole: Confusions,
    canvas: Canvas,
) -> tuple[list[Heatmap], Shading]:
    """`whole` decides which classes are drawn, and in what order."""
    look, first = canvas.look, blocks[0]
    places, normalize = _chosen(whole, first.classes, look), look.normalize or "actual"
    picks = [_picked(places, whole.size, block.cells.actual, block.cells.predicted) for block in blocks]
    sizes = [
        (block.cells.counts if normalize == "none" else block.cells.shares(normalize))[picked.cells]
        for block, picked in zip(blocks, picks)
    ]
    is_right = [picked.rows == picked.columns for picked in picks]
    shades = _shading(np.concatenate(sizes), np.concatenate(is_right), len(places), normalize, canvas)
    row_names, column_names = _names(first.shown_names, places, picks)
    down, across = ("Actual tag", "Predicted in its place") if first.of_tags else ("Actual", "Predicted")
    heats = []
    for block, own, picked, size, right, wordings in zip(blocks, details, picks, sizes, is_right, titles):
        found = block.cells.counts[picked.cells]
        heats.append(
            Heatmap(
                row_names,
                column_names,
                picked.rows,
                picked.columns,
                shades.values(size, right),
                importance=found * block.cells.shares("actual")[picked.cells],
                texts=_texts(block, places, picked, size, len(column_names), look) if _has_text(places, look) else {},
                titles=wordings,
                down=down,
                across=across + _scope(places, whole.size),
                recall=own.recall[places],
                precision=own.precision[places],
            )
        )
    return heats, shades


def _shading(sizes: Array, is_right: Array, classes: int, normalize: str, canvas: Canvas) -> Shading:
    key = Key(_KEY_TITLES[normalize], "right", "wrong", count_text if normalize == "none" else _share_text)
    is_of_a_class = normalize in ("actual", "predicted")
    if cmap := canvas.theme.cmap:
        return shading.one_sided(cmap, 1 if is_of_a_class else sizes.max(initial=0) or 1, key)
    colouring = colours.of_shares(sizes, is_right, classes) if is_of_a_class else colours.of_amounts(sizes, is_right)
    return shading.two_sided(colouring, canvas.theme, key)


def _share_text(share: float) -> str:
    return f"{100 * share:.3g}%"


def _texts(
    block: Matrix, places: Array, picked: _Picked, shares: Array, width: int, look: Look
) -> dict[tuple[int, int], list[str]]:
    show = look.show or {None: "both", "none": "counts"}.get(look.normalize, "percent")
    found = block.cells.counts[picked.cells].tolist()
    texts = {}
    if len(places) <= _MOST_WITH_ZEROS:
        for row, column in np.ndindex(len(places), width):
            texts[row, column] = [_empty_share(block.cells, places, row, column, look) if show == "percent" else "0"]
    for row, column, count, share in zip(picked.rows.tolist(), picked.columns.tolist(), found, shares.tolist()):
        lines = [] if show == "percent" else [count_text(count)]
        if show != "counts":
            lines.append(percent(share, 1 if len(places) <= _MOST_WITH_ZEROS else 0))
        texts[row, column] = lines
    if block.is_binary and show == "both" and not look.show:
        is_positive = places == block.classes.positive
        for row, column in np.ndindex(len(places), len(places)):
            count, share = [*texts[row, column], ""][:2]
            texts[row, column] = [count, share, CELL_TITLES[cell_name(is_positive[row], is_positive[column])]]
    return texts


def _empty_share(matrix: Confusions, places: Array, row: int, column: int, look: Look) -> str:
    """A share of no rows is undefined, not 0%."""
    if look.normalize == "predicted":
        whole = matrix.column_totals[places[column] if column < len(places) else -1]
    else:
        whole = matrix.row_totals.sum() if look.normalize == "all" else matrix.row_totals[places[row]]
    return percent(0 if whole else np.nan)


def changes(block: ChangeMatrix, canvas: Canvas) -> Axes:
    look, after = canvas.look, block.after
    moved, size = block.changes.take(block.changes.change != 0), after.cells.size
    places = _chosen(moved.as_confusions(after.cells), after.classes, look)
    picked = _picked(places, size, moved.actual, moved.predicted)
    change = moved.change[picked.cells]
    colouring = colours.of_changes(change, picked.rows == picked.columns)
    key = Key(("Change in the count", "Change"), "better", "worse", count_text)
    shades = shading.two_sided(colouring, canvas.theme, key)
    cells = zip(picked.rows.tolist(), picked.columns.tolist(), change.tolist()) if _has_text(places, look) else ()
    heat = Heatmap(
        *_names(after.shown_names, places, [picked]),
        picked.rows,
        picked.columns,
        shades.values(colouring.sizes, colouring.is_good),
        importance=colouring.sizes,
        texts={(row, column): [signed_count(count, minus="−")] for row, column, count in cells},
        titles=[block.title if look.title is None else look.title],
        down="Actual",
        across="Predicted" + _scope(places, size),
    )
    return heatmap.draw([heat], shades, canvas)
