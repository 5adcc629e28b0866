import gc
import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from confmat.cli import app

from helpers import FLAGS

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_collection_finish():
    gc.freeze()  # the imported libraries stay, so the collector need not walk them again and again


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real predictions and published figures are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def need():
    """Imports an optional package. CI installs them all, so there a missing one is a failure."""
    return lambda name: __import__(name, fromlist=["_"]) if os.environ.get("CI") else pytest.importorskip(name)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(content, name="rows.csv"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def check_advice(command, errors, output):
    """In every test of the command: a message names only this command's flags, unless it names another command."""
    notes = output.partition("\nNote: ")[2]
    for message in [*re.findall(r"^confmat: (.*)", errors, re.MULTILINE), " ".join(notes.split())]:
        for sentence in re.split(r"(?<=\.) (?=[A-Z])", re.sub(r"'[^']*'", "", message)):
            other = re.search(rf"confmat ({'|'.join(FLAGS)})\b", sentence)
            assert set(re.findall(r"--[a-z][a-z-]*", sentence)) <= FLAGS[other[1] if other else command], sentence
            assert not re.search(r"\b[a-z_]+=([ .\"]|True|False|None|$)|confmat\.[a-z]|[\ufdd0-\ufdd2]", sentence), (
                sentence
            )


@pytest.fixture
def cases(write):
    """Made-up files that once came out wrong, in the working folder."""
    shutil.copytree(ROOT / "tests" / "cases", ".", dirs_exist_ok=True)


@pytest.fixture
def run(write):
    def run_command(*arguments, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        check_advice(arguments[0], result.stderr, result.stdout)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run_command


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import sys

    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
