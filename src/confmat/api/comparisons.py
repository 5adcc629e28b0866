"""Two models side by side."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from confmat.api.matrix import Counted
from confmat.api.result import Result
from confmat.api.sweeps import Sweep
from confmat.errors import ConfmatError
from confmat.labels.identity import Label
from confmat.stats.comparison import Contrast
from confmat.stats.contrast_summary import ContrastSummary, ScoreContrastSummary
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate
from confmat.stats.intervals import scores as score_intervals
from confmat.stats.samples.scored import Scoring
from confmat.stats.settings import Settings
from confmat.stats.thresholds import steps as thresholds
from confmat.tables.grid import Grid
from confmat.tables.merging import on_shared_classes
from confmat.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Comparison(Result, kind="comparison"):
    """Two models' predictions for the same rows. Make one with `compare`.

    >>> import confmat
    >>> c = confmat.compare([1, 1, 0, 0], [1, 0, 0, 1], [1, 1, 0, 1])
    >>> c.difference("accuracy").value, c.fixed, c.broken
    (0.25, 1, 0)
    """

    @cached_property
    def _contrast(self) -> Contrast:
        return Contrast.of_joint(self._grid)

    def _summary(self, settings: Settings) -> ContrastSummary:
        return ContrastSummary(self._contrast, settings)

    @property
    def paired(self) -> bool:
        """Whether it is known which rows changed."""
        return self._contrast.joint is not None

    @property
    def baseline(self) -> Any:
        """The baseline's own matrix."""
        return self._side(self._contrast.baseline.grid)

    @property
    def candidate(self) -> Any:
        """The candidate's own matrix."""
        return self._side(self._contrast.candidate.grid)

    @staticmethod
    def _side(grid: Grid) -> Result:
        return Result._kinds[grid.table.kind](grid)

    @property
    def fixed(self) -> int | None:
        """The rows that only the candidate gets right; None if unpaired."""
        return (self._contrast.changed_rows or (None, None))[0]

    @property
    def broken(self) -> int | None:
        """The rows that only the baseline gets right; None if unpaired."""
        return (self._contrast.changed_rows or (None, None))[1]

    def difference(
        self, name: Any = "accuracy", *, confidence: float = 0.95, method: str | None = None, **keywords: Any
    ) -> Estimate:
        """The candidate's value less the baseline's, with its interval and `p_value`. Keywords are `metric`'s."""
        return self._contrast.difference(self._contrast.baseline.query(name, keywords), confidence, method)

    def regressions(self, confidence: float = 0.95) -> list[Label]:
        """The classes whose recall really fell, the clearest first, with Holm's correction for testing them all."""
        return [self._grid.classes.labels[place] for place in self._contrast.regressions(confidence)]

    def failures(self, confidence: float = 0.95) -> list[str]:
        """Each significant fall in accuracy, in macro F1 or in a class's recall, in words. Empty if there is none."""
        return self._contrast.failures(confidence)

    def moved(self, most: int | None = 10) -> list[tuple[Label, Label | None, Any, Any]]:
        """The errors whose counts changed most, as (actual, predicted, baseline's count, candidate's count)."""
        labels = [*self.labels, None]
        cells = self._summary(Settings()).moved(most)
        return [(labels[actual], labels[predicted], before, after) for actual, predicted, before, after in cells]

    def plot(
        self, kind: str | None = None, *, ax: "Axes | None" = None, order: Any = None, top: int | None = None
    ) -> "Axes":
        """Draw the change in the "matrix", in the "metrics" or in the "classes" recall, and return the Axes."""
        from confmat.views.plots import draw

        return draw(self._usual, kind, ax, order=order, top=top)


class UnpairedComparison(Comparison):
    """Two matrices that were counted apart, so that it is unknown which rows changed."""

    def __init__(self, baseline: Counted, candidate: Counted) -> None:
        self._sides = (baseline, candidate)
        before, after = on_shared_classes([baseline._table, candidate._table])
        super().__init__(after)
        self.__dict__["_contrast"] = Contrast(Evaluation(before), Evaluation(after))

    @cached_property
    def _table(self) -> Table:
        raise ConfmatError("An unpaired comparison has no table of its own. Save, merge or relabel its two matrices.")

    @cached_property
    def groups(self) -> dict[Any, Self]:
        before, after = (side.groups for side in self._sides)
        return {key: type(self)(before[key], after[key]) for key in before if key in after}

    def relabel(self, names: Any, keep_order: bool = False) -> Self:
        return type(self)(*(side.relabel(names, keep_order) for side in (self.baseline, self.candidate)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnpairedComparison) and self._sides == other._sides

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._sides


class ScoreComparison(Result, kind="score_comparison"):
    """Two models' scores for the same rows. Make one with `compare_scores`.

    >>> import confmat
    >>> c = confmat.compare_scores([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], [0.1, 0.2, 0.6, 0.8])
    >>> c.difference("roc_auc").value
    0.25
    """

    def __init__(self, grid: Grid, table: Table | None = None) -> None:
        super().__init__(grid, table)
        self._models = [Scoring(grid, model) for model in (0, 1)]

    def _summary(self, settings: Settings) -> ScoreContrastSummary:
        return ScoreContrastSummary(self._models, settings)

    def _sweep(self, model: int) -> Sweep:
        cells = self._grid.table.cells
        assert cells.scores is not None
        return Sweep(self._grid.part(replace(cells, scores=cells.scores[:, [model]]), "sweep"))

    @property
    def baseline(self) -> Sweep:
        """The baseline's own sweep."""
        return self._sweep(0)

    @property
    def candidate(self) -> Sweep:
        """The candidate's own sweep."""
        return self._sweep(1)

    def difference(
        self, name: Any = "roc_auc", *, confidence: float = 0.95, method: str | None = None, **keywords: Any
    ) -> Estimate:
        """The candidate's value less the baseline's, with its interval and `p_value`. ROC AUC gets DeLong's test."""
        return score_intervals.difference(self._models, self._models[0].query(name, keywords), confidence, method)

    def failures(self, confidence: float = 0.95) -> list[str]:
        """A significant fall in ROC AUC, in words. Empty if there is none."""
        return self._summary(Settings.of(confidence=confidence)).failures

    def at(self, threshold: float) -> Comparison:
        """The comparison of the two models' predictions at one threshold."""
        return Comparison(thresholds.at_threshold(self._grid, threshold, {"baseline": 0, "candidate": 1}))

    def plot(self, kind: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw both "roc" or "pr" curves, or the change in the "metrics", and return the Axes."""
        from confmat.views.plots import draw

        return draw(self._usual, kind, ax)
