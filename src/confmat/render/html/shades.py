"""The colours of cells, as the steps that the page's style sheet has, and the key to them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.render.colours import Colouring

_STEPS = 9


def shades_of(colouring: Colouring) -> Array:
    """From 1 to 9 for what is right or better, from -1 to -9 for what is wrong or worse, and 0 for nothing."""
    steps: Array = np.ceil(_STEPS * colouring.strengths).clip(0, _STEPS).astype(int)
    return np.where(colouring.is_good, steps, -steps)


def key_of(colouring: Colouring, titles: tuple[str, str], text_of: Callable[[float], str]) -> list[dict[str, Any]]:
    """For each hue that has a title, the size that gets its full colour."""
    hues = zip(titles, ("right", "wrong"), (colouring.good, colouring.bad))
    return [{"title": title, "hue": hue, "top": text_of(float(scale.top))} for title, hue, scale in hues if title]
