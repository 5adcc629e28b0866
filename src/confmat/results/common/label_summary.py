"""One model's labels or tags, as findings, blocks and JSON."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

from confmat.arrays import Array
from confmat.labels.identity import jsonable
from confmat.queries.parsing import parse
from confmat.render import columns
from confmat.render.blocks import (
    Card,
    Cards,
    ClassTable,
    Column,
    Dots,
    Groups,
    Matrices,
    Matrix,
    MatrixDetails,
    Section,
    Table,
)
from confmat.render.numbers import count_text, figure, json_interval, level, percent, percent_range
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import EXPLANATIONS, and_joined, explanations, label_text, quoted
from confmat.results.common import metric_blocks, metric_data
from confmat.results.common.gap_findings import gap_findings
from confmat.results.common.group_blocks import MOST_PANELS, group_dots, group_table, largest_groups
from confmat.results.common.label_numbers import PER_CLASS, LabelNumbers
from confmat.results.common.summary import OF_CLASSES, OF_COUNTS, Examples, Plot
from confmat.stats.values import class_parts
from confmat.tables.counts import PREDICTED


def prevalence_phrase(keywords: Mapping[str, Any]) -> str:
    return f" at a prevalence of {level(keywords['prevalence'])}" if "prevalence" in keywords else ""


class LabelSummary(LabelNumbers):
    title = "Confusion matrix"
    shows_examples = True
    accuracy_title: ClassVar[str]
    accuracy_verb: ClassVar[str]
    confusion_titles: ClassVar[tuple[str, str]]

    @property
    @abstractmethod
    def class_counts(self) -> dict[str, Array]:
        """What stands beside each class in the summary, by title."""

    @abstractmethod
    def _json_cells(self, named: list[Any]) -> dict[str, Any]: ...

    @property
    def _json_counts(self) -> dict[str, Array]:
        return {"support": self.evaluation.support}

    def findings(self) -> list[str]:
        if not self.evaluation.sample.values.any():
            return ["There are no rows to score."]
        accuracy = self.as_named("accuracy")
        ends = percent_range(accuracy, self.settings.confidence)
        overall = f"The model {self.accuracy_verb} {percent(accuracy.value)} of rows{self.by_weight}{ends}."
        by_class = self.positive_findings() if self.is_binary else self._class_findings()
        if self.rare_class is not None:
            return [*by_class, overall, *self.against_commonest(), *gap_findings(self)]
        return [overall, *self.against_commonest(), *by_class, *gap_findings(self)]

    def against_commonest(self) -> Iterable[str]:
        """Whether accuracy beats always giving the commonest answer, where there is such an answer."""
        return ()

    def positive_findings(self) -> Iterator[str]:
        recall, precision = self.as_named("recall"), self.as_named(self.at_prevalence("precision"))
        name, setting = quoted(self.classes.positive_label), prevalence_phrase(self.settings.keywords)
        if not math.isnan(recall.value):
            found = f"{percent(recall.value)} of the rows that are {name}"
            yield f"It finds {found}{self.by_weight}{percent_range(recall)}."
        if not math.isnan(precision.value):
            how_often = f"{percent(precision.value)} of the time{setting}{self.by_weight}{percent_range(precision)}"
            yield f"When it predicts {name}, it is right {how_often}."
        elif not self.evaluation.tally.predicted_positives[self.classes.positive or 0]:
            yield f"It never predicts {name}{' for a row that has weight' if self.is_weighted else ''}."

    def _class_findings(self) -> Iterator[str]:
        labels, f1, cells = self.classes.labels, self.class_f1, self.evaluation.confusions
        if len(worst := self.worst_first[:3]) < 2:
            return
        # Only classes that do worse than most are the weakest, and none that ties with one left unnamed.
        rest = f1[self.worst_first[min(len(worst), len(self.worst_first) // 2)]]
        if weakest := [f"{quoted(labels[place])} ({figure(f1[place], 2)})" for place in worst if f1[place] < rest]:
            yield f"On these rows, its F1 is lowest for {and_joined(weakest)}."
        errors = [
            f"{quoted(labels[actual])} for {quoted(labels[predicted])} ({count_text(count)})"
            for actual, predicted, count in cells.listed(cells.largest_errors(3))
        ]
        if errors:
            yield f"Most often{self.by_weight + ',' if self.is_weighted else ''} it mistakes {and_joined(errors)}."

    def matrix(self, examples: Examples | None = None) -> Matrix:
        of_tags = self.grid.counts.tags is not None
        return Matrix(
            self.classes, self.evaluation.confusions, self._matrix_details, self.is_binary, of_tags, examples or {}
        )

    def plotted_matrix(self, room: Room, title: str = "") -> Matrix:
        details = partial(self._matrix_details, room.intervals_asked)
        return self.matrix()._replace(details=details, title=title, names=room.names)

    def counts_block(self, title: str, room: Room) -> Matrix | Table:
        """The counts as text holds them. Tags have a matrix each, and those are the rows of one table."""
        return (self.class_table(room) if self.grid.counts.tags else self.matrix())._replace(title=title)

    def _matrix_details(self, with_interval: bool = False) -> MatrixDetails:
        recall, precision = (self.evaluation.class_values(self.class_query(name)) for name in ("recall", "precision"))
        parts = {name: class_parts(self.class_query(name), self.evaluation.tally) for name in PER_CLASS}
        rows = f"n = {self.grid.n:,}{self.in_clusters}"
        return MatrixDetails(
            self._headlines()[: 1 if with_interval else None], rows, recall, precision, self.worst_first, parts
        )

    def _headlines(self) -> list[str]:
        """With intervals, and without."""
        titles = {"accuracy": self.accuracy_title}
        if self.has_rare_positives:
            titles = {"precision": "Precision", "recall": "recall"}
        found = list(map(self.as_named, titles))
        values = [f"{title} {percent(each.value)}" for title, each in zip(titles.values(), found)]
        return [",\n".join(value + percent_range(each) for value, each in zip(values, found)), ", ".join(values)]

    def class_table(self, room: Room) -> Table:
        size = self.grid.size
        places, title = list(range(size)), ""
        if size > room.classes:
            places = self.worst_first[: room.worst_classes].tolist()
            title = f"The worst {len(places)} of {size:,}, by F1"
        names = self.class_names[: room.class_metrics]
        if self.class_names == list(PER_CLASS):
            names = ["precision", "recall", "f1"]
        shown = [
            columns.texts(self.noun, (self.class_name(place, room) for place in places)),
            *(columns.counts(name, counts[places]) for name, counts in self.class_counts.items()),
            *metric_blocks.class_columns(self, {name: self.for_each_class(name) for name in names}, places, room),
        ]
        return Table(shown, title)

    def largest_confusions(self, room: Room) -> Iterator[Table]:
        cells, labels = self.evaluation.confusions, self.classes.labels
        if not len(errors := cells.largest_errors(room.confusions)):
            return
        shown = [
            columns.labels(title, (labels[place] for place in places[errors]), room.name_length(32))
            for title, places in zip(self.confusion_titles, (cells.actual, cells.predicted))
        ]
        shown.append(columns.counts("count", cells.counts[errors]))
        shown.append(Column("of actual", cells.shares("actual")[errors].tolist(), percent))
        yield Table(shown, "The largest confusions")

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room, self.gaps)

    def _card(self, name: str) -> Card:
        """The commonest proportions are explained by their own counts."""
        query, card = self.query(name), metric_blocks.card(self, name)
        if query.metric.name not in EXPLANATIONS or query.average or not (fraction := self.fraction(name)):
            return card
        label = "" if query.place is None else quoted(self.classes.labels[query.place])
        text = explanations(self.is_weighted)[query.metric.name].format(
            part=count_text(float(fraction.part)), whole=count_text(float(fraction.whole)), label=label
        )
        return card._replace(text=text)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield Cards("Metrics", list(map(self._card, self.shown_names)))
        if room.details and self.grid.n:
            yield self.matrix(examples)
            yield from self.class_sections(room)
        yield from self.group_table(room)

    def class_sections(self, room: Room) -> Iterator[Section]:
        if self.grid.size > 2:
            yield from self.largest_confusions(room)
        yield ClassTable(self.matrix(), self.evaluation.support, self.class_metrics)

    def plots(self) -> dict[str, Plot]:
        return {
            **self.matrix_plots(),
            "classes": Plot(self._class_dots, looks=OF_CLASSES),
            "metrics": Plot(lambda room: metric_blocks.metric_dots(self)),
            "groups": Plot(lambda room: group_dots(self, room), looks=["top"]),
        }

    def matrix_plots(self) -> dict[str, Plot]:
        """A few groups stand side by side, unless the one matrix is asked for."""
        options = ("confidence", "method")
        one = Plot(self.plotted_matrix, options, OF_COUNTS)
        several = Plot(self._group_matrices, options, OF_COUNTS, has_panels=True)
        if self.grid.size <= MOST_PANELS and 1 < len(self.groups) <= MOST_PANELS:
            return {"matrices": several, "matrix": one}
        return {"matrix": one, "matrices": several}

    def _group_matrices(self, room: Room) -> Matrices:
        title, groups = largest_groups(self, MOST_PANELS)
        matrices = [group.plotted_matrix(room, label_text(key, 40)) for key, group in groups]
        return Matrices(title, matrices, self.evaluation.confusions)

    def _class_dots(self, room: Room) -> Dots:
        names = self.class_names if self.settings.metrics else ["precision", "recall"]
        metrics = {name: self.for_each_class(name) for name in names}
        return metric_blocks.class_dots(self, metrics, self.worst_first, room)

    def tidy_rows(self) -> Iterator[dict[str, Any]]:
        return metric_data.tidy_rows(self, self.all_names, self.class_metrics)

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        """Two classes need no values of their own, since the positive one's tell of both."""
        asked = self.settings.metrics or ("precision", "recall", "f1")
        names = [] if self.is_binary else filter(self._is_of_each, asked)
        each = {name: self.evaluation.class_values(self.class_query(name)) for name in names}
        return metric_data.scalars(self, self.all_names, each)

    def _is_of_each(self, name: str) -> bool:
        metric, spelled = parse(name)
        return metric.scope == "class" and not {*spelled, *self.settings.keywords} & {"label", "average"}

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        return {
            "unanswered": self.grid.unanswered(PREDICTED).total(),
            **self._json_cells([*labels, None]),
            "metrics": metric_data.json_metrics(self, dict.fromkeys([*self.all_names, *self.group_names])),
            "classes": metric_data.json_classes(labels, self._json_counts, self.class_metrics),
        }

    def document(self) -> dict[str, Any]:
        document = super().document()
        if self.gaps:
            document["gaps"] = [
                {"metric": name, "highest": jsonable(highest), "lowest": jsonable(lowest), **json_interval(interval)}
                for name, (interval, highest, lowest, _) in self.gaps.items()
            ]
        return document
