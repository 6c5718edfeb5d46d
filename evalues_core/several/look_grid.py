"""The rows of one or more long tables, laid out by look and hypothesis, and checked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalues_core.several.look_columns import Columns, statistics
from evalues_core.several.matching import MAX_CELLS
from evalues_core.support import progress
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Floats, Ints
from evalues_core.tables import Question, Table
from evalues_core.tables.table import require_column

_GLANCE = 50_000


@dataclass(frozen=True)
class Grid:
    """`values` and `sizes` are NaN where a hypothesis has no result at a look."""

    looks: pd.Index
    ids: pd.Index
    values: Floats
    sizes: Floats | None
    first_rows: Ints  # Each hypothesis's first row, counting on through all the tables.
    known: int  # How many hypotheses the first table has.

    def place(self, look: int, hypothesis: int) -> str:
        return f"{quoted(self.ids[hypothesis])} at look {quoted(self.looks[look])}"


def _filled(table: Table, name: str, option: str) -> pd.Series:
    cells = table.frame[require_column(table, name, option)]
    if (blank := cells.isna() if cells.dtype.kind in "iuf" else cells.isna() | (cells == "")).any():
        row = table.row_name(int(blank.argmax()))
        raise ValueError(f"In {row} of {quoted(table.name)}, column {quoted(name)} is empty.")
    return cells


def _ids(table: Table, key: str | None) -> pd.Series:
    if key is None:
        return pd.Series("the hypothesis", table.frame.index)
    columns = [key] if key in table.frame else key.split("+")
    first, *rest = (_filled(table, name, "id_column").astype("str") for name in columns)
    return first.str.cat(rest, " / ") if rest else first


def _coded(parts: Sequence[pd.Series]) -> tuple[Ints, pd.Index]:
    """A number for each cell, counting up in the order of first appearance, and their values."""
    cells = pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]
    # A sorted table repeats itself, and comparing cells is far quicker than hashing them.
    head = pd.factorize(cells.iloc[:_GLANCE])[0]
    period = 1 + int((head[1:] == 0).argmax()) if len(cells) > _GLANCE else 0
    if period > 1 and cells.array[period:].equals(cells.array[:-period]):
        codes, values = pd.factorize(cells.iloc[:period])
        return np.resize(codes, len(cells)), values
    return pd.factorize(cells)


def _in_time(cells: Sequence[pd.Series]) -> tuple[Ints, pd.Index, bool]:
    """Each row's look, the looks in order, and whether they have an order of their own."""
    if len({part.dtype.kind in "iuf" for part in cells}) > 1:
        raise ValueError("Some looks are numbers and some are not. Write them all alike.")
    codes, looks = _coded(cells)
    if looks.dtype.kind not in "iuf":
        # Only ISO dates, since 03/04 may be in March or in April.
        with suppress(ValueError):
            looks = pd.to_datetime(looks, format="ISO8601", utc=True).tz_localize(None)
        if looks.dtype.kind != "M":
            return codes, looks, False
    places, looks = pd.factorize(looks, sort=True)
    return codes if (np.diff(places) == 1).all() else places[codes], looks, True


def _check_sequence(grid: Grid, look: Ints, hypothesis: Ints) -> None:
    """Looks that are only named follow the order of the rows, which must then be one order."""
    back = pd.Series(look).groupby(hypothesis).diff().to_numpy() < 0
    if back.any():
        raise ValueError(
            f"The history is out of order: {grid.place(look[back][0], hypothesis[back][0])} comes "
            "after a later look. Write the looks as numbers, or as dates like 2026-03-31."
        )


def _enter(grid: Grid, cells: Ints, values: Floats, sizes: Floats | None, settled: int) -> None:
    """Put one table in. Its rows up to the `settled` look may only repeat what is there."""
    width = len(grid.ids)
    seen = np.zeros(grid.values.size, bool)
    seen[cells] = True
    if np.count_nonzero(seen) < len(cells):
        twice = divmod(int(cells[pd.Series(cells).duplicated().argmax()]), width)
        raise Question(
            f"There is more than one row for {grid.place(*twice)}. Remove the copies, or name the "
            "columns that together identify a hypothesis, as in experiment+metric.",
            "id_column",
        )
    new: slice | np.ndarray = cells >= (settled + 1) * width if settled >= 0 else slice(None)
    for whole, given in ((grid.values, values), (grid.sizes, sizes)):
        if whole is None or given is None:
            continue
        if not isinstance(new, slice):
            old = cells[~new]
            # The rows that are already there stay, so their repeats may be rounded.
            same = np.isclose(whole.flat[old], given[~new], rtol=5e-3, atol=5e-3, equal_nan=True)
            if not same.all():
                raise ValueError(
                    f"The history is out of order: it had reached look "
                    f"{quoted(grid.looks[settled])}, and the added rows change "
                    f"{grid.place(*divmod(int(old[~same][0]), width))}. Add only later looks."
                )
        whole.reshape(-1)[cells[new]] = given[new]


def lay_out(tables: Sequence[Table], columns: Columns) -> Grid:
    times = [_filled(table, str(columns.several.look), "look") for table in tables]
    look, looks, ordered = _in_time(times)
    progress.report(0.2)
    names = [_ids(table, columns.choices.id_column) for table in tables]
    hypothesis, ids = _coded(names)
    if len(looks) * len(ids) > MAX_CELLS:
        raise ValueError(
            f"{len(looks):,} looks at {len(ids):,} hypotheses are over the limit of {MAX_CELLS:,} "
            "in all. Keep fewer looks, chosen without regard to their results."
        )
    found = [statistics(table, columns) for table in tables]
    first_rows = np.maximum.accumulate(hypothesis).searchsorted(np.arange(len(ids)))
    shape, known = (len(looks), len(ids)), int(first_rows.searchsorted(len(times[0])))
    sizes = None if found[0][1] is None else np.full(shape, np.nan)
    grid = Grid(looks, ids, np.full(shape, np.nan), sizes, first_rows, known)
    start, settled = 0, -1
    for values, size in found:
        progress.report(0.5 + start / len(look) / 2)
        rows = slice(start, start := start + len(values))
        if not ordered:
            _check_sequence(grid, look[rows], hypothesis[rows])
        cells = look[rows] * len(ids)
        cells += hypothesis[rows]
        _enter(grid, cells, values, size, settled)
        settled = max(settled, int(look[rows].max()))
    return grid
