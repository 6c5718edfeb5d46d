"""Finding lists of IDs among a table's hypotheses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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
    column: str | None  # In which the IDs were looked up.
    untested: list[str]  # Those of `unmatched` that are in the table, but have no value.

    @property
    def summary(self) -> str:
        if self.advice or not self.unmatched:
            return self.advice or f"All {self.wanted:,} IDs were found."
        untested = set(self.untested)
        absent = [name for name in self.unmatched if name not in untested]
        kinds = {"Not in the table": absent, "In the table, but with no value": self.untested}
        parts = [f"{what}: {listed(ids, 5)}." for what, ids in kinds.items() if ids]
        return " ".join([f"Left out {len(self.unmatched):,} of the {self.wanted:,} IDs.", *parts])


_QUOTED = r""""([^"\n]*)"|'([^'\n]*)'"""
# What R, Python, NumPy and pandas print around a list.
_WRAPPING = r"""(?m)\b(dtype|name|length)=('[^']*'|\w+)|^(\d+ )?Levels:.*|^\s*\[\d+\](?= )"""
_SERIES = r"(?m)^(Name: .*)?(Length: .*)?dtype: \w+$"
_BETWEEN = r"(?m)^<\w+>$|^(Length: |Categories ).*|\b(NA|NaN|nan|None)\b|np\.str_"
_CUT = r"(^|[\s,])\.{2,3}([\s,]|$)|\[ reached "


def parse_ids(text: str) -> list[str]:
    """The distinct IDs in pasted text: a plain list, or one as R or Python prints it.

    Spaces separate IDs only when nothing else does, since some IDs contain them.
    """
    bare = re.sub(_WRAPPING, "", text).strip()
    unquoted = re.sub(_QUOTED, "", bare)
    if re.search(_CUT, unquoted):
        raise ValueError("The list was cut short when it was printed. Paste all of it.")
    frame = re.sub(_BETWEEN, "", unquoted).strip()
    if unquoted != bare and re.fullmatch(r"(c|array|Index|list)?[\s,;()\[\]{}<>]*", frame):
        whole = re.sub(r"(?m)^Categories .*", "", bare)
        parts = ["".join(found) for found in re.findall(_QUOTED, whole)]
    elif re.search(_SERIES, text):
        parts = re.findall(r"(?m)^\S+ {2,}(\S.*)", text)
    elif re.match(r"\s*\[\d+\] ", text):
        parts = bare.split()
    else:
        bare = re.sub(r"(?s)^(?:c|array|Index)?[(\[{]+([\d\s,]+)[)\]},\s]+$", r"\1", bare)
        parts = re.split(r"[\n\r\t,;]" if re.search(r"[\n\r\t,;]", bare) else r"\s", bare)
        parts = [part.strip().strip("\"'") for part in parts]
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def match_ids(results: TableHypotheses, ids: Sequence[str]) -> tuple[Ints, Matches]:
    """The positions of one list of IDs, and the details of the match."""
    matches = match_sets(results, {"": ids})
    return matches.positions[""], matches


def match_sets(results: TableHypotheses, sets: Mapping[str, Sequence[str]]) -> Matches:
    """Match IDs exactly, letter case included. A repeated ID brings all its rows.

    If a joined annotation matches far more, it is used: that is what it was joined for.
    """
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
        if better in results.annotations:
            return match_sets(replace(results, id_column=better), sets)
        where = quoted(results.id_column or "the row numbers")
        advice = f"Only {len(rows):,} of the {len(wanted):,} IDs match {where}. " + (
            f"Column {quoted(better)} matches {count:,}: choose it as the ID column."
            if better
            else "Check the kind of ID, the species and the letter case."
        )
    column, untested = results.id_column, []
    if column and unmatched and results.missing:
        spare = set(results.table.frame[column].drop(results.rows).astype("str"))
        untested = [name for name in unmatched if name in spare]
    return Matches(positions, unmatched, len(wanted), better, advice, unmeasured, column, untested)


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
