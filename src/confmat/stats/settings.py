"""What a summary is to hold, and how its intervals are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from confmat.errors import ConfmatError, check_share, listing, nearest
from confmat.formulas.registry import Metric, list_metrics
from confmat.stats.intervals.labels import checked_method
from confmat.stats.query import parse
from confmat.stats.requirements import split_list


@dataclass(frozen=True)
class Settings:
    metrics: tuple[str, ...] = ()  # in place of the usual ones
    confidence: float = 0.95
    methods: tuple[str | None, ...] = ()  # each metric gets the first that fits it, else its default
    keywords: Mapping[str, Any] = field(default_factory=dict)  # each goes to the metrics that take it

    @classmethod
    def of(
        cls,
        metrics: str | Iterable[str] | None = None,
        confidence: float = 0.95,
        method: str | None = None,
        **keywords: Any,
    ) -> "Settings":
        names = (
            split_list(metrics)
            if isinstance(metrics, str)
            else [getattr(name, "__name__", name) for name in metrics or ()]
        )
        known = {"label", "average", "prevalence", "undefined", "multi_class"}
        known.update(name for metric in list_metrics() for name in metric.parameters)
        if unknown := keywords.keys() - known:
            raise ConfmatError(f"There is no keyword {listing(unknown)}. {nearest(min(unknown), sorted(known))}")
        checked_method(None, confidence)
        if keywords.get("prevalence") is not None:
            check_share("prevalence", keywords["prevalence"])
        methods = tuple(checked_method(name, confidence) for name in split_list(method or ""))
        return cls(
            tuple(names), confidence, methods, {name: value for name, value in keywords.items() if value is not None}
        )

    def keywords_for(self, name: str) -> dict[str, Any]:
        metric, spelled = parse(name)
        shared = {key: self.keywords[key] for key in ("undefined",) if key in self.keywords}
        own = {
            key: value
            for key, value in self.keywords.items()
            if key in metric.parameters or (key == "multi_class" and metric.scope == "ranking")
        }
        if _is_per_class(metric) and self.metrics and not spelled.keys() & {"label", "average"}:
            own |= {key: self.keywords[key] for key in ("label", "average") if key in self.keywords}
        return {key: value for key, value in (shared | own).items() if key not in spelled}


def _is_per_class(metric: Metric) -> bool:
    return metric.scope in ("class", "ranking")
