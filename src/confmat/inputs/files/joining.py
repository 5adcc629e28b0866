"""Joining predictions to their actuals, and one model's file to another's."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.inputs.files import cells
from confmat.inputs.files.sides import Chunk, Side, concatenated, taking
from confmat.inputs.pivoting import by_match_key
from confmat.inputs.roles import WEIGHT_ROLES, holds_scores
from confmat.labels.identity import MISSING, UNMATCHED
from confmat.messages import option
from confmat.tables.coded import Coded

_USE_ID = f"Name a column to join on with {option('id')}."


def by_position(sides: Sequence[Side]) -> Iterator[Chunk]:
    """Row by row where the files are equally long; else by the rows that count, if those are equally many."""
    lengths, filled, kept = np.transpose([_lengths(side) for side in sides])
    if lengths.min() >= filled.max():  # they differ at most in empty rows at the end
        for chunks in _zipped([side.chunks(keep_all=True) for side in sides]):
            spacers = _spacers(sides, chunks)
            passes = np.all([chunk["passes"] for chunk in chunks], axis=0)
            counted = [
                side.kept({**chunk, "passes": passes, "empty": spacers}, False) for side, chunk in zip(sides, chunks)
            ]
            yield _checked(sides, counted)
        for side, surplus in zip(sides, (lengths - lengths.min()).tolist()):
            side.tally["blanks"] += surplus
        return
    # Empty rows can be left out only if just one file has them: else they may be missing values.
    with_holes = sum(
        side.counts_empty_rows and not side.filters and rows < end for side, rows, end in zip(sides, kept, filled)
    )
    if len(set(kept)) > 1 or with_holes > 1:
        sizes = kept if any(side.filters for side in sides) else filled
        told = " but ".join(f"{side.title} has {plural(size, 'row')}" for side, size in zip(sides, sizes))
        raise ConfmatError(f"{told}, so they cannot be joined by position.", _USE_ID)
    for chunks in _zipped([_without_empty_rows(side) for side in sides]):
        yield _checked(sides, chunks)


def _without_empty_rows(side: Side) -> Iterator[Chunk]:
    return (side.kept(chunk, with_empty_rows=False) for chunk in side.chunks(keep_all=True))


def _lengths(side: Side) -> tuple[int, int, int]:
    """All its rows; those up to the last that is not empty; and those that are not empty and pass the filters."""
    length = filled = kept = 0
    for chunk in side.chunks(keep_all=True):
        if not chunk["empty"].all():
            filled = length + len(chunk["empty"]) - int(chunk["empty"][::-1].argmin())
        length, kept = length + len(chunk["empty"]), kept + int((chunk["passes"] & ~chunk["empty"]).sum())
    return length, filled, kept


def _spacers(sides: Sequence[Side], chunks: Sequence[Chunk]) -> Array:
    """The empty rows that only space the files out. One that is in just one file would shift all after it."""
    everywhere: Array = np.all([chunk["empty"] for chunk in chunks], axis=0)
    for side, chunk in zip(sides, chunks):
        if not side.counts_empty_rows and (alone := chunk["empty"] & ~everywhere).any():
            raise ConfmatError(
                f"{side.at(chunk, alone.argmax())}: this row is empty, and could be a gap or a row of missing values.",
                _USE_ID,
            )
    return np.zeros_like(everywhere) if all(side.counts_empty_rows for side in sides) else everywhere


def _zipped(streams: Sequence[Iterator[Chunk]]) -> Iterator[list[Chunk]]:
    """Chunks of equal length, until one stream ends."""
    waiting: list[Chunk | None] = [None] * len(streams)
    while True:
        ready = [chunk or next(stream, {}) for chunk, stream in zip(waiting, streams)]
        if not all(ready):
            break
        rows = min(len(chunk["line"]) for chunk in ready)
        yield [taking(chunk, np.arange(rows)) for chunk in ready]
        waiting = [
            taking(chunk, np.arange(rows, len(chunk["line"]))) if len(chunk["line"]) > rows else None for chunk in ready
        ]
    for stream in streams:  # each makes its last checks as it ends
        for _ in stream:
            pass


def by_id(sides: Sequence[Side], models: int) -> Iterator[Chunk]:
    """The first `models` sides are models' files, which must hold the same ids. The columns are held in memory."""
    ids, wholes = _with_keys(sides)
    rows = [_row_of_each_id(side, whole, ids) for side, whole in zip(sides, wholes)]
    for one, other in permutations(range(models), 2):
        if absent := _described(ids, (rows[one] >= 0) & (rows[other] < 0)):
            problem = f"{sides[other].title} lacks {absent} of {sides[one].title}."
            raise ConfmatError(problem, "Both models must be run on the same rows.")
    if not all(len(whole["key"]) for whole in wholes):
        return
    _check_common_ids(sides, wholes, ids, rows[-1])
    present = np.any([row >= 0 for row in rows], axis=0)
    chunks = [
        _spread(side, whole, row[present], _described(ids, present & (row < 0)))
        for side, whole, row in zip(sides, wholes, rows)
    ]
    yield _checked(sides, chunks, cells.take(ids, present.nonzero()[0]))


def long_rows(sides: Sequence[Side]) -> Iterator[Chunk]:
    """The rows of the first side, in which an id may repeat, with any second side's columns beside them.

    "id" has each row's id, and "file" its part. An id that only the second side has gets a row too, of the file -1.
    """
    ids, wholes = _with_keys(sides)
    if not all(len(whole["key"]) for whole in wholes):
        return
    chunk, keys, files = wholes[0], wholes[0]["key"], wholes[0]["part"]
    if len(sides) > 1:
        truth_rows = _row_of_each_id(sides[1], wholes[1], ids)
        _check_common_ids(sides, wholes, ids, truth_rows)
        is_answered = np.bincount(keys, minlength=len(ids)) > 0
        unanswered = ~is_answered & (truth_rows >= 0)
        none = np.full(np.count_nonzero(unanswered), -1)
        own_rows = np.append(np.arange(len(keys)), none)
        keys, files = np.append(keys, unanswered.nonzero()[0]), np.append(files, none)
        answers = _spread(sides[0], wholes[0], own_rows, _described(ids, unanswered))
        truth = _spread(sides[1], wholes[1], truth_rows[keys], _described(ids, is_answered & (truth_rows < 0)))
        chunk = _checked(sides, [answers, truth])
    yield {**chunk, "id": Coded(ids.to_pylist(), keys), "file": files}


def _with_keys(sides: Sequence[Side]) -> tuple[pa.Array, list[Chunk]]:
    """The distinct ids, and each side's rows that count, with each one's place among the ids as "key"."""
    wholes = [_whole(side) for side in sides]
    ids, keys = _numbered([_comparable(whole.pop(side.of_role("id")[0])) for side, whole in zip(sides, wholes)])
    # An id that a filter removes from one file leaves them all; it is not one that went unanswered.
    gone = np.zeros(len(ids), bool)
    for whole, key in zip(wholes, keys):
        removed = np.zeros(len(ids), bool)
        removed[key[~whole["passes"]]] = True
        removed[key[whole["passes"]]] = False
        gone |= removed
    wholes = [
        side.kept({**whole, "key": key, "passes": whole["passes"] & ~gone[key]}, False)
        for side, whole, key in zip(sides, wholes, keys)
    ]
    is_blank = cells.as_numpy(pc.binary_length(ids)) == 0
    for side, whole in zip(sides, wholes):
        if (blank := is_blank[whole["key"]]).any():
            raise ConfmatError(
                f"{side.at(whole, blank.argmax())}: the id is missing, in {blank.sum():,} of the rows. Each needs one."
            )
    return ids, wholes


def _check_common_ids(sides: Sequence[Side], wholes: Sequence[Chunk], ids: pa.Array, last_rows: Array) -> None:
    if (last_rows[wholes[0]["key"]] < 0).all():
        first, last = (shown(ids[whole["key"][0]].as_py()) for whole in (wholes[0], wholes[-1]))
        problem = f"{sides[0].title} and {sides[-1].title} have no id in common: one has {first}, the other {last}."
        raise ConfmatError(problem, f"Check {option('id')}.")


def _whole(side: Side) -> Chunk:
    if not (chunks := list(side.chunks(keep_all=True))):
        raise ConfmatError(f"{side.title} has a header but no rows.")
    return concatenated(chunks)


def _numbered(columns: Sequence[pa.Array]) -> tuple[pa.Array, list[Array]]:
    """The distinct ids, and each row's place among them."""
    coded = pa.chunked_array(columns).dictionary_encode(null_encoding="encode").chunks
    return coded[-1].dictionary, [cells.as_numpy(each.indices) for each in coded]


def _comparable(ids: pa.Array) -> pa.Array:
    """Without the differences that would rule out a match: spaces, Unicode forms, and 1.0 against 1."""
    ids = pc.utf8_trim(ids, " \t\xa0")
    if not pc.all(pc.string_is_ascii(ids)).as_py():
        ids = pc.utf8_normalize(ids, "NFC")
    if pc.any(pc.ends_with(ids, "0")).as_py() and not pc.all(pc.ascii_is_alnum(ids)).as_py():
        ids = pc.replace_substring_regex(ids, "^(-?[0-9]+)[.,]0+$", r"\1")
    return ids


def _row_of_each_id(side: Side, whole: Chunk, ids: pa.Array) -> Array:
    """-1 where the side lacks the id."""
    if repeated := _described(ids, np.bincount(whole["key"], minlength=len(ids)) > 1):
        raise ConfmatError(
            f"{side.title} repeats {repeated}.", f"Keep one row for each, or pick rows with {option('where')}."
        )
    rows = np.full(len(ids), -1)
    rows[whole["key"]] = np.arange(len(whole["key"]))
    return rows


def _described(ids: pa.Array, picked: Array) -> str:
    """How many ids are picked, with examples; nothing if none is."""
    places = picked.nonzero()[0]
    examples = listing(cells.take(ids, places[:3]).to_pylist())
    return f"{plural(len(places), 'id')} (such as {examples})" if examples else ""


def _spread(side: Side, whole: Chunk, rows: Array, lacking: str) -> Chunk:
    """The side's columns with a row for each id. `lacking` describes the ids that it has no row for."""
    chunk = taking({slot: whole[slot] for slot in side.slots if slot.role != "id"}, rows)
    for slot, column in chunk.items() if lacking else ():
        if slot.role in WEIGHT_ROLES:
            raise ConfmatError(
                f"{side.title} holds the {slot.role} but lacks {lacking}, which would have none. Add or remove them."
            )
        if holds_scores(slot.role):
            chunk[slot] = column.astype(float)
            chunk[slot][rows < 0] = np.nan
        elif isinstance(column, Coded):
            chunk[slot] = column.replacing(rows < 0, MISSING if slot.role == "by" else UNMATCHED)
    if side.of_role("cluster"):
        chunk |= taking({"line": whole["line"], "part": whole["part"]}, rows)
    return chunk


def _checked(sides: Sequence[Side], chunks: Sequence[Chunk], ids: pa.Array | None = None) -> Chunk:
    """The sides' chunks as one, if the models' files agree on the actuals."""
    joined = {key: column for chunk in chunks for key, column in chunk.items()}
    joined["sides"] = chunks  # each with its own lines, for messages
    owner, own = next((side, chunk) for side, chunk in zip(sides, chunks) if side.of_role("actual"))
    for side in sides:
        for slots in zip(owner.of_role("actual"), side.of_role("other_actual")):
            both = Coded.concatenate([by_match_key(joined[slot]) for slot in slots])
            if (differ := np.not_equal(*np.split(both.codes, 2))).any():
                row = int(differ.argmax())
                place = owner.at(own, row) if ids is None else f"id {shown(ids[row].as_py())}"
                labels = " and ".join(shown(joined[slot].values[joined[slot].codes[row]]) for slot in slots)
                raise ConfmatError(
                    f"{owner.title} and {side.title} disagree on the actual ({place}: {labels}).",
                    f"If the rows are in another order, join them with {option('id')}." if ids is None else "",
                )
    return joined
