"""Where the table is among a file's first rows: its separator, header and width."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from evalues_core.support.phrases import counted, quoted
from evalues_core.tables import names
from evalues_core.tables.reading.cells import MISSING, is_number
from evalues_core.tables.reading.source import check_size

HEAD_ROWS = 40
ONE_COLUMN = "\x1f"
# Earlier ones win ties: commas and spaces also occur inside cells.
_SEPARATORS = ["\t", ";", "|", ",", " "]
_VALUE_WORDS = MISSING - {""} | {"ns", "n.s."}

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    """The header's cells (None if there is no header) and the count of rows above the data."""

    header: list[str] | None
    start: int
    width: int
    notes: tuple[str, ...] = ()


def is_comment(cell: str) -> bool:
    """Whether a row that starts with this cell is a comment; #N/A and #NUM! are values."""
    if cell.startswith("#"):
        return not re.match(r"#(N/?A\b|[A-Z/0]+[!?])", cell)
    return cell.startswith(("!Series_", "!Sample_", "!series_"))


def split(lines: list[str], separator: str) -> Rows:
    """Lines as rows of trimmed cells. A space stands for any run of spaces and tabs."""
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    try:
        rows = [
            next(csv.reader([line.strip("\r\n")], delimiter=separator))
            if '"' in line
            else line.split(separator)
            for line in lines
        ]
    except csv.Error as error:
        raise ValueError(
            "A row near the top cannot be split into cells. Save the table again as CSV or Excel."
        ) from error
    return [list(map(str.strip, row)) for row in rows]


def find_separator(lines: list[str]) -> str:
    """The separator that gives the most rows of one width with numbers in them."""
    lines = [line for line in lines if line.strip() and not is_comment(line)]
    text = "".join(lines)
    scores = {mark: _fit(split(lines, mark)) for mark in _SEPARATORS if mark in text}
    best = max(scores, key=scores.__getitem__, default=ONE_COLUMN)
    alone = list(filter(is_number, (line.strip().strip('"') for line in lines)))
    if best == ONE_COLUMN or scores[best][0] > len(alone):
        return best
    # '1,5' is one number, unless a two-cell header and distinct IDs say otherwise.
    firsts = {cell.split(",")[0] for cell in alone}
    headed = best == "," and scores[best] == (len(alone), 2) and len(firsts) == len(alone)
    return best if headed or (not alone and scores[best][1]) else ONE_COLUMN


def _fit(rows: Rows) -> tuple[int, int]:
    """The count of like rows with numbers, and how well a header above them fits (0 to 2)."""
    numeric = [i for i, row in enumerate(rows) if len(row) > 1 and has_values(row)]
    if not numeric:
        widths = {len(row) for row in rows[1:]} or {len(rows[0])}
        return 0, int(len(rows[0]) > 1 and widths in ({len(rows[0])}, {len(rows[0]) + 1}))
    width, count = Counter(len(rows[i]) for i in numeric).most_common(1)[0]
    first = next(i for i in numeric if len(rows[i]) == width)
    above = {len(row) for row in rows[:first]}
    return count, 2 if width in above else int(width - 1 in above)


def has_values(row: list[str]) -> bool:
    """Whether a row holds a number, or a word for a missing one."""
    return any(map(is_number, reversed(row))) or not _VALUE_WORDS.isdisjoint(row)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _known(row: list[str]) -> bool:
    """Whether a row names a column of results. Single letters may be alleles instead."""
    return any(
        len(cell) < 60 and (names.kind_of(cell) or names.is_adjusted(cell))
        for cell in row
        if not is_number(cell) and cell.upper() not in ("T", "E", "Z")
    )


def _is_data(row: list[str]) -> bool:
    return has_values(row) and not is_comment(row[0])


def _numbered_header(row: list[str], below: Rows) -> bool:
    """Whether a row with numbers in it is a header, as when samples are called 1, 2, 3."""
    labelled = names.key(row[0]) in ("", "id", "gene", "geneid", "feature", "probe", "name")
    if labelled and not is_number(row[0]) and row[0] not in MISSING - {""}:
        return bool(row[0]) or (len(row) > 2 and all(cell.isdigit() for cell in row[1:]))
    return any(
        names.kind_of(cell) == "p" and all(has_values(other[i : i + 1]) for other in below)
        for i, cell in enumerate(row)
        if below and not is_number(cell)
    )


def find_layout(rows: Rows) -> Layout:
    """Tell titles and comments from the header, and the header from the data."""
    check_size(columns=max(map(len, rows), default=0))
    data = [i for i, row in enumerate(rows) if _is_data(row)]
    titles = _titles(rows, data)
    data = [i for i in data if i >= titles]
    if not data:
        return _without_numbers(rows)
    width = Counter(len(rows[i]) for i in reversed(data)).most_common(1)[0][0]
    full = max(_filled(rows[i]) for i in data if len(rows[i]) == width)
    first = next(i for i in data if len(rows[i]) == width and 2 * _filled(rows[i]) > full)
    headers = [i for i in range(first) if _may_be_header(rows[i], width, full)]
    if not headers and _numbered_header(rows[first], [rows[i] for i in data if i > first][:3]):
        headers = [first]
    if not headers:
        note = "There is no header row, so the columns are numbered."
        return Layout(None, data[0], width, (*_skipped(rows[: data[0]]), note))
    at = max(
        headers, key=lambda i: (not is_comment(rows[i][0]), _known(rows[i]), _filled(rows[i]), i)
    )
    if first - at in (1, 2) and (joined := _two_rows(rows[max(first - 2, 0) : first], width)):
        notes = [*_skipped(rows[: first - 2]), "The header has two rows, which were joined."]
        return Layout(joined, first, width, tuple(notes))
    header = [rows[at][0].lstrip("# ") or rows[at][0], *rows[at][1:]]
    notes = _skipped(rows[:at])
    if len(header) == width - 1:
        # Row names come first, unless the last cells are blank or the header names the IDs.
        second = rows[first][1]
        has_ids = names.is_id(header[0]) and is_number(second) and not second.isdigit()
        if has_ids or all(not rows[i][-1] for i in data):
            header = [*header, ""]
        else:
            header = ["", *header]
            notes.append("The header is one name short, so the first column holds row names.")
    while len(header) > width and not header[-1]:
        header.pop()
    return Layout(header, at + 1, len(header), tuple(notes))


def _two_rows(rows: Rows, width: int) -> list[str] | None:
    """One header from two rows, if it takes both to tell the columns apart."""
    if len(rows) < 2 or any(len(r) != width or _is_data(r) or is_comment(r[0]) for r in rows):
        return None
    upper, lower = rows
    if not any(upper[1:]) or not any(lower):
        return None
    joined, spanning = [], ""
    for above, below in zip(upper, lower, strict=True):
        # A merged cell is saved as its text and then blanks.
        spanning = above or (spanning if below else "")
        joined.append(names.LEVELS.join(filter(None, (spanning, below))))
    both, top, bottom = (len(set(row[1:]) - {""}) for row in (joined, upper, lower))
    units_below = not lower[0] and bool(upper[0]) and _known(upper)
    return joined if both > max(top, bottom) or units_below else None


def _titles(rows: Rows, data: list[int]) -> int:
    """How many rows are above a header that names p-values, if none of them has one."""
    for at in range(data[0] + 1, data[-1]) if data else ():
        if at not in data and rows[at] and not is_comment(rows[at][0]):
            named = [i for i, cell in enumerate(rows[at]) if names.kind_of(cell) == "p"]
            above = [rows[i] for i in data if i < at and len(rows[i]) >= len(rows[at])]
            if named and not any(has_values([row[i] for i in named]) for row in above):
                return at if len(rows[data[-1]]) - len(rows[at]) in (0, 1) else 0
    return 0


def _may_be_header(row: list[str], width: int, full: int) -> bool:
    if not any(row) or _is_data(row):
        return False
    if is_comment(row[0]):
        return len(row) == width and (_known(row) or (width > 1 and row[0][1:2].isalpha()))
    # A header of the wrong width is kept if it names results, so that the misfit is reported.
    if len(row) not in (width, width - 1):
        return _filled(row) > 1 and _known(row)
    return 2 * _filled(row) >= full


def _without_numbers(rows: Rows) -> Layout:
    """With no number in sight, the first of the fullest rows is the header."""
    filled = [0 if not row or is_comment(row[0]) else _filled(row) for row in rows]
    if not any(filled):
        raise ValueError("There is no table here. Give one row for each hypothesis.")
    at = filled.index(max(filled))
    if at and filled[at - 1] == filled[at] - 1 > 0:
        # R and pandas leave the column of row names without a name, or even without a cell.
        above, width = rows[at - 1], len(rows[at])
        if (len(above) == width and not above[0]) or len(above) == width - 1 > 1:
            return Layout(["", *above][-width:], at, width, tuple(_skipped(rows[: at - 1])))
    return Layout(rows[at], at + 1, len(rows[at]), tuple(_skipped(rows[:at])))


def _skipped(rows: Rows) -> list[str]:
    lines = [" ".join(filter(None, row)) for row in rows if any(row)]
    if not lines:
        return []
    return [f"Skipped {counted(len(lines), 'line')} above the table, from {quoted(lines[0])}."]
