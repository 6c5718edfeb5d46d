"""The one entry point for reading a table."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.reading.parquet import read_parquet
from evalues_core.tables.reading.sheets import choose_sheet
from evalues_core.tables.reading.source import (
    PARQUET,
    WORKBOOKS,
    Source,
    members,
    open_source,
    peek,
    settled,
    unpacked,
)
from evalues_core.tables.reading.text import read_text
from evalues_core.tables.reading.workbook import read_workbook
from evalues_core.tables.table import Table


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    only_for: Choices | None = None,
) -> Table:
    """Read text, gzip, zip, Excel or Parquet from a path or from bytes.

    The content decides the format, never the name. Pasted text is passed as UTF-8 bytes.
    `only_for` saves time and memory on text files, by skipping columns those choices cannot need.
    Whatever cannot be read safely raises a ValueError that names the cause and the fix.
    """
    name = name or ("Pasted text" if isinstance(source, bytes) else Path(source).name)
    source = settled(source)
    digest = _digest_on_demand(source)
    keep = partial(names.needed, only_for) if only_for else list
    files = members(source)
    if len(files) > 1:
        table = choose_sheet(
            tuple(files), sheet, lambda file: _read(source, file, name, None, keep)
        )
    else:
        table = _read(source, next(iter(files), None), name, sheet, keep)
    return replace(table, name=name, find_digest=digest)


def _read(
    source: Path | bytes,
    member: str | None,
    name: str,
    sheet: str | None,
    keep: Callable[[list[str]], list[str]],
) -> Table:
    with unpacked(source, member) as (stream, advanced):
        magic = peek(stream, 5)
        if magic.startswith(WORKBOOKS):
            return read_workbook(stream, sheet)
        if sheet is not None:
            raise Question("Only a workbook has sheets. Leave the sheet unset.", "sheet")
        if magic == PARQUET:
            return read_parquet(stream)
        return read_text(stream, member or name, keep, advanced)


def _digest_on_demand(source: Path | bytes) -> Callable[[], str]:
    """Hashing takes a third as long as reading, and most callers never ask."""

    def stamp() -> object:
        return None if isinstance(source, bytes) else source.stat().st_mtime_ns

    when_read = stamp()

    @cache
    def digest() -> str:
        if stamp() != when_read:
            raise ValueError("The file has changed since it was read. Read it again.")
        with open_source(source) as saved:
            return hashlib.file_digest(saved, "sha256").hexdigest()

    return digest
