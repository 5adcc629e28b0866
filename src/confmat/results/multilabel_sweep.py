"""A score for each tag."""

from collections.abc import Mapping
from typing import Unpack

import numpy as np

from confmat.errors import ConfmatError, listing, shown
from confmat.queries.settings import Settings
from confmat.results.common.column_summary import ColumnSummary
from confmat.results.common.scored import Scored
from confmat.results.multilabel import MultilabelMatrix
from confmat.results.point import CHOSEN_HERE, Point
from confmat.results.sweep import Sweep
from confmat.stats.optimism import Optimism, Unchosen
from confmat.stats.values import only
from confmat.tables.counts import Shape
from confmat.tables.predicting import at_thresholds, checked_threshold, scores_of_one_label
from confmat.typing import Goal, Label, LabelLike, MetricName, Real, SupportsItems


class TagScoreSummary(ColumnSummary):
    @property
    def usual_names(self) -> list[str]:
        return ["macro_roc_auc", "macro_average_precision", "micro_average_precision", *self.losses]


class MultilabelSweep(Scored):
    """A score for each tag. Make one with `sweep`; index it by a tag for that tag's `Sweep`.

    >>> import confmat
    >>> s = confmat.sweep([{"a"}, {"b"}], [[0.9, 0.1], [0.3, 0.2]], labels=["a", "b"])
    >>> s.at(s.choose(maximize="f1")).metric("subset_accuracy")
    1.0
    """

    _kind = "multilabel_scores"
    _shape = Shape(tags=True, answers="a score for each label")

    def _summarize(self, settings: Settings) -> TagScoreSummary:
        return TagScoreSummary(self._scoring, settings)

    def __getitem__(self, label: LabelLike) -> Sweep:
        """The sweep of one tag against the rest."""
        return Sweep(scores_of_one_label(self._grid, self._grid.classes.find(label)))

    def choose(self, maximize: MetricName | None = None, **goal: Unpack[Goal]) -> dict[Label, Point]:
        """A threshold for each tag, chosen as `Sweep.choose` does. Each tag's guarantee holds on its own."""
        points = {}
        for tag in self.labels:
            try:
                points[tag] = self[tag].choose(maximize, **goal)
            except ConfmatError as error:
                raise ConfmatError(error.message.about(f"For the tag {shown(tag)}")) from None
        return points

    def at(self, threshold: Real | SupportsItems[LabelLike, Real | Point]) -> MultilabelMatrix:
        """The table at one threshold, or at one for each tag."""
        grid, for_each_tag = self._grid, isinstance(threshold, Mapping)
        given = threshold if isinstance(threshold, Mapping) else dict.fromkeys(self.labels, threshold)
        cuts = np.full(grid.size, np.nan)
        for tag, cut in given.items():
            cuts[grid.classes.find(tag, "tag")] = checked_threshold(getattr(cut, "threshold", cut), grid.scores.bins)
        if lacking := [tag for tag, cut in zip(self.labels, cuts) if np.isnan(cut)]:
            raise ConfmatError(f"There is no threshold for {listing(lacking)}. Give one for each tag.")
        found = at_thresholds(grid, cuts)
        if for_each_tag:
            named = ", ".join(f"{name} {cut!r}" for name, cut in zip(grid.classes.names, cuts.tolist()))
            found = found.noting(f"The thresholds: {named}.")
        points = {grid.classes.find(tag, "tag"): cut for tag, cut in given.items() if isinstance(cut, Point)}
        chosen = {place: point._rechoosing_on(self[self.labels[place]]._scoring) for place, point in points.items()}
        chosen_elsewhere = [point for place, point in points.items() if not chosen[place]]
        tuning = [fact for point in chosen_elsewhere for fact in point._tuning_facts]
        found = found.coming_from(*dict.fromkeys(tuning))  # each once, though many tags share it
        if not any(chosen.values()):
            return MultilabelMatrix(found)
        tally = MultilabelMatrix(found)._evaluation.tally
        choices = [chosen.get(place) or Unchosen(only(tally, place)) for place in range(grid.size)]
        return MultilabelMatrix(found.noting(CHOSEN_HERE), Optimism(choices))
