"""The worst group, and whether groups differ. All the gaps that are tested share one chance of a false alarm."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from confmat.errors import plural
from confmat.queries import building
from confmat.render.numbers import signed_figure
from confmat.render.wording import and_joined, capitalized, first_few
from confmat.results.common.group_blocks import worst_groups
from confmat.results.common.label_numbers import LabelNumbers
from confmat.results.common.metric_words import in_words, value_in_words
from confmat.results.common.summary import Summary
from confmat.stats.differences.gaps import class_gaps, widest_gap
from confmat.stats.query import Query

_MOST_CLASSES = 3  # that are named


def worst_group_finding(summary: Summary, of_whom: str = "") -> list[str]:
    """By the first of the groups' metrics. Nothing, if all are alike in it."""
    name = summary.group_names[0]
    values = {key: group.value(name) for key, group in worst_groups(summary, None)[1]}
    defined = [value for value in values.values() if not math.isnan(value)]
    if len(set(defined)) < 2:
        return []

    def at(value: float) -> str:
        keys = [key for key, own in values.items() if own == value]
        details = [signed_figure(value) if summary.of_differences else value_in_words(name, value)]
        if len(keys) == 1 and summary.groups[keys[0]].is_small:
            details.append(f"on only {plural(summary.groups[keys[0]].grid.n, 'row')}")
        return f"{first_few(list(map(summary.quoted_group, keys)), 3)} ({', '.join(details)})"

    what = f"the change in {in_words(name)}" if summary.of_differences else in_words(name)
    worst, best = ("worst", "best") if summary.query(name).metric.better else ("lowest", "highest")
    return [f"{capitalized(what)}{of_whom} is {worst} in {at(defined[0])}, and {best} in {at(defined[-1])}."]


def gap_findings(summary: LabelNumbers) -> list[str]:
    groups = summary.evaluation.groups
    names = [name for name, gap in summary.gaps.items() if gap.interval.low <= gap.interval.high]  # NaN fails
    if not names:
        return []
    # With two classes, the usual metrics hold each one's recall already.
    tests_classes = not summary.is_binary and not summary.settings.metrics
    tested = list(map(in_words, names))
    if tests_classes:
        tested.append(f"any {summary.noun}'s recall")
    confidence = 1 - (1 - summary.settings.confidence) / len(tested)

    def sentence(what: str, query: Query, pair: tuple[Any, Any]) -> str:
        values = [value_in_words(query.metric.name, groups[key].value(query)) for key in pair]
        higher, lower = (f"{value} in {summary.quoted_group(key)}" for value, key in zip(values, pair))
        return f"Groups differ in {what}: it is {higher} and {lower}."

    def of_metrics() -> Iterator[str]:
        for name in names:
            query = summary.query(name)
            if summary.gaps[name].clearest and (pair := widest_gap(query, groups, confidence).clearest):
                yield sentence(in_words(name), query, pair)

    def of_classes() -> Iterator[str]:
        recall = building.of_labels(summary.grid, "recall", each=True)
        clear = class_gaps(recall, groups, confidence)
        for place, higher, lower in clear[:_MOST_CLASSES]:
            what = f"the recall of {summary.class_words.noun(place)}"
            yield sentence(what, replace(recall, place=place), (higher, lower))
        if len(clear) > _MOST_CLASSES:
            yield f"They differ in the recall of {plural(len(clear) - _MOST_CLASSES, 'other ' + summary.noun)} too."

    if found := [*of_metrics(), *(of_classes() if tests_classes else ())]:
        return found
    several = ", given how many were tested" if len(tested) > 1 else ""
    return [f"No gap between groups in {and_joined(tested, 'or')} is larger than chance could explain{several}."]
