"""From a path or standard input to a stream of bytes, unpacked and in UTF-8. Nothing is left on disk."""

import codecs
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from confmat.errors import ConfmatError, shown
from confmat.inputs.files.paths import unpacked
from confmat.messages import option

_COMPRESSIONS = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]1AY&SY": "bz2", rb"\x28\xb5\x2f\xfd": "zstd"}
_FORMATS = {b"PAR1": "parquet", b"\x93NUMPY": "npy", b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
MOST_UNPACKED = 1 << 30  # bytes, of a file that cannot be streamed


class Source:
    """One file, which can be read many times over. `content` stands in for a file on disk."""

    def __init__(self, name: str, encoding: str | None = None, content: bytes | None = None) -> None:
        self.name, self.title = name, "standard input" if name == "-" else name
        self.share_read = 0.0
        self._content, self._encoding, self._compression, self._copy = content, None, None, None
        if content is None and (name == "-" or not os.path.isfile(name)):
            self._copy = self._copied()
        with self._opened() as (raw, _):
            self.size, start = raw.size(), raw.read(16)
        self._compression = next((kind for mark, kind in _COMPRESSIONS.items() if re.match(mark, start)), None)
        start = self._start()
        self.format = next((kind for mark, kind in _FORMATS.items() if start.startswith(mark)), "")
        if not self.format:
            self._encoding = encoding and _known(encoding)
            self.format = self._text_format((self._start() if encoding else start).removeprefix(codecs.BOM_UTF8))

    def _copied(self) -> Any:
        """A pipe can be read only once. Its copy has no name, so it goes with the process however that ends."""
        try:
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, copy.close)
            if self.name == "-":
                shutil.copyfileobj(sys.stdin.buffer, copy)
            else:
                with open(self.name, "rb") as pipe:
                    shutil.copyfileobj(pipe, copy)
        except OSError as error:
            raise ConfmatError(f"Cannot read {self.title}: {error.strerror}.") from None
        return copy

    def _start(self) -> bytes:
        with self._opened() as (_, stream):
            return bytes(stream.read(1 << 12))

    def _text_format(self, start: bytes) -> str:
        if not start.strip() and len(start) < 1 << 11:
            raise ConfmatError(f"{self.title} is empty. It needs at least one row.")
        looks_json = b"".join(start[:200].split()).startswith((b'{"', b'[{"'))
        return "json" if looks_json or self.ending in (".json", ".jsonl", ".ndjson") else "delimited"

    @property
    def ending(self) -> str:
        path = Path(self.name.lower())
        return unpacked(path).suffix

    @property
    def is_plain(self) -> bool:
        """Whether its name leads to its bytes as they are."""
        return self._content is None and not self._copy and not self._compression

    @property
    def partition(self) -> dict[str, str | None]:
        """The columns that folders such as `site=north` give."""
        pairs = (map(unquote, folder.split("=", 1)) for folder in Path(self.name).parent.parts if "=" in folder)
        return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        """The file as it is stored, and the stream of what it holds."""
        try:
            if self._copy:
                self._copy.flush()
                raw = pa.PythonFile(open(self._copy.fileno(), "rb", buffering=0, closefd=False), "r")  # noqa: SIM115
                raw.seek(0)
            else:
                raw = pa.OSFile(self.name) if self._content is None else pa.BufferReader(self._content)
            with raw:
                stream = pa.CompressedInputStream(raw, self._compression) if self._compression else raw
                yield raw, pa.transcoding_input_stream(stream, self._encoding or "utf-8", "utf-8")
        except UnicodeError:
            raise ConfmatError(
                f"{self.title} is not {self._encoding} text. Try another {option('encoding')}."
            ) from None
        except OSError as error:
            if error.errno:
                raise ConfmatError(f"Cannot read {self.title}: {os.strerror(error.errno)}.") from None
            raise ConfmatError(f"{self.title} is cut off or damaged: it does not unpack. Copy it again.") from None

    def blocks(self, size: int, last_end: Callable[[bytes], int], longest: int) -> Iterator[bytes]:
        """The text in blocks of about `size` bytes, cut where `last_end` says that a record ends.

        What has no end within `longest` bytes comes as a block of its own, for the reader to refuse.
        """
        with self._opened() as (raw, stream):
            text = stream.read(size).removeprefix(codecs.BOM_UTF8)
            while more := stream.read(max(size, len(text) // 2)):
                self.share_read = raw.tell() / self.size
                if cut := last_end(text) or (len(text) if len(text) > longest else 0):
                    yield text[:cut]
                text = text[cut:] + more
        self.share_read = 1.0
        yield text

    def whole(self, most: int = MOST_UNPACKED) -> bytes:
        text = next(self.blocks(1 << 20, lambda _: 0, most))
        if len(text) > most:
            raise ConfmatError(
                f"{self.title} holds more than {most >> 20:,} MB, the limit for a file that is read whole."
            )
        return text


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise ConfmatError(f"The encoding {shown(encoding)} is not known. Try cp1252 or utf-16.") from None
    return encoding


def last_line_end(text: bytes) -> int:
    """A carriage return at the very end may be half of a line end, so it waits."""
    return max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)


def check_utf8(text: bytes, title: str, first_line: Callable[[], int] = lambda: 1) -> None:
    """A zero byte is the mark of UTF-16."""
    fault, cause = text.find(b"\0"), "it holds a zero byte, so it is damaged or is not UTF-8 text"
    try:
        if not text.isascii():
            text.decode()
    except UnicodeDecodeError as error:
        fault, cause = error.start, "this is not UTF-8 text"
    if fault >= 0:
        raise ConfmatError(
            f"{title}, line {first_line() + count_lines(text[:fault])}: {cause}.",
            f"Name its encoding, as in {option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}.",
        )
