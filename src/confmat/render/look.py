"""How a picture is to look: the options of `plot`, checked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from confmat.errors import ConfmatError, check_keywords, one_of, shown
from confmat.messages import either, option
from confmat.typing import ClassNames, Order

if TYPE_CHECKING:
    from matplotlib.colors import Colormap

_LARGEST_SIDE, _LARGEST_FONT = 100, 200  # inches and points
# scikit-learn's words serve too.
SHARES = {"actual": "actual", "true": "actual", "predicted": "predicted", "pred": "predicted", "all": "all"}


@dataclass(frozen=True)
class Look:
    """None leaves the choice to the picture."""

    title: str | None = None
    figsize: tuple[float, float] | None = None
    fontsize: float | None = None
    cmap: "str | Colormap | None" = None
    names: ClassNames | None = None
    top: int | None = None
    order: Order | None = None
    show: str | None = None
    normalize: str | None = None
    margins: bool | None = None
    colorbar: bool | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        check_keywords(options, OPTIONS)
        given = {name: value for name, value in options.items() if value is not None}
        if isinstance(normalize := given.get("normalize"), bool):
            given["normalize"] = "actual" if normalize else "none"
        elif normalize is not None:
            given["normalize"] = SHARES.get(one_of(option("normalize"), normalize, (*SHARES, "none")), "none")
        if "figsize" in given:
            given["figsize"] = _checked_size(given["figsize"])
        if "title" in given:
            given["title"] = str(given["title"])
        look = cls(**given)
        look._check()
        return look

    @property
    def given(self) -> list[str]:
        return [name for name in OPTIONS if getattr(self, name) is not None]

    def _check(self) -> None:
        one_of(option("show"), self.show, (None, "counts", "percent", "both"))
        for name in ("margins", "colorbar"):
            if getattr(self, name) not in (None, True, False):
                raise ConfmatError(f"{name} must be True or False, but is {shown(getattr(self, name))}.")
        if self.normalize == "none" and self.show in ("percent", "both"):
            raise ConfmatError(
                f"{option('normalize', 'none')} leaves no shares for {option('show', self.show)}. Leave one out."
            )
        if self.fontsize is not None and not _is_between(self.fontsize, 1, _LARGEST_FONT):
            raise ConfmatError(
                f"{option('fontsize')} is in points, from 1 to {_LARGEST_FONT}, but is {shown(self.fontsize)}."
            )
        if self.top is not None and (not isinstance(self.top, int) or self.top < 2):
            raise ConfmatError(f"top must be a number of classes from 2 up, but is {shown(self.top)}.")
        if self.top is not None and self.order is not None and not isinstance(self.order, str):
            raise ConfmatError("A list as order= picks the classes already. Leave top= out.")


OPTIONS = tuple(field.name for field in fields(Look))


def _is_between(value: object, lowest: float, highest: float) -> bool:
    return isinstance(value, Real) and math.isfinite(value) and lowest <= float(value) <= highest


def _checked_size(given: object) -> tuple[float, float]:
    sides = list(given) if isinstance(given, Iterable) else []
    if len(sides) != 2 or not all(_is_between(side, 1, _LARGEST_SIDE) for side in sides):
        raise ConfmatError(
            f"{option('figsize')} is a width and a height in inches, each from 1 to {_LARGEST_SIDE}, "
            f"as in {either('(6.3, 4)', '6.3,4')}, but is {shown(given)}."
        )
    return float(sides[0]), float(sides[1])
