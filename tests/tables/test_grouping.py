"""The group-by on arrays."""

import tracemalloc
from collections import Counter

import numpy as np

from confmat import count
from confmat.tables.grouping import group
from confmat.tables.weights import Weights


def test_memory_follows_the_cells():
    actual = np.arange(200_000) % 50_000
    tracemalloc.start()
    text = str(count(actual, np.where(actual % 3, actual, actual[::-1])))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 120e6 and len(text.splitlines()) <= 40


def test_a_crowded_cell_that_a_sample_misses():
    """The sample that allows 16-bit counters looks at every 600th row."""
    actual, predicted = np.random.default_rng(0).integers(0, 1000, (2, 4096 * 600))
    actual[1::6] = predicted[1::6] = 7
    assert count(actual, predicted).matrix[7, 7] == ((actual == 7) & (predicted == 7)).sum()


def test_weights_on_two_threads():
    actual, weights = np.arange(2_000_000) % 3, np.arange(2_000_000.0)
    assert count(actual, actual, weight=weights).matrix.diagonal().tolist() == np.bincount(actual, weights).tolist()


def test_more_combinations_than_int64_can_number():
    columns = np.random.default_rng(0).integers(0, 3, (4, 200)) * 2**18
    codes, weights = group(list(columns), [2**20] * 4, Weights.of_rows(200))
    assert dict(zip(zip(*codes), weights.rows)) == Counter(zip(*columns))


def test_narrow_labels_do_not_wrap():
    labels = np.arange(20, dtype="uint8")
    assert np.array_equal(count(labels, labels).matrix, np.eye(20))
