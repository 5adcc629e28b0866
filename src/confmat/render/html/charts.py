"""The report's charts. The script draws them from the same texts that it shows where the reader points."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.render.blocks import Curves, Dots, Line, Observed
from confmat.render.html.methods import method_name
from confmat.render.html.pool import Pool
from confmat.render.numbers import bounds_text, count_text, figure, interval_text, level, round_values, threshold_text
from confmat.render.wording import capitalized

_SHARES = (0.0, 1.0)
_MOST_TICKS = 6
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def threshold_texts(thresholds: Array, next_lower: Array) -> list[str]:
    """The first threshold flags nothing, and has no text."""
    return ["", *map(threshold_text, thresholds[1:].tolist(), next_lower[1:].tolist())]


def _ticks(span: tuple[float, float]) -> list[tuple[float, str]]:
    """Each value with its text, which has no exponent."""
    values = round_values(*span, _MOST_TICKS)
    unit, suffix = next(
        (each for each in _SUFFIXES if len(values) > 1 and values[1] - values[0] >= each[0] / 10), (1, "")
    )
    texts = [np.format_float_positional(value / unit, 12, fractional=False, trim="-") for value in values]
    texts = [f"{int(text):,}" if "." not in text else text for text in texts]
    if max(map(len, texts), default=0) > 8:  # five would overlap
        values, texts = values[::2], texts[::2]
    return [(value, text + suffix * bool(value)) for value, text in zip(values, texts)]


def chart(curves: Curves, confidence: float, pool: Pool) -> dict[str, Any]:
    spans = curves.span or _SHARES, curves.height_span or _SHARES
    lines = [_line(line, curves, pool) for line in curves.lines]
    if curves.observed:
        lines.append(_observed(curves.observed, confidence, pool))
    axes = [(title, span, tuple(_ticks(span))) for title, span in zip((curves.across, curves.up), spans)]
    found: dict[str, Any] = {"frame": pool.add([curves.title, *axes]), "lines": lines}
    if curves.span:
        found["by_threshold"] = True
    if (guide := curves.guide) and np.isfinite(guide.heights).all():
        found["guide"] = pool.add([capitalized(guide.name), *map(float, guide.heights)])
    if (mark := curves.mark) and not math.isnan(mark.x + (mark.y or 0)):
        found["mark"] = [capitalized(mark.name), mark.x, mark.y]
    return found


def _texts(values: Array, text_of: Callable[[float], str] = figure) -> Iterable[str]:
    return map(text_of, values.tolist())


def _line(line: Line, curves: Curves, pool: Pool) -> dict[str, Any]:
    thresholds = pool.add(threshold_texts(line.thresholds, line.next_lower))
    return {
        "name": capitalized(line.name) if curves.span else line.name,
        "x": thresholds if curves.span else pool.add(_texts(line.x)),
        "y": pool.add(_texts(line.y, count_text if curves.height_span else figure)),
        "at": thresholds,
        "steps": line.steps,
    }


def _observed(observed: Observed, confidence: float, pool: Pool) -> dict[str, Any]:
    found = observed.y
    method = "" if found.method == "none" else f", with {level(confidence)} interval ({method_name(found.method)})"
    return {
        "name": f"Observed{method}",
        "x": pool.add(_texts(observed.x)),
        "y": pool.add(_texts(found.value)),
        "bounds": pool.add(bounds_text(found.at(place)) for place in range(len(observed.x))),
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
            "value": figure(found.value),
            "text": interval_text(found),
            "verdict": verdict,
            "places": [None if math.isnan(x) else x for x in at],
        }
        for name, found, verdict, at in zip(block.names, series, block.verdicts, places.round(1).tolist())
    ]
    key = {verdict: capitalized(words) for verdict, words in block.key.items() if verdict in block.verdicts}
    return {"title": block.title, "rows": rows, "key": key, "ends": [figure(low), figure(high)]}
