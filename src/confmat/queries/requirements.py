"""Conditions such as `macro_f1>=0.8` and `recall[cat].low>=0.7`. They are parsed, never run as code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from confmat.errors import ConfmatError, shown
from confmat.formulas.registry import Metric
from confmat.queries.parsing import split_list
from confmat.stats.bound import Bound

_CONDITION = re.compile(
    r"(?P<metric>.+?)(?:\.(?P<end>low|high|value))?\s*(?P<sign>[<>]=?|[≥≤])\s*"
    r"(?P<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(?P<percent>%?)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Requirement:
    text: str
    metric: str
    end: str  # value, low or high
    sign: str
    number: float

    @property
    def bound(self) -> Bound:
        return Bound(self.number, at_least=self.sign[0] in ">≥", strict=self.sign in ("<", ">"))

    def check_range(self, metric: Metric) -> None:
        """A bound that the metric cannot reach, or cannot break, is a slip such as 95 for 95%."""
        lowest, highest = metric.range
        if not lowest <= self.number <= highest:
            as_rows = (
                f"write alerts{self.sign}{self.number:g}"
                if metric.name == "detection_prevalence"
                else "divide it by all the rows"
            )
            advice = f"Write a share as 0.05 or 5%; for a number of rows, {as_rows}."
            raise ConfmatError(
                f"{metric.name} runs from {lowest:g} to {highest:g}, so {shown(self.text)} tests nothing.",
                advice if highest == 1 else "",
            )


def requirements(texts: str | Iterable[str] | None) -> list[Requirement]:
    found = []
    for text in [texts] if isinstance(texts, str) else texts or ():
        for condition in split_list(text) or [text]:
            if not (parts := _CONDITION.fullmatch(condition)):
                raise ConfmatError(
                    f'Cannot read the condition {shown(condition)}. Write it as "macro_f1>=0.8" or '
                    '"recall[cat].low>=0.7", in quotes so that the shell leaves > alone.'
                )
            number = float(parts["number"]) / (100 if parts["percent"] else 1)
            found.append(
                Requirement(condition, parts["metric"].strip(), parts["end"] or "value", parts["sign"], number)
            )
    return found
