"""Tables that follow from a table of scores or tags: at a threshold, of the top class, or for one label."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, shown
from confmat.labels.classes import Classes
from confmat.labels.identity import MISSING
from confmat.messages import either
from confmat.tables.aligning import align
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, PREDICTED, TAGGED, Bins, Counts, Field, Scores
from confmat.tables.grid import Grid
from confmat.tables.origin import Fact
from confmat.tables.table import Schema, Table
from confmat.tables.tags import IN_PREDICTED, TagRows
from confmat.tables.weights import needs_amounts


def checked_threshold(threshold: object, bins: Bins | None) -> np.float64:
    if isinstance(threshold, bool) or not isinstance(threshold, int | float | np.number) or math.isnan(threshold):
        raise ConfmatError(f"threshold must be a number, but is {shown(threshold)}.")
    cut = float(threshold)
    if not bins or math.isinf(cut):
        return np.float64(cut)
    count, low, high = bins
    edge = low + min(max(round((cut - low) * count / (high - low)), 0), count) * (high - low) / count
    if not math.isclose(edge, cut, rel_tol=1e-12, abs_tol=1e-15):
        raise ConfmatError(
            f"With {either('bins=', 'bins')}, counts are exact only at the bins' edges.",
            f"The nearest to {cut:g} is {edge:g}.",
        )
    return np.float64(edge)


def at_threshold(grid: Grid, threshold: object, point: Mapping[str, Any] = {}) -> Grid:
    """Each model's answers, where a score at or above the threshold is positive. It keeps the terms of a `point`."""
    scores, classes, actual = _all_scores(grid), grid.classes.against_rest, grid.counts.actual
    cut = checked_threshold(threshold, scores.bins)
    if classes is not grid.classes:
        places = [1 if place == grid.classes.positive else 0 for place in range(grid.size)]
        missing = actual.values[grid.size :]
        actual = actual.recoded([*classes.labels, *missing], [*places, *range(2, 2 + len(missing))])
    columns = {ACTUAL: actual}
    for model, column in zip(scores.models, scores.values.T):
        is_second_class = column >= cut if classes.positive else column < cut
        columns[Field("model", model)] = _answers(grid, classes, is_second_class.view(np.uint8))
    found = _without_scores(grid, grid.counts.with_columns(columns), classes, point)
    return found.coming_from(Fact("threshold", f"{cut:.10g}"))


def top_class(grid: Grid) -> Grid:
    """Each model's answers, where the class with the highest score is predicted."""
    scores, columns, tied = _all_scores(grid), {}, np.zeros(len(grid.kept), bool)
    for place, model in enumerate(scores.models):
        top = grid.score_places[scores.of_model(place).argmax(1)]
        columns[Field("model", model)] = _answers(grid, grid.classes, top)
        kept = grid.scores.of_model(place)
        tied |= (kept == kept.max(1, keepdims=True)).sum(1) > 1
    found = _without_scores(grid, grid.counts.with_columns(columns), grid.classes)
    if rows := int(grid.kept.weights.rows[tied].sum()):
        return found.noting(
            f"In {rows:,} of the rows, classes tie for the top score. The matrix takes the first; "
            "top-k accuracy shares the credit."
        )
    return found


def at_thresholds(grid: Grid, thresholds: Array) -> Grid:
    """For scores of tags: each tag is predicted where its score reaches its own threshold."""
    counts, places = grid.counts, grid.score_places
    assert counts.tags
    has_actual = counts.actual.codes == 0
    tags = tags_at(counts.tags, (_all_scores(grid).values >= thresholds[places]) & has_actual[:, None], places)
    answered = counts.with_columns({PREDICTED: Coded([TAGGED], np.zeros(len(counts), np.uint8))})
    said = f"{thresholds[0]:.10g}" if len(set(thresholds.tolist())) == 1 else "one for each tag"
    return _without_scores(grid, replace(answered, tags=tags), grid.classes).coming_from(Fact("threshold", said))


def tags_at(actual: TagRows, is_flagged: Array, places: Array) -> TagRows:
    """The actual tags with those that are flagged. `places` has the tag of each column of flags."""
    row, column = is_flagged.nonzero()
    return TagRows.of_entries(
        actual.names,
        actual.count,
        np.concatenate([actual.row, row]),
        np.concatenate([actual.tag, places[column]]),
        np.concatenate([actual.found_in, np.full(len(row), IN_PREDICTED)]),
    )


def scores_of_one_label(grid: Grid, place: int) -> Grid:
    """One class's or tag's own column of scores, against the rest."""
    classes = Classes(grid.classes.labels[place : place + 1], 0).against_rest
    actual = Coded(classes.labels, grid.is_actual(place).view(np.uint8))
    scores = Scores(grid.scores_for(place)[:, None], bins=grid.scores.bins)
    schema = replace(
        grid.schema, order=classes.labels, positive=classes.positive_label, notes=tuple(grid.notes), case=None
    )
    return align(Table(Counts({**grid.kept.columns, ACTUAL: actual}, grid.kept.weights, scores), schema))


def answers_for_one_tag(grid: Grid, place: int) -> Grid:
    """A tag's own 2 x 2 table, over all groups."""
    counts = grid.kept.without(grid.kept.by)
    assert counts.tags
    answers = counts.tags.rows_with(place, IN_PREDICTED).view(np.uint8)
    answers[counts.columns[PREDICTED].codes > 0] = 2
    columns = {ACTUAL: Coded((0, 1), grid.is_actual(place).view(np.uint8)), PREDICTED: Coded((0, 1, MISSING), answers)}
    own = replace(counts, tags=None).with_columns(columns).collapsed(keep_values=True)
    schema = Schema(order=(0, 1), independent=grid.schema.independent, origin=grid.schema.origin)
    return Grid(own, schema, Classes((0, 1), 1, declared=True)).coming_from(Fact("tag", grid.classes.names[place]))


def _all_scores(grid: Grid) -> Scores:
    """Those of skipped rows too, which must stay accounted for."""
    assert grid.counts.scores
    return grid.counts.scores


def _answers(grid: Grid, classes: Classes, codes: Array) -> Coded:
    """A column of predictions, in which skipped rows have none."""
    skipped = grid.counts.actual.codes >= grid.first_missing
    if not skipped.any():
        return Coded(classes.labels, codes)
    return Coded([*classes.labels, MISSING], np.where(skipped, len(classes.labels), codes))


def _without_scores(grid: Grid, counts: Counts, classes: Classes, point: Mapping[str, Any] = {}) -> Grid:
    schema = replace(grid.schema, point=point)
    if classes is not grid.classes:
        schema = replace(schema, order=classes.labels, positive=classes.positive_label)
    counts = replace(counts if needs_amounts(point.get("cost")) else counts.without_amounts(), scores=None)
    return Grid(counts.collapsed(keep_values=True), schema, classes)
