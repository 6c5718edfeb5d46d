"""What a sample sheet's columns look like: groups, a trait, pairs or batches."""

import re

import numpy as np
import pandas as pd

from evalues_core.support.types import Floats
from evalues_core.tables import names, parse_column

# "None" and "-" are not here, because untreated samples are often called so.
_BLANK = ("na", "n/a", "#n/a", "nan", "<na>", "null")
_GROUP = re.compile(r"(sample)?(group|condition|treatment|class)s?")
_SUBJECT = "patient|subject|donor|individual|participant|person|animal|mouse|rat(?![a-hj-z])"
_BLOCK = re.compile(
    rf"\b(pair(s|ed|ing)?|block|batch|{_SUBJECT}"
    r"|litter|cage|family|twin|plate|chip|slide|lane|run|flow ?cell|site|cent(er|re)"
    r"|cohort|experiment|(?:scan|seq\w*|prep\w*|extraction) ?date|^date$"
    r"|cell ?line)(id|no|number|\d+)?\b"
)
_CONTROL = re.compile(
    r"\b(control|ctrl|ctl|con|untreated|untrt|placebo|vehicle|veh|dmso|mock|sham|wt|wild ?type"
    r"|normal|healthy|baseline|before|pre|neg(ative)?|none|no|false|ref(erence)?)s?\b"
)
_MOSTLY = 0.7
_UNEVEN = 0.3  # The share of one group that would have to move to look like another.


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as trimmed text, and empty where it is missing."""
    columns = {}
    for name, column in frame.items():
        text = column.astype("str").fillna("").str.strip()
        text = text.str.removesuffix(".0") if column.dtype.kind == "f" else text
        columns[name] = text.mask(text.str.lower().isin(_BLANK), "")
    return pd.DataFrame(columns, index=frame.index)


def levels(column: pd.Series) -> list[str]:
    """The values that are not blank, with the baseline last: a control, or the least number."""
    found = sorted(set(column) - {""})
    if (numbers := as_numbers(pd.Series(found, dtype="str"))) is not None:
        return [found[i] for i in np.argsort(-numbers, kind="stable")]
    return sorted(found, key=lambda level: bool(_CONTROL.search(names.words(level))))


def as_numbers(column: pd.Series) -> Floats | None:
    """The column's numbers, NaN where it is blank; or None if it holds anything else."""
    cells = parse_column(column)
    is_plain = np.isfinite(cells.values) & ~cells.below & ~cells.above
    return cells.values if (is_plain | (column == "").to_numpy()).all() else None


def is_unnamed(name: str) -> bool:
    """Whether a heading is the blank or automatic one that row names get."""
    return names.key(name) in ("column1", "unnamed0", "")


def has_repeats(column: pd.Series) -> bool:
    """Whether the column sorts the samples into several lots, not all of one."""
    filled = column[column != ""]
    return 1 < filled.nunique() < len(filled)


def possible_groups(sheet: pd.DataFrame) -> list[str]:
    """The columns that could be tested."""
    return [
        name
        for name, column in sheet.items()
        if has_repeats(column)
        or (len(levels(column)) > 2 and as_numbers(column) is not None and not is_unnamed(name))
    ]


def likely_group(sheet: pd.DataFrame) -> str | None:
    """The one column that is named like groups, or the only one that could be them."""
    named = [name for name in sheet if _GROUP.fullmatch(names.key(name)) and levels(sheet[name])]
    if "group" in named:
        return "group"
    found = named or [name for name in possible_groups(sheet) if not is_named_block(name)]
    return found[0] if len(found) == 1 else None


def is_named_block(name: str) -> bool:
    return _BLOCK.search(names.words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))) is not None


def is_named_subject(name: str) -> bool:
    return re.search(rf"\b({_SUBJECT})", names.words(name)) is not None


def likely_blocks(sheet: pd.DataFrame, groups: pd.Series | None) -> list[str]:
    """The columns that are named like pairs or batches, match samples across groups, or are
    spread unevenly over them, as the animals of repeated samples are."""
    return [
        name
        for name, column in sheet.items()
        if has_repeats(column)
        and (is_named_block(name) or (groups is not None and _is_tied_to(column, groups)))
    ]


def _is_tied_to(column: pd.Series, groups: pd.Series) -> bool:
    return _matches(column, groups) or _is_uneven(column[column != ""], groups[column != ""])


def _is_uneven(column: pd.Series, groups: pd.Series) -> bool:
    """Whether most samples share a value, and the groups hold very different shares of the values.

    A column that only renames the groups is no block.
    """
    counts = pd.crosstab(column, groups)
    is_alias = (counts > 0).sum(axis=0).max() == 1
    if is_alias or column.duplicated(keep=False).mean() < _MOSTLY:
        return False
    shares = (counts / counts.sum()).to_numpy()
    return bool(np.abs(shares[:, :, None] - shares[:, None]).sum(axis=0).max() / 2 > _UNEVEN)


def _matches(column: pd.Series, groups: pd.Series) -> bool:
    """Whether most samples share their value with one sample of each of some other groups."""
    lots = groups[column != ""].groupby(column).agg(["size", "nunique"])
    matched = lots["size"][(lots["size"] > 1) & (lots["size"] == lots["nunique"])]
    return matched.sum() >= _MOSTLY * len(column)
