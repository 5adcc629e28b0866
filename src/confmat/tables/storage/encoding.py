"""A table as the plain data of the current version, and back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.labels.identity import Missing, jsonable
from confmat.messages import Message
from confmat.tables.coded import Coded
from confmat.tables.counts import Counts, Field, Scores
from confmat.tables.origin import Fact
from confmat.tables.storage.checking import check_counts, check_schema
from confmat.tables.table import Schema, Table
from confmat.tables.tags import TagRows
from confmat.tables.weights import Weights

_RARE = ("models", "ranking", "point", "origin")  # parts of a schema that are written only where they hold something


def encoded(table: Table) -> dict[str, Any]:
    counts = table.counts.collapsed()
    # The file that it was loaded from is not the one that is written now.
    schema = replace(table.schema, origin=tuple(fact for fact in table.schema.origin if fact.kind != "saved"))
    body: dict[str, Any] = {
        "schema": {name: _written(value) for name, value in vars(schema).items() if value or name not in _RARE},
        "columns": [
            {**field._asdict(), "values": list(map(_written, column.values)), "codes": column.codes.tolist()}
            for field, column in counts.columns.items()
        ],
        "rows": counts.weights.rows.tolist(),
        "sums": {name: _written_floats(values) for name, values in counts.weights.sums.items()},
    }
    if scores := counts.scores:
        about = {"models": scores.models, "labels": _written(scores.labels), "bins": scores.bins}
        body["scores"] = {**about, "values": list(map(_written_floats, scores.values.T))}
    if tags := counts.tags:
        entries = {"row": tags.row.tolist(), "tag": tags.tag.tolist(), "found_in": tags.found_in.tolist()}
        body["tags"] = {"names": list(map(_written, tags.names)), **entries}
    return body


def decoded(body: dict[str, Any]) -> Table:
    rows = np.array(body["rows"], np.int64)
    columns = {
        Field(column["role"], column["name"]): Coded(
            list(map(_read, column["values"])), _codes(column["codes"], len(column["values"]))
        )
        for column in body["columns"]
    }
    sums = {name: np.array(values, float) for name, values in body["sums"].items()}
    arrays = [*(column.codes for column in columns.values()), *sums.values()]
    scores = tags = None
    if given := body.get("scores"):
        values = np.column_stack([np.array(column, float) for column in given["values"]])
        scores = Scores(values, _read(given["models"]), _read(given["labels"]), _read(given["bins"]))
        arrays.append(values[:, 0])
    if given := body.get("tags"):
        names = list(map(_read, given["names"]))
        row, tag = _codes(given["row"], len(rows)), _codes(given["tag"], len(names))
        tags = TagRows.of_entries(names, len(rows), row, tag, _codes(given["found_in"], 4))
    fit = rows.ndim == 1 and all(array.shape == rows.shape for array in arrays) and rows.tolist() == body["rows"]
    if not fit or len(columns) < len(body["columns"]):
        raise ValueError("its columns do not fit together")
    counts = Counts(columns, Weights.of_sums(rows, sums), scores, tags)
    check_counts(counts)
    if not isinstance(body["schema"].get("independent"), bool):
        raise ValueError("it does not say whether its rows are independent")
    schema = Schema(**{name: _read(value) for name, value in body["schema"].items()})
    check_schema(schema)
    return Table(counts, replace(schema, origin=tuple(Fact(*fact) for fact in schema.origin)))


def _codes(codes: list[int], size: int) -> Array:
    array = np.array(codes, np.intp)
    if ((array < 0) | (array >= size)).any():
        raise ValueError("a code points outside its values")
    return array


def _written(value: Any) -> Any:
    if isinstance(value, Message):
        return value.statement
    if isinstance(value, Missing):
        return {"missing": value.reason, "value": _written(value.value)}
    if isinstance(value, tuple):
        return list(map(_written, value))
    if isinstance(value, Mapping):  # its keys need not be text
        return {"pairs": _written(tuple(value.items()))}
    return {"number": str(value)} if value in (np.inf, -np.inf) else jsonable(value)


def _read(value: Any) -> Any:
    if isinstance(value, dict) and "pairs" in value:
        return dict(_read(value["pairs"]))
    if isinstance(value, dict):
        return float(value["number"]) if "number" in value else Missing(value["missing"], _read(value["value"]))
    return tuple(map(_read, value)) if isinstance(value, list) else value


def _written_floats(values: Array) -> list[Any]:
    """JSON has no infinity, so it is written as text."""
    written: list[Any] = values.astype(float).tolist()
    for place in (~np.isfinite(values)).nonzero()[0]:
        written[place] = str(written[place])
    return written
