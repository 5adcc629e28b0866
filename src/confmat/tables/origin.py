"""Where a table came from: its files, columns, filters and threshold. No figure depends on it."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias


class Fact(NamedTuple):
    """Its kind says what the text is, such as a "file", a "filter", a "threshold", or a column's role."""

    kind: str
    text: str  # of a file, the name without its folders
    model: str = ""  # whose it is, if not every model's


Origin: TypeAlias = tuple[Fact, ...]


def texts_of(origin: Origin, kind: str, model: str = "") -> list[str]:
    """Those that all models share or, with `model`, that are its own."""
    return [fact.text for fact in origin if fact.kind == kind and fact.model == model]


def of_some_models(origin: Origin, new_names: Mapping[str, str]) -> Origin:
    """Without the other models' facts. A model that is alone has none of its own."""
    names = {"": "", **(new_names if len(new_names) > 1 else dict.fromkeys(new_names, ""))}
    return tuple(fact._replace(model=names[fact.model]) for fact in origin if fact.model in names)


def of_tuning_rows(origin: Origin) -> Origin:
    """What tells the rows that a threshold was chosen on from those that it is judged on."""
    kinds = {"saved": "tuning file", "file": "tuning file", "filter": "tuning filter"}
    return tuple(Fact(kinds[fact.kind], fact.text) for fact in origin if fact.kind in kinds)


def joined(first: Origin, second: Origin) -> Origin:
    """Of two tables that are added together. A filter or a threshold that only one has holds for some of the rows."""
    shared = {*first} & {*second}
    facts = (
        fact._replace(kind=f"{fact.kind} of a part")
        if fact.kind in ("filter", "threshold") and fact not in shared
        else fact
        for fact in (*first, *second)
    )
    return tuple(dict.fromkeys(facts))
