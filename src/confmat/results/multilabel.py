"""One model, and several tags a row."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from confmat.arrays import Array
from confmat.render.blocks import Compact
from confmat.render.room import Room
from confmat.results.common.counted import Counted
from confmat.results.common.label_numbers import AVERAGES
from confmat.results.common.label_summary import LabelSummary
from confmat.results.common.metric_blocks import metric_table
from confmat.results.common.summary import Plot
from confmat.results.matrix import ConfusionMatrix
from confmat.tables.counts import Shape
from confmat.tables.predicting import answers_for_one_tag
from confmat.typing import CountArray, LabelLike

if TYPE_CHECKING:
    import pandas


class TagSummary(LabelSummary):
    accuracy_title = "Exact match"
    accuracy_verb = "has exactly the right tags for"
    confusion_titles = ("missed", "predicted in its place")

    @property
    def usual_names(self) -> tuple[str, ...]:
        return (
            "subset_accuracy",
            "hamming_loss",
            "micro_precision",
            "micro_recall",
            "micro_f1",
            *AVERAGES,
            "samples_f1",
        )

    @property
    def usual_group_names(self) -> list[str]:
        return ["subset_accuracy", "micro_f1", "macro_f1"]

    @property
    def class_counts(self) -> dict[str, Array]:
        counts = self.evaluation.counts
        return {"TP": counts.tp, "FP": counts.fp, "FN": counts.fn, "TN": counts.tn}

    def body(self, room: Room) -> Iterator[Compact]:
        if self.grid.size:
            yield self.class_table(room._replace(name=room.name_length(16)))  # beside four counts
        yield from self.largest_confusions(room)
        yield metric_table(self, room)
        yield from self.group_table(room)

    def plots(self) -> dict[str, Plot]:
        plots = super().plots()
        return {"classes": plots["classes"], **plots}

    @property
    def _json_counts(self) -> dict[str, Array]:
        counts = self.evaluation.counts
        return {**super()._json_counts, "tp": counts.tp, "fp": counts.fp, "fn": counts.answered_fn, "tn": counts.tn}

    def _json_cells(self, named: list[Any]) -> dict[str, Any]:
        cells = self.evaluation.confusions
        errors = cells.listed(cells.largest_errors())
        return {"confusions": [[named[missed], named[given], count] for missed, given, count in errors]}


class MultilabelMatrix(Counted):
    """Several tags a row. Make one with `count_multilabel`; index it by a tag for that tag's 2 x 2 matrix.

    >>> import confmat
    >>> tags = confmat.count_multilabel([{"cat", "dog"}, {"dog"}], [{"cat"}, {"dog"}])
    >>> tags["dog"].recall, tags.metric("subset_accuracy")
    (0.5, 0.5)
    """

    _kind = "multilabel"
    _shape = Shape(tags=True)
    _summary_type = TagSummary

    @property
    def matrix(self) -> CountArray:
        """For each tag, `[[TN, FP], [FN, TP]]`."""
        counts = self._evaluation.counts
        return np.column_stack([counts.tn, counts.fp, counts.answered_fn, counts.tp]).reshape(-1, 2, 2)

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each tag, with its TN, FP, FN and TP."""
        import pandas

        tags = pandas.Index(self.labels, name="tag")
        return pandas.DataFrame(self.matrix.reshape(-1, 4), tags, ["tn", "fp", "fn", "tp"])

    def __getitem__(self, tag: LabelLike) -> ConfusionMatrix:
        place = self._grid.classes.find(tag, "tag")
        return ConfusionMatrix(answers_for_one_tag(self._grid, place), self._optimism and self._optimism.of_tag(place))
