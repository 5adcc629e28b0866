"""Metrics as they are spelled in text."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from confmat.errors import ConfmatError, listing, shown
from confmat.formulas.registry import Metric, find_metric, is_metric
from confmat.labels.identity import name_of
from confmat.typing import MetricName

AVERAGES = ("macro", "micro", "weighted", "samples")
_SPELLING = re.compile(r"(?P<name>[^\[(]+)(?:\((?P<parameters>[^()]*)\))?(?:\[(?P<label>.*)\])?", re.DOTALL)
_AVERAGED = re.compile(rf"({'|'.join(AVERAGES)})[_ ](.+)|(.+)_({'|'.join(AVERAGES)})")


def name_of_metric(metric: MetricName) -> str:
    """A record of the registry, or a function that was given to `define_metric`, stands for its name."""
    if isinstance(metric, str):
        return metric
    return str(getattr(metric, "name", None) or getattr(metric, "__name__", metric))


def parse(metric: MetricName, keywords: Mapping[str, Any] = {}) -> tuple[Metric, dict[str, Any]]:
    """`macro_f1`, `recall[cat]` or `fbeta(beta=2)[cat]` as a metric and the keywords that it stands for."""
    given = {name: value for name, value in keywords.items() if value is not None}
    text = name_of_metric(metric)
    if is_metric(text):
        return find_metric(text), given
    if not (parts := _SPELLING.fullmatch(text.strip())):
        raise ConfmatError(f"Cannot read the metric {shown(text)}. Write it as f1, macro_f1 or recall[cat].")
    average, name = split_average(parts["name"].strip())
    spelled: dict[str, Any] = {"average": average} if average else {}
    if parts["label"] is not None:
        spelled["label"] = parts["label"]
    for pair in filter(str.strip, (parts["parameters"] or "").split(",")):
        key, _, value = map(str.strip, pair.partition("="))
        spelled[key] = _parameter(value)
    if twice := spelled.keys() & given.keys():
        raise ConfmatError(f"{shown(text)} gives {listing(twice)} already. Leave out the keyword.")
    return find_metric(name), {**given, **spelled}


def spelled_out(metric: MetricName, keywords: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The metric with its keywords in its name, as `parse` reads it, and the keywords that no text can hold."""
    found, given = parse(metric, keywords)
    average, label = given.pop("average", None), given.pop("label", None)
    plain = {key: value for key, value in given.items() if isinstance(value, str | Real)}
    name = f"{average}_{found.name}" if average else found.name
    if plain:
        name += f"({', '.join(f'{key}={value}' for key, value in plain.items())})"
    if label is not None:
        name += f"[{name_of(label)}]"
    return name, {key: value for key, value in given.items() if key not in plain}


def split_average(name: str) -> tuple[str | None, str]:
    """`macro_f1` or `f1_macro` as its average and its metric."""
    if not is_metric(name) and (averaged := _AVERAGED.fullmatch(name.lower())):
        return averaged[1] or averaged[4], averaged[2] or averaged[3]
    return None, name


def _parameter(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text.strip("'\"")


def split_list(text: str) -> list[str]:
    """The items of a list joined by commas or `and`. Those inside brackets belong to a label or to parameters."""
    return [item.strip() for item in re.split(r"(?:,|\sand\s)(?![^\[(]*[\])])", text) if item.strip()]
