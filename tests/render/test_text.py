"""Labels stay text in every format."""

import csv
import io

import pytest

from confmat import count

ODD_LABELS = ["$$", "$5-$10", "[red]", "<b>x</b>", "=1+1", "猫"]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_odd_labels_are_shown_as_typed(run, write):
    cm = count(ODD_LABELS, ODD_LABELS)
    printed = run("eval", write("actual,predicted\n" + "".join(f"{label},{label}\n" for label in ODD_LABELS))).out
    assert all(label in printed and label in str(cm) for label in ODD_LABELS)
    ax = cm.plot()
    ax.figure.canvas.draw()
    assert {tick.get_text() for tick in ax.get_xticklabels() if not tick.get_parse_math()} == set(ODD_LABELS)
    for page in (cm.report(), cm._repr_html_()):
        assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x</b>" not in page
    assert "'=1+1" in {row["label"] for row in csv.DictReader(io.StringIO(cm.table().to_csv()))}
