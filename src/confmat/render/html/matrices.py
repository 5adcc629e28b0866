"""The report's matrix. It has layers over the same cells: counts and shares, or each model's counts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.labels.identity import UNANSWERED
from confmat.render import colours
from confmat.render.blocks import ChangeMatrix, Matrices, Matrix
from confmat.render.html import examples
from confmat.render.html.pool import Pool
from confmat.render.html.shades import key_of, shades_of
from confmat.render.names import short_names
from confmat.render.numbers import count_text, percent, signed_count
from confmat.render.wording import CELL_WORDS, capitalized, cell_name, isolated
from confmat.stats.confusions import Confusions, within

_MOST_CLASSES = 2000
_FEW, _BESIDE_THE_ANSWER, _ALL_AT_ONCE = 5, 10, 30  # classes
_LONGEST_NAME, _LONGEST_HEADER = 500, 28


class Share(NamedTuple):
    """What one view of the page may spend."""

    cells: int
    characters: int  # of examples


class MatrixView:
    """`ranking` has every cell of any layer, and its counts say which cells and classes matter most."""

    def __init__(self, matrix: Matrix, ranking: Confusions, most_cells: int, pool: Pool) -> None:
        self._matrix, self._ranking, self._pool = matrix, ranking, pool
        size = ranking.size
        self.places = np.arange(size) if size <= _MOST_CLASSES else np.sort(ranking.most_confused(_MOST_CLASSES))
        kept, self._moved = within(self.places, size, ranking.actual, ranking.predicted)
        self._kept = kept[(-ranking.counts[kept]).argsort(kind="stable")[:most_cells]]
        self._actual, self._predicted = ranking.actual[self._kept], ranking.predicted[self._kept]
        self._is_right = self._actual == self._predicted

    def content(self, title: str, layers: Sequence[dict[str, Any]], worst_first: Array) -> dict[str, Any]:
        ranking, moved, size = self._ranking, self._moved, len(self.places)
        orders = {"labels": self.places}
        if size > _FEW:
            orders |= {
                "cluster": ranking.clustered(),
                "worst": np.append(worst_first, np.setdiff1d(np.arange(ranking.size), worst_first)),
                "size": (-ranking.row_totals).argsort(kind="stable"),
            }
        if size > _ALL_AT_ONCE:
            orders["confused"] = ranking.most_confused(ranking.size)
        names = [self._matrix.shown_names[place] for place in self.places.tolist()]
        data = {
            "names": self._pool.add([*short_names(names, _LONGEST_NAME), UNANSWERED]),
            "headers": self._pool.add([*short_names(names, _LONGEST_HEADER), UNANSWERED]),
            "size": size,
            "classes": ranking.size,
            "orders": {name: moved[order][moved[order] >= 0].tolist() for name, order in orders.items()},
            "unanswered": bool((ranking.predicted == ranking.size).any()),
            "partial": len(self._kept) < len(ranking.counts),
            "rows": moved[self._actual].tolist(),
            "columns": moved[self._predicted].tolist(),
            "titles": self._cell_titles(),
            "layers": layers,
            "examples": {},
        }
        controls = {"has_orders": size > _FEW, "has_search": size > _ALL_AT_ONCE, "is_wide": size > _BESIDE_THE_ANSWER}
        return {"title": title, "data": data, **controls}

    def _cell_titles(self) -> list[list[str]] | None:
        if not self._matrix.is_binary:
            return None
        is_positive = [place == self._matrix.classes.positive for place in (0, 1)]
        return [
            [capitalized(CELL_WORDS[cell_name(row, column).lower()]) for column in is_positive] for row in is_positive
        ]

    def _counts(self, cells: Confusions) -> Array:
        """A layer's counts in the cells that are kept."""
        width = cells.size + 1
        own, wanted = (
            cells.actual.astype(np.int64) * width + cells.predicted,
            self._actual.astype(np.int64) * width + self._predicted,
        )
        places = own.searchsorted(wanted)
        return np.where(np.append(own, -1)[places] == wanted, np.append(cells.counts, 0)[places], 0)

    def _totals(self, cells: Confusions) -> Array:
        """Of the rows, then of the columns, and last of all."""
        columns = cells.column_totals[np.append(self.places, cells.size)]
        return np.concatenate([cells.row_totals[self.places], columns, [cells.row_totals.sum()]])

    def _amounts(self, counts: Array, totals: Array, are_changes: bool = False) -> dict[str, Any]:
        """The script adds up the numbers, to tell how much lies outside what it shows."""

        def texts(values: Array) -> int:
            return self._pool.add(
                signed_count(each, "−") if are_changes else count_text(each) for each in values.tolist()
            )

        def numbers(values: Array) -> int:
            return self._pool.add(
                values.tolist() if values.dtype.kind == "i" else (float(f"{each:.9g}") for each in values.tolist())
            )

        found = {"counts": texts(counts), "totals": texts(totals), "numbers": numbers(counts), "sums": numbers(totals)}
        return found | {"texts": found["counts"], "signed": are_changes}

    def _shares(self, cells: Confusions, of: str) -> tuple[Array, dict[str, Any]]:
        shares = np.nan_to_num(
            cells._replace(actual=self._actual, predicted=self._predicted, counts=self._counts(cells)).shares(of)
        )
        colouring = colours.of_shares(shares, self._is_right, cells.size)
        return shares, {
            "shades": self._pool.add(shades_of(colouring).tolist()),
            "key": key_of(colouring, ("Right", "Wrong"), lambda share: percent(share, 0)),
            "unit": f"of the {'row' if of == 'actual' else 'column'}",
        }

    def count_layer(self, matrix: Matrix, title: str) -> dict[str, Any]:
        details, decimals = matrix.details(), 1 if matrix.cells.size <= 12 else 0
        margins = [
            self._pool.add(percent(share, decimals) for share in margin[self.places].tolist())
            for margin in (details.recall, details.precision)
        ]
        amounts = self._amounts(self._counts(matrix.cells), self._totals(matrix.cells))
        return {
            "title": title,
            "margins": None if matrix.is_binary else margins,
            **amounts,
            **self._shares(matrix.cells, "actual")[1],
        }

    def share_layer(self, counts: dict[str, Any], of: str, title: str) -> dict[str, Any]:
        shares, look = self._shares(self._matrix.cells, of)
        return counts | look | {"title": title, "texts": self._pool.add(map(percent, shares.tolist()))}

    def change_layer(self, block: ChangeMatrix) -> dict[str, Any]:
        changes, size = block.changes, block.after.cells.size
        sums = (sum_by(changes.actual, changes.change, size), sum_by(changes.predicted, changes.change, size + 1))
        # Errors of rounding would show as tiny changes.
        least = 1e-9 * np.abs(changes.change).sum()
        cells = Confusions(
            changes.actual, changes.predicted, changes.change, *(each * (abs(each) > least) for each in sums)
        )
        change = self._counts(cells)
        colouring = colours.of_changes(change, self._is_right)
        return {
            "title": block.title,
            "margins": None,
            **self._amounts(change, self._totals(cells), are_changes=True),
            "shades": self._pool.add(shades_of(colouring).tolist()),
            "key": key_of(colouring, ("Better", "Worse"), count_text),
            "unit": "more or fewer",
        }

    def examples(self, characters: int) -> dict[int, dict[str, Any]]:
        """By cell. Errors come first in the room that there is."""
        given, labels = self._matrix.examples, [*self._matrix.classes.labels, None]
        if not given:
            return {}
        keys = [
            (labels[actual], labels[predicted])
            for actual, predicted in zip(self._actual.tolist(), self._predicted.tolist())
        ]
        cells = [cell for cell in self._is_right.argsort(kind="stable").tolist() if keys[cell] in given]
        return dict(zip(cells, examples.shown([given[keys[cell]] for cell in cells], characters)))


def of_one_model(matrix: Matrix, share: Share, pool: Pool) -> tuple[dict[str, Any], Array]:
    """What the template needs, and the classes that the matrix holds."""
    view = MatrixView(matrix, matrix.cells, share.cells, pool)
    counts = view.count_layer(matrix, "Count")
    shares = [
        view.share_layer(counts, "actual", "Share of the actual row"),
        view.share_layer(counts, "predicted", "Share of the predicted column"),
    ]
    content = view.content("The matrix", [counts, *shares], matrix.details().worst_first)
    content["data"]["examples"] = view.examples(share.characters)
    return content | {"has_layers": matrix.cells.size > 2}, view.places


def of_changes(block: ChangeMatrix, share: Share, pool: Pool) -> tuple[dict[str, Any], Array]:
    view = MatrixView(block.after, block.changes.as_confusions(block.after.cells), share.cells * 2 // 3, pool)
    layers = [view.change_layer(block), *(view.count_layer(own, own.title) for own in (block.before, block.after))]
    return view.content("The matrix", layers, block.after.details().worst_first) | {"has_layers": True}, view.places


def of_models(block: Matrices, share: Share, pool: Pool) -> tuple[dict[str, Any], Array]:
    first, *_ = matrices = block.matrices
    view = MatrixView(first, _added([own.cells for own in matrices]), 2 * share.cells // len(matrices), pool)
    layers = [view.count_layer(own, isolated(own.title)) for own in matrices]
    content = view.content(block.title or "Each model's matrix", layers, first.details().worst_first)
    return content | {"has_layers": True}, view.places


def _added(matrices: Sequence[Confusions]) -> Confusions:
    width = matrices[0].size + 1
    keys, places = np.unique(
        np.concatenate([own.actual.astype(np.int64) * width + own.predicted for own in matrices]), return_inverse=True
    )
    counts = sum_by(places, np.concatenate([own.counts for own in matrices]), len(keys))
    return matrices[0]._replace(actual=keys // width, predicted=keys % width, counts=counts)
