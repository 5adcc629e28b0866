"""Small files, read whole."""

import re
from collections.abc import Callable
from typing import Any

from confmat.errors import ConfmatError
from confmat.inputs import naming
from confmat.inputs.files.formats import sources_of
from confmat.inputs.files.opening import Source, check_utf8
from confmat.inputs.files.parts import Request
from confmat.inputs.files.records import Record, declaring_lines, find_separator, records_of, trimmed
from confmat.labels.identity import Value
from confmat.labels.spelling import normal_form, typed

_MOST_BYTES = 1 << 26
_PRINTED_ARRAY = re.compile(r"\[((?:\s*\[[-+\d\s.,e]*\],?)+)\s*\]")
_RULE = re.compile(r"[-=:+|\s]{3,}")  # as under the header of a Markdown table


def one_source(path: Any, sheet: str | None = None, encoding: str | None = None) -> Source:
    """For a workbook, its sheet as text."""
    (found,) = sources_of([path], encoding, Request((), sheet))
    if len(found) > 1:
        raise ConfmatError(f"{path} stands for {len(found)} files, where one is needed.")
    source = found[0][0]
    if source.format != "workbook":
        return source
    from confmat.inputs.files.workbooks import only_sheet, sheets_of

    sheets = sheets_of(source, sheet)
    return sheets[only_sheet(source, list(sheets))]


def _text_of(source: Source) -> str:
    text = source.whole(_MOST_BYTES)
    check_utf8(text, source.title)
    return text.decode()


def read_cells(source: Source, evidence: Callable[[list[list[str]]], Any]) -> list[Record]:
    """The rows that hold anything, split by the separator whose rows give the most `evidence`."""

    def as_rows(printed: re.Match[str]) -> str:
        rows = [" ".join(re.findall(r"[-+\d.e]+", row)) for row in printed[1].split("]")[:-1]]
        return "\n".join(["[", "[", *rows, "]", ""])  # so that no text above is taken for its header

    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", _PRINTED_ARRAY.sub(as_rows, _text_of(source)))
    records = list(records_of(lines, find_separator(lines, evidence)))[declaring_lines(lines) :]
    return [(line, trimmed(cells)) for line, cells in records if trimmed(cells) and not _RULE.fullmatch("".join(cells))]


def read_names(path: Any) -> dict[Value, str]:
    """Ids in the first column and names in the last or in `name`; or one name a line, for ids from 0."""
    source = one_source(path)
    if source.ending == ".txt":
        return dict(enumerate(line.strip() for line in _text_of(source).splitlines() if line.strip()))
    rows = [cells for _, cells in read_cells(source, lambda rows: 0) if len(cells) > 1]
    if not rows:
        raise ConfmatError(
            f"{source.title} needs two columns, the id and its name; or one name a line, in a .txt file."
        )
    column = next((rows[0].index(name) for name in naming.matches("name", rows[0])), -1)
    names = {normal_form(row[0]): row[min(column, len(row) - 1)] for row in rows}
    return {typed(key): name for key, name in names.items()} | names
