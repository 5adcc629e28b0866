"""Names that are cut short, but can still be told apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from confmat.render.wording import LONGEST_QUOTED, label_text, quoted


def short_names(labels: Iterable[object], longest: int | None) -> list[str]:
    whole = list(map(label_text, labels))
    if longest is None or all(len(name) <= longest for name in whole):
        return whole
    short = [label_text(name, longest) for name in whole]
    alike: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, name in enumerate(whole):
        alike[short[place]][name].append(place)
    for rivals in alike.values():
        if len(rivals) > 1:
            for places, name in zip(rivals.values(), _told_apart(list(rivals), longest)):
                for place in places:
                    short[place] = name
    return short


def _told_apart(names: list[str], longest: int) -> list[str]:
    """Each keeps its start, and the stretch in which the names differ. If even that is too long, they get numbers."""
    head = longest // 4
    room = longest - head - 2
    shared = "".join(chars[0] for chars in takewhile(lambda chars: len(set(chars)) == 1, zip(*names)))
    start = max(shared.rfind(" ") + 1, len(shared) - room // 2)  # from the start of a word, if there is room
    kept = [f"{name[:head]}…{name[start : start + room]}{'…' if len(name) > start + room else ''}" for name in names]
    if start > head and len(set(kept)) == len(kept):
        return kept
    numbers = [f" #{number}" for number in range(1, len(names) + 1)]
    return [label_text(name, max(longest - len(number), 2)) + number for name, number in zip(names, numbers)]


class Names:
    """Of classes or groups, by place. All are looked at only if one has to be cut."""

    def __init__(self, labels: Sequence[object]) -> None:
        self._labels = labels
        self._short: dict[int, list[str]] = {}

    def short(self, place: int, longest: int | None) -> str:
        whole = label_text(self._labels[place])
        if longest is None or len(whole) <= longest:
            return whole
        if longest not in self._short:
            self._short[longest] = short_names(self._labels, longest)
        return self._short[longest][place]

    def quoted(self, place: int) -> str:
        return quoted(self.short(place, LONGEST_QUOTED))
