"""A result with its choice of metrics. Each part is computed once, and only when a block needs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

from confmat import refusals
from confmat.errors import ConfmatError, listing, plural
from confmat.formulas.registry import Metric
from confmat.formulas.tally import Proportion
from confmat.labels.identity import jsonable
from confmat.messages import option
from confmat.queries.settings import Settings
from confmat.refusals import UnfitMethodError
from confmat.render.blocks import Compact, Findings, Notes, Picture, Section
from confmat.render.numbers import json_variation
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import label_text, quoted
from confmat.stats.designs.design import Design
from confmat.stats.interval import Interval
from confmat.stats.query import Query
from confmat.stats.spread import Variation, variation
from confmat.tables.counts import PREDICTED
from confmat.tables.grid import Grid

T = TypeVar("T")
Examples: TypeAlias = Mapping[Any, Sequence[object]]
SMALL_GROUP = 30
OF_CLASSES = ("names", "top")
OF_CELLS = (*OF_CLASSES, "order", "colorbar")
OF_COUNTS = (*OF_CELLS, "show", "normalize", "margins")


class Plot(NamedTuple):
    picture: Callable[[Room], Picture]
    options: Collection[str] | None = None  # those of `summary` that change it; None for all
    looks: Collection[str] = ()  # those of `plot` that do, beyond the ones that every picture takes
    has_panels: bool = False


class Summary(ABC):
    title: ClassVar[str]  # of its report
    shows_examples: ClassVar[bool] = False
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

    def __init__(self, grid: Grid, settings: Settings) -> None:
        self.grid, self.classes, self.settings = grid, grid.classes, settings
        self._estimates: dict[str, Interval] = {}
        self._method_fitted = False

    # The numbers

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """The headline metrics, as they are spelled in text."""

    @property
    def shown_names(self) -> list[str]:
        """The headline metrics that a reader sees, in the order that suits these rows."""
        return self.names

    @property
    @abstractmethod
    def group_names(self) -> list[str]:
        """The metrics on which groups are set side by side."""

    @property
    @abstractmethod
    def groups(self) -> Mapping[Any, Self]: ...

    @property
    @abstractmethod
    def design(self) -> Design: ...

    @abstractmethod
    def query(self, name: str) -> Query: ...

    @abstractmethod
    def _estimate(self, name: str, method: str | None) -> Interval: ...

    @abstractmethod
    def value(self, name: str) -> float:
        """Without the cost of an interval."""

    def variation(self, name: str) -> Variation:
        """Over the groups."""
        return variation({key: group.value(name) for key, group in self.groups.items()})

    def fraction(self, name: str) -> Proportion | None:
        """If the metric is a share of rows."""
        return None

    def class_fractions(self, name: str) -> Proportion | None:
        return None

    def estimate(self, name: str) -> Interval:
        if name not in self._estimates:
            self._estimates[name] = self._by_first_fit(lambda method: self._estimate(name, method))
        return self._estimates[name]

    def _by_first_fit(self, estimate: Callable[[str | None], T]) -> T:
        """By the first of the settings' methods that fits, else by the usual one."""
        for method in self.settings.methods:
            with suppress(UnfitMethodError):
                found = estimate(method)
                self._method_fitted = True
                return found
        return estimate(None)

    @property
    def keywords_taken(self) -> set[str]:
        """The settings' keywords that change a figure of this summary."""
        return {key for name in self.names for key in self.settings.keywords_for(name)}

    def takes_a_method(self) -> bool:
        for name in self.names:
            self.estimate(name)
        return self._method_fitted

    def check_settings(self) -> None:
        """Refuse a keyword or a method that would change nothing."""
        if self.settings.keywords and (unused := self.settings.keywords.keys() - self.keywords_taken):
            raise ConfmatError(
                f"{option(min(unused))} applies to none of the metrics shown ({listing(self.names, 3)}).",
                f"Name a metric that takes it with {option('metrics')}, or leave it out.",
            )
        if self.settings.methods and not self.takes_a_method():
            raise ConfmatError(
                f"The method {listing(self.settings.methods)} fits none of the metrics shown.",
                f"Leave {option('method')} out, and each gets its usual interval.",
            )

    @property
    def is_small(self) -> bool:
        return self.grid.n < SMALL_GROUP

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
        """The result in plain sentences."""

    @property
    def noun(self) -> str:
        return "tag" if self.grid.counts.tags else "class"

    def class_name(self, place: int, room: Room) -> str:
        return label_text((room.names or self.classes.labels)[place], room.name)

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
    def heading(self) -> str:
        grid, has_positive = self.grid, self.classes.positive is not None
        facts = [self.rows_text]
        if grid.size > 2 or not has_positive:
            facts.append(plural(grid.size, self.noun))
        if has_positive:
            facts.append(f"positive class {quoted(self.classes.positive_label)}")
        if grid.counts.models == [PREDICTED] and (unanswered := grid.unanswered(PREDICTED).total()):
            facts.append(f"{unanswered:,} unanswered")
        if skipped := grid.skipped.total():
            facts.append(f"{skipped:,} skipped")
        if self.is_weighted:
            facts.append("weighted")
        if self.design.has_intervals and not self.design.clusters:
            facts.append("rows taken as independent")
        return ", ".join(facts)

    # The blocks

    @abstractmethod
    def body(self, room: Room) -> Iterator[Compact]:
        """What the summary shows between its heading and its notes."""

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

    def page(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield Findings([*self.findings(), *self.sampling_notes, *self.grid.cautions])
        yield from self.sections(room, examples)
        if notes := [note for note in self.notes if note not in (*self.grid.cautions, *self.sampling_notes)]:
            yield Notes(notes)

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
