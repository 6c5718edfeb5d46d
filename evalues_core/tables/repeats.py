"""Counting repeated IDs among millions, in a fraction of a hash table's time and memory."""

import numpy as np
import pandas as pd
import pyarrow as pa

from evalues_core.tables.reading.cells import MISSING

_STEP = 2**16
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)


def count_repeats(ids: pd.Series) -> int:
    """How many IDs equal an earlier one, blanks apart."""
    ordered = _fingerprints(ids)
    ordered.sort()
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(shared):
        return 0
    # Equal fingerprints only nominate; the text decides.
    suspects = ids[pd.Series(_fingerprints(ids), copy=False).isin(shared)]
    return int(suspects[suspects != ""].duplicated().sum())


def mostly_repeats(column: pd.Series) -> bool:
    """Whether most rows share their ID with another row. Missing IDs are not shared."""
    count = len(column)
    if count > 2**12:
        # If most are shared, this many rows hold 100 pairs or more on average, as with birthdays.
        rows = np.random.default_rng(0).choice(count, int(20 * count**0.5), replace=False)
        if _shared(taken(column, np.sort(rows))) < 80:
            return False
    return 2 * _shared(column) > count


def taken(column: pd.Series, rows: np.ndarray) -> pd.Series:
    """Sorted rows of a column. Taken in one step, they would cost a copy of all of it."""
    starts = range(0, len(column), 2**18)
    parts = np.split(rows, np.searchsorted(rows, starts[1:]))
    return pd.concat(
        column.iloc[at : at + 2**18].iloc[part - at] for at, part in zip(starts, parts, strict=True)
    )


def _shared(column: pd.Series) -> int:
    counts = column.value_counts(sort=False)
    counts = counts[counts > 1]
    return int(counts[~counts.index.isin(MISSING)].sum())


def _fingerprints(ids: pd.Series) -> np.ndarray:
    """A number for each ID, from its length and its first 64 bytes."""
    prints = np.empty(len(ids), np.uint64)
    text = pa.chunked_array(pa.array(ids, pa.large_string()))
    for start in range(0, len(ids), _STEP):
        part = pa.concat_arrays(text[start : start + _STEP].chunks)
        offsets = np.frombuffer(part.buffers()[1], np.int64)[: len(part) + 1]
        lengths = np.diff(offsets)
        data = bytes(part.buffers()[2] or b"") + bytes(72)
        words = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        mixed = lengths.astype(np.uint64)
        for at in range(0, min(lengths.max(), 64), 8):
            word = words[offsets[:-1] + at] & _FIRST_BYTES[np.clip(lengths - at, 0, 8)]
            # Words past an ID's end are zero and add nothing, whatever its neighbours' lengths.
            word *= _MIX + np.uint64(2 * at)
            mixed += word ^ (word >> np.uint64(29))
        prints[start : start + _STEP] = mixed
    return prints
