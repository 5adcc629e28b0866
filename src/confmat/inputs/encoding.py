"""Coding a NumPy array or a list: its distinct values, and each row's place among them."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from confmat.arrays import Array, as_bytes, blocks, in_halves, run_starts
from confmat.tables.coded import Coded

_SMALL_RANGE = 1 << 10  # a range this short is cheaper to keep whole than to thin out
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def encode_array(array: Array) -> Coded:
    """For a flat array. Some of the values returned may be held by no row."""
    kind = array.dtype.kind
    if not len(array):
        return Coded([], np.zeros(0, np.intp))
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder())
    if kind == "b":
        return Coded([False, True], as_bytes(array))
    if kind in "iu":
        return _encode_integers(array)
    if kind == "f" and array.itemsize <= 8:
        return _encode_floats(array)
    if kind in "US" and array.itemsize:
        return _encode_text(array)
    if kind in "mM":
        examples, codes = _factorize(array.view(np.uint64))
        return Coded(list(array[examples]), codes)
    return encode_list(array.tolist())


def encode_list(items: Sequence[Any]) -> Coded:
    """Raises TypeError for items that cannot be hashed."""
    places: defaultdict[Any, int] = defaultdict()
    places.default_factory = places.__len__
    parts = [np.zeros(0, np.uint8)]
    for block in blocks(slice(0, len(items)), 1 << 13):
        # itemgetter looks a whole block up in one call, and bytes() packs it in another.
        batch = items[block]
        found = itemgetter(*batch)(places) if len(batch) > 1 else (places[batch[0]],)
        parts.append(
            np.frombuffer(bytes(found), np.uint8) if len(places) < 256 else np.fromiter(found, np.int32, len(found))
        )
    return Coded(list(places), np.concatenate(parts))


def _encode_integers(array: Array) -> Coded:
    # Seen as unsigned, a negative number is huge: one pass finds both the top and whether there is one.
    unsigned = array.view(f"u{array.itemsize}")
    low, high = 0, int(max(in_halves(lambda span: np.maximum.reduce(unsigned[span]), len(array))))
    longest = max(_SMALL_RANGE, min(len(array) // 4, 1 << 22))
    if high >= longest or high > _largest(array.dtype):
        low, high = int(array.min()), int(array.max())
    if high - low >= longest:
        examples, codes = _factorize(unsigned)
        return Coded(array[examples].tolist(), codes)
    if low or array.dtype == np.uint64:
        narrow = np.empty(len(array), np.min_scalar_type(high - low))
        array = np.subtract(unsigned, unsigned.dtype.type(low % (1 << 8 * array.itemsize)), narrow, casting="unsafe")
    coded = Coded(range(low, high + 1), array)
    return coded if high - low < _SMALL_RANGE else coded.used()


@functools.cache
def _largest(dtype: np.dtype[Any]) -> int:
    return int(np.iinfo(dtype).max)


def _encode_floats(array: Array) -> Coded:
    whole = np.empty(len(array), np.int16)

    def convert(span: slice) -> bool:
        with np.errstate(invalid="ignore"):
            for block in blocks(span):
                whole[block] = array[block]
                if not (whole[block] == array[block]).all():
                    return False
        return True

    if all(in_halves(convert, len(array))):
        return _encode_integers(whole)
    examples, codes = _factorize(array.view(f"u{array.itemsize}"))
    values = array[examples]
    return Coded(values.tolist() if array.itemsize == 8 else list(values), codes)


def _encode_text(array: Array) -> Coded:
    """Hash each row's bytes, group by hash, then check that rows with one hash are equal."""
    width = next(width for width in (8, 4, 2, 1) if array.itemsize % width == 0)
    words = np.ascontiguousarray(array).view(f"u{width}").reshape(len(array), -1)
    factors = np.cumprod(np.full(words.shape[1], _GOLDEN))
    hashes = np.empty(len(array), np.uint64)
    in_halves(lambda span: [np.matmul(words[part], factors, hashes[part]) for part in blocks(span)], len(array))
    examples, codes = _factorize(hashes)
    known = words[examples]

    def agree(span: slice) -> bool:
        return all(np.array_equal(known.take(codes[part], axis=0), words[part]) for part in blocks(span, 1 << 13))

    return Coded(array[examples].tolist(), codes) if all(in_halves(agree, len(array))) else encode_list(array.tolist())


def _factorize(keys: Array) -> tuple[Array, Array]:
    """For unsigned keys: one row that holds each distinct key, and each row's place among those.

    The keys of a sample go into a hash table. Rows that miss it are sorted, which is slower but always works.
    """
    stride = 1 + len(keys) // (1 << 16)
    if len(keys) < 1 << 12:
        return _factorize_sorted(keys)
    examples = _factorize_sorted(keys[::stride])[0] * stride
    bits = min(len(examples).bit_length() + 7, 22)

    def slots(part: Array) -> Array:
        return (part * _GOLDEN >> np.uint64(64 - bits)).view(np.int64)

    table = np.zeros(1 << bits, np.int32)
    known = keys[examples]
    table[slots(known)] = np.arange(len(known))
    codes = np.empty(len(keys), np.int32)

    def look_up(span: slice) -> list[Array]:
        for block in blocks(span):
            codes[block] = table.take(slots(keys[block]))
        return [(known.take(codes[block]) != keys[block]).nonzero()[0] + block.start for block in blocks(span)]

    missed = np.concatenate([rows for half in in_halves(look_up, len(keys)) for rows in half])
    # A key that lost its slot to another is among the missed, so only keys that kept theirs stay.
    kept = table[slots(known)] == np.arange(len(known))
    if not kept.all():
        codes, examples = (kept.cumsum(dtype=np.int32) - 1).take(codes), examples[kept]
    more, more_codes = _factorize_sorted(keys[missed])
    codes[missed] = more_codes + len(examples)
    return np.concatenate([examples, missed[more]]), codes


def _factorize_sorted(keys: Array) -> tuple[Array, Array]:
    order = keys.argsort()
    starts = run_starts(keys[order])
    codes = np.empty(len(keys), np.intp)
    codes[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
    return order[starts], codes
