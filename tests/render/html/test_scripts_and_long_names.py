"""Labels stay as they were typed. Pictures of them are held against the same text, set plainly."""

import numpy as np
import pytest

import confmat

from pages import find, ink, likeness, text, texts

ARABIC = ["رياضة", "اقتصاد (محلي)", "سياسة!"]
CHINESE = ["体育新闻", "下午上山", "人工大全", "天下文字", "山水工人", "国际大会"]
COUNTS = np.array([[50, 9, 1], [2, 50, 7], [5, 0, 50]])
# Where on the screen a sentence first has this text.
LOCATE = """(sentence, wanted) => {
    const range = new Range(), start = sentence.textContent.indexOf(wanted);
    range.setStart(sentence.firstChild, start);
    range.setEnd(sentence.firstChild, start + wanted.length);
    const {x, y, width, height} = range.getBoundingClientRect();
    return {x, y, width, height};
}"""


def picture_of(page, html, style):
    script = """([html, style]) => {
        document.getElementById("plain")?.remove();
        const box = `<div id="plain" style="width:fit-content;${style}">${html}</div>`;
        document.body.insertAdjacentHTML("afterbegin", box);
    }"""
    page.evaluate(script, [html, style])
    return ink(page.locator("#plain").screenshot())


def test_arabic_labels_keep_their_places_in_a_sentence(show):
    page = show(confmat.from_matrix(COUNTS, labels=ARABIC).report())
    page.add_style_tag(content=".opening { display: block }")  # so that the sentence has one line
    sentence = find(page, ".sentences p").nth(1)
    places = [sentence.evaluate(LOCATE, part)["x"] for part in (ARABIC[0], "for", ARABIC[1], "(9)", "(7)", "(5)")]
    assert places == sorted(places)
    shown = ink(page.screenshot(clip=sentence.evaluate(LOCATE, ARABIC[2])))
    as_typed, turned = (picture_of(page, ARABIC[2], f"font-size:16px;direction:{way}") for way in ("rtl", "ltr"))
    assert likeness(shown, as_typed) > max(likeness(shown, turned), 0.7)


def test_chinese_headers_stand_upright(show):
    page = show(confmat.from_matrix(np.eye(6, dtype=int) * 9 + 1, labels=[f"{name}类" for name in CHINESE]).report())
    page.add_style_tag(content=".grid { --wide: 70px !important } .grid [scope=col] span { font-size: 40px }")
    shown = ink(find(page, ".upright [scope=col] span").nth(1).screenshot())
    upright = picture_of(page, "<br>".join(f"{CHINESE[1]}类"), "font-size:40px;line-height:1;padding:10px")
    assert likeness(shown, upright) > max(likeness(shown, np.rot90(upright, 2)), 0.7)


@pytest.mark.parametrize("repeats", [2, 30])
def test_long_labels_that_differ_in_the_middle(show, repeats):
    names = [
        f"{'Malignant neoplasm, ' * repeats}{side} breast{', first encounter' * repeats}" for side in ("left", "right")
    ]
    page = show(confmat.from_matrix(COUNTS, labels=[*names, "Benign"]).report())
    for selector in (".grid [scope=col] span", ".grid [data-class]"):
        left, right = texts(page, selector)[:2]
        assert "left" in left and "right" in right
    assert len(set(texts(page, ".table [scope=row]"))) == 3 and "right" in text(page, ".sentences")
