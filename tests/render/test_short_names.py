"""Names are cut short without becoming alike, and keep their direction."""

import re

from hypothesis import given, strategies

import confmat
from confmat.render.names import short_names

LONG = [f"Malignant neoplasm of the upper {side} quadrant of the female breast" for side in ("inner", "outer")]


@given(strategies.sets(strategies.text("ab ", min_size=1, max_size=60), max_size=12), strategies.integers(14, 30))
def test_short_names_differ_and_fit(middles, longest):
    names = [f"{'start ' * 4}{middle}{' end' * 4}" for middle in sorted(middles)]
    short = short_names(names, longest)
    assert len(set(short)) == len(names) and all(len(name) <= longest for name in short)


def test_long_names_are_told_apart_in_text_and_in_plots():
    cm = confmat.count([*LONG, "Benign"] * 2, [*LONG, "Benign"] * 2, by=LONG * 3)
    assert len(re.findall(r"…inner|…outer", str(cm))) >= 6
    for kind in ("matrix", "classes", "groups"):
        ticks = " ".join(tick.get_text() for tick in cm.plot(kind).get_yticklabels())
        assert "inner" in ticks and "outer" in ticks, kind


def test_right_to_left_names_are_isolated_in_sentences_but_cannot_forge_that():
    actual = ["قط", "كلب", "\u2069x"] * 30
    comparison = confmat.compare(actual, actual, ["\u2069x"] * 90)
    assert '\u2068"قط"\u2069 and \u2068"كلب"\u2069' in comparison.to_markdown()
    assert "\\u2069x" in str(comparison) and "\u2068" not in comparison.to_latex()
