"""How a table is put together from blocks of cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalues_core.support.phrases import counted
from evalues_core.support.progress import report
from evalues_core.tables import names
from evalues_core.tables.reading.cells import typed
from evalues_core.tables.reading.layout import Layout, is_comment
from evalues_core.tables.reading.source import PARSING, check_size
from evalues_core.tables.table import Table


@dataclass(frozen=True)
class Block:
    """Consecutive rows, column by column, with their numbers in the file."""

    columns: list[pa.Array]
    lines: np.ndarray
    skipped: int = 0


def column_names(layout: Layout) -> list[str]:
    """The header's cells, made unique, with a number for each blank one."""
    unique: dict[str, None] = {}
    copies: dict[str, int] = {}
    for i, cell in enumerate(layout.header or [""] * layout.width):
        name = base = " ".join(cell.split()) or f"Column {i + 1}"
        while name in unique:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        unique[name] = None
    return list(unique)


def typed_block(cells: list[pa.Array], lines: np.ndarray, header: list[str]) -> Block:
    """Drop the rows that are not data from columns of text, and turn numbers into numbers."""
    keep = ~(empty_rows(cells) | _header_rows(cells, header))
    if not keep.all():
        cells = [column.filter(pa.array(keep)) for column in cells]
    columns = [
        typed(column) if column.type == pa.string() and not names.is_id(name) else column
        for name, column in zip(header, cells, strict=True)
    ]
    return Block(columns, lines[keep], int(len(keep) - keep.sum()))


def _header_rows(cells: list[pa.Array], header: list[str]) -> np.ndarray:
    """Mark the header where joined files repeat it, and Perseus's #! rows of column types."""
    if any(column.type != pa.string() for column in cells):
        return np.zeros(len(cells[0]), dtype=bool)
    repeats = np.ones(len(cells[0]), dtype=bool)
    named = [i for i, name in enumerate(header) if not re.search(r"^Column \d+$| \(\d+\)$", name)]
    for i in named[-2:]:
        if repeats.any():
            repeats &= np.asarray(pc.equal(pc.utf8_trim_whitespace(cells[i]), header[i]))
    return (repeats & bool(named)) | np.asarray(pc.starts_with(cells[0], "#!"))


def empty_rows(cells: list[pa.Array]) -> np.ndarray:
    """Mark the rows that hold nothing, or only a comment."""
    if any(column.type == pa.float64() and not column.null_count for column in cells):
        return np.zeros(len(cells[0]), dtype=bool)
    empty = np.ones(len(cells[0]), dtype=bool)
    for i, column in reversed(list(enumerate(cells))):
        if column.type == pa.float64():
            empty &= np.asarray(column.is_null())
        elif len(rows := np.flatnonzero(empty)):
            text = pc.utf8_trim_whitespace(column.take(rows))
            empty[rows] = np.asarray(pc.binary_length(text)) == 0
            if i == 0:
                marked = pc.starts_with(text, "#")
                comments = [is_comment(cell) for cell in text.filter(marked).to_pylist()]
                empty[rows[np.asarray(marked)]] = comments
    return empty


def assemble(layout: Layout, blocks: Iterable[Block], wanted: list[str] | None = None) -> Table:
    """Join blocks into a table, holding little more than one copy of it at a time."""
    header = dict(zip(column_names(layout), layout.header or [""] * layout.width, strict=True))
    pieces: dict[str, list[pa.Array]] = {name: [] for name in wanted or header}
    numbers, rows, skipped = [], 0, 0
    for block in blocks:
        rows += len(block.lines)
        skipped += block.skipped
        check_size(rows=max(rows, skipped))
        if len(block.lines):
            numbers.append(block.lines)
            for column, piece in zip(pieces.values(), block.columns, strict=True):
                column.append(piece)
    if not rows:
        raise ValueError("The table has no rows of data. Give one row for each hypothesis.")
    columns = {}
    for name in (order := list(pieces)):
        report(1 - (1 - PARSING) * len(pieces) / len(order))
        joined = _joined(pieces.pop(name))
        # Spreadsheets pad tables with columns that have neither a name nor a value.
        if header[name] or layout.width == 1 or not pd.isna(joined).all():
            columns[name] = joined
    notes = [f"Skipped {counted(skipped, 'empty, comment or header row')}."] if skipped else []
    lines = np.concatenate(numbers)
    return Table(
        pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False),
        notes=(*layout.notes, *notes),
        has_header=layout.header is not None,
        lines=range(lines[0], lines[-1] + 1) if lines[-1] - lines[0] == rows - 1 else lines,
    )


def _joined(pieces: list[pa.Array]) -> np.ndarray | pd.api.extensions.ExtensionArray:
    """One column, as text if any block of it is text."""
    if all(piece.type != pa.string() for piece in pieces):
        values = np.concatenate([piece.to_numpy(zero_copy_only=False) for piece in pieces])
        pieces.clear()
        if values.nbytes > 2**24:
            pa.default_memory_pool().release_unused()
        return values
    for i, piece in enumerate(pieces):
        pieces[i] = _trimmed(piece.cast(pa.string())).cast(pa.large_string())
    return pd.array(pa.chunked_array(pieces), dtype="str")


def _trimmed(text: pa.Array) -> pa.Array:
    """Text without outer spaces, and null where it is blank."""
    codes = np.frombuffer(text.buffers()[2] or b"", np.int8)
    if codes.min(initial=127) <= ord(" "):  # Bytes outside ASCII are negative.
        text = pc.utf8_trim_whitespace(text)
    blank = np.asarray(pc.binary_length(text)) == 0
    return pc.if_else(blank, None, text) if blank.any() else text
