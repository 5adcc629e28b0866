"""A request for one number: a metric, with a class or an average and any parameters."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, check_share, listing, one_of, shown
from confmat.formulas.registry import Metric, find_metric, is_metric
from confmat.labels.classes import Classes
from confmat.messages import either, option

AVERAGES = ("macro", "micro", "weighted", "samples")
_SPELLING = re.compile(r"(?P<name>[^\[(]+)(?:\((?P<parameters>[^()]*)\))?(?:\[(?P<label>.*)\])?", re.DOTALL)


@dataclass(frozen=True)
class Query:
    metric: Metric
    place: int | None = None  # the class, against the rest
    average: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    prevalence: float | None = None
    undefined: float | None = None

    @property
    def additive(self) -> bool:
        """Whether it reads only each class's counts. A table's parameters, such as weights, are about cells."""
        return self.metric.additive and not (self.metric.scope == "table" and self.parameters)

    @property
    def is_local(self) -> bool:
        """Whether a class's value follows from that class's own counts."""
        return self.metric.additive or self.metric.scope == "table"


def parse(text: str, keywords: Mapping[str, Any] = {}) -> tuple[Metric, dict[str, Any]]:
    """`macro_f1`, `recall[cat]` or `fbeta(beta=2)[cat]` as a metric and the keywords that it stands for."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if not isinstance(text, str):
        text = getattr(text, "name", None) or getattr(text, "__name__", None) or str(text)
    if is_metric(text):
        return find_metric(text), given
    if not (parts := _SPELLING.fullmatch(text.strip())):
        raise ConfmatError(f"Cannot read the metric {shown(text)}. Write it as f1, macro_f1 or recall[cat].")
    name, spelled = parts["name"].strip(), {}
    if not is_metric(name) and (
        averaged := re.fullmatch(rf"({'|'.join(AVERAGES)})[_ ](.+)|(.+)_({'|'.join(AVERAGES)})", name.lower())
    ):
        spelled["average"], name = averaged[1] or averaged[4], averaged[2] or averaged[3]
    if parts["label"] is not None:
        spelled["label"] = parts["label"]
    for pair in filter(str.strip, (parts["parameters"] or "").split(",")):
        key, _, value = map(str.strip, pair.partition("="))
        spelled[key] = _parameter(value)
    if twice := spelled.keys() & given.keys():
        raise ConfmatError(f"{shown(text)} gives {listing(twice)} already. Leave out the keyword.")
    return find_metric(name), {**given, **spelled}


def _parameter(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text.strip("'\"")


def resolve(
    text: str, keywords: Mapping[str, Any], classes: Classes, tagged: bool = False, each: bool = False
) -> Query:
    """With `each`, the query is for every class in turn, so it need not name one."""
    metric, given = parse(text, keywords)
    label, average = (given.pop("label", None), one_of("average", given.pop("average", None), (None, *AVERAGES)))
    prevalence, undefined = given.pop("prevalence", None), given.pop("undefined", None)
    if label is not None and average:
        raise ConfmatError(f"Give {option('label')} for one class or {option('average')} for all, not both.")
    if undefined is not None and not isinstance(undefined, int | float):
        raise ConfmatError(f"undefined must be a number, but is {shown(undefined)}.")
    if average == "samples" and not tagged:
        raise ConfmatError("The samples average is for several tags a row. Use macro, micro or weighted.")
    bare = label is None and not average and not each
    if metric.twin and (
        (tagged and bare and metric.scope == "table") or (metric.scope == "row" and not (tagged and bare))
    ):
        metric = find_metric(metric.twin)
    if unknown := [name for name in given if name not in metric.parameters]:
        takes = listing((*metric.parameters, "label", "average", "prevalence", "undefined"), 9)
        raise ConfmatError(f"{metric.name} has no keyword {shown(unknown[0])}. It takes {takes}.")
    place = None if label is None else classes.find(label)
    cost = given.get("cost")
    two_by_two = prevalence is not None or (isinstance(cost, Mapping) and any(isinstance(key, str) for key in cost))
    if bare and (metric.scope == "class" or two_by_two or (tagged and metric.scope == "table")):
        place = _positive(metric, classes, tagged)
    if cost is not None:
        given["cost"] = _cost_function(cost, classes if bare and place is None else None)
    checked = None if prevalence is None else check_share("prevalence", prevalence)
    return Query(metric, place, average, given, checked, undefined)


def _positive(metric: Metric, classes: Classes, tagged: bool) -> int:
    if classes.positive is not None:
        return classes.positive
    example = classes.labels[-1] if classes.labels else 1
    spelled = f"{metric.name}[{classes.names[-1] if classes.labels else 1}]"
    raise ConfmatError(
        f"{metric.name} is of one class, and no class here is the positive one ({listing(classes.labels)}).",
        "" if tagged else f"Name it with {option('positive', example)}{either(' when counting', '')}.",
        f"Ask for one class as {spelled}, or for all as macro_{metric.name}.",
        either(f'As keywords, these are label={shown(example)} and average="macro".', ""),
    )


def _cost_function(cost: Any, classes: Classes | None) -> Callable[[Array, Array], Array]:
    """The cost of each cell. With no `classes`, the table is one class against the rest."""
    size = 2 if classes is None else len(classes.labels)
    if isinstance(cost, Mapping) and classes is not None:
        return _cost_of_pairs(cost, classes)
    if isinstance(cost, Mapping):
        named = {one_of("cost's key", key, ("tp", "fp", "fn", "tn")): value for key, value in cost.items()}
        cost = [[named.get(name, 0) for name in row] for row in (("tn", "fp"), ("fn", "tp"))]
    matrix = np.asarray(cost)
    if matrix.shape != (size, size) or matrix.dtype.kind not in "iuf" or not np.isfinite(matrix).all():
        raise ConfmatError(f"cost must be a {size} × {size} matrix of finite numbers, with the actual classes as rows.")
    with_unanswered = np.column_stack([matrix, matrix.max(1)]).astype(float)
    return lambda actual, predicted: with_unanswered[actual, predicted]


def _cost_of_pairs(cost: Mapping[Any, float], classes: Classes) -> Callable[[Array, Array], Array]:
    """Errors that are not listed cost 1, and no answer costs as much as the row's dearest error."""
    size = len(classes.labels)
    if not all(isinstance(key, tuple) and len(key) == 2 for key in cost):
        raise ConfmatError("cost's keys must be (actual, predicted) pairs, or tp, fp, fn and tn.")
    listed = {
        (classes.find(actual), size if predicted is None else classes.find(predicted)): value
        for (actual, predicted), value in cost.items()
    }
    dearest: dict[tuple[int, int], float] = {}
    for (actual, _), value in listed.items():
        dearest[actual, size] = max(dearest.get((actual, size), 1), value)
    known = dearest | listed
    return lambda actual, predicted: np.array(
        [known.get(cell, cell[0] != cell[1]) for cell in zip(actual.tolist(), predicted.tolist())], float
    )
