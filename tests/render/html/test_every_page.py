"""What holds of each kind of page: its words, its fit on a phone and on paper, and that all can use it."""

import functools
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import confmat

from helpers import guessed
from pages import COSTS, PAYMENTS, PHONE, find, fraud_scores, species, text

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")

RNG = np.random.default_rng(0)
ACTUAL, FOLD = np.arange(600) % 6, np.arange(600) // 200
OLD, NEW = (guessed(RNG, ACTUAL, rate, 6) for rate in (0.7, 0.8))
TAGS, SCORES = RNG.random((2, 600, 6)) < 0.3, RNG.dirichlet(np.ones(6), 600)
RESULTS = {
    "four counts": lambda: confmat.from_counts(tp=45, fn=5, fp=12, tn=138).summary(
        ["youden_j", "dor"], prevalence=0.02
    ),
    "classes": lambda: confmat.count(ACTUAL, [None, *OLD[1:]], by=FOLD),
    "a thousand classes": lambda: confmat.count(data=species()),
    "tags": lambda: confmat.count_multilabel(*TAGS, by=FOLD),
    "scores": fraud_scores,
    "a threshold": lambda: fraud_scores().choose(cost=COSTS, subject_to="precision>=0.5"),
    "held out": lambda: fraud_scores().at(fraud_scores().choose("youden_j", subject_to="fpr<=0.05")),
    "class scores": lambda: confmat.sweep(ACTUAL, SCORES),
    "tag scores": lambda: confmat.sweep(TAGS[0], SCORES),
    "comparison": lambda: confmat.compare(ACTUAL, OLD, NEW, by=FOLD),
    "score comparison": lambda: confmat.compare_scores("fraud", "value", "risk", data=PAYMENTS),
    "leaderboard": lambda: confmat.rank(ACTUAL, {"svm": OLD, "net": NEW}, metric="macro_f1", by=FOLD),
}


@functools.cache
def report_of(kind):
    return RESULTS[kind]().report()


@pytest.fixture(scope="module")
def axe():
    path = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
    if not path.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is not installed")
    return path.read_text(encoding="utf-8")


def violations(page, axe):
    run = "axe.run().then(found => found.violations.map(each => [each.id, each.nodes[0].html]))"
    return page.evaluate(f"() => {{ {axe}; return {run} }}")


@pytest.mark.parametrize("kind", RESULTS)
def test_at_a_desk(show, axe, kind):
    page = show(report_of(kind))
    assert not re.findall(r"\w_\w|\w=|>=|<=|--\w|\de\+\d|\bnan\b|that are \"1\"", page.inner_text("main"))
    assert 2 <= find(page, ".figure").count() <= 4 and 1 <= find(page, ".sentences p").count() <= 3
    assert "What was evaluated" in text(page, ".facts")
    assert find(page, ".opening :is(td, svg)").first.bounding_box()["y"] < 600
    assert violations(page, axe) == []


@pytest.mark.parametrize("kind", RESULTS)
def test_on_a_phone_in_the_dark(show, browser, axe, kind):
    page = show(report_of(kind), viewport=PHONE, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    if browser.browser_type.name == "chromium":  # Firefox cannot be told to prefer the dark
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
        assert violations(page, axe) == []
    names = find(page, ".scroll").evaluate_all("""boxes => boxes.map(box => {
        box.scrollLeft = box.scrollWidth;
        const {left, right} = box.querySelector("[scope=row]").getBoundingClientRect();
        return [left, right];
    })""")
    assert names and all(0 <= left < right <= PHONE["width"] / 2 for left, right in names)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # only it can be told that it is printing
@pytest.mark.parametrize("kind", RESULTS)
def test_on_paper(show, kind):
    """A browser shrinks the whole page if any of it is wider than the paper."""
    page = show(report_of(kind), viewport={"width": 688, "height": 1000}, color_scheme="dark")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    sizes = find(page, ":is(p, td, th, small, dd, li)").evaluate_all(
        "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    )
    assert min(sizes) * 0.75 >= 8 and len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 5
    assert not find(page, "input:visible, .action:visible").count()
    if find(page, ".layer").count():
        assert find(page, ".layer").is_visible()  # it says what the cells hold
