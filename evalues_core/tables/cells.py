"""Which cells are numbers or missing, and their exact values."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MISSING_WORDS = ["NA", "N/A", "NaN", "-NaN", "+NaN", "Null", "None", "<NA>", "#N/A", "#NA"]
MISSING = frozenset(
    ["", ".", "-", "--", "–", "—", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"]
    + [form for word in _MISSING_WORDS for form in (word, word.lower(), word.upper())]
)
MISSING_CELLS = pa.array(sorted(MISSING))
_NO_TEXT = pa.scalar(None, pa.string())
_NUMBER = r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+\-−]?\d+)?|inf|infinity)"
_NUMBER_OR_BOUND = re.compile(rf"([<>≤≥]=? *)?{_NUMBER}%?", re.IGNORECASE | re.ASCII)
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_TIMES_TEN = r"\s*[×xX*]\s*10\^?\(?(-\d+)\)?$"
_PROBE = 32


def is_number(cell: str) -> bool:
    """Whether a cell reads as a number, or as a bound such as '< 1e-30'."""
    return len(cell) < 400 and _NUMBER_OR_BOUND.fullmatch(cell) is not None


def typed(cells: pa.Array) -> pa.Array:
    """A column of text as integers or floats if all of it is numbers, otherwise as it is."""
    probe = [cell.strip() for cell in cells[:_PROBE].to_pylist() if cell]
    if not all(cell in MISSING or is_number(cell) for cell in probe):
        return cells
    whole = all(cell in MISSING or cell.lstrip("-").isdigit() for cell in probe)
    if whole and _has_codes(cells):
        return cells
    present = _present(cells) if not whole or _may_be_missing(cells) else cells
    for target in [pa.int64(), pa.float64()] if whole else [pa.float64()]:
        # A failing cast is slow, so the first cells are tried before the rest.
        if _casts(present[:_PROBE], target) is not None and (cast := _casts(present, target)):
            return cast
    values, unread = numbers(cells)
    return cells if unread.true_count else values


def numbers(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Each cell as a float, and a mask of those that are neither a number nor missing."""
    text = _present(pc.utf8_trim_whitespace(cells))
    commas = pc.match_substring(text, ",")
    plain = pc.replace_substring(text, ",", ".") if commas.true_count else text
    values = _casts(plain[:_PROBE], pa.float64()) and _casts(plain, pa.float64())
    if values is None:
        plain = pc.replace_substring_regex(plain, "[−–]", "-")
        plain = pc.replace_substring_regex(plain, _TIMES_TEN, r"e\1")
        readable = pc.match_substring_regex(plain, f"^{_NUMBER}$", ignore_case=True)
        values = pc.if_else(readable, plain, _NO_TEXT).cast(pa.float64())
    unread = pc.and_(text.is_valid(), values.is_null())
    if commas.true_count:
        unread = pc.or_(unread, _doubtful(text, commas))
    return values, unread


def _doubtful(text: pa.Array, commas: pa.Array) -> pa.Array:
    """Mark cells like 1,234, unless the column shows that its commas are decimal."""
    grouped = pc.match_substring_regex(text, _THOUSANDS).fill_null(False)
    decimal = pc.and_not(commas, grouped).true_count and not (
        pc.match_substring(text, ".").true_count
    )
    return pc.and_(grouped, not decimal)


def _has_codes(cells: pa.Array) -> bool:
    """Whether whole numbers must stay text: 007, or more digits than a float holds."""
    lengths = np.asarray(pc.binary_length(cells))
    padded = pc.and_(pc.starts_with(cells, "0"), lengths > 1)
    suspects = cells.filter(pc.or_(padded, lengths > 15))
    if not len(suspects):
        return False
    return pc.match_substring_regex(suspects, r"^(\d+|0[xX].*)$").true_count > 0


def _may_be_missing(cells: pa.Array) -> bool:
    return pc.ascii_is_decimal(cells).false_count > 0


def _present(cells: pa.Array) -> pa.Array:
    missing = pc.is_in(cells, MISSING_CELLS)
    return pc.if_else(missing, _NO_TEXT, cells) if missing.true_count else cells


def _casts(cells: pa.Array, target: pa.DataType) -> pa.Array | None:
    try:
        return cells.cast(target)
    except pa.ArrowInvalid:
        return None
