"""Two models side by side."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Never, Unpack, overload

from confmat.api.announcing import announced
from confmat.errors import ConfmatError
from confmat.inputs.labelled import count_labels
from confmat.inputs.options import Options
from confmat.inputs.roles import scores_of
from confmat.inputs.scored import count_scores
from confmat.inputs.sources import fetch
from confmat.results.common.counted import Counted
from confmat.results.common.result import Result
from confmat.results.comparison import AnyMatrix, Comparison, PairedComparison, UnpairedComparison
from confmat.results.score_comparison import ScoreComparison
from confmat.tables.counts import BASELINE, CANDIDATE
from confmat.typing import (
    Case,
    Column,
    ComparingOptions,
    Data,
    Extract,
    FileOptions,
    Ignored,
    LabelLike,
    MissingPolicy,
    Paths,
)


# A matrix is an array too, so these overlap. The first that fits is the one meant.
@overload
def compare(actual: AnyMatrix, baseline: AnyMatrix, /) -> UnpairedComparison[AnyMatrix]: ...  # type: ignore[overload-overlap]
@overload
def compare(*, baseline: AnyMatrix, candidate: AnyMatrix) -> UnpairedComparison[AnyMatrix]: ...  # type: ignore[overload-overlap]
@overload
def compare(
    actual: Column | None = None,
    baseline: Column | None = None,
    candidate: Column | None = None,
    **options: Unpack[ComparingOptions],
) -> PairedComparison: ...
def compare(
    actual: Column | Counted | None = None,
    baseline: Column | Counted | None = None,
    candidate: Column | Counted | None = None,
    *more: Never,
    data: Data | None = None,
    candidate_data: Paths | None = None,
    labels: Iterable[LabelLike] | None = None,
    positive: LabelLike | None = None,
    weight: Column | None = None,
    frequency: Column | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    ignore: Ignored | None = None,
    missing: MissingPolicy = "unanswered",
    case: Case | None = None,
    extract: Extract = False,
    **file_options: Unpack[FileOptions],
) -> Comparison:
    """Compare two models' predictions for the same rows or, as in `compare(old, new)`, two matrices.

    Args:
        actual: The true labels. With `data`, the name of their column.
        baseline: The old model's labels, in the same way.
        candidate: The new model's.
        candidate_data: A file of its own for the candidate's labels, joined to `data` by `id` or by position.
        data, labels, positive, weight, frequency, by, cluster, ignore, missing, case, file_options: As for `count`.
        extract: As for `count`, and for both models.

    Returns:
        A `PairedComparison` or, for two matrices, an `UnpairedComparison`, which needs a larger difference to show.

    >>> compare(list("aabb"), list("abab"), list("aabb")).difference("accuracy").value
    0.5
    """
    _check_two(baseline, candidate, more)
    columns = {"actual": actual, BASELINE: baseline, CANDIDATE: candidate}
    extras = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
    own_files = {"candidate_data": candidate_data}
    if any(isinstance(each, Result) for each in columns.values()):
        counting = {"data": data, "labels": labels, "positive": positive, "ignore": ignore, "case": case}
        changed = {"missing": None if missing == "unanswered" else missing, "extract": extract or None}
        return _unpaired(columns, {**extras, **own_files, **counting, **changed, **file_options})
    options = Options.of(labels, positive, ignore, missing, case, extract)
    rows = fetch(columns, extras, data, file_options, own_files=own_files)
    return announced(PairedComparison, count_labels(rows, options))


def _check_two(baseline: object, candidate: object, more: Sequence[object]) -> None:
    if more or (isinstance(baseline, Mapping) and candidate is None):
        raise ConfmatError('A comparison is of two models. For any number, use rank(actual, {"svm": ..., "net": ...}).')


def _unpaired(given: Mapping[str, Any], keywords: Mapping[str, Any]) -> Comparison:
    matrices = [each for each in given.values() if each is not None]
    if len(matrices) != 2 or not all(isinstance(each, Counted) for each in matrices):
        raise ConfmatError(
            "compare takes two matrices and nothing else, or the actuals and two models' predictions. "
            "For scores, use compare_scores(actual, baseline, candidate)."
        )
    if unused := [name for name, value in keywords.items() if value is not None]:
        raise ConfmatError(f"Two matrices are counted already, so {unused[0]}= does not apply. Leave it out.")
    return UnpairedComparison(*matrices)


def compare_scores(
    actual: Column | None = None,
    baseline: Column | None = None,
    candidate: Column | None = None,
    *more: Never,
    data: Data | None = None,
    candidate_data: Paths | None = None,
    labels: Iterable[LabelLike] | None = None,
    positive: LabelLike | None = None,
    weight: Column | None = None,
    frequency: Column | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    ignore: Ignored | None = None,
    missing: MissingPolicy = "unanswered",
    case: Case | None = None,
    **file_options: Unpack[FileOptions],
) -> ScoreComparison:
    """Compare two models' scores for the same rows.

    Args:
        actual: The true labels. With `data`, the name of their column.
        baseline: The old model's score for each row, in the same way.
        candidate: The new model's.
        candidate_data: A file of its own for the candidate's scores, joined to `data` by `id` or by position.
        data, labels, positive, weight, frequency, by, cluster, ignore, missing, case, file_options: As for `count`.

    Returns:
        The differences in ROC AUC and other metrics of scores, with paired tests.

    >>> compare_scores([0, 1, 1], [0.5, 0.4, 0.9], [0.1, 0.4, 0.9]).difference("roc_auc").value
    0.5
    """
    _check_two(baseline, candidate, more)
    columns = {"actual": actual, scores_of(BASELINE): baseline, scores_of(CANDIDATE): candidate}
    extras = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
    rows = fetch(columns, extras, data, file_options, own_files={"candidate_data": candidate_data})
    return announced(ScoreComparison, count_scores(rows, Options.of(labels, positive, ignore, missing, case)))
