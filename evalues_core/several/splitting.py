"""Finding the contrasts or studies that one file holds: in its sheets, its columns or its rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from evalues_core.several.settings import MAX_PARTS
from evalues_core.support import progress
from evalues_core.tables import Question, Table, names
from evalues_core.tables.interpreting import companions
from evalues_core.tables.reading.columns import value_columns
from evalues_core.tables.repeats import mostly_repeats
from evalues_core.tables.table import require_column

Reader: TypeAlias = Callable[[str | None], Table]  # Of a file's sheet.

_OVERALL = ("f", "fpvalue", "fpvalueadj")  # limma's test of all contrasts at once is not one.


def evidence_columns(table: Table) -> list[str]:
    """The columns named as evidence, of the one kind that is most likely to be meant."""
    tests = [c for c in value_columns(table) if names.key(c) not in _OVERALL]
    kinds = {name: names.kind_of(name) for name in tests if not names.is_side_test(name)}
    best = next((k for k in ("p", "e", "neglog10p", "z", "t") if k in kinds.values()), "")
    return [name for name, kind in kinds.items() if kind == best]


def by_sheet(table: Table, read: Reader, wanted: Sequence[str]) -> dict[str, Table]:
    """The wanted sheets, or else all that hold results."""
    found = {}
    for sheet in progress.each(wanted or table.sheets):
        try:
            one = table if sheet == table.sheet else read(sheet)
        except ValueError:  # The account lists the sheets that are left out.
            if wanted:
                raise
            continue
        if wanted or evidence_columns(one) or any(map(names.mentions_p, one.frame)):
            found[sheet] = one
    return found


def by_column(table: Table, columns: Sequence[str]) -> dict[str, Table]:
    """For each column of evidence, a table of it with its own IDs and effects, unlabelled."""
    overall = [c for c in table.frame if names.key(c) in _OVERALL and c not in columns]
    table = replace(table, frame=table.frame.drop(columns=overall))
    found = {}
    for column in columns:
        label = {w for w in names.words(column).split() if not names.mentions_p(w)} - {"value"}
        kept = {column: column}
        for name, plain in companions.own_columns(table, column).items():
            short = " ".join(word for word in plain.split() if word not in label)
            if name not in columns:
                kept.setdefault(short if plain != name and short else name, name)
        found[column] = replace(
            table, frame=table.frame[list(kept.values())].set_axis(list(kept), axis=1)
        )
    return found


def labels(columns: Sequence[str]) -> list[str]:
    """The names without the whole words that they all start or end with."""
    pieces = [re.split(r"([ ._:]+)", name) for name in columns]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == pieces[0][end] for own in pieces):
            for own in pieces:
                del own[end]
    short = list(map("".join, pieces))
    return short if all(short) and len(set(short)) == len(short) else list(columns)


def contrast_column(table: Table, id_column: str | None) -> str | None:
    """The column of a long table within each of whose values the IDs no longer repeat."""
    frame = table.frame
    named = [name for name in frame if names.key(name) in (*names.GROUPS, "study", "cohort")]
    repeats = id_column and mostly_repeats(frame[id_column])
    texts = companions.text_columns(table, list(frame))[:20] if repeats else []
    for name in dict.fromkeys(named + texts):
        if name == id_column or names.key(name) in names.LOOKS:
            continue
        if 1 < frame[name].nunique() <= MAX_PARTS:
            first = frame[name] == frame[name].dropna().iloc[0]
            if id_column is None or not mostly_repeats(frame[id_column][first]):
                return name
    return None


def by_row(table: Table, column: str) -> dict[str, Table]:
    """A table for each value of a column, in the order in which they first appear."""
    cells = table.frame[require_column(table, column, "by")]
    if cells.hasnans or cells.nunique() > MAX_PARTS:
        message = f"Every row must name one of up to {MAX_PARTS} studies. Choose another column."
        raise Question(message, "by")
    lines = np.arange(1, len(cells) + 1) if table.lines is None else np.asarray(table.lines)
    return {
        str(name): replace(table, frame=rows.reset_index(drop=True), lines=lines[rows.index])
        for name, rows in table.frame.groupby(cells, sort=False)
    }
