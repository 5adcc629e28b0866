"""Whether the groups differ, in words. All the gaps that are tested share one chance of a false alarm."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from confmat.errors import plural
from confmat.queries import building
from confmat.render.numbers import figure
from confmat.render.wording import and_joined, quoted
from confmat.results.common.label_numbers import LabelNumbers
from confmat.stats.differences.gaps import class_gaps, widest_gap
from confmat.stats.query import Query

_MOST_CLASSES = 3  # that are named


def gap_findings(summary: LabelNumbers) -> list[str]:
    groups = summary.evaluation.groups
    names = [name for name, gap in summary.gaps.items() if gap.interval.low <= gap.interval.high]  # NaN fails
    if not names:
        return []
    # With two classes, the usual metrics hold each one's recall already.
    tests_classes = not summary.is_binary and not summary.settings.metrics
    tested = [*names, f"any {summary.noun}'s recall"] if tests_classes else names
    confidence = 1 - (1 - summary.settings.confidence) / len(tested)

    def sentence(what: str, query: Query, pair: tuple[Any, Any]) -> str:
        higher, lower = (f"{figure(groups[key].value(query))} in {quoted(key)}" for key in pair)
        return f"Groups differ in {what}: it is {higher} and {lower}."

    def of_metrics() -> Iterator[str]:
        for name in names:
            query = summary.query(name)
            if summary.gaps[name].clearest and (pair := widest_gap(query, groups, confidence).clearest):
                yield sentence(name, query, pair)

    def of_classes() -> Iterator[str]:
        recall = building.of_labels(summary.grid, "recall", each=True)
        clear = class_gaps(recall, groups, confidence)
        for place, higher, lower in clear[:_MOST_CLASSES]:
            what = f"the recall of {quoted(summary.classes.labels[place])}"
            yield sentence(what, replace(recall, place=place), (higher, lower))
        if len(clear) > _MOST_CLASSES:
            yield f"They differ in the recall of {plural(len(clear) - _MOST_CLASSES, 'other ' + summary.noun)} too."

    if found := [*of_metrics(), *(of_classes() if tests_classes else ())]:
        return found
    several = ", given how many were tested" if len(tested) > 1 else ""
    return [f"No gap between groups in {and_joined(tested, 'or')} is larger than chance could explain{several}."]
