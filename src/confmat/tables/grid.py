"""A table whose columns are coded by class, with every row accounted for."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.errors import ConfmatError
from confmat.labels.classes import Classes
from confmat.labels.identity import Missing
from confmat.tables import notes
from confmat.tables.coded import Coded
from confmat.tables.counts import ACTUAL, BASELINE, CANDIDATE, MODELS, PREDICTED, Counts, Field, Scores, extracted_field
from confmat.tables.origin import Fact, of_some_models
from confmat.tables.table import Table
from confmat.tables.tags import IN_ACTUAL


@dataclass(frozen=True)
class Grid(Table):
    """Each column of labels has the classes as its first values, and any kinds of missing value after them.

    It is still a table, so it merges and saves as it is, and is never converted back.
    """

    classes: Classes

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.counts, self.schema, self.classes)  # without what is cached

    @property
    def size(self) -> int:
        return len(self.classes.labels)

    @property
    def first_missing(self) -> int:
        """The code from which on an actual is skipped and an answer is none."""
        return 1 if self.counts.tags else self.size

    @property
    def _for_metrics(self) -> Counts:
        """In a table of labels, amounts serve only its total cost."""
        return self.counts if self.counts.scores else self.counts.without_amounts()

    @cached_property
    def kept(self) -> Counts:
        """The cells that have an actual. All kinds of no answer share the code `first_missing`."""
        counts, limit = self._for_metrics, self.first_missing
        if counts.extracted:
            counts = counts.without(counts.extracted).collapsed(keep_values=True)
        if len(counts.actual.values) > limit:
            counts = counts.take((counts.actual.codes < limit).nonzero()[0])
        for model in counts.models:
            if len((answers := counts.columns[model]).values) > limit:
                joined = Coded([*answers.values[:limit], None], np.minimum(answers.codes, np.intp(limit)))
                counts = counts.with_columns({model: joined})
        return counts

    @cached_property
    def n(self) -> int:
        weights = self.kept.weights
        return len(weights.rows) if weights.single else int(weights.rows.sum())

    @property
    def skipped(self) -> Counter[Missing]:
        """The rows that have no actual, by cause."""
        return self._missing_in(ACTUAL)

    def unanswered(self, model: Field) -> Counter[Missing]:
        """The rows that have an actual but no answer, by cause."""
        return self._missing_in(model)

    def extracted(self, model: Field) -> int:
        """The rows that have an actual, and whose answer was extracted from text."""
        if (column := self.counts.columns.get(extracted_field(model.name))) is None:
            return 0
        return int(self.counts.weights.rows[column.where(bool) & (self.counts.actual.codes < self.size)].sum())

    def _missing_in(self, field: Field) -> Counter[Missing]:
        column, limit = self.counts.columns[field], self.first_missing
        if len(column.values) == limit:
            return Counter()
        found = column.codes >= limit
        if field != ACTUAL:
            found &= self.counts.actual.codes < limit
        rows = sum_by(column.codes[found], self.counts.weights.rows[found], len(column.values))[limit:]
        return +Counter(dict(zip(column.values[limit:], rows.tolist())))

    @cached_property
    def cautions(self) -> list[str]:
        """What deserves a warning as well as a note."""
        unasked = {cause: rows for cause, rows in self.skipped.items() if cause.reason not in ("ignored", "dropped")}
        cautions = [notes.on_skipped(cause, rows) for cause, rows in unasked.items()]
        for model in self.counts.models:
            if causes := self.unanswered(model):
                labels = () if self.counts.tags else self.classes.places
                cautions.append(notes.on_unanswered(self.counts.title_of(model), causes, labels))
        return cautions

    @property
    def on_dropped(self) -> list[str]:
        return [notes.on_skipped(cause, rows) for cause, rows in self.skipped.items() if cause.reason == "dropped"]

    @property
    def notes(self) -> list[str]:
        extracted = {self.counts.title_of(model): self.extracted(model) for model in self.counts.models}
        read = [notes.on_extracted(model, rows) for model, rows in extracted.items() if rows]
        return [*self.schema.notes, *read, *self.cautions, *self.on_dropped]

    def part(self, counts: Counts) -> "Grid":
        """Other counts over the same classes, such as one group's or one model's."""
        return Grid(counts, self.schema, self.classes)

    def of_model(self, name: str) -> "Grid":
        """One model's own table."""
        own = self._of_some_models({name: PREDICTED.name})
        if tuple(self.counts.model_names) != MODELS:
            return own.coming_from(Fact("name", name))
        # A baseline and a candidate may have no names of their own.
        return own.coming_from(Fact("name", self.schema.models[MODELS.index(name)])) if self.schema.models else own

    def of_pair(self, baseline: str, candidate: str) -> "Grid":
        """That of a comparison."""
        return self._of_some_models({baseline: BASELINE, candidate: CANDIDATE})

    def _of_some_models(self, names: dict[str, str]) -> "Grid":
        counts = self.counts.picked(names)
        if not counts.scores:  # cells that only other models' answers told apart become one
            counts = counts.collapsed(keep_values=True)
        schema = replace(
            self.schema,
            models=tuple(names) if len(names) > 1 else (),
            ranking={},
            origin=of_some_models(self.schema.origin, names),
        )
        return Grid(counts, schema, self.classes)

    @cached_property
    def groups(self) -> dict[Any, "Grid"]:
        if not self.counts.by:
            return {}
        pooled = self.counts.without(self.counts.by)
        return {key: self.part(pooled.take(places)) for key, places in self.counts.groups().split()}

    def is_actual(self, place: int) -> Array:
        """Which of the kept cells have this class or tag as their actual."""
        if self.kept.tags:
            return self.kept.tags.rows_with(place, IN_ACTUAL)
        return np.equal(self.kept.actual.codes, place)

    @property
    def scores(self) -> Scores:
        """Of the kept cells, in a table of scores."""
        assert self.kept.scores
        return self.kept.scores

    @cached_property
    def score_places(self) -> Array:
        """The class of each column of scores."""
        return np.array([self.classes.places[label] for label in self.scores.labels])

    def scores_for(self, place: int, model: int = 0) -> Array:
        if place not in self.score_places:
            raise ConfmatError(f"There is no column of scores for {self.classes.labels[place]!r}.")
        return self.scores.of_model(model)[:, self.score_places.tolist().index(place)]

    def holds_the_same_as(self, other: "Grid") -> bool:
        """Equal classes and cells. Sums of weights may differ by rounding, keys in their names, and answers in form."""
        if (self.classes.labels, self.classes.positive) != (other.classes.labels, other.classes.positive):
            return False
        mine, theirs = (
            counts.without(counts.extracted).collapsed() for counts in (self._for_metrics, other._for_metrics)
        )
        return _exact_parts(mine) == _exact_parts(theirs) and all(
            np.allclose(sums, theirs.weights.sums[name], rtol=1e-9, atol=0) for name, sums in mine.weights.sums.items()
        )


def _exact_parts(counts: Counts) -> list[Any]:
    parts: list[Any] = [counts.weights.rows.tolist(), list(counts.weights.sums), counts.models]
    parts += [(field.role, list(column.values), column.codes.tolist()) for field, column in counts.columns.items()]
    if scores := counts.scores:
        parts += [scores.models, scores.labels, scores.values.tolist()]
    if tags := counts.tags:
        parts += [tags.row.tolist(), tags.tag.tolist(), tags.found_in.tolist()]
    return parts
