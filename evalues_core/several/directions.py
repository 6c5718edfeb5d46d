"""Which way each study's effects point, and whether the studies agree on what is up."""

import numpy as np
from scipy import special

from evalues_core.support.types import Floats
from evalues_core.tables import Question, TableHypotheses, names, parse_column

_FEW = 8  # Fewer results than this show no pattern.
STRONG = 0.05


def signs(one: TableHypotheses) -> Floats | None:
    """1, −1 or 0 for each value, if the tests are two-sided and a column shows their direction.

    A size without a sign, or a one-sided p-value, would give every study's nulls the same lean,
    which pooling would add up to a discovery.
    """
    if one.choices and one.choices.side:
        two_sided = one.choices.side == "two-sided"
        return np.sign(_numbers(one, one.value_column)) if two_sided else None
    numeric = one.table.numeric_columns
    statistic = next((c for c in numeric if names.kind_of(c) in ("z", "t")), None)
    ratio = names.find(numeric, *names.RATIOS)
    column = one.effect_column or statistic or names.find(numeric, *names.STATISTICS) or ratio
    if column is None:
        return None
    effects = _numbers(one, column)
    if not (effects < 0).any():
        if column == ratio:
            effects = effects - 1
        elif len(effects) >= _FEW or not (column == statistic or "log" in names.key(column)):
            return None
    found = np.sign(np.nan_to_num(effects))
    weak = found[one.values > 0.5] if one.scale == "p" else found[:0]
    return None if len(weak) >= _FEW and abs(weak.mean()) > 0.9 else found


def _numbers(one: TableHypotheses, column: str) -> Floats:
    return parse_column(one.column(column)).values


def agreement(p: Floats, sign: Floats, first_p: Floats, first_sign: Floats) -> tuple[int, int]:
    """How many features are strong in two studies, and how many of those point the same way."""
    both = (sign * first_sign)[(p < STRONG) & (first_p < STRONG)]
    return int(np.count_nonzero(both)), int(np.count_nonzero(both > 0))


def check_agreement(strong: int, alike: int) -> None:
    if 3 * alike < strong and special.bdtr(alike, strong, 0.5) < 0.01:
        raise Question(
            f"Of the {strong:,} features with p < {STRONG} here and in the first table, "
            f"{strong - alike:,} point the opposite way. Look up how each table defines its "
            "effect: is this one the other way round, such as control minus treated?",
            "each",
            answers={
                "It is the other way round": {"flipped": True},
                "They are defined alike": {"flipped": False},
            },
        )
