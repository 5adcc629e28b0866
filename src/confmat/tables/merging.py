"""Adding tables together, matched by label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from confmat.arrays import side_by_side
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.labels.identity import joined_order
from confmat.messages import either
from confmat.tables import origin
from confmat.tables.aligning import align
from confmat.tables.counts import Counts, Scores
from confmat.tables.grid import Grid
from confmat.tables.table import Schema, Table


def merge(tables: Sequence[Table]) -> Table:
    """For tables of one shape. Equal cluster ids become one cluster."""
    if len({table.schema.textual for table in tables}) > 1:
        tables = [align(table) if table.schema.textual else table for table in tables]
    parts = [_like(tables[0].counts, table.counts.without_unused_values()) for table in tables]
    schema = reduce(_joined, (table.schema for table in tables))
    if not parts[0].scores and "cost" not in schema.point:
        parts = [part.without_amounts() for part in parts]
    return Table(Counts.concatenate(parts).collapsed(), schema)


def on_shared_classes(tables: Sequence[Table]) -> list[Grid]:
    """Each table over the classes of them all."""
    classes = align(merge([_pooled(table) for table in tables])).classes
    grids = []
    for own in map(align, tables):
        case = own.schema.case if all(label in classes.places for label in own.classes.labels) else "fold"
        schema = replace(
            own.schema, order=classes.labels, positive=classes.positive_label, infer_positive=False, case=case
        )
        grids.append(replace(align(Table(own.counts.collapsed(), schema)), classes=classes))
    return grids


def _pooled(table: Table) -> Table:
    return Table(table.counts.without(table.counts.keys), table.schema)


def _like(first: Counts, counts: Counts) -> Counts:
    """The counts with their keys named, and their columns of scores ordered, as the first table's are."""
    if len(first.by) != len(counts.by):
        raise ConfmatError(
            f"One table is grouped by {len(first.by)} columns and another by {len(counts.by)}. "
            f"Count them all with the same {either('by=', 'groups')}."
        )
    if len(first.clusters) != len(counts.clusters):
        raise ConfmatError(
            f"One table has {clustering_of(first)} and another has {clustering_of(counts)}.",
            f"Count them all with the same {either('cluster=', 'clusters')}.",
        )
    roles = [[field.role for field in each.keys] for each in (first, counts)]
    if roles[0] != roles[1]:
        raise ConfmatError(f"The tables were sampled differently: only one has {listing({*roles[0]} ^ {*roles[1]})}.")
    if odd := set(first.model_names) ^ set(counts.model_names):
        raise ConfmatError(f"Only one of the tables has the model {shown(min(odd))}. Count all with the same models.")
    if first.shape != counts.shape:
        raise ConfmatError(
            f"One table holds {first.shape.answers} and another {counts.shape.answers}. They must agree."
        )
    names = dict(zip(counts.keys, first.keys))
    columns = {names.get(field, field): column for field, column in counts.columns.items()}
    scores = _scores_like(first.scores, counts.scores) if first.scores and counts.scores else None
    return Counts(columns, counts.weights, scores, counts.tags)


def clustering_of(counts: Counts) -> str:
    """For messages on tables that do not merge."""
    return f"clusters from {plural(len(counts.clusters), 'column')}" if counts.clusters else "no clusters"


def _scores_like(first: Scores, scores: Scores) -> Scores:
    if first.bins != scores.bins:
        raise ConfmatError(f"The tables have different {either('bins=', 'bins')}: {first.bins} and {scores.bins}.")
    if odd := set(first.labels) ^ set(scores.labels):
        raise ConfmatError(f"Only one of the tables has scores for {shown(odd.pop())}. Count all with the same labels.")
    if (scores.models, scores.labels) == (first.models, first.labels):
        return scores
    places = [scores.labels.index(label) for label in first.labels] or [0]
    return first.holding(side_by_side([scores.of_model(scores.models.index(name))[:, places] for name in first.models]))


def _joined(first: Schema, second: Schema) -> Schema:
    return replace(
        first,
        order=joined_order(first.order, second.order),
        positive=_agreed(either("positive=", "positive"), first.positive, second.positive),
        infer_positive=first.infer_positive and second.infer_positive,
        case=_agreed(either("case=", "case"), first.case, second.case),
        notes=tuple(dict.fromkeys((*first.notes, *second.notes))),
        origin=origin.joined(first.origin, second.origin),
        independent=first.independent and second.independent,
        models=_agreed("the models' names", first.models or None, second.models or None) or (),
        ranking=_agreed("the metric that they rank by", first.ranking or None, second.ranking or None) or {},
        point={term: value for term, value in first.point.items() if second.point.get(term) == value},
    )


def _agreed(what: str, first: Any, second: Any) -> Any:
    if None not in (first, second) and first != second:
        raise ConfmatError(f"The tables differ in {what}: {shown(first)} and {shown(second)}. They must agree.")
    return second if first is None else first
