"""Sets of tags, actual and predicted, for many rows, stored sparsely."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import BLOCK, Array, in_parallel, run_starts, spans, sum_by

IN_ACTUAL, IN_PREDICTED, IN_BOTH = 1, 2, 3


@dataclass(frozen=True)
class TagRows:
    """One entry for each tag of a row, actual or predicted, sorted by row and then by tag."""

    names: Sequence[Any]
    count: int
    row: Array
    tag: Array
    found_in: Array  # IN_ACTUAL, IN_PREDICTED or IN_BOTH

    @classmethod
    def of_entries(cls, names: Sequence[Any], count: int, row: Array, tag: Array, found_in: Array) -> "TagRows":
        """From entries in any order, which may repeat."""
        bits = len(names).bit_length()
        keys = (row.astype(np.int64) << bits | tag) << 2 | found_in
        keys.sort(kind="stable" if len(keys) > 1 and (keys[1:] < keys[:-1]).sum() < 4 else None)
        starts = run_starts(keys >> 2)
        found_in = np.bitwise_or.reduceat(keys.astype(np.uint8) & IN_BOTH, starts)
        keys = keys[starts] >> 2
        return cls(names, count, keys >> bits, keys & ((1 << bits) - 1), found_in)

    @classmethod
    def of_matrix(cls, names: Sequence[Any], found_in: Array) -> "TagRows":
        """From a dense matrix that holds where each tag is found, or 0."""
        places = (found_in.ravel() != 0).nonzero()[0]
        row = places // max(len(names), 1)
        return cls(names, len(found_in), row, places - row * len(names), found_in.ravel()[places])

    @classmethod
    def of_sparse(cls, names: Sequence[Any], actual: Any, predicted: Any) -> "TagRows":
        """From two SciPy CSR matrices of uint8 flags, with sorted columns."""

        def merged(span: slice) -> tuple[Array, Array, Array]:
            found_in = (_rows_of(actual, span, IN_ACTUAL) + _rows_of(predicted, span, IN_PREDICTED)).tocoo(copy=False)
            return found_in.row + span.start, found_in.col, found_in.data

        count = actual.shape[0]
        halves = [slice(0, count // 2), slice(count // 2, count)] if actual.nnz > BLOCK else [slice(0, count)]
        return cls(names, count, *map(np.concatenate, zip(*in_parallel(merged, halves, actual.nnz))))

    @cached_property
    def starts(self) -> Array:
        """Where each row's entries begin, and where the last ends."""
        return np.concatenate([[0], np.bincount(self.row, minlength=self.count).cumsum()])

    def take(self, index: Array) -> "TagRows":
        lengths = self.starts[index + 1] - self.starts[index]
        kept = spans(self.starts[index], lengths)
        row = np.repeat(np.arange(len(index)), lengths)
        return TagRows(self.names, len(index), row, self.tag[kept], self.found_in[kept])

    def keeping(self, entries: Array) -> "TagRows":
        return TagRows(self.names, self.count, self.row[entries], self.tag[entries], self.found_in[entries])

    def recoded(self, names: Sequence[Any], places: Sequence[int]) -> "TagRows":
        """The same rows over new `names`, given the new place of each old name."""
        if list(places) == list(range(len(places))):
            return TagRows(names, self.count, self.row, self.tag, self.found_in)
        return TagRows.of_entries(names, self.count, self.row, np.array(places, np.intp)[self.tag], self.found_in)

    def renamed(self, names: Sequence[Any]) -> "TagRows":
        places: dict[Any, int] = {}
        moved = [places.setdefault(name, len(places)) for name in names]
        return self.recoded(list(places), moved)

    def rows_with(self, tag: int, found_in: int) -> Array:
        flags = np.zeros(self.count, bool)
        flags[self.row[(self.tag == tag) & (self.found_in & found_in != 0)]] = True
        return flags

    def occurrences(self, found_in: int) -> dict[Any, int]:
        counts = np.bincount(self.tag[self.found_in & found_in != 0], minlength=len(self.names))
        return {name: count for name, count in zip(self.names, counts.tolist()) if count}

    def distinct(self) -> tuple["TagRows", Array]:
        """The distinct rows, and each row's place among them."""
        exact = len(self.names) <= 32  # two bits a tag fit one word; more tags are hashed, then compared
        bins = 4 * len(self.names)
        if exact:
            words = (np.arange(bins) % 4).astype(np.uint64) << (np.arange(bins) // 4 * 2).astype(np.uint64)
        else:
            words = np.random.default_rng(0).integers(0, 1 << 64, bins, dtype=np.uint64)
        keys = sum_by(self.row, words.take(self.tag * 4 + self.found_in), self.count)
        unique, places = np.unique(keys, return_inverse=True)
        examples = np.empty(len(unique), np.intp)
        examples[places] = np.arange(self.count)
        kept = self.take(examples)
        if exact or self._equals(kept.take(places)):
            return kept, places
        return self, np.arange(self.count)

    def _equals(self, other: "TagRows") -> bool:
        pairs = ((self.row, other.row), (self.tag, other.tag), (self.found_in, other.found_in))
        return all(np.array_equal(mine, theirs) for mine, theirs in pairs)

    @staticmethod
    def concatenate(parts: Sequence["TagRows"]) -> "TagRows":
        names = list(dict.fromkeys(name for part in parts for name in part.names))
        places = {name: place for place, name in enumerate(names)}
        parts = [part.recoded(names, [places[name] for name in part.names]) for part in parts]
        offsets = np.cumsum([0, *(part.count for part in parts)])
        return TagRows(
            names,
            int(offsets[-1]),
            np.concatenate([part.row + offset for part, offset in zip(parts, offsets)]),
            np.concatenate([part.tag for part in parts]),
            np.concatenate([part.found_in for part in parts]),
        )


def _rows_of(flags: Any, span: slice, found_in: int) -> Any:
    """Some rows of a CSR matrix with `found_in` for each flag. Slicing would copy the columns too."""
    ends = flags.indptr[span.start : span.stop + 1]
    entries = slice(ends[0], ends[-1])
    shape = (len(ends) - 1, flags.shape[1])
    return type(flags)((flags.data[entries] * np.uint8(found_in), flags.indices[entries], ends - ends[0]), shape=shape)
