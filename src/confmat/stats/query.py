"""A request for one number: a metric, with a class or an average and any parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from confmat.formulas.registry import Metric


@dataclass(frozen=True)
class Query:
    metric: Metric
    place: int | None = None  # the class, against the rest
    average: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    prevalence: float | None = None
    undefined: float | None = None
    one_vs_one: bool = False  # a ranking's average is over pairs of classes

    @property
    def additive(self) -> bool:
        """Whether it reads only each class's counts. A table's parameters, such as weights, are about cells."""
        return self.metric.additive and not (self.metric.scope == "table" and self.parameters)

    @property
    def is_local(self) -> bool:
        """Whether a class's value follows from that class's own counts."""
        return self.metric.additive or self.metric.scope == "table"
