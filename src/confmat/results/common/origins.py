"""What was evaluated, in words: files, columns, models, filters and thresholds."""

from collections.abc import Sequence

from confmat.render.wording import first_few, isolated, label_text
from confmat.tables.origin import Origin, texts_of

_TITLES = {
    "name": "Model",
    "tag": "Tag",
    "saved": "Saved table",
    "file": "File",
    "truth": "File of actuals",
    "filter": "Only rows where",
    "filter of a part": "Filters of some merged parts",
    "actual": "Column of actuals",
    "predicted": "Column of predictions",
    "score": "Column of scores",
    "model": "Column of models",
    "by": "Grouped by",
    "cluster": "Clustered by",
    "weight": "Weighted by",
    "frequency": "Column of counts",
    "amount": "Column of amounts",
    "threshold": "Threshold",
    "threshold of a part": "Thresholds of some merged parts",
    "tuning file": "Threshold chosen on",
    "tuning filter": "Threshold chosen on rows where",
}
# What may tell two models apart, the most telling first, and how a name puts it.
_NAMING = {
    "name": "{}",
    "saved": "{}",
    "file": "{}",
    "predicted": "{}",
    "score": "{}",
    "filter": "{}",
    "threshold": "threshold {}",
}
_OWN = {"saved": "{}", "file": "{}", "predicted": "column {}", "score": "column {}", "filter": "where {}"}


def listed(texts: Sequence[str], most: int = 6) -> str:
    return first_few([isolated(label_text(text, 200)) for text in texts], most) if texts else ""


def facts(origin: Origin) -> dict[str, str]:
    """Those that all models share. No filter is left out, since each changes what the figures are of."""
    found = {kind: texts_of(origin, kind) for kind in _TITLES}
    return {_TITLES[kind]: listed(texts, 50 if "filter" in kind else 6) for kind, texts in found.items() if texts}


def subject(origin: Origin) -> str:
    model, files = texts_of(origin, "name"), texts_of(origin, "saved") or texts_of(origin, "file")
    where = f"where {listed(filters)}" if (filters := texts_of(origin, "filter")) else ""
    return ", ".join(filter(None, [listed(model), listed(files, 3), where]))


def own_source(origin: Origin, model: str) -> str:
    """The file and the column that are one model's own, unless they are its very name."""
    found = {kind: [text for text in texts_of(origin, kind, model) if text != model] for kind in _OWN}
    return ", ".join(_OWN[kind].format(listed(texts, 3)) for kind, texts in found.items() if texts)


def names_of_pair(first: Origin, second: Origin) -> tuple[str, ...]:
    """From each model's own origin. None, if nothing tells them apart."""
    for kind, wording in _NAMING.items():
        texts = [texts_of(origin, kind) for origin in (first, second)]
        if all(texts) and texts[0] != texts[1]:
            return tuple(wording.format(first_few(own, 2)) for own in texts)
    return ()
