"""All that the views show of one matrix, each part computed once and only when asked for."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array
from confmat.errors import listing, plural, shown
from confmat.stats.confusions import Matrix, matrix_of
from confmat.stats.differences import GroupGap, widest_gap
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Estimate, Estimates
from confmat.stats.intervals.labels import CLOSED_FORMS
from confmat.stats.query import Query, parse
from confmat.stats.settings import Settings
from confmat.stats.summaries import BaseSummary

BINARY = ("accuracy", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1", "mcc", "kappa")
DIAGNOSTIC = ("prevalence", "youden_j", "lr_positive", "lr_negative", "diagnostic_odds_ratio")
MULTICLASS = (
    "accuracy",
    "balanced_accuracy",
    "macro_precision",
    "macro_recall",
    "macro_f1",
    "weighted_f1",
    "mcc",
    "kappa",
)
MULTILABEL = (
    "subset_accuracy",
    "hamming_loss",
    "micro_precision",
    "micro_recall",
    "micro_f1",
    "macro_precision",
    "macro_recall",
    "macro_f1",
    "weighted_f1",
    "samples_f1",
)
PER_CLASS = ("precision", "recall", "specificity", "npv", "f1")
THIN_CLASS = 5
_MOST_RESAMPLED_CLASSES = 100


class Summary(BaseSummary):
    def __init__(self, evaluation: Evaluation, settings: Settings) -> None:
        super().__init__(evaluation.grid, settings)
        self.evaluation = evaluation
        self._class_estimates: dict[str, Estimates] = {}
        self.is_binary = self.classes.positive is not None and self.grid.size == 2

    @cached_property
    def names(self) -> list[str]:
        keywords = self.settings.keywords
        usual: tuple[str, ...] = MULTILABEL if self.evaluation.tagged else BINARY if self.is_binary else MULTICLASS
        if self.classes.positive is not None and not self.is_binary:
            usual = (*MULTICLASS, "precision", "recall", "f1")
        implied = [name for key, name in (("beta", "fbeta"), ("cost", "expected_cost")) if key in keywords]
        names = [self._completed(name) for name in self.settings.metrics or (*usual, *implied)]
        if "prevalence" in keywords:
            label = f"[{keywords['label']}]" if "label" in keywords else ""
            names += [self.at_prevalence(name) + label for name in ("precision", "npv")]
        return list(dict.fromkeys(names))

    def _completed(self, name: str) -> str:
        """A metric of one class, named where no class is the positive one, stands for its macro average."""
        metric, given = parse(name, self.settings.keywords_for(name))
        of_classes = metric.scope == "class" or (self.evaluation.tagged and metric.scope == "table" and not metric.twin)
        if of_classes and self.classes.positive is None and not given.keys() & {"label", "average"}:
            return f"macro_{name}"
        spelled = parse(name)[1]
        if "average" in given and "average" not in spelled:
            return f"{given['average']}_{name}"
        return f"{name}[{given['label']}]" if "label" in given and "label" not in spelled else name

    def query(self, name: str) -> Query:
        return self.evaluation.query(name, self.settings.keywords_for(name))

    def _estimate(self, name: str, method: str | None) -> Estimate:
        return self.evaluation.estimate(self.query(name), self.settings.confidence, method)

    @property
    def keywords_taken(self) -> set[str]:
        """`names` spells some keywords out, as in `macro_f1`, so the names are taken as they were given too."""
        taken = {key for name in (*self.names, *self.settings.metrics) for key in self.settings.keywords_for(name)}
        return taken | ({"prevalence", "label"} if "prevalence" in self.settings.keywords else set())

    def takes_a_method(self) -> bool:
        if not super().takes_a_method() and not self.is_binary:
            for name in self.class_names:
                self.for_each_class(name)
        return self._method_fitted

    def at_prevalence(self, name: str) -> str:
        """A metric's name, at the prevalence that was asked for, if any was."""
        prevalence = self.settings.keywords.get("prevalence")
        return name if prevalence is None else f"{name}(prevalence={prevalence:g})"

    @property
    def all_names(self) -> list[str]:
        """The headline metrics and the macro averages, which programs expect of every table."""
        return list(dict.fromkeys([*self.names, *(() if self.settings.metrics else MULTICLASS[2:6])]))

    @cached_property
    def class_names(self) -> list[str]:
        chosen = [parse(name)[0] for name in self.settings.metrics]
        names = [metric.name for metric in chosen if metric.scope == "class"]
        return list(dict.fromkeys(names or PER_CLASS))

    def for_each_class(self, name: str) -> Estimates:
        keywords = {
            key: value for key, value in self.settings.keywords_for(name).items() if key not in ("label", "average")
        }
        query, confidence = self.evaluation.query(name, keywords, each=True), self.settings.confidence

        def by(method: str | None) -> Estimates:
            if method in CLOSED_FORMS or not 0 < self.grid.size <= _MOST_RESAMPLED_CLASSES:
                return self.evaluation.class_estimates(query, confidence, method)
            each = [
                self.evaluation.estimate(self.evaluation.query(name, {**keywords, "label": label}), confidence, method)
                for label in self.classes.labels
            ]
            value, low, high = np.array([(found.value, found.low, found.high) for found in each]).T
            return Estimates(value, low, high, str(method))

        if name not in self._class_estimates:
            self._class_estimates[name] = self._by_first_fit(by)
        return self._class_estimates[name]

    @cached_property
    def class_metrics(self) -> dict[str, Estimates]:
        return {name: self.for_each_class(name) for name in self.class_names}

    @cached_property
    def class_f1(self) -> Array:
        return self.evaluation.class_values(self.evaluation.query("f1", each=True))

    @cached_property
    def worst_first(self) -> Array:
        """The classes that occur, from the lowest F1 up; among equals, the larger first."""
        order = np.lexsort([-self.evaluation.support, self.class_f1])
        return order[self.evaluation.support[order] > 0]

    @cached_property
    def matrix(self) -> Matrix:
        return matrix_of(self.evaluation)

    @property
    def commonest(self) -> int:
        return int(self.evaluation.tally.positives.argmax())

    @cached_property
    def groups(self) -> dict[Any, Self]:
        return {key: type(self)(group, self.settings) for key, group in self.evaluation.groups.items()}

    @property
    def group_names(self) -> list[str]:
        if self.settings.metrics:
            return self.names
        if self.evaluation.tagged:
            return ["subset_accuracy", "micro_f1", "macro_f1"]
        return ["accuracy", "recall", "fpr", "precision"] if self.is_binary else ["accuracy", "macro_f1"]

    @cached_property
    def gaps(self) -> dict[str, GroupGap]:
        if len(self.groups) < 2:
            return {}
        return {
            name: widest_gap(self.query(name), self.evaluation.groups, self.settings.confidence)
            for name in self.group_names
        }

    @cached_property
    def notes(self) -> list[str]:
        reasons = [self.evaluation.reason(self.query(name), name) for name in self.names]
        notes = [*self.grid.notes, *filter(None, reasons)]
        for name in self.names:
            given = self.settings.keywords_for(name).items()
            notes += [
                f"{name} is with {key} {value!s}."
                for key, value in given
                if key in ("weights", "beta") and np.isscalar(value)
            ]
        support, labels = self.evaluation.support, self.classes.labels
        absent = [labels[place] for place in (support == 0).nonzero()[0].tolist()] if self.grid.n else []
        if absent and not self.is_binary:
            predicted = self.evaluation.tally.fp[support == 0].any()
            differs = (
                " Predicting them counts as an error. scikit-learn differs: it averages over them too."
                if predicted
                else ""
            )
            notes.append(
                f"No row is actually {listing(absent)}, so recall is undefined there and macro averages leave "
                f"{'it' if len(absent) == 1 else 'them'} out.{differs}"
            )
        elif absent and self.evaluation.tally.fp[support == 0].any():
            notes.append(
                f"No row is actually {shown(absent[0])}, so macro averages leave it out. scikit-learn differs: "
                "it averages over it too."
            )
        if thin := int(((support > 0) & (support < THIN_CLASS)).sum()):
            notes.append(
                f"With fewer than {THIN_CLASS} rows in {plural(thin, 'class')}, "
                "the intervals of averages, MCC and kappa may be too narrow."
            )
        return list(dict.fromkeys(notes))
