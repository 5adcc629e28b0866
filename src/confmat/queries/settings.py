"""What a summary is to hold, and how its intervals are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, get_args

from confmat.errors import ConfmatError, check_keywords, check_share, one_of, shown
from confmat.formulas.registry import list_metrics
from confmat.messages import option
from confmat.queries.building import COMMON_KEYWORDS
from confmat.queries.parsing import name_of_metric, parse, split_list
from confmat.typing import Method, MetricName

_METHODS = (None, *get_args(Method))


def checked_interval(confidence: float, method: str | None) -> tuple[float, str | None]:
    check_share("confidence", confidence)
    return confidence, one_of("method", method.lower() if isinstance(method, str) else method, _METHODS)


@dataclass(frozen=True)
class Settings:
    metrics: tuple[str, ...] = ()  # in place of the usual ones
    confidence: float = 0.95
    methods: tuple[str | None, ...] = ()  # each metric gets the first that fits it, else its default
    keywords: Mapping[str, Any] = field(default_factory=dict)  # each goes to the metrics that take it
    tolerance: float = 0.0  # the fall that a comparison's gate lets pass

    @classmethod
    def of(
        cls,
        metrics: MetricName | Iterable[MetricName] | None = None,
        confidence: float = 0.95,
        method: str | Iterable[str] | None = None,
        **keywords: Any,
    ) -> "Settings":
        if keywords:
            _check_keywords(keywords)
        check_share("confidence", confidence)
        return cls(
            tuple(map(name_of_metric, _listed(metrics))),
            confidence,
            tuple(checked_interval(confidence, name)[1] for name in _listed(method)),
            {name: value for name, value in keywords.items() if value is not None},
        )

    def tolerating(self, tolerance: float) -> "Settings":
        if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not 0 <= tolerance < 1:
            raise ConfmatError(
                f"{option('tolerance')} must be from 0 to below 1 (half a point is 0.005), but is {shown(tolerance)}."
            )
        return replace(self, tolerance=float(tolerance))

    def keywords_for(self, name: str) -> dict[str, Any]:
        """Those that the metric takes, and that its name does not spell out already."""
        if not self.keywords:
            return {}
        metric, spelled = parse(name)
        taken = {"undefined", *metric.parameters}
        if metric.scope == "ranking":
            taken.add("multi_class")
        if metric.scope in ("class", "ranking") and self.metrics and not spelled.keys() & {"label", "average"}:
            taken |= {"label", "average"}
        return {key: value for key, value in self.keywords.items() if key in taken and key not in spelled}


def _listed(given: Any) -> list[Any]:
    """From one item, several, or text that joins them by commas."""
    if isinstance(given, str):
        return split_list(given)
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) else [given]


def summary_options() -> list[str]:
    parameters = sorted({name for metric in list_metrics() for name in metric.parameters})
    return ["metrics", "confidence", "method", *COMMON_KEYWORDS, *parameters, "multi_class"]


def _check_keywords(keywords: Mapping[str, Any]) -> None:
    check_keywords(keywords, summary_options())
    if keywords.get("prevalence") is not None:
        check_share("prevalence", keywords["prevalence"])
