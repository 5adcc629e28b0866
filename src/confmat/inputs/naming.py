"""Finding the wanted columns among those that a frame or file has."""

import functools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import combinations
from typing import Any

from confmat.errors import ConfmatError, listing, nearest, shown
from confmat.inputs.roles import is_of_model, keyword_of
from confmat.messages import option

_USUAL = {
    "actual": [
        "actual",
        "truth",
        "label",
        "gold",
        "y_true",
        "ground_truth",
        "true_label",
        "actual_label",
        "true",
        "target",
        "obs",
        "observed",
        "reference",
        "expected",
        "actual_class",
        "true_class",
        "gold_label",
        "y_test",
    ],
    "predicted": [
        "predicted",
        "prediction",
        "pred",
        "y_pred",
        "predicted_label",
        "pred_label",
        "predictions",
        "predicted_class",
        "y_hat",
    ],
    "score": ["score", "y_score", "probability", "proba", "prob", "y_prob", "y_proba"],
}
INDEX_NAMES = frozenset({"", "unnamed:0", "indexlevel0"})  # as `plain` spells what pandas and R call the row numbers
MEASURE_NAMES = frozenset({"size", "len", "rows", "total", "0"})  # these name a column of counts, or any measurement
COUNT_NAMES = MEASURE_NAMES | {"freq", "frequency", "count", "counts", "cnt", "n", "count(*)", "countstar()"}


@dataclass(frozen=True)
class Usual:
    """Stands for a column that was not named, and is to be found by its usual names."""

    role: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(_USUAL.get(self.role, [self.role]))

    @property
    def spellings(self) -> list[str]:
        """Its names and then their plurals, as `plain` spells them."""
        return _spellings(self)


@functools.cache
def _spellings(usual: Usual) -> list[str]:
    names = list(map(plain, usual.names))
    return [*names, *(re.sub("(?<=s)$", "e", re.sub("y$", "ie", name)) + "s" for name in names)]


def is_usual(name: Any) -> bool:
    """Whether it is a usual name for any role. `true` is more often a value."""
    return plain(name) != "true" and any(plain(name) in Usual(role).spellings for role in _USUAL)


@functools.lru_cache(4096)
def plain(name: Any) -> str:
    """A column's name without the differences that people do not mean."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", str(name)).strip("\ufeff#")).casefold()


def matches(wanted: Any, available: Sequence[Any]) -> list[Any]:
    """The columns that a name could mean: itself, else its other spellings."""
    if isinstance(wanted, Usual):
        spellings, wanted_names = {plain(name) for name in available}, wanted.names
        wanted = next((name for name in wanted.spellings if name in spellings), None)
        preferred = [name for name in available if name in wanted_names and plain(name) == wanted]
        return preferred or [name for name in available if plain(name) == wanted]
    exact = [name for name in available if name == wanted]
    return exact or [name for name in available if isinstance(wanted, str) and plain(name) == plain(wanted)]


def flattened(*wanted: Any) -> list[Any]:
    """The names in these, each of which is one name or a list of them."""
    return [name for each in wanted for name in (each if isinstance(each, list | tuple) else [each])]


def is_pattern(wanted: Any) -> bool:
    return isinstance(wanted, str) and "*" in wanted and plain(wanted) != "count(*)"


def has(wanted: Any, available: Sequence[Any]) -> bool:
    return bool(matches(wanted, available) or matching_pattern(wanted, available))


def matching_pattern(wanted: Any, available: Sequence[Any]) -> list[Any]:
    if not is_pattern(wanted) or wanted in available:
        return []
    pattern = wanted.replace("[", "[[]").casefold()
    return [name for name in available if fnmatchcase(str(name).casefold(), pattern)]


def find(role: str, wanted: Any, available: Sequence[Any], source: str, advice: str = "") -> Any:
    """The one column that `wanted` names, or the several that a list or a pattern such as `p_*` does."""
    if isinstance(wanted, list | tuple):
        found = [find(role, name, available, source) for name in wanted]
        found = [name for each in found for name in (each if isinstance(each, list) else [each])]
        return found[0] if len(found) == 1 else found
    if found := matching_pattern(wanted, available):
        return found
    found = matches(wanted, available)
    if len(found) == 1:
        return found[0]
    if found:
        raise ConfmatError(
            f"{source} has {len(found)} columns that could be {role}: {listing(found)}. Rename one.", advice
        )
    if isinstance(wanted, Usual):
        raise cannot_tell([role], available, source, advice)
    close = nearest(wanted, available)
    raise ConfmatError(
        f"{source} has no column {shown(wanted)}.",
        close if close.startswith("The nearest") else "",
        f"Its columns: {listing(available, 30) or 'none'}.",
        advice,
    )


def cannot_tell(roles: Sequence[str], available: Sequence[Any], source: str, advice: str = "") -> ConfmatError:
    """For roles whose columns were not named, and have no usual name."""
    names = list(dict.fromkeys(map(keyword_of, roles)))
    return ConfmatError(
        f"Cannot tell where {source} holds the {' and the '.join(names)} values.",
        f"Its columns: {listing(available, 30) or 'none'}.",
        f"Name {'it' if len(names) == 1 else 'them'} with {' and '.join(map(option, names))}.",
        advice,
    )


def find_all(wanted: Mapping[str, Any], available: Sequence[Any], source: str) -> dict[str, Any]:
    if unfound := [role for role, name in wanted.items() if isinstance(name, Usual) and not has(name, available)]:
        raise cannot_tell(unfound, available, source)
    found = {role: find(role, name, available, source) for role, name in wanted.items()}
    columns = {role: names if isinstance(names, list) else [names] for role, names in found.items()}
    check_apart(wanted, {role: dict(zip(names, names)) for role, names in columns.items()}, source)
    return found


def check_apart(wanted: Mapping[str, Any], found: Mapping[str, Mapping[Any, Any]], source: str) -> None:
    """Two roles may share a column only if both name it in the same words. `found` has each role's, with its name."""

    def spelled_out(role: str) -> set[Any]:
        return {name for name in flattened(wanted[role]) if not isinstance(name, Usual) and not is_pattern(name)}

    compared = [role for role in ("actual", *filter(is_of_model, found)) if role in found]
    for one, other in combinations(compared, 2):
        shared = [name for column, name in found[one].items() if column in found[other]]
        if shared and len(spelled_out(one) & spelled_out(other)) < len(shared):
            options = " and ".join(option(keyword_of(role)) for role in (one, other))
            raise ConfmatError(
                f"The column {shown(shared[0])} of {source} would be both {one} and {other}.",
                f"Name a column for each with {options}.",
            )


def taken(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> tuple[str, ...]:
    """A note on the columns that were chosen by their usual names, unless those were the roles' own."""
    chosen = [
        f"{shown(found[role])} as {role}"
        for role, name in wanted.items()
        if isinstance(name, Usual) and isinstance(found[role], str) and plain(found[role]) != plain(name.role)
    ]
    return (f"Took the column {' and '.join(chosen)}.",) if chosen else ()
