"""Gene sets in the GMT format: a name, a description and IDs on each line, between tabs."""

from itertools import chain, islice

from evalues_core.support.phrases import quoted
from evalues_core.tables.choices import Misplaced
from evalues_core.tables.reading.layout import HEAD_ROWS, is_comment
from evalues_core.tables.reading.signs import refuse_table
from evalues_core.tables.reading.source import (
    PARQUET,
    WORKBOOKS,
    Source,
    Text,
    members,
    peek,
    settled,
    unpacked,
)

MAX_GMT = 200 * 2**20


def read_gmt(source: Source) -> dict[str, list[str]]:
    """Each set's distinct IDs, in the file's order, from a path or bytes, plain or compressed."""
    sets: dict[str, list[str]] = {}
    shared: dict[str, str] = {}  # one copy of each ID, however many sets hold it
    source = settled(source)
    if len(files := members(source)) > 1:
        raise ValueError("The zip archive holds several files. Unpack it, and give the GMT file.")
    with unpacked(source, next(iter(files), None)) as (stream, advanced):
        if peek(stream, 5).startswith((*WORKBOOKS, PARQUET)):
            raise Misplaced("The file is a workbook or a Parquet table, not GMT.", "results")
        lines, size = iter(Text(stream).line, ""), 0
        head = list(islice(lines, HEAD_ROWS))
        refuse_table(head)
        for number, line in enumerate(chain(head, lines), start=1):
            if number % 100 == 0:
                advanced()
            if (size := size + len(line) + 20) > MAX_GMT:
                raise ValueError("The gene sets are over the limit of 200 MB. Split the file.")
            if not line.strip() or is_comment(line):
                continue
            name, *cells = map(str.strip, line.replace('"', "").split("\t"))
            if not name or len(cells) < 2:
                raise ValueError(
                    f"Line {number} of the gene sets, {quoted(line.strip())}, is not GMT. "
                    "Write a name, a description and the IDs, separated by tabs."
                )
            ids = [shared.setdefault(cell, cell) for cell in dict.fromkeys(cells[1:]) if cell]
            if sets.setdefault(name, ids) != ids:
                raise ValueError(f"Line {number} repeats the set name {quoted(name)}. Rename it.")
    if not sets:
        raise ValueError("The file holds no gene sets. Give a GMT file with one set a line.")
    return sets
