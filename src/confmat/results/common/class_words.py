"""What a reader is to call the classes. Codes such as 0 and 1 get words."""

import re

from confmat.labels.classes import Classes
from confmat.render.names import Names
from confmat.tables.origin import Origin, texts_of

_CODES = ({0, 1}, {-1, 1})  # False and True are among them
_ANSWERS = ({"no", "yes"}, {"false", "true"})
# Parts of a column's name that do not say what is looked for. With one of the second kind, none does.
_FILLERS = frozenset({"is", "has", "was", "true", "actual", "gold", "flag", "label", "status", "class", "target"})
_VAGUE_WORDS = """
    not no non y truth ground labels targets actuals outcome result diagnosis obs observed reference expected answer
    response value test train val gt real human correct column unnamed sentiment sex gender category type group
    decision verdict standard biopsy pathology rater annotator expert manual
"""
_VAGUE = frozenset(_VAGUE_WORDS.split())


class ClassWords:
    def __init__(self, classes: Classes, origin: Origin) -> None:
        self.names: tuple[str, ...] = ()  # in place of the labels, if those say too little
        self._is_plain = False  # whether the names are ours, and need no quotes
        # Where no is the positive class, sentences would speak of what is not "not fraud".
        if (
            (yes := _place_of_yes(classes)) is not None
            and classes.positive != 1 - yes
            and (subject := _subject(origin))
        ):
            self.names = (f"not {subject}", subject) if yes else (subject, f"not {subject}")
        elif classes.positive is not None and len(classes.labels) == 2 and set(classes.labels) in _CODES:
            self.names = ("negative", "positive") if classes.positive else ("positive", "negative")
            self._is_plain = True
        self._names = Names(self.names or classes.labels)

    def short(self, place: int, longest: int | None) -> str:
        return self._names.short(place, longest)

    def quoted(self, place: int) -> str:
        """As in 'it predicts "spam"' or "the positive cases"."""
        return self.names[place] if self._is_plain else self._names.quoted(place)

    def noun(self, place: int) -> str:
        """As in 'the recall of "spam"'."""
        return f"the {self.names[place]} class" if self._is_plain else self._names.quoted(place)


def _place_of_yes(classes: Classes) -> int | None:
    """Where the two classes only answer a question with yes or no."""
    if len(classes.labels) != 2:
        return None
    plain = [label.lower() if isinstance(label, str) else label for label in classes.labels]
    if set(plain) not in (*_CODES, *_ANSWERS):
        return None
    return 0 if plain[0] in (1, "yes", "true") else 1


def _subject(origin: Origin) -> str:
    """What that question is about: "fraud", for a column of actuals such as `is_fraud`."""
    if tags := texts_of(origin, "tag"):
        return tags[0] if len(tags) == 1 else ""
    columns = texts_of(origin, "actual")
    words = re.split(r"[\s_.:?]+|(?<=[a-z]{2})(?=[A-Z][a-z])", columns[0]) if len(columns) == 1 else []
    kept = [word for word in words if word and word.lower() not in _FILLERS]
    subject = " ".join(kept)
    is_vague = any(word.lower().rstrip("0123456789") in (*_VAGUE, *_FILLERS) for word in kept)
    return "" if is_vague or sum(map(str.isalpha, subject)) < 2 else subject
