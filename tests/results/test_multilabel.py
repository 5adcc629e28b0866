import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx, raises, warns
from scipy import sparse
from sklearn import metrics as sklearn

import confmat
from confmat import ConfmatError, ConfmatWarning, compare, count_multilabel, sweep

ACTUAL, PREDICTED = (
    np.array([[1, 0, 1], [0, 1, 0], [0, 0, 0], [1, 1, 0]]),
    np.array([[1, 1, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1]]),
)


NAMES = ["a", "b", "c"]


def tag_lists(matrix):
    return [[name for name, held in zip(NAMES, row) if held] for row in matrix]


FORMS = [
    np.array,
    np.ndarray.tolist,
    lambda matrix: matrix > 0,
    lambda matrix: matrix * 1.0,
    sparse.csr_array,
    sparse.csc_matrix,
    lambda matrix: pd.DataFrame(matrix, columns=NAMES),
    lambda matrix: pd.DataFrame(matrix, columns=NAMES)[NAMES[::-1]],
    lambda matrix: pl.DataFrame(matrix, schema=NAMES, orient="row"),
    tag_lists,
    lambda matrix: list(map(set, tag_lists(matrix))),
    lambda matrix: pd.Series(tag_lists(matrix)),
    lambda matrix: pl.Series(tag_lists(matrix)),
    lambda matrix: pa.array(tag_lists(matrix)),
    lambda matrix: ["| ".join(tags) for tags in tag_lists(matrix)],
    lambda matrix: list(map(str, tag_lists(matrix))),
    lambda matrix: [tags * 2 for tags in tag_lists(matrix)],
]


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    expected = sklearn.multilabel_confusion_matrix(ACTUAL, PREDICTED).tolist()
    assert count_multilabel(form(ACTUAL), form(PREDICTED), labels=NAMES).matrix.tolist() == expected
    assert count_multilabel(ACTUAL, form(PREDICTED), labels=NAMES).matrix.tolist() == expected


@pytest.mark.parametrize("width", [5, 40])
def test_against_scikit_learn(width):
    rng = np.random.default_rng(width)
    actual, predicted = (rng.random((2, 150, width)) < 1.5 / width).repeat(2, axis=1)
    weights = rng.random(300)
    tags = count_multilabel(actual, predicted, weight=weights)
    assert tags.metric("accuracy") == approx(sklearn.accuracy_score(actual, predicted, sample_weight=weights))
    assert tags.metric("hamming_loss") == approx(sklearn.hamming_loss(actual, predicted, sample_weight=weights))
    for name in ("precision", "recall", "f1", "jaccard"):
        for average in ("micro", "macro", "weighted", "samples"):
            labels = actual.any(0).nonzero()[0] if average == "macro" else None
            expected = getattr(sklearn, f"{name}_score")(
                actual, predicted, average=average, labels=labels, sample_weight=weights, zero_division=0
            )
            found = tags.interval(name, average=average)
            assert found.low < found.value == approx(expected) and found.value < found.high


def test_tags_that_are_numbers():
    expected = count_multilabel([{0, 1}, {0, 1}], [{2}, {0, 1}])
    assert count_multilabel([[0, 1], [1, 0]], [[2], [0, 1]]) == expected and expected.labels == [0, 1, 2]
    assert count_multilabel([[0], [1]], [[0], [0]]).labels == [0, 1]
    with raises(ConfmatError, match="sets"):
        count_multilabel([[0, 1], [1, 0]], [[1], [0, 1]])


def test_no_actual_tag_at_all():
    assert "undefined" in str(count_multilabel([[0, 0], [0, 0]], [[0, 0], [0, 1]]))


def test_two_tables_of_tags_compare_unpaired():
    worse = compare(count_multilabel([{"a"}] * 30, [{"a"}] * 30), count_multilabel([{"a"}] * 30, [{"b"}] * 30))
    assert worse.regressions() == ["a"] and "npaired" in str(worse)


def test_which_tags_are_given_in_place_of_which():
    assert count_multilabel(ACTUAL, PREDICTED, labels=NAMES).confusions() == [("a", "c", 1), ("c", "b", 1)]


def test_missing_rows():
    with warns(ConfmatWarning):
        tags = count_multilabel([["a"], ["b"], None, []], [["a"], None, ["z"], []])
    assert (tags.labels, tags.n, tags.skipped, tags.unanswered) == (["a", "b"], 3, 1, 1)
    assert (tags["a"].specificity, tags["a"].precision, tags["b"].recall, tags.metric("subset_accuracy")) == (
        1 / 2,
        1,
        0,
        2 / 3,
    )


@pytest.mark.parametrize(
    ("actual", "predicted", "message"),
    [
        (ACTUAL, PREDICTED * 0.7, "sweep"),
        (ACTUAL, PREDICTED[:, :2], "columns"),
        (ACTUAL, PREDICTED[:2], "rows"),
        ([["a"]], [{1}], "never be equal"),
        (["a|b"], ["a;b"], "tag_separator"),
    ],
)
def test_bad_input(actual, predicted, message):
    with raises(ConfmatError, match=message):
        count_multilabel(actual, predicted)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.csv", "id,actual,predicted\n1,a|c,A | b\n2,b,b\n3,,c\n4,a|b,b|c\n,,\n"),
        ("rows.csv", 'actual,predicted\n"a,c","a, b"\nb,b\n,c\n"a,b","b,c"\n'),
        (
            "rows.jsonl",
            "".join(
                f'{{"gold": {actual}, "pred": {predicted}}}\n'.replace("'", '"')
                for actual, predicted in zip(tag_lists(ACTUAL), tag_lists(PREDICTED))
            ),
        ),
    ],
)
def test_files(run, write, name, text):
    found = run("eval", write(text, name), "--multilabel", "--case", "fold", "--json").json
    assert [[row["tp"], row["fp"], row["fn"]] for row in found["classes"]] == [[1, 0, 1], [2, 1, 0], [0, 2, 1]]


def test_columns_in_two_files(run, write):
    truth, guesses = pd.DataFrame(ACTUAL, columns=NAMES), pd.DataFrame(PREDICTED, columns=NAMES)
    found = run(
        "eval",
        write(guesses[NAMES[::-1]].to_csv()),
        "--truth",
        write(truth.to_csv(index=False), "truth.csv"),
        "--multilabel",
        "--json",
    ).json
    assert (found["labels"], found["metrics"]["hamming_loss"]["value"]) == (NAMES, approx(5 / 12))


def test_a_threshold_for_each_tag():
    scores = np.array([[0.9, 0.2, 0.3], [0.5, 0.4, 0.1], [0.1, 0.1, 0.2], [0.7, 0.3, 0.0]])
    for result in (
        sweep(ACTUAL, scores, labels=NAMES),
        sweep(list(map(set, tag_lists(ACTUAL))), pd.DataFrame(scores, columns=NAMES)),
    ):
        points = result.choose(maximize="f1")
        assert {tag: point.threshold for tag, point in points.items()} == {"a": 0.7, "b": 0.3, "c": 0.3}
        assert result.at(points).metric("subset_accuracy") == 1
        for average in ("macro", "micro", "weighted"):
            assert result.metric("average_precision", average=average) == approx(
                sklearn.average_precision_score(ACTUAL, scores, average=average)
            )


def test_a_tag_that_is_never_actual_is_a_false_positive():
    tags = confmat.count_multilabel([["a"], ["a"]], [["a", "new"], ["a"]])
    assert tags["new"].fp == 1 and tags.metric("micro_precision") == approx(2 / 3)
