"""Any number of models on the same rows, in order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, cast

from confmat.errors import ConfmatError, nearest, shown
from confmat.labels.identity import name_of
from confmat.queries.costs import prices_one_class
from confmat.queries.settings import Settings
from confmat.render.blocks import Matrices, Panels
from confmat.render.names import short_names
from confmat.render.room import Room
from confmat.results.class_sweep import score_summary, sweep_of
from confmat.results.common.board_summary import BoardSummary
from confmat.results.common.curves import MOST_LINES, Sweeps
from confmat.results.common.group_blocks import MOST_PANELS
from confmat.results.common.label_numbers import with_implied
from confmat.results.common.naming import NewNames, names_by_label
from confmat.results.common.result import Storable
from confmat.results.common.score_summary import ScoreSummary
from confmat.results.common.scored import scoring_of
from confmat.results.common.summary import OF_COUNTS, Examples, Plot
from confmat.results.comparison import PairedComparison
from confmat.results.matrix import ConfusionMatrix, MatrixSummary
from confmat.results.score_comparison import ScoreComparison
from confmat.stats.differences import scores
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval
from confmat.stats.samples.scored import Scoring
from confmat.tables.counts import Shape
from confmat.tables.grid import Grid
from confmat.tables.predicting import top_class
from confmat.tables.table import Table
from confmat.typing import Label, LabelLike

if TYPE_CHECKING:
    from confmat.results.class_sweep import AnySweep

    class AnyModel(ConfusionMatrix, AnySweep):  # type: ignore[misc]
        """A matrix or a sweep, where only the models' answers tell which. It offers the members of both."""

    class AnyPair(PairedComparison, ScoreComparison):  # type: ignore[misc]
        """A comparison of labels or of scores, in the same way."""


def _with_each_model(joint: Grid) -> tuple[Grid, dict[str, Evaluation]]:
    return joint, {model: Evaluation(joint.of_model(model)) for model in joint.counts.model_names}


def _matrices_of(board: BoardSummary[Any], own: Mapping[str, MatrixSummary], room: Room) -> Matrices:
    models = board.order[:MOST_PANELS]
    title = f"The first {MOST_PANELS} of {len(board.models):,} models" if len(board.models) > MOST_PANELS else ""
    matrices = [own[model].plotted_matrix(room, name) for model, name in zip(models, short_names(models, 40))]
    return Matrices(title, matrices, own[models[0]].evaluation.confusions)


class LabelBoardSummary(BoardSummary[MatrixSummary]):
    @cached_property
    def answers(self) -> tuple[Grid, Mapping[str, Evaluation]]:
        return _with_each_model(self.grid)

    def _summaries(self, settings: Settings) -> dict[str, MatrixSummary]:
        return {model: MatrixSummary(own, settings) for model, own in self.answers[1].items()}

    def _usual_names(self, own: Sequence[MatrixSummary]) -> list[str]:
        names = ("accuracy", "macro_f1", "mcc")
        if own[0].is_binary:
            names = ("f1" if own[0].has_rare_positives else "accuracy", "precision", "recall")
        return list(with_implied(names, self.settings.keywords))

    def _less_the_first(self, model: str, confidence: float, method: str | None) -> Interval:
        return self.against_the_first(model).difference(self.query(self.metric), confidence, method)

    def _matrices(self, room: Room) -> Matrices:
        return _matrices_of(self, self.own, room)

    def picture(self, room: Room, examples: Examples) -> Matrices | None:
        return self._matrices(room) if room.details and self.grid.n else None

    def plots(self) -> dict[str, Plot]:
        return {**super().plots(), "matrices": Plot(self._matrices, ["confidence", "method"], OF_COUNTS, True)}


class ScoreBoardSummary(BoardSummary[ScoreSummary]):
    @cached_property
    def _scorings(self) -> dict[str, Scoring]:
        shared = Scoring(self.grid)
        return {model: shared.of_model(place) for place, model in enumerate(self.models)}

    @cached_property
    def answers(self) -> tuple[Grid, Mapping[str, Evaluation]] | None:
        return _with_each_model(top_class(self.grid)) if self.grid.scores.labels else None

    def _summaries(self, settings: Settings) -> dict[str, ScoreSummary]:
        return {model: score_summary(scoring, settings) for model, scoring in self._scorings.items()}

    def _usual_names(self, own: Sequence[ScoreSummary]) -> list[str]:
        names = own[0].usual_names_beside(own)
        return names[:1] + names[2:3] if self.grid.scores.labels else names[:3]

    def _less_the_first(self, model: str, confidence: float, method: str | None) -> Interval:
        own = self.own[model]
        found = scores.difference([self.first.scoring, own.scoring], self.query(self.metric), confidence, method)
        # Its other figures are cheap while its scores are sorted.
        own.estimate(self.metric)
        for name in self.names:
            own.value(name)
        own.scoring.forget()
        return found

    def _value_of(self, model: str) -> float:
        try:
            value = super()._value_of(model)
        except ConfmatError as error:  # such as scores that are no probabilities
            raise ConfmatError(error.message.about(f"For the model {shown(model)}")) from None
        self.own[model].scoring.forget()
        return value

    @property
    def _sweeps(self) -> Sweeps | None:
        if self.grid.scores.labels:
            return None
        scope = f", the first {MOST_LINES} of {len(self.models):,} models" if len(self.models) > MOST_LINES else ""
        models = self.order[:MOST_LINES]
        named = [(name, self._scorings[model]) for model, name in zip(models, short_names(models, 24))]
        return Sweeps(named, self.settings.confidence, scope)

    def picture(self, room: Room, examples: Examples) -> Panels | Matrices | None:
        if not room.details or not self.grid.n:
            return None
        if sweeps := self._sweeps:
            return Panels([sweeps.roc(room), sweeps.precision_recall(room)])
        assert self.answers
        tops = {model: MatrixSummary(own, Settings()) for model, own in self.answers[1].items()}
        return _matrices_of(self, tops, room)

    def plots(self) -> dict[str, Plot]:
        return {**super().plots(), **(self._sweeps.plots() if self._sweeps else {})}


class Leaderboard(Storable):
    """Models on the same rows, in the order of one metric. Make one with `rank`; index it by a model's name.

    >>> import confmat
    >>> actual = [0, 1] * 20
    >>> board = confmat.rank(actual, {"zero": [0] * 40, "good": [1, 1] + actual[2:], "perfect": actual})
    >>> board.order, board.leaders, board["good"].fp
    (['perfect', 'good', 'zero'], ['perfect', 'good'], 1)
    """

    _kind = "leaderboard"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        if self._grid.counts.scores:
            scoring_of(self._grid)

    @classmethod
    def _fits(cls, shape: Shape) -> bool:
        return shape.models >= 2 and not shape.tags

    def _summarize(self, settings: Settings) -> BoardSummary[Any]:
        return (ScoreBoardSummary if self._grid.counts.scores else LabelBoardSummary)(self._grid, settings)

    @property
    def _standings(self) -> BoardSummary[Any]:
        return cast(BoardSummary[Any], self._usual)

    @property
    def metric(self) -> str:
        """The name of the metric that orders the models."""
        return self._standings.metric

    @property
    def order(self) -> list[str]:
        """The models' names, the best on these rows first."""
        return self._standings.order

    @property
    def leaders(self) -> list[str]:
        """The models that are not clearly worse than the first. The truly best is among them, with 95% confidence."""
        return list(self._standings.leaders)

    @property
    def better_classes(self) -> dict[str, list[Label]]:
        """For each model that has any, the classes whose recall is clearly higher than under the first model."""
        labels = self.labels
        return {
            model: [labels[place] for place in places] for model, places in self._standings.classes_by_model.items()
        }

    def _name(self, model: LabelLike) -> str:
        names = self._grid.counts.model_names
        if name_of(model) not in names:
            raise ConfmatError(f"There is no model {shown(model)}. {nearest(model, names)}")
        return name_of(model)

    def __eq__(self, other: object) -> bool:
        is_alike = super().__eq__(other)
        return is_alike and self.metric == other.metric if isinstance(other, Leaderboard) else is_alike

    def __iter__(self) -> Iterator[str]:
        return iter(self.order)

    def __getitem__(self, model: LabelLike) -> "AnyModel":
        """One model's own `ConfusionMatrix` or, for scores, its `Sweep` or `ClassSweep`."""
        own = self._grid.of_model(self._name(model))
        return cast("AnyModel", sweep_of(own) if own.counts.scores else ConfusionMatrix(own))

    def pair(self, baseline: LabelLike, candidate: LabelLike) -> "AnyPair":
        """What `compare` or `compare_scores` gives for two of the models. It does not allow for the others."""
        names = self._name(baseline), self._name(candidate)
        if names[0] == names[1]:
            raise ConfmatError(f"A pair is of two different models, but both are {shown(names[0])}.")
        joint = self._grid.of_pair(*names)
        return cast("AnyPair", ScoreComparison(joint) if joint.counts.scores else PairedComparison(joint))

    def relabel(self, names: NewNames, keep_order: bool = False) -> Self:
        names = list(names) if isinstance(names, Iterator) else names  # it is read twice
        renamed, classes = super().relabel(names, keep_order)._table, self._grid.classes
        ranking, new = dict(renamed.schema.ranking), names_by_label(names, classes, "relabel")

        def new_name(label: Any) -> Any:
            old = None if label is None else classes.labels[classes.find(label)]
            return new.get(old, old)

        if "label" in ranking:
            ranking["label"] = new_name(ranking["label"])
        if isinstance(cost := ranking.get("cost"), dict) and not prices_one_class(cost):
            ranking["cost"] = {tuple(map(new_name, cell)): price for cell, price in cost.items()}
        return type(self)(Table(renamed.counts, replace(renamed.schema, ranking=ranking)))
