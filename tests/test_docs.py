"""Runs the code in the README and the manual."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import confmat
from confmat import metrics
from confmat.inputs.naming import Usual

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def write_the_recipes_files():
    """Made-up rows with the columns that the recipes describe."""
    rng = np.random.default_rng(0)
    fraud = rng.random(4000) < 0.1
    risk = 1 / (1 + np.exp(3 - rng.normal(4 * fraud)))
    payments = {
        "fraud": 1 * fraud,
        "risk": risk,
        "value": rng.lognormal(4, 1, 4000),
        "region": rng.choice(["NA", "EU"], 4000),
    }
    pd.DataFrame(payments).to_csv("payments.csv", index=False)
    pd.DataFrame(payments)[:1000].to_csv("next_month.csv", index=False)
    actual = np.arange(10_000) % 1000
    for name, accuracy in (("old", 0.7), ("new", 0.8)):
        predicted = np.where(rng.random(10_000) < accuracy, actual, actual ^ 1)
        pd.DataFrame({"actual": actual, "predicted": predicted}).to_csv(f"{name}.csv", index_label="id")
    pd.DataFrame({"name": ["husky", "wolf", *map("kind {}".format, range(998))]}).to_csv(
        "classes.csv", index_label="id"
    )
    answers = [("sports", "Sports"), ("tech", "I cannot help with that."), ("tech", None), ("finance", "money")]
    Path("answers.jsonl").write_text(
        "\n".join(json.dumps({"gold": gold, "response": {"label": label}}) for gold, label in answers)
    )


@each_page
def test_the_code_runs(page, run, need):
    if page.name == "training.md":
        need("torch")
    shutil.copytree(ROOT / "examples", "examples")
    write_the_recipes_files()
    names = {}
    for language, code in re.findall(
        r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
        assert language in ("python", "pycon", "sh")
        if language == "python":
            exec(code, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(
                code.replace("\n\n", "\n<BLANKLINE>\n"), names, page.name, None, 0
            )
            assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            for command in re.findall(r"(?:^|bin/)confmat (.*)", code, re.MULTILINE):
                outcome = run(*shlex.split(command, comments=True))
                assert outcome.status == int("# exits with 1" in command) and outcome.out, (command, outcome.err)


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r'\]\(([^)#]+)|src="([^"]+)"', re.sub(r"`.*?`", "", page.read_text(encoding="utf-8"))):
        assert (page.parent / "".join(target)).exists(), target


def test_the_catalogue_page_is_current():
    made = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "confmat", "metrics", "--markdown"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert made.stdout == (ROOT / "docs" / "metrics.md").read_text(encoding="utf-8")


def test_the_usual_names_are_listed():
    page = " ".join((ROOT / "docs" / "files.md").read_text(encoding="utf-8").split())
    assert all(", ".join(Usual(role).names) in page for role in ("actual", "predicted", "score"))


def test_ci_runs_the_readmes_test_command():
    assert (ROOT / ".ci" / "run").read_text().splitlines()[-1] in PAGES[0].read_text(encoding="utf-8")


def test_public_names_have_examples():
    public = [getattr(confmat, name) for name in confmat.__all__] + [getattr(metrics, name) for name in metrics._OWN]
    assert [thing.__name__ for thing in public if ">>>" not in thing.__doc__] == []
