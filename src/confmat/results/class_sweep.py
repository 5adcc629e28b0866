"""A score for each class."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from confmat.queries.settings import Settings
from confmat.results.common.column_summary import ColumnSummary
from confmat.results.common.scored import Scored
from confmat.results.common.sweep_summary import SweepSummary
from confmat.results.matrix import ConfusionMatrix, MatrixSummary
from confmat.results.sweep import Sweep
from confmat.stats.evaluation import Evaluation
from confmat.stats.samples.scored import Scoring
from confmat.tables.counts import Shape
from confmat.tables.grid import Grid
from confmat.tables.predicting import scores_of_one_label, top_class
from confmat.typing import LabelLike


class ClassScoreSummary(ColumnSummary):
    shows_examples = True

    @property
    def usual_names(self) -> list[str]:
        tops = [f"top_k_accuracy(k={k})" for k in (1, 2, 5) if k < self.grid.size]
        if not tops or "k" in self.settings.keywords:
            tops = ["top_k_accuracy"]
        return ["macro_roc_auc", "macro_average_precision", *tops, *self.losses]

    @cached_property
    def decided(self) -> MatrixSummary:
        settings = Settings(confidence=self.settings.confidence, methods=self.settings.methods)
        return MatrixSummary(Evaluation(top_class(self.scoring.own_grid)), settings)

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        return {**super()._json(labels), "matrix": self.decided.document()}


class ClassSweep(Scored):
    """A score for each class. Make one with `sweep`; index it by a class for that class's `Sweep`.

    >>> import confmat
    >>> s = confmat.sweep(["y", "n"], [[0.9, 0.1], [0.2, 0.8]], labels=["y", "n"])
    >>> round(s.metric("log_loss"), 6), s.top_class.accuracy
    (0.164252, 1.0)
    """

    _kind = "class_scores"
    _shape = Shape(answers="a score for each label")

    def _summarize(self, settings: Settings) -> ClassScoreSummary:
        return ClassScoreSummary(self._scoring, settings)

    @cached_property
    def top_class(self) -> ConfusionMatrix:
        """The matrix of predicting each row's highest-scoring class."""
        return ConfusionMatrix(top_class(self._grid))

    def __getitem__(self, label: LabelLike) -> Sweep:
        """The sweep of one class against the rest."""
        return Sweep(scores_of_one_label(self._grid, self._grid.classes.find(label)))


if TYPE_CHECKING:

    class AnySweep(Sweep, ClassSweep):  # type: ignore[misc]
        """A `Sweep` or a `ClassSweep`, where only the scores' shape tells which. It offers the members of both."""

else:
    AnySweep = Sweep | ClassSweep


def sweep_of(grid: Grid) -> AnySweep:
    """For one model's scores."""
    return cast(AnySweep, ClassSweep(grid) if grid.scores.labels else Sweep(grid))


def score_summary(scoring: Scoring, settings: Settings) -> SweepSummary | ClassScoreSummary:
    return (ClassScoreSummary if scoring.per_class else SweepSummary)(scoring, settings)
