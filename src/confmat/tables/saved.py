"""The saved format: one JSON document for every kind of table. `docs/saved-format.md` describes it."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError
from confmat.labels.identity import Missing, jsonable
from confmat.messages import Message, either
from confmat.output import PathLike, write_text
from confmat.tables.checking import check_table
from confmat.tables.counts import Cells, Coded
from confmat.tables.table import Schema, Table
from confmat.tables.tags import TagRows
from confmat.tables.weights import Weights

VERSION = 1


def save(table: Table, path: PathLike) -> None:
    cells = table.cells if table.cells.scores is None and not table.cells.tags else table.cells.collapsed()
    body: dict[str, Any] = {
        "kind": table.kind,
        "schema": {name: _written(value) for name, value in asdict(table.schema).items()},
        "columns": {
            role: {"values": list(map(_written, column.values)), "codes": column.codes.tolist()}
            for role, column in cells.columns.items()
        },
        "rows": cells.mass.rows.tolist(),
        "sums": {name: _written_floats(values) for name, values in cells.mass.sums.items()},
    }
    if cells.scores is not None:
        body["scores"] = list(map(_written_floats, cells.scores.T))
    if tags := cells.tags:
        entries = {"row": tags.row.tolist(), "tag": tags.tag.tolist(), "side": tags.side.tolist()}
        body["tags"] = {"names": list(map(_written, tags.names)), **entries}
    text = _compact(body)
    write_text(path, f'{{"format":"confmat","version":{VERSION},"crc32":{_checksum(text)},"table":{text}}}\n', "JSON")


def load(path: PathLike) -> Table:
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
        if version != VERSION or document["crc32"] != _checksum(_compact(document["table"])):
            raise ValueError("its content does not match its checksum")
        return _table(document["table"])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ConfmatError(f"{damaged}: {error}.") from None


def _compact(body: Any) -> str:
    return json.dumps(body, separators=(",", ":"), allow_nan=False)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("ascii"))


def _table(body: dict[str, Any]) -> Table:
    rows = np.array(body["rows"], np.int64)
    columns = {
        role: Coded(list(map(_read, column["values"])), _codes(column["codes"], len(column["values"])))
        for role, column in body["columns"].items()
    }
    sums = {name: np.array(values, float) for name, values in body["sums"].items()}
    scores = [np.array(values, float) for values in body.get("scores", [])]
    tags = None
    if entries := body.get("tags"):
        names = list(map(_read, entries["names"]))
        row, tag = _codes(entries["row"], len(rows)), _codes(entries["tag"], len(names))
        tags = TagRows.of_entries(names, len(rows), row, tag, _codes(entries["side"], 4))
    arrays = [*(column.codes for column in columns.values()), *sums.values(), *scores]
    if rows.ndim != 1 or any(array.shape != rows.shape for array in arrays) or rows.tolist() != body["rows"]:
        raise ValueError("its columns do not fit together")
    cells = Cells(columns, Weights.of_sums(rows, sums), np.column_stack(scores) if scores else None, tags)
    table = Table(body["kind"], cells, Schema(**{name: _read(value) for name, value in body["schema"].items()}))
    check_table(table)
    return table


def _codes(codes: list[int], size: int) -> Array:
    array = np.array(codes, np.intp)
    if ((array < 0) | (array >= size)).any():
        raise ValueError("a code points outside its values")
    return array


def _written(value: Any) -> Any:
    if isinstance(value, Message):
        return value.statement
    if isinstance(value, Missing):
        return {"gap": value.reason, "value": _written(value.value)}
    if isinstance(value, tuple):
        return list(map(_written, value))
    return {"number": str(value)} if value in (np.inf, -np.inf) else jsonable(value)


def _read(value: Any) -> Any:
    if isinstance(value, dict):
        return float(value["number"]) if "number" in value else Missing(value["gap"], _read(value["value"]))
    return tuple(map(_read, value)) if isinstance(value, list) else value


def _written_floats(values: Array) -> list[Any]:
    """JSON has no infinity, so it is written as text."""
    written = values.astype(float).tolist()
    for place in (~np.isfinite(values)).nonzero()[0]:
        written[place] = str(written[place])
    return written
