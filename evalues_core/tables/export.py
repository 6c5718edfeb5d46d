"""Tables for download, safe to open in a spreadsheet."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from evalues_core.support import progress

_FORMULA = r"^([\s\pZ]*[=+\-@＝＋－＠]|[\t\r\n])"
_BLOCK = 50_000


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame without its index, as UTF-8 CSV that Excel recognises.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. All text is quoted,
    so that a semicolon or a tab in it cannot start a new cell. Numbers keep every digit.
    """
    header = _inert(pd.Series(frame.columns)).to_pylist()
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)
    for start in progress.each(range(0, max(len(frame), 1), _BLOCK)):
        part = frame.iloc[start : start + _BLOCK]
        columns = [pa.array(c) if c.dtype.kind in "biuf" else _inert(c) for _, c in part.items()]
        options = csv.WriteOptions(include_header=start == 0)
        csv.write_csv(pa.Table.from_arrays(columns, header), buffer, options)
    return buffer.getvalue()


def _inert(column: pd.Series) -> pa.Array:
    text = pa.array(column.astype("str"))
    escaped = pc.replace_substring_regex(text, _FORMULA, r"'\1")
    return pc.if_else(pc.match_substring_regex(text, r"^-\d+(\.\d+)?$"), text, escaped)
