"""One model, and several tags a row."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from confmat.arrays import Array
from confmat.render.blocks import Compact, ExampleLists, KeyFigure, Section, Table
from confmat.render.numbers import count_text
from confmat.render.room import Room
from confmat.render.wording import and_joined
from confmat.results.common.counted import Counted
from confmat.results.common.label_numbers import AVERAGES
from confmat.results.common.label_summary import LabelSummary
from confmat.results.common.metric_blocks import metric_table
from confmat.results.common.summary import Examples, Plot
from confmat.results.matrix import ConfusionMatrix
from confmat.tables.counts import Shape
from confmat.tables.predicting import answers_for_one_tag
from confmat.typing import CountArray, LabelLike

if TYPE_CHECKING:
    import pandas


class TagSummary(LabelSummary):
    title = "Misses and false alarms of each tag"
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

    def class_findings(self) -> Iterator[str]:
        counts, quoted = self.evaluation.counts, self.class_words.quoted
        by_weight = f"{self.by_weight}," if self.is_weighted else ""
        for errors, verb in ((counts.fn, "misses"), (counts.fp, "wrongly gives")):
            most = [place for place in (-errors).argsort(kind="stable")[:3].tolist() if errors[place]]
            if listed := [f"{quoted(place)} ({count_text(errors[place])})" for place in most]:
                yield f"Most often{by_weight} it {verb} {and_joined(listed)}."
        yield from self.weakest_classes()

    def key_figures(self) -> list[KeyFigure]:
        counts = self.evaluation.counts
        tags, given = count_text(counts.positives.sum()), count_text(counts.predicted_positives.sum())
        return [
            self.named_figure("subset_accuracy", "Rows with every tag right"),
            KeyFigure(count_text(counts.fn.sum()), f"Missed tags{self.by_weight}", f"of {tags} that belong"),
            KeyFigure(count_text(counts.fp.sum()), f"False alarms{self.by_weight}", f"of {given} tags given"),
            self.named_figure("macro_f1"),
        ]

    def picture(self, room: Room, examples: Examples) -> Table | None:
        """A matrix of tags against tags would hide every error that is no swap."""
        return self.error_table(room) if room.details and self.grid.n and self.grid.size else None

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield from self.class_sections(room)
        if lists := dict(self._example_lists(examples)):
            yield ExampleLists(lists)
        yield self.cards()
        yield from self.group_table(room)

    def class_sections(self, room: Room) -> Iterator[Section]:
        if room.details:
            yield from self.largest_confusions(room)

    def _example_lists(self, examples: Examples) -> Iterator[tuple[str, Sequence[object]]]:
        """The errors of the worst tags come first."""
        ranks = {self.classes.labels[place]: rank for rank, place in enumerate(self.worst_first.tolist())}
        named = {label: self.class_words.quoted(place) for label, place in self.classes.places.items()}

        def rank(cell: tuple[Any, Any]) -> tuple[bool, int, bool]:
            actual, predicted = cell
            return actual == predicted, ranks.get(predicted if actual is None else actual, len(ranks)), actual is None

        for actual, predicted in sorted(examples, key=rank):
            if actual is None and predicted in named:
                yield f"False alarms of {named[predicted]}", examples[actual, predicted]
            elif actual in named and (predicted is None or predicted in named):
                how = "Found" if actual == predicted else "Missed"
                swap = "" if predicted in (None, actual) else f", with {named[predicted]} in its place"
                yield f"{how} {named[actual]}{swap}", examples[actual, predicted]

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
