"""Scores at every threshold."""

# The narrower overloads come first, and overlap the wider ones on purpose.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable, Sequence, Set
from typing import Literal, TypeAlias, TypeVar, Unpack, cast, overload

from confmat.api.announcing import announced
from confmat.inputs.options import Options
from confmat.inputs.scored import checked_bins, count_scores
from confmat.inputs.sources import fetch
from confmat.results.class_sweep import AnySweep, ClassSweep
from confmat.results.kinds import result_of
from confmat.results.multilabel_sweep import MultilabelSweep
from confmat.results.sweep import Sweep
from confmat.typing import (
    Case,
    Column,
    Data,
    FileOptions,
    Ignored,
    LabelLike,
    MissingPolicy,
    SupportsArray,
    SweepOptions,
)

# The arguments' types are bound type variables, so that mypy takes the first overload that fits for untyped input.
# With plain types it would give Any.
_Rows: TypeAlias = Sequence[Sequence[float]]
_Given = TypeVar("_Given", bound=Column | None)
_Other = TypeVar("_Other", bound=Column | None)
_Labels = TypeVar("_Labels", bound=Sequence[LabelLike] | SupportsArray)
_Tags = TypeVar("_Tags", bound=Sequence[Set[object]] | _Rows)
_AnyShape = TypeVar("_AnyShape", bound=SupportsArray)
_OneScore = TypeVar("_OneScore", bound=Sequence[float])
_ScoreRows = TypeVar("_ScoreRows", bound=_Rows)


@overload
def sweep(
    actual: _Given = ..., score: _Other = ..., *, multilabel: Literal[True], **options: Unpack[SweepOptions]
) -> MultilabelSweep: ...
@overload
def sweep(
    actual: _Given = ..., score: _Other = ..., *, positive: LabelLike, **options: Unpack[SweepOptions]
) -> Sweep: ...
@overload
def sweep(actual: _Labels, score: _AnyShape, **options: Unpack[SweepOptions]) -> AnySweep: ...
@overload
def sweep(actual: _Given, score: _OneScore, **options: Unpack[SweepOptions]) -> Sweep: ...
@overload
def sweep(actual: _Labels, score: _ScoreRows, **options: Unpack[SweepOptions]) -> ClassSweep: ...
@overload
def sweep(actual: _Tags, score: _Other, **options: Unpack[SweepOptions]) -> MultilabelSweep: ...
@overload
def sweep(
    actual: _Given = ...,
    score: _Other = ...,
    *,
    positive: LabelLike | None = None,
    multilabel: Literal[False] = False,
    **options: Unpack[SweepOptions],
) -> AnySweep: ...
@overload
def sweep(
    actual: _Given = ...,
    score: _Other = ...,
    *,
    positive: LabelLike | None = None,
    multilabel: bool,
    **options: Unpack[SweepOptions],
) -> AnySweep | MultilabelSweep: ...
def sweep(
    actual: Column | None = None,
    score: Column | None = None,
    *,
    data: Data | None = None,
    labels: Iterable[LabelLike] | None = None,
    positive: LabelLike | None = None,
    weight: Column | None = None,
    frequency: Column | None = None,
    amount: Column | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    ignore: Ignored | None = None,
    missing: MissingPolicy = "unanswered",
    case: Case | None = None,
    bins: int | tuple[int, float, float] | None = None,
    multilabel: bool = False,
    tag_separator: str | None = None,
    **file_options: Unpack[FileOptions],
) -> Sweep | ClassSweep | MultilabelSweep:
    """Scores at every threshold.

    Args:
        actual: The true labels, or sets of tags, or a 0/1 matrix of tags. With `data`, the name of their column.
        score: One score a row; or a column for each class or tag, named for it or in the order of `labels`.
        amount: Each row's amount, which is summed along the sweep, for costs.
        bins: Rounds scores down to that many steps from 0 to 1, or to (count, lowest, highest), so that the table
            stays small.
        multilabel: Says that the actuals are tags. It is needed where they are joined in text.
        tag_separator: What joins the tags in text, if it is not `|`, `;` or a comma.
        data, labels, positive, weight, frequency, by, cluster, ignore, missing, case, file_options: As for `count`.

    Returns:
        A `Sweep` for one score a row, and for a mask of scores with `positive`. A `ClassSweep` for a column for
        each class, and a `MultilabelSweep` for tags.

    >>> sweep(["ok", "fraud", "ok"], [0.2, 0.9, 0.4], positive="fraud").metric("roc_auc")
    1.0
    """
    extras = {"weight": weight, "frequency": frequency, "amount": amount, "by": by, "cluster": cluster}
    edges = checked_bins(bins)
    rows = fetch({"actual": actual, "score": score}, extras, data, file_options, edges, tags=multilabel)
    table = count_scores(rows, Options.of(labels, positive, ignore, missing, case), edges, multilabel, tag_separator)
    return cast(Sweep | ClassSweep | MultilabelSweep, announced(result_of, table))
