"""Finding lists of IDs among a table's hypotheses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from evalues_core.support.phrases import listed, quoted
from evalues_core.support.types import Ints
from evalues_core.tables.hypotheses import TableHypotheses


@dataclass(frozen=True, eq=False)
class Matches:
    """Each list's sorted positions in `TableHypotheses.values`, and the IDs that were not found.

    `advice` is a sentence when few IDs match, and `better_column` names a column that would.
    """

    positions: dict[str, Ints]
    unmatched: list[str]
    wanted: int
    better_column: str | None
    advice: str | None
    unmeasured: dict[str, int]  # How many of each list's IDs were not found.

    @property
    def summary(self) -> str:
        if self.advice or not self.unmatched:
            return self.advice or f"All {self.wanted:,} IDs were found."
        return (
            f"The table has no value for {len(self.unmatched):,} of the {self.wanted:,} IDs, "
            f"which are left out: {listed(self.unmatched, 5)}."
        )


def parse_ids(text: str) -> list[str]:
    """The distinct IDs in pasted text, split at line ends, tabs, commas and semicolons.

    Spaces separate IDs only when nothing else does, since some IDs contain them.
    """
    text = text.strip()
    parts = re.split(r"[\n\r\t,;]" if re.search(r"[\n\r\t,;]", text) else r"\s", text)
    return list(dict.fromkeys(filter(None, (part.strip().strip("\"'") for part in parts))))


def match_ids(results: TableHypotheses, ids: Sequence[str]) -> tuple[Ints, Matches]:
    """The positions of one list of IDs, and the details of the match."""
    matches = match_sets(results, {"": ids})
    return matches.positions[""], matches


def match_sets(results: TableHypotheses, sets: Mapping[str, Sequence[str]]) -> Matches:
    """Match IDs exactly, letter case included. A repeated ID brings all its rows."""
    wanted = list(dict.fromkeys(chain.from_iterable(sets.values())))
    rows = _rows_by_id(results.ids, wanted)
    positions, unmeasured = {}, {}
    for name, ids in sets.items():
        found = list(filter(None, map(rows.get, distinct := set(ids))))
        positions[name] = np.sort(np.fromiter(chain.from_iterable(found), dtype=np.int64))
        unmeasured[name] = len(distinct) - len(found)
    unmatched = [name for name in wanted if name not in rows]
    better = advice = None
    if 2 * len(rows) < len(wanted):
        better, count = _best_column(results, wanted, len(rows))
        where = quoted(results.id_column or "the row numbers")
        advice = f"Only {len(rows):,} of the {len(wanted):,} IDs match {where}. " + (
            f"Column {quoted(better)} matches {count:,}: choose it as the ID column."
            if better
            else "Check the kind of ID, the species and the letter case."
        )
    return Matches(positions, unmatched, len(wanted), better, advice, unmeasured)


def _rows_by_id(ids: pd.Series, wanted: list[str]) -> dict[str, list[int]]:
    found = ids[ids.isin(wanted) & (ids != "")]
    rows: dict[str, list[int]] = {}
    for position, name in zip(found.index.tolist(), found.tolist(), strict=True):
        rows.setdefault(name, []).append(position)
    return rows


def _best_column(results: TableHypotheses, wanted: list[str], found: int) -> tuple[str | None, int]:
    """The column that matches most IDs, if it at least doubles the matches."""
    counts = {
        name: len(_rows_by_id(results.labels(name), wanted))
        for name, dtype in results.table.frame.dtypes.items()
        if dtype.kind != "f" and name != results.id_column
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return (best, counts[best]) if best and counts[best] > 2 * found else (None, found)
