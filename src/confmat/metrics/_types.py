"""What the drop-in's functions take and give, for editors and type checkers."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, TypeVar, overload

import numpy as np
import numpy.typing as npt

from confmat.typing import Floats, Real, SupportsArray, Values

ArrayLike: TypeAlias = Values
LabelLike: TypeAlias = Hashable | SupportsArray  # an array with no axes is one label too
Labels: TypeAlias = Iterable[object]
SampleWeight: TypeAlias = ArrayLike | float  # one number is every row's weight

Average: TypeAlias = Literal["binary", "micro", "macro", "weighted", "samples"]
AreaAverage: TypeAlias = Literal["micro", "macro", "weighted", "samples"]
MultiClass: TypeAlias = Literal["raise", "ovr", "ovo"]
Normalize: TypeAlias = Literal["true", "pred", "all"]
Rotation: TypeAlias = Literal["horizontal", "vertical"] | float
WarnFor: TypeAlias = Literal["precision", "recall", "f-score"]
ZeroDivision: TypeAlias = Literal["warn"] | Real

Integers: TypeAlias = npt.NDArray[np.int64]
Thresholds: TypeAlias = npt.NDArray[np.floating | np.integer | np.bool]  # in the scores' own dtype

Features = TypeVar("Features", contravariant=True)


class Classifier(Protocol[Features]):
    """A fitted classifier."""

    def predict(self, X: Features, /) -> ArrayLike: ...


class Scorer(Protocol):
    """The signature that `precision_score`, `recall_score`, `f1_score` and their kin share."""

    __name__: str

    @overload
    def __call__(
        self,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: Labels | None = None,
        pos_label: LabelLike = 1,
        average: Average = "binary",
        sample_weight: SampleWeight | None = None,
        zero_division: ZeroDivision = "warn",
    ) -> float:
        """The score of the positive class, or an average over the classes or rows."""

    @overload
    def __call__(
        self,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: Labels | None = None,
        pos_label: LabelLike = 1,
        average: None,
        sample_weight: SampleWeight | None = None,
        zero_division: ZeroDivision = "warn",
    ) -> Floats:
        """The score of each class."""


if TYPE_CHECKING:

    class ReportDict(dict[str, dict[str, float] | float]):
        """A plain dict at run time. "accuracy" holds one number, and every other key a row of the report."""

        # "Any text but this" cannot be written as a type, so the two keys have to overlap.
        @overload
        def __getitem__(self, key: Literal["accuracy"], /) -> float: ...  # type: ignore[overload-overlap]
        @overload
        def __getitem__(self, key: str, /) -> dict[str, float]: ...
        def __getitem__(self, key: str, /) -> dict[str, float] | float: ...

else:
    ReportDict = dict
