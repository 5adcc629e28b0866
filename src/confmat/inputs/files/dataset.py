"""The files of one evaluation: opened once, filtered, joined, and added up a chunk at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from confmat.errors import ConfmatError
from confmat.inputs import naming
from confmat.inputs.checks import check_label_count
from confmat.inputs.columns import Column
from confmat.inputs.files import joining
from confmat.inputs.files.adding import Total
from confmat.inputs.files.assigning import assign
from confmat.inputs.files.edges import check_rows
from confmat.inputs.files.formats import part_of, sources_of
from confmat.inputs.files.missing_ids import place_without_id
from confmat.inputs.files.parts import Request
from confmat.inputs.files.sides import Chunk, Side, Slot
from confmat.inputs.roles import KEY_ROLES, WEIGHT_ROLES, holds_labels, holds_scores, is_of_model, owner_of
from confmat.inputs.rows import Frame, Rows
from confmat.labels.identity import name_of
from confmat.labels.spelling import normal_form
from confmat.messages import Message, option
from confmat.tables.counts import Bins
from confmat.tables.origin import Fact

_TRIAL_ROWS = 20_000


class Dataset:
    _is_long = False  # whether an id has a row for each model
    takes_several_answers = False  # whether "predicted" may name a column for each model

    def __init__(
        self,
        paths: Any,
        other_models: Sequence[Any] = (),
        sheet: str | None = None,
        encoding: str | None = None,
        header: bool | None = None,
        quotes: bool | None = None,
        where: Mapping[str, Any] | None = None,
        truth: Any = None,
        id: str | int | None = None,
    ) -> None:
        """`other_models` has the files of each model after the first, if they have files of their own."""
        if id is not None and truth is None and not other_models and not self._is_long:
            raise ConfmatError(f"{option('id')} joins two files. Name the file of actuals with {option('truth')}.")
        if not all(isinstance(flag, bool | None) for flag in (header, quotes)):
            raise ConfmatError("header= and quotes= take True or False.")
        if where is not None and not isinstance(where, Mapping):
            raise ConfmatError('where must map columns to values, as in where={"arm": "student"}.')
        self._where = {
            name: list(kept) if isinstance(kept, list | tuple | set) else [kept] for name, kept in (where or {}).items()
        }
        self._id, self._models = id, 1 + len(other_models)
        self._request = Request((), sheet, header, quotes)
        given = [each for each in (paths, *other_models, truth) if each is not None]
        self._sources = sources_of(given, encoding, self._request)
        self.sides: list[Side] = []
        self._asked: Mapping[str, Any] = {}
        self.counted = Rows({})  # what `rows` gave last

    @property
    def is_joined(self) -> bool:
        return len(self._sources) > 1

    def percent_done(self) -> float:
        sources = [source for side in self._sources for source, _ in side]
        return 100 * sum(source.size * source.share_read for source in sources) / sum(source.size for source in sources)

    def open(self, wanted: Mapping[str, Any], tags: bool = False) -> Mapping[str, Any]:
        """Find each file's header and each role's columns."""
        if not self.sides:
            named = naming.flattened(*wanted.values())
            if self._models > 1:
                named += [naming.Usual("predicted"), naming.Usual("score")]
            unnamed = self._id is None and all(isinstance(name, naming.Usual) for name in named)
            columns = [name for name in (*named, *self._where, self._id) if name is not None]
            request = replace(
                self._request, columns=columns, one_column_will_do=unnamed and len(self._sources) > self._models
            )
            self.sides = self._opened(request, wanted)
            if request.header is False and not any(part.is_numbered for side in self.sides for part in side.parts):
                raise ConfmatError(
                    f"With {option('header', False)}, columns go by their numbers, from 1, but the first row of "
                    f"{self.sides[0].title} holds names that were asked for or are usual ones. Use one or the other."
                )
        self.sides = [Side(side.parts, tags) for side in self.sides]
        return assign(self.sides, self._models, wanted, self._id, self._where, self.takes_several_answers)

    def _opened(self, request: Request, wanted: Mapping[str, Any]) -> list[Side]:
        return [Side([part_of(*each, request) for each in side]) for side in self._sources]

    def chunks(self) -> Iterator[Chunk]:
        if not self.is_joined:
            return self.sides[0].chunks()
        return joining.by_position(self.sides) if self._id is None else joining.by_id(self.sides, self._models)

    def of_role(self, *roles: str) -> list[Slot]:
        return [slot for side in self.sides for slot in side.of_role(*roles)]

    def first_values(self, name: str) -> list[Any]:
        """The first cells of a column of the first file."""
        side = Side(self.sides[0].parts[:1])
        (slot,) = side.add("by", side.parts[0].all_names.index(name) + 1 if name in side.parts[0].names else name)
        chunks = (side.kept(chunk, with_empty_rows=False)[slot] for chunk in side.chunks(keep_all=True))
        return next((list(map(normal_form, column.take(slice(1000)).tolist())) for column in chunks), [])

    def rows(
        self, wanted: Mapping[str, Any], bins: Bins | None, tags: bool, trial: Callable[[Rows], object] | None
    ) -> Rows:
        """`trial` is given the first rows of a large file, so that a wrong column is refused before all is read."""
        asked = self._asked = self.open(wanted, tags)
        total = Total([slot for side in self.sides for slot in side.slots], bins, keeps_rows=self._is_long)
        labels = self.of_role("by")
        if not tags:
            labels += [slot for side in self.sides for slot in side.holding(holds_labels)]
        for chunk in self.chunks():
            if trial and total.rows >= _TRIAL_ROWS:
                trial(self._as_rows(total, asked))
                trial = None
            if merged := total.add(chunk):
                check_label_count(Rows({}), {slot.role: len(merged.columns[slot.field].values) for slot in labels})
        if not total.rows:
            raise self._no_rows()
        self.counted = self._as_rows(total, asked)
        return self.counted

    def every_row(self) -> Rows:
        """What `rows` gave last, read again without adding equal rows up."""
        total = Total([slot for side in self.sides for slot in side.slots], None, keeps_rows=True)
        for chunk in self.chunks():
            total.add(chunk)
        return self._as_rows(total, self._asked)

    def _as_rows(self, total: Total, asked: Mapping[str, Any]) -> Rows:
        cells = total.cells()
        columns: dict[str, Any] = {}
        names: dict[str, Any] = {}
        for role, wanted in asked.items():
            side = next(side for side in self.sides if side.of_role(role))
            slots, numbered = side.of_role(role), side.parts[0].is_numbered
            several = len(slots) > 1 or naming.is_pattern(wanted)
            names[role] = [slot.name for slot in slots] if several else slots[0].name
            if holds_scores(role):
                scores = total.scores_of(role, cells)
                columns[role] = Frame(zip(names[role], scores.T)) if several and not numbered else scores
            elif role not in WEIGHT_ROLES:
                found = [Column(cells.columns[slot.field], (len(cells),), side.orders.get(slot)) for slot in slots]
                if several:  # columns of tags that have only numbers are a matrix's, and so count from 0
                    are_tags = numbered and role not in KEY_ROLES and not self.takes_several_answers
                    columns[role] = Frame(enumerate(found) if are_tags else zip(names[role], found))
                else:
                    columns[role] = found[0].coded.tolist() if side.tags and role not in KEY_ROLES else found[0]
        # A file of one column leaves nothing to choose, and two models' files each have their own names.
        chosen = {
            role: wanted
            for role, wanted in asked.items()
            if (role == "actual" or self._models == 1) and not (self.is_joined and names[role] == "1")
        }
        notes = (*naming.taken(chosen, names), *self._notes())
        check = partial(check_rows, self.sides, cells, self._place)
        without_id = partial(place_without_id, self.sides, self.chunks)
        files = (*self._files(), *self._truth_and_filters())
        return Rows(columns, names, cells.weights, True, notes, self._place, check, without_id, files)

    def _files(self) -> Iterator[Fact]:
        for side in self.sides[: self._models]:
            owner = owner_of(side.holding(is_of_model)[0].role) if self._models > 1 else ""
            yield Fact("file", side.short_title, owner)

    def _truth_and_filters(self) -> Iterator[Fact]:
        yield from (Fact("truth", side.short_title) for side in self.sides[self._models :])
        for name, kept in self._where.items():
            yield Fact("filter", f"{name} is {' or '.join(map(name_of, kept))}")

    def _notes(self) -> Iterator[str]:
        if self.is_joined and self._id is None:
            joined = " and ".join(side.short_title for side in self.sides)
            yield Message(f"Joined {joined} by position.", f"To join by a column, use {option('id')}.")
        for side in self.sides:
            if filtered := side.tally["filtered"]:
                rows = filtered + side.tally["taken"]
                yield f"The filter left out {filtered:,} of the {rows:,} rows of {side.short_title}."

    def accounts(self) -> list[Counter[str]]:
        """For each side, all its records: taken, filtered, blanks, titles, headers and repeats of the header."""
        return [sum((part.left_out for part in side.parts), side.tally) for side in self.sides]

    def _no_rows(self) -> ConfmatError:
        side, account = self.sides[0], self.accounts()[0]
        if account["filtered"]:
            return ConfmatError(f"No row of {side.title} passes all of {option('where')}.")
        return ConfmatError(f"{side.title} has a header but no rows.", side.parts[0].advice)

    def _place(self, role: str, value: Any) -> str:
        """Where a value first stands, found by reading again."""
        for side in self.sides:
            for slot in side.of_role(role)[:1]:
                for chunk in Side(side.parts, side.tags, side.slots, side.filters).chunks():
                    if (found := chunk[slot].where(lambda text: normal_form(text) == value)).any():
                        return f"{side.at(chunk, found.argmax())}: "
        return ""
