"""The metrics of the whole table and of each class, as tidy rows, flat scalars and JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.formulas.tally import Proportion
from confmat.queries.parsing import parse
from confmat.render.numbers import json_interval, json_number
from confmat.render.scalars import Path
from confmat.results.common.summary import Summary
from confmat.stats.interval import Intervals


def denominators(summary: Summary, fraction: Proportion | None) -> Array:
    """What a share is of. Any other metric is of all the rows."""
    if fraction is None:
        return np.array(summary.grid.n)
    whole = np.asarray(fraction.whole + (fraction.odds - 1) * fraction.part)
    return whole if summary.is_weighted or (whole % 1).any() else whole.astype(np.int64)


def tidy_row(summary: Summary, name: str) -> dict[str, Any]:
    query = summary.query(name)
    parameters = ", ".join(f"{key}={value}" for key, value in parse(name)[1].items() if key not in ("label", "average"))
    return {
        "label": None if query.place is None else summary.classes.labels[query.place],
        "average": query.average,
        "metric": f"{query.metric.name}({parameters})" if parameters else query.metric.name,
        "n": denominators(summary, summary.fraction(name)).item(),
        **vars(summary.estimate(name)),
    }


def tidy_rows(summary: Summary, names: Iterable[str], metrics: Mapping[str, Intervals]) -> Iterator[dict[str, Any]]:
    """The headline metrics, and then those of each class, the positive one first. One that is both comes once."""
    headline = [tidy_row(summary, name) for name in names]
    yield from headline
    labels, positive = summary.classes.labels, summary.classes.positive
    in_order = sorted(range(len(labels)), key=lambda place: place != positive)
    for metric, found in metrics.items():
        given = {row["label"] for row in headline if row["metric"] == metric}
        places = [place for place in in_order if labels[place] not in given]
        sizes = np.broadcast_to(denominators(summary, summary.class_fractions(metric)), len(labels))
        numbers = {"value": found.value, "low": found.low, "high": found.high, "n": sizes}
        rows = {name: column[places].tolist() for name, column in numbers.items()}
        yield {"label": [labels[place] for place in places], "metric": metric, "method": found.method, **rows}


def scalars(summary: Summary, names: Iterable[str], of_classes: Mapping[str, Array]) -> Iterator[tuple[Path, float]]:
    """A class's value lies under its metric's name, and the positive class's has that name itself.

    MLflow may keep each name as a file, so no name is both a value's and a folder's.
    """
    spelled = {name: name.partition("[")[0] for name in names}
    folders = {*of_classes, *(metric for name, metric in spelled.items() if name != metric)}
    for name, metric in spelled.items():
        place, value = summary.query(name).place, summary.value(name)
        if metric not in folders:
            yield (metric,), value
        elif place is None:
            yield (f"overall_{metric}",), value
        else:
            yield (metric, summary.classes.names[place]), value
    for metric, values in of_classes.items():
        yield from (((metric, name), value) for name, value in zip(summary.classes.names, values.tolist()))


def json_metrics(summary: Summary, names: Iterable[str]) -> dict[str, Any]:
    return {name: json_interval(summary.estimate(name)) for name in names}


def json_classes(labels: list[Any], counts: Mapping[str, Array], metrics: Mapping[str, Intervals]) -> list[Any]:
    def column(found: Intervals) -> list[dict[str, Any]]:
        ends = zip(*(map(json_number, end.tolist()) for end in (found.value, found.low, found.high)))
        return [{"value": value, "low": low, "high": high, "method": found.method} for value, low, high in ends]

    rows = zip(labels, zip(*(array.tolist() for array in counts.values())), *map(column, metrics.values()))
    return [
        {"label": label, **dict(zip(counts, row)), "metrics": dict(zip(metrics, found))} for label, row, *found in rows
    ]
