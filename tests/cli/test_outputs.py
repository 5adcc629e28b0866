"""The flags for pictures, documents and free text, and what --help lists."""

import re
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

import confmat
from confmat.cli import app

from helpers import FLAGS

COUNTS = ("matrix", "--tp", 45, "--fn", 5, "--fp", 12, "--tn", 138)
ANSWERS = "actual,predicted\ntech,**tech**\nsports,The answer is sports.\ntech,Not sports. Answer: tech\ntech,tech\n"


def words_in(path):
    """Matplotlib's SVG has each text in a comment."""
    return re.findall(r"<!-- (.*?) -->", Path(path).read_text(encoding="utf-8"))


def test_the_title_reaches_the_picture_and_the_report(run):
    assert run(*COUNTS, "--title", "Ours", "--plot", "out.svg", "--html", "out.html").status == 0
    assert "Ours" in words_in("out.svg") and "<title>Ours" in Path("out.html").read_text(encoding="utf-8")


def test_the_flags_of_a_picture(run):
    flags = "--names ham,spam --order spam,ham --normalize pred --no-margins --no-colorbar --title T"
    assert run(*COUNTS, *flags.split(), "--plot", "out.svg").status == 0
    assert words_in("out.svg") == [
        "spam",
        "ham",
        "Predicted",
        "spam",
        "ham",
        "Actual",
        "78.9%",
        "3.5%",
        "21.1%",
        "96.5%",
        "T",
    ]
    assert (
        run(
            *COUNTS, *["--figsize", "3x2.5", "--dpi", "100", "--fontsize", "8", "--cmap", "Greys", "--plot", "out.png"]
        ).status
        == 0
    )
    with Image.open("out.png") as picture:
        red, _, blue = picture.convert("RGB").split()
        assert picture.size == (300, 250) and red.histogram()[:40] == pytest.approx(blue.histogram()[:40], abs=200)


@pytest.mark.parametrize(
    "flags",
    [
        "--json --markdown",
        "--json --full",
        "--cmap Blues",
        "--names a,b,c",
        "--plot out.png --cmap nope",
        "--plot out.png --figsize big",
        "--plot out.png --dpi 100000",
        "--plot out.png --kind metrics --show both",
    ],
)
def test_refusals(run, flags):
    outcome = run(*COUNTS, *flags.split())
    assert (outcome.status, outcome.out, list(Path().iterdir())) == (2, "", [])


def test_documents_are_those_of_python(run, write):
    cm = confmat.count(data=write("actual,predicted\n" + "".join(f"{label},{label // 2}\n" for label in range(40))))
    assert run("eval", "rows.csv", "--markdown").out == cm.to_markdown()
    assert run("eval", "rows.csv", "--latex", "--full").out == cm.to_latex(full=True)
    assert run("eval", "rows.csv", "--full").out == f"{cm.summary(full=True)}\n"


@pytest.mark.parametrize(
    ("arguments", "right"),
    [
        (["rows.csv"], 1),
        (["rows.csv", "--extract"], 3),
        (["--extract", "rows.csv"], 3),
        (["rows.csv", "--extract", "--missing", "unanswered"], 3),
        (["rows.csv", "--extract", "Answer: (.*)"], 2),
    ],
)
def test_extract(run, write, arguments, right):
    write(ANSWERS)
    assert (
        run("eval", "--labels", "tech,sports", "--json", *arguments).json["metrics"]["accuracy"]["value"] == right / 4
    )


def test_extracted_rows_are_shown_and_compared(run, write):
    flags = (write(ANSWERS), "--labels", "tech,sports", "--extract")
    assert run("eval", *flags, "--rows", "tech", "tech").out.count("\n") == 1 + 2
    assert run("compare", write(ANSWERS, "old.csv"), *flags, "--json").json["baseline"]["unanswered"] == 1


@pytest.mark.parametrize("command", FLAGS)
def test_help_shows_no_python_types(run, command):
    text = run(command, "--help").out + CliRunner().invoke(app, ["--help"]).stdout
    assert "Usage:" in text and not re.search(r"<\w[\w\[\],]*>|\.\.\.\n.*\.\.\.\n", text)
    assert all(flag in text for flag in FLAGS[command])
