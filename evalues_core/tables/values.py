"""The numbers in the chosen column: bounds such as '< 1e-30', and cells that cannot be used."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Mask
from evalues_core.tables.cells import numbers
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.kinds import KINDS
from evalues_core.tables.table import Table

_MOST_ROUNDED = 6


@dataclass(frozen=True)
class Parsed:
    """A column's numbers, and masks of unreadable cells and of those marked < and >."""

    values: Floats
    unread: Mask
    below: Mask
    above: Mask


def parse_column(column: pd.Series) -> Parsed:
    """Read what can be read of a column; missing cells become NaN."""
    if column.dtype.kind in "iuf":
        none = np.zeros(len(column), dtype=bool)
        return Parsed(column.to_numpy(np.float64), none, none, none)
    text = pa.chunked_array(pa.array(column)).combine_chunks().fill_null("")
    values, unread = numbers(pc.replace_substring_regex(text, r"^[<>≤≥]=?\s*([-\d.,])", r"\1"))
    below, above = (pc.match_substring_regex(text, rf"^[{s}].*\d") for s in ("<≤", ">≥"))
    return Parsed(*(np.asarray(array) for array in (values, unread, below, above)))


def read_values(table: Table, choices: Choices, used: Mask) -> tuple[Floats, list[str]]:
    """The chosen column, checked in the rows that are used, with notes on bounded cells."""
    kind = KINDS[str(choices.kind)]
    cells = parse_column(table.frame[choices.column])
    values, bounded = cells.values, (cells.below | cells.above) & used
    unread = cells.unread | bounded if choices.kind in ("z", "t") else cells.unread
    if (unread := unread & used).any():
        raise Question(
            f"{_first(table, choices, unread)}, which is not a plain number. Write it as one, "
            "with no thousands separator, or as NA if it is missing; or choose another column.",
            "column",
            table.numeric_columns,
        )
    if (outside := ((values < kind.low) | (values > kind.high)) & used).any():
        allowed = "lie between 0 and 1" if choices.kind == "p" else "not be negative"
        raise Question(
            f"{_first(table, choices, outside)}, but each {kind.label} must {allowed}. "
            "Correct it, or choose another kind.",
            "kind",
            [name for name in KINDS if name != choices.kind],
        )
    if not bounded.any():
        return values, []
    # Take the weakest evidence that the cell allows.
    weak, weakest = (cells.above, kind.high) if choices.kind == "p" else (cells.below, kind.low)
    example = quoted(table.frame[choices.column].iloc[bounded.argmax()])
    note = (
        f"Took the weakest value allowed by {counted(int(bounded.sum()), 'cell')} like {example}."
    )
    return np.where(weak, weakest, values), [note]


def without_rounded_zeros(p: Floats) -> tuple[Floats, list[str]]:
    """Among p-values printed to a few decimals, 0.000 means "below 0.0005", not certainty."""
    zeros = p == 0
    if zeros.any():
        exact = (d for d in range(_MOST_ROUNDED + 1) if np.allclose(p.round(d), p, 1e-12, 0))
        decimals = next(exact, 0)
        # A few values typed by hand, such as 0 and 0.05, are no sign of rounding.
        if decimals > 2 or (decimals == 2 and len(p) >= 20):
            bound, rows = float(f"5e-{decimals + 1}"), counted(int(zeros.sum()), "row")
            note = (
                f"The p-values have {decimals} decimals, so 0 in {rows} is read as {bound:g}, "
                "the most that rounds to it."
            )
            return np.where(zeros, bound, p), [note]
    return p, []


def _first(table: Table, choices: Choices, bad: Mask) -> str:
    at, count = int(bad.argmax()), int(bad.sum())
    label = table.frame[choices.id_column].iloc[at] if choices.id_column else None
    row = table.row_name(at) + (f" ({quoted(label)})" if isinstance(label, str) else "")
    others = f" (the first of {count:,} such cells)" if count > 1 else ""
    value = table.frame[choices.column].iloc[at]
    return f"In {row}, column {quoted(choices.column)} holds {quoted(value)}{others}"
