"""All that the views show of a table of scores."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array, quietly
from confmat.errors import ConfmatError, listing
from confmat.formulas.ranking import EPSILON, PROBABILITY_SLACK
from confmat.formulas.scores import reliability
from confmat.formulas.tally import Proportion
from confmat.messages import Message, either, option
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate, Estimates, figure
from confmat.stats.intervals import binomial
from confmat.stats.intervals import scores as score_intervals
from confmat.stats.samples.scored import ScoreQuery, Scoring
from confmat.stats.settings import Settings
from confmat.stats.summaries import BaseSummary
from confmat.stats.summary import Summary
from confmat.stats.thresholds.choosing import Choice
from confmat.stats.thresholds.steps import at_threshold, top_class


class ScoreSummary(BaseSummary):
    def __init__(self, scoring: Scoring, settings: Settings, choice: Choice | None = None) -> None:
        super().__init__(scoring.grid, settings)
        self.scoring, self.choice = scoring, choice

    @cached_property
    def extremes(self) -> tuple[float, float]:
        scores = self.scoring.scores
        return float(scores.min(initial=np.inf)), float(scores.max(initial=-np.inf))

    @cached_property
    def are_probabilities(self) -> bool:
        low, high = self.extremes
        if self.grid.table.schema.bins or not -PROBABILITY_SLACK <= low <= high <= 1 + PROBABILITY_SLACK:
            return False
        of_classes = self.scoring.per_class and not self.scoring.cells.tags
        return not of_classes or bool(np.allclose(self.scoring.scores.sum(1), 1, rtol=0, atol=0.05))

    @cached_property
    def names(self) -> list[str]:
        if self.settings.metrics:
            return list(self.settings.metrics)
        losses = ["log_loss", "brier"] * self.are_probabilities
        if not self.scoring.per_class:
            return ["roc_auc", "average_precision", "ks", *losses, *["calibration_error"] * self.are_probabilities]
        if self.scoring.cells.tags:
            return ["macro_roc_auc", "macro_average_precision", "micro_average_precision", *losses]
        tops = [f"top_k_accuracy(k={k})" for k in (1, 2, 5) if k < self.grid.size and "k" not in self.settings.keywords]
        return ["macro_roc_auc", "macro_average_precision", *(tops or ["top_k_accuracy"]), *losses]

    def query(self, name: str) -> ScoreQuery:
        return self.scoring.query(name, self.settings.keywords_for(name))

    def _estimate(self, name: str, method: str | None) -> Estimate:
        return score_intervals.estimate(self.scoring, self.query(name), self.settings.confidence, method)

    @cached_property
    def support(self) -> Array:
        return self.scoring.class_totals(self.scoring.cells.mass.rows)

    @cached_property
    def class_metrics(self) -> dict[str, Estimates]:
        found = {}
        for name in ("roc_auc", "average_precision") if self.scoring.per_class else ():
            ends, method = np.full((self.grid.size, 3), np.nan), "none"
            for place in self.scoring.places:
                query = self.scoring.query(name, {"label": self.classes.labels[place]})
                each = score_intervals.estimate(self.scoring, query, self.settings.confidence)
                ends[place], method = (
                    (each.value, each.low, each.high),
                    method if each.method == "none" else each.method,
                )
            found[name] = Estimates(ends[:, 0], ends[:, 1], ends[:, 2], method)
        return found

    @cached_property
    def groups(self) -> dict[Any, Self]:
        settings = replace(self.settings, metrics=tuple(self.group_names))
        return {key: type(self)(group, settings, self.choice) for key, group in self.scoring.groups.items()}

    @property
    def group_names(self) -> list[str]:
        return self.names if self.settings.metrics else self.names[:2]

    @cached_property
    def decided(self) -> Summary | None:
        """The matrix at the chosen threshold, or that of the top class."""
        settings = Settings((), self.settings.confidence, self.settings.methods)
        if self.choice:
            own = {key: value for key, value in self.settings.keywords.items() if key not in ("label", "average")}
            settings = replace(settings, keywords={**self.choice.keywords, **own})
            return Summary(Evaluation(at_threshold(self.grid, self.choice.threshold)), settings)
        of_classes = self.scoring.per_class and not self.scoring.cells.tags
        return Summary(Evaluation(top_class(self.scoring)), settings) if of_classes else None

    @property
    def keywords_taken(self) -> set[str]:
        return super().keywords_taken | (self.decided.keywords_taken if self.choice and self.decided else set())

    def takes_a_method(self) -> bool:
        return super().takes_a_method() or bool(self.decided and self.decided.takes_a_method())

    def next_lower(self, thresholds: Array) -> Array:
        """The highest score below each threshold."""
        runs = (self.scoring.rankings.weights.positives, self.scoring.rankings.weights.negatives)
        return np.max([np.append(-np.inf, run.scores)[run.scores.searchsorted(thresholds)] for run in runs], axis=0)

    def calibration(self, bins: int = 10) -> tuple[Array, Array, Array, Estimates]:
        """For each bin that has rows: its place, its weight, its mean score, and its share of positives."""
        if self.grid.table.schema.bins:
            raise ConfmatError("Calibration needs the exact scores, not bins of them.", f"Leave {option('bins')} out.")
        rankings = self.scoring.rankings
        (weight, positives, scores), (squares, positive_squares, _) = (
            reliability(ranking, bins) for ranking in (rankings.weights, rankings.squares)
        )
        used = weight.nonzero()[0]
        share = Proportion(positives[used], weight[used])
        with quietly():
            ends = binomial.bounds(
                *binomial.effective_rows(share, Proportion(positive_squares[used], squares[used])),
                self.settings.confidence,
            )
        return (
            used,
            weight[used],
            scores[used] / weight[used],
            Estimates.bounded(share.value, *ends, binomial.DEFAULT, (0, 1)),
        )

    @property
    def auc_error_bound(self) -> float:
        """The most that binning can have moved the AUC: half the share of pairs that it may have tied."""
        ranking = self.scoring.rankings.weights
        below, reached = map(ranking.negatives.lowest, ranking.negatives.locate(ranking.positives.scores))
        with quietly():
            return float(
                ranking.positives.weigh(reached - below) / (2 * ranking.positives.total * ranking.negatives.total)
            )

    @cached_property
    def notes(self) -> list[str]:
        notes = list(self.grid.notes)
        absent = [label for label, rows in zip(self.classes.labels, self.support) if not rows]
        if not self.scoring.class_weights.any():
            notes.append(
                f"Every metric is undefined: {'no row has any weight' if self.grid.n else 'there are no rows'}."
            )
        elif self.grid.size - len(absent) < 2 or (not self.scoring.per_class and self.classes.positive_label in absent):
            notes.append("roc_auc is undefined: it needs both positive and negative rows, and only one class occurs.")
        elif absent and self.scoring.per_class:
            notes.append(
                f"No row is actually {listing(absent)}, so roc_auc is undefined there and averages leave it out."
            )
        if self.are_probabilities and (self.extremes[0] < EPSILON or self.extremes[1] > 1 - EPSILON):
            notes.append(
                f"Scores run from {self.extremes[0]:.7g} to {self.extremes[1]:.7g}. "
                f"For log_loss they are clipped to lie {EPSILON:.1e} inside 0 and 1."
            )
        if bins := self.grid.table.schema.bins:
            bound = (
                ""
                if self.scoring.per_class
                else f", and roc_auc is within {figure(self.auc_error_bound, 5)} of its exact value"
            )
            notes.append(
                f"Scores are in {bins[0]:,} bins from {bins[1]:g} to {bins[2]:g}. "
                f"Counts are exact at the bins' edges{bound}."
            )
            if self.extremes[0] == -np.inf:
                advice = (
                    f"Give their range, as {either('bins=(count, lowest, highest)', '--bins COUNT,LOWEST,HIGHEST')}."
                )
                notes.append(Message(f"Some scores lie below {bins[1]:g} and share one bin.", advice))
        return notes
