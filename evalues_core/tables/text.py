"""Delimited and space-aligned text, read a block at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from evalues_core.tables.cells import is_number
from evalues_core.tables.layout import (
    HEAD_ROWS,
    Layout,
    find_layout,
    find_separator,
    is_comment,
    split,
)
from evalues_core.tables.source import as_text, check_size, read_line
from evalues_core.tables.table import Block, Table, assemble, column_names, typed_block
from evalues_core.tables.wording import counted, quoted

BLOCK = 2**22
_MOST_COMMENTS = 20_000
_MOST_LINES_IN_A_CELL = 200


def read_text(stream: IO[bytes]) -> Table:
    """Read a text table whatever its separator, decimal mark and title lines."""
    text = as_text(stream)
    head = _head(text)
    if (values := _one_line_list(head)) is not None:
        head = [value + "\n" for value in values]
    separator = find_separator(head[: 2 * HEAD_ROWS] if values else head)
    layout = find_layout(split(head[:HEAD_ROWS] if values else head, separator))
    return assemble(layout, _blocks("".join(head[layout.start :]), text, layout, separator))


def _head(text: IO[str]) -> list[str]:
    """The first lines, however many comments come before them."""
    lines: list[str] = []
    rows = size = 0
    while rows < HEAD_ROWS and len(lines) < _MOST_COMMENTS and size < BLOCK:
        if not (line := read_line(text)):
            break
        lines.append(line)
        size += len(line)
        rows += bool(line.strip()) and not is_comment(line)
    return lines


def _one_line_list(head: list[str]) -> list[str] | None:
    """The values of a list typed on one line, such as '0.01, 0.2, 0.03'."""
    lines = [line.strip() for line in head if line.strip()]
    if len(lines) != 1:
        return None
    line = lines[0].strip("[]()")
    values = re.split(r",?\s+|;\s*" if re.search(r"[\s;]", line) or "." not in line else ",", line)
    return values if all(map(is_number, values)) else None


def _blocks(start: str, text: IO[str], layout: Layout, separator: str) -> Iterator[Block]:
    header = column_names(layout)
    line, size = layout.start + 1, 0
    while data := _whole_rows(start + text.read(BLOCK), text):
        start = ""
        size += len(data)
        check_size(unpacked=size)
        cells, lines, comments = _parse(data, line, layout.width, separator)
        line += len(lines) + comments
        block = typed_block(cells, lines, header)
        yield replace(block, skipped=block.skipped + comments)


def _whole_rows(block: str, text: IO[str]) -> bytes:
    """Read on to the end of the line, and of a quoted cell that spans lines."""
    parts = [(block + read_line(text)).encode()]
    quotes = _count(parts[0], '"') if b'"' in parts[0] else 0
    while quotes % 2 and len(parts) < _MOST_LINES_IN_A_CELL:
        parts.append(read_line(text).encode())
        quotes += parts[-1].count(b'"')
    data = b"".join(parts)
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _count(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _single_spaced(data: bytes) -> np.ndarray:
    """Leave one space between cells and none at the ends of lines."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    space = codes == ord(" ")
    spare = space.copy()
    spare[1:] &= codes[:-1] <= ord(" ")
    if spare.any():
        codes = codes[~spare]
    trailing = (codes[:-1] == ord(" ")) & (codes[1:] == ord("\n"))
    return codes[np.append(~trailing, True)] if trailing.any() else codes


def _parse(
    data: bytes, line: int, width: int, separator: str
) -> tuple[list[pa.Array], np.ndarray, int]:
    """Columns of text, each row's number, and the count of comment rows left out."""
    comments: list[int] = []
    ragged: list[csv.InvalidRow] = []

    def misfit(row: csv.InvalidRow) -> str:
        if _is_remark(row, separator):
            comments.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    columns = [str(i) for i in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(_single_spaced(data) if separator == " " else data)),
            csv.ReadOptions(column_names=columns, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=misfit,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        raise ValueError(_ragged(ragged[0], line) if ragged else _open_quote(line)) from error
    cells = [column.combine_chunks() for column in table.columns]
    rows = table.num_rows + len(comments)
    lines = np.delete(np.arange(line, line + rows, dtype=np.int32), comments)
    if b'"' in data and _count(data, "\n") > rows:
        _refuse_swallowed_rows(cells, lines, separator)
    return cells, lines, len(comments)


def _is_remark(row: csv.InvalidRow, separator: str) -> bool:
    """Whether a row of the wrong width is blank, a comment, or a footnote in words."""
    text = row.text.strip(separator + " \t\x1a")
    if "\n" in text:
        return False
    if not text or is_comment(text):
        return True
    cells = split([text], separator)[0]
    return " " in text and len(cells) < row.expected_columns and not any(map(is_number, cells))


def _refuse_swallowed_rows(cells: list[pa.Array], lines: np.ndarray, separator: str) -> None:
    """A stray quotation mark makes one cell of all the rows up to the next one."""
    for column in cells:
        spanning = pc.match_substring(column, "\n")
        wide = pc.greater_equal(pc.count_substring(column, separator), len(cells) - 1)
        if (at := pc.index(pc.and_(spanning, wide), True).as_py()) >= 0:
            raise ValueError(_open_quote(lines[at]))


def _open_quote(line: int) -> str:
    return f"A quotation mark in or after row {line} is not closed. Close it or remove it."


def _ragged(row: csv.InvalidRow, line: int) -> str:
    if "\n" in row.text.strip():
        return _open_quote(line + row.number - 1)
    return (
        f"Row {line + row.number - 1} has {counted(row.actual_columns, 'cell')} where the table "
        f"has {row.expected_columns}: {quoted(row.text)}. The file may be cut off, or a cell may "
        "hold the separator without quotes. Mend that row or save the table again."
    )
