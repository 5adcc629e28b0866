"""What users can ask of one model's labels or tags."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from confmat.errors import ConfmatError, check_share, nearest, shown
from confmat.formulas.registry import is_metric
from confmat.queries import building
from confmat.queries.parsing import split_average
from confmat.queries.settings import Settings, checked_interval
from confmat.results.common.estimates import Estimate, GroupGap, estimate_of
from confmat.results.common.label_summary import LabelSummary
from confmat.results.common.one_model import OneModel
from confmat.stats.differences.gaps import gap_between, widest_gap
from confmat.stats.evaluation import Evaluation
from confmat.stats.optimism import Optimism
from confmat.tables.counts import PREDICTED
from confmat.tables.table import Table
from confmat.typing import GroupKey, Label, Method, MetricName, MetricOptions


class Counted(OneModel):
    _summary_type: ClassVar[type[LabelSummary]]

    def __init__(self, table: Table, optimism: Optimism | None = None) -> None:
        super().__init__(table)
        self._optimism = optimism

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table, self._optimism)

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(self._grid, self._optimism)

    @cached_property
    def groups(self) -> dict[GroupKey, Self]:
        return {key: type(self)(grid, self._optimism) for key, grid in self._grid.groups.items()}

    def _summarize(self, settings: Settings) -> LabelSummary:
        return self._summary_type(self._evaluation, settings)

    if not TYPE_CHECKING:  # which would then let every misspelt member pass

        def __getattr__(self, name: str) -> float:
            """Any metric by its name, as in `cm.fpr` or `cm.macro_f1`."""
            if name.startswith("_") or hasattr(type(self), name) or not is_metric(split_average(name)[1]):
                return object.__getattribute__(self, name)
            try:
                return self.metric(name)
            except ConfmatError as error:
                raise AttributeError(str(error)) from None

    @property
    def unanswered(self) -> int:
        """The rows whose prediction is missing, ignored or outside the declared labels."""
        return self._grid.unanswered(PREDICTED).total()

    def metric(self, name: MetricName, **keywords: Unpack[MetricOptions]) -> float:
        """One metric, of the positive class or the whole table unless a keyword says otherwise. Undefined is NaN.

        Args:
            name: Such as "mcc", "macro_f1" or "recall[cat]". `list_metrics` gives them all.
            keywords: `label` for one class against the rest; `average`, which is "macro", "micro", "weighted" or,
                for tags, "samples"; `prevalence` for the value to expect at another prevalence; `undefined` for
                a value to use for 0/0; and the formula's own, such as `beta`.

        >>> import confmat
        >>> cm = confmat.count(list("aabc"), list("abbc"))
        >>> cm.metric("recall", label="a"), cm.metric("precision", average="micro")
        (0.5, 0.75)
        """
        return self._evaluation.value(building.of_labels(self._grid, name, keywords))

    def interval(
        self,
        name: MetricName,
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Estimate:
        """A metric with its interval. It takes the keywords of `metric`.

        Args:
            confidence: The interval's level.
            method: "wilson", "exact", "log", "delta" or "bootstrap", in place of the metric's usual one.

        >>> import confmat
        >>> print(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).interval("recall", method="exact"))
        0.900 (0.782 to 0.967)
        """
        query = building.of_labels(self._grid, name, keywords)
        found = self._evaluation.estimate(query, *checked_interval(confidence, method))
        return estimate_of(found, self._evaluation.sample.design)

    def gap(
        self,
        name: MetricName,
        between: tuple[GroupKey, GroupKey] | None = None,
        *,
        confidence: float = 0.95,
        **keywords: Unpack[MetricOptions],
    ) -> GroupGap:
        """The widest gap in a metric between groups or, with `between=(a, b)`, a's value less b's."""
        query, groups = building.of_labels(self._grid, name, keywords), self._evaluation.groups
        if not groups:
            raise ConfmatError("A gap is between groups. Count with by= first.")
        for key in between or ():
            if key not in groups:
                raise ConfmatError(f"There is no group {shown(key)}. {nearest(key, groups)}")
        check_share("confidence", confidence)
        gap = gap_between(query, groups, between, confidence) if between else widest_gap(query, groups, confidence)
        return GroupGap(**vars(gap.interval), highest=gap.highest, lowest=gap.lowest)

    def confusions(self, most: int | None = 10) -> list[tuple[Label, Label, float]]:
        """The largest errors, as (actual, predicted, count). For tags: (missed, predicted in its place, count).

        >>> import confmat
        >>> confmat.count(list("aaab"), list("bbaa")).confusions()
        [('a', 'b', 2), ('b', 'a', 1)]
        """
        if most is not None and most < 0:
            raise ConfmatError(f"confusions takes how many to give, but got {most}.")
        cells, labels = self._evaluation.confusions, self._grid.classes.labels
        errors = cells.listed(cells.largest_errors(most))
        return [(labels[actual], labels[predicted], count) for actual, predicted, count in errors]
