"""The pages of one model's labels and tags."""

import numpy as np
import pandas as pd
import pytest

import confmat

from helpers import guessed
from pages import HOSTILE, find, pairs, pick, species, table, text, texts

pytestmark = pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")


def small_matrix():
    actual, predicted = ["a"] * 4 + ["b"] * 2 + [HOSTILE] * 3, ["a", "a", "a", "b", "b", None, HOSTILE, "a", "a"]
    return confmat.count(actual, predicted, by=list("xxxxxyyyy"))


def test_four_counts_at_a_prevalence(show_run):
    page = show_run("matrix", "--tp", 45, "--fn", 5, "--fp", 12, "--tn", 138, "--prevalence", 0.02)
    by_bayes = 0.9 * 0.02 / (0.9 * 0.02 + 0.08 * 0.98)
    assert pairs(page, ".figures")["A positive is right"] == f"{by_bayes:.1%}" == "18.7%"
    assert "right 18.7% of the time" in text(page, ".sentences") and "78.9%" not in text(page, ".opening")
    cells = ["True negative 138", "False positive 12", "False negative 5", "True positive 45"]
    assert texts(page, ".grid button") == cells and texts(page, "td.total") == ["150", "50", "143", "57", "200"]
    assert find(page, ".matrix select, .matrix input").count() == 0 and "Wrong: 0" in text(page, ".key")
    cards = dict(zip(texts(page, ".card h3"), texts(page, ".card")))
    assert "2 × precision × recall / (precision + recall), or 2 × 45 / (2 × 45 + 12 + 5)" in cards["F1"]
    assert "95% interval, modified Wilson" in cards["Recall (sensitivity)"] and {"Youden's J", "Balanced accuracy"} < {
        *cards
    }
    assert page.inner_text("main").count("103.5") == 1  # the odds ratio


def test_counts_shares_and_totals(show):
    page = show(small_matrix().report(examples={("a", "b"): [HOSTILE]}))
    assert "55.6% of rows" in text(page, ".sentences") and "1 row went unanswered" in text(page, ".warning")
    assert texts(page, ".grid [data-class]")[1:] == ["a", "b"]
    assert texts(page, ".grid td button")[4:8] == ["0", "3", "1", "0"]
    assert texts(page, ".grid tr:nth-child(5) td") == ["1", "5", "2", "1", "9"]
    find(page, ".layer").select_option(label="Share of the predicted column")
    assert texts(page, ".grid td button")[4:8] == ["0", "60.0%", "50.0%", "0"] and "of the column" in text(page, ".key")
    find(page, ".grid td button").nth(6).click()
    assert "Count: 1 Share of the actual row: 25.0%" in text(page, ".panel") and texts(page, ".examples li") == [
        HOSTILE
    ]
    assert table(page, "Each class")[HOSTILE][:3] == ["3", "2", "0"]
    pick(page, "x")
    assert "x · 5 rows" in text(page, ".heading") and pairs(page, ".figures")["Rows that are right"] == "80.0%"


def test_the_largest_confusions_include_unanswered_rows(show):
    cm = confmat.count(list("aaaabcd"), ["a", None, None, "b", "b", "c", "d"])
    assert texts(show(cm.report()), ".table tbody tr")[0] == "a (unanswered) 2 50.0%"


def test_by_keyboard_with_a_focus_that_shows_on_dark_cells(show):
    page = show(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).report())
    page.keyboard.press("Tab")
    rings = page.evaluate(
        "() => (({outlineColor, boxShadow}) => [outlineColor, boxShadow])(getComputedStyle(document.activeElement))"
    )
    assert rings[0] == "rgb(23, 32, 43)" and "rgb(255, 255, 255)" in rings[1]
    for key in ("ArrowDown", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    assert "Count: 12" in text(page, ".panel")


def test_a_class_among_a_thousand(show):
    rows = species()
    html, wrong = confmat.count(data=rows).report(), rows[rows.actual != rows.predicted]
    assert len(html.encode()) < 2_000_000
    page = show(html)
    worst = table(page, "Each class")
    f1 = 2 * rows[rows.actual == rows.predicted].actual.value_counts() / (50 + rows.predicted.value_counts())
    assert len(worst) == 15 and f1[next(iter(worst))] == f1.min()

    find(page, ".grid td button").first.click()
    find(page, ".search").fill("terrier")
    assert len(texts(page, ".grid [data-class]")) == 23 and "Actual:" not in text(page, ".panel")
    is_terrier = rows.actual.str.startswith("terrier"), rows.predicted.str.startswith("terrier")
    assert sum(map(int, texts(page, "td.others"))) == (is_terrier[0] & ~is_terrier[1]).sum()

    find(page, ".matches button").get_by_text("terrier 7", exact=True).click()
    for side, (own, other) in enumerate([("actual", "predicted"), ("predicted", "actual")]):
        errors, expected = find(page, ".errors").nth(side), wrong[wrong[own] == "terrier 7"][other].value_counts()
        if len(expected) > 8:
            errors.locator(".more").click()
        listed = [line.rsplit(maxsplit=1) for line in errors.locator("li").all_inner_texts()]
        assert {name.strip(): int(count) for name, count in listed} == expected.to_dict()
        assert [int(count) for _, count in listed] == expected.tolist()
        assert f"({expected.sum()} in all)" in errors.inner_text()

    find(page, ".filter").fill("species 999")
    find(page, ".table [data-class]:visible").last.click()
    assert texts(page, ".panel h3") == ["species 999"] == texts(page, "[scope=row].found")
    find(page, "canvas").click()
    assert texts(page, ".panel h3") != ["species 999"]


def test_a_table_sorts_and_unfolds(show):
    sizes = np.arange(1, 26)
    page = show(confmat.from_matrix(np.diag(sizes * 100) + 1).report())
    page.get_by_role("button", name="Show all").click()
    for _ in range(2):
        find(page, "thead button").get_by_text("Rows").click()
    assert [cells[0] for cells in table(page, "Each class").values()] == [
        f"{size * 100 + 25:,}" for size in sizes[::-1]
    ]


def test_tags_show_their_misses_and_false_alarms(show_run, write):
    rows = "actual,predicted,text\nAF,,one\nAF|SB,SB,two\n,SB,three\nSB,SB,four\nAF,AF|ST,five\nST,ST,six\n"
    page = show_run("eval", write(rows), "--multilabel", "--examples", "text")
    found = {tag: cells[:3] for tag, cells in table(page, "Each tag").items()}
    assert found == {"AF": ["3", "2", "0"], "ST": ["1", "0", "1"], "SB": ["2", "0", "1"]}
    assert [pairs(page, ".figures")[title] for title in ("Missed tags", "False alarms")] == ["2", "2"]
    assert texts(page, "details")[:2] == ['Missed "AF" one two', 'False alarms of "ST" five'] and not texts(
        page, ".grid"
    )


@pytest.mark.parametrize("count", [70, 300])
def test_the_worst_group_is_named_and_can_be_picked(show, count):
    site = np.array([f"site {place}" for place in range(count)]).repeat(40)[31:]
    actual = np.arange(len(site)) % 3
    predicted = np.where(site == "site 0", (actual + 1) % 3, guessed(np.random.default_rng(0), actual, 0.9, 3))
    page = show(confmat.count(actual, predicted, by=site).report())
    assert 'Accuracy is worst in "site 0" (0%, on only 9 rows)' in text(page, ".sentences")
    find(page, "[data-view]").first.click()
    assert "site 0 · 9 rows" in text(page, ".heading") and page.locator("#group :checked").inner_text().startswith(
        "site 0 ("
    )


def test_the_picker_and_the_numbers_agree_after_going_back(show, browser, tmp_path):
    page = show(small_matrix().report())
    pick(page, "y")
    if browser.browser_type.name == "chromium":
        (other := tmp_path / "other.html").write_text("<!doctype html><link rel=icon href=data:,>")
        page.goto(other.as_uri())
        page.go_back()
    else:  # Playwright loses a page that Firefox takes from its cache. A reload restores forms too
        page.reload()
    assert page.locator("#group :checked").inner_text().startswith("y (") and "y · 4 rows" in text(page, ".heading")


def test_examples_are_whole_or_marked_as_cut(show_run, write):
    rows = {
        "actual": ["cat", "cat", "cat", "dog"],
        "predicted": ["DOG", "dog", "I cannot\ntell.", "dog"],
        "text": ["two\nlines", "long " * 500, "a riddle", "barks"],
        "lang": ["en", "de", "EN", "en"],
    }
    arguments = ["eval", write(pd.DataFrame(rows).to_csv(index=False)), "--labels", "cat,dog", "--by", "lang"]
    page = show_run(*arguments, "--examples", "text")
    first, second = find(page, ".examples li").all_inner_texts()
    assert first == "two\nlines" and second.startswith("long " * 390) and second.endswith("[cut short]")
    pick(page, "en")
    assert texts(page, ".examples li") == ["two lines"]
    find(page, ".grid td button").nth(2).click()
    assert find(page, ".examples li").inner_text() == "a riddle\nIt answered: I cannot\ntell."
    assert "cannot" not in show_run(*arguments).locator("body").inner_text()


def test_rows_with_no_answer_are_explained_or_warned_of(show):
    rows = [1, 1, 1, 0], [1, 0, None, 0]
    page = show(confmat.count(*rows).report())
    assert "raise the false positive rate" in text(page, ".warning")
    assert "2 × 1 / (2 × 1 + 0 + 2). The last count includes 1 unanswered." in text(page, ".why")
    assert texts(show(confmat.count(*rows, missing="drop").report()), ".warning") == [
        "Skipped 1 row where there is no answer."
    ]
