"""The numbers in a column, with whatever a person typed around them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalues_core.support.types import Floats, Mask
from evalues_core.tables import names
from evalues_core.tables.reading import cells
from evalues_core.tables.table import Table


@dataclass(frozen=True)
class Parsed:
    """A column's numbers, and masks of the cells that are more or less than a number.

    `below` and `above` were marked < and >. `unread` cells are neither numbers nor missing; those
    that say 'ns' are also `not_significant`.
    """

    values: Floats
    unread: Mask
    below: Mask
    above: Mask
    not_significant: Mask


def parse_column(column: pd.Series) -> Parsed:
    """Read what can be read of a column of any type; missing cells become NaN."""
    marks = np.zeros((3, len(column)), dtype=bool)
    if column.dtype.kind in "iuf":
        plain = isinstance(column.dtype, np.dtype)
        values = column.to_numpy(np.float64) if plain else column.to_numpy(float, na_value=np.nan)
        return Parsed(values, marks[0], *marks)
    text = pa.chunked_array(pa.array(column.astype("str"), pa.large_string()))
    text = text.combine_chunks().fill_null("")
    dressed = pc.match_substring_regex(text, r"[^-+\d.,eE]")
    odd = pc.utf8_trim_whitespace(
        pc.replace_substring_regex(text.filter(dressed), cells.ODD_SPACE, " ")
    )
    signs = [r"^(ps? *)?=?[<≤＜].*\d", r"^(ps? *)?[>≥＞].*\d", f"^{cells.NOT_SIGNIFICANT}$"]
    for mark, sign in zip(marks, signs, strict=True):
        mark[np.asarray(dressed)] = pc.match_substring_regex(odd, sign, ignore_case=True)
    odd = pc.replace_substring_regex(odd, rf"(?i)^(?:{cells.BEFORE})([-−.,]*\d)", r"\2")
    odd = pc.replace_substring_regex(odd, rf"(?i)(\d|[⁰¹²³⁴-⁹]){cells.AFTER}$", r"\1")
    values, unread = cells.numbers(pc.replace_with_mask(text, dressed, odd))
    return Parsed(np.asarray(values), np.asarray(unread), *marks)


def value_columns(table: Table) -> list[str]:
    """The columns with numbers in them, even among other cells."""
    numeric = set(table.numeric_columns)
    return [
        name
        for name in table.frame
        if name in numeric
        or (not names.is_id(name) and any(map(_is_value, first_cells(table, name))))
    ]


def _is_value(cell: str) -> bool:
    return cells.is_number(cell) or cell in ("ns", "n.s.")


def first_cells(table: Table, name: str) -> list[str]:
    """The first distinct cells of a column of text that say something."""
    found = table.frame[name].iloc[:10_000].dropna()
    return found[~found.isin(cells.MISSING)].unique()[:200].tolist()
