"""The numbers of one model's labels or tags, and the notes on them."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from confmat.arrays import Array
from confmat.errors import listing, plural, shown
from confmat.formulas.registry import find_metric
from confmat.formulas.tally import Proportion
from confmat.messages import Message, either, in_a_report
from confmat.queries import building
from confmat.queries.parsing import parse
from confmat.queries.settings import Settings
from confmat.results.common.metric_words import as_title, in_words
from confmat.results.common.summary import Summary
from confmat.stats.designs.design import Design
from confmat.stats.differences.gaps import Gap, widest_gap
from confmat.stats.evaluation import Evaluation
from confmat.stats.interval import Interval, Intervals
from confmat.stats.intervals.classes import CLOSED_FORMS
from confmat.stats.ordering import worst_first
from confmat.stats.query import Query
from confmat.stats.values import class_fractions

PER_CLASS = ("precision", "recall", "specificity", "npv", "f1")
AVERAGES = ("macro_precision", "macro_recall", "macro_f1", "weighted_f1")
_MOST_RESAMPLED_CLASSES = 100
_NAMES_FOR_MODELS = ("model", "model_name", "classifier", "estimator")
_RARE = 0.1  # of the rows
_FIRST_WHEN_RARE = {"precision": 0, "recall": 1, "f1": 2, "accuracy": 4, "balanced_accuracy": 4}


def with_implied(names: tuple[str, ...], keywords: Any) -> tuple[str, ...]:
    """`beta` and `cost` each ask for the metric that takes them."""
    implied = {"beta": "fbeta", "cost": "expected_cost"}
    return (*names, *(name for keyword, name in implied.items() if keywords.get(keyword) is not None))


class LabelNumbers(Summary):
    def __init__(self, evaluation: Evaluation, settings: Settings) -> None:
        super().__init__(evaluation.grid, settings)
        self.evaluation = evaluation
        self.is_binary = self.classes.positive is not None and self.grid.size == 2
        self._class_estimates: dict[str, Intervals] = {}

    @property
    @abstractmethod
    def usual_names(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def usual_group_names(self) -> list[str]: ...

    @cached_property
    def names(self) -> list[str]:
        keywords = self.settings.keywords
        names = list(map(self._completed, self.settings.metrics or with_implied(self.usual_names, keywords)))
        if "prevalence" in keywords:
            label = f"[{keywords['label']}]" if "label" in keywords else ""
            names += [self.at_prevalence(name) + label for name in ("precision", "npv")]
        return list(dict.fromkeys(names))

    @property
    def shown_names(self) -> list[str]:
        return self.names if self.settings.metrics else self.in_reading_order(self.names)

    def in_reading_order(self, names: Sequence[str]) -> list[str]:
        """Balanced accuracy is the macro average of recall. Where positives are rare, accuracy tells the least."""
        kept = [name for name in names if name != "balanced_accuracy" or "macro_recall" not in names]
        return sorted(kept, key=lambda name: _FIRST_WHEN_RARE.get(name, 3)) if self.has_rare_positives else kept

    @cached_property
    def rare_class(self) -> int | None:
        """Of two classes, the positive one or else the smaller, if it is so rare that accuracy hardly sees it."""
        if self.grid.size != 2 or self.grid.counts.tags:
            return None
        sizes = self.evaluation.tally.positives
        place = int(sizes.argmin()) if self.classes.positive is None else self.classes.positive
        return place if 0 < sizes[place] < _RARE * sizes.sum() else None

    @property
    def has_rare_positives(self) -> bool:
        return self.is_binary and self.rare_class is not None

    def _completed(self, name: str) -> str:
        """The name with its average or label spelled out. With no positive class, that is the macro average."""
        (metric, spelled), given = parse(name), self.settings.keywords_for(name)
        if spelled.keys() & {"label", "average"}:
            return name
        if "average" in given:
            return f"{given['average']}_{name}"
        if "label" in given:
            return f"{name}[{given['label']}]"
        lacks_a_class = building.needs_a_class(metric, self.grid) and self.classes.positive is None
        return f"macro_{name}" if lacks_a_class else name

    def at_prevalence(self, name: str) -> str:
        """A metric's name, at the prevalence that was asked for, if any was."""
        prevalence = self.settings.keywords.get("prevalence")
        return name if prevalence is None else f"{name}(prevalence={prevalence:g})"

    @property
    def all_names(self) -> list[str]:
        """The headline metrics and the averages, which programs expect of every table."""
        return self.names if self.settings.metrics else list(dict.fromkeys([*self.names, *AVERAGES]))

    @property
    def group_names(self) -> list[str]:
        return self.names if self.settings.metrics else self.usual_group_names

    def query(self, name: str) -> Query:
        return building.of_labels(self.grid, name, self.settings.keywords_for(name))

    @property
    def design(self) -> Design:
        return self.evaluation.sample.design

    def value(self, name: str) -> float:
        return self.evaluation.value(self.query(name))

    def fraction(self, name: str) -> Proportion | None:
        return self.evaluation.fraction(self.query(name))

    def class_fractions(self, name: str) -> Proportion | None:
        return class_fractions(self.class_query(name), self.evaluation.tally)

    def as_named(self, name: str) -> Interval:
        """For a sentence about the metric, which keywords such as `label` or `undefined` would make untrue."""
        if not self.settings.keywords_for(name):
            return self.estimate(name)
        query = building.of_labels(self.grid, name)
        return self.by_first_fit(lambda method: self.evaluation.estimate(query, self.settings.confidence, method))

    def _estimate(self, name: str, method: str | None) -> Interval:
        return self.evaluation.estimate(self.query(name), self.settings.confidence, method)

    @property
    def keywords_taken(self) -> set[str]:
        """`names` spells some keywords out, as in `macro_f1`, so the names are taken as they were given too."""
        taken = {key for name in (*self.names, *self.settings.metrics) for key in self.settings.keywords_for(name)}
        return taken | {"prevalence", "label"} if "prevalence" in self.settings.keywords else taken

    def takes_a_method(self) -> bool:
        if not super().takes_a_method() and not self.is_binary:
            for name in self.class_names:
                self.for_each_class(name)
        return self._method_fitted

    @cached_property
    def class_names(self) -> list[str]:
        chosen = [parse(name)[0] for name in self.settings.metrics]
        return list(dict.fromkeys([metric.name for metric in chosen if metric.scope == "class"] or PER_CLASS))

    def class_query(self, name: str) -> Query:
        given = self.settings.keywords_for(name).items()
        keywords = {key: value for key, value in given if key not in ("label", "average")}
        return building.of_labels(self.grid, name, keywords, each=True)

    def for_each_class(self, name: str) -> Intervals:
        if name not in self._class_estimates:
            query = self.class_query(name)
            self._class_estimates[name] = self.by_first_fit(lambda method: self._each_class(query, method))
        return self._class_estimates[name]

    def _each_class(self, query: Query, method: str | None) -> Intervals:
        confidence, size = self.settings.confidence, self.grid.size
        if method in CLOSED_FORMS or not 0 < size <= _MOST_RESAMPLED_CLASSES:
            return self.evaluation.class_estimates(query, confidence, method)
        each = [self.evaluation.estimate(replace(query, place=place), confidence, method) for place in range(size)]
        return Intervals.of(each)

    @cached_property
    def class_metrics(self) -> dict[str, Intervals]:
        return {name: self.for_each_class(name) for name in self.class_names}

    @cached_property
    def class_f1(self) -> Array:
        return self.evaluation.class_values(building.of_labels(self.grid, "f1", each=True))

    @cached_property
    def worst_first(self) -> Array:
        """The classes that occur, by F1."""
        support = self.evaluation.support
        order = worst_first(find_metric("f1"), self.class_f1, support)
        return order.compress(support[order] > 0)

    @cached_property
    def groups(self) -> dict[Any, Self]:
        groups = {key: type(self)(group, self.settings) for key, group in self.evaluation.groups.items()}
        for group in groups.values():
            group.is_a_group = True
        return groups

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        if len(self.groups) < 2:
            return {}
        groups, confidence = self.evaluation.groups, self.settings.confidence
        return {name: widest_gap(self.query(name), groups, confidence) for name in self.group_names}

    @cached_property
    def notes(self) -> list[str]:
        notes = [*self.grid.notes, *(Message(self._why_undefined(name)) for name in self.names)]
        for name in self.names:
            for key, value in self.settings.keywords_for(name).items():
                if key in ("weights", "beta") and np.isscalar(value):
                    notes.append(Message(f"{in_a_report(as_title(name), name)} is with {key} {value!s}."))
        notes += [self._on_absent_classes(), *self.sampling_notes, self._on_pooled_models()]
        return list(dict.fromkeys(filter(None, notes)))

    def _why_undefined(self, name: str) -> str:
        """Why a value is undefined, or which undefined values went into an average."""
        query, evaluation, labels = self.query(name), self.evaluation, self.classes.labels
        metric, title = query.metric, in_a_report(as_title(query.metric.name), query.metric.name)
        if query.undefined is not None:
            return ""
        if not evaluation.sample.values.any():
            return f"Every metric is undefined: {'all weights are 0' if self.grid.n else 'there are no rows'}."
        counted = (
            ""
            if math.isnan(metric.worst)
            else f", and counts as {metric.worst:g} in {in_a_report(in_words(name), name)}"
        )
        if query.average == "samples":
            rows = evaluation.undefined_rows(query)
            return f"{title} is 0/0 for {plural(rows, 'row')}, as when a row has no tags{counted}." if rows else ""
        if query.average in ("macro", "weighted"):
            lacking = np.isnan(evaluation.class_values(replace(query, average=None))) & (evaluation.tally.positives > 0)
            named = listing(labels[place] for place in lacking.nonzero()[0])
            return f"{title} is undefined for {named} ({metric.undefined}){counted}." if named else ""
        if not math.isnan(evaluation.value(query)):
            return ""
        whose = ""
        if query.place is not None:
            whose = f" for {in_a_report(self.class_words.noun(query.place), shown(labels[query.place]))}"
        return f"{title} is undefined{whose}: {metric.undefined}."

    def _on_pooled_models(self) -> str:
        if self.by.lower() not in _NAMES_FOR_MODELS or self.grid.counts.tags:
            return ""
        advice = either("use confmat.rank, with model= and id=", "use confmat rank, with --model and --id")
        return Message("The figures above the groups pool all the models.", f"To order them by paired tests, {advice}.")

    def _on_absent_classes(self) -> str:
        is_absent = self.evaluation.support == 0
        if not self.grid.n or not is_absent.any():
            return ""
        absent = [self.classes.labels[place] for place in is_absent.nonzero()[0].tolist()]
        is_predicted = self.evaluation.tally.fp[is_absent].any()
        if self.is_binary:
            differs = "so macro averages leave it out. scikit-learn differs: it averages over it too."
            named = in_a_report(self.class_words.quoted(int(is_absent.argmax())), shown(absent[0]))
            return Message(f"No row is actually {named}, {differs}") if is_predicted else ""
        them = "it" if len(absent) == 1 else "them"
        note = (
            f"No row is actually {listing(absent)}, so recall is undefined there and macro averages leave {them} out."
        )
        if is_predicted:
            note += " Predicting them counts as an error. scikit-learn differs: it averages over them too."
        return note
