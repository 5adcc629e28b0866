"""The pages of scores: the recommended threshold, the slider and the curves."""

import re

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import confmat

from pages import COSTS, PAYMENTS, find, fraud_scores, pairs, pick, table, text, texts

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")

WEST = PAYMENTS[PAYMENTS.region == "West"]


def cost_of(rows, threshold):
    flagged = rows.risk >= threshold
    return 5 * flagged.sum() + rows.value[~flagged & (rows.fraud == 1)].sum()


def cells_of(rows, threshold):
    return [f"{count:,}" for count in confusion_matrix(rows.fraud, rows.risk >= threshold, labels=[0, 1]).ravel()]


def type_threshold(page, typed):
    find(page, ".typed").fill(typed)
    find(page, ".typed").press("Enter")


def test_the_fraud_recipe(show_run, write):
    columns = ["--actual", "fraud", "--score", "risk", "--amount", "value", "--by", "region"]
    page = show_run(
        "sweep", write(PAYMENTS.to_csv(index=False), "payments.csv"), *columns, "--cost", "tp=5,fp=5,fn=amount"
    )
    figures = pairs(page, ".figures")
    threshold, idle = float(figures.pop("Recommended threshold")), cost_of(PAYMENTS, np.inf)
    cost = cost_of(PAYMENTS, threshold)
    assert cost == min(cost_of(PAYMENTS, each) for each in PAYMENTS.risk[PAYMENTS.fraud == 1])
    assert figures == {
        "Cost": f"{cost:,}",
        "Saving": f"{idle - cost:,}",
        "Alerts": f"{(PAYMENTS.risk >= threshold).sum():,}",
    }
    by_region = {region: f"{cost_of(rows, threshold):,}" for region, rows in PAYMENTS.groupby("region")}
    assert {region: cells[2] for region, cells in table(page, "Cost in each group").items()} == by_region
    assert 'of the "fraud" cases' in text(page, ".findings") and texts(page, ".grid [scope=row]")[:2] == [
        "not fraud",
        "fraud",
    ]
    assert texts(page, "figcaption")[0] == "Cost at each threshold"

    type_threshold(page, "0.8")
    readings = pairs(page, ".readings")
    assert readings["Cost"] == f"{cost_of(PAYMENTS, 0.8):,}" and texts(page, "[data-cell]") == cells_of(PAYMENTS, 0.8)
    assert texts(page, ".readings .worse") == [f"+{cost_of(PAYMENTS, 0.8) - cost:,}"]

    pick(page, "West")
    assert pairs(page, ".figures")["Cost"] == by_region["West"] and find(page, ".typed").input_value() == "0.8"
    assert texts(page, "[data-cell]") == cells_of(WEST, 0.8)
    find(page, ".none").click()
    assert pairs(page, ".readings")["Cost"] == f"{cost_of(WEST, np.inf):,}" and "Nothing is flagged" in text(
        page, ".slider"
    )
    find(page, ".reset").click()
    assert texts(page, "[data-cell]") == cells_of(WEST, threshold) and "This is the recommended" in text(
        page, ".slider"
    )

    pick(page, "Islands")
    assert texts(page, "[data-cell]") == [str((PAYMENTS.region == "Islands").sum()), "0", "0", "0"]


def test_every_threshold_shown_gives_the_matrix_beside_it(show):
    page = show(fraud_scores().choose(cost=COSTS).report())
    for stop in (0, 40, 200, 330):
        find(page, "[type=range]").fill(str(stop))
        assert texts(page, "[data-cell]") == cells_of(PAYMENTS, float(find(page, ".typed").input_value()))
    type_threshold(page, "0,00123")
    nearest = float(find(page, ".typed").input_value())
    assert "0.00123 is not among them" in text(page, ".status") and abs(nearest - 0.00123) < 0.0001
    assert texts(page, "[data-cell]") == cells_of(PAYMENTS, nearest)
    type_threshold(page, "high")
    assert "Type a number" in text(page, ".status") and float(find(page, ".typed").input_value()) == nearest


def test_a_region_that_misses_the_constraint(show):
    point = fraud_scores().choose("recall", subject_to="precision>=0.8")
    page, precision = show(point.report()), f"{WEST.fraud[WEST.risk >= point.threshold].mean():.1%}"
    assert texts(page, ".warning")[0].startswith(f'Precision should be at least 80%, but is {precision} in "West".')
    pick(page, "West")
    assert texts(page, ".warning") == [f"Precision should be at least 80%, but is {precision} in this group."]
    assert "keeping" not in text(page, ".answer") and texts(page, ".readings .worse") == [f"{precision}, missed"]
    pick(page, "North")
    assert texts(page, ".warning") == []


def test_a_threshold_that_cannot_be_promised_does_not_look_better(show):
    page = show(fraud_scores().choose("recall", subject_to="precision>=0.8").report())
    lowest = min(each for each in np.arange(100) / 100 if PAYMENTS.fraud[PAYMENTS.risk >= each].mean() >= 0.8)
    type_threshold(page, str(lowest))
    assert text(page, ".readings .worse").endswith("met, but too narrowly to promise")


def test_flagging_nothing_is_the_cheapest(show):
    page = show(confmat.sweep([1, 0, 1, 0], [0.1, 0.9, 0.2, 0.8]).choose(cost={"fp": 100, "fn": 1}).report())
    assert "Flagging nothing gives the lowest cost" in text(page, ".sentences") and texts(page, "[data-cell]") == list(
        "2020"
    )
    assert not re.search(r"\binf\b", page.inner_text("main"))


def test_a_curve_is_read_by_pointing(show):
    page = show(confmat.sweep("fraud", "value", data=PAYMENTS.assign(value=PAYMENTS.risk * 5200)).report())
    assert {"2,000", "4,000"} < set(find(page, "figure text").all_text_contents())
    chart = find(page, "figure > svg").nth(1)
    chart.hover()
    threshold, recall = re.match(r"Threshold (\S+): Recall (\S+);", texts(page, ".readout")[1]).groups()
    assert recall == f"{(PAYMENTS.risk * 5200 >= float(threshold))[PAYMENTS.fraud == 1].mean():.3f}"
    chart.click()
    assert find(page, ".typed").input_value() == threshold and texts(page, ".at-threshold .card b")[0] == recall
    chart.press("ArrowRight")
    chart.press("Enter")
    assert float(find(page, ".typed").input_value()) < float(threshold)
    type_threshold(page, "2,000")
    assert texts(page, "[data-cell]") == cells_of(PAYMENTS, 2000 / 5200)


def test_any_class_has_its_curves_and_calibration(show):
    rng = np.random.default_rng(0)
    scores = rng.dirichlet(np.full(12, 0.3), 900)
    actual = np.array([rng.choice(12, p=row) for row in scores])
    page = show(confmat.sweep(actual, scores).report())
    assert len(texts(page, "figure:first-child .legend li")) == 11  # with guessing
    find(page, ".curves select").select_option(label="11")
    assert texts(page, "figcaption") == ["ROC", "Precision and recall", "Calibration"]
    find(page, "figure > svg").last.press("ArrowLeft")
    low = scores[:, 11] <= 0.1
    assert f"bin {scores[low, 11].mean():.3f}; Share that is positive {(actual[low] == 11).mean():.3f}" in text(
        page, ".readout"
    )
