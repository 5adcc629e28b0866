"""A table of scores, ready to answer queries about ranking and probability."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly, sum_by
from confmat.errors import ConfmatError, listing, one_of
from confmat.formulas.ranking import Forecasts, Ranked, in_blocks
from confmat.messages import either, option
from confmat.stats.query import Query, parse, resolve
from confmat.stats.samples.rankings import Rankings, one_vs_one
from confmat.stats.values import filled
from confmat.tables.grid import Grid
from confmat.tables.tags import ACTUAL
from confmat.tables.weights import Weights


@dataclass(frozen=True)
class ScoreQuery(Query):
    one_vs_one: bool = False


@dataclass(frozen=True)
class Piece:
    """One ranking that goes into a value, with its share of it."""

    share: float
    scores: Array
    is_positive: Array
    rankings: Rankings
    scale: Array | float = 1.0  # of each row's weight


class Scoring:
    """`model` picks the column where each row has one score for each model."""

    def __init__(self, grid: Grid, model: int = 0) -> None:
        self.grid, self.model = grid, model
        self.cells = grid.scored
        self.per_class = bool(grid.table.schema.score_labels)
        assert self.cells.scores is not None
        self.scores: Array = self.cells.scores
        if not self.per_class and grid.classes.positive is None and grid.size:
            raise ConfmatError(
                f"Name the class that high scores stand for with {option('positive')}.",
                f"The labels: {listing(grid.classes.labels)}.",
            )

    @cached_property
    def groups(self) -> dict[Any, "Scoring"]:
        return {key: Scoring(grid, self.model) for key, grid in self.grid.groups.items()}

    @cached_property
    def places(self) -> Array:
        """The class of each column of scores."""
        return np.array([self.grid.classes.places[label] for label in self.grid.table.schema.score_labels])

    def column(self, place: int | None = None) -> Array:
        if not self.per_class:
            return self.scores[:, self.model]
        if place not in self.places:
            raise ConfmatError(f"There is no column of scores for {self.grid.classes.labels[place or 0]!r}.")
        return self.scores[:, self.places.tolist().index(place)]

    def is_positive(self, place: int | None = None) -> Array:
        place = self.grid.classes.positive if place is None else place
        if not (tags := self.cells.tags):
            return self.grid.codes("actual") == (place or 0)
        flags = np.zeros(tags.count, bool)
        flags[tags.row[(tags.tag == place) & (tags.side == ACTUAL)]] = True
        return flags

    @cached_property
    def rankings(self) -> Rankings:
        """Where there is one score for each row."""
        return Rankings.of(self.column(), self.is_positive(), self.cells.mass)

    def class_totals(self, values: Array) -> Array:
        if tags := self.cells.tags:
            return sum_by(tags.tag, values[tags.row], self.grid.size)
        return sum_by(self.grid.codes("actual"), values, self.grid.size)

    @cached_property
    def class_weights(self) -> Array:
        return self.class_totals(self.cells.mass.value).astype(float)

    def query(self, name: str, keywords: Mapping[str, Any] = {}) -> ScoreQuery:
        metric, given = parse(name, keywords)
        if metric.scope not in ("ranking", "forecast"):
            where = "top_class" if self.per_class and not self.cells.tags else "at(threshold)"
            command = "confmat eval FILE --score COL" + ("" if where == "top_class" else " --threshold NUMBER")
            advice = either(f'Ask .{where}.metric("{metric.name}").', f"Use {command}.")
            raise ConfmatError(f"{metric.name} needs predicted labels.", advice)
        in_pairs = one_of("multi_class", given.pop("multi_class", "ovr"), ("ovr", "ovo")) == "ovo"
        query = resolve(metric.name, given, self.grid.classes)
        if not self.per_class and (query.average or query.place not in (None, self.grid.classes.positive)):
            raise ConfmatError(
                "Another class or an average needs a column of scores for each class; these are the positive class's."
            )
        if query.prevalence is not None:
            raise ConfmatError(
                "A prevalence applies to the matrix at a threshold.", either("Use .at(threshold).metric(...).", "")
            )
        if in_pairs and (not self.per_class or self.cells.tags or query.average == "micro" or query.place is not None):
            raise ConfmatError('multi_class="ovo" is a macro or a weighted average, and needs a column for each class.')
        if self.grid.table.schema.bins and (metric.scope == "forecast" or metric.better == "lower"):
            raise ConfmatError(
                f"{metric.name} needs the exact scores, not bins of them.", f"Leave {option('bins')} out."
            )
        averaged = self.per_class and query.place is None and (metric.scope == "ranking" or bool(self.cells.tags))
        return ScoreQuery(
            **{**vars(query), "average": query.average or ("macro" if averaged else None)}, one_vs_one=in_pairs
        )

    def _shares(self, query: Query) -> Array:
        shares = self.class_weights if query.average == "weighted" else 1.0 * (self.class_weights > 0)
        return (
            shares / shares.sum()
            if query.average != "micro"
            else np.isin(np.arange(self.grid.size), self.places) / len(self.places)
        )

    def pieces(self, query: ScoreQuery, mass: Weights | None = None) -> Iterator[Piece]:
        def piece(share: float, scores: Array, is_positive: Array, mass: Weights, scale: Any = 1.0) -> Piece:
            return Piece(share, scores, is_positive, Rankings.of(scores, is_positive, mass), scale)

        if mass is None and not self.per_class:
            yield Piece(1, self.column(), self.is_positive(), self.rankings)
            return
        if query.average and not self.class_weights.any():
            return
        mass = mass or self.cells.mass
        if not query.average:
            yield piece(1, self.column(query.place), self.is_positive(query.place), mass)
        elif query.average == "micro":
            flags = np.column_stack([self.is_positive(place) for place in self.places])
            yield piece(1, self.scores.ravel(), flags.ravel(), mass.take(np.arange(flags.size) // flags.shape[1]))
        elif not query.one_vs_one:
            shares = self._shares(query)
            for place in shares.nonzero()[0].tolist():
                yield piece(shares[place], self.column(place), self.is_positive(place), mass)
        else:
            actual = self.grid.codes("actual")
            for place, share, scales in one_vs_one(self._shares(query), self.class_totals(mass.value)):
                scale = scales[actual]
                yield piece(
                    share,
                    self.column(place),
                    actual == place,
                    Weights(mass.rows, mass.value * scale, mass.squares * scale**2),
                    scale,
                )

    def ranked(self, query: Query, piece: Piece) -> Ranked:
        found = query.metric.function(piece.rankings.weights, **query.parameters)
        return found if isinstance(found, Ranked) else Ranked(np.float64(found))

    def row_values(self, query: Query) -> Array:
        """A forecast metric for each row."""

        def of_one(place: int | None) -> Array:
            forecasts = Forecasts(self.is_positive(place).view(np.uint8), self.column(place))
            return in_blocks(query.metric.function, forecasts, **query.parameters)

        if not self.per_class or query.place is not None:
            return of_one(query.place)
        if query.average:
            shares = self._shares(query)
            return sum(
                (shares[place] * of_one(place) for place in shares.nonzero()[0].tolist()), np.zeros(len(self.cells))
            )
        columns = np.zeros(self.grid.size, np.intp)
        columns[self.places] = np.arange(len(self.places))
        return in_blocks(
            query.metric.function, Forecasts(columns[self.grid.codes("actual")], self.scores), **query.parameters
        )

    def value(self, query: ScoreQuery, mass: Weights | None = None) -> float:
        with quietly():
            if query.metric.scope == "forecast":
                weights = (mass or self.cells.mass).value
                found = np.float64((self.row_values(query) * weights).sum()) / weights.sum()
            else:
                values = [
                    piece.share * filled(query, np.array(self.ranked(query, piece).value))
                    for piece in self.pieces(query, mass)
                ]
                found = np.sum(values) if values else np.float64("nan")
            return float(filled(query, np.array(found)))

    def subset(self, rows: Array) -> "Scoring":
        return Scoring(self.grid.part(self.cells.take(rows)), self.model)
