"""The methods of intervals, as a page names them."""

import re
from collections.abc import Iterable

from confmat.render.numbers import level
from confmat.render.wording import and_joined

_NAMES = {
    "modified wilson": "modified Wilson",
    "wilson": "Wilson",
    "exact": "exact Clopper-Pearson",
    "matched wilson": "variance-matched Wilson",
    "matched exact": "variance-matched Clopper-Pearson",
    "fisher z": "Fisher's z",
    "dirichlet": "Dirichlet draws",
    "delong": "DeLong",
    "adjusted delong": "adjusted DeLong",
    "delta": "delta method",
    "adjusted delta": "adjusted delta method",
    "log": "log method",
    "gamma": "gamma method",
    "newcombe": "Newcombe",
    "exact mcnemar": "with the exact McNemar test",
    "weighted mcnemar": "with a weighted McNemar test",
    "obuchowski": "with Obuchowski's test",
    "fisher": "with Fisher's exact test",
    "bonferroni": "with Bonferroni's correction",
    "clustered": "allowing for clusters",
    "with optimism": "allowing for the choice of threshold",
}


def method_name(method: str) -> str:
    """A method is its parts, joined by commas or a colon."""
    return ", ".join(_NAMES.get(part, part) for part in re.split("[,:] ", method))


def on_methods(methods: Iterable[str], confidence: float) -> str:
    """A sentence, unless there are no intervals."""
    names = [method_name(method) for method in dict.fromkeys(methods) if method != "none"]
    if not names:
        return ""
    joined = "; ".join(names) if any("," in name for name in names) else and_joined(names)
    return f"Ranges are {level(confidence)} intervals ({joined})."
