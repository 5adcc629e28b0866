"""Groups and folds: their mean and standard deviation, their order, and the ends of the widest gap."""

import numpy as np
import pandas as pd
from pytest import approx, raises, warns
from sklearn import metrics

import confmat
from confmat import ConfmatError, ConfmatWarning

from helpers import binormal


def group_rows(result):
    table = next(part for part in str(result).split("\n\n") if "roups" in part.splitlines()[0])
    return {line.split("  ")[0].removesuffix(" *"): line.split() for line in table.splitlines()[2:]}


def test_the_folds_of_hpc(data):
    folds = pd.read_csv(data / "hpc_cv.csv").groupby("Resample")
    cm = confmat.count(data=data / "hpc_cv.csv", by="Resample")
    for name, peer in (("accuracy", metrics.accuracy_score), ("kappa", metrics.cohen_kappa_score)):
        each, found = pd.Series({key: peer(rows["obs"], rows["pred"]) for key, rows in folds}), cm.spread(name)
        assert (found.mean, found.sd, found.lowest, found.highest) == approx(
            list(each.agg(["mean", "std", "min", "max"]))
        )
        assert (found.lowest_group, found.highest_group, found.groups) == (each.idxmin(), each.idxmax(), 10)
    rows = group_rows(cm)
    assert (rows["mean"][1], rows["sd"][1], rows["highest in"][2], rows["lowest in"][2]) == (
        "0.709",
        "0.025",
        "Fold03",
        "Fold09",
    )


def test_scores_and_differences():
    (actual, scores), folds = binormal(np.random.default_rng(0), 300), np.arange(300) % 3
    each = [metrics.roc_auc_score(actual[folds == fold], scores[folds == fold]) for fold in range(3)]
    sweep = confmat.sweep(actual, scores, by=folds)
    assert (sweep.spread("roc_auc").mean, sweep.spread("roc_auc").sd) == approx((np.mean(each), np.std(each, ddof=1)))
    assert group_rows(sweep)["mean"][1] == f"{np.mean(each):.3f}"
    against_guessing = confmat.compare_scores(actual, np.zeros(300), scores, by=folds)
    assert against_guessing.to_dict()["spreads"][0]["mean"] == approx(np.mean(each) - 0.5)


def test_undefined_groups_hide_no_bad_one():
    groups = np.repeat(np.arange(20), 2)
    actual = np.where(groups < 14, 1, [0, 1] * 20)  # 14 groups have no negative, and so no fpr
    cm = confmat.count(actual, np.where(groups == 17, 1, actual), by=groups)
    rows = group_rows(cm.summary("fpr"))
    assert next(iter(rows)) == "17" and rows["mean"][1] == f"{1 / 6:.3f}" and rows["highest in"][2] == "17"
    assert "undefined: 14 for fpr" in " ".join(str(cm.summary("fpr")).split())
    assert cm.plot("groups", metrics="fpr", top=3).get_yticklabels()[0].get_text().startswith("17 ")
    with warns(ConfmatWarning, match="14 groups"):
        assert cm.spread("fpr").groups == 6


def test_a_few_groups_come_worst_first_too():
    cm = confmat.count([0, 1] * 3, [0, 1, 1, 1, 0, 0], by=list("aabbcc"))
    assert list(group_rows(cm.summary("fpr")))[:3] == ["b", "a", "c"]
    assert list(group_rows(cm.summary("recall")))[:3] == ["c", "a", "b"]


def test_a_spread_needs_groups():
    with raises(ConfmatError, match="by="):
        confmat.count([0, 1], [0, 1]).spread("accuracy")
