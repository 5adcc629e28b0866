"""Adding tables together, aligned by label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from confmat.errors import ConfmatError, shown
from confmat.labels.identity import joined_order
from confmat.messages import either
from confmat.tables.aligning import read
from confmat.tables.counts import Cells
from confmat.tables.grid import Grid
from confmat.tables.table import Schema, Table


def merge(tables: Sequence[Table]) -> Table:
    first = tables[0]
    for table in tables:
        if table.kind != first.kind:
            kinds = [kind.replace("_", " ") for kind in (first.kind, table.kind)]
            raise ConfmatError(f"Only tables of one kind merge, but one is {kinds[0]} and one is {kinds[1]}.")
    if len({table.schema.textual for table in tables}) > 1:
        tables = [read(table).stored() if table.schema.textual else table for table in tables]
    schema = reduce(_joined, (table.schema for table in tables))
    cells = Cells.concatenate([_with_scores_as(table, schema) for table in tables])
    return Table(first.kind, cells.collapsed(), schema)


def on_shared_classes(tables: Sequence[Table]) -> list[Grid]:
    """Each table read over the classes of them all."""
    classes = read(
        merge(
            [
                replace(table, cells=table.cells.without("group"), schema=replace(table.schema, by=()))
                for table in tables
            ]
        )
    ).classes
    grids = []
    for table in tables:
        table = read(table).stored()
        case = table.schema.case if all(label in classes.places for label in read(table).classes.labels) else "fold"
        schema = replace(
            table.schema, order=classes.labels, positive=classes.positive_label, infer_positive=False, case=case
        )
        grids.append(Grid(read(replace(table, schema=schema)).table, classes))
    return grids


def _joined(first: Schema, second: Schema) -> Schema:
    if len(first.by) != len(second.by):
        raise ConfmatError(
            f"One table is grouped by {len(first.by)} columns and another by {len(second.by)}. "
            f"Count them all with the same {either('by=', 'groups')}."
        )
    if first.bins != second.bins:
        raise ConfmatError(f"The tables have different {either('bins=', 'bins')}: {first.bins} and {second.bins}.")
    if set(first.score_labels) != set(second.score_labels):
        odd = next(iter(set(first.score_labels) ^ set(second.score_labels)))
        raise ConfmatError(f"Only one of the tables has scores for {shown(odd)}. Count all with the same labels.")
    return replace(
        first,
        order=joined_order(first.order, second.order),
        positive=_agreed("positive", first.positive, second.positive),
        infer_positive=first.infer_positive and second.infer_positive,
        case=_agreed("case", first.case, second.case),
        notes=tuple(dict.fromkeys((*first.notes, *second.notes))),
    )


def _agreed(argument: str, first: Any, second: Any) -> Any:
    if None not in (first, second) and first != second:
        name = either(f"{argument}=", argument)
        raise ConfmatError(f"The tables differ in {name}: {shown(first)} and {shown(second)}. They must agree.")
    return second if first is None else first


def _with_scores_as(table: Table, schema: Schema) -> Cells:
    cells, own = table.cells, table.schema.score_labels
    if cells.scores is None or own == schema.score_labels:
        return cells
    return replace(cells, scores=cells.scores[:, [own.index(label) for label in schema.score_labels]])
