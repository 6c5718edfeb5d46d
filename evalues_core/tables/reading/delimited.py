"""Blocks of delimited text as columns."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from evalues_core.support.phrases import counted, quoted
from evalues_core.tables.reading.blocks import Block, empty_rows, typed_block
from evalues_core.tables.reading.cells import MISSING
from evalues_core.tables.reading.layout import has_values, is_comment, split

_WORKERS = min(pa.cpu_count(), 4)


@dataclass(frozen=True)
class Dialect:
    """How a file's rows are written, which columns are wanted, and which hold floats so far."""

    separator: str
    decimal: str
    columns: list[str]
    wanted: list[str]
    floats: list[str]


def count_byte(data: bytes | np.ndarray, character: str) -> int:
    """Like `bytes.count`, but several times faster."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def parse_blocks(
    blocks: Iterator[bytes], line: int, dialect: Dialect, advanced: Callable[[], None]
) -> Generator[Block, None, None]:
    """Blocks of whole rows, from row `line` on, as columns. Several are parsed at once."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        jobs = (pool.submit(_prepare, data, dialect, i == 0) for i, data in enumerate(blocks))
        waiting = deque(islice(jobs, _WORKERS))
        while waiting:
            waiting.extend(islice(jobs, 1))
            buffer, cells = waiting.popleft().result()
            advanced()
            comments: list[int] = []
            if cells is None:
                cells, comments = _parse_as_text(buffer, line, dialect)
            first, line = line, line + len(cells[0]) + len(comments)
            lines = np.delete(np.arange(first, line, dtype=np.int32), comments)
            block = typed_block(cells, lines, dialect.wanted)
            yield replace(block, skipped=block.skipped + len(comments))


def _prepare(data: bytes, dialect: Dialect, first: bool) -> tuple[pa.Buffer, list[pa.Array] | None]:
    codes = _single_spaced(data) if dialect.separator == " " else np.frombuffer(data, np.uint8)
    # Arrow's threads get a copy: one that frees a Python object at exit aborts the process.
    buffer = pa.allocate_buffer(len(codes))
    np.frombuffer(buffer, np.uint8)[:] = codes
    # The first block is often the only one, so it is shared among the cores.
    cells = _parse_regular(buffer, dialect, pieces=4 if first else 1)
    spans_lines = cells and b'"' in data and count_byte(codes, "\n") != len(cells[0])
    return buffer, None if spans_lines else cells


def _parse_regular(buffer: pa.Buffer, dialect: Dialect, pieces: int) -> list[pa.Array] | None:
    """Parse straight to floats; None if any row or cell needs a closer look."""
    types = dict.fromkeys(dialect.wanted, pa.string()) | dict.fromkeys(dialect.floats, pa.float64())
    size = max(len(buffer) // pieces + 1, 2**17)
    try:
        table = csv.read_csv(
            pa.BufferReader(buffer),
            csv.ReadOptions(column_names=dialect.columns, block_size=size, use_threads=pieces > 1),
            csv.ParseOptions(delimiter=dialect.separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=types,
                include_columns=dialect.wanted,
                null_values=list(MISSING),
                decimal_point=dialect.decimal,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    cells = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    return None if empty_rows(cells).any() else cells


def _parse_as_text(
    buffer: pa.Buffer, line: int, dialect: Dialect
) -> tuple[list[pa.Array], list[int]]:
    """Columns of text, and the positions of the comment rows that were left out."""
    comments: list[int] = []
    ragged: list[csv.InvalidRow] = []

    def misfit(row: csv.InvalidRow) -> str:
        if _is_remark(row, dialect):
            comments.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    columns = dialect.columns
    try:
        table = csv.read_csv(
            pa.BufferReader(buffer),
            csv.ReadOptions(column_names=columns, use_threads=False, block_size=len(buffer) + 1),
            csv.ParseOptions(
                delimiter=dialect.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=misfit,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string())),
        )
    except pa.ArrowInvalid as error:
        raise ValueError(_ragged(ragged[0], line) if ragged else _open_quote(line)) from error
    if count_byte(buffer, "\n") > table.num_rows + len(comments):
        _refuse_swallowed_rows(table, line, dialect.separator)
    return [table[name].combine_chunks() for name in dialect.wanted], comments


def _single_spaced(data: bytes) -> np.ndarray:
    """Leave one space between cells and none at the ends of lines."""
    codes = np.frombuffer(data.replace(b"\t", b" ").replace(b"\r", b" "), np.uint8)
    spare = codes == ord(" ")
    spare[1:] &= (codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n"))
    if spare.any():
        codes = codes[~spare]
    trailing = (codes[:-1] == ord(" ")) & (codes[1:] == ord("\n"))
    return codes[np.append(~trailing, True)] if trailing.any() else codes


def _is_remark(row: csv.InvalidRow, dialect: Dialect) -> bool:
    """Whether a row of the wrong width is blank, a comment, the header, or a footnote in words."""
    separator = dialect.separator
    text = row.text.strip(separator + " \t\r\x1a`")
    if "\n" in text or "\r" in text:
        return False
    if not text or is_comment(text):
        return True
    cells = split([text], separator)[0]
    in_words = len(cells) > 2 if separator == " " else " " in cells[0]
    return cells == dialect.columns[1:] or (in_words and not has_values(cells))


def _refuse_swallowed_rows(table: pa.Table, line: int, separator: str) -> None:
    """A stray quotation mark makes one cell of all the rows up to the next one."""
    for column in table.columns:
        spanning = pc.match_substring(column, "\n")
        wide = pc.greater_equal(pc.count_substring(column, separator), table.num_columns - 1)
        if (at := pc.index(pc.and_(spanning, wide), True).as_py()) >= 0:
            raise ValueError(_open_quote(line + at))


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
