"""The numbers of two models' labels, paired or not: their differences, and which of those are clear."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array
from confmat.queries import building
from confmat.queries.settings import Settings
from confmat.render.room import Room
from confmat.render.wording import quoted
from confmat.results.common.difference_summary import DifferenceSummary
from confmat.results.common.label_summary import LabelSummary
from confmat.stats.confusions import Changes
from confmat.stats.differences.changes import Change, Tested, level_for
from confmat.stats.differences.contrast import Contrast
from confmat.stats.interval import Interval
from confmat.stats.ordering import worst_first
from confmat.stats.query import Query


class ContrastNumbers(DifferenceSummary[LabelSummary]):
    def __init__(self, contrast: Contrast, settings: Settings, own_type: type[LabelSummary]) -> None:
        before, after = own_type(contrast.before, settings), own_type(contrast.after, settings)
        super().__init__(contrast.joint or after.grid, settings, before, after)
        self.contrast = contrast

    @property
    def is_paired(self) -> bool:
        return self.contrast.joint is not None

    @cached_property
    def names(self) -> list[str]:
        return self.after.names if self.settings.metrics else list(dict.fromkeys([*self.after.names, "macro_f1"]))

    @property
    def shown_names(self) -> list[str]:
        return self.names if self.settings.metrics else self.after.in_reading_order(self.names)

    @property
    def headline(self) -> str:
        return "f1" if self.after.has_rare_positives and not self.settings.keywords_for("f1") else "accuracy"

    @property
    def group_names(self) -> list[str]:
        return self.after.group_names[:3]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        return {key: type(self)(group, self.settings, type(self.after)) for key, group in self.contrast.groups.items()}

    def _estimate(self, name: str, method: str | None) -> Interval:
        return self.contrast.difference(self.query(name), self.settings.confidence, method)

    @property
    def keywords_taken(self) -> set[str]:
        return self.after.keywords_taken

    @cached_property
    def _recall(self) -> Query:
        return building.of_labels(self.after.grid, "recall", each=True)

    @cached_property
    def _recalls(self) -> tuple[Array, Array]:
        return self.contrast.before.class_values(self._recall), self.contrast.after.class_values(self._recall)

    @cached_property
    def are_sizes_unlike(self) -> bool:
        before, after = self.contrast.before.confusions, self.contrast.after.confusions
        return not self.is_paired and not np.allclose(before.row_totals, after.row_totals, rtol=1e-9, atol=0)

    @cached_property
    def cell_changes(self) -> Changes:
        """Otherwise a smaller sample would seem to make fewer errors."""
        if not self.are_sizes_unlike:
            return self.contrast.changes
        return self.contrast.changes.at_same_sizes(self.contrast.before.confusions, self.contrast.after.confusions)

    @cached_property
    def regressions(self) -> list[int]:
        return self.contrast.regressions(self.settings.confidence) if self.design.has_intervals else []

    def _most_changed(self, room: Room) -> dict[int, Interval]:
        """The classes whose recall moved most, regressions before all others; then put worst first."""
        change = self._recalls[1] - self._recalls[0]
        importance = np.abs(change) * np.sqrt(self.contrast.after.support)
        importance[self.regressions] = np.inf
        count = min(room.changed_classes, int(np.count_nonzero(~np.isnan(change))))
        chosen = (-importance).argsort(kind="stable")[:count]
        return {
            place: self.contrast.difference(replace(self._recall, place=place), self.settings.confidence)
            for place in chosen[worst_first(self._recall.metric, change[chosen])].tolist()
        }

    @property
    def gated(self) -> dict[str, float]:
        """The other half of the risk goes to the classes."""
        return {"accuracy": 0.25, "macro_f1": 0.25}

    @property
    def tested(self) -> list[str]:
        return [*super().tested, f"any {self.noun}'s recall"]

    def _test(self, name: str, confidence: float) -> Tested:
        query, contrast = building.of_labels(self.after.grid, name), self.contrast
        before, after = contrast.before.value(query), contrast.after.value(query)
        return Tested(query.metric, before, after, contrast.difference(query, confidence))

    @cached_property
    def changes(self) -> list[Change]:
        def of_class(place: int, p_values: Array, is_better: bool) -> Change:
            name, (before, after) = quoted(self.classes.labels[place]), self._recalls
            is_tolerated = not is_better and self._is_tolerated(place)
            return Change(name, before[place], after[place], p_values[place], is_better, is_tolerated, place)

        contrast = self.contrast
        falls = [of_class(place, contrast.recall_falls, False) for place in self.regressions]
        rises = [
            of_class(place, contrast.recall_rises, True) for place in contrast.improvements(self.settings.confidence)
        ]
        return [*self.overall_changes, *falls, *rises]

    def _is_tolerated(self, place: int) -> bool:
        """For a class whose recall fell. Its interval allows for the number of classes, by Bonferroni's correction."""
        if not self.settings.tolerance:
            return False
        level = level_for(0.5 / np.count_nonzero(self.contrast.after.support), self.settings.confidence)
        return -self.contrast.difference(replace(self._recall, place=place), level).high <= self.settings.tolerance
