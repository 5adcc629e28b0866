"""The report's charts, and the stops of its threshold slider."""

import math
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.render.blocks import Curves, Dots, Line, Slider
from confmat.render.html.matrices import part_texts
from confmat.render.numbers import bounds_text, count_text, figure, interval_text, percent, threshold_text
from confmat.render.wording import label_text, quoted

_LENGTH = 300  # of an edge of a chart's square, in its own units
_TICKS = (0, 0.25, 0.5, 0.75, 1)
_SHARES = (0, 1)


def _across(values: Array, span: tuple[float, float] = _SHARES) -> list[float]:
    shares = np.nan_to_num((values - span[0]) / (span[1] - span[0])).clip(0, 1)
    places: list[float] = (_LENGTH * shares).round(1).tolist()
    return places


def _up(shares: Array) -> list[float]:
    return _across(1 - np.nan_to_num(shares))


def chart(curves: Curves, slider: Slider | None) -> dict[str, Any]:
    low, high = span = curves.span or _SHARES
    lines, dots, mark = list(curves.lines), [], None
    if observed := curves.observed:
        lines.append(Line(observed.name, observed.x, observed.y.value))
        dots = list(zip(_across(observed.x), _up(observed.y.value), _up(observed.y.low), _up(observed.y.high)))
    if slider and curves.key in slider.marks:
        mark = "line" if slider.marks[curves.key][1] is None else "point"

    def points(line: Line) -> str:
        kept = ~np.isnan(line.x + line.y)
        return " ".join(f"{x:g},{y:g}" for x, y in zip(_across(line.x[kept], span), _up(line.y[kept])))

    return {
        "key": curves.key,
        "title": curves.title,
        "across": curves.across,
        "up": curves.up,
        "lines": [{"name": line.name, "points": points(line)} for line in lines],
        "dots": dots,
        "mark": mark,
        "guide": curves.guide and _up(np.array(curves.guide.heights)),
        "ticks": [(_LENGTH * share, f"{low + share * (high - low):.3g}", f"{1 - share:g}") for share in _TICKS],
    }


def dots(block: Dots) -> dict[str, Any]:
    """For one series. Each place is a percentage of the width."""
    (series,) = block.series.values()
    ends = np.array([(found.value, found.low, found.high) for found in series])
    finite = ends[np.isfinite(ends)]
    low, high = (finite.min(), finite.max()) if len(finite) else _SHARES
    places = ((ends - low) / (high - low or 1)).clip(0, 1) * 100
    rows = [
        {
            "name": name,
            "text": interval_text(found),
            "verdict": verdict,
            "places": [None if math.isnan(x) else x for x in at],
        }
        for name, found, verdict, at in zip(block.names, series, block.verdicts, places.round(1).tolist())
    ]
    key = {verdict: words for verdict, words in block.key.items() if verdict in block.verdicts}
    return {"title": block.title, "rows": rows, "key": key, "ends": [figure(low), figure(high)]}


def slider(block: Slider) -> dict[str, Any]:
    metrics = {
        name: [
            [figure(found.value[stop]), bounds_text(found.at(stop)), *texts]
            for stop, texts in enumerate(part_texts(parts))
        ]
        for name, (found, parts) in block.metrics.items()
    }
    marks = {
        key: _across(x, block.span) if y is None else list(zip(_across(x), _up(y)))
        for key, (x, y) in block.marks.items()
    }
    return {
        "start": block.start,
        "thresholds": list(map(threshold_text, block.thresholds.tolist(), block.next_lower.tolist())),
        "label": quoted(block.labels[1]),
        "names": [label_text(label, 40) for label in block.labels],
        "cells": {cell: list(map(count_text, counts.tolist())) for cell, counts in block.cells.items()},
        "flagged": list(map(percent, block.flagged.tolist())),
        "metrics": metrics,
        "marks": marks,
    }
