"""More that can be said of a set: up and down, what chance gives, its members, and FDR."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from evalues_core.analysis.analysis import Analysis
from evalues_core.analysis.rules import Condition, Discoveries, Thresholds
from evalues_core.inference import closed_fdr
from evalues_core.inference.methods import Method
from evalues_core.inference.methods.mean import U1
from evalues_core.support import progress
from evalues_core.support.types import Ints

if TYPE_CHECKING:
    import pandas as pd

_DRAWS = 11
_GRID = 1.25  # Random sets are drawn at sizes this far apart.
_STRONG = {"neglog10p": 1.3, "neglnp": 3, "loge": 3, "z": 2, "t": 2, "log10p": -1.3, "lnp": -3}


def usual_thresholds(analysis: Analysis) -> Thresholds | None:
    """What most people would call the table's hits."""
    rows, columns = analysis.rows, analysis.numeric_columns
    column, side = rows.adjusted_column or rows.value_column, rows.choices and rows.choices.side
    if column not in columns:
        return None
    if rows.adjusted_column and "log" in column.lower():
        strong = Condition(column=column, absolute=True, comparison="≥", value=1.3)
    elif rows.adjusted_column or rows.kind == "p":
        strong = Condition(column=column, value=0.05)
    else:
        value = _STRONG.get(rows.kind, 20) * (-1 if side == "less" else 1)
        strong = Condition(
            column=column,
            absolute=side == "two-sided",
            comparison="≥" if value > 0 else "≤",
            value=value,
        )
    effect = rows.effect_column
    if effect is None or not ("log" in effect.lower() or "log₂" in rows.conversion):
        return Thresholds(conditions=(strong,))
    twofold = Condition(column=effect, absolute=True, comparison=">", value=1)
    return Thresholds(conditions=(strong, twofold))


def up_and_down(analysis: Analysis, positions: Ints | None = None) -> dict[str, Ints]:
    """A set's members by the sign of their effect; nothing if the table shows none."""
    if analysis.signs is None:
        return {}
    chosen = np.arange(analysis.evidence.listed) if positions is None else positions
    signs = analysis.signs[1][chosen]
    return {"up": chosen[signs > 0], "down": chosen[signs < 0]}


def direction_sentence(analysis: Analysis, positions: Ints | None = None) -> str:
    if analysis.signs is None:
        return ""
    halves = " and ".join(
        f"{analysis.count(half):,} of the {len(half):,} that look {way}"
        for way, half in up_and_down(analysis, positions).items()
        if len(half)
    )
    what = (
        "truly go that way" if analysis.recipe.signed else "are real, whichever way they truly go"
    )
    return f"By {analysis.signs[0]}, at least {halves} {what}." if halves else ""


def yardsticks(analysis: Analysis, sizes: list[int]) -> list[int]:
    """What a random set of each size gets: the median of seeded draws at the sizes either side."""
    listed = analysis.evidence.listed

    @cache
    def drawn(size: int) -> float:
        random = np.random.default_rng(size)
        sets = (random.choice(listed, size, replace=False) for _ in range(_DRAWS))
        return float(np.median([analysis.count(positions) for positions in sets]))

    def between(size: int) -> int:
        step = math.floor(math.log(max(size, 1), _GRID))
        ends = [min(round(_GRID**k), listed) for k in (step, step + 1)]
        return min(size, round(np.interp(size, ends, [drawn(end) for end in ends])))

    return [between(size) for size in progress.each(sizes)]


def beside_a_bound(analysis: Analysis, positions: Ints) -> str:
    """A set's halves, and the yardstick."""
    (chance,) = yardsticks(analysis, [len(positions)])
    return (
        f"{direction_sentence(analysis, positions)} A random set of {len(positions):,} gets about "
        f"{chance:,}. That is a yardstick, not a test of enrichment."
    ).strip()


def sets_table(
    analysis: Analysis, sets: Mapping[str, Ints], compared: Iterable[Method] = ()
) -> pd.DataFrame:
    """`Analysis.ranked`, with each set's halves and its yardstick after the proportion."""
    with progress.part(0, 0.7):
        frame = analysis.ranked(sets, compared)
    with progress.part(0.7, 0.9):
        halves = [
            [
                analysis.count(half) if bound else 0
                for half in up_and_down(analysis, sets[n]).values()
            ]
            for n, bound in progress.each(frame["bound"].to_dict().items())
        ]
    with progress.part(0.9, 1):
        frame.insert(3, "random", yardsticks(analysis, frame["size"].tolist()))
    for place, name in enumerate(["up", "down"] if analysis.signs else []):
        frame.insert(3 + place, name, [pair[place] for pair in halves])
    return frame


def members(analysis: Analysis, positions: Ints, most: int | None = None) -> pd.DataFrame:
    """A set's rows of the table, strongest first."""
    order = np.argsort(analysis.evidence.ranking().ranks_of(positions), kind="stable")
    rows = analysis.rows
    return rows.table.frame.iloc[rows.rows[positions[order][:most]]]


def may_report(analysis: Analysis, positions: Ints, fdr: float) -> bool:
    ranks = np.sort(analysis.evidence.ranking("e").ranks_of(positions))
    return closed_fdr.may_report(analysis.evidence.sorted("e"), ranks, fdr)


def fdr_terms(analysis: Analysis, fdr: float) -> str:
    return (
        f"FDR {100 * fdr:g}% by closed e-BH, valid under {analysis.assumption(U1)}. That is not a "
        "bound: it limits the expected share of false ones in the whole list, and says nothing of "
        "any part of it."
    )


def list_sentence(analysis: Analysis, fdr: float) -> str:
    count = len(Discoveries(fdr=fdr).positions(analysis))
    which = f"The strongest {count:,}" if count > 1 else "The strongest one" if count else "None"
    return f"{which} may be reported at {fdr_terms(analysis, fdr)}"


def fdr_sentence(analysis: Analysis, positions: Ints, fdr: float) -> str:
    verdict = "may" if may_report(analysis, positions, fdr) else "may not"
    return f"As a list, this set {verdict} be reported at {fdr_terms(analysis, fdr)}"
