"""The numbers in the chosen column: bounds such as '< 1e-30', and cells that cannot be used."""

import numpy as np

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Mask
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.interpreting.kinds import KINDS, LOGARITHMS
from evalues_core.tables.reading.columns import parse_column
from evalues_core.tables.table import Table

SLACK = 1e-6  # How far a program's arithmetic may put a p-value above 1.
_NEARLY_ZERO = 1e-12
_SAMPLE = 5000


def present_values(table: Table, name: str) -> Floats:
    """The numbers that can be read in a column."""
    values = parse_column(table.frame[name]).values
    return values[~np.isnan(values)]


def some_values(table: Table, name: str) -> Floats:
    """The numbers in a few thousand rows from all over a column."""
    values = parse_column(table.frame[name].iloc[:: len(table.frame) // _SAMPLE + 1]).values
    return values[~np.isnan(values)]


def all_fractions(table: Table, name: str) -> bool:
    """Whether a column lies between 0 and 1, and is more than a flag that is one or the other."""
    values = some_values(table, name)
    inside = (values >= -SLACK) & (values <= 1 + SLACK)
    return bool(inside.all() and ((values > 0) & (values < 1)).any())


def possible_kinds(values: Floats) -> list[str]:
    """The kinds whose range holds all the values."""
    return [
        name
        for name, kind in KINDS.items()
        if not ((values < kind.low - SLACK) | (values > kind.high + SLACK)).any()
    ]


def read_values(table: Table, choices: Choices, used: Mask) -> tuple[Floats, Mask, list[str]]:
    """The chosen column, checked in the rows that are used, and which cells only bound a value."""
    kind = KINDS[str(choices.kind)]
    cells = parse_column(table.frame[choices.column])
    bounded = (cells.below | cells.above | cells.not_significant) & used
    is_statistic = choices.kind in ("z", "t")
    unread = cells.unread | bounded if is_statistic else cells.unread & ~cells.not_significant
    if (unread := unread & used).any():
        weakest = "1" if choices.kind == "p" else "-Inf" if choices.kind == "loge" else "0"
        raise Question(
            f"{_first(table, choices, unread)}, which is not a plain number. Write it as one, "
            f"with no thousands separator, or as {weakest} if it is not known; or choose another "
            "column.",
            "column",
            [name for name in table.numeric_columns if all_fractions(table, name)],
        )
    values = _within_range(table, choices, cells.values, used)
    if not bounded.any():
        return values, bounded, []
    # Take the weakest evidence that the cell allows.
    rising = choices.kind in ("p", "log10p", "lnp")
    weak, end = (cells.above, kind.high) if rising else (cells.below, kind.low)
    example = quoted(table.frame[choices.column].iloc[bounded.argmax()])
    note = (
        f"Took the weakest value allowed by {counted(int(bounded.sum()), 'cell')} like {example}."
    )
    return np.where(weak | cells.not_significant, end, values), bounded, [note]


def _within_range(table: Table, choices: Choices, values: Floats, used: Mask) -> Floats:
    kind = KINDS[str(choices.kind)]
    if not (((values < kind.low) | (values > kind.high)) & used).any():
        return values
    lowest = kind.low - (SLACK if choices.kind in LOGARITHMS else _NEARLY_ZERO)
    if not (outside := ((values < lowest) | (values > kind.high + SLACK)) & used).any():
        return np.clip(values, kind.low, kind.high)
    sign = "positive" if kind.high == 0 else "negative"
    allowed = "lie between 0 and 1" if choices.kind == "p" else f"not be {sign}"
    raise Question(
        f"{_first(table, choices, outside)}, but each {kind.label} must {allowed}. "
        "Correct it, or choose another kind.",
        "kind",
        [name for name in possible_kinds(values[used]) if name != choices.kind],
    )


def _first(table: Table, choices: Choices, bad: Mask) -> str:
    at, count = int(bad.argmax()), int(bad.sum())
    label = table.frame[choices.id_column].iloc[at] if choices.id_column else None
    row = table.row_name(at) + (f" ({quoted(label)})" if isinstance(label, str) else "")
    others = f" (the first of {count:,} such cells)" if count > 1 else ""
    value = table.frame[choices.column].iloc[at]
    return f"In {row}, column {quoted(choices.column)} holds {quoted(value)}{others}"
