"""From paths to the reader that each file needs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from confmat.errors import ConfmatError
from confmat.inputs.files.binary import Npy, Parquet
from confmat.inputs.files.delimited import Delimited
from confmat.inputs.files.opening import Source
from confmat.inputs.files.parts import Part, Request
from confmat.inputs.files.paths import expand
from confmat.inputs.files.records import ONE_COLUMN, records_of
from confmat.inputs.naming import flattened
from confmat.messages import option


def sources_of(sides: Sequence[Any], encoding: str | None, request: Request) -> list[list[tuple[Source, bool]]]:
    """The files of each side, and whether each was found through a folder or a pattern."""
    found = []
    for paths in sides:
        given = [os.path.expanduser(path) for path in flattened(paths)]
        found.append([(Source(name, encoding), name not in given) for name in expand(given)])
    formats = {source.format for side in found for source, _ in side}
    for name, value, kinds, described in (
        ("sheet", request.sheet, {"workbook"}, "workbooks"),
        ("encoding", encoding, {"delimited", "json"}, "text files"),
        ("header", request.header, {"delimited", "workbook"}, "delimited text and workbooks"),
        ("quotes", request.quotes, {"delimited"}, "delimited text"),
    ):
        if value is not None and not formats & kinds:
            raise ConfmatError(f"{option(name, value)} applies only to {described}. Leave it out.")
    return found


def part_of(source: Source, partitioned: bool, request: Request) -> Part:
    part: Part
    if source.format == "workbook":
        part = _sheet(source, request)
    elif source.format == "json":
        from confmat.inputs.files.json_rows import Json

        part = Json(source, request)
    else:
        part = {"parquet": Parquet, "npy": Npy}.get(source.format, Delimited)(source, request)
    if partitioned:
        part.partition = {key: value for key, value in source.partition.items() if key not in part.names}
    return part


class Sheet(Delimited):
    def at(self, line: int) -> str:
        """A cell may hold line breaks, so a sheet's rows are not its text's lines."""
        lines = [each.decode() for each in self.source.whole().splitlines(keepends=True)]
        return f"{self.title}, row {sum(start <= line for start, _ in records_of(lines, ','))}"


def _sheet(source: Source, request: Request) -> Sheet:
    """The one sheet that has the most of the wanted columns."""
    from confmat.inputs.files.workbooks import only_sheet, sheets_of

    as_written = replace(request, quotes=True, separators="," + ONE_COLUMN)
    sheets = {name: Sheet(text, as_written) for name, text in sheets_of(source, request.sheet).items()}
    hits = {name: sum(map(sheet.has, request.columns)) for name, sheet in sheets.items()}
    return sheets[only_sheet(source, [name for name in sheets if hits[name] == max(hits.values())])]
