"""The files that paths, patterns and folders stand for."""

import glob
import os
from pathlib import PurePath
from typing import Any

from confmat.errors import ConfmatError
from confmat.inputs.naming import flattened

_PARQUET_ENDINGS = (".parquet", ".parq", ".pq")


def expand(paths: Any) -> list[str]:
    """Each path as it is, if it exists; else what it matches. A folder stands for the Parquet files below it."""
    found: list[str] = []
    for given in map(os.fspath, flattened(paths)):
        path = os.path.expanduser(given)
        matched = [path] if path == "-" or os.path.exists(path) else sorted(glob.glob(path, recursive=True))
        files = [file for name in matched for file in (_parquet_files(name) if os.path.isdir(name) else [name])]
        if not files:
            problem = f"{given} is a folder with no Parquet file. Name the files in it."
            raise ConfmatError(problem if matched else f"There is no file {given}.")
        found += dict.fromkeys(files)
    return found


def unpacked(path: PurePath) -> PurePath:
    """Without an ending that only says how the file is packed."""
    return path.with_suffix("") if path.suffix in (".gz", ".bz2", ".zst") else path


def _parquet_files(folder: str) -> list[str]:
    found = []
    for parent, folders, files in os.walk(folder):
        if "_delta_log" in folders:
            raise ConfmatError(f"{parent} is a Delta table, which keeps old rows too. Read it with Polars or Spark.")
        # Spark keeps its unfinished work in folders such as _temporary.
        folders[:] = [name for name in folders if "=" in name or not name.startswith(("_", "."))]
        found += [os.path.join(parent, name) for name in files if name.endswith(_PARQUET_ENDINGS) and name[0] != "."]
    return sorted(found)
