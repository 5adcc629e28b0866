"""The NumPy idioms that every layer shares."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
T = TypeVar("T")
R = TypeVar("R")

BLOCK = 1 << 16  # rows whose temporaries stay in the processor's cache
_ROWS_WORTH_A_THREAD = 400_000


def in_parallel(function: Callable[[T], R], items: Sequence[T], rows: int) -> list[R]:
    """Map on two threads, where `rows` is enough work to pay for starting them."""
    if rows < _ROWS_WORTH_A_THREAD or len(items) < 2:
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """The items, each made on another thread while the one before it is in use. None of them may be None."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def in_halves(function: Callable[[slice], R], rows: int) -> list[R]:
    """Apply `function` to the two halves of many rows at once, or to the whole of a few."""
    if rows < 4 * _ROWS_WORTH_A_THREAD:
        return [function(slice(0, rows))]
    return in_parallel(function, [slice(0, rows // 2), slice(rows // 2, rows)], rows)


def blocks(span: slice, size: int = BLOCK) -> list[slice]:
    return [slice(start, min(start + size, span.stop)) for start in range(span.start, span.stop, size)]


def sum_by(index: Array, values: Array, size: int) -> Array:
    """Add `values[..., i]` into bin `index[i]`. Integers stay exact."""
    if values.ndim == 1:
        sums = np.zeros(size, values.dtype)
        if len(index) > BLOCK and has_long_runs(index):
            starts = run_starts(index)
            index, values = index[starts], np.add.reduceat(values, starts)
        np.add.at(sums, index, values)
        return sums
    leading = math.prod(values.shape[:-1])
    bins = (np.arange(leading)[:, None] * size + index).ravel()
    return sum_by(bins, values.ravel(), leading * size).reshape(*values.shape[:-1], size)


def sum_of_others(values: Array) -> Array:
    """For each place on the last axis, the sum of the rest. Never a difference, which could cancel."""
    if values.shape[-1] == 2:
        return values[..., ::-1]
    others = np.zeros_like(values)
    others[..., 1:] = values[..., :-1].cumsum(-1)
    others[..., :-1] += values[..., :0:-1].cumsum(-1)[..., ::-1]
    return others


def remainder(whole: Array, part: Array) -> Array:
    """`whole - part`, with what only rounding has left over taken as zero."""
    rest = whole - part
    return np.where(abs(rest) > 1e-14 * abs(whole), rest, 0.0) if rest.dtype.kind == "f" else rest


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    fresh = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    return fresh.nonzero()[0]


def has_long_runs(keys: Array) -> bool:
    """Masks and sorted rows repeat one value for long stretches, which are best added at a stroke."""
    probe = keys[:513]
    return bool(np.count_nonzero(probe[1:] != probe[:-1]) < 64)


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges `start, ..., start + length - 1`, laid end to end."""
    ends = lengths.cumsum()
    places: Array = np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)
    return places


def side_by_side(parts: Sequence[Array]) -> Array:
    """Blocks of columns as one. Single columns each stay in one piece of memory, where they are quick to sort."""
    if len(parts) == 1:
        return parts[0]
    return np.stack([part[:, 0] for part in parts]).T if parts[0].shape[1] == 1 else np.hstack(parts)


def as_bytes(flags: Array) -> Array:
    """Booleans as 0 and 1. NumPy takes any other byte as true too, and Pillow's 1-bit images hold 255."""
    stored = flags.view(np.uint8)
    return stored if stored.max(initial=0) <= 1 else (stored != 0).view(np.uint8)


def quietly() -> np.errstate:
    """0/0 is NaN and x/0 is infinite by design, so NumPy need not remark on them."""
    return np.errstate(divide="ignore", invalid="ignore", over="ignore")
