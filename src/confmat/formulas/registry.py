"""Every metric's formula and traits. The catalogue, the command and the property tests all read this."""

import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

from confmat.errors import ConfmatError, nearest, one_of, shown

Scope: TypeAlias = Literal["class", "table", "row", "ranking", "forecast"]
Formula = TypeVar("Formula", bound=Callable[..., Any])


@dataclass(frozen=True)
class Metric:
    """One record of the registry.

    `scope` says what the formula reads: one `class` against the rest, the whole `table`, one `row` of tags,
    a `ranking` by score, or each row's `forecast` of all classes.

    >>> import confmat
    >>> [metric.better for metric in confmat.list_metrics() if metric.name == "fpr"]
    ['lower']
    """

    name: str
    title: str  # what a sentence calls it
    meaning: str
    formula: str
    range: tuple[float, float]
    better: Literal["higher", "lower"] | None
    undefined: str
    scope: Scope
    family: str
    function: Callable[..., Any] = field(repr=False)
    aliases: tuple[str, ...] = ()
    elsewhere: Mapping[str, str] = field(default_factory=dict)  # its names in other tools
    parameters: tuple[str, ...] = ()
    additive: bool = True  # it crosses classes only through `Tally.total`, and reads no cells
    has_interval: bool = True  # false for counts and test statistics
    twin: str | None = None  # what the name means on the other kind of table: single labels, or tags

    @property
    def bounded(self) -> bool:
        return all(map(math.isfinite, self.range))

    @property
    def range_of_differences(self) -> tuple[float, float]:
        return self.range[0] - self.range[1], self.range[1] - self.range[0]

    @property
    def worst(self) -> float:
        """What an undefined value counts as in an average."""
        if not self.bounded or self.better is None:
            return math.nan
        lowest, highest = self.range
        return highest if self.better == "lower" else lowest


_metrics: dict[str, Metric] = {}
_spellings: dict[str, str] = {}
_COMMON = (
    "accuracy",
    "precision",
    "recall",
    "f1",
    "sensitivity",
    "specificity",
    "npv",
    "balanced_accuracy",
    "mcc",
    "kappa",
    "roc_auc",
    "average_precision",
)


def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def metric(
    formula: str = "",
    *,
    range: tuple[float, float] = (0, 1),
    better: Literal["higher", "lower"] | None = "higher",
    undefined: str = "there are no rows",
    scope: Scope = "class",
    name: str | None = None,
    title: str = "",
    aliases: Sequence[str] = (),
    pycm: str = "",
    sklearn: str = "",
    caret: str = "",
    family: str | None = None,
    **traits: Any,
) -> Callable[[Formula], Formula]:
    """Register a formula under its function's name, with its docstring as its meaning."""
    one_of("better", better, ("higher", "lower", None))
    if len(range) != 2 or not range[0] < range[1]:
        raise ConfmatError(f"range must be (lowest, highest), but is {shown(range)}.")

    def register(function: Formula) -> Formula:
        record = Metric(
            name=name or function.__name__,
            title=title or (name or function.__name__).replace("_", " "),
            meaning=" ".join((function.__doc__ or "").split()),
            formula=formula,
            range=(float(range[0]), float(range[1])),
            better=better,
            undefined=undefined,
            scope=scope,
            family=family or function.__module__.rpartition(".")[2],
            aliases=tuple(aliases),
            elsewhere={
                tool: known for tool, known in (("scikit-learn", sklearn), ("PyCM", pycm), ("caret", caret)) if known
            },
            parameters=tuple(inspect.signature(function).parameters)[1:],
            function=function,
            **traits,
        )
        for spelling in map(_plain, (record.name, *record.aliases)):
            owner = _metrics.get(_spellings.get(spelling, ""))
            if owner and owner.family != "user":  # a user's own may be defined anew, as notebooks do
                raise ConfmatError(f"confmat has a metric named {shown(spelling)} already. Choose another name.")
        _metrics[record.name] = record
        _spellings.update(dict.fromkeys(map(_plain, (record.name, *record.aliases)), record.name))
        return function

    return register


def is_metric(name: str) -> bool:
    return _plain(name) in _spellings


def find_metric(name: str) -> Metric:
    if (found := _spellings.get(name) or _spellings.get(_plain(name))) is None:
        raise ConfmatError(
            f"There is no metric {shown(name)}. {nearest(name, _spellings, _COMMON)} `confmat metrics` lists them all."
        )
    return _metrics[found]


def list_metrics() -> list[Metric]:
    """The records of all metrics, users' own included.

    >>> list_metrics()[0].name
    'recall'
    """
    return list(_metrics.values())
