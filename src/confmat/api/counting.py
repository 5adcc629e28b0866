"""One model's labels or tags, from rows or from counts."""

from collections.abc import Iterable, Sequence
from typing import Literal, SupportsInt, Unpack

from confmat.api.announcing import announced
from confmat.inputs.labelled import count_labels, refuse_id_columns
from confmat.inputs.matrices import table_of_matrix
from confmat.inputs.options import Options
from confmat.inputs.sources import fetch
from confmat.inputs.tagged import count_tags
from confmat.results.matrix import ConfusionMatrix
from confmat.results.multilabel import MultilabelMatrix
from confmat.typing import Case, Column, Data, Extract, FileOptions, Ignored, LabelLike, MissingPolicy, Values


def count(
    actual: Column | None = None,
    predicted: Column | None = None,
    *,
    data: Data | None = None,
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
) -> ConfusionMatrix:
    """Count actual against predicted labels.

    Args:
        actual: The true labels, as a list, array, column or tensor. With `data`, the name of their column, which
            is found by its usual names if it is left out.
        predicted: The model's labels, in the same way.
        data: A frame, an engine's frame, a dict of columns, or files.
        labels: The classes, in order. A prediction outside them is unanswered.
        positive: The positive class, where it does not follow from 0/1, no/yes and the like.
        weight: Each row's importance.
        frequency: How many rows each row stands for. In `data` with a row for each cell of the matrix, a column
            such as `count` is found unasked; False counts each row once.
        by: A column, or several, whose values make groups.
        cluster: A column, or several, of ids for rows that belong together, such as one patient's. Intervals and
            tests then take the clusters as independent, and not the rows. For arrays with several axes, such as
            masks, give an id for each item along the first axis.
        ignore: A value, or several, to skip as an actual and to take as no answer.
        missing: "unanswered" counts rows with no answer against the model, "drop" leaves them out, and "error"
            refuses them.
        case: "fold" makes one class of spellings that differ in letter case; "keep" never does.
        extract: For answers in free text, with `labels`. True takes the one label that an answer names as whole
            words; none or several is unanswered. With a regular expression, only what it captures is read.
        file_options: `sheet`, `encoding`, `quotes`, `where`, and `truth` with `id` for actuals in a second file.
            With `header=False`, columns go by their numbers, from 1.

    Returns:
        The matrix, from which metrics, intervals, plots and reports follow.

    >>> cm = count(["ham", "spam", "spam"], ["ham", "spam", "ham"], positive="spam")
    >>> cm.recall, cm.precision
    (0.5, 1.0)
    """
    options = Options.of(labels, positive, ignore, missing, case, extract)
    columns = {"actual": actual, "predicted": predicted}
    extras = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
    rows = fetch(columns, extras, data, file_options, trial=None if options.labels else refuse_id_columns)
    return announced(ConfusionMatrix, count_labels(rows, options))


def count_multilabel(
    actual: Column | None = None,
    predicted: Column | None = None,
    *,
    data: Data | None = None,
    labels: Iterable[LabelLike] | None = None,
    weight: Column | None = None,
    frequency: Column | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    ignore: Ignored | None = None,
    missing: MissingPolicy = "unanswered",
    case: Case | None = None,
    tag_separator: str | None = None,
    **file_options: Unpack[FileOptions],
) -> MultilabelMatrix:
    """Count several tags a row.

    Args:
        actual: A 0/1 matrix (dense or sparse), a frame of 0/1 columns, a collection of tags for each row, or text
            with joined tags. With `data`, a list of names or a pattern such as "true_*" picks 0/1 columns.
        predicted: The model's tags, in the same way.
        tag_separator: What joins the tags in text, if it is not `|`, `;` or a comma.
        data, labels, weight, frequency, by, cluster, ignore, missing, case, file_options: As for `count`.

    Returns:
        Each tag's 2 x 2 matrix, and the averages over tags and over rows.

    >>> count_multilabel([[1, 0], [1, 1]], [[1, 0], [0, 1]]).metric("hamming_loss")
    0.25
    """
    columns = {"actual": actual, "predicted": predicted}
    extras = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
    rows = fetch(columns, extras, data, file_options, tags=True)
    return announced(MultilabelMatrix, count_tags(rows, Options.of(labels, None, ignore, missing, case), tag_separator))


def from_counts(
    *, tp: SupportsInt, fn: SupportsInt, fp: SupportsInt, tn: SupportsInt, labels: Sequence[LabelLike] = (0, 1)
) -> ConfusionMatrix:
    """A 2 x 2 matrix from its four counts. `labels` names the negative class and then the positive.

    >>> from_counts(tp=45, fn=5, fp=12, tn=138).specificity
    0.92
    """
    return from_matrix([[tn, fp], [fn, tp]], labels=labels, positive=labels[-1])


def from_matrix(
    counts: Values,
    labels: Iterable[LabelLike] | None = None,
    positive: LabelLike | None = None,
    rows_are: Literal["actual", "predicted"] | None = None,
) -> ConfusionMatrix:
    """A matrix from a square array of counts, a pandas crosstab, or a dict of dicts as PyCM keeps.

    Labels default to 0 to K-1, with no positive class: clinicians put it first and scikit-learn last.
    Rows are the actual classes, unless a frame's axes are named otherwise, as by `crosstab(y_pred, y_true)`.
    For caret's tables, pass `rows_are="predicted"`.

    >>> round(from_matrix([[231, 27], [32, 54]], labels=["ill", "well"], positive="ill").recall, 4)
    0.8953
    """
    return announced(ConfusionMatrix, table_of_matrix(counts, Options.of(labels, positive), rows_are))
