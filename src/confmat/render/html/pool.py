"""The lists that a page's script reads. Each is kept once, however many charts, cards and groups use it."""

from collections.abc import Hashable, Iterable


class Pool:
    def __init__(self) -> None:
        self._places: dict[tuple[Hashable, ...], int] = {}

    def add(self, items: Iterable[Hashable]) -> int:
        """The list's place. One whose items are all alike keeps only the first."""
        listed = tuple(items)
        if listed and listed.count(listed[0]) == len(listed):
            listed = listed[:1]
        return self._places.setdefault(listed, len(self._places))

    @property
    def lists(self) -> list[tuple[Hashable, ...]]:
        return list(self._places)
