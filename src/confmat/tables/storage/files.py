"""The saved file: a table's plain data, with its version and checksum."""

import json
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from confmat.errors import ConfmatError
from confmat.messages import either
from confmat.output import write_text
from confmat.tables.counts import Shape
from confmat.tables.origin import Fact
from confmat.tables.storage.encoding import decoded, encoded
from confmat.tables.storage.migrations import MIGRATIONS
from confmat.tables.table import Table
from confmat.typing import PathLike

VERSION = 2


def save(kind: str, table: Table, path: PathLike) -> None:
    text = _compact({"kind": kind, **encoded(table)})
    write_text(path, f'{{"format":"confmat","version":{VERSION},"crc32":{_checksum(text)},"table":{text}}}\n', "JSON")


def load(path: PathLike, kinds: Mapping[str, Callable[[Shape], bool]]) -> tuple[str, Table]:
    """The kind and the table. `kinds` says, for each kind that is known, whether a shape is its own."""
    damaged = f"{path} is damaged, or is not a file that {either('save()', '--save')} wrote"
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise ConfmatError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise ConfmatError(f"{damaged}: its JSON does not parse ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != "confmat":
        raise ConfmatError(f'{damaged}: it lacks "format": "confmat".')
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise ConfmatError(
            f"{path} is in format version {version}, newer than the {VERSION} that this confmat reads. Upgrade confmat."
        )
    try:
        if version not in (*MIGRATIONS, VERSION) or document["crc32"] != _checksum(_compact(document["table"])):
            raise ValueError("its content does not match its checksum")
        body = document["table"]
        for older in range(document["version"], VERSION):
            body = MIGRATIONS[older](body)
        kind, table = body["kind"], decoded(body)
        if kind not in kinds:
            raise ValueError("it is of no known kind")
        if not kinds[kind](table.counts.shape):
            raise ValueError("it lacks the columns or the scores of its kind")
        return kind, table.coming_from(Fact("saved", Path(path).name))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ConfmatError(f"{damaged}: {error}.") from None


def _compact(body: Any) -> str:
    return json.dumps(body, separators=(",", ":"), allow_nan=False)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("ascii"))
