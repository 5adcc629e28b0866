"""A table: the counts that were seen, and what was declared about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from confmat.labels.identity import Value
from confmat.tables.counts import Counts
from confmat.tables.origin import Fact, Origin


@dataclass(frozen=True)
class Schema:
    order: tuple[Value, ...] | None = None
    positive: Value = None
    infer_positive: bool = True
    case: str | None = None
    textual: bool = False  # the labels are a file's text, to be read as numbers if all of them are
    notes: tuple[str, ...] = ()
    independent: bool = True  # false for the cells of masks or sequences that were counted without their clusters
    models: tuple[str, ...] = ()  # what a comparison's baseline and candidate are called, if they have names
    ranking: Mapping[str, Any] = field(default_factory=dict)  # a leaderboard's "metric", and that metric's keywords
    point: Mapping[str, Any] = field(default_factory=dict)  # the threshold of a matrix, and the terms of its choice
    origin: Origin = ()


@dataclass(frozen=True)
class Table:
    counts: Counts
    schema: Schema

    def noting(self, note: str) -> Self:
        return replace(self, schema=replace(self.schema, notes=(*self.schema.notes, note)))

    def coming_from(self, *facts: Fact) -> Self:
        return replace(self, schema=replace(self.schema, origin=(*self.schema.origin, *facts)))
