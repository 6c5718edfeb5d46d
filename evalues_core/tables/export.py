"""Tables for download, safe to open in a spreadsheet."""

import csv

import pandas as pd

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame without its index, as UTF-8 CSV that Excel recognises.

    Text that a spreadsheet would run as a formula gets a leading apostrophe. All text is quoted,
    so that a semicolon or a tab in it cannot start a new cell. Numbers keep every digit.
    """
    safe = frame.copy(deep=False)
    for i, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biuf":
            safe.isetitem(i, frame.iloc[:, i].astype(object).map(_inert))
    header = [_inert(str(name)) for name in frame.columns]
    text = safe.to_csv(
        index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
    )
    return text.encode("utf-8-sig")


def _inert(cell: object) -> object:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))
    )
    return f"'{cell}" if risky else cell
