"""One model's labels or tags, as findings, blocks and JSON."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np

from confmat.arrays import Array
from confmat.errors import plural
from confmat.labels.identity import jsonable
from confmat.queries.parsing import parse
from confmat.render import columns
from confmat.render.blocks import (
    Card,
    Cards,
    Column,
    Dots,
    Groups,
    KeyFigure,
    Matrices,
    Matrix,
    MatrixDetails,
    Section,
    Table,
)
from confmat.render.numbers import count_text, figure, json_interval, level, percent, percent_range
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import and_joined
from confmat.results.common import metric_blocks, metric_data
from confmat.results.common.explanations import counts_of, explanations
from confmat.results.common.gap_findings import gap_findings
from confmat.results.common.group_blocks import MOST_PANELS, group_dots, group_table, largest_groups
from confmat.results.common.label_numbers import PER_CLASS, LabelNumbers
from confmat.results.common.summary import OF_CLASSES, OF_COUNTS, Examples, Plot
from confmat.stats.values import only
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
        if self.is_binary:
            return [*self.positive_findings(), *self.against_commonest(), overall, *gap_findings(self)]
        return [overall, *self.class_findings(), *self.against_commonest(), *gap_findings(self)]

    def against_commonest(self) -> Iterable[str]:
        """Whether accuracy beats always giving the commonest answer, where there is such an answer."""
        return ()

    def positive_findings(self) -> Iterator[str]:
        recall, precision = self.as_named("recall"), self.as_named(self.at_prevalence("precision"))
        positive = self.classes.positive or 0
        name, setting = self.class_words.quoted(positive), prevalence_phrase(self.settings.keywords)
        if not math.isnan(recall.value):
            yield f"It finds {percent(recall.value)} of the {name} cases{self.by_weight}{percent_range(recall)}."
        if not math.isnan(precision.value):
            how_often = f"{percent(precision.value)} of the time{setting}{self.by_weight}{percent_range(precision)}"
            yield f"When it predicts {name}, it is right {how_often}."
        elif not self.evaluation.tally.predicted_positives[positive]:
            yield f"It never predicts {name}{' for a row that has weight' if self.is_weighted else ''}."

    @abstractmethod
    def class_findings(self) -> Iterator[str]:
        """Where it goes wrong most."""

    @abstractmethod
    def class_sections(self, room: Room) -> Iterator[Section]:
        """The tables in which a page says that."""

    def weakest_classes(self) -> Iterator[str]:
        """Only classes that do worse than most, and none that ties with one left unnamed."""
        if len(worst := self.worst_first[:3].tolist()) < 2:
            return
        f1, quoted = self.class_f1, self.class_words.quoted
        rest = f1[self.worst_first[min(len(worst), len(self.worst_first) // 2)]]
        if weakest := [f"{quoted(place)} ({figure(f1[place], 2)})" for place in worst if f1[place] < rest]:
            yield f"On these rows, its F1 is lowest for {and_joined(weakest)}."

    def matrix(self) -> Matrix:
        of_tags = self.grid.counts.tags is not None
        return Matrix(self.classes, self.evaluation.confusions, self._matrix_details, self.is_binary, of_tags)

    def plotted_matrix(self, room: Room, title: str = "", examples: Examples | None = None) -> Matrix:
        """For a plot or a page."""
        details = partial(self._matrix_details, room.intervals_asked)
        names = self.class_words.names if room.spelled_out else room.names
        return self.matrix()._replace(details=details, title=title, names=names, examples=examples or {})

    def counts_block(self, title: str, room: Room) -> Matrix | Table:
        """The counts as text holds them. Tags have a matrix each, and those are the rows of one table."""
        return (self.class_table(room) if self.grid.counts.tags else self.matrix())._replace(title=title)

    def _matrix_details(self, with_interval: bool = False) -> MatrixDetails:
        recall, precision = (self.evaluation.class_values(self.class_query(name)) for name in ("recall", "precision"))
        rows = f"n = {self.grid.n:,}{self.in_clusters}"
        return MatrixDetails(
            self._headlines()[: 1 if with_interval else None], rows, recall, precision, self.worst_first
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
            title = f"The worst {len(places):,} of {size:,}, by F1"
        return Table(self._class_columns(places, self.class_counts, room), title)

    def _class_columns(self, places: list[int], counts: Mapping[str, Array], room: Room) -> list[Column]:
        names = self.class_names[: room.class_metrics]
        if self.class_names == list(PER_CLASS):
            names = ["precision", "recall", "f1"]
        return [
            self.class_column(self.noun, places, room),
            *(columns.counts(title, each[places]) for title, each in counts.items()),
            *metric_blocks.class_columns(self, {name: self.for_each_class(name) for name in names}, places, room),
        ]

    def error_table(self, room: Room) -> Table:
        """For a page: the worst first, with the misses and false alarms of each."""
        counts, size = self.evaluation.counts, self.grid.size
        places = np.append(self.worst_first, np.setdiff1d(np.arange(size), self.worst_first))[: room.classes].tolist()
        errors = {"missed (false negatives)": counts.fn, "false alarms (false positives)": counts.fp}
        shown = self._class_columns(places, {"rows": self.evaluation.support, **errors}, room)
        if self.grid.counts.tags:  # the table is then their matrix
            shown = [column._replace(is_shaded=column.title in errors) for column in shown]
        which = f"Each {self.noun}" if size == len(places) else f"{len(places):,} of the {plural(size, self.noun)}"
        return Table(shown, f"{which}, the lowest F1 first{self.by_weight}")

    def largest_confusions(self, room: Room) -> Iterator[Table]:
        cells = self.evaluation.confusions
        if not len(errors := cells.largest_errors(room.confusions, with_unanswered=True)):
            return
        shown = [
            self.class_column(title, places[errors].tolist(), room._replace(name=room.name_length(32)))
            for title, places in zip(self.confusion_titles, (cells.actual, cells.predicted))
        ]
        shown.append(columns.counts("count", cells.counts[errors]))
        of_actual = f"share of the actual {self.noun}" if room.spelled_out else "of actual"
        shown.append(Column(of_actual, cells.shares("actual")[errors].tolist(), percent))
        yield Table(shown, "The largest confusions")

    def group_table(self, room: Room) -> Iterator[Groups]:
        return group_table(self, room, self.gaps)

    def _card(self, name: str) -> Card:
        """The commonest proportions are explained by their own counts."""
        query, card = self.query(name), metric_blocks.card(self, name)
        explanation = explanations(self.is_weighted).get(query.metric.name)
        if not explanation or query.average or not self.grid.n or not (fraction := self.fraction(name)):
            return card
        tally = only(self.evaluation.tally, query.place or 0)
        counts = counts_of(fraction, tally)
        label = "" if query.place is None else self.class_words.quoted(query.place)
        texts = {gap: count_text(np.asarray(count).item()) for gap, count in counts.items()}
        if query.metric.name == "f1" and (unanswered := (tally.fn - tally.answered_fn).item()):
            explanation += f" The last count includes {count_text(unanswered)} unanswered."
        is_beside_another = self.at_prevalence(name) != name and self.at_prevalence(name) in self.names
        title = f"{card.title}, on these rows" if is_beside_another else card.title
        return card._replace(title=title, text=explanation.format(label=label, **texts))

    def cards(self) -> Cards:
        return Cards("Metrics", list(map(self._card, self.shown_names)))

    def named_figure(self, name: str, meaning: str = "") -> KeyFigure:
        return metric_blocks.key_figure(name, self.as_named(name), meaning)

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
        matrices = [group.plotted_matrix(room, self.group_name(key, 40)) for key, group in groups]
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
