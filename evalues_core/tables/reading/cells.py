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
NOT_SIGNIFICANT = r"\(?(n\.? ?s\.?|no[nt][ -]?sig(\.|nificant)?)\)?"
_NO_TEXT = pa.scalar(None, pa.string())
_NUMBER = r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+\-−]?\d+)?|inf|infinity)"
# What papers put around a number, as in 'p < .001**'.
BEFORE = r"(ps? *[=<>≤≥＜＞]|[<>≤≥＜＞])[=<]? *"
AFTER = rf" *(\(?[*∗†‡]+\)?|[ᵃᵇᶜᵈ]|{NOT_SIGNIFICANT})"
_DRESSED_NUMBER = re.compile(rf"({BEFORE})?{_NUMBER}(%|{AFTER})?", re.IGNORECASE | re.ASCII)
ODD_SPACE = "[\xa0\u2000-\u200d\u202f\u2060\ufeff]"
_RAISED = dict(zip("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", strict=True))
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_EXPONENT = r"(?i)([\d.]) *(?:[×x*·] *10 *\^?\(?(-) *(\d+)\)?|[de] *([-+]) *(\d+))$"
_PROBE = 32


def is_number(cell: str) -> bool:
    """Whether a cell reads as a number, or as a bound such as '< 1e-30'."""
    if len(cell) >= 400:
        return False
    plain = cell if cell.isascii() else re.sub(ODD_SPACE, "", cell)
    if "10" in plain and not plain.replace(".", "").isdigit():
        plain = re.sub(r" *[×xX*·] *10\^?\(?[-−–⁻][\d⁰¹²³⁴-⁹]+\)?", "", plain)
    return _DRESSED_NUMBER.fullmatch(plain) is not None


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
        odd = pc.invert(_is_plain(plain)).fill_null(False)
        mended = _untypeset(plain.filter(odd))
        mended = pc.if_else(_is_plain(mended), mended, _NO_TEXT)
        values = pc.replace_with_mask(plain, odd, mended).cast(pa.float64())
    unread = pc.and_(text.is_valid(), values.is_null())
    if commas.true_count:
        unread = pc.or_(unread, _doubtful(text, commas))
    return values, unread


def _is_plain(text: pa.Array) -> pa.Array:
    return pc.match_substring_regex(text, f"^{_NUMBER.replace('−', '')}$", ignore_case=True)


def _untypeset(text: pa.Array) -> pa.Array:
    """Numbers as a journal prints them, such as 5 × 10⁻², in the form that a program would."""
    if pc.string_is_ascii(text).false_count:
        text = pc.replace_substring_regex(text, ODD_SPACE, "")
        text = pc.replace_substring_regex(text, "[−–‐‑]", "-")
        text = pc.replace_substring_regex(text, r"(\d)([⁰¹²³⁴-⁹])", r"\1?\2")  # 10² is not 102.
        for raised, plain in _RAISED.items():
            text = pc.replace_substring(text, raised, plain)
    return pc.replace_substring_regex(text, _EXPONENT, r"\1e\2\3\4\5")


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
