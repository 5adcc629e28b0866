"""Counts: the one owner of which columns a table has, and of how many models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from confmat.arrays import Array, side_by_side, sum_by
from confmat.labels.identity import Value
from confmat.tables.coded import Coded
from confmat.tables.grouping import group
from confmat.tables.tags import TagRows
from confmat.tables.weights import Weights

Bins: TypeAlias = tuple[int, float, float]  # how many, from where, to where


class Field(NamedTuple):
    """What a column is for: the "actual", a "model"'s answers and which were "extracted", or a key, such as "by"."""

    role: str
    name: str


ACTUAL = Field("actual", "actual")
PREDICTED = Field("model", "predicted")  # the answers of a table's only model
BASELINE, CANDIDATE = MODELS = ("baseline", "candidate")  # those of a comparison
TAGGED = "tags"  # what the actual and the answers hold where they are sets of tags, and not missing


def extracted_field(model: str) -> Field:
    """The column that says whether the model's answer was extracted from text. Without it, none was."""
    return Field("extracted", model)


def model_title(name: str) -> str:
    return f"model {name!r}"


def key_fields(role: str, names: Iterable[object]) -> list[Field]:
    """A field for each name. Names that read alike, as 1 and "1" do, are told apart by their place."""
    texts = list(map(str, names))
    return [Field(role, f"{text} ({place + 1})" if text in texts[:place] else text) for place, text in enumerate(texts)]


@dataclass(frozen=True)
class Scores:
    """A row of scores for each cell. Each model in turn has one or, with `labels`, one for each class or tag."""

    values: Array
    models: tuple[str, ...] = (PREDICTED.name,)
    labels: tuple[Value, ...] = ()
    bins: Bins | None = None

    def holding(self, values: Array) -> "Scores":
        return Scores(values, self.models, self.labels, self.bins)

    def of_model(self, place: int) -> Array:
        width = len(self.labels) or 1
        return self.values[:, place * width : (place + 1) * width]

    def picked(self, names: Mapping[str, str]) -> "Scores":
        """Some of the models, each under a new name."""
        parts = [self.of_model(self.models.index(name)) for name in names]
        values = self.values if tuple(names) == self.models else side_by_side(parts)
        return Scores(values, tuple(names.values()), self.labels, self.bins)


class Shape(NamedTuple):
    """What a kind of result needs of its counts."""

    models: int = 1
    tags: bool = False
    answers: Literal["labels", "a score", "a score for each label"] = "labels"


@dataclass(frozen=True)
class Counts:
    """Cells: combinations of keys, an actual and each model's answer, with the weights of their rows."""

    columns: Mapping[Field, Coded]
    weights: Weights
    scores: Scores | None = None
    tags: TagRows | None = None  # the actual and the predicted set of each cell

    def __len__(self) -> int:
        return len(self.weights.rows)

    @property
    def actual(self) -> Coded:
        return self.columns[ACTUAL]

    @property
    def models(self) -> list[Field]:
        """The columns of answers. A model that gives scores has none."""
        return [field for field in self.columns if field.role == "model"]

    @property
    def model_names(self) -> list[str]:
        return list(self.scores.models) if self.scores else [field.name for field in self.models]

    @property
    def extracted(self) -> list[Field]:
        """The columns that say how the answers were read. They serve a note, and no statistic."""
        return [field for field in self.columns if field.role == "extracted"]

    @property
    def keys(self) -> list[Field]:
        return [field for field in self.columns if field.role not in ("actual", "model", "extracted")]

    @property
    def by(self) -> list[Field]:
        """The keys that make groups. Any others say how the rows were sampled."""
        return [field for field in self.columns if field.role == "by"]

    @property
    def clusters(self) -> list[Field]:
        """The keys whose combination is a cell's cluster: the rows that were sampled together."""
        return [field for field in self.columns if field.role == "cluster"]

    @property
    def label_fields(self) -> list[Field]:
        """The columns whose values are classes."""
        return [] if self.tags else [ACTUAL, *self.models]

    @property
    def shape(self) -> Shape:
        tags = self.tags is not None
        if self.scores is None:
            return Shape(len(self.models), tags)
        return Shape(len(self.scores.models), tags, "a score for each label" if self.scores.labels else "a score")

    def title_of(self, field: Field) -> str:
        """For messages. One of a leaderboard's models may have any name, even "actual"."""
        names = tuple(model.name for model in self.models)
        has_own_name = field != ACTUAL and len(names) > 1 and names != MODELS
        return model_title(field.name) if has_own_name else field.name

    def groups(self) -> Coded:
        """Each cell's group: the value of its one `by` column, or a tuple of several."""
        return Coded.combined([self.columns[field] for field in self.by])

    def rows_by_value(self, field: Field) -> dict[Any, int]:
        column = self.columns[field]
        return dict(zip(column.values, sum_by(column.codes, self.weights.rows, len(column.values)).tolist()))

    def take(self, index: Array) -> "Counts":
        columns = {field: column.take(index) for field, column in self.columns.items()}
        scores = self.scores and self.scores.holding(self.scores.values[index])
        return Counts(columns, self.weights.take(index), scores, self.tags and self.tags.take(index))

    def with_columns(self, columns: Mapping[Field, Coded]) -> "Counts":
        return Counts({**self.columns, **columns}, self.weights, self.scores, self.tags)

    def without(self, fields: Sequence[Field]) -> "Counts":
        return replace(self, columns={field: kept for field, kept in self.columns.items() if field not in fields})

    def without_amounts(self) -> "Counts":
        return self if self.weights.amount is None else replace(self, weights=replace(self.weights, amount=None))

    def without_unused_values(self) -> "Counts":
        return self.with_columns({field: column.used() for field, column in self.columns.items()})

    def picked(self, names: Mapping[str, str]) -> "Counts":
        """The same cells with only these models, each under a new name."""
        if self.scores:
            return replace(self, scores=self.scores.picked(names))
        columns = {Field("model", new): self.columns[Field("model", old)] for old, new in names.items()}
        for old, new in names.items():
            if extracted_field(old) in self.columns:
                columns[extracted_field(new)] = self.columns[extracted_field(old)]
        return self.without([*self.models, *self.extracted]).with_columns(columns)

    def collapsed(self, keep_values: bool = False) -> "Counts":
        """Equal cells added together, and unused values dropped unless `keep_values`."""
        if self.scores and self.scores.values.shape[1] > 2:  # long rows of scores hardly ever repeat
            return self.without_unused_values()
        parts = list(self.columns.values())
        if self.scores:
            parts += map(_coded_scores, self.scores.values.T)
        tags = None
        if self.tags:
            tags, places = self.tags.distinct()
            parts.append(Coded(range(tags.count), places))
        codes, weights = group([part.codes for part in parts], [len(part.values) for part in parts], self.weights)
        parts = [Coded(part.values, new) for part, new in zip(parts, codes)]
        if tags:
            tags = tags.take(parts.pop().codes)
        columns, scores = parts[: len(self.columns)], None
        if self.scores:
            kept = [np.asarray(part.values)[part.codes] for part in parts[len(columns) :]]
            scores = self.scores.holding(np.column_stack(kept))
        if not keep_values:
            columns = [column.used() for column in columns]
        return Counts(dict(zip(self.columns, columns)), weights, scores, tags)

    def in_order(self) -> "Counts":
        """All groups together, with the cells sorted, however the rows were ordered or merged."""
        counts = self.without(self.by)
        if not self.scores or self.scores.values.shape[1] <= 2:
            return counts.collapsed(keep_values=True)
        # Collapsing leaves whole rows of class scores as they are.
        keys = [counts.weights.value, *(column.codes for column in counts.columns.values()), *self.scores.values.T]
        return counts.take(np.lexsort(keys))

    def _with_extracted(self, fields: Iterable[Field]) -> "Counts":
        none = Coded([False], np.zeros(len(self), np.uint8))
        return self.with_columns({field: self.columns.get(field, none) for field in fields})

    @staticmethod
    def concatenate(parts: Sequence["Counts"]) -> "Counts":
        first = parts[0]
        if extracted := dict.fromkeys(field for part in parts for field in part.extracted):
            parts = [part._with_extracted(extracted) for part in parts]
        columns = {field: Coded.concatenate([part.columns[field] for part in parts]) for field in parts[0].columns}
        scores = tags = None
        if first.scores:
            scores = first.scores.holding(np.concatenate([part.scores.values for part in parts if part.scores]))
        if first.tags:
            tags = TagRows.concatenate([part.tags for part in parts if part.tags])
        return Counts(columns, Weights.concatenate([part.weights for part in parts]), scores, tags)


def _coded_scores(scores: Array) -> Coded:
    values: Any  # an array, since a list of millions of scores would be slow to make
    values, codes = np.unique(scores, return_inverse=True)
    return Coded(values, codes)
