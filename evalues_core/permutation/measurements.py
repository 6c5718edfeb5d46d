"""From a user's table to checked numbers: the first group's columns, then the second's."""

from collections import Counter

import numpy as np
import pandas as pd

from evalues_core.permutation.design import Design
from evalues_core.support.types import Floats, Mask
from evalues_core.tables import parse_column

# Welch's t needs a variance from each group.
MIN_GROUP = 2


def measurements(frame: pd.DataFrame, design: Design) -> tuple[Mask, pd.Index, Floats]:
    """Which features are kept, their IDs, and their values as tested. Missing values are NaN."""
    frame = frame.rename(columns=str)
    _check_design(frame, design)
    ids = _ids(frame, design)
    cells = frame[[*design.first, *design.second]]
    values = np.column_stack([_numbers(cells[name], ids) for name in cells])
    _refuse(np.isinf(values), cells, ids, "is infinite. Correct the cell or empty it.")

    kept: Mask = np.ones(len(values), dtype=bool)
    if design.drop_above is not None:
        kept &= ~(values > design.drop_above).any(axis=1)
        if not kept.any():
            raise ValueError(
                f"Every feature has an entry above {design.drop_above:g}. Raise that limit."
            )
    if not design.log2:
        return kept, ids[kept], values[kept]
    _refuse(
        (values <= 0) & kept[:, None],
        cells,
        ids,
        "has no logarithm. Turn the log transform off, or add a constant to every value.",
    )
    return kept, ids[kept], np.log2(values[kept])


def _check_design(frame: pd.DataFrame, design: Design) -> None:
    for label, group in (("first", design.first), ("second", design.second)):
        if len(group) < MIN_GROUP:
            raise ValueError(
                f"The {label} group is too small: Welch's t needs at least {MIN_GROUP} samples "
                f"in each group, and it has {len(group)}. Add samples to it."
            )
    id_columns = () if design.id_column is None else (design.id_column,)
    in_table = Counter(frame.columns)
    for name, uses in Counter(design.first + design.second + id_columns).items():
        if name in design.first and name in design.second:
            raise ValueError(f"Column {name!r} is in both groups. Take it out of one.")
        if uses > 1:
            raise ValueError(
                f"Column {name!r} is chosen twice. Use it once, as a sample or as IDs."
            )
        if not in_table[name]:
            raise ValueError(f"The table has no column {name!r}. Choose among its columns.")
        if in_table[name] > 1:
            raise ValueError(f"Several columns are named {name!r}. Give each its own name.")
    if frame.empty:
        raise ValueError("The table has no rows. Give one row for each feature.")


def _ids(frame: pd.DataFrame, design: Design) -> pd.Index:
    """The ID column, else the table's row names, else row numbers from 1."""
    if design.id_column is not None:
        return pd.Index(frame[design.id_column]).astype(str).fillna("")
    if isinstance(frame.index, pd.RangeIndex):
        return (frame.index + 1).astype(str)
    return frame.index.map(str)


def _numbers(column: pd.Series, ids: pd.Index) -> Floats:
    cells = parse_column(column)
    _refuse(
        (cells.unread | cells.below | cells.above)[:, None],
        column.to_frame(),
        ids,
        "is not a number. Correct the cell, empty it, or take the column out of the groups.",
    )
    return cells.values


def _refuse(bad: Mask, cells: pd.DataFrame, ids: pd.Index, problem: str) -> None:
    """Raise for the first bad cell, if there is one."""
    if bad.any():
        row, column = divmod(int(bad.argmax()), bad.shape[1])
        feature = "" if ids[row] == str(row + 1) else f" ({ids[row]:.60})"
        value = f"{cells.iat[row, column]!s:.60}"
        raise ValueError(
            f"Row {row + 1}{feature}, column {cells.columns[column]!r}: {value!r} {problem}"
        )
