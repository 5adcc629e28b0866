"""New names for classes, however they are given."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from confmat.errors import ConfmatError, listing, plural, shown
from confmat.labels.classes import Classes
from confmat.labels.identity import MISSING, Value, canonical
from confmat.typing import ClassNames, LabelLike

NewNames: TypeAlias = ClassNames | Callable[..., LabelLike]


def are_by_place(names: NewNames) -> bool:
    return not callable(names) and not hasattr(names, "items")


def names_by_label(names: NewNames, classes: Classes, argument: str) -> dict[Value, Value]:
    new = {canonical(old, argument): canonical(name, argument) for old, name in _pairs(names, classes, argument)}
    if MISSING in new.values():
        raise ConfmatError(f"{argument} cannot give a class no name.", "To leave rows out, count with ignore=.")
    if classes.labels and not new.keys() & classes.places.keys():  # the keys may spell the labels, as "1" does 1
        return {classes.labels[classes.find(old, f"The key of {argument}")]: name for old, name in new.items()}
    return new


def _pairs(names: NewNames, classes: Classes, argument: str) -> Iterable[tuple[LabelLike, LabelLike]]:
    if callable(names):
        return [(label, names(label)) for label in classes.labels]
    if hasattr(names, "items"):
        return list(names.items())
    if isinstance(names, str | bytes | set | frozenset) or not isinstance(names, Iterable):
        raise ConfmatError(
            f"{argument} takes a list of names in the classes' order, or a dict by label, but got {shown(names)}."
        )
    listed = list(names)
    if len(listed) != len(classes.labels):
        raise ConfmatError(
            f"{argument} has {plural(len(listed), 'name')} for {plural(len(classes.labels), 'class')}.",
            f"Give one for each of {listing(classes.labels)}, in that order.",
        )
    return zip(classes.labels, listed)
