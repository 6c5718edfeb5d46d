"""The one entry point for reading a table."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.parquet import read_parquet
from evalues_core.tables.source import Source, open_source, peek, settled, unpacked
from evalues_core.tables.table import Table
from evalues_core.tables.text import read_text
from evalues_core.tables.workbook import read_workbook


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    only_for: Choices | None = None,
) -> Table:
    """Read text, gzip, Excel or Parquet from a path or from bytes.

    The content decides the format, never the name. Pasted text is passed as UTF-8 bytes.
    `only_for` saves time and memory on text files, by skipping columns those choices cannot need.
    Whatever cannot be read safely raises a ValueError that names the cause and the fix.
    """
    name = name or ("Pasted text" if isinstance(source, bytes) else Path(source).name)
    source = settled(source)
    digest = _digest_on_demand(source)
    with unpacked(source) as stream:
        magic = peek(stream, 5)
        if magic[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            table = read_workbook(stream, sheet)
        elif sheet is not None:
            raise Question("Only a workbook has sheets. Leave the sheet unset.", "sheet")
        elif magic == b"PAR1\x15":
            table = read_parquet(stream)
        else:
            table = read_text(stream, partial(names.needed, only_for) if only_for else list)
    return replace(table, name=name, find_digest=digest)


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
