"""The metrics of the whole table and of each class, as blocks."""

from collections.abc import Mapping, Sequence

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Proportion
from confmat.render import columns
from confmat.render.blocks import Card, Column, Dots, KeyFigure, Table
from confmat.render.numbers import fraction_text, level
from confmat.render.room import Room
from confmat.render.wording import first_sentence, label_text, metric_title
from confmat.results.common.metric_words import as_title, bounds_in_words, value_in_words, with_other_name
from confmat.results.common.summary import Summary
from confmat.stats.interval import Interval, Intervals

_ON_AVERAGES = {
    "macro": "Each class counts equally.",
    "weighted": "Each class counts by its size.",
    "micro": "Over all decisions.",
    "samples": "Averaged over rows.",
}


def metric_table(summary: Summary, room: Room) -> Table:
    names = summary.shown_names
    found = list(map(summary.estimate, names))
    shown = [Column("metric", names, metric_title, left=True), columns.figures("value", (each.value for each in found))]
    if room.fractions and any(fractions := [of_rows(summary.fraction(name)) for name in names]):
        shown.insert(1, Column("n/N", fractions, fraction_text))
    if summary.design.has_intervals:
        shown.append(columns.bounds(summary.settings.confidence, found))
    if summary.settings.methods:
        shown.append(columns.texts("method", (each.method for each in found)))
    return Table(shown, may_fold=len(found) > 6 and summary.grid.size > 2)


def of_rows(fraction: Proportion | None, place: int | tuple[()] = ()) -> tuple[float, float] | None:
    """n and N, where both are numbers of rows, as F1's are not."""
    if fraction is None or fraction.odds != 1:
        return None
    return float(np.asarray(fraction.part)[place]), float(np.asarray(fraction.whole)[place])


def card(summary: Summary, name: str) -> Card:
    """With the metric's meaning."""
    query = summary.query(name)
    sentences = [first_sentence(query.metric.meaning).replace("`", "") + "."]
    if query.average:
        sentences.append(_ON_AVERAGES[query.average])
    return Card(with_other_name(name), summary.estimate(name), " ".join(sentences))


def key_figure(name: str, found: Interval, meaning: str = "") -> KeyFigure:
    """Under its `meaning` in plain words, if it is given one."""
    details = [with_other_name(name) if meaning else "", bounds_in_words(name, found)]
    return KeyFigure(
        value_in_words(name, found.value), meaning or as_title(name), "\n".join(filter(None, details)), found.method
    )


def axis_title(summary: Summary, what: str = "Value") -> str:
    return f"{what}, with {level(summary.settings.confidence)} interval" if summary.design.has_intervals else what


def metric_dots(summary: Summary) -> Dots:
    """Unbounded metrics would squeeze the others, so they are shown only if asked for."""
    names = [name for name in summary.shown_names if summary.query(name).metric.bounded or summary.settings.metrics]
    series = {"": list(map(summary.estimate, names))}
    return Dots(
        f"Metrics, n = {summary.grid.n:,}{summary.in_clusters}",
        axis_title(summary),
        list(map(label_text, names)),
        series,
    )


def class_dots(summary: Summary, metrics: Mapping[str, Intervals], worst_first: Array, room: Room) -> Dots:
    places, size = worst_first[: room.classes].tolist(), summary.grid.size
    nouns = {"tag": "tags", "class": "classes"}[summary.noun]
    title = f"{nouns.capitalize()}, the worst first"
    if size > room.classes:
        title = f"The worst {len(places)} of {size:,} {nouns}"
    names = summary.class_names_at(places, room)
    series = {name: list(map(found.at, places)) for name, found in metrics.items()}
    return Dots(title, axis_title(summary), names, series)


def class_columns(
    summary: Summary, metrics: Mapping[str, Intervals], places: Sequence[int], room: Room
) -> list[Column]:
    shown = []
    for name, found in metrics.items():
        column = columns.intervals(summary.metric_title(name, room), map(found.at, places))
        if room.fractions and (fractions := summary.class_fractions(name)):
            column = columns.with_fractions(column, (of_rows(fractions, place) for place in places))
        shown.append(column)
    return shown
