"""The one entry point for reading a table."""

import hashlib
from dataclasses import replace
from pathlib import Path

from evalues_core.tables.choices import Question
from evalues_core.tables.parquet import read_parquet
from evalues_core.tables.source import Source, open_source, peek, unpacked
from evalues_core.tables.table import Table
from evalues_core.tables.text import read_text
from evalues_core.tables.workbook import read_workbook


def read_table(source: Source, *, name: str | None = None, sheet: str | None = None) -> Table:
    """Read text, gzip, Excel or Parquet from a path or from bytes.

    The content decides the format, never the name. Pasted text is passed as UTF-8 bytes.
    Whatever cannot be read safely raises a ValueError that names the cause and the fix.
    """
    with open_source(source) as saved:
        digest = hashlib.file_digest(saved, "sha256").hexdigest()  # type: ignore[call-overload]
        with unpacked(saved) as stream:
            magic = peek(stream, 5)
            if magic[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                table = read_workbook(stream, sheet)
            elif sheet is not None:
                raise Question("Only a workbook has sheets. Leave the sheet unset.", "sheet")
            else:
                table = read_parquet(stream) if magic == b"PAR1\x15" else read_text(stream)
    default = "Pasted text" if isinstance(source, bytes) else Path(source).name
    return replace(table, name=name or default, digest=digest)
