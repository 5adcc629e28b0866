"""A workbook's sheets as delimited text, so that one reader serves both."""

import csv
import io
import re
import zipfile
import zlib
from typing import Any

import python_calamine as calamine

from confmat.errors import ConfmatError, listing, shown
from confmat.inputs import naming
from confmat.inputs.files.opening import MOST_UNPACKED, Source
from confmat.messages import option

_MOST_EMPTY_CELLS = 5_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')


def sheets_of(source: Source, sheet: str | None) -> dict[str, Source]:
    """The sheet that is asked for, by name or by number from 1, else each visible one that holds anything."""
    content = io.BytesIO(source.whole())
    try:
        is_ods = zipfile.is_zipfile(content) and _checked_archive(source.title, zipfile.ZipFile(content))
        content.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(content)
        names = [each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible]
        if sheet is not None:
            numbered = [name for number, name in enumerate(book.sheet_names, 1) if str(number) == str(sheet)]
            if not (names := (naming.matches(sheet, book.sheet_names) or numbered)[:1]):
                raise ConfmatError(
                    f"{source.title} has no sheet {shown(sheet)}. Its sheets: {listing(book.sheet_names, 20)}."
                )
        texts = {name: _text(book.get_sheet_by_name(name, load_merged_cells=not is_ods), not is_ods) for name in names}
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error):
        problem = f"{source.title} is cut off, damaged or no workbook."
        raise ConfmatError(problem, "If it is a zip archive, unpack it.") from None
    return {
        name: Source(f"{source.title}, sheet {shown(name)}", content=text)
        for name, text in texts.items()
        if text.strip(b'," \r\n')
    }


def _checked_archive(title: str, archive: zipfile.ZipFile) -> bool:
    """Whether it is an OpenDocument file. Calamine holds a sheet's whole rectangle, so a vast one is refused."""
    if sum(member.file_size for member in archive.infolist()) > 2 * MOST_UNPACKED:
        raise ConfmatError(f"{title} unpacks to more than {2 * MOST_UNPACKED >> 20:,} MB. Save the sheet as CSV.")
    for member in archive.infolist():
        if not member.filename.startswith("xl/worksheets/"):
            continue
        most = _MOST_EMPTY_CELLS + member.file_size
        with archive.open(member) as xml:
            text = xml.read(1 << 12)
            if (stated := _DIMENSION.search(text)) and _column_number(stated[1]) * int(stated[2]) <= most:
                continue
            # The stated size counts cells that are only formatted, which cost nothing.
            rows = columns = 0
            while text := text + (more := xml.read(1 << 22)):
                cells = _FILLED_CELL.findall(text)
                rows = max([rows, *(int(row) for _, row in cells)])
                columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                text = text[-200:] if more else b""
        if rows * columns > most:
            raise ConfmatError(
                f"{title} has a sheet that reaches row {rows:,} and column {columns:,}, but is nearly all empty.",
                "A stray cell may lie far from the table. Clear it, or save the sheet as CSV.",
            )
    return "content.xml" in archive.namelist()


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _text(sheet: Any, has_merges: bool) -> bytes:
    # Empty rows above the data stay, so that messages give the sheet's own row numbers.
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
        merged = rows[top][left : left + 1] if top < len(rows) else []
        if merged and (bottom > top or sum(cell != "" for cell in rows[top]) > 1):  # alone in its row, it is a title
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = merged * len(row[left : right + 1])
    text = io.StringIO()
    csv.writer(text).writerows([_cell(cell) for cell in row] for row in rows)
    return text.getvalue().encode()


def _cell(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def only_sheet(source: Source, fitting: list[str]) -> str:
    if not fitting:
        raise ConfmatError(f"{source.title} is empty. It needs at least one row.")
    if len(fitting) > 1:
        raise ConfmatError(
            f"{source.title} has several sheets that could be meant: {listing(fitting, 20)}.",
            f"Name one with {option('sheet')}.",
        )
    return fitting[0]
