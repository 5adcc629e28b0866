"""Weights of any type, and those that are refused."""

import math

import numpy as np
import pandas as pd
from pytest import raises

from confmat import ConfmatError, count, metrics

from helpers import NAN, noted


def test_narrow_weights_do_not_wrap():
    weights = np.array([200, 100, 100], "uint8")
    assert count([0, 0, 1], [0, 0, 0], weight=weights).matrix.trace() == 300
    assert metrics.accuracy_score([0, 0, 1], [0, 0, 0], sample_weight=weights, normalize=False) == 300


def test_bad_weights():
    for weights in ([1, 2, -1], [1, 2], [1, NAN, 1], [1, math.inf, 1], ["1", "2", "3"]):
        with raises(ConfmatError, match="weight"):
            count([0, 1, 1], [0, 1, 0], weight=weights)
    cm = count([0, 1, 1], [0, 1, 0], weight=[0, 0, 0])
    assert math.isnan(cm.accuracy) and noted(cm, "weights are 0") and "undefined" in str(cm)


def test_weights_in_a_series():
    assert count([0, 1, 1], [0, 1, 0], weight=pd.Series([1, 1, 8])).accuracy == 1 / 5
