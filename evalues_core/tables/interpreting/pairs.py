"""A symmetric matrix in long form, which lists each pair twice and each item with itself."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from evalues_core.support.phrases import counted
from evalues_core.support.types import Floats, Ints, Mask
from evalues_core.tables import names
from evalues_core.tables.repeats import taken
from evalues_core.tables.table import Table

_GLANCE = 5000
_TWINS = re.compile(
    r"(var|variable|node|item|gene|id|roi|region|feature)[1a] \1[2b]|i j|row col(umn)?|from to"
)
_CERTAIN = 1e-10


@dataclass(frozen=True)
class Pairs:
    """The values that are no test of their own, and whether the rest are of different pairs."""

    spare: Mask
    distinct: bool
    notes: list[str]


def find_pairs(table: Table, rows: Ints, p: Floats, texts: list[str]) -> Pairs | None:
    """What two columns that name the same items show about the rows, if there are two."""
    whole = [name for name in table.frame if table.frame[name].dtype.kind in "iu"]
    twins = [pair for pair in combinations(whole[:6], 2) if _are_twins(*pair)]
    for first, second in [*combinations(texts[:5], 2), *twins]:
        left, right = table.frame[first], table.frame[second]
        if _name_the_same(left.iloc[:_GLANCE], right.iloc[:_GLANCE]) and not _lopsided(left, right):
            codes, _ = pd.factorize(pd.concat([left.iloc[rows], right.iloc[rows]]))
            return _spare_rows(codes[: len(rows)], codes[len(rows) :], p)
    return None


def _are_twins(first: str, second: str) -> bool:
    """Whether two columns of whole numbers are named like items, and not like counts."""
    return _TWINS.fullmatch(f"{names.key(first)} {names.key(second)}") is not None


def _name_the_same(left: pd.Series, right: pd.Series) -> bool:
    """Whether the columns draw on one list of items, and not on a few levels such as groups."""
    if 2 * (left == right).sum() > len(left):
        return False
    ones, others = (set(column.dropna().unique().tolist()) for column in (left, right))
    if not 0 < min(len(ones), len(others)) <= 2 * len(ones & others):
        return False
    return 10 * max(len(ones), len(others)) ** 2 > len(left)


def _lopsided(left: pd.Series, right: pd.Series) -> bool:
    """Whether one column has an ID for each row, and the other only a few of them as labels."""
    sample = np.random.default_rng(0).choice(len(left), min(len(left), _GLANCE), replace=False)
    few, many = sorted(taken(column, np.sort(sample)).nunique() for column in (left, right))
    return many == _GLANCE and 100 * few < many


def _spare_rows(left: Ints, right: Ints, p: Floats) -> Pairs:
    pair = np.minimum(left, right) * (2 * len(p)) + np.maximum(left, right)
    # A cell type can signal to itself, but a variable's correlation with itself is no finding.
    selves = (left == right) & (left >= 0)
    # A diagonal has most of the items on it; a few rows whose group shares their name are none.
    diagonal = 2 * selves.sum() > max(left.max(), right.max(), 2)
    trivial = diagonal and (p[selves] < _CERTAIN).all()
    order = np.lexsort((p, pair))
    twin = (np.diff(pair[order]) == 0) & (np.diff(left[order]) != 0)
    twin &= np.isclose(p[order][1:], p[order][:-1], rtol=1e-4, atol=0)
    twin[1:] &= ~twin[:-1]
    mirrors = np.zeros(len(p), dtype=bool)
    if 4 * twin.sum() > len(p) - selves.sum():
        mirrors[np.maximum(order[1:], order[:-1])[twin]] = True
    selves &= trivial or mirrors.any()
    spare = mirrors | selves
    parts = [
        f"{counted(int(found.sum()), 'row')} {what}"
        for found, what in (
            (mirrors, "with a pair the other way round"),
            (selves, "with a self-pair"),
        )
        if found.any()
    ]
    kept = pair[~spare]
    notes = [f"Left out {' and '.join(parts)}."] if parts else []
    return Pairs(spare & ~spare.all(), len(np.unique(kept)) > 0.9 * len(kept), notes)
