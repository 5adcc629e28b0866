"""A file for each command. `--help` lists them in the order of these imports."""

# isort: skip_file
from confmat.cli.commands import evaluate, sweep, compare, rank, matrix, merge, metrics

__all__ = ["compare", "evaluate", "matrix", "merge", "metrics", "rank", "sweep"]
