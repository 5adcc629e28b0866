"""Every kind of column gives the table that counting pairs in plain Python gives."""

from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import raises, warns

from confmat import Accumulator, ConfmatError, ConfmatWarning, count, from_matrix

WORDS = (["b", "a", "c", "a", "b"], ["b", "c", "c", "a", "a"])


NUMBERS = ([2, 0, 5, 0, 2], [2, 5, 5, 0, 0])


COMMON = [
    list,
    tuple,
    iter,
    np.array,
    lambda values: np.array(values, object),
    lambda values: np.array(values)[:, None],
    lambda values: [[value] for value in values],
    pd.Series,
    pd.Index,
    pd.array,
    pd.Categorical,
    lambda values: pd.Series(values, dtype="category"),
    pd.DataFrame,
    pl.Series,
    pa.array,
    lambda values: pa.chunked_array([values[:2], values[2:]]),
    lambda values: pa.array(values).dictionary_encode(),
    lambda values: pa.chunked_array([pa.array(part).dictionary_encode() for part in (values[:2], values[2:])]),
]


FOR_WORDS = [
    lambda values: np.array(values, "S"),
    lambda values: np.array(values, np.dtypes.StringDType()),
    lambda values: pl.Series(values, dtype=pl.Categorical),
    lambda values: pl.Series(values, dtype=pl.Enum(["a", "b", "c"])),
    lambda values: pd.Series(values, dtype="string[python]"),
    lambda values: pd.Series(values, dtype="string[pyarrow]"),
]


FOR_NUMBERS = [
    *(lambda values, kind=kind: np.array(values, kind) for kind in ("i1", "u8", ">i4", "f2", "f4", np.longdouble)),
    lambda values: pd.Series(values, dtype="Int64"),
    lambda values: list(map(Decimal, values)),
    lambda values: list(np.array(values)),
]


def cells(cm):
    return {(actual, predicted): rows for actual, predicted, rows in cm.to_dict(metrics=["accuracy"])["cells"]}


@pytest.mark.parametrize(
    ("columns", "make"),
    [(WORDS, make) for make in COMMON + FOR_WORDS] + [(NUMBERS, make) for make in COMMON + FOR_NUMBERS],
)
def test_containers(columns, make):
    assert cells(count(*map(make, columns))) == Counter(zip(*columns))


@pytest.mark.parametrize(
    "make",
    [
        list,
        pd.Series,
        pd.array,
        pd.Categorical,
        pl.Series,
        pa.array,
        lambda values: np.ma.masked_array(
            [value or values[0] for value in values], [value is None for value in values]
        ),
    ],
)
@pytest.mark.parametrize("labels", [("a", "b"), (7, 9), (True, True)])
def test_missing_values(make, labels):
    one, other = labels
    with warns(ConfmatWarning):
        cm = count(make([one, other, None, one]), make([one, None, other, other]))
    assert (cm.n, cm.skipped, cm.unanswered) == (3, 1, 1)
    assert cells(cm) == Counter([(one, one), (other, None), (one, other)])


@pytest.mark.parametrize("make", [list, np.array, pd.array, pl.Series, pa.array])
def test_integers_stay_exact(make):
    big = [2**53, 2**53 + 1]
    assert count(make(big), make(big[::-1])).labels == big


@pytest.mark.parametrize("make", [lambda values: pd.array(values, "Int64"), pl.Series, pa.array])
def test_integers_stay_exact_beside_nulls(make):
    cm = count(make([2**53, 2**53 + 1]), make([2**53 + 1, None]), missing="drop")
    assert cells(cm) == {(2**53, 2**53 + 1): 1}


SHAPES = {
    "two classes": lambda codes: codes % 2,
    "booleans": lambda codes: codes % 3 == 0,
    "signs": lambda codes: (codes % 2 * 2 - 1).astype("i1"),
    "bytes": lambda codes: (codes % 256).astype("u1"),
    "signed bytes": lambda codes: (codes % 256 - 128).astype("i1"),
    "sorted": lambda codes: np.sort(codes % 7),
    "strided": lambda codes: codes.repeat(2)[::2] % 40,
    "many": lambda codes: codes % 3000,
    "sparse ids": lambda codes: (codes % 900 - 400) * 10**14,
    "rare ids": lambda codes: np.where(codes % 97 == 0, codes * 10**9, 5),
    "floats": lambda codes: (codes % 5) * 1e6,
    "text": lambda codes: np.char.add("label ", (codes % 300).astype("U3")),
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_large_arrays(shape):
    """Large enough for the blocked, hashed and run-length paths."""
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 10**5, 140_000)
    actual, predicted = shape(codes), shape(np.where(rng.random(len(codes)) < 0.7, codes, codes[::-1]))
    expected = Counter(zip(actual.tolist(), predicted.tolist()))
    assert cells(count(actual, predicted)) == cells(count(actual.tolist(), predicted.tolist())) == expected


@pytest.mark.parametrize("classes", [2, 10, 1000])
def test_arrays_large_enough_for_two_threads(classes):
    actual, predicted = np.random.default_rng(0).integers(0, classes, (2, 2_500_001))
    expected = np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)
    assert np.array_equal(count(actual, predicted).matrix, expected)


def test_a_label_that_a_sample_misses():
    rare = ["a"] * 50_000 + ["b"] + ["a"] * 50_000
    for make in (pl.Series, np.array):
        assert cells(count(make(rare), make(rare))) == {("a", "a"): 100_000, ("b", "b"): 1}


def test_masks():
    actual = np.array([[0, 0, 255], [1, 1, 2]], "uint8")
    cm = count(actual, np.array([[0, 1, 9], [1, 1, 2]], "uint8"), ignore=255)
    assert (cm.labels, cm.skipped, cm.matrix.tolist()) == ([0, 1, 2], 1, [[1, 1, 0], [0, 2, 0], [0, 0, 1]])
    with raises(ConfmatError, match="shape"):
        count(actual, actual.T)


def test_tensors(need):
    torch = need("torch")
    actual = torch.tensor([0, 1, 1])
    for predicted in (
        torch.tensor([0.0, 1, 0], requires_grad=True),
        torch.tensor([0, 1, 0], dtype=torch.bfloat16),
        list(torch.tensor([0, 1, 0])),
        torch.tensor([0, 1, 0]).to_sparse(),
    ):
        assert count(actual, predicted).matrix.tolist() == [[1, 0], [1, 1]]
    running = Accumulator()
    for _ in range(3):
        running.update(actual, actual.flip(0))
    assert running.result().matrix.tolist() == [[0, 3], [3, 3]]


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda columns: pd.DataFrame(columns).to_records()]
)
def test_frames(make):
    frame = make(
        {"Truth": [0, 1, 1], "label": [1, 1, 1], "y_pred": [0, 1, 0], "w": [1.0, 1, 8], "site": ["x", "y", "y"]}
    )
    assert count(data=frame, weight="w").accuracy == 1 / 5
    assert count("label", "y_pred", data=frame, by="site").groups["y"].accuracy == 1 / 2
    with raises(ConfmatError, match="'site'"):
        count("sight", "y_pred", data=frame)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count("truth", "pred"), "data="),
        (lambda: count({0, 1}, [0, 1]), "in order"),
        (lambda: count([0, 1, 2], [0, 1, 1], labels=[0, 1]), "holds 2"),
        (lambda: count([0, 1], [0, 1], frequency=[1, 0.5]), "weight="),
        (lambda: count([0, 255], [0, 1], ignore="255"), "never be equal"),
        (lambda: count(["a"] * 200, [f"id{row % 100}" for row in range(200)]), "an id"),
        (lambda: count([0] * 1000, [0] * 1000, by=range(1000)), "group of its own"),
        (lambda: count(range(1000), [0, 1] * 500), "an id"),
        (lambda: count(np.arange(1_000_001), np.arange(1_000_001)), "limit"),
        (lambda: count([0.1, 0.9], [0, 1]), "sweep"),
        (lambda: count(np.zeros(5000), np.linspace(0, 1, 5000)), "sweep"),
        (lambda: count([[1, 2], [3]], [[1], [2]]), "count_multilabel"),
        (lambda: count(np.arange(30_000), np.arange(30_000)).matrix, "limit"),
        (lambda: count(list("abc"), list("abc")).metric("kappa_linear"), "labels="),
        (lambda: count([0, 1], [0, 1]).metric("roc_auc"), "sweep"),
        (lambda: count([0, 1], [0, 1]).metric("f1", beta=2), "beta"),
        (lambda: count([0, 1], [0, 1]).interval("f1", confidence=95), "0.95"),
        (lambda: from_matrix([[1, 2, 3], [4, 5, 6]]), "square"),
        (lambda: from_matrix([[0.9, 0.1], [0.2, 0.8]]), "whole"),
        (lambda: from_matrix([[1, -1], [0, 1]]), "-1"),
        (lambda: from_matrix([[2**62] * 2] * 2), "2\\*\\*63"),
    ],
)
def test_bad_input(call, message):
    with raises(ConfmatError, match=message):
        call()


def test_matrices_from_elsewhere():
    actual, predicted = pd.Series(WORDS[0]), pd.Series(["a"] * 4 + ["c"])
    assert from_matrix(pd.crosstab(actual, predicted, margins=True)) == count(actual, predicted)
    assert from_matrix([[1, 2], [3, 4]], rows_are="predicted").matrix.tolist() == [[1, 3], [2, 4]]


def test_a_reordered_index():
    actual = pd.Series([0, 0, 1, 1])
    with raises(ConfmatError, match="index"):
        count(actual, actual.iloc[::-1])
    assert count(actual, pd.Series([0, 0, 1, 1], index=list("abcd"))).accuracy == 1
