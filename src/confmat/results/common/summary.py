"""A result with its choice of metrics, as words, blocks and plain data."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

from confmat import refusals
from confmat.arrays import Array
from confmat.errors import plural
from confmat.formulas.registry import Metric
from confmat.labels.identity import UNANSWERED, jsonable
from confmat.render import columns
from confmat.render.blocks import Column, Compact, Dots, KeyFigure, Notes, Picture, Section
from confmat.render.names import Names
from confmat.render.numbers import json_variation
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import LONGEST_QUOTED, isolated, label_text, quoted
from confmat.results.common import origins
from confmat.results.common.class_words import ClassWords
from confmat.results.common.metric_words import in_words, prices_in_words
from confmat.results.common.summary_numbers import SummaryNumbers
from confmat.tables.counts import PREDICTED

Examples: TypeAlias = Mapping[Any, Sequence[object]]
OF_CLASSES = ("names", "top")
OF_CELLS = (*OF_CLASSES, "order", "colorbar")
OF_COUNTS = (*OF_CELLS, "show", "normalize", "margins")


class Plot(NamedTuple):
    picture: Callable[[Room], Picture]
    options: Collection[str] | None = None  # those of `summary` that change it; None for all
    looks: Collection[str] = ()  # those of `plot` that do, beyond the ones that every picture takes
    has_panels: bool = False


class Summary(SummaryNumbers):
    title: ClassVar[str]  # of its report
    shows_examples: ClassVar[bool] = False
    of_differences: ClassVar[bool] = False  # whether its values are one model's less another's
    tidy_columns: ClassVar[tuple[str, ...]] = (
        "group",
        "label",
        "average",
        "metric",
        "value",
        "low",
        "high",
        "method",
        "n",
    )

    def judged_on(self, metric: Metric) -> "Summary":
        """The summary that a requirement on this metric is about."""
        return self

    @property
    def of_whom(self) -> str:
        """Names the model that a requirement is about, where the reader cannot tell."""
        return ""

    @property
    def failures(self) -> list[str]:
        """Each regression, in words. Only a comparison can have one."""
        return []

    # The words

    @property
    @abstractmethod
    def notes(self) -> list[str]: ...

    @abstractmethod
    def findings(self) -> list[str]:
        """The result in plain sentences, the most important first."""

    def page_findings(self) -> list[str]:
        """With any that only a page has room for."""
        return self.findings()

    @property
    def warnings(self) -> list[str]:
        """Findings that a page sets apart, since they go against what was asked for."""
        return []

    @property
    def noun(self) -> str:
        return "tag" if self.grid.counts.tags else "class"

    @cached_property
    def class_words(self) -> ClassWords:
        return ClassWords(self.classes, () if self.grid.counts.tags else self.grid.schema.origin)

    def class_names_at(self, places: Iterable[int], room: Room) -> list[str]:
        """One past the last class is no answer."""
        names = self.class_words if room.spelled_out else Names(room.names or self.classes.labels)
        return [UNANSWERED if place == self.grid.size else names.short(place, room.name) for place in places]

    def class_column(self, title: str, places: Iterable[int], room: Room) -> Column:
        listed = list(places)
        return columns.texts(title, self.class_names_at(listed, room))._replace(classes=listed)

    def metric_title(self, name: str, room: Room) -> str:
        return in_words(name) if room.spelled_out else label_text(name)

    def group_name(self, key: Any, longest: int | None) -> str:
        names, places = self._group_names
        return names.short(places[key], longest)

    def quoted_group(self, key: Any) -> str:
        """A number alone would say little, so it is "fold 3"."""
        name = self.group_name(key, LONGEST_QUOTED)
        return isolated(f"{label_text(self.by, 30)} {name}") if type(key) in (int, float) else quoted(name)

    @cached_property
    def _group_names(self) -> tuple[Names, dict[Any, int]]:
        return Names(list(self.groups)), {key: place for place, key in enumerate(self.groups)}

    @property
    def by(self) -> str:
        return ", ".join(field.name for field in self.grid.counts.by)

    @property
    def is_weighted(self) -> bool:
        return self.grid.counts.weights.weight is not None

    @property
    def by_weight(self) -> str:
        """What follows a share of rows, where it is one of their weight."""
        return ", by weight" if self.is_weighted else ""

    @property
    def in_clusters(self) -> str:
        return "" if self.design.clusters is None else f" in {plural(self.design.clusters, 'cluster')}"

    @property
    def rows_text(self) -> str:
        return plural(self.grid.n, "row") + self.in_clusters

    @property
    def sampling_notes(self) -> list[str]:
        """Why there are no intervals, if there are none."""
        return [] if self.design.has_intervals or not self.grid.n else [refusals.why_no_intervals(self.design.clusters)]

    @property
    def row_facts(self) -> list[str]:
        """How the rows were counted."""
        grid, facts = self.grid, []
        if grid.counts.models == [PREDICTED] and (unanswered := grid.unanswered(PREDICTED).total()):
            facts.append(f"{unanswered:,} unanswered")
        if skipped := grid.skipped.total():
            facts.append(f"{skipped:,} skipped")
        if self.is_weighted:
            facts.append("weighted")
        if self.design.has_intervals and not self.design.clusters:
            facts.append("rows taken as independent")
        return facts

    @property
    def heading(self) -> str:
        facts, has_positive = [self.rows_text], self.classes.positive is not None
        if self.grid.size > 2 or not has_positive:
            facts.append(plural(self.grid.size, self.noun))
        if has_positive:
            facts.append(f"positive class {quoted(self.classes.positive_label)}")
        return ", ".join([*facts, *self.row_facts])

    @property
    def subject(self) -> str:
        """What was evaluated, in a few words."""
        return origins.subject(self.grid.schema.origin)

    def facts(self) -> dict[str, str]:
        """What was evaluated, by title."""
        facts = origins.facts(self.grid.schema.origin) | {"Counted": "; ".join([self.rows_text, *self.row_facts])}
        if (positive := self.classes.positive) is not None:
            label, words = label_text(self.classes.positive_label), self.class_words
            facts["Positive class"] = f"{words.short(positive, None)}, written as {label}" if words.names else label
        if "cost" in self.settings.keywords:
            facts["Costs"] = prices_in_words(self.settings.keywords["cost"])
        return facts

    @property
    def ranked_groups(self) -> "Summary":
        """The summary by whose values a page ranks the groups."""
        return self

    def group_orders_by_point(self) -> list[Array]:
        """At a chosen threshold: the groups' places, the worst first, by its cost and by each of its constraints."""
        return []

    def dearest_group_finding(self) -> list[str]:
        """Nothing, unless the rows have a cost."""
        return []

    # The blocks

    @abstractmethod
    def body(self, room: Room) -> Iterator[Compact]:
        """What the summary shows between its heading and its notes."""

    @abstractmethod
    def key_figures(self) -> list[KeyFigure]:
        """The few that answer the reader's question."""

    @abstractmethod
    def picture(self, room: Room, examples: Examples) -> Section | None:
        """What the report shows beside its answer."""

    def small_chart(self, room: Room) -> Dots | None:
        """What it shows below its answer."""
        return None

    @abstractmethod
    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        """What the report shows between its findings and its notes."""

    @abstractmethod
    def plots(self) -> dict[str, Plot]:
        """By kind, the default first."""

    def outline(self, room: Room) -> Iterator[Compact]:
        yield self.heading
        yield from self.body(room)
        yield Notes(self.notes)

    def write_up(self, room: Room) -> Iterator[Compact]:
        """For a document or a comment, which is read from the top down."""
        return self.outline(room)

    def page_room(self, room: Room) -> Room:
        """With what all the blocks of its page must share."""
        return room

    # The data

    @abstractmethod
    def tidy_rows(self) -> Iterator[dict[str, Any]]:
        """Each is one row or, where its label is a list, a row for each label."""

    @abstractmethod
    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        """Each value of these rows, without their groups. `are_usual` is whether the caller named no metrics."""

    @abstractmethod
    def _json(self, labels: list[Any]) -> dict[str, Any]:
        """What is particular to the kind. No label is ever a key."""

    def json_of_rows(self, labels: list[Any]) -> dict[str, Any]:
        """What the whole, each group and each model have alike."""
        counted = {"n": self.grid.n, "skipped": self.grid.skipped.total()}
        if self.design.clusters is not None:
            counted["clusters"] = self.design.clusters
        return {**counted, **self._json(labels), "notes": list(map(str, self.notes))}

    def document(self) -> dict[str, Any]:
        labels = list(map(jsonable, self.classes.labels))
        groups = [
            {"key": jsonable(key), "small": group.is_small, **group.json_of_rows(labels)}
            for key, group in self.groups.items()
        ]
        positive = jsonable(self.classes.positive_label)
        document = {"labels": labels, "positive": positive, **self.json_of_rows(labels), "groups": groups}
        if len(groups) > 1:
            document["spreads"] = self._json_spreads()
        return document

    def _json_spreads(self) -> list[dict[str, Any]]:
        return [{"metric": name, **json_variation(self.variation(name))} for name in self.group_names]
