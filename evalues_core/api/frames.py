"""pandas objects in: a frame as a file for the one reader, and a mask as rows of the table."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from evalues_core.analysis import DataFile
from evalues_core.analysis.files import SAVED_NAME
from evalues_core.analysis.rules import unused
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Ints, Mask
from evalues_core.tables import TableHypotheses
from evalues_core.tables.reading.parquet import PANDAS_INDEX


def _array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    return pa.array(column if column.dtype.kind in "iuf" else column.astype("str"))


def as_file(given: pd.DataFrame | pd.Series) -> tuple[DataFile, dict[str, str]]:
    """As Parquet, which keeps every digit; with the choices that its shape settles."""
    frame, index, choices = given, given.index, {}
    if isinstance(given, pd.Series):
        frame = given.to_frame("value" if given.name is None else str(given.name))
        choices["column"] = frame.columns[0]
    columns = [(" ".join(str(name).split()), column) for name, column in frame.items()]
    numbered = index.dtype.kind in "iu" and index.name is None
    is_plain = numbered and (index.equals(pd.RangeIndex(len(index))) or not index.is_unique)
    if numbered and not is_plain:
        columns.insert(0, (PANDAS_INDEX, index.to_series()))  # For masks, once it is saved.
        if isinstance(given, pd.Series):
            choices["id_column"] = "Column 1"
    elif not numbered:
        for level in reversed(range(index.nlevels)):
            name = unused(str(index.names[level] or "id"), dict(columns))
            columns.insert(0, (name, index.get_level_values(level).to_series()))
        if index.nlevels == 1:
            choices["id_column"] = columns[0][0]
    arrays = [_array(column) for _, column in columns]
    table = pa.Table.from_arrays(arrays, [name for name, _ in columns])
    parquet.write_table(table, buffer := io.BytesIO(), use_dictionary=False)
    return DataFile(f"A {type(given).__name__}", buffer.getvalue(), SAVED_NAME), choices


def _labellings(rows: TableHypotheses, labels: pd.Index) -> Iterator[pd.Index]:
    """Every index that pandas might have given the table's file, as one like `labels`."""
    frame, whole = rows.table.frame, labels.dtype.kind in "iu"
    if rows.table.index_column in frame and labels.name is None:
        yield pd.Index(frame[rows.table.index_column])
        return
    if whole and labels.name is None:
        yield frame.index
    named = [labels.name] if labels.name in frame else [rows.id_column, frame.columns[0]]
    for name in named if whole or labels.name in frame else frame:
        if name is not None and (whole or frame[name].dtype.kind != "f"):
            yield pd.Index(pd.to_numeric(frame[name], errors="coerce") if whole else frame[name])


def _aligned(mask: pd.Series, indexes: list[pd.Index]) -> Mask:
    picked, labels = mask.to_numpy(bool, na_value=False), mask.index
    if any(labels.equals(index) for index in indexes):
        return picked
    fitting = [index for index in indexes if labels.isin(index).all()]
    if not fitting:
        stranger = labels[~labels.isin(indexes[0])][0] if indexes else labels[0]
        raise ValueError(f"The mask has the label {quoted(stranger)}, which no row has.")
    first, *others = (index.isin(labels[picked]) for index in fitting)
    # Numbered afresh after rows were dropped, its labels are no longer the table's.
    renumbered = len(labels) < len(first) and labels.equals(pd.RangeIndex(len(labels)))
    if (
        renumbered
        or not labels.is_unique
        or first.sum() != picked.sum()
        or any((first != o).any() for o in others)
    ):
        raise ValueError(
            "The mask's labels do not settle which rows it means. Make it from the whole table, "
            "or give the set as ids=."
        )
    return first


def positions(rows: TableHypotheses, mask: Any, index: pd.Index | None) -> Ints:
    """What a boolean mask picks. `index` is that of the frame that was analysed, if one was."""
    size = len(rows.table.frame)
    if not pd.api.types.is_bool_dtype(mask if isinstance(mask, pd.Series) else np.asarray(mask)):
        raise ValueError("Give a set as a boolean mask, or as top=, ids= or rule=.")
    if isinstance(mask, pd.Series):
        indexes = list(_labellings(rows, mask.index)) if index is None else [index]
        picked = _aligned(mask, indexes)
    elif (picked := np.asarray(mask)).shape != (size,):
        raise ValueError(f"The mask must have an entry for each of the {size:,} rows.")
    return np.flatnonzero(picked[rows.rows])
