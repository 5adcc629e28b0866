"""Where each row of some files went in the matrix that was counted from them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError
from confmat.inputs.files.dataset import Dataset
from confmat.inputs.files.sides import Chunk
from confmat.inputs.keys import group_values
from confmat.inputs.options import Options
from confmat.inputs.resolving import class_places
from confmat.inputs.scored import count_scores
from confmat.inputs.tagged import tag_table
from confmat.labels.classes import Classes
from confmat.tables.aligning import align, respelled, spelled_keys
from confmat.tables.coded import Coded
from confmat.tables.counts import PREDICTED, TAGGED
from confmat.tables.predicting import tags_at
from confmat.tables.table import Table
from confmat.tables.tags import IN_ACTUAL, IN_PREDICTED


class Located(NamedTuple):
    """A chunk's rows in their cells. A skipped row has none, and a row of tags may have several.

    One past the last class is no answer. For tags it is no tag, on either side.
    """

    chunk: Chunk
    rows: Array
    actual: Array
    predicted: Array
    is_unanswered: Array


@dataclass(frozen=True)
class CountedFiles:
    """How a dataset became a matrix: `table` is what was counted, and `classes` are the matrix's."""

    dataset: Dataset
    options: Options
    table: Table
    classes: Classes
    threshold: float | None
    tag_separator: str | None = None

    def located(self) -> Iterator[Located]:
        return self._of_tags() if self.table.counts.tags else self._of_labels()

    def groups(self, chunk: Chunk) -> Coded:
        """Each row's group, under the key that the result has for it."""
        columns = [group_values(chunk[slot], textual=True) for slot in self.dataset.of_role("by")]
        return Coded.combined(
            [column.renamed(map(keys.get, column.values)) for column, keys in zip(columns, self._keys)]
        )

    @cached_property
    def _keys(self) -> list[dict[Any, Any]]:
        return [spelled_keys(self.table, field)[0] for field in self.table.counts.by]

    def _of_labels(self) -> Iterator[Located]:
        classes, places = class_places(self.dataset.counted, self.options, self.table)
        size = len(self.classes.labels)
        for chunk in self.dataset.chunks():
            found = {}
            for role, known in places.items():
                column = chunk[self.dataset.of_role(role)[0]]
                found[role] = np.array([known.get(value, -1) for value in column.values], np.intp)[column.codes]
            if "predicted" in found:
                actual, predicted = found["actual"], np.where(found["predicted"] < 0, size, found["predicted"])
                is_kept = (actual >= 0) & ((predicted < size) | (self.options.missing != "drop"))
            else:
                scores = np.column_stack([chunk[slot] for slot in self.dataset.of_role("score")]).astype(float)
                actual, predicted = self._decided(found["actual"], scores, classes)
                is_kept = (found["actual"] >= 0) & ~np.isnan(scores).any(1)
            rows = is_kept.nonzero()[0]
            yield Located(chunk, rows, actual[rows], predicted[rows], predicted[rows] == size)

    def _decided(self, actual: Array, scores: Array, counted: Classes) -> tuple[Array, Array]:
        """At a threshold, the matrix has two classes: the positive one, and all the rest of those that were counted."""
        if self.threshold is None:
            return actual, self._score_places[scores.argmax(1)]
        if scores.shape[1] > 1:
            raise ConfmatError("Rows can be shown for one column of scores. Name the positive class's.")
        assert self.classes.positive is not None
        positive, negative = self.classes.positive, 1 - self.classes.positive
        is_flagged = scores[:, 0] >= self.threshold
        return np.where(actual == counted.positive, positive, negative), np.where(is_flagged, positive, negative)

    @cached_property
    def _score_places(self) -> Array:
        return align(self.table).score_places

    def _of_tags(self) -> Iterator[Located]:
        """How tags are written is told from all the rows, so these are read whole before any chunk is given."""
        row, tag, found_in, is_unanswered = self._all_tags()
        actual, predicted = (
            np.where(found_in & side, tag, len(self.classes.labels)) for side in (IN_ACTUAL, IN_PREDICTED)
        )
        start = 0
        for chunk in self.dataset.chunks():
            stop = start + len(chunk[self.dataset.of_role("actual")[0]].codes)
            own = slice(*row.searchsorted([start, stop]))
            yield Located(chunk, row[own] - start, actual[own], predicted[own], is_unanswered[row[own]])
            start = stop

    def _all_tags(self) -> tuple[Array, Array, Array, Array]:
        """Each tag's row, its class and where it is found; and which rows have no answer."""
        rows = self.dataset.every_row()
        columns = {role: column for role, column in rows.columns.items() if role in ("actual", "predicted", "score")}
        rows, label_of = replace(rows, columns=columns, weights=None), respelled(self.table)[1]
        if self.threshold is None:
            counts = tag_table(rows, self.options, ("actual", "predicted"), self.tag_separator).counts
            is_unanswered = counts.columns[PREDICTED].where(lambda answer: answer != TAGGED)
        else:
            counts = count_scores(rows, self.options, None, True, self.tag_separator).counts
            is_unanswered = np.zeros(len(counts), bool)
        assert counts.tags
        tags = counts.tags.recoded(
            self.classes.labels, [self.classes.places[label_of(name)] for name in counts.tags.names]
        )
        if counts.scores:
            is_scored = counts.actual.where(lambda actual: actual == TAGGED)
            tags = tags_at(tags, (counts.scores.values >= self.threshold) & is_scored[:, None], self._score_places)
        return tags.row, tags.tag, tags.found_in, is_unanswered
