"""Writing a file whole or not at all."""

import os
import sys
from pathlib import Path

from confmat.errors import ConfmatError
from confmat.typing import PathLike

_FORMATS = {
    "CSV": (".csv",),
    "HTML": (".html", ".htm"),
    "JSON": (".json", ".jsonl"),
    "a picture": (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".eps"),
    "another format": (".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".npy", ".npz", ".md", ".tex", ".docx", ".gz"),
}


def check_ending(path: PathLike, written: str) -> None:
    """Refuse a name that promises another format than the one `written`, such as a saved table in `cm.png`."""
    ending = Path(path).suffix.lower()
    for promised, endings in _FORMATS.items():
        if ending in endings and promised != written:
            raise ConfmatError(
                f"This writes {written}, but the name {path} promises {promised}. "
                f"End the name in {_FORMATS[written][0]}."
            )


def write_text(path: PathLike, text: str, written: str) -> None:
    check_ending(path, written)
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: PathLike, content: bytes) -> None:
    given = Path(path).expanduser()
    try:
        if descriptor := _standard_stream(given):
            # Opening it anew would lose the shell's place in the file, and with it what `>>` is to keep.
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif given.exists() and (not given.is_file() or given.parent.name == "fd"):
            with given.open("ab") as stream:  # a pipe, a device or an open descriptor cannot be replaced
                stream.write(content)
        else:
            _replace(given.resolve(), content)
    except OSError as error:
        raise ConfmatError(f"Cannot write {path}: {error.strerror or error}.") from None


def _standard_stream(path: Path) -> int | None:
    """The descriptor of standard output or standard error, if that is where `path` leads."""
    for descriptor in (1, 2):
        try:
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
        except OSError:
            continue
    return None


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
