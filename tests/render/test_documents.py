"""Markdown and LaTeX."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import confmat
from confmat.render import latex, markdown

CM = confmat.from_counts(tp=45, fn=5, fp=12, tn=138)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def table_rows(text):
    """As a Markdown parser reads them. A cell that holds any markup fails."""
    rows = []
    for before, token in zip(tokens := PARSER.parse(text), tokens[1:]):
        if token.type == "tr_open":
            rows.append([])
        elif before.type in ("td_open", "th_open"):
            assert {child.type for child in token.children} <= {"text"}
            rows[-1].append("".join(child.content for child in token.children).replace("\u2060", ""))
    return rows


def test_each_share_has_its_counts():
    rows = {row[0]: row[1:] for row in table_rows(CM.to_markdown())}
    assert rows["0"] == ["TN 138", "FP 12", "150"] and rows["specificity"][:2] == ["138/150", "0.920"]
    assert [rows[name][0] for name in ("accuracy", "precision (PPV)", "f1", "mcc")] == ["183/200", "45/57", "", ""]
    assert r"precision (PPV) & 45/57 & 0.789 & " in CM.to_latex()


def test_classes_and_groups_have_their_counts():
    rows = table_rows(confmat.count(list("aaabbc"), list("aabbcc"), by=list("NNNNSS")).to_markdown())
    assert re.findall(r"\((.*?)\)", " ".join(rows[6] + next(row for row in rows if row[0].startswith("N")))) == [
        "2/2",
        "2/3",
        "3/4",
    ]


def test_a_value_at_another_prevalence_has_no_counts():
    assert [row[1] for row in table_rows(CM.to_markdown(prevalence=0.02)) if "at prevalence" in row[0]] == ["", ""]


@given(st.text(r"ab1 _*`[]()<>|\&;#!~$:@.,-/", min_size=1, max_size=10).filter(lambda text: text == text.strip()))
def test_any_label_stays_text(label):
    cm = confmat.from_matrix(np.eye(2, dtype=int), labels=[label, "other"])
    assert table_rows(cm.to_markdown(metrics="accuracy"))[1][0] == cm.labels[0]


@pytest.mark.parametrize("text", ["<img src=x>", "[a](b)", "[0.1, 2](b)", "**a**", "_a_", "&amp;", "# a", "- a", "> a"])
def test_markup_in_a_paragraph_stays_text(text):
    opening, inline, _ = PARSER.parse(markdown.escaped(text))
    assert opening.type == "paragraph_open" and [(each.type, each.content) for each in inline.children] == [
        ("text", text)
    ]


def test_a_label_mentions_nobody_and_links_nowhere():
    escaped = markdown.escaped("@team #12 :tada: www.example.org https://example.org")
    assert not re.search(r"@team|#12|:tada:|www\.e|s://", escaped)


def test_a_comparison_opens_with_its_verdict():
    actual = np.arange(300) % 3
    text = confmat.compare(actual, actual, np.where(np.arange(300) < 150, 0, actual)).to_markdown()
    assert text.startswith('**The candidate is worse in accuracy, macro F1 and the recall of "1" and "2".**')
    assert "\n- The candidate fixes 0 rows and breaks 100.\n" in text and "- Regression: macro_f1 fell" in text
    assert table_rows(text)[1][:4] == ["accuracy", "1.000 (300/300)", "0.667 (200/300)", "-0.333"]
    assert ["1", "50", "50", "0", "100"] in table_rows(text.partition("<details>")[2])


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("a_b & 5% #1 $x$ {y}", r"a\_b \& 5\% \#1 \$x\$ \{y\}"),
        (r"\input ~^", r"\textbackslash{}input \textasciitilde{}\textasciicircum{}"),
        ("[a] *b", "{[}a] {*}b"),
        ("<a|b>", r"\textless{}a\textbar{}b\textgreater{}"),
        ('"a" -1 a-1 a--b', "``a'' $-$1 a-1 a-{}-b"),
        ("a\n\nb", r"a\textbackslash{}n\textbackslash{}nb"),
    ],
)
def test_latex_escapes(text, spelled):
    assert latex.escaped(text) == spelled


def test_a_wide_matrix_is_split_and_loses_no_cell():
    counts = np.arange(1, 45 * 45 + 1).reshape(45, 45)
    found = {}
    for table in re.findall(
        r"\nactual & (.*?)\\bottomrule", confmat.from_matrix(counts).to_latex(full=True), re.DOTALL
    ):
        header, *rows = (line.removesuffix(r" \\").split(" & ") for line in table.splitlines() if " & " in line)
        assert len(header) <= 12 and len(rows) <= 40
        found |= {(row[0], column): count for row in rows for column, count in zip(header, row[1:])}
    assert [found[str(row), str(column)] for row, column in np.ndindex(45, 45)] == [
        f"{count:,}" for count in counts.flat
    ]


def test_no_interval_is_promised_where_there_is_none():
    masks = confmat.count(np.eye(4, dtype=int), np.tri(4, dtype=int))
    assert "95" not in masks.to_markdown() + masks.to_latex()
