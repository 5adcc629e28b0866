"""Clicks through each kind of report in Chromium. Any console error or network request fails the test."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import confmat

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
HOSTILE = "</script><img src=x onerror=console.error(1)>"


@pytest.fixture(scope="module")
def browser(need):
    playwright, program = need("playwright.sync_api"), shutil.which("chromium")
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def show(browser, tmp_path):
    problems, pages = [], []

    def open_page(html, **context):
        (path := tmp_path / f"report{len(pages)}.html").write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**context))
        page.set_default_timeout(10_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def texts(page, selector):
    return page.locator(f".view:not([hidden]) {selector}").all_inner_texts()


def small_matrix():
    return confmat.count(
        ["a"] * 4 + ["b"] * 2 + [HOSTILE] * 3, ["a", "a", "a", "b", "b", None, HOSTILE, "a", "a"], by=list("xxxxxyyyy")
    )


def test_a_matrix(show):
    page = show(small_matrix().report(examples={("a", "b"): [HOSTILE]}))
    assert "55.6% of rows" in texts(page, ".findings")[0] and "unanswered" in texts(page, ".findings")[0]
    assert texts(page, ".grid th[scope=row]")[:3] == [HOSTILE, "a", "b"]
    assert texts(page, ".grid button")[4:8] == ["0", "3", "1", "0"]
    page.locator(".mode").first.select_option("column")
    assert texts(page, ".grid button")[4:8] == ["0", "60.0%", "50.0%", "0"]
    page.locator(".grid button").nth(6).click()
    assert (
        "Count: 1" in texts(page, ".detail")[0]
        and "25.0%" in texts(page, ".detail")[0]
        and texts(page, ".detail li") == [HOSTILE]
    )
    page.locator(".order").first.select_option("size")
    assert texts(page, ".grid th[scope=row]")[:3] == ["a", HOSTILE, "b"]
    page.get_by_role("button", name="recall").click()
    assert texts(page, ".classes tbody th") == [HOSTILE, "b", "a"]
    page.locator(".filter").first.fill("B")
    page.locator(".classes tbody tr:not([hidden]) button").first.click()
    assert 'Of the 2 rows that are "b", 1 were found.' in texts(page, ".explained")[0]
    page.select_option("#group", "1")
    assert "5 rows" in texts(page, ".heading")[0] and texts(page, ".card b")[0] == "0.800"


def test_by_keyboard(show):
    page = show(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).report())
    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    assert "Count: 12" in texts(page, ".detail")[0]
    assert 'Of the 57 rows predicted as "1", 45 really were.' in texts(page, ".why")


def test_a_thousand_classes(show):
    rng, actual = np.random.default_rng(0), np.arange(50_000) % 1000
    cm = confmat.count(actual, np.where(rng.random(50_000) < 0.73, actual, rng.integers(0, 1000, 50_000))).relabel(
        "species {}".format
    )
    html = cm.report()
    assert len(html.encode()) < 2_000_000
    page = show(html)
    page.fill(".search", "species 777")
    assert "species 777" in texts(page, ".grid th.found") and 1 < len(texts(page, ".grid th[scope=row]")) <= 26
    page.click("canvas")
    assert "species 777" not in texts(page, ".grid th.found")


def test_tags(show):
    page = show(confmat.count_multilabel([["a"], ["a", "b"]], [["b"], ["a", "b"]]).report())
    assert texts(page, ".grid button") == ["1", "1", "0", "1"] and "Each tag" in texts(page, ".classes h2")[0]


def test_a_sweep(show):
    scores = confmat.sweep([0, 0, 1, 1, 0, 1], [0.1, 0.4, 0.35, 0.8, 0.2, 0.9], by=list("xyxyxy"))
    page = show(scores.choose(maximize="f1").report())
    assert (texts(page, "output"), texts(page, "[data-cell]")) == (["0.35"], ["2", "1", "0", "3"])
    page.locator("input[type=range]").first.press("ArrowRight")
    assert (texts(page, "output"), texts(page, "[data-cell]"), texts(page, "[data-metric=recall] b")) == (
        ["0.4"],
        ["2", "1", "1", "2"],
        ["0.667"],
    )
    assert page.locator("[data-chart=roc] .mark").first.get_attribute("cx") == "100"
    page.select_option("#group", "2")
    assert texts(page, "[data-cell]") == ["0", "1", "0", "2"]


def test_comparisons(show):
    page = show(confmat.compare(list("aabb"), list("abab"), list("aaab")).report())
    assert "fixes 1 row and breaks 0" in texts(page, ".findings")[0] and texts(page, ".grid button") == [
        "+1",
        "−1",
        "0",
        "0",
    ]
    page.select_option(".mode", "baseline")
    assert texts(page, ".grid button") == ["1", "1", "1", "1"]
    page = show(confmat.compare_scores([0, 1, 0, 1], [1, 2, 3, 4], [1, 3, 2, 4]).report())
    assert texts(page, "[data-chart=roc] li") == ["baseline: AUC 0.750", "candidate: AUC 1.000"]


def test_on_a_phone_in_the_dark_and_in_print(show):
    page = show(small_matrix().report(), viewport={"width": 360, "height": 700}, color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert (
        page.evaluate("document.documentElement.scrollWidth") == 360
        and page.evaluate(background) != "rgb(255, 255, 255)"
    )
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)" and not page.locator(".mode").first.is_visible()


def test_examples_from_a_file(show, run, write):
    assert (
        run(
            "eval",
            write("actual,predicted,text\ncat,DOG,a woolly one\ndog,dog,barks\n"),
            "--examples",
            "text",
            "--html",
            "out.html",
        ).status
        == 0
    )
    page = show(Path("out.html").read_text(encoding="utf-8"))
    page.locator(".grid button").nth(1).click()
    assert texts(page, ".detail li") == ["a woolly one"]
