"""Telling gene sets from a table by their first lines, since both are cells between tabs."""

import re

from evalues_core.tables import names
from evalues_core.tables.choices import Misplaced
from evalues_core.tables.reading.cells import is_number
from evalues_core.tables.reading.layout import Rows, find_separator, is_comment, split

_NO_DESCRIPTION = re.compile(r"https?://.*|n/?a|", re.IGNORECASE)
_FIRST_CELLS = 50


def is_gmt(lines: list[str], name: str) -> bool:
    """Whether each line is a name, a description and IDs, with no header and no measurements."""
    lines = _content(lines)
    if not lines or any(line.count("\t") < 2 for line in lines):
        return False
    rows = [line.rstrip().split("\t") for line in lines]
    if _has_measurements(rows) or _has_header(rows) or any(is_number(row[0]) for row in rows):
        return False
    described = all(row[1:] and _NO_DESCRIPTION.fullmatch(row[1]) for row in rows)
    if described or name.lower().removesuffix(".gz").endswith(".gmt"):
        return True
    if any(len(row) < 3 or "" in row[2:] or is_number(row[1]) for row in rows):
        return False
    # A sample sheet repeats its groups down a column.
    varied = all(2 * len(set(cells)) > len(rows) + 1 for cells in [*zip(*rows, strict=False)][2:])
    return varied and max(map(len, rows)) > 3


def refuse_table(lines: list[str]) -> None:
    """Name the table that was given in place of gene sets."""
    if not (lines := _content(lines)):
        return
    rows = split(lines, find_separator(lines))
    measured = _has_measurements(rows)
    if len(rows) < 2 or not (measured or _has_header(rows)):
        return
    header = [cell for row in rows[:3] if not any(map(is_number, row)) for cell in row]
    if any(names.kind_of(cell) or names.is_adjusted(cell) for cell in header):
        raise Misplaced("The file is a table of results, not gene sets.", "results")
    if names.find(rows[0], *names.SAMPLES):
        raise Misplaced("The file is a sample sheet, not gene sets.", "sample sheet")
    if sum(map(is_number, rows[-1])) > 3:
        raise Misplaced("The file is a matrix of measurements, not gene sets.", "samples")
    if measured:
        raise Misplaced("The file is a table of numbers, not gene sets.", "results")


def _content(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() and not is_comment(line)]


def _has_measurements(rows: Rows) -> bool:
    """Whether most rows hold a number that is no ID. A set's description may be a score."""
    cells = (row[2:_FIRST_CELLS] or row for row in rows)
    count = sum(any(is_number(cell) and not cell.isdigit() for cell in row) for row in cells)
    return 2 * count >= len(rows)


def _has_header(rows: Rows) -> bool:
    """Whether the first row names columns, or is words above numbers."""
    first, *rest = ([cell.strip('" ') for cell in row[:_FIRST_CELLS]] for row in rows)
    if not first[0] or names.is_id(first[0]) or names.find(first[:2], *names.SAMPLES):
        return True
    if any(names.kind_of(cell) == "p" and not cell.isupper() for cell in first[1:]):
        return True
    numeric = [any(map(is_number, row[2:])) for row in rest]
    return bool(rest) and all(numeric) and not any(map(is_number, first[2:]))
