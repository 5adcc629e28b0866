"""The matrix at a threshold, and at all of them."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, shown
from confmat.formulas.ranking import Ranking
from confmat.formulas.tally import Tally
from confmat.labels.classes import Classes
from confmat.labels.identity import MISSING
from confmat.messages import either, option
from confmat.stats.interval import Estimates
from confmat.stats.intervals import labels as intervals
from confmat.stats.query import Query, resolve
from confmat.stats.samples.scored import Scoring
from confmat.stats.values import evaluate, filled, number, of_classes
from confmat.tables.aligning import read
from confmat.tables.counts import Cells, Coded
from confmat.tables.grid import Grid
from confmat.tables.table import TAGGED, Schema, Table
from confmat.tables.tags import PREDICTED, TagRows

TAKE_AT_ITS_WORD = f"To take the sample at its word, use {either('confidence=None', '--confidence none')}."


class Steps:
    """The table at each distinct score, from the highest down."""

    def __init__(self, scoring: Scoring, places: Array | slice = slice(None)) -> None:
        self.scoring = scoring
        thresholds, *below = scoring.rankings.weights.steps
        self.thresholds = thresholds[places].astype(float, copy=False)
        self._below = [counts[places] for counts in below]

    def _tally(self, ranking: Ranking) -> Tally:
        tally, mass = ranking.tally(*self._below), self.scoring.cells.mass
        if mass.weight is not None and mass.weight.any():
            tally.rows_per_unit = float(mass.weight.sum() / mass.squares.sum())
        return tally

    @cached_property
    def tally(self) -> Tally:
        return self._tally(self.scoring.rankings.weights)

    @cached_property
    def squares(self) -> Tally:
        rankings = self.scoring.rankings
        return self.tally if rankings.squares is rankings.weights else self._tally(rankings.squares)

    @cached_property
    def amounts(self) -> Tally:
        if self.scoring.rankings.amounts is None:
            raise ConfmatError(f"A cost of 'amount' needs each row's amount. Give the sweep {option('amount')}.")
        return self._tally(self.scoring.rankings.amounts)

    def query(self, name: str, keywords: Mapping[str, Any] = {}) -> Query:
        query = resolve(name, keywords, two_classes(self.scoring.grid.classes))
        if query.metric.scope in ("ranking", "forecast"):
            raise ConfmatError(f"{query.metric.name} is of all thresholds at once, so no threshold changes it.")
        return query

    def _is_of_positive(self, query: Query) -> bool:
        positive = two_classes(self.scoring.grid.classes).positive
        return (
            not query.average
            and query.is_local
            and (query.place == positive or (query.place is None and not query.parameters))
        )

    def values(self, query: Query) -> Array:
        with quietly():
            if self._is_of_positive(query):
                return np.broadcast_to(filled(query, number(of_classes(query, self.tally))), self.thresholds.shape)
            positive_first = two_classes(self.scoring.grid.classes).positive == 0
            return evaluate(query, (self._mirrored(self.tally) if positive_first else self.tally).against_rest())

    @staticmethod
    def _mirrored(t: Tally) -> Tally:
        return Tally(t.tn, t.answered_fn, t.fp, t.tp, rows_per_unit=t.rows_per_unit)

    def sides(self, query: Query) -> tuple[Tally, Tally]:
        """The tally and the squared weights of the class that a query is about."""
        if query.average or not query.is_local:
            raise ConfmatError(
                f"Along a sweep, intervals are for one class. So none holds for this {query.metric.name}.",
                either("Use .at(threshold) for its interval.", ""),
                TAKE_AT_ITS_WORD,
            )
        if query.place is None or self._is_of_positive(query):
            return self.tally, self.squares
        mirrored = self._mirrored(self.tally)
        return mirrored, mirrored if self.squares is self.tally else self._mirrored(self.squares)

    def estimates(self, query: Query, confidence: float, method: str | None = None) -> Estimates:
        with quietly():
            return intervals.class_intervals(
                query, *self.sides(query), confidence, intervals.checked_method(method, confidence)
            )


def spread_places(scoring: Scoring, count: int) -> Array:
    """About `count` of the thresholds, spread evenly in recall, in the false positive rate and in rank's logarithm."""
    _, *below = scoring.rankings.weights.steps
    total = len(below[0])
    if total <= count:
        return np.arange(total)
    even = [(-counts).searchsorted(-np.linspace(counts[0], 0, count // 3)) for counts in below]
    return np.unique(
        np.concatenate([*even, np.geomspace(1, total, count // 3) - 1, [total - 1]]).astype(np.intp).clip(0, total - 1)
    )


def two_classes(classes: Classes) -> Classes:
    """The classes of the matrix at a threshold: all but the positive one become the rest."""
    if len(classes.labels) == 2:
        return classes
    if classes.positive is None:
        return Classes((0, 1), 1, declared=True)
    name = classes.names[classes.positive]
    return Classes((f"not {name}", name), 1, declared=True)


def checked_threshold(threshold: Any, schema: Schema) -> np.float64:
    if isinstance(threshold, bool) or not isinstance(threshold, int | float | np.number) or math.isnan(threshold):
        raise ConfmatError(f"threshold must be a number, but is {shown(threshold)}.")
    if schema.bins and math.isfinite(threshold):
        count, low, high = schema.bins
        edge = low + min(max(round((threshold - low) * count / (high - low)), 0), count) * (high - low) / count
        if not math.isclose(edge, threshold, rel_tol=1e-12, abs_tol=1e-15):
            raise ConfmatError(
                f"With {either('bins=', 'bins')}, counts are exact only at the bins' edges.",
                f"The nearest to {threshold:g} is {edge:g}.",
            )
        threshold = edge
    return np.float64(threshold)


def _counted(grid: Grid, cells: Cells, classes: Classes, kind: Any = "counts") -> Grid:
    schema = replace(grid.table.schema, score_labels=(), bins=None)
    if classes is not grid.classes:
        schema = replace(schema, order=classes.labels, positive=classes.positive_label)
    cells = replace(cells, scores=None, mass=replace(cells.mass, amount=None))
    return Grid(Table(kind, cells.collapsed(keep_values=True), schema), classes)


def _predictions(grid: Grid, classes: Classes, codes: Array) -> Coded:
    """A column of predictions, in which skipped rows have none."""
    skipped = grid.table.cells.columns["actual"].codes >= grid.first_gap
    if not skipped.any():
        return Coded(classes.labels, codes)
    return Coded([*classes.labels, MISSING], np.where(skipped, len(classes.labels), codes))


def at_threshold(grid: Grid, threshold: Any, answers: Mapping[str, int] = {"predicted": 0}) -> Grid:
    """`answers` gives the column of scores for each model."""
    cells, classes = grid.table.cells, two_classes(grid.classes)
    assert cells.scores is not None
    cut, actual = checked_threshold(threshold, grid.table.schema), cells.columns["actual"]
    if classes is not grid.classes:
        places = [int(place == grid.classes.positive) for place in range(grid.size)]
        gaps = actual.values[grid.size :]
        actual = actual.recoded([*classes.labels, *gaps], [*places, *range(2, 2 + len(gaps))])
    flagged = {role: cells.scores[:, column] >= cut for role, column in answers.items()}
    columns = {
        role: _predictions(grid, classes, (rows if classes.positive else ~rows).view(np.uint8))
        for role, rows in flagged.items()
    }
    return _counted(
        grid, cells.with_columns(actual=actual, **columns), classes, "counts" if len(answers) == 1 else "comparison"
    )


def top_class(scoring: Scoring) -> Grid:
    grid, cells = scoring.grid, scoring.grid.table.cells
    assert cells.scores is not None
    best = cells.scores.argmax(1)
    found = _counted(
        grid, cells.with_columns(predicted=_predictions(grid, grid.classes, scoring.places[best])), grid.classes
    )
    tied = (scoring.scores == scoring.scores.max(1, keepdims=True)).sum(1) > 1
    if rows := int(scoring.cells.mass.rows[tied].sum()):
        note = (
            f"In {rows:,} of the rows, classes tie for the top score. The matrix takes the first; "
            "top_k_accuracy shares the credit."
        )
        return found.noting(note)
    return found


def at_thresholds(scoring: Scoring, thresholds: Array) -> Grid:
    """For scores of tags: each tag is predicted where its score reaches its own threshold."""
    grid, cells = scoring.grid, scoring.grid.table.cells
    assert cells.scores is not None and cells.tags
    kept = cells.columns["actual"].codes == 0
    row, column = ((cells.scores >= thresholds[scoring.places]) & kept[:, None]).nonzero()
    parts = zip(
        (cells.tags.row, cells.tags.tag, cells.tags.side), (row, scoring.places[column], np.full(len(row), PREDICTED))
    )
    tags = TagRows.of_entries(cells.tags.names, len(cells), *map(np.concatenate, parts))
    answered = cells.with_columns(predicted=Coded([TAGGED], np.zeros(len(cells), np.uint8)))
    return _counted(grid, replace(answered, tags=tags), grid.classes, "multilabel")


def one_against_rest(scoring: Scoring, place: int) -> Grid:
    """The sweep of one class's or tag's own column of scores."""
    cells, schema = scoring.cells, scoring.grid.table.schema
    classes = two_classes(Classes(scoring.grid.classes.labels[place : place + 1], 0))
    actual = Coded(classes.labels, scoring.is_positive(place).view(np.uint8))
    own = Cells({**cells.columns, "actual": actual}, cells.mass, scoring.column(place)[:, None])
    notes = tuple(scoring.grid.notes)
    return read(
        Table(
            "sweep",
            own,
            replace(
                schema, order=classes.labels, positive=classes.positive_label, score_labels=(), notes=notes, case=None
            ),
        )
    )
