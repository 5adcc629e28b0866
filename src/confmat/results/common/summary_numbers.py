"""The numbers of a result with its choice of metrics. Each is computed once, and only when it is needed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self, TypeVar

from confmat.errors import ConfmatError, listing
from confmat.formulas.tally import Proportion
from confmat.messages import option
from confmat.queries.settings import Settings
from confmat.refusals import UnfitMethodError
from confmat.stats.designs.design import Design
from confmat.stats.interval import Interval
from confmat.stats.query import Query
from confmat.stats.spread import Variation, variation
from confmat.tables.grid import Grid

T = TypeVar("T")
SMALL_GROUP = 30


class SummaryNumbers(ABC):
    def __init__(self, grid: Grid, settings: Settings) -> None:
        self.grid, self.classes, self.settings = grid, grid.classes, settings
        self._estimates: dict[str, Interval] = {}
        self._method_fitted = False
        self.is_a_group = False  # whether its rows are one group of a result's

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
            self._estimates[name] = self.by_first_fit(lambda method: self._estimate(name, method))
        return self._estimates[name]

    def by_first_fit(self, estimate: Callable[[str | None], T]) -> T:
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
