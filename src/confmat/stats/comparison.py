"""Two models side by side: their differences, what moved, and whether the second is a regression."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.errors import check_share, shown
from confmat.stats import differences
from confmat.stats.confusions import matrix_of
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate, figure, p_text
from confmat.stats.query import Query
from confmat.stats.samples.labelled import Sample
from confmat.tables.grid import Grid

MODELS = ("baseline", "candidate")


class Contrast:
    """With a `joint` table of the same rows the tests are paired; without one, they are not."""

    def __init__(self, baseline: Evaluation, candidate: Evaluation, joint: Grid | None = None) -> None:
        self.baseline, self.candidate, self.joint = baseline, candidate, joint

    @classmethod
    def of_joint(cls, joint: Grid) -> "Contrast":
        cells, sides = joint.table.cells, []
        for model in MODELS:
            columns = {role: column for role, column in cells.columns.items() if role not in MODELS}
            own = replace(cells, columns={**columns, "predicted": cells.columns[model]})
            sides.append(Evaluation(joint.part(own.collapsed(keep_values=True), "counts")))
        return cls(sides[0], sides[1], joint)

    @cached_property
    def sample(self) -> Sample | None:
        return Sample.of(self.joint, MODELS) if self.joint else None

    @cached_property
    def groups(self) -> dict[Any, "Contrast"]:
        if self.joint:
            return {key: Contrast.of_joint(grid) for key, grid in self.joint.groups.items()}
        later = self.candidate.groups
        return {key: Contrast(earlier, later[key]) for key, earlier in self.baseline.groups.items() if key in later}

    def difference(self, query: Query, confidence: float = 0.95, method: str | None = None) -> Estimate:
        if self.sample:
            return differences.paired(query, self.sample, confidence, method)
        return differences.unpaired(query, self.baseline, self.candidate, confidence, method)

    @cached_property
    def changed_rows(self) -> tuple[int, int] | None:
        """The rows that the candidate fixed, and those that it broke."""
        if not self.joint:
            return None
        was_right, is_right = (self.joint.codes(model) == self.joint.codes("actual") for model in MODELS)
        rows = self.joint.scored.mass.rows
        return int(rows[is_right & ~was_right].sum()), int(rows[was_right & ~is_right].sum())

    @cached_property
    def cells(self) -> tuple[Array, Array, Array, Array]:
        """Each cell's actual and predicted class, and its count under each model."""
        matrices, width = (matrix_of(self.baseline), matrix_of(self.candidate)), self.baseline.grid.size + 1
        keys = [matrix.actual.astype(np.int64) * width + matrix.predicted for matrix in matrices]
        shared = np.union1d(*keys)
        before, after = (
            sum_by(shared.searchsorted(own), matrix.counts, len(shared)) for own, matrix in zip(keys, matrices)
        )
        return shared // width, shared % width, before, after

    @cached_property
    def recall_falls(self) -> Array:
        """For each class, the two-sided p-value for its recall having fallen, after Holm's correction."""
        one_sided = (
            differences.paired_falls(self.sample)
            if self.sample
            else differences.unpaired_falls(self.baseline, self.candidate)
        )
        return np.minimum(2 * differences.holm(one_sided), 1)

    def regressions(self, confidence: float = 0.95) -> list[int]:
        order = self.recall_falls.argsort(kind="stable")
        return order[self.recall_falls[order] <= 1 - check_share("confidence", confidence)].tolist()

    def failures(self, confidence: float = 0.95) -> list[str]:
        """Why the candidate is a regression, if it is.

        The chance of a false alarm is shared out: half to the classes, a quarter each to accuracy and macro F1.
        """
        found = []
        for name in ("accuracy", "macro_f1"):
            query = self.baseline.query(name)
            change = self.difference(query)
            before, after = self.baseline.value(query), self.candidate.value(query)
            assert change.p_value is not None
            if np.isnan(change.value):
                found.append(f"{name} is undefined, so a fall cannot be ruled out")
            elif change.value < 0 and change.low + change.high < 0 and change.p_value <= (1 - confidence) / 2:
                found.append(f"{name} fell from {figure(before)} to {figure(after)} ({p_text(change.p_value)})")
        recall = self.baseline.query("recall", each=True)
        earlier, later = self.baseline.class_values(recall), self.candidate.class_values(recall)
        labels = self.baseline.grid.classes.labels
        return found + [
            f"the recall of {shown(labels[place])} fell from {figure(earlier[place])} to {figure(later[place])} "
            f"({p_text(self.recall_falls[place])})"
            for place in self.regressions(confidence)
        ]
