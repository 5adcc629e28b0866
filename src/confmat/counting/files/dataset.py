"""The files of one evaluation: opened once, filtered, joined, and added up a chunk at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from confmat.counting import naming
from confmat.counting.columns import Column
from confmat.counting.files import joining, numbers
from confmat.counting.files.assigning import assign
from confmat.counting.files.cells import as_coded
from confmat.counting.files.delimited import Delimited
from confmat.counting.files.edges import check_edges, check_header
from confmat.counting.files.formats import part_of, sources_of
from confmat.counting.files.parts import Request
from confmat.counting.files.sides import LABEL_ROLES, Chunk, Side, Slot
from confmat.counting.options import Options
from confmat.counting.rows import MASS_ROLES, SCORE_ROLES, Frame, Rows, check_numbers
from confmat.counting.scored import Bins, binned
from confmat.counting.settling import check_label_count
from confmat.errors import ConfmatError
from confmat.labels.spelling import tidy
from confmat.messages import Message, option
from confmat.tables.cells import Cells
from confmat.tables.mass import Mass, check_total

_TRIAL_ROWS = 20_000
_FEWEST_TO_MERGE = 1 << 19  # cells


class Dataset:
    def __init__(
        self,
        paths: Any,
        sheet: str | None = None,
        encoding: str | None = None,
        header: bool | None = None,
        quotes: bool | None = None,
        where: Mapping[str, Any] | None = None,
        truth: Any = None,
        id: str | int | None = None,
        candidate_data: Any = None,
    ) -> None:
        if id is not None and truth is None and candidate_data is None:
            raise ConfmatError(f"{option('id')} joins two files. Name the file of actuals with {option('truth')}.")
        if where is not None and not isinstance(where, Mapping):
            raise ConfmatError('where must map columns to values, as in where={"arm": "student"}.')
        self._where = {
            name: list(kept) if isinstance(kept, list | tuple | set) else [kept] for name, kept in (where or {}).items()
        }
        self._id, self._models = id, 1 + (candidate_data is not None)
        self._request = Request((), sheet, header, quotes)
        self._sources = sources_of(
            [each for each in (paths, candidate_data, truth) if each is not None], encoding, self._request
        )
        self.sides: list[Side] = []
        self.counted = Rows({})  # what `rows` gave last

    def percent_done(self) -> float:
        sources = [source for side in self._sources for source, _ in side]
        return 100 * sum(source.size * source.share_read for source in sources) / sum(source.size for source in sources)

    def open(self, wanted: Mapping[str, Any], tags: bool = False) -> Mapping[str, Any]:
        """Find each file's header and each role's columns."""
        if not self.sides:
            named = [name for each in wanted.values() for name in (each if isinstance(each, list | tuple) else [each])]
            named += [naming.Usual(role) for role in ("predicted", "score") if self._models == 2]
            unnamed = self._id is None and all(isinstance(name, naming.Usual) for name in named)
            columns = [name for name in (*named, *self._where, self._id) if name is not None]
            request = replace(
                self._request, columns=columns, one_column_will_do=unnamed and len(self._sources) > self._models
            )
            self.sides = [Side([part_of(*each, request) for each in side]) for side in self._sources]
            if request.header is False and not any(part.is_numbered for side in self.sides for part in side.parts):
                raise ConfmatError(
                    f"With {option('header', False)}, columns go by their numbers, from 1, but the first row of "
                    f"{self.sides[0].title} holds names that were asked for or are usual ones. Use one or the other."
                )
        self.sides = [Side(side.parts, tags) for side in self.sides]
        return assign(self.sides, self._models, wanted, self._id, self._where)

    def chunks(self) -> Iterator[Chunk]:
        if len(self.sides) == 1:
            return self.sides[0].chunks()
        return joining.by_position(self.sides) if self._id is None else joining.by_id(self.sides, self._models)

    def of_role(self, *roles: str) -> list[Slot]:
        return [slot for side in self.sides for slot in side.of_role(*roles)]

    def first_rows(self, wanted: Mapping[str, Any]) -> tuple[list[str], list[str], Callable[[str], list[Any]]]:
        """The first file's columns, those of them that are in use, and a way to the first values of any."""
        self.open(wanted)
        part = self.sides[0].parts[0]

        def head(name: str) -> list[Any]:
            place = part.all_names.index(name)
            batch = next((batch for batch in part.batches([place], []) if len(batch.lines)), None)
            values = as_coded(batch.columns[place][:1000], name).tolist() if batch else []
            return [
                tidy(value)
                for value, empty in zip(values, [False] * 1000 if not batch or batch.empty is None else batch.empty)
                if not empty
            ]

        return part.all_names if len(self.sides) == 1 else [], [slot.name for slot in self.sides[0].slots], head

    def rows(
        self, wanted: Mapping[str, Any], bins: Bins | None, tags: bool, trial: Callable[[Rows], object] | None
    ) -> Rows:
        """`trial` is given the first rows of a large file, so that a wrong column is refused before all is read."""
        asked = self.open(wanted, tags)
        parts: list[Cells] = []
        lines, waiting, limit, heaviest = 0, 0, _FEWEST_TO_MERGE, 0.0
        for chunk in self.chunks():
            if trial and lines >= _TRIAL_ROWS:
                trial(self._as_rows(_merged(parts), asked))
                trial = None
            for slot in self.of_role("weight"):
                heaviest = max(heaviest, chunk[slot].max(initial=0))
                check_numbers(slot.name, "weight", np.array([heaviest]))
            parts.append(self._cells(chunk, bins))
            lines, waiting = lines + len(chunk[self.of_role("actual")[0]].codes), waiting + len(parts[-1]) + 1000
            if waiting > limit:
                parts = [_merged(parts).collapsed()]
                waiting, limit = len(parts[0]), max(_FEWEST_TO_MERGE, 4 * len(parts[0]))
                if not tags:
                    sizes = {
                        slot.role: len(parts[0].columns[slot.key].values)
                        for slot in self.of_role(*LABEL_ROLES)[:3]
                        if slot.key in parts[0].columns
                    }
                    check_label_count(Rows({}), sizes)
        if not lines:
            raise self._no_rows()
        self.counted = self._as_rows(_merged(parts), asked)
        return self.counted

    def _cells(self, chunk: Chunk, bins: Bins | None) -> Cells:
        columns = {slot.key: chunk[slot] for slot in self.of_role(*LABEL_ROLES, "by") if slot.role != "other_actual"}
        masses = {slot.role: chunk[slot].astype(float, copy=False) for slot in self.of_role("weight", "amount")}
        for slot in self.of_role("frequency"):
            check_numbers(slot.name, "frequency", chunk[slot])
            masses["frequency"] = check_total(chunk[slot]).astype(np.int64)
        mass = Mass.of_rows(len(chunk[self.of_role("actual")[0]].codes), **masses)
        if not (scored := self.of_role(*SCORE_ROLES)):
            return Cells(columns, mass).collapsed()
        scores = np.column_stack([chunk[slot] for slot in scored]).astype(float, copy=False)
        return Cells(columns, mass, binned(scores, bins) if bins else scores)

    def _as_rows(self, cells: Cells, asked: Mapping[str, Any]) -> Rows:
        columns: dict[str, Any] = {}
        names: dict[str, Any] = {}
        for role, wanted in asked.items():
            slots = self.of_role(role)
            side = next(side for side in self.sides if slots[0] in side.slots)
            several = len(slots) > 1 or naming.is_pattern(wanted)
            names[role] = [slot.name for slot in slots] if several else slots[0].name
            if role in MASS_ROLES:
                if several:
                    raise ConfmatError(f"{option(role)} takes one column, but got {len(slots)}.")
            elif role in SCORE_ROLES:
                columns[role] = self._scores(cells, slots, named=several and not side.parts[0].is_numbered)
            else:
                found = [Column(cells.columns[slot.key], (len(cells),), side.orders.get(slot)) for slot in slots]
                # Columns of tags that have only numbers are a matrix's, and so count from 0.
                keys = range(len(slots)) if side.parts[0].is_numbered and role != "by" else names[role]
                one = found[0].coded.tolist() if side.tags and role != "by" else found[0]
                columns[role] = Frame(zip(keys, found)) if several else one
        guessed = {role: name for role, name in asked.items() if role == "actual" or self._models == 1}
        notes = (*naming.taken(guessed, names), *self._notes())
        return Rows(
            columns, names, cells.mass, True, notes, self._place, partial(self._check, cells, "frequency" in asked)
        )

    def _scores(self, cells: Cells, slots: Sequence[Slot], named: bool) -> Any:
        assert cells.scores is not None
        every = self.of_role(*SCORE_ROLES)
        own = cells.scores if len(slots) == len(every) else cells.scores[:, [every.index(slot) for slot in slots]]
        if named:
            return Frame(zip((slot.name for slot in slots), own.T))
        return own[:, 0] if own.shape[1] == 1 else own

    def _notes(self) -> Iterator[str]:
        if len(self.sides) > 1 and self._id is None:
            joined = " and ".join(side.short_title for side in self.sides)
            yield Message(f"Joined {joined} by position.", f"To join by a column, use {option('id')}.")
        for side in self.sides:
            if filtered := side.tally["filtered"]:
                yield f"The filter left out {filtered:,} of the {filtered + side.tally['taken']:,} rows of {side.short_title}."

    def accounts(self) -> list[Counter[str]]:
        """For each side, all its records: taken, filtered, blanks, titles, headers and repeats of the header."""
        return [sum((part.left_out for part in side.parts), side.tally) for side in self.sides]

    def _no_rows(self) -> ConfmatError:
        side, account = self.sides[0], self.accounts()[0]
        if account["filtered"]:
            return ConfmatError(f"No row of {side.title} passes all of {option('where')}.")
        return ConfmatError(f"{side.title} has a header but no rows.", side.parts[0].advice)

    def _check(self, cells: Cells, has_frequency: bool, options: Options) -> None:
        """Refuse rows that were taken for a header but are data, and rows that were counted but are not."""
        lines = replace(cells, mass=Mass(cells.mass.rows.clip(max=1))) if has_frequency else cells
        seen = {slot: lines.rows_by_value(slot.key) for slot in self.of_role(*LABEL_ROLES) if slot.key in cells.columns}
        if sum(map(len, seen.values())) > 400_000:
            return
        for side in self.sides:
            for index, part in enumerate(side.parts):
                if not isinstance(part, Delimited):
                    continue
                own = {
                    slot.places[index]: seen[slot]
                    for slot in side.slots
                    if slot in seen and slot.places[index] < len(part.names)
                }
                scored = [
                    slot.places[index] for slot in side.of_role(*SCORE_ROLES) if slot.places[index] < len(part.names)
                ]
                check_header(part, own, scored, list(seen.values()))
                if own and options.labels is None:
                    check_edges(part, own, list(seen.values()), options.ignore, len(side.parts))

    def _place(self, role: str, value: Any) -> str:
        """Where a value first stands, found by reading again."""
        for side in self.sides:
            for slot in side.of_role(role)[:1]:
                for chunk in Side(side.parts, side.tags, side.slots, side.filters).chunks():
                    if (found := chunk[slot].where(lambda text: tidy(text) == value)).any():
                        return f"{side.at(chunk, found.argmax())}: "
        return ""


def _merged(parts: Sequence[Cells]) -> Cells:
    if len(parts) == 1:
        return parts[0]
    if scores := [part.scores for part in parts if part.scores is not None]:
        parts = [replace(part, scores=each) for part, each in zip(parts, numbers.widened(scores))]
    return Cells.concatenate(parts)
