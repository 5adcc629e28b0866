"""The confusion matrix, for one label a row and for several."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from confmat.api.result import Result
from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing, nearest, one_of, shown
from confmat.labels.classes import Classes
from confmat.labels.identity import MISSING, Label
from confmat.stats.confusions import matrix_of
from confmat.stats.differences import GroupGap, squared_and_added, widest_gap
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate
from confmat.stats.query import Query
from confmat.stats.samples.tallying import Pairs
from confmat.stats.settings import Settings
from confmat.stats.summary import Summary
from confmat.tables.counts import Cells, Coded
from confmat.tables.grid import Grid
from confmat.tables.table import Schema, Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Counted(Result):
    """What single labels and tags have in common."""

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(self._grid)

    def _summary(self, settings: Settings) -> Summary:
        return Summary(self._evaluation, settings)

    def _noting(self, query: Query, value: float) -> None:
        name = f"{query.average}_{query.metric.name}"
        if (math.isnan(value) or query.average) and (reason := self._evaluation.reason(query, name)):
            self._reasons[reason] = None

    @property
    def unanswered(self) -> int:
        """The rows whose prediction is missing, ignored or outside the declared labels."""
        return self._grid.gaps("predicted").total()

    def metric(self, name: Any, *, label: Any = None, average: str | None = None, **keywords: Any) -> float:
        """One metric: of the positive class or the whole table, of one `label`, or an `average`.

        Averages are "macro", "micro", "weighted" and, for tags, "samples". `prevalence=` gives the value to
        expect at another prevalence, `undefined=` stands in for 0/0, and other keywords go to the formula.

        >>> import confmat
        >>> cm = confmat.count(list("aabc"), list("abbc"))
        >>> cm.metric("recall", label="a"), cm.metric("precision", average="micro")
        (0.5, 0.75)
        """
        query = self._evaluation.query(name, {"label": label, "average": average, **keywords})
        value = self._evaluation.value(query)
        self._noting(query, value)
        return value

    def interval(self, name: Any, *, confidence: float = 0.95, method: str | None = None, **keywords: Any) -> Estimate:
        """A metric with its interval. `method` may be "wilson", "exact", "log", "delta" or "bootstrap".

        >>> import confmat
        >>> print(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).interval("recall", method="exact"))
        0.900 (0.782 to 0.967)
        """
        query = self._evaluation.query(name, keywords)
        estimate = self._evaluation.estimate(query, confidence, method)
        self._noting(query, estimate.value)
        return estimate

    def gap(
        self, name: Any, between: tuple[Any, Any] | None = None, *, confidence: float = 0.95, **keywords: Any
    ) -> GroupGap:
        """The widest gap in a metric between groups or, with `between=(a, b)`, a's value less b's."""
        query, groups = self._evaluation.query(name, keywords), self._evaluation.groups
        if not groups:
            raise ConfmatError("A gap is between groups. Count with by= first.")
        if between is None:
            return widest_gap(query, groups, confidence)
        for key in between:
            if key not in groups:
                raise ConfmatError(f"There is no group {shown(key)}. {nearest(key, groups)}")
        first, second = (groups[key].estimate(query, confidence) for key in between)
        found = squared_and_added(second, first, confidence, query.metric.range_of_differences)
        return GroupGap(
            found.value,
            found.low,
            found.high,
            "square and add",
            found.p_value,
            *(between if found.value >= 0 else between[::-1]),
        )

    def confusions(self, most: int | None = 10) -> list[tuple[Label, Label, Any]]:
        """The largest errors, as (actual, predicted, count). For tags: (missed, predicted in its place, count).

        >>> import confmat
        >>> confmat.count(list("aaab"), list("bbaa")).confusions()
        [('a', 'b', 2), ('b', 'a', 1)]
        """
        if most is not None and most < 0:
            raise ConfmatError(f"confusions takes how many to give, but got {most}.")
        matrix, labels = matrix_of(self._evaluation), self._grid.classes.labels
        errors = matrix.largest_errors(most)
        cells = zip(*(column[errors].tolist() for column in matrix[:3]))
        return [(labels[actual], labels[predicted], count) for actual, predicted, count in cells]

    def plot(
        self,
        kind: str | None = None,
        *,
        ax: "Axes | None" = None,
        order: Any = None,
        top: int | None = None,
        **options: Any,
    ) -> "Axes":
        """Draw the "matrix", the "classes" with intervals, or the "groups", and return the Axes.

        `order="cluster"` puts confused classes side by side, and `top=25` keeps those in the worst confusions.
        Other options are `summary`'s.
        """
        from confmat.views.plots import draw

        of_matrix = kind == "matrix" or (kind is None and (order is not None or not self._evaluation.tagged))
        if options and of_matrix:
            raise ConfmatError(
                f"The plot of a matrix shows counts, so {min(options)}= does not apply. "
                'The kinds "classes", "metrics" and "groups" take the options of summary().'
            )
        return draw(self.summary(**options).computed, kind, ax, order=order, top=top)


def _shortcut(name: str) -> property:
    return property(lambda self: self.metric(name), doc=f'Short for `metric("{name}")`.')


class ConfusionMatrix(Counted, kind="counts"):
    """Counts of actual against predicted classes. Make one with `count`, `from_counts` or `from_matrix`.

    >>> import confmat
    >>> cm = confmat.count([0, 0, 1, 1, 1], [0, 1, 1, 1, 0])
    >>> cm.matrix.tolist(), cm.tp, cm.accuracy
    ([[1, 1], [1, 2]], 2, 0.6)
    """

    @property
    def matrix(self) -> Array:
        """The dense K x K counts: rows are actual, columns predicted. Unanswered rows are in neither."""
        sample = self._evaluation.sample
        assert isinstance(sample.layouts[0], Pairs)
        return sample.layouts[0].dense(sample.mass.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.matrix, dtype)

    def normalized(self, by: str = "actual") -> Array:
        """Shares of each "actual" row, each "predicted" column, or "all" rows; NaN where there are none."""
        counts = self._evaluation.tally
        totals = {"actual": counts.positives[:, None], "predicted": counts.predicted_positives, "all": counts.size}
        with quietly():
            return self.matrix / totals[one_of("by", by, tuple(totals))]

    def _of_positive(self, name: str, counts: Array) -> Any:
        if (place := self._grid.classes.positive) is None:
            raise ConfmatError(f"{name} is of the positive class. Name one of {listing(self.labels)} with positive=.")
        return counts[place].item()

    @property
    def tp(self) -> Any:
        """Positives predicted as positive."""
        return self._of_positive("tp", self._evaluation.counts.tp)

    @property
    def fp(self) -> Any:
        """Negatives predicted as positive: type 1 errors."""
        return self._of_positive("fp", self._evaluation.counts.fp)

    @property
    def fn(self) -> Any:
        """Positives predicted as negative: type 2 errors. Unanswered rows are counted apart."""
        return self._of_positive("fn", self._evaluation.counts.answered_fn)

    @property
    def tn(self) -> Any:
        """Negatives predicted as negative."""
        return self._of_positive("tn", self._evaluation.counts.tn)

    accuracy = _shortcut("accuracy")
    precision = _shortcut("precision")
    recall = _shortcut("recall")
    specificity = _shortcut("specificity")
    npv = _shortcut("npv")
    f1 = _shortcut("f1")


class MultilabelMatrix(Counted, kind="multilabel"):
    """Several tags a row. Make one with `count_multilabel`; index it by a tag for that tag's 2 x 2 matrix.

    >>> import confmat
    >>> tags = confmat.count_multilabel([{"cat", "dog"}, {"dog"}], [{"cat"}, {"dog"}])
    >>> tags["dog"].recall, tags.metric("subset_accuracy")
    (0.5, 0.5)
    """

    @property
    def matrix(self) -> Array:
        """For each tag, `[[TN, FP], [FN, TP]]`."""
        counts = self._evaluation.counts
        return np.column_stack([counts.tn, counts.fp, counts.answered_fn, counts.tp]).reshape(-1, 2, 2)

    def __getitem__(self, tag: Any) -> ConfusionMatrix:
        place, sample = self._grid.classes.find(tag, "tag"), self._evaluation.sample
        mass = sample.mass.map(
            lambda values: sample.layouts[0].tally(values).against_rest().cells.values[place].astype(values.dtype)
        )
        columns = {"actual": Coded((0, 1), np.arange(6) // 3), "predicted": Coded((0, 1, MISSING), np.arange(6) % 3)}
        cells = Cells(columns, mass).take(mass.rows.nonzero()[0])
        return ConfusionMatrix(Grid(Table("counts", cells, Schema(order=(0, 1))), Classes((0, 1), 1, declared=True)))
