"""Metrics and methods, as users name them."""

from pytest import raises

from confmat import ConfmatError, from_counts


def test_unknown_names_get_the_nearest():
    cm = from_counts(tp=1, fn=1, fp=1, tn=1)
    with raises(ConfmatError, match="'precision'"):
        cm.metric("precison")
    with raises(ConfmatError, match="'wilson'"):
        cm.interval("recall", method="willson")
