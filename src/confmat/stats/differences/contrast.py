"""Two models' labels side by side: their differences, what moved, and which classes got worse."""

from functools import cached_property
from typing import Any

import numpy as np

from confmat import refusals
from confmat.arrays import Array
from confmat.stats.confusions import Changes
from confmat.stats.designs.design import Design
from confmat.stats.differences import paired, unpaired
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.tables.grid import Grid

_USUAL_RISK = 0.05  # shared among the classes, it sets how far into its tail a design's Student's t must hold


class Contrast:
    """With a `joint` table of the same rows the tests are paired; without one, they are not."""

    def __init__(self, before: Evaluation, after: Evaluation, joint: Grid | None = None) -> None:
        self.before, self.after, self.joint = before, after, joint

    @classmethod
    def of_joint(cls, joint: Grid) -> "Contrast":
        before, after = (Evaluation(joint.of_model(name)) for name in joint.counts.model_names)
        return cls(before, after, joint)

    @cached_property
    def _sample(self) -> Sample | None:
        return Sample.of(self.joint) if self.joint else None

    @cached_property
    def groups(self) -> dict[Any, "Contrast"]:
        if self.joint:
            return {key: Contrast.of_joint(grid) for key, grid in self.joint.groups.items()}
        later = self.after.groups
        return {key: Contrast(earlier, later[key]) for key, earlier in self.before.groups.items() if key in later}

    @property
    def without_intervals(self) -> Design | None:
        """The design of a side that allows no test, if there is one."""
        samples = [self._sample] if self._sample else [self.before.sample, self.after.sample]
        return next((sample.design for sample in samples if not sample.design.has_intervals), None)

    def difference(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Interval:
        if self._sample:
            return paired.difference(query, self._sample, confidence, method)
        return unpaired.difference(query, self.before, self.after, confidence, method)

    @cached_property
    def fixed_and_broken(self) -> tuple[int, int] | None:
        return paired.fixed_and_broken(self._sample) if self._sample else None

    @cached_property
    def changes(self) -> Changes:
        return Changes.between(self.before.confusions, self.after.confusions)

    @cached_property
    def _recall_p_values(self) -> list[Array]:
        if lacking := self.without_intervals:
            raise refusals.needs_clusters(lacking.clusters)
        if self._sample:
            falls, rises = paired.recall_p_values(self._sample)
        else:
            level = 1 - _USUAL_RISK / max(self.after.grid.size, 1)
            falls = unpaired.recall_falls(self.before, self.after, level)
            rises = unpaired.recall_falls(self.after, self.before, level)
        return [np.minimum(2 * holm(one_sided), 1) for one_sided in (falls, rises)]

    @property
    def recall_falls(self) -> Array:
        """For each class, the two-sided p-value for its recall having fallen, after Holm's correction."""
        return self._recall_p_values[0]

    @property
    def recall_rises(self) -> Array:
        return self._recall_p_values[1]

    def regressions(self, confidence: float) -> list[int]:
        """The classes whose recall really fell, the clearest first."""
        return _significant(self.recall_falls, confidence)

    def improvements(self, confidence: float) -> list[int]:
        return _significant(self.recall_rises, confidence)


def _significant(p_values: Array, confidence: float) -> list[int]:
    order = p_values.argsort(kind="stable")
    return [int(place) for place in order[p_values[order] <= 1 - confidence]]


def holm(p_values: Array) -> Array:
    """Holm's adjustment for testing many classes at once. NaN marks a class that was not tested."""
    order = p_values.argsort()[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
