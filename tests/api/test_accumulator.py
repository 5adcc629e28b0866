"""Counting batch by batch."""

import numpy as np
import pytest
from pytest import raises

from confmat import Accumulator, ConfmatError, count

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def test_many_small_batches():
    actual, predicted = np.random.default_rng(0).integers(-1, 40, (2, 300_000))
    running, reused = Accumulator(ignore=-1), np.empty(250, "int32")
    for start in range(0, len(actual), 250):
        reused[:] = actual[start : start + 250]
        running.update(reused, predicted[start : start + 250])
    assert running.result() == count(actual, predicted, ignore=-1)


@pytest.mark.parametrize(
    "batch", [(np.array([0, 5]), np.array([0, 1])), (np.array([0, 1]), np.array([0])), (["a"], ["a"]), ([0], [0.5])]
)
def test_a_bad_batch_loses_nothing(batch):
    running = Accumulator(labels=[0, 1])
    for _ in range(3):
        running.update(np.array([0, 1]), np.array([1, 1]))
    with raises(ConfmatError):
        running.update(*batch)
    assert running.result().matrix.tolist() == [[0, 3], [0, 3]]
