"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from evalues_core.support.progress import report
from evalues_core.tables.reading.blocks import assemble, column_names, typed_block
from evalues_core.tables.reading.child import in_child
from evalues_core.tables.reading.layout import HEAD_ROWS, find_layout
from evalues_core.tables.reading.sheets import choose_sheet
from evalues_core.tables.reading.source import PARSING, check_size
from evalues_core.tables.table import Table

LARGE = 2**25  # Bytes of XML, which load in a third of a second.
MAX_CELLS = 30_000_000
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
)
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^>/]{0,100}>')


def read_workbook(stream: IO[bytes], sheet: str | None) -> Table:
    """Read the named sheet, or else the first visible one that holds results."""
    data = b"".join(_pieces(stream))
    size = 2 * len(data)  # Cells take about twice the room in XML as in an .xls file.
    with suppress(*_DAMAGE, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    check_size(unpacked=size)
    # A sheet loads in one native call, which nothing but the end of its process can stop.
    return in_child(_read, data, sheet) if size > LARGE else _read(data, sheet)


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    while piece := stream.read(2**24):
        report(0)
        check_size(unpacked=stream.tell())
        yield piece


def _read(data: bytes, sheet: str | None) -> Table:
    try:
        if zipfile.is_zipfile(stream := io.BytesIO(data)):
            with zipfile.ZipFile(stream) as archive:
                for member in archive.namelist():
                    if "worksheets/" in member and member.endswith(".xml"):
                        _check_area(archive.open(member))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
        return choose_sheet(tuple(book.sheet_names), sheet, partial(_read_sheet, book), hidden)
    except _DAMAGE as error:
        raise ValueError(
            "The file is not a workbook that can be opened: it may be damaged, or locked with a "
            "password. Save the table again as Excel or CSV."
        ) from error


def _check_area(sheet: IO[bytes]) -> None:
    """Sheets are loaded whole, so one far-off cell can ask for more memory than there is."""
    width = height = 0
    tail = b""
    with sheet:
        while chunk := sheet.read(2**22):
            report(0)
            if found := _FILLED_CELL.findall(tail + chunk):
                letters, digits = map(set, zip(*found, strict=True))
                width = max(width, *map(_column_number, letters))
                height = max(height, *map(int, digits))
            tail = chunk[-200:]
            if width * height > MAX_CELLS:
                raise ValueError(
                    f"A sheet reaches row {height:,} and column {width:,}, over the limit of "
                    f"{MAX_CELLS:,} cells. Delete stray cells, or save the table as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters)))


def _read_sheet(book: CalamineWorkbook, sheet: str) -> Table:
    report(0.1)
    cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
    rows = cells.to_python()
    layout = find_layout([list(map(_as_typed, row)) for row in rows[:HEAD_ROWS]])
    body, columns = rows[layout.start :], []
    for i in range(layout.width):
        report(PARSING * (1 + 2 * i / layout.width) / 3)
        columns.append(pa.array([_as_typed(row[i]) for row in body], pa.string()))
    first = (cells.start or (0, 0))[0] + layout.start + 1
    block = typed_block(columns, np.arange(first, first + len(body)), column_names(layout))
    return assemble(layout, [block])


def _as_typed(cell: object) -> str:
    """A cell as text that reads back exactly, so that sheets and text files share one reader."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat() if isinstance(cell, datetime) else str(cell).strip()
