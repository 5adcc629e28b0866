"""The registry, set out for the terminal and for the manual."""

from confmat.formulas.registry import Metric, list_metrics
from confmat.render import columns
from confmat.render.blocks import Compact, Table
from confmat.render.flattening import WIDTH
from confmat.render.wording import first_sentence

FAMILIES = {
    "rates": "Rates",
    "overlap": "Overlap",
    "diagnostic": "Diagnostic measures",
    "agreement": "Agreement",
    "association": "Association",
    "information": "Information",
    "significance": "Tests",
    "scores": "Scores",
    "user": "Defined by you",
}
_SCOPES = {
    "class": "one class against the rest, or an average",
    "table": "the whole table; also one class against the rest, or an average",
    "row": "rows of tags",
    "ranking": "scores, through `sweep`",
    "forecast": "scores, through `sweep`",
}


def facts(metric: Metric) -> dict[str, str]:
    low, high = (f"{end:.4g}".replace("inf", "∞") for end in metric.range)
    found = {
        "Formula": metric.formula,
        "Range": f"{low} to {high}" + (f"; {metric.better} is better" if metric.better else ""),
        "Undefined when": metric.undefined,
        "Applies to": _SCOPES[metric.scope],
        "Keywords": ", ".join(metric.parameters),
        "Aliases": ", ".join(metric.aliases),
        **{f"In {tool}": name for tool, name in metric.elsewhere.items()},
    }
    return {name: fact for name, fact in found.items() if fact}


def entry(metric: Metric) -> list[Compact]:
    return [f"{metric.name}: {metric.meaning}", *(f"{name}: {fact}" for name, fact in facts(metric).items())]


def _by_family() -> dict[str, list[Metric]]:
    families = {
        title: [metric for metric in list_metrics() if metric.family == family] for family, title in FAMILIES.items()
    }
    return {title: metrics for title, metrics in families.items() if metrics}


def index() -> list[Compact]:
    tables = []
    for title, metrics in _by_family().items():
        names = [metric.name for metric in metrics]
        gists = [_gist(metric, WIDTH - 2 - max(map(len, names))) for metric in metrics]
        tables.append(Table([columns.texts(title, names), columns.texts("", gists)]))
    return [*tables, "For a formula, a range and the names in other tools: confmat metrics NAME"]


def _gist(metric: Metric, longest: int) -> str:
    gist = first_sentence(metric.meaning)
    return gist if len(gist) <= longest else gist[: longest - 1].rpartition(" ")[0] + "…"


def markdown() -> str:
    lines = [
        "# The metric catalogue",
        "",
        "Made from the registry by `confmat metrics --markdown > docs/metrics.md`. TP, FP, "
        "FN and TN are those of one class",
        "against the rest, n is the number of rows and K the number of classes. Only 0/0 is undefined; "
        "x/0 is infinite.",
    ]
    for title, metrics in _by_family().items():
        lines += ["", f"## {title}"]
        for metric in metrics:
            lines += [
                "",
                f"### {metric.name}",
                "",
                metric.meaning,
                "",
                *(f"- {name}: {fact}" for name, fact in facts(metric).items()),
            ]
    return "\n".join(lines)
