"""What `import confmat` gives."""

import subprocess
import sys

import confmat


def test_start_up_imports_nothing_heavy():
    code = "import sys, confmat.metrics; confmat.count([0, 1], [0, 1]).f1; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"pandas", "polars", "pyarrow", "torch", "scipy", "matplotlib", "duckdb", "sklearn", "jinja2"}


def test_dir_shows_only_what_is_public():
    assert set(dir(confmat)) == {*confmat.__all__, "metrics", "typing", "__version__"}


def test_the_drop_in_comes_with_the_package():
    code = "import confmat; print(confmat.metrics.accuracy_score([0, 1], [0, 0]))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "0.5\n"
