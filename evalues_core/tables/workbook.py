"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from dataclasses import replace
from datetime import datetime
from typing import IO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from evalues_core.support.phrases import listed, quoted
from evalues_core.tables import names
from evalues_core.tables.choices import Question
from evalues_core.tables.layout import HEAD_ROWS, find_layout
from evalues_core.tables.recognition import value_columns
from evalues_core.tables.source import check_size
from evalues_core.tables.table import Table, assemble, column_names, typed_block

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
    """Read the named sheet, or else the first that holds results."""
    try:
        if zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as archive:
                check_size(unpacked=sum(member.file_size for member in archive.infolist()))
                for member in archive.namelist():
                    if "worksheets/" in member and member.endswith(".xml"):
                        _check_area(archive.open(member))
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            message = f"There is no sheet {quoted(sheet)}. Choose one of {listed(sheets)}."
            raise Question(message, "sheet", sheets)
        table = _best_sheet(book) if sheet is None else _read_sheet(book, sheet)
    except _DAMAGE as error:
        raise ValueError(
            "The file is not a workbook that can be opened: it may be damaged, locked with a "
            "password, or a zip archive. Unpack it, or save the table again as Excel or CSV."
        ) from error
    note = f"Read sheet {quoted(table.sheet)}, one of {len(sheets)}."
    return replace(table, sheets=sheets, notes=(note, *table.notes) if sheets[1:] else table.notes)


def _check_area(sheet: IO[bytes]) -> None:
    """Sheets are loaded whole, so one far-off cell can ask for more memory than there is."""
    width = height = 0
    tail = b""
    with sheet:
        while chunk := sheet.read(2**22):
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


def _best_sheet(book: CalamineWorkbook) -> Table:
    """Pass over legends: prefer named results, then fractions, then any numbers."""
    tables = []
    for sheet in book.sheet_names:
        try:
            table = _read_sheet(book, sheet)
        except ValueError:
            continue
        if any(map(names.kind_of, value_columns(table))):
            return table
        tables.append(table)
    if not tables:
        raise ValueError(
            "No sheet of the workbook holds a table. Give one row for each hypothesis."
        )
    return max(tables, key=lambda t: (any(t.frame.dtypes == "float64"), bool(t.numeric_columns)))


def _read_sheet(book: CalamineWorkbook, sheet: str) -> Table:
    cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
    rows = [[_as_typed(cell) for cell in row] for row in cells.to_python()]
    layout = find_layout(rows[:HEAD_ROWS])
    body = rows[layout.start :]
    columns = [pa.array([row[i] for row in body], pa.string()) for i in range(layout.width)]
    first = (cells.start or (0, 0))[0] + layout.start + 1
    block = typed_block(columns, np.arange(first, first + len(body)), column_names(layout))
    return replace(assemble(layout, [block]), sheet=sheet)


def _as_typed(cell: object) -> str:
    """A cell as text that reads back exactly, so that sheets and text files share one reader."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat() if isinstance(cell, datetime) else str(cell).strip()
