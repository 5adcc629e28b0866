"""One file as named columns that come in batches, whatever its format."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from confmat.arrays import Array
from confmat.errors import ConfmatError
from confmat.inputs import naming
from confmat.inputs.files.opening import Source
from confmat.inputs.files.records import SEPARATORS


@dataclass(frozen=True)
class Request:
    """What the caller wants of the files, which helps to find their headers."""

    columns: Sequence[Any]
    sheet: str | None = None
    header: bool | None = None
    quotes: bool | None = None
    one_column_will_do: bool = False
    separators: str = SEPARATORS


@dataclass(frozen=True)
class Batch:
    columns: dict[int, Any]  # by place: Arrow arrays, NumPy arrays or lists
    lines: Array  # where each row starts
    empty: Array | None = None  # the rows with nothing in any cell


class Part(ABC):
    names: list[str]  # the file's own; those of `partition` follow them
    unit = "row"
    is_numbered = False  # whether the columns have no names

    def __init__(self, source: Source) -> None:
        self.source, self.title = source, source.title
        self.partition: Mapping[str, str | None] = {}
        self.left_out: Counter[str] = Counter()  # the records that the last reading did not yield, by what they are

    @abstractmethod
    def _batches(self, places: Sequence[int], labels: Collection[int]) -> Iterator[Batch]:
        """The file's own columns. Those in `labels` have few distinct values."""

    def batches(self, places: Collection[int], labels: Collection[int]) -> Iterator[Batch]:
        constants = dict(enumerate(self.partition.values(), len(self.names)))
        for batch in self._batches([place for place in places if place not in constants], labels):
            batch.columns.update({place: [constants[place]] * len(batch.lines) for place in constants.keys() & places})
            yield batch

    @property
    def all_names(self) -> list[str]:
        return [*self.names, *self.partition]

    def at(self, line: int) -> str:
        return f"{self.title}, {self.unit} {line}"

    def has(self, wanted: Any) -> bool:
        if isinstance(wanted, list | tuple):
            return all(map(self.has, wanted))
        return naming.has(wanted, self.all_names) or self._numbered(wanted) is not None

    def places(self, role: str, wanted: Any) -> list[int]:
        """The columns that a name, a number, a pattern or a list of them picks."""
        if isinstance(wanted, list | tuple):
            return [place for each in wanted for place in self.places(role, each)]
        if (place := self._numbered(wanted)) is not None:
            return [place]
        names = self.all_names
        found = naming.find(role, wanted, names, self.title, self.advice)
        if not isinstance(found, list):
            return [names.index(found)]
        if len(chosen := set(found)) < len(found):
            raise ConfmatError(f"Two of the columns for {role} in {self.title} have one name. Rename one.", self.advice)
        return [place for place, name in enumerate(names) if name in chosen]

    def _numbered(self, wanted: Any) -> int | None:
        """An integer is a column's number, from 1. So are digits that name no column."""
        is_number = type(wanted) is int or (isinstance(wanted, str) and wanted.isdecimal() and wanted not in self.names)
        return int(wanted) - 1 if is_number and 1 <= int(wanted) <= len(self.names) else None

    @property
    def advice(self) -> str:
        """What to try when a column is not found."""
        return "They go by their numbers, from 1." if self.is_numbered else ""
