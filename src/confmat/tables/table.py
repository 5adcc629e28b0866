"""A table: the cells that were seen, and what was declared about them. All else is derived on reading."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from confmat.labels.identity import Label
from confmat.tables.counts import Cells

Kind: TypeAlias = Literal[
    "counts", "multilabel", "comparison", "sweep", "class_scores", "multilabel_scores", "score_comparison"
]
ANSWERS = ("predicted", "baseline", "candidate")
TAGGED = "tags"  # what a multilabel table's actual and predicted columns hold, where they hold no gap


@dataclass(frozen=True)
class Schema:
    order: tuple[Label, ...] | None = None
    positive: Label | None = None
    infer_positive: bool = True
    case: str | None = None
    textual: bool = False  # the labels are a file's text, to be read as numbers if all of them are
    by: tuple[str, ...] = ()
    score_labels: tuple[Label, ...] = ()  # the class or tag of each column of a matrix of scores
    bins: tuple[int, float, float] | None = None  # how many, from where, to where
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    kind: Kind
    cells: Cells
    schema: Schema

    def noting(self, note: str) -> "Table":
        return replace(self, schema=replace(self.schema, notes=(*self.schema.notes, note)))

    @property
    def answers(self) -> list[str]:
        """The columns that hold a model's answers."""
        return [role for role in ANSWERS if role in self.cells.columns]

    @property
    def label_roles(self) -> list[str]:
        return [] if self.cells.tags else ["actual", *self.answers]
