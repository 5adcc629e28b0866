"""The report's threshold slider, and the cards that follow it."""

import math
from collections.abc import Iterable
from functools import cached_property
from string import Formatter
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import Array, quietly
from confmat.render import colours
from confmat.render.blocks import Slider, SliderCard
from confmat.render.html.charts import threshold_texts
from confmat.render.html.methods import method_name
from confmat.render.html.pool import Pool
from confmat.render.html.shades import key_of, shades_of
from confmat.render.numbers import bounds_text, count_text, figure, level, percent, threshold_text
from confmat.render.wording import CELL_WORDS, capitalized

_ROWS = (("tn", "fp"), ("fn", "tp"))


class Live(NamedTuple):
    """A text that changes with the slider: its list in the pool, and what it is at the start."""

    place: int
    text: str


class SliderView:
    def __init__(self, block: Slider, pool: Pool) -> None:
        self._block, self._pool = block, pool

    def _live(self, texts: Iterable[str]) -> Live:
        listed = list(texts)
        return Live(self._pool.add(listed), listed[self._block.start])

    def _counts(self, counts: Array) -> Live:
        return self._live(map(count_text, counts.tolist()))

    @cached_property
    def content(self) -> dict[str, Any]:
        block = self._block
        texts = threshold_texts(block.thresholds, block.next_lower)
        if block.start:
            texts[block.start] = threshold_text(block.start_threshold, block.next_lower[block.start])
        readings = [
            {
                "title": title,
                "text": self._live(own),
                "style": None if is_alarming is None else self._live(np.where(is_alarming, "worse", "").tolist()),
            }
            for title, own, is_alarming in block.readings
        ]
        data = {
            "start": block.start,
            "texts": self._pool.add(texts),
            # Between these, any typed number flags the same rows as the stop does.
            "highest": self._pool.add(map(_json_text, block.thresholds.tolist())),
            "below": self._pool.add(map(_json_text, block.next_lower.tolist())),
        }
        return {
            "data": data,
            "stops": len(texts),
            "threshold": texts[block.start],
            "positive": block.positive,
            "start_title": block.start_title,
            "names": block.names,
            "readings": readings,
            **self._matrix(),
        }

    def _matrix(self) -> dict[str, Any]:
        counts = np.array([[self._block.cells[cell] for cell in row] for row in _ROWS])  # [actual, predicted, stop]
        rows, columns = counts.sum(1), counts.sum(0)
        with quietly():
            shares = np.nan_to_num(counts / rows[:, None])
        colouring = colours.of_shares(shares, np.broadcast_to(np.eye(2, dtype=bool)[..., None], shares.shape), 2)
        cells = [
            [
                {
                    "name": cell,
                    "title": capitalized(CELL_WORDS[cell]),
                    "count": self._counts(count),
                    "style": self._live(f"s{shade}" for shade in shades.tolist()),
                }
                for cell, count, shades in zip(*row)
            ]
            for row in zip(_ROWS, counts, shades_of(colouring))
        ]
        return {
            "cells": cells,
            "row_totals": list(map(self._counts, rows)),
            "column_totals": list(map(self._counts, columns)),
            "total": count_text(rows[:, 0].sum()),
            "key": key_of(colouring, ("Right", "Wrong"), lambda share: percent(share, 0)),
        }

    def card(self, card: SliderCard, confidence: float) -> dict[str, Any]:
        found, pieces = card.intervals, list[str | Live]()
        for words, gap, _, _ in Formatter().parse(card.explanation):
            pieces.append(words)
            if gap:
                filling = card.fillings[gap]
                pieces.append(filling if isinstance(filling, str) else self._counts(filling))
        return {
            "title": card.title,
            "value": self._live(map(figure, found.value.tolist())),
            "bounds": self._live(bounds_text(found.at(stop)) for stop in range(len(found.value))),
            "method": "" if found.method == "none" else f"{level(confidence)} interval, {method_name(found.method)}",
            "pieces": pieces,
        }


def _json_text(number: float) -> float | str:
    """JSON has no infinity, but the script can read this."""
    return number if math.isfinite(number) else ("Infinity" if number > 0 else "-Infinity")
