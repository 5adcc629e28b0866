"""The process ends cleanly: with the right status, one message, and nothing left behind."""

import gzip
import os
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import openpyxl
import pytest

import confmat

COMMAND = [sys.executable, "-m", "confmat"]


ROWS = "actual,predicted\na,a\nb,a\n"


posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, devices or fork")


def shell(line):
    return subprocess.run(f"'{sys.executable}' -m confmat {line}", shell=True, capture_output=True, text=True)


@posix
def test_standard_output_as_a_file(write):
    write(ROWS)
    write("earlier\n", "log.txt")
    assert shell("eval rows.csv --csv /dev/stdout >> log.txt").returncode == 0
    assert shell("eval rows.csv --csv /dev/stdout > new.txt").returncode == 0
    new = Path("new.txt").read_text()
    assert new.startswith("group,label") and "2 rows" in new and Path("log.txt").read_text() == "earlier\n" + new


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "line", ["eval rows.csv > /dev/full", "eval rows.csv --csv /dev/full", "--version > /dev/full"]
)
def test_a_full_disk(write, line):
    write(ROWS)
    outcome = shell(line)
    assert (outcome.returncode, outcome.stderr.count("\n")) == (2, 1) and "No space left" in outcome.stderr


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_reading_leaves_nothing(write, tmp_path, name):
    number = getattr(signal, name)
    with subprocess.Popen(
        [*COMMAND, "eval", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(gzip.compress(b"a,b\n" * 1_000_000, 0))  # more than a pipe holds, so it is being read
        process.send_signal(number)
        _, errors = process.communicate()
    assert (process.returncode, b"Traceback" in errors, list(tmp_path.iterdir())) == (128 + number, False, [])


@posix
def test_a_signal_while_writing_leaves_nothing(write, tmp_path):
    code = (
        "import os, pathlib, signal; from confmat.cli import main;"
        "pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGTERM); main()"
    )
    outcome = subprocess.run([sys.executable, "-c", code, "eval", write(ROWS), "--plot", "out.svg"])
    assert (outcome.returncode, os.listdir()) == (143, ["rows.csv"])


@posix
def test_a_fork_after_reading(write):
    write(ROWS + "a,b\n" * 600_000)
    code = """if True:
        import os, sys, confmat, pyarrow.csv, pyarrow.parquet
        pyarrow.parquet.write_table(pyarrow.csv.read_csv("rows.csv"), "rows.parquet")
        first = confmat.count(data=["rows.csv", "rows.parquet"])
        if not os.fork():
            sys.exit(confmat.count(data=["rows.csv", "rows.parquet"]) != first)
        sys.exit(os.wait()[1] != 0)
    """
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_a_plain_file_is_read_without_pandas(write):
    code = "import sys, confmat; confmat.sweep(data='rows.csv'); sys.exit('pandas' in sys.modules)"
    write("actual,score\n1,0.5\n\n0,NA\n0,0.2\n")
    assert subprocess.run([sys.executable, "-W", "ignore", "-c", code]).returncode == 0


def test_a_name_with_a_line_break(run, write):
    write('actual,predicted,"my\nsite"\na,a,x\nb,a,y\n')
    assert len(run("eval", "rows.csv", "--by", "my\nsite", "--json").json["groups"]) == 2
    outcome = run("eval", "rows.csv", "--by", "no\nsuch")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)


@pytest.mark.parametrize("depth", [600, 100_000])
@pytest.mark.parametrize("brackets", [("[", "]"), ('{"a":', "}")])
@pytest.mark.parametrize("layout", ["{}", '{{"actual": 1, "pred": 1}}\n{{"actual": 1, "pred": {}}}', "[{}]"])
def test_json_nested_too_deeply(run, write, depth, brackets, layout):
    write(layout.format(brackets[0] * depth + "1" + brackets[1] * depth), "deep.json")
    for command in ("eval", "merge", "matrix"):
        outcome = run(command, "deep.json")
        assert (outcome.status, outcome.err.count("\n")) == (2, 1)


@pytest.mark.parametrize("far", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table(run, write, far):
    book = openpyxl.Workbook()
    book.active.append(["actual", "predicted"])
    book.active.append([1, 1])
    book.active[far].number_format = "0.00"
    book.save("book.xlsx")
    assert run("eval", "book.xlsx", "--json").json["n"] == 1
    book.active[far] = " "
    book.save("book.xlsx")
    assert "row 1,048,576" in run("eval", "book.xlsx").err


def test_a_gzip_is_streamed(run, write):
    path = write(
        gzip.compress(b"actual,predicted\n") + gzip.compress(b"aaaaaaaaaaaaaaa,b\n" * 100_000) * 80, "rows.csv.gz"
    )
    tracemalloc.start()
    rows = confmat.count(data=path).n
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == 8_000_000 and peak < 30e6
    endless = write(gzip.compress(b"a" * 1_000_000) * 20_000, "line.csv.gz")
    assert "limit" in run("eval", endless).err
