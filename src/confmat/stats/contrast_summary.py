"""All that the views show of two models side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array
from confmat.messages import Message
from confmat.stats.comparison import Contrast
from confmat.stats.interval import Estimate, figure, p_text
from confmat.stats.intervals import scores as score_intervals
from confmat.stats.samples.scored import Scoring
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.settings import Settings
from confmat.stats.summaries import BaseSummary
from confmat.stats.summary import Summary


class ContrastSummary(BaseSummary):
    def __init__(self, contrast: Contrast, settings: Settings) -> None:
        super().__init__(contrast.joint or contrast.candidate.grid, settings)
        self.contrast = contrast
        self.baseline, self.candidate = Summary(contrast.baseline, settings), Summary(contrast.candidate, settings)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.candidate.names, *([] if self.settings.metrics else ["macro_f1"])]))

    def _estimate(self, name: str, method: str | None) -> Estimate:
        return self.contrast.difference(self.candidate.query(name), self.settings.confidence, method)

    @property
    def keywords_taken(self) -> set[str]:
        return self.candidate.keywords_taken

    @cached_property
    def recalls(self) -> tuple[Array, Array]:
        query = self.contrast.baseline.query("recall", each=True)
        return self.contrast.baseline.class_values(query), self.contrast.candidate.class_values(query)

    def most_changed(self, count: int) -> Array:
        """The classes whose recall moved most, regressions before all others; sorted from worst to best."""
        change = self.recalls[1] - self.recalls[0]
        rank = np.abs(change) * np.sqrt(self.candidate.evaluation.support)
        rank[self.regressions] = np.inf
        chosen = (-rank).argsort(kind="stable")[: min(count, np.count_nonzero(~np.isnan(change)))]
        return chosen[change[chosen].argsort(kind="stable")]

    def recall_change(self, place: int) -> Estimate:
        query = self.contrast.baseline.query("recall", {"label": self.classes.labels[place]})
        return self.contrast.difference(query, self.settings.confidence)

    def moved(self, most: int | None = None) -> list[tuple[int, int, Any, Any]]:
        """The cells of errors whose counts changed most: actual, predicted, before and after."""
        actual, predicted, before, after = self.contrast.cells
        changed = ((before != after) & (actual != predicted)).nonzero()[0]
        order = changed[(-np.abs(after - before)[changed]).argsort(kind="stable")[:most]]
        return list(zip(*(column[order].tolist() for column in self.contrast.cells)))

    @cached_property
    def regressions(self) -> list[int]:
        return self.contrast.regressions(self.settings.confidence)

    @cached_property
    def failures(self) -> list[str]:
        return self.contrast.failures(self.settings.confidence)

    @cached_property
    def groups(self) -> dict[Any, Self]:
        return {key: type(self)(group, self.settings) for key, group in self.contrast.groups.items()}

    @property
    def group_names(self) -> list[str]:
        return self.candidate.group_names[:3]

    @property
    def notes(self) -> list[str]:
        if self.contrast.joint:
            own = self.contrast.joint.notes
        else:
            own = [
                "This comparison is unpaired: the matrices do not say which rows changed, "
                "so it takes a larger difference to show."
            ]
            own += [
                Message(note).about(model)
                for model, side in (("Baseline", self.baseline), ("Candidate", self.candidate))
                for note in side.grid.notes
            ]
        return list(
            dict.fromkeys(
                [
                    *own,
                    *(
                        note
                        for side in (self.baseline, self.candidate)
                        for note in side.notes
                        if note not in side.grid.notes
                    ),
                ]
            )
        )


class ScoreContrastSummary(BaseSummary):
    def __init__(self, models: Sequence[Scoring], settings: Settings) -> None:
        super().__init__(models[0].grid, settings)
        self.models = models
        self.baseline, self.candidate = (ScoreSummary(model, settings) for model in models)

    @property
    def names(self) -> list[str]:
        return [
            name for name in self.candidate.names if self.settings.metrics or name not in ("ks", "calibration_error")
        ]

    def _estimate(self, name: str, method: str | None) -> Estimate:
        return score_intervals.difference(self.models, self.candidate.query(name), self.settings.confidence, method)

    @property
    def failures(self) -> list[str]:
        """A regression in scores is a fall in ROC AUC, by DeLong's test."""
        change = self.estimate("roc_auc")
        assert change.p_value is not None
        if np.isnan(change.value):
            return ["roc_auc is undefined, so a fall cannot be ruled out"]
        if change.value >= 0 or change.p_value > 1 - self.settings.confidence:
            return []
        before, after = (figure(side.estimate("roc_auc").value) for side in (self.baseline, self.candidate))
        return [f"roc_auc fell from {before} to {after} ({p_text(change.p_value)})"]

    @cached_property
    def groups(self) -> dict[Any, Self]:
        before, after = (model.groups for model in self.models)
        settings = replace(self.settings, metrics=tuple(self.group_names))
        return {key: type(self)([before[key], after[key]], settings) for key in before}

    @property
    def group_names(self) -> list[str]:
        return self.candidate.group_names

    @property
    def notes(self) -> list[str]:
        return self.candidate.notes


AnySummary = Summary | ScoreSummary | ContrastSummary | ScoreContrastSummary
