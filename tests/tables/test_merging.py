"""Split and merge equals the whole, for every kind of table; and what is saved opens again."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import raises

import confmat
from confmat import Accumulator, ConfmatError, count

from helpers import KINDS, ROWS, each_kind

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def part(span):
    return {name: values[span] for name, values in ROWS.items()}


@each_kind
@pytest.mark.parametrize("cut", [0, 1, 4, 7])
def test_every_kind_merges(kind, cut):
    whole, first, second = (KINDS[kind](part(span)) for span in (slice(None), slice(cut), slice(cut, None)))
    assert first + second == whole == sum([second, first])
    assert (first + second).n + (first + second).skipped == 8
    assert first + first != whole


LABELS = st.sampled_from([0, 1, True, 2.0, 7, -1, None])


@given(
    st.lists(st.tuples(LABELS, LABELS, st.integers(0, 3), st.sampled_from("xy")), max_size=30),
    st.integers(0, 30),
    st.sampled_from([{}, {"ignore": -1}, {"missing": "drop"}, {"labels": [7, 2, 1, 0, -1]}]),
)
def test_split_and_merge_equals_the_whole(rows, cut, options):
    def columns(rows):
        return (
            dict(zip(("actual", "predicted", "frequency", "by"), map(list, zip(*rows))))
            if rows
            else dict.fromkeys(("actual", "predicted", "frequency", "by"), ())
        )

    whole, running = count(**columns(rows), **options), Accumulator(**options)
    for batch in (rows[:cut], rows[cut:]):
        running.update(**columns(batch))
    assert (
        count(**columns(rows[cut:]), **options) + count(**columns(rows[:cut]), **options) == whole == running.result()
    )
    assert whole.n + whole.skipped == sum(row[2] for row in rows)
    assert sum(group.n for group in whole.groups.values()) == whole.n


def test_groups_that_lack_the_positive_class_add_up(tmp_path):
    whole = count(list("abc"), list("bac"), positive="c", by=[1, 1, 2])
    whole.groups[1].save(tmp_path / "part.json")
    assert confmat.load(tmp_path / "part.json") + whole.groups[2] == count(list("abc"), list("bac"), positive="c")


def test_padding_is_not_stored():
    assert (count([1], [1]) + count([2, 3], [3, 2])).labels == [1, 2, 3]


def test_case_and_types_in_files_are_settled_after_merging(write):
    first, second = write("actual,predicted\ndog,Cat\n", "a.csv"), write("actual,predicted\ncat,cat\n", "b.csv")
    assert (
        count(data=first) + count(data=second) == count(data=[first, second]) == count(["dog", "cat"], ["cat", "cat"])
    )
    numbers = count(data=write("actual,predicted\n1,1.0\n", "c.csv"))
    assert (numbers + count(data=first)).labels == ["1", "Cat", "dog"]
    assert (numbers + count([0], [1])).matrix.tolist() == [[0, 1], [0, 1]]


def test_a_table_outlives_the_arrays_that_made_it():
    actual, scores, weights = np.array([0, 1, 1]), np.array([0.2, 0.9, 0.1]), np.ones(3)
    result = confmat.sweep(actual, scores, weight=weights)
    actual[:], scores[:], weights[:] = 0, 0, 0
    assert result.metric("roc_auc") == 0.5


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (count(["a"], ["a"]), "never be equal"),
        (count([0], [0], by=["x"]), "by="),
        (count([0, 1], [0, 1], positive=0), "positive="),
        (confmat.sweep([0, 1], [0, 1]), "kind"),
    ],
)
def test_tables_that_cannot_merge(other, message):
    with raises(ConfmatError, match=message):
        count([0, 1], [0, 1], positive=1) + other


def test_columns_of_scores_merge_by_label():
    first, second = confmat.sweep(["a"], {"a": [0.9], "b": [0.1]}), confmat.sweep(["b"], {"b": [0.8], "a": [0.2]})
    assert (first + second).top_class.accuracy == 1


def test_an_empty_table_merges():
    empty = count([], [], labels=[0, 1])
    assert empty.matrix.tolist() == [[0, 0], [0, 0]]
    assert (empty + count([0, 1], [1, 1])).matrix.tolist() == [[0, 1], [0, 1]]
