"""Which way each effect points, and hypotheses that claim it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from evalues_core import tables
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Floats
from evalues_core.tables import names


def signs(rows: tables.TableHypotheses) -> tuple[str, Floats] | None:
    """The column that shows direction, and each value's sign: 0 where it is not known."""
    numeric = rows.table.numeric_columns
    statistics = [name for name in numeric if names.kind_of(name) in ("z", "t")]
    own = rows.value_column if rows.kind in ("z", "t") else None
    ratios = [name for name in numeric if names.key(name) in names.RATIOS]
    lone = [found[0] for found in (ratios, statistics) if len(found) == 1]
    for column in filter(None, [own, rows.effect_column, *lone]):
        effects = rows.column(column).to_numpy(np.float64)
        if column in ratios and not (effects < 0).any():
            effects = effects - 1
        # Without both signs it may be a ratio or a size, whose sign says nothing.
        if (effects < 0).any() and (effects > 0).any():
            return column, np.nan_to_num(np.sign(effects))
    return None


def signed(rows: tables.TableHypotheses) -> tables.TableHypotheses:
    """Two one-sided hypotheses for each, so that a discovery has the sign that was seen."""
    if rows.scale != "p" or (rows.choices and rows.choices.side not in (None, "two-sided")):
        raise ValueError("signed is for two-sided p-values, not e-values or one-sided tests.")
    if (found := signs(rows)) is None:
        raise ValueError(
            "signed is for a table with a column of effects that go both ways, or pooled studies."
        )
    column, seen = found
    premise = f"each p-value is a two-sided test of {quoted(column)}"
    return replace(
        rows,
        has_sign=seen != 0,
        joint_null=None,
        if_none="",
        premise=" and ".join(filter(None, [rows.premise, premise])),
        conversion=f"{rows.conversion} To certify the sign too, each direction is a hypothesis of "
        "its own, and the one that was seen gets half the p-value.",
    )
