"""Two models' labels side by side: on the same rows, or counted apart."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, Self, TypeVar, Unpack

from confmat.errors import check_share
from confmat.queries import building
from confmat.queries.settings import Settings, checked_interval
from confmat.results.common.contrast_summary import ContrastSummary
from confmat.results.common.estimates import Estimate, estimate_of
from confmat.results.common.gated import Gated
from confmat.results.common.naming import NewNames
from confmat.results.common.result import Storable, check_mergeable
from confmat.results.matrix import ConfusionMatrix
from confmat.results.multilabel import MultilabelMatrix
from confmat.stats.differences.contrast import Contrast
from confmat.stats.evaluation import Evaluation
from confmat.tables.counts import Shape
from confmat.tables.merging import on_shared_classes
from confmat.typing import GroupKey, Label, Method, MetricName, MetricOptions

AnyMatrix = TypeVar("AnyMatrix", ConfusionMatrix, MultilabelMatrix)


class Comparison(Gated):
    """Two models' predictions. Make one with `compare`. It is a `PairedComparison` or an `UnpairedComparison`.

    >>> import confmat
    >>> c = confmat.compare([1, 1, 0, 0], [1, 0, 0, 1], [1, 1, 0, 1])
    >>> c.difference("accuracy").value, c.fixed, c.broken
    (0.25, 1, 0)
    """

    @property
    @abstractmethod
    def _contrast(self) -> Contrast: ...

    @property
    @abstractmethod
    def baseline(self) -> ConfusionMatrix | MultilabelMatrix:
        """The baseline's own matrix."""

    @property
    @abstractmethod
    def candidate(self) -> ConfusionMatrix | MultilabelMatrix:
        """The candidate's own matrix."""

    def _summarize(self, settings: Settings) -> ContrastSummary:
        return ContrastSummary(self._contrast, settings, self.candidate._summary_type)

    @property
    def paired(self) -> bool:
        """Whether it is known which rows changed."""
        return self._contrast.joint is not None

    @property
    def fixed(self) -> int | None:
        """The rows that only the candidate gets right; None if unpaired."""
        return None

    @property
    def broken(self) -> int | None:
        """The rows that only the baseline gets right; None if unpaired."""
        return None

    def difference(
        self,
        name: MetricName = "accuracy",
        *,
        confidence: float = 0.95,
        method: Method | None = None,
        **keywords: Unpack[MetricOptions],
    ) -> Estimate:
        """The candidate's value less the baseline's, with its interval and `p_value`.

        It takes a metric's keywords, such as `label` and `average`.
        """
        query = building.of_labels(self._grid, name, keywords)
        found = self._contrast.difference(query, *checked_interval(confidence, method))
        return estimate_of(found, self._contrast.without_intervals)

    def regressions(self, confidence: float = 0.95) -> list[Label]:
        """The classes whose recall really fell, the clearest first, with Holm's correction for testing them all."""
        places = self._contrast.regressions(check_share("confidence", confidence))
        return [self._grid.classes.labels[place] for place in places]

    def moved(self, most: int | None = 10) -> list[tuple[Label, Label | None, float, float]]:
        """The errors whose counts changed most, as (actual, predicted, baseline's count, candidate's count)."""
        labels, answers = self.labels, [*self.labels, None]
        cells = self._contrast.changes.largest_in_errors(most).listed()
        return [(labels[actual], answers[predicted], before, after) for actual, predicted, before, after in cells]


class PairedComparison(Comparison, Storable):
    """Two models' predictions for the same rows. It merges and saves.

    >>> import confmat
    >>> c = confmat.compare([1, 1, 0, 0], [1, 0, 0, 1], [1, 1, 0, 1])
    >>> (c + c).fixed
    2
    """

    _kind = "comparison"
    _shape = Shape(models=2)

    @cached_property
    def _contrast(self) -> Contrast:
        return Contrast.of_joint(self._grid)

    @property
    def baseline(self) -> ConfusionMatrix:
        return ConfusionMatrix(self._contrast.before.grid)

    @property
    def candidate(self) -> ConfusionMatrix:
        return ConfusionMatrix(self._contrast.after.grid)

    @property
    def fixed(self) -> int:
        assert self._contrast.fixed_and_broken
        return self._contrast.fixed_and_broken[0]

    @property
    def broken(self) -> int:
        assert self._contrast.fixed_and_broken
        return self._contrast.fixed_and_broken[1]


class UnpairedComparison(Comparison, Generic[AnyMatrix]):
    """Two matrices that were counted apart. It has no table of its own, so save or merge the matrices.

    >>> import confmat
    >>> old, new = confmat.from_counts(tp=8, fn=2, fp=2, tn=8), confmat.from_counts(tp=9, fn=1, fp=1, tn=9)
    >>> confmat.compare(old, new).paired
    False
    """

    def __init__(self, baseline: AnyMatrix, candidate: AnyMatrix) -> None:
        check_mergeable([baseline._kind, candidate._kind])
        self._given: tuple[AnyMatrix, AnyMatrix] = (baseline, candidate)
        self._earlier_grid, self._grid = on_shared_classes([baseline._table, candidate._table])

    @cached_property
    def _contrast(self) -> Contrast:
        return Contrast(Evaluation(self._earlier_grid), Evaluation(self._grid))

    @property
    def baseline(self) -> AnyMatrix:
        return type(self._given[0])(self._earlier_grid)

    @property
    def candidate(self) -> AnyMatrix:
        return type(self._given[1])(self._grid)

    @cached_property
    def groups(self) -> dict[GroupKey, Self]:
        before, after = (matrix.groups for matrix in self._given)
        return {key: type(self)(before[key], after[key]) for key in before if key in after}

    def relabel(self, names: NewNames, keep_order: bool = False) -> Self:
        names = list(names) if isinstance(names, Iterator) else names  # it is read twice
        return type(self)(self.baseline.relabel(names, keep_order), self.candidate.relabel(names, keep_order))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnpairedComparison) and self._given == other._given

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._given
