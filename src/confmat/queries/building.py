"""A metric's name and keywords as a query, checked against the table that it is for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from confmat.errors import ConfmatError, check_share, listing, one_of, shown
from confmat.formulas.registry import Metric, find_metric
from confmat.labels.classes import Classes
from confmat.messages import either, option
from confmat.queries.costs import cost_function, prices_one_class
from confmat.queries.parsing import AVERAGES, parse
from confmat.stats.query import Query
from confmat.tables.grid import Grid
from confmat.tables.weights import needs_amounts
from confmat.typing import MetricName

COMMON_KEYWORDS = ("label", "average", "prevalence", "undefined")


def reads_scores(metric: Metric) -> bool:
    return metric.scope in ("ranking", "forecast")


def needs_a_class(metric: Metric, grid: Grid) -> bool:
    """Whether the bare name is of one class. Tags have no whole table, so a metric of one is of each tag's own."""
    tagged = grid.counts.tags is not None
    return _is_of_one_class(_meant(metric, of_rows_of_tags=tagged), tagged)


def _is_of_one_class(metric: Metric, tagged: bool) -> bool:
    return metric.scope == "class" or (tagged and metric.scope == "table")


def of_labels(grid: Grid, name: MetricName, keywords: Mapping[str, Any] = {}, each: bool = False) -> Query:
    """For a table of labels or tags. With `each`, the query is for every class in turn, so it need not name one."""
    metric, given = parse(name, keywords)
    if grid.schema.point:
        given = _with_kept_terms(metric, given, grid.schema.point)
    query = _query(metric, given, grid.classes, grid.counts.tags is not None, each)
    if reads_scores(query.metric):
        raise ConfmatError(
            f"{query.metric.name} needs scores, not predicted labels.",
            f"Use {either('confmat.sweep(actual, score)', 'confmat sweep FILE --score COL')}.",
        )
    return query


def _with_kept_terms(metric: Metric, given: dict[str, Any], point: Mapping[str, Any]) -> dict[str, Any]:
    """The matrix at a point has the costs and the beta that the point was chosen by, unless others are given."""
    kept = {key: point[key] for key in metric.parameters if key in point and key not in given}
    if needs_amounts(kept.get("cost")):
        advice = either("The total is .cost.", "The summary gives the total.")
        raise ConfmatError(
            f"{metric.name} takes a number for each cost, but these costs are the rows' amounts.", advice
        )
    return {**kept, **given}


def along_sweep(grid: Grid, name: MetricName, keywords: Mapping[str, Any] = {}) -> Query:
    """For the matrix at each threshold."""
    query = _query(*parse(name, keywords), grid.classes.against_rest)
    if reads_scores(query.metric):
        raise ConfmatError(f"{query.metric.name} is of all thresholds at once, so no threshold changes it.")
    return query


def of_scores(grid: Grid, name: MetricName, keywords: Mapping[str, Any] = {}) -> Query:
    metric, given = parse(name, keywords)
    per_label, tagged = bool(grid.scores.labels), grid.counts.tags is not None
    if not reads_scores(metric):
        raise _needs_labels(metric, has_top_class=per_label and not tagged)
    one_vs_one = one_of("multi_class", given.pop("multi_class", "ovr"), ("ovr", "ovo")) == "ovo"
    query = _query(metric, given, grid.classes)
    if not per_label and (query.average or query.place not in (None, grid.classes.positive)):
        raise ConfmatError(
            "Another class or an average needs a column of scores for each class; these are the positive class's."
        )
    if query.prevalence is not None:
        advice = either("Use .at(threshold).metric(...).", "")
        raise ConfmatError("A prevalence applies to the matrix at a threshold.", advice)
    if one_vs_one and (not per_label or tagged or query.average == "micro" or query.place is not None):
        raise ConfmatError('multi_class="ovo" is a macro or a weighted average, and needs a column for each class.')
    if grid.scores.bins and (metric.scope == "forecast" or metric.better == "lower"):
        raise needs_exact_scores(metric.name)
    must_average = per_label and query.place is None and (metric.scope == "ranking" or tagged)
    return replace(query, average=query.average or ("macro" if must_average else None), one_vs_one=one_vs_one)


def needs_exact_scores(subject: str) -> ConfmatError:
    return ConfmatError(f"{subject} needs the exact scores, not bins of them.", f"Leave {option('bins')} out.")


def _needs_labels(metric: Metric, has_top_class: bool) -> ConfmatError:
    member, flag = ("top_class", "") if has_top_class else ("at(threshold)", " --threshold NUMBER")
    advice = either(f'Ask .{member}.metric("{metric.name}").', f"Use confmat eval FILE --score COL{flag}.")
    return ConfmatError(f"{metric.name} needs predicted labels.", advice)


def _query(metric: Metric, given: dict[str, Any], classes: Classes, tagged: bool = False, each: bool = False) -> Query:
    label, average, prevalence, undefined = (given.pop(keyword, None) for keyword in COMMON_KEYWORDS)
    _check_common_keywords(label, average, undefined, tagged)
    is_unqualified = label is None and not average and not each
    metric = _meant(metric, of_rows_of_tags=tagged and is_unqualified)
    if unknown := [name for name in given if name not in metric.parameters]:
        takes = listing((*metric.parameters, *COMMON_KEYWORDS), 9)
        raise ConfmatError(f"{metric.name} has no keyword {shown(unknown[0])}. It takes {takes}.")

    place = None if label is None else classes.find(label)
    of_two_by_two = prevalence is not None or prices_one_class(given.get("cost"))
    if is_unqualified and (_is_of_one_class(metric, tagged) or of_two_by_two):
        place = _positive(metric, classes, tagged)
    if "cost" in given:
        is_of_whole_table = is_unqualified and place is None
        given["cost"] = cost_function(given["cost"], classes if is_of_whole_table else None)
    if prevalence is not None:
        check_share("prevalence", prevalence)
    return Query(metric, place, average, given, prevalence, undefined)


def _check_common_keywords(label: object, average: object, undefined: object, tagged: bool) -> None:
    one_of("average", average, (None, *AVERAGES))
    if label is not None and average:
        raise ConfmatError(f"Give {option('label')} for one class or {option('average')} for all, not both.")
    if undefined is not None and not isinstance(undefined, int | float):
        raise ConfmatError(f"undefined must be a number, but is {shown(undefined)}.")
    if average == "samples" and not tagged:
        raise ConfmatError("The samples average is for several tags a row. Use macro, micro or weighted.")


def _meant(metric: Metric, of_rows_of_tags: bool) -> Metric:
    """Some names mean one metric of whole rows of tags, and another elsewhere: accuracy is then subset accuracy."""
    other_scope = "table" if of_rows_of_tags else "row"
    return find_metric(metric.twin) if metric.twin and metric.scope == other_scope else metric


def _positive(metric: Metric, classes: Classes, tagged: bool) -> int:
    if classes.positive is not None:
        return classes.positive
    example = classes.labels[-1] if classes.labels else 1
    spelled = f"{metric.name}[{classes.names[-1] if classes.labels else 1}]"
    raise ConfmatError(
        f"{metric.name} is of one class, and no class here is the positive one ({listing(classes.labels)}).",
        "" if tagged else f"Name it with {option('positive', example)}{either(' when counting', '')}.",
        f"Ask for one class as {spelled}, or for all as macro_{metric.name}.",
        either(f'As keywords, these are label={shown(example)} and average="macro".', ""),
    )
