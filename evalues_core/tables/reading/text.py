"""Delimited and space-aligned text, read a block at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import IO

from evalues_core.tables import names
from evalues_core.tables.choices import Misplaced
from evalues_core.tables.reading.blocks import assemble, column_names
from evalues_core.tables.reading.cells import MISSING, is_number
from evalues_core.tables.reading.delimited import Dialect, count_byte, parse_blocks
from evalues_core.tables.reading.geo import sample_facts
from evalues_core.tables.reading.layout import (
    HEAD_ROWS,
    Rows,
    find_layout,
    find_separator,
    is_comment,
    split,
)
from evalues_core.tables.reading.signs import is_gmt
from evalues_core.tables.reading.source import Text, check_size
from evalues_core.tables.table import Table

BLOCK = 2**22
_MOST_COMMENTS = 20_000
_MOST_LINES_IN_A_CELL = 200


def read_text(
    stream: IO[bytes],
    name: str,
    keep: Callable[[list[str]], list[str]],
    advanced: Callable[[], None],
) -> Table:
    """Read a text table whatever its separator, decimal mark and title lines."""
    text = Text(stream)
    head = _head(text)
    if is_gmt(head, name):
        raise Misplaced("The file holds gene sets in the GMT format, not a table.", "gene sets")
    values = _one_line_list(head)
    sample = values[:HEAD_ROWS] or head
    separator = find_separator(sample)
    rows = split(sample, separator)
    layout = find_layout(rows)
    columns = column_names(layout)
    dialect = _dialect(separator, columns, keep(columns), rows[layout.start :])
    start = "".join((values or head)[layout.start :]).encode()
    # Closing ends the parser's threads, also when the work is stopped.
    with closing(parse_blocks(_blocks(start, text), layout.start + 1, dialect, advanced)) as blocks:
        table = assemble(layout, blocks, dialect.wanted)
    return replace(table, sample_facts=sample_facts(rows[: layout.start], columns))


def _head(text: Text) -> list[str]:
    """The first lines, however many comments come before them."""
    lines: list[str] = []
    rows = size = 0
    while rows < HEAD_ROWS and len(lines) < _MOST_COMMENTS and (size < 2**20 or rows < 3):
        if not (line := text.line()):
            break
        lines.append(line)
        size += len(line)
        rows += (bool(line.strip()) and not is_comment(line)) or size > 2**24
    return _rejoined(lines)


def _rejoined(lines: list[str]) -> list[str]:
    """Put back together the rows that have a line break inside a quoted cell."""
    odd = [i for i, line in enumerate(lines) if line.count('"') % 2 and not is_comment(line)]
    for first, last in reversed(list(zip(odd[::2], odd[1::2], strict=False))):
        if last - first < 10 and re.search(r'(^|[,;|\t])"[^"]*$', lines[first].replace('""', "")):
            lines[first : last + 1] = ["".join(lines[first : last + 1])]
    return lines


def _one_line_list(head: list[str]) -> list[str]:
    """A list typed on one line, such as '0.01, 0.2, 0.03', as one value a line."""
    lines = [line.strip() for line in head if line.strip()]
    if len(lines) != 1:
        return []
    line = lines[0].strip("[](),; ")
    values = re.split(r",?\s+|;\s*" if re.search(r"[\s;]", line) or "." not in line else ",", line)
    readable = all(is_number(value) or value in MISSING for value in values)
    return [value + "\n" for value in values] if readable else []


def _dialect(separator: str, columns: list[str], wanted: list[str], rows: Rows) -> Dialect:
    """Expect floats where the first rows show a fraction, or nothing yet."""
    fractions: dict[str, list[str]] = {".": [], ",": []}
    rows = [
        row
        for row in rows
        if len(row) == len(columns) and row != columns and not is_comment(row[0])
    ]
    for name, cells in zip(columns, zip(*rows, strict=True), strict=False):
        first = next((cell for cell in cells if cell not in MISSING and not cell.isdigit()), "")
        # 1,234 does not show whether its comma is decimal.
        if mark := re.fullmatch(r"-?(?![1-9]\d{0,2},\d{3}$)\d+([.,])\d+(e[-+]?\d+)?", first, re.I):
            fractions[mark[1]].append(name)
        elif MISSING.issuperset(cells) and names.kind_of(name):
            fractions["."].append(name)
    decimal = max(fractions, key=lambda mark: len(fractions[mark]))
    floats = [name for name in fractions[decimal] if not names.is_id(name)]
    return Dialect(separator, decimal, columns, wanted, floats)


def _blocks(start: bytes, text: Text) -> Iterator[bytes]:
    size = 0
    while data := _whole_rows(start, text):
        start = b""
        size += len(data)
        check_size(unpacked=size)
        yield data


def _whole_rows(start: bytes, text: Text) -> bytes:
    """A block that ends with a line, and not inside a quoted cell."""
    parts = [start, *text.block(BLOCK)]
    quotes = sum(count_byte(part, '"') for part in parts if b'"' in part)
    while quotes % 2 and len(parts) < _MOST_LINES_IN_A_CELL:
        parts.append(text.line().encode())
        quotes += parts[-1].count(b'"')
    data = b"".join(parts)
    return data if data.endswith(b"\n") or not data else data + b"\n"
