"""The confusion matrix: one model, and one label a row."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from confmat.arrays import Array, quietly, sum_by
from confmat.errors import ConfmatError, listing, one_of
from confmat.labels.identity import UNANSWERED
from confmat.queries import building
from confmat.queries.settings import Settings
from confmat.render.blocks import Compact, KeyFigure, Matrix, Section
from confmat.render.look import SHARES
from confmat.render.numbers import count_text, figure, percent, rounded_threshold
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import and_joined
from confmat.results.common import kept_point, point_blocks
from confmat.results.common.counted import Counted
from confmat.results.common.label_numbers import AVERAGES
from confmat.results.common.label_summary import LabelSummary
from confmat.results.common.metric_blocks import key_figure, metric_table
from confmat.results.common.summary import Examples
from confmat.stats.differences.paired import least_gain_over_constant
from confmat.stats.samples.tallying import Pairs
from confmat.tables.counts import Shape
from confmat.typing import CountArray, Floats, ShareOf

if TYPE_CHECKING:
    import pandas

BINARY = ("accuracy", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1", "mcc", "kappa")
DIAGNOSTIC = ("prevalence", "youden_j", "lr_positive", "lr_negative", "diagnostic_odds_ratio")
_MULTICLASS = ("accuracy", "balanced_accuracy", *AVERAGES, "mcc", "kappa")


class MatrixSummary(LabelSummary):
    accuracy_title = "Accuracy"
    accuracy_verb = "is right on"
    confusion_titles = ("actual", "predicted")

    @property
    def usual_names(self) -> tuple[str, ...]:
        if self.is_binary:
            return BINARY
        return _MULTICLASS if self.classes.positive is None else (*_MULTICLASS, "precision", "recall", "f1")

    @property
    def usual_group_names(self) -> list[str]:
        if self.has_rare_positives:
            return ["recall", "precision", "fpr", "accuracy"]
        return ["accuracy", "recall", "fpr", "precision"] if self.is_binary else ["accuracy", "macro_f1"]

    @property
    def class_counts(self) -> dict[str, Array]:
        return {"rows": self.evaluation.support}

    def against_commonest(self) -> Iterator[str]:
        accuracy = self.as_named("accuracy")
        if math.isnan(accuracy.value) or not self.grid.n:
            return
        if (rare := self.rare_class) is not None:
            sizes, name = self.evaluation.tally.positives, self.class_words.quoted(rare)
            share = f"{percent(sizes[rare] / sizes.sum())} of the rows are {name}{self.by_weight}"
            yield f"Only {share}, so precision and recall tell more than accuracy does."
            return
        rate = self.evaluation.value(building.of_labels(self.grid, "no_information_rate"))
        place = int(self.evaluation.tally.positives.argmax())
        rival = f"always giving the commonest answer, {self.class_words.quoted(place)} ({figure(rate)})"
        if accuracy.value <= rate:
            yield f"Accuracy ({figure(accuracy.value)}) does not beat {rival}."
        elif not self.design.has_intervals:
            yield f"On these rows, accuracy is above that of {rival}."
        elif self._least_gain_over(place) > 0:
            yield f"Accuracy beats {rival}."
        else:
            yield f"Accuracy does not clearly beat {rival}: the difference could be chance."

    def _least_gain_over(self, place: int) -> float:
        """The commonest class's share is from the sample too, so the two are compared row by row."""
        least = least_gain_over_constant(self.evaluation.sample, place, self.settings.confidence)
        optimism = self.evaluation.optimism
        return least - max(optimism.at_most(self.query("accuracy")), 0) if optimism else least

    def body(self, room: Room) -> Iterator[Compact]:
        yield from self.counts_and_metrics(room)
        yield from self.on_the_point()

    def on_the_point(self) -> list[str]:
        return [*kept_point.sentences(self), *kept_point.misses_in_groups(self)]

    def counts_and_metrics(self, room: Room) -> Iterator[Compact]:
        size = self.grid.size
        if 0 < size <= room.classes:
            yield self.matrix()
        if size and not self.is_binary:
            yield self.class_table(room)
        if size > room.classes:
            yield from self.largest_confusions(room)
        yield metric_table(self, room)
        yield from self.group_table(room)
        if self.has_rare_positives:
            yield from self.positive_findings()
        yield from self.against_commonest()

    def class_findings(self) -> Iterator[str]:
        cells, quoted = self.evaluation.confusions, self.class_words.quoted
        errors = [
            f"{quoted(actual)} for {quoted(predicted)} ({count_text(count)})"
            for actual, predicted, count in cells.listed(cells.largest_errors(3))
        ]
        if errors:
            by_weight = f"{self.by_weight}," if self.is_weighted else ""
            opening = "Where it gives an answer, most often" if cells.column_totals[-1] else "Most often"
            yield f"{opening}{by_weight} it mistakes {and_joined(errors)}."
        yield from self.weakest_classes()

    def findings(self) -> list[str]:
        found, kept = super().findings(), list(kept_point.sentences(self))
        return [*kept[:1], *found[:2], *self.on_own_prevalence(), *kept[1:], *found[2:]]

    def on_own_prevalence(self) -> Iterator[str]:
        """Why the matrix shows another precision than the findings do."""
        if self.is_binary and "prevalence" in self.settings.keywords and self.evaluation.sample.values.any():
            share, name = self.as_named("prevalence").value, self.class_words.quoted(self.classes.positive or 0)
            yield f"The matrix is of the rows as they are, where {percent(share)} are {name}{self.by_weight}."

    @property
    def warnings(self) -> list[str]:
        return kept_point.warnings(self)

    def facts(self) -> dict[str, str]:
        return super().facts() | kept_point.facts(self)

    def dearest_group_finding(self) -> list[str]:
        return point_blocks.dearest_group_finding(self)

    def group_orders_by_point(self) -> list[Array]:
        return point_blocks.group_orders(self)

    def key_figures(self) -> list[KeyFigure]:
        if "threshold" in self.grid.schema.point and self.is_binary:
            return point_blocks.key_figures(self, rounded_threshold(self.grid.schema.point["threshold"]))
        if not self.is_binary:
            return [
                self.named_figure("accuracy", "Rows that are right"),
                key_figure("balanced_accuracy", self.as_named("macro_recall")),  # they are one, and share an interval
                self.named_figure("macro_f1"),
                self._errors(),
            ]
        rates = [self.named_figure("recall", "Positives found"), self.named_figure("specificity", "Negatives cleared")]
        precision = self.named_figure(self.at_prevalence("precision"), "A positive is right")
        if "prevalence" in self.settings.keywords:
            return [precision, self.named_figure(self.at_prevalence("npv"), "A negative is right"), *rates]
        if self.has_rare_positives:
            return [rates[0], precision, rates[1], self._errors()]
        return [rates[0], precision, rates[1], self.named_figure("accuracy", "Rows that are right")]

    def _errors(self) -> KeyFigure:
        cells = self.evaluation.confusions
        wrong, unanswered = cells.counts[cells.actual != cells.predicted].sum(), cells.column_totals[-1]
        details = [f"of {count_text(cells.row_totals.sum())}"]
        if unanswered:
            details.append(f"with {count_text(unanswered)} unanswered")
        return KeyFigure(count_text(wrong), f"Errors{self.by_weight}", "\n".join(details))

    def picture(self, room: Room, examples: Examples) -> Matrix | None:
        return self.plotted_matrix(room, examples=examples) if room.details and self.grid.n else None

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield from point_blocks.group_table(self, room)
        yield from self.class_sections(room)
        yield self.cards()
        yield from self.group_table(room)

    def class_sections(self, room: Room) -> Iterator[Section]:
        """With a positive class and one other, the matrix and the metrics say it all."""
        if room.details and self.grid.n and not self.is_binary:
            if self.grid.size > 3:
                yield from self.largest_confusions(room)
            yield self.error_table(room)

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        yield from super().scalars(are_usual)
        if are_usual and (cost := kept_point.total_cost(self.evaluation)) is not None:
            yield ("cost",), cost

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        return {**super()._json(labels), **kept_point.as_json(self.evaluation)}

    def _json_cells(self, named: list[Any]) -> dict[str, Any]:
        cells = self.evaluation.confusions.listed()
        return {"cells": [[named[actual], named[predicted], count] for actual, predicted, count in cells]}


class ConfusionMatrix(Counted):
    """Counts of actual against predicted classes. Make one with `count`, `from_counts` or `from_matrix`.

    >>> import confmat
    >>> cm = confmat.count([0, 0, 1, 1, 1], [0, 1, 1, 1, 0])
    >>> cm.matrix.tolist(), cm.tp, cm.accuracy
    ([[1, 1], [1, 2]], 2, 0.6)
    """

    _kind = "counts"
    _shape = Shape()
    _summary_type = MatrixSummary

    def _summarize(self, settings: Settings) -> LabelSummary:
        return super()._summarize(kept_point.with_kept_keywords(settings, self._grid.schema.point))

    @property
    def cost(self) -> float | None:
        """The total cost of these rows, if the matrix is a sweep's at a point or threshold that has costs."""
        return kept_point.total_cost(self._evaluation)

    @property
    def matrix(self) -> CountArray:
        """The dense K x K counts: rows are actual, columns predicted. Unanswered rows are in neither."""
        sample = self._evaluation.sample
        assert isinstance(sample.talliers[0], Pairs)
        return sample.talliers[0].dense(sample.weights.value)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> CountArray:
        return np.asarray(self.matrix, dtype)

    def to_pandas(self) -> "pandas.DataFrame":
        """The matrix with its labels: rows are actual, columns predicted. Any unanswered rows have a last column.

        >>> import confmat
        >>> int(confmat.count(["ham", "spam"], ["ham", "ham"]).to_pandas().loc["spam", "ham"])
        1
        """
        import pandas

        actual, predicted = (pandas.Index(self.labels, name=side) for side in ("actual", "predicted"))
        frame = pandas.DataFrame(self.matrix, actual, predicted)
        if self.unanswered:
            cells = self._evaluation.confusions
            lacking = cells.predicted == cells.size
            frame.insert(
                cells.size,
                UNANSWERED,
                sum_by(cells.actual[lacking], cells.counts[lacking], cells.size),
                allow_duplicates=True,
            )
        return frame

    def normalized(self, by: ShareOf = "actual") -> Floats:
        """Shares of each "actual" row, each "predicted" column, or "all" rows; NaN where there are none."""
        counts = self._evaluation.tally
        totals = {"actual": counts.positives[:, None], "predicted": counts.predicted_positives, "all": counts.size}
        with quietly():
            shares: Floats = self.matrix / totals[SHARES[one_of("by", by, tuple(SHARES))]]
            return shares

    def _of_positive(self, name: str, counts: Array) -> float:
        if (place := self._grid.classes.positive) is None:
            raise ConfmatError(f"{name} is of the positive class. Name one of {listing(self.labels)} with positive=.")
        count: float = counts[place].item()  # an int, unless there are weights
        return count

    @property
    def tp(self) -> float:
        """Positives predicted as positive."""
        return self._of_positive("tp", self._evaluation.counts.tp)

    @property
    def fp(self) -> float:
        """Negatives predicted as positive: type 1 errors."""
        return self._of_positive("fp", self._evaluation.counts.fp)

    @property
    def fn(self) -> float:
        """Positives predicted as negative: type 2 errors. Unanswered rows are counted apart."""
        return self._of_positive("fn", self._evaluation.counts.answered_fn)

    @property
    def tn(self) -> float:
        """Negatives predicted as negative."""
        return self._of_positive("tn", self._evaluation.counts.tn)

    @property
    def accuracy(self) -> float:
        """The share of rows that are right."""
        return self.metric("accuracy")

    @property
    def precision(self) -> float:
        """Of the rows predicted as positive, the share that are."""
        return self.metric("precision")

    @property
    def recall(self) -> float:
        """Of the positives, the share that were found."""
        return self.metric("recall")

    @property
    def sensitivity(self) -> float:
        """Recall, as clinicians know it."""
        return self.recall

    @property
    def ppv(self) -> float:
        """Precision, as clinicians know it: the positive predictive value."""
        return self.precision

    @property
    def specificity(self) -> float:
        """Of the negatives, the share that were cleared."""
        return self.metric("specificity")

    @property
    def npv(self) -> float:
        """Of the rows predicted as negative, the share that are."""
        return self.metric("npv")

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return self.metric("f1")
