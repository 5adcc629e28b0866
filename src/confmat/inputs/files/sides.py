"""One or more files with the same columns, as a stream of chunks that hold labels and numbers."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.inputs import naming
from confmat.inputs.files import cells, numbers
from confmat.inputs.files.delimited import Delimited
from confmat.inputs.files.parts import Batch, Part
from confmat.inputs.roles import KEY_ROLES, WEIGHT_ROLES, holds_labels, holds_numbers, holds_scores
from confmat.labels.identity import MISSING, Value, canonical, in_order
from confmat.labels.spelling import is_no_number, match_key, normal_form, typed
from confmat.messages import option
from confmat.tables.coded import Coded
from confmat.tables.counts import Field

_MOST_SEEN = 10_000
# By slot: labels as `Coded`, numbers as NumPy arrays, and ids and text to show as Arrow arrays.
Chunk: TypeAlias = dict[Any, Any]


@dataclass(frozen=True, eq=False)
class Slot:
    """One column: the role that it serves, its name in the first file, and its place in each file."""

    role: str
    name: str
    places: Sequence[int]

    @property
    def field(self) -> Field:
        return Field(self.role, str(self.places[0]))


@dataclass
class Side:
    parts: Sequence[Part]
    tags: bool = False
    slots: list[Slot] = field(default_factory=list)
    filters: dict[Slot, Sequence[Any]] = field(default_factory=dict)
    orders: dict[Slot, list[Value]] = field(default_factory=dict)  # of the ordered categoricals met so far
    tally: Counter[str] = field(default_factory=Counter)  # the last reading's rows: taken, filtered and blanks

    @property
    def title(self) -> str:
        return self.parts[0].title

    @property
    def short_title(self) -> str:
        """For notes, which go into reports that are sent on, and so leave out the folders."""
        others = f" and {plural(len(self.parts) - 1, 'more file')}" if len(self.parts) > 1 else ""
        return os.path.basename(self.title) + others

    def of_role(self, *roles: str) -> list[Slot]:
        return [slot for slot in self.slots if slot.role in roles]

    def holding(self, test: Callable[[str], bool]) -> list[Slot]:
        return [slot for slot in self.slots if test(slot.role)]

    def add(self, role: str, wanted: Any) -> list[Slot]:
        """Make the side give the column or columns for a role. Each file must have the same ones."""
        first = self.parts[0]
        found = [first.places(role, wanted)]
        names = [first.all_names[place] for place in found[0]]
        for part in self.parts[1:]:
            if naming.is_pattern(wanted) and len(part.places(role, wanted)) != len(names):
                raise ConfmatError(f"{shown(wanted)} picks other columns in {part.title} than in {first.title}.")
            by_name = naming.is_pattern(wanted) or (isinstance(wanted, naming.Usual) and part.has(names))
            found.append(part.places(role, names if by_name else wanted))
        slots = [Slot(role, name, places) for name, places in zip(names, zip(*found))]
        self.slots += slots
        return slots

    @property
    def counts_empty_rows(self) -> bool:
        """A row of empty cells is a row of missing values, unless other columns show that it is only a spacer."""
        used = {
            slot.places[0]
            for slot in (*self.holding(_is_label), *self.holding(holds_scores), *self.of_role(*KEY_ROLES))
        }
        return all(place in used for place, name in enumerate(self.parts[0].names) if name)

    def chunks(self, keep_all: bool = False) -> Iterator[Chunk]:
        """The rows that count. With `keep_all` it is all rows, and "passes" and "empty" say what they are."""
        self.tally = Counter()
        seen: dict[Slot, set[Value]] = {slot: set() for slot in self.filters}
        for index, part in enumerate(self.parts):
            places = {slot: slot.places[index] for slot in self.slots}
            labels = {place for slot, place in places.items() if _is_coded(slot.role) and slot.role != "cluster"}
            with_commas = self._with_decimal_commas(part, places)
            readers: dict[Slot, numbers.NumberColumn] = {}
            semicolons = isinstance(part, Delimited) and part.header.separator == ";"
            for batch in part.batches(set(places.values()), labels):
                if not len(batch.lines):
                    continue
                chunk = self._labels(batch, places, with_commas)
                empty = np.zeros(len(batch.lines), bool) if batch.empty is None else batch.empty
                passes = self._passing(chunk, len(empty), seen)
                for slot, place in places.items():
                    if holds_numbers(slot.role):
                        if slot not in readers:
                            first_cells = batch.columns[place][:1000]
                            readers[slot] = numbers.NumberColumn(first_cells, semicolons, slot.role == "frequency")
                        chunk[slot] = _numbers(part, batch, slot, place, readers[slot], passes & ~empty)
                    elif not _is_coded(slot.role):
                        chunk[slot] = cells.as_text(batch.columns[place])
                chunk |= {
                    "line": batch.lines,
                    "part": np.broadcast_to(np.int32(index), empty.shape),
                    "passes": passes,
                    "empty": empty,
                }
                yield chunk if keep_all else self.kept(chunk, self.counts_empty_rows)
        for slot, values in self.filters.items():
            self._check_filter(slot, values, {normal_form(text) for text in seen[slot]})

    def kept(self, chunk: Chunk, with_empty_rows: bool) -> Chunk:
        """The rows of a chunk that count. It tallies the others."""
        blank = np.zeros_like(chunk["empty"]) if with_empty_rows else chunk["empty"]
        keep = chunk["passes"] & ~blank
        taken, blanks = int(np.count_nonzero(keep)), int(np.count_nonzero(blank))
        self.tally.update(taken=taken, blanks=blanks, filtered=len(keep) - taken - blanks)
        return chunk if taken == len(keep) else taking(chunk, keep.nonzero()[0])

    def _with_decimal_commas(self, part: Part, places: dict[Slot, int]) -> set[Slot]:
        """Columns of labels are judged together, so that they stay comparable. In tags, a comma parts them."""
        found = {slot for slot in self.of_role(*KEY_ROLES, "where") if _has_decimal_commas(part, [places[slot]])}
        labels = [] if self.tags else self.holding(_is_label)
        if labels and _has_decimal_commas(part, [places[slot] for slot in labels]):
            found.update(labels)
        return found

    def _labels(self, batch: Batch, places: dict[Slot, int], with_commas: set[Slot]) -> Chunk:
        chunk: Chunk = {}
        for slot, place in places.items():
            if not _is_coded(slot.role):
                continue
            column = batch.columns[place]
            chunk[slot] = coded = cells.as_coded(column, slot.role)
            if isinstance(column, pa.DictionaryArray) and column.type.ordered:
                self.orders.setdefault(slot, column.dictionary.to_pylist())
            if slot in with_commas:
                chunk[slot] = coded.renamed(map(numbers.with_decimal_point, coded.values))
        return chunk

    def _passing(self, chunk: Chunk, rows: int, seen: dict[Slot, set[Value]]) -> Array:
        """Which rows pass the filters. It adds to `seen` what their columns hold, for the message if none does."""
        passes = np.ones(rows, bool)
        for slot, values in self.filters.items():
            keys = {match_key(text, None) for text in _spelled(values)}
            passes &= chunk[slot].where(lambda text, keys=keys: match_key(normal_form(text), None) in keys)
            seen[slot].update(chunk[slot].used().values[: _MOST_SEEN - len(seen[slot])])
        return passes

    def _check_filter(self, slot: Slot, values: Sequence[Any], texts: set[Value]) -> None:
        """A value that no row has is a slip if no other has rows either, or if the column spells it otherwise."""
        keys = {match_key(text, None) for text in texts}
        absent = [text for text in _spelled(values) if match_key(text, None) not in keys]
        respelled = not set(map(typed, absent)).isdisjoint(map(typed, texts))
        if texts and absent and (respelled or len(absent) == len(values)) and len(texts) < _MOST_SEEN:
            raise ConfmatError(
                f"No row of {self.title} passes {option('where')} with {listing(absent)}.",
                f"The column {shown(slot.name)} holds {listing(in_order(texts - {MISSING}), 10) or 'nothing'}.",
            )

    def at(self, chunk: Chunk, row: int) -> str:
        return self.parts[int(chunk["part"][row])].at(chunk["line"][row])


def _is_label(role: str) -> bool:
    return holds_labels(role) or role == "other_actual"


def _is_coded(role: str) -> bool:
    return _is_label(role) or role in (*KEY_ROLES, "where", "model")


def _spelled(values: Sequence[Any]) -> list[Value]:
    return [normal_form(canonical(value, "where")) for value in values]


def _has_decimal_commas(part: Part, places: Sequence[int]) -> bool:
    """Whether these columns of labels hold numbers such as 0,5, as against text such as `1,2` beside words."""
    if not isinstance(part, Delimited) or part.header.separator == "," or max(places) >= len(part.names):
        return False
    texts = {text.strip() for _, row in part.header.sample for place in places for text in row[place : place + 1]}
    texts = {text for text in texts if text and not is_no_number(text)}
    # Outside files with semicolons, 1,2 is likelier two tags, unless another cell such as 1,0 or 0,05 shows otherwise.
    if part.header.separator != ";" and not any(",0" in text for text in texts):
        return False
    return numbers.decimal_mark(texts) == "," and all(numbers.read_number(text, ",") is not None for text in texts)


def _numbers(part: Part, batch: Batch, slot: Slot, place: int, reader: numbers.NumberColumn, counted: Array) -> Array:
    found, bad = reader.read(batch.columns[place])
    if slot.role in WEIGHT_ROLES and found.ndim == 1:
        bad = bad | ~np.isfinite(found) | ((found < 0) & (slot.role != "amount"))
    elif found.ndim > 1 and not holds_scores(slot.role):
        bad = np.ones_like(bad)
    if not (bad & counted).any():
        if slot.role == "frequency":
            return np.where(counted, found, 1)  # an empty row is one skipped row
        return np.where(counted, found.astype(float), 0) if slot.role in WEIGHT_ROLES else found
    row = int((bad & counted).argmax())
    text = cells.as_text(batch.columns[place][row : row + 1])[0].as_py()
    start = f"{part.at(batch.lines[row])}: the column {shown(slot.name)} holds {shown(text) if text else 'nothing'}"
    if text and numbers.is_ambiguous(text) and np.isnan(found[row]).all():
        raise ConfmatError(f"{start}, where the mark could part decimals or thousands. Write 1234 or 1.2340.")
    need = "a finite number that is not negative" if slot.role in ("weight", "frequency") else "a number"
    raise ConfmatError(f"{start}, but the {slot.role} must be {need}. Mend the cell or remove the row.")


def taking(chunk: Chunk, rows: Array) -> Chunk:
    def take(column: Any) -> Any:
        if isinstance(column, pa.Array):
            return cells.take(column, rows)
        return column.take(rows) if isinstance(column, Coded) else column[rows]

    return {key: take(column) for key, column in chunk.items()}


def concatenated(chunks: Sequence[Chunk]) -> Chunk:
    def concatenate(columns: list[Any]) -> Any:
        if isinstance(columns[0], pa.Array):
            return pa.concat_arrays(columns)
        return Coded.concatenate(columns) if isinstance(columns[0], Coded) else np.concatenate(numbers.widened(columns))

    return chunks[0] if len(chunks) == 1 else {key: concatenate([chunk[key] for chunk in chunks]) for key in chunks[0]}
