"""Names for the types in confmat's signatures, for use in your own annotations.

>>> from confmat.typing import Average
>>> average: Average = "macro"
"""

import datetime
import os
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from typing import TYPE_CHECKING, Literal, NotRequired, Protocol, Required, TypeAlias, TypedDict, TypeVar

import numpy as np
import numpy.typing as npt

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

_Key = TypeVar("_Key", covariant=True)
_Value = TypeVar("_Value", covariant=True)


class SupportsItems(Protocol[_Key, _Value]):
    """A mapping. Unlike `Mapping`, it lets a dict with text keys stand for one with any labels as keys."""

    def items(self) -> Iterable[tuple[_Key, _Value]]: ...


class SupportsArray(Protocol):
    """An array, a tensor, or a column or frame of pandas, Polars or Arrow."""

    def __array__(self) -> object: ...


class _Image(Protocol):
    @property
    def __array_interface__(self) -> object: ...


class _Sparse(Protocol):
    def tocoo(self) -> object: ...


class _Frame(Protocol):
    @property
    def columns(self) -> object: ...


class _Named(Protocol):
    @property
    def name(self) -> str: ...


# Labels

Label: TypeAlias = int | float | str | Enum
"""A class, as results give it. A bool is an int."""
LabelLike: TypeAlias = Label | bytes | np.generic | Decimal | datetime.date
"""A class, as you may give it."""
GroupKey: TypeAlias = Label | tuple[Label | None, ...] | None
"""A value of `by`, or a tuple of them for several columns. None stands for a missing value."""

# Inputs

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Sequence[PathLike]
Values: TypeAlias = Iterable[object] | SupportsArray | _Image | _Sparse
"""A value for each row: a list, an array, a column, a tensor, an image or a sparse matrix."""
Column: TypeAlias = Values | str | int
"""Values or, with `data`, a column's name or number, a list of those, or a pattern such as "p_*"."""
Data: TypeAlias = Paths | _Frame | SupportsItems[object, object] | SupportsArray
"""Files, a frame, an engine's frame, a dict of columns or a structured array."""
Ignored: TypeAlias = LabelLike | Iterable[LabelLike]
Real: TypeAlias = float | np.floating | np.integer
MissingPolicy: TypeAlias = Literal["unanswered", "drop", "error"]
Case: TypeAlias = Literal["fold", "keep"]
Extract: TypeAlias = bool | str | re.Pattern[str]
"""Whether to take the label that an answer names, or a regular expression for where to look."""


class _ReadingOptions(TypedDict, total=False):
    sheet: str | None
    encoding: str | None
    header: bool | None
    quotes: bool | None
    where: SupportsItems[str | int, LabelLike | Iterable[LabelLike]] | None
    truth: Paths | None


class FileOptions(_ReadingOptions, total=False):
    """The keywords that apply when `data` is a file."""

    id: str | int | None


class CountingOptions(FileOptions, total=False):
    """The keywords that every function on rows takes, but for `positive`. `count` describes them."""

    data: Data | None
    labels: Iterable[LabelLike] | None
    weight: Column | None
    frequency: Column | None
    by: Column | None
    cluster: Column | None
    ignore: Ignored | None
    missing: MissingPolicy
    case: Case | None


class SweepOptions(CountingOptions, total=False):
    amount: Column | None
    bins: int | tuple[int, float, float] | None
    tag_separator: str | None


class ComparingOptions(CountingOptions, total=False):
    positive: LabelLike | None
    candidate_data: Paths | None
    extract: Extract


# Metrics and intervals

MetricName: TypeAlias = str | _Named | Callable[..., object]
"""A name such as "macro_f1", a `Metric`, or a function that was given to `define_metric`."""
Average: TypeAlias = Literal["macro", "micro", "weighted", "samples"]
Method: TypeAlias = Literal["wilson", "exact", "log", "delta", "bootstrap", "delong"]
Methods: TypeAlias = Method | Sequence[Method] | Literal["exact,log", "wilson,log"]
"""Each metric takes the first of them that fits it."""
Cost: TypeAlias = npt.ArrayLike | SupportsItems[str | tuple[LabelLike, LabelLike | None], float]
"""A matrix, a cost for some of "tp", "fp", "fn" and "tn", or a cost for some (actual, predicted) pairs."""


class MetricOptions(TypedDict, total=False):
    """The keywords of metrics. Spell one that only your own formula has in its name, as in "mine(gamma=2)"."""

    label: LabelLike | None
    average: Average | None
    prevalence: float | None
    undefined: float | None
    multi_class: Literal["ovr", "ovo"]
    alpha: float | None
    beta: float | None
    bins: int | None
    cost: Cost | None
    harm: float | None
    k: int | None
    max_fpr: float | None
    weights: Literal["linear", "quadratic"] | Sequence[Sequence[float]] | SupportsArray | None


class RankingOptions(_ReadingOptions, MetricOptions, total=False):
    """The keywords of `rank` that are for its files, or for its metric."""


class IntervalOptions(MetricOptions, total=False):
    confidence: float
    method: Methods | None


class SummaryOptions(IntervalOptions, total=False):
    """The options of `summary`, which `table`, `to_dict`, `plot` and `report` take too."""

    metrics: MetricName | Iterable[MetricName] | None


Verdict: TypeAlias = Literal["better", "worse", "mixed", "unclear"]
"""On a comparison's candidate. It is "worse" or "mixed" just when a fall fails the gate."""


class Goal(TypedDict, total=False):
    """How a threshold is chosen."""

    minimize: MetricName | None
    cost: SupportsItems[str, float | str] | None
    subject_to: str | Iterable[str] | None
    confidence: float | None
    prevalence: float | None
    beta: float | None


# Outputs

Floats: TypeAlias = npt.NDArray[np.float64]
CountArray: TypeAlias = npt.NDArray[np.int64 | np.float64]
"""Integers, unless the rows have weights."""
PlotKind: TypeAlias = Literal[
    "matrix",
    "matrices",
    "classes",
    "metrics",
    "groups",
    "models",
    "differences",
    "all",
    "roc",
    "pr",
    "thresholds",
    "calibration",
]
Order: TypeAlias = (
    Literal["cluster", "labels"] | list[str] | list[int] | list[Label] | tuple[LabelLike, ...] | SupportsArray
)
ClassNames: TypeAlias = Iterable[LabelLike] | SupportsItems[LabelLike, LabelLike]
"""A name for each class in the order of `labels`, or a mapping from some of the labels to their names."""
ShareOf: TypeAlias = Literal["actual", "predicted", "all", "true", "pred"]
"""The last two are scikit-learn's words for the first two."""
PlotAxes: TypeAlias = "Axes | Sequence[Axes] | npt.NDArray[np.object_]"
"""One Axes, or one for each panel."""


class TextOptions(SummaryOptions, total=False):
    """The options of `to_markdown` and `to_latex`."""

    full: bool


class LookOptions(TypedDict, total=False):
    """How a picture looks. `plot` describes them."""

    title: str | None
    figsize: tuple[float, float] | None
    fontsize: float | None
    cmap: "str | Colormap | None"
    names: ClassNames | None
    top: int | None
    order: Order | None
    show: Literal["counts", "percent", "both"] | None
    normalize: ShareOf | Literal["none"] | bool | None
    margins: bool | None
    colorbar: bool | None


class PlotOptions(LookOptions, SummaryOptions, total=False):
    pass


Examples: TypeAlias = SupportsItems[tuple[object, ...], Sequence[object]]
JsonLabel: TypeAlias = int | float | str
JsonKey: TypeAlias = JsonLabel | list[JsonLabel | None] | None
JsonNumber: TypeAlias = float | Literal["inf", "-inf"] | None
"""None is undefined."""


class EstimateDict(TypedDict):
    value: JsonNumber
    low: JsonNumber
    high: JsonNumber
    method: str
    p_value: NotRequired[JsonNumber]
    standard_error: NotRequired[JsonNumber]


class GapDict(EstimateDict):
    metric: str
    highest: JsonKey
    lowest: JsonKey


class SpreadDict(TypedDict):
    metric: str
    model: NotRequired[str]
    mean: JsonNumber
    sd: JsonNumber
    lowest: JsonNumber
    highest: JsonNumber
    lowest_group: JsonKey
    highest_group: JsonKey
    groups: int


class ClassDict(TypedDict):
    label: JsonLabel
    support: int
    tp: NotRequired[float]
    fp: NotRequired[float]
    fn: NotRequired[float]
    tn: NotRequired[float]
    metrics: dict[str, EstimateDict]


class ResultDict(TypedDict, total=False):
    """What `to_dict` gives. Which keys it has depends on the kind of result."""

    labels: list[JsonLabel]
    positive: JsonLabel | None
    n: Required[int]
    skipped: Required[int]
    clusters: int
    unanswered: int
    cells: list[list[JsonLabel | None]]
    confusions: list[list[JsonLabel]]
    metrics: dict[str, EstimateDict]
    classes: list[ClassDict]
    notes: Required[list[str]]
    # Groups
    groups: "list[ResultDict]"
    key: JsonKey
    small: bool
    gaps: list[GapDict]
    spreads: list[SpreadDict]
    # Scores
    roc_auc_error_bound: JsonNumber
    thresholds: list[dict[str, JsonNumber | str]]
    threshold: JsonNumber
    constraints: list[str]
    confidence: float | None
    cost: float | None
    prevalence: float
    beta: float
    matrix: "ResultDict"
    # Comparisons
    paired: bool
    differences: dict[str, EstimateDict]
    verdict: Verdict
    failures: list[str]
    fixed: int | None
    broken: int | None
    regressions: list[JsonLabel]
    moved: list[list[JsonLabel | None]]
    baseline: "ResultDict"
    candidate: "ResultDict"
    # Leaderboards, and each of their models
    metric: str
    order: list[str]
    leaders: list[str]
    models: "list[ResultDict]"
    name: str
    difference: EstimateDict | None
    better_classes: list[JsonLabel]


CalibrationRow = TypedDict(
    "CalibrationRow",
    {"from": float, "to": float, "n": float, "mean_score": float, "observed": float, "low": float, "high": float},
)


class TidyRow(TypedDict):
    """A row of `table`. A comparison's and a leaderboard's have more keys."""

    group: GroupKey
    label: Label | None
    average: Average | None
    metric: str
    value: float
    low: float
    high: float
    method: str
    n: float
    baseline: NotRequired[float]
    candidate: NotRequired[float]
    p_value: NotRequired[float]
    model: NotRequired[str]
    rank: NotRequired[int]
    leader: NotRequired[bool]


NumberColumn: TypeAlias = Literal[
    "value", "low", "high", "n", "baseline", "candidate", "p_value", "from", "to", "mean_score", "observed"
]
