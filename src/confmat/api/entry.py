"""The functions that make results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, Unpack

from confmat.api.comparisons import Comparison, ScoreComparison, UnpairedComparison
from confmat.api.matrix import ConfusionMatrix, Counted, MultilabelMatrix
from confmat.api.result import Result, result_of
from confmat.errors import ConfmatError, one_of, warn
from confmat.formulas import registry
from confmat.inputs.accumulating import Batches
from confmat.inputs.checks import is_all_marks, no_row_scored
from confmat.inputs.labelled import count_labels, refuse_id_columns
from confmat.inputs.matrices import table_of_matrix
from confmat.inputs.options import Options
from confmat.inputs.scored import checked_bins, count_scores
from confmat.inputs.sources import FileOptions, fetch
from confmat.inputs.tagged import count_tags
from confmat.output import PathLike
from confmat.tables import saved
from confmat.tables.table import Table

Formula = TypeVar("Formula", bound=Callable[..., Any])


def _announced(table: Table) -> Any:
    result = result_of(table)
    if table.schema.textual and result.skipped and not result.n and not is_all_marks(table):
        raise no_row_scored(result._grid)
    for caution in result._grid.cautions:
        warn(caution)
    return result


def count(
    actual: Any = None,
    predicted: Any = None,
    *,
    data: Any = None,
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    weight: Any = None,
    frequency: Any = None,
    by: Any = None,
    ignore: Any = None,
    missing: str = "unanswered",
    case: str | None = None,
    **file_options: Unpack[FileOptions],
) -> ConfusionMatrix:
    """Count actual against predicted labels.

    Pass lists, arrays, columns or tensors; or pass a frame, an engine's frame or files as `data`, and name
    their columns. Columns that are not named are found by their usual names.

    - `labels`: the classes, in order. A prediction outside them is unanswered.
    - `positive`: the positive class, where it does not follow from 0/1, no/yes and the like.
    - `weight`: each row's importance. `frequency`: how many rows it stands for. In `data` with a row for each
      cell of the matrix, a column such as `count` is found unasked; `frequency=False` counts each row once.
    - `by`: a column, or several, whose values make groups.
    - `ignore`: a value, or several, to skip as an actual and to take as no answer.
    - `missing`: "unanswered" counts rows with no answer against the model; or "drop", or "error".
    - `case`: "fold" makes one class of spellings that differ in letter case; "keep" never does.
    - For files: `sheet`, `encoding`, `quotes`, `where`, and `truth` with `id` for actuals in a second file.
      With `header=False`, columns go by their numbers, from 1.

    >>> cm = count(["ham", "spam", "spam"], ["ham", "spam", "ham"], positive="spam")
    >>> cm.recall, cm.precision
    (0.5, 1.0)
    """
    options = Options.of(labels, positive, ignore, missing, case)
    columns, extras = ({"actual": actual, "predicted": predicted}, {"weight": weight, "frequency": frequency, "by": by})
    rows = fetch(columns, extras, data, file_options, trial=None if options.labels else refuse_id_columns)
    return _announced(count_labels(rows, options))


def count_multilabel(
    actual: Any = None,
    predicted: Any = None,
    *,
    data: Any = None,
    labels: Iterable[Any] | None = None,
    weight: Any = None,
    frequency: Any = None,
    by: Any = None,
    ignore: Any = None,
    missing: str = "unanswered",
    case: str | None = None,
    tag_separator: str | None = None,
    **file_options: Unpack[FileOptions],
) -> MultilabelMatrix:
    """Count several tags a row. The keywords are `count`'s.

    Each side is a 0/1 matrix (dense or sparse), a frame of 0/1 columns, a collection of tags for each row, or
    text with tags joined by `|`, `;`, `,` or `tag_separator`. With `data`, a list of names or a pattern such as
    "true_*" picks 0/1 columns.

    >>> count_multilabel([[1, 0], [1, 1]], [[1, 0], [0, 1]]).metric("hamming_loss")
    0.25
    """
    columns, extras = ({"actual": actual, "predicted": predicted}, {"weight": weight, "frequency": frequency, "by": by})
    rows = fetch(columns, extras, data, file_options, tags=True)
    return _announced(count_tags(rows, Options.of(labels, None, ignore, missing, case), tag_separator))


def from_counts(*, tp: int, fn: int, fp: int, tn: int, labels: Sequence[Any] = (0, 1)) -> ConfusionMatrix:
    """A 2 x 2 matrix from its four counts. `labels` names the negative class and then the positive.

    >>> from_counts(tp=45, fn=5, fp=12, tn=138).specificity
    0.92
    """
    return from_matrix([[tn, fp], [fn, tp]], labels=labels, positive=labels[-1])


def from_matrix(
    counts: Any, labels: Iterable[Any] | None = None, positive: Any = None, rows_are: str | None = None
) -> ConfusionMatrix:
    """A matrix from a square array of counts, a pandas crosstab, or a dict of dicts as PyCM keeps.

    Labels default to 0 to K-1, with no positive class: clinicians put it first and scikit-learn last.
    Rows are the actual classes, unless a frame's axes are named otherwise, as by `crosstab(y_pred, y_true)`.
    For caret's tables, pass `rows_are="predicted"`.

    >>> round(from_matrix([[231, 27], [32, 54]], labels=["ill", "well"], positive="ill").recall, 4)
    0.8953
    """
    return result_of(table_of_matrix(counts, Options.of(labels, positive), rows_are))


def sweep(
    actual: Any = None,
    score: Any = None,
    *,
    data: Any = None,
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    weight: Any = None,
    frequency: Any = None,
    amount: Any = None,
    by: Any = None,
    ignore: Any = None,
    missing: str = "unanswered",
    case: str | None = None,
    bins: int | tuple[int, float, float] | None = None,
    multilabel: bool = False,
    tag_separator: str | None = None,
    **file_options: Unpack[FileOptions],
) -> Any:
    """Scores at every threshold. The keywords are `count`'s.

    One score a row gives a `Sweep`, as does a mask of scores with `positive`. A column for each class, named for it
    or in the order of `labels`, gives a `ClassSweep`. Actuals that are sets or a 0/1 matrix give a
    `MultilabelSweep`; for tags joined in text, say `multilabel=True`, and `tag_separator` if need be.

    `amount` is summed along the sweep, for costs. `bins` rounds scores down to that many steps from 0 to 1, or to
    (count, lowest, highest), so that the table stays small.

    >>> sweep(["ok", "fraud", "ok"], [0.2, 0.9, 0.4], positive="fraud").metric("roc_auc")
    1.0
    """
    extras, edges = {"weight": weight, "frequency": frequency, "amount": amount, "by": by}, checked_bins(bins)
    rows = fetch({"actual": actual, "score": score}, extras, data, file_options, edges, tags=multilabel)
    options = Options.of(labels, positive, ignore, missing, case)
    return _announced(count_scores(rows, options, edges, multilabel, tag_separator))


def compare(
    actual: Any = None,
    baseline: Any = None,
    candidate: Any = None,
    *,
    data: Any = None,
    candidate_data: Any = None,
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    weight: Any = None,
    frequency: Any = None,
    by: Any = None,
    ignore: Any = None,
    missing: str = "unanswered",
    case: str | None = None,
    **file_options: Unpack[FileOptions],
) -> Comparison:
    """Compare two models' predictions for the same rows. The keywords are `count`'s.

    The candidate's may be in a file of their own, `candidate_data`, joined by `id`. Two matrices, as in
    `compare(old, new)`, get an unpaired comparison.

    >>> compare(list("aabb"), list("abab"), list("aabb")).difference("accuracy").value
    0.5
    """
    columns = {"actual": actual, "baseline": baseline, "candidate": candidate}
    extras = {"weight": weight, "frequency": frequency, "by": by}
    if any(isinstance(each, Result) for each in columns.values()):
        counting = {"data": data, "candidate_data": candidate_data, "labels": labels, "positive": positive}
        counting |= {"ignore": ignore, "missing": None if missing == "unanswered" else missing, "case": case}
        return _unpaired(columns, {**extras, **counting, **file_options})
    rows = fetch(columns, extras, data, {**file_options, "candidate_data": candidate_data})
    return _announced(count_labels(rows, Options.of(labels, positive, ignore, missing, case)))


def _unpaired(given: Mapping[str, Any], keywords: Mapping[str, Any]) -> Comparison:
    sides = [each for each in given.values() if each is not None]
    if len(sides) != 2 or not all(isinstance(side, Counted) for side in sides):
        raise ConfmatError(
            "compare takes two matrices and nothing else, or the actuals and two models' predictions. "
            "For scores, use compare_scores(actual, baseline, candidate)."
        )
    if unused := [name for name, value in keywords.items() if value is not None]:
        raise ConfmatError(f"Two matrices are counted already, so {unused[0]}= does not apply. Leave it out.")
    return UnpairedComparison(*sides)


def compare_scores(
    actual: Any = None,
    baseline: Any = None,
    candidate: Any = None,
    *,
    data: Any = None,
    candidate_data: Any = None,
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    weight: Any = None,
    frequency: Any = None,
    by: Any = None,
    ignore: Any = None,
    missing: str = "unanswered",
    case: str | None = None,
    **file_options: Unpack[FileOptions],
) -> ScoreComparison:
    """Compare two models' scores for the same rows. The keywords are `compare`'s.

    >>> compare_scores([0, 1, 1], [0.5, 0.4, 0.9], [0.1, 0.4, 0.9]).difference("roc_auc").value
    0.5
    """
    columns = {"actual": actual, "baseline_score": baseline, "candidate_score": candidate}
    extras = {"weight": weight, "frequency": frequency, "by": by}
    rows = fetch(columns, extras, data, {**file_options, "candidate_data": candidate_data})
    return _announced(count_scores(rows, Options.of(labels, positive, ignore, missing, case)))


def load(path: PathLike) -> Any:
    """The result that `save` or `--save` wrote.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     count([0, 1], [0, 1]).save(f"{folder}/run.json")
    ...     load(f"{folder}/run.json").accuracy
    1.0
    """
    return result_of(saved.load(path), fresh=False)


class Accumulator:
    """Counts batch by batch, with `count`'s keywords. The result equals one count of all the rows.

    >>> running = Accumulator(ignore=255)
    >>> running.update([0, 1, 255], [0, 0, 1])
    >>> running.update([1], [1])
    >>> running.result().matrix.tolist()
    [[1, 0], [1, 1]]
    """

    def __init__(
        self,
        *,
        labels: Iterable[Any] | None = None,
        positive: Any = None,
        ignore: Any = None,
        missing: str = "unanswered",
        case: str | None = None,
        weight: str | None = None,
        frequency: str | None = None,
        by: str | Sequence[str] | None = None,
    ) -> None:
        self._options = Options.of(labels, positive, ignore, missing, case)
        self._columns = {
            role: name for role, name in (("weight", weight), ("frequency", frequency), ("by", by)) if name is not None
        }
        self.reset()

    def reset(self) -> None:
        """Forget all batches, as between epochs."""
        self._batches = Batches(self._options)

    def update(
        self,
        actual: Any = None,
        predicted: Any = None,
        *,
        data: Any = None,
        weight: Any = None,
        frequency: Any = None,
        by: Any = None,
        **file_options: Unpack[FileOptions],
    ) -> None:
        """Add a batch, from any thread. One that raises an error leaves the earlier ones as they were."""
        plain = data is weight is frequency is by is None and not self._columns and not file_options
        if plain and self._batches.hold(actual, predicted):
            return
        given = {"weight": weight, "frequency": frequency, "by": by}
        extras = {role: self._columns.get(role) if value is None else value for role, value in given.items()}
        self._batches.add(fetch({"actual": actual, "predicted": predicted}, extras, data, file_options))

    def result(self) -> ConfusionMatrix:
        """The matrix of all batches so far."""
        return _announced(self._batches.table())


def define_metric(
    function: Callable[..., Any] | None = None,
    *,
    better: Literal["higher", "lower"] | None = "higher",
    range: tuple[float, float] = (float("-inf"), float("inf")),
    name: str | None = None,
    aliases: Sequence[str] = (),
    undefined: str = "its formula gives 0/0",
    scope: Literal["class", "table"] = "class",
) -> Any:
    """Register a formula over a `Tally`. It gets averages, intervals, sweeps and comparisons, as ours do.

    The formula is given arrays, so it must use NumPy's functions and no `if`. With `scope="table"` it gives one
    number for all classes, and adds across them with `t.total`.

    >>> @define_metric(better="higher", range=(0, 1))
    ... def threat_score(t):
    ...     return t.tp / (t.tp + t.fp + t.fn)
    >>> from_counts(tp=6, fn=1, fp=1, tn=9).metric("threat_score")
    0.75
    """

    def register(formula: Formula) -> Formula:
        if not (name or formula.__name__).isidentifier():
            raise ConfmatError("A metric's name must be one word. Pass it as name=.")
        traits = {"better": better, "range": range, "name": name, "aliases": aliases, "undefined": undefined}
        additive = one_of("scope", scope, ("class", "table")) == "class"
        return registry.metric(scope=scope, family="user", additive=additive, **traits)(formula)  # type: ignore[arg-type]

    return register(function) if function else register
