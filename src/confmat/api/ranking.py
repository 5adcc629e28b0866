"""Any number of models in order."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from confmat.api.announcing import announced
from confmat.errors import ConfmatError, check_keywords
from confmat.inputs.columns import ScoresNotLabelsError
from confmat.inputs.models import Models
from confmat.inputs.options import Options
from confmat.labels.identity import canonical
from confmat.messages import option
from confmat.queries.building import reads_scores
from confmat.queries.parsing import parse
from confmat.queries.settings import summary_options
from confmat.results.common.standings import check_direction
from confmat.results.leaderboard import Leaderboard
from confmat.tables.table import Table
from confmat.typing import (
    Case,
    Column,
    Data,
    Extract,
    FileOptions,
    Ignored,
    LabelLike,
    MetricName,
    MissingPolicy,
    RankingOptions,
    SupportsItems,
)


def rank(
    actual: Column | None = None,
    predicted: SupportsItems[object, Column] | Column | None = None,
    *,
    score: SupportsItems[object, Column] | Column | None = None,
    metric: MetricName | None = None,
    data: Data | None = None,
    model: Column | None = None,
    id: Column | None = None,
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
    **options: Unpack[RankingOptions],
) -> Leaderboard:
    """Order any number of models on the same rows, and find those that are not clearly worse than the best.

    Args:
        actual: The true labels. With `data`, the name of their column.
        predicted: A mapping from each model's name to its labels or its column, or a frame with a column for each.
            With `data`, it may be a list of columns or a pattern; with `model` or a file each, it is one column.
            They are taken as scores if `metric` needs scores, or if there is no `metric` and they are fractions.
        score: In place of `predicted`: each model's scores, one a row or one for each class.
        metric: What to order by. By default it is accuracy, F1 where positives are rare, or ROC AUC for scores.
        data: As for `count`; or a file for each model, as a list or as a mapping from the models' names.
        model: For a long table, with a row for each model and case: the column that names the model.
        id: The column that names the case, in a long table or in each model's file. A model that lacks an id
            leaves it unanswered.
        labels, positive, weight, frequency, by, cluster, ignore, missing, case, extract: As for `count`.
        options: The other keywords for files, and those of the metric, such as `beta`.

    Returns:
        A `Leaderboard`, which has the models' `order` and their `leaders`.

    >>> rank(list("aabb"), {"svm": list("abab"), "forest": list("aabb"), "net": list("aaab")}).order
    ['forest', 'net', 'svm']
    """
    of_metrics = [name for name in summary_options() if name not in ("metrics", "confidence", "method")]
    check_keywords(options, [*FileOptions.__annotations__, *of_metrics])
    given: dict[str, Any] = {name: value for name, value in {**options, "id": id}.items() if value is not None}
    keywords = {name: given.pop(name) for name in of_metrics if name in given}
    extras = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
    reading = Options.of(labels, positive, ignore, missing, case, extract)
    return ranked(models_of(actual, predicted, score, data, model, extras, given), reading, metric, keywords)


def models_of(
    actual: Any, predicted: Any, score: Any, data: Any, model: Any, extras: Mapping[str, Any], file_options: Any
) -> Models:
    if predicted is not None and score is not None:
        raise ConfmatError(f"Give {option('predicted')} for labels or {option('score')} for scores, not both.")
    return Models(actual, predicted if score is None else score, data, model, extras, file_options, score is not None)


def ranked(models: Models, options: Options, metric: MetricName | None, keywords: Mapping[str, Any]) -> Leaderboard:
    ranking = _ranking(metric, keywords)
    as_scores = models.are_scores or (models.have_class_columns if metric is None else reads_scores(parse(metric)[0]))
    if as_scores and options.extract:
        raise ConfmatError(f"{option('extract')} reads predicted labels, so it does not apply to scores.")
    try:
        table = models.count(options, as_scores)
    except ScoresNotLabelsError:
        if as_scores or metric is not None or options.extract:
            raise
        table = models.count(options, as_scores=True)
    return announced(_checked, Table(table.counts, replace(table.schema, ranking=ranking)))


def _checked(table: Table) -> Leaderboard:
    """A metric that does not fit the table is refused now, and not when the order is first asked for."""
    board = Leaderboard(table)
    if board.n:
        _ = board.order
    return board


def _ranking(metric: MetricName | None, keywords: Mapping[str, Any]) -> dict[str, Any]:
    if metric is None:
        if keywords:
            raise ConfmatError(f"{min(keywords)}= is for the metric that orders the models. Name that with metric=.")
        return {}
    found, keywords = parse(metric, keywords)
    check_direction(found)
    return {"metric": found.name, **{name: _plain(value) for name, value in keywords.items()}}


def _plain(value: Any) -> Any:
    """In a form that saves, and that two tables can be seen to agree on."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple) or np.ndim(value):
        return tuple(map(_plain, value if isinstance(value, list | tuple) else np.asarray(value).tolist()))
    return value if value is None or type(value) is float else canonical(value, "the metric's keyword")
