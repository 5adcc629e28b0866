"""The one group-by on arrays: from columns of small integer codes to their distinct combinations."""

import math
from collections.abc import Sequence

import numpy as np

from confmat.arrays import BLOCK, Array, blocks, has_long_runs, in_halves, run_starts
from confmat.tables.weights import Weights

_MOST_BINS = 1 << 24
_MOST_KEYS = 1 << 62


def group(codes: Sequence[Array], sizes: Sequence[int], weights: Weights) -> tuple[list[Array], Weights]:
    """The distinct rows of `codes`, sorted, and the weights of each. Column i holds codes below `sizes[i]`."""
    rows, bins = len(weights.rows), math.prod(sizes)
    if bins >= _MOST_KEYS:
        return _group_wide(codes, sizes, weights)
    if rows > BLOCK and list(sizes) == [2, 2] and weights.single and not weights.sums:
        keys, summed = _filled(Weights(_count_two_by_two(*codes)))
    elif bins <= min(8 * rows + 4096, _MOST_BINS):
        keys, summed = _filled(_histogram(codes, sizes, weights))
    else:
        keys, summed = _sum_sorted(_keys(codes, sizes, slice(None), np.int64), weights)
    # Narrow codes take less time to write than they save in every later pass.
    narrow = len(keys) > BLOCK
    keys, columns = keys.astype(np.uint32) if narrow and bins < 1 << 32 else keys, []
    for size in sizes[:0:-1]:
        quotient = keys // max(size, 1)
        keys -= quotient * size
        columns.append(keys)
        keys = quotient
    columns = [keys, *columns[::-1]]
    return [
        column.astype(np.min_scalar_type(size)) if narrow else column for column, size in zip(columns, sizes)
    ], summed


def _keys(codes: Sequence[Array], sizes: Sequence[int], span: slice, dtype: type, room: Array | None = None) -> Array:
    """One number for each row's combination. `room` saves asking the system for fresh memory for each block."""
    keys: Array = codes[0][span]
    out = None if room is None else room[: len(keys)]
    for column, size in zip(codes[1:], sizes[1:]):
        keys = out = np.multiply(keys, size, dtype=dtype, out=out, casting="unsafe")
        np.add(keys, column[span], dtype=dtype, out=keys, casting="unsafe")
    return keys.astype(dtype, copy=False)


def _filled(histogram: Weights) -> tuple[Array, Weights]:
    keys = (histogram.rows != 0).nonzero()[0]
    taken = histogram.take(keys)
    return keys, Weights.of_sums(taken.rows.astype(np.int64, copy=False), taken.sums)


def _count_two_by_two(first: Array, second: Array) -> Array:
    """Sums and an AND: a histogram of four bins stalls on its own last write."""

    def count(span: slice) -> Array:
        ones = np.zeros(3, np.int64)
        for block in blocks(span, 2 * BLOCK):
            left, right = (column[block].astype(np.uint8, copy=False) for column in (first, second))
            ones += (np.count_nonzero(left), np.count_nonzero(right), np.count_nonzero(left & right))
        return ones

    left, right, both = np.sum(in_halves(count, len(first)), axis=0)
    return np.array([len(first) - left - right + both, right - both, left - both, both])


def _histogram(codes: Sequence[Array], sizes: Sequence[int], weights: Weights) -> Weights:
    bins, rows, plain = math.prod(sizes), len(weights.rows), weights.single and not weights.sums
    from_bytes = rows > BLOCK and max(bins, 2 * max(sizes)) <= 1 << 16 and codes[0].itemsize == 1
    key_type = np.uint16 if from_bytes else np.intp

    def fill(span: slice, counter: type) -> Weights:
        counts: Array = np.zeros(bins, counter)
        sums = {name: np.zeros(bins, values.dtype) for name, values in weights.sums.items()}
        # Two threads hand Python's lock back and forth, so they need longer blocks than one does.
        room = np.empty(min(rows, BLOCK) if span.stop - span.start == rows else 4 * BLOCK, key_type)
        for block in blocks(span, max(len(room), 1)):
            keys = _keys(codes, sizes, block, key_type, room)
            if plain and rows > BLOCK and has_long_runs(keys):
                starts = run_starts(keys)
                np.add.at(counts, keys[starts], np.diff(starts, append=len(keys)).astype(counter))
                continue
            keys = keys.astype(np.intp, copy=False)
            np.add.at(counts, keys, counter(1) if weights.single else weights.rows[block])
            for name, values in weights.sums.items():
                np.add.at(sums[name], keys, values[block])
        return Weights.of_sums(counts, sums)

    if bins <= BLOCK:
        return _added(in_halves(lambda span: fill(span, np.int64), rows))
    if plain and rows > 32 * BLOCK and _is_spread_thin(codes, sizes):
        # Counters of 16 bits keep a large histogram in cache. If one has wrapped, the total shows it.
        halves = in_halves(lambda span: fill(span, np.uint16), rows)
        counts = np.add(halves[0].rows, halves[1].rows, dtype=np.int32)
        if counts.sum() == rows:
            return Weights(counts)
    return fill(slice(0, rows), np.int32 if weights.single and rows < 1 << 31 else np.int64)


def _added(halves: Sequence[Weights]) -> Weights:
    if len(halves) == 1:
        return halves[0]
    first, second = halves
    return Weights.of_sums(
        first.rows + second.rows, {name: sums + second.sums[name] for name, sums in first.sums.items()}
    )


def _is_spread_thin(codes: Sequence[Array], sizes: Sequence[int]) -> bool:
    """Whether a sample suggests that no cell has more rows than a 16-bit counter holds."""
    stride = len(codes[0]) // 4096
    sample = _keys(codes, sizes, slice(None, None, stride), np.intp)
    return bool(np.unique(sample, return_counts=True)[1].max() * stride < 1 << 16)


def _sum_sorted(keys: Array, weights: Weights) -> tuple[Array, Weights]:
    if weights.single and not weights.sums:
        keys = np.sort(keys)
        starts = run_starts(keys)
        return keys[starts], Weights(np.diff(starts, append=len(keys)))
    shift = int(weights.rows.max(initial=0)).bit_length()
    if not weights.sums and int(keys.max(initial=0)) * 2**shift < _MOST_KEYS:
        # Sorting by value is several times quicker than finding the order, so the rows ride in each key's low bits.
        packed = (keys << shift) | weights.rows
        packed.sort()
        keys, rows = packed >> shift, packed & (2**shift - 1)
        starts = run_starts(keys)
        return keys[starts], sum_runs(Weights(rows), starts)
    order = keys.argsort()
    starts = run_starts(keys[order])
    return keys[order[starts]], sum_runs(weights.take(order), starts)


def _group_wide(codes: Sequence[Array], sizes: Sequence[int], weights: Weights) -> tuple[list[Array], Weights]:
    """For columns whose combinations one int64 cannot number, such as many models' answers.

    As many columns as fit are numbered at a time. The rank of their combination then stands in for them all.
    """
    ranks, distinct, start = np.zeros(len(weights.rows), np.int64), 1, 0
    while True:
        stop = start + 1
        while stop < len(sizes) and distinct * math.prod(sizes[start : stop + 1]) < _MOST_KEYS:
            stop += 1
        for block in blocks(slice(0, len(ranks))):
            ranks[block] = _keys([ranks, *codes[start:stop]], [distinct, *sizes[start:stop]], block, np.int64)
        order = ranks.argsort()
        starts = run_starts(ranks[order])
        if stop == len(sizes) or len(starts) == len(ranks):
            break
        ranks[order] = np.arange(len(starts)).repeat(np.diff(starts, append=len(order)))
        distinct, start = len(starts), stop
    firsts = order[starts]
    narrow = (column.astype(np.min_scalar_type(size), copy=False) for column, size in zip(codes, sizes))
    return [column.take(firsts) for column in narrow], sum_runs(weights.take(order), starts)


def sum_runs(weights: Weights, starts: Array) -> Weights:
    return weights.map(lambda values: np.add.reduceat(values, starts))
