"""Rows that are not tests of interest: covariates, intercepts and placeholders."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from evalues_core.support.phrases import counted, listed, quoted
from evalues_core.support.types import Floats, Ints, Mask
from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.interpreting.zeros import are_unexplained
from evalues_core.tables.table import Table

_VARIANT_TEST = re.compile(
    r"(ADD|DOM|REC|HET|HOM)(DEV)?($|[_x]|-(?!INT_)|-INT_(SNP|\d+DF))"
    r"|(GENO|USER|FULL)(_\d+DF)?$|TREND$|ALLELIC$|GENE_P"
)
_UNTESTED = ["NOTEST", "LOWDATA", "HIDATA", "FAIL"]
# R's rbind numbers repeated row names, and lapply puts a model's name before them.
_INTERCEPT = r"(?i).*\(intercept\)[\d.]*|intercept|intrcpt|const|\(?constant\)?|_cons"
_GLANCE = 2000


def covariate_rows(table: Table) -> tuple[Mask, list[str]]:
    """PLINK's and REGENIE's rows about a covariate rather than the variant, with a note."""
    frame = table.frame
    test = names.find(frame, "test")
    if test and test not in table.numeric_columns and not _is_constant(frame[test]):
        tests = list(frame[test].dropna().unique())
        covariates = [name for name in tests if not _VARIANT_TEST.match(name)]
        if 0 < len(covariates) < len(tests):
            rows = frame[test].isin(covariates).to_numpy()
            what = counted(int(rows.sum()), "row")
            return rows, [f"Left out {what} about covariates, not variants: {listed(covariates)}."]
    return np.zeros(len(frame), dtype=bool), []


def _is_constant(column: pd.Series) -> bool:
    return bool((column == column.iloc[0]).all())


def untested_rows(table: Table) -> tuple[Mask, list[str]]:
    """Cuffdiff's rows whose p-value is a placeholder, with a note."""
    status = names.find(table.frame, "status")
    if not (status and names.find(table.frame, "teststat", "testid")):
        return np.zeros(len(table.frame), dtype=bool), []
    rows = table.frame[status].isin(_UNTESTED).to_numpy()
    note = f"Counted as missing {counted(int(rows.sum()), 'row')} whose status shows no test."
    return rows, [note] if rows.any() else []


def intercept_rows(table: Table, texts: list[str]) -> tuple[Mask, list[str]]:
    """The rows that test a model's intercept, unless no other row is there, with a note."""
    for name in texts:
        cells = table.frame[name]
        # Intercepts come once in each model, or sort to one end.
        ends = (cells.iloc[:_GLANCE], cells.iloc[-_GLANCE:])
        if any(e.str.fullmatch(_INTERCEPT).any() for e in ends):
            rows = cells.str.fullmatch(_INTERCEPT).to_numpy(bool)
            if rows.any() and not rows.all():
                what = counted(int(rows.sum()), "row")
                return rows, [f"Left out {what} for an intercept in {quoted(name)}."]
    return np.zeros(len(table.frame), dtype=bool), []


def _suspects(table: Table, rows: Ints, p: Floats, sizes: list[str]) -> Iterator[tuple[Ints, str]]:
    if not 0 < len(zeros := np.flatnonzero(p == 0)) < len(p):
        return
    for name in sizes:
        size = np.nan_to_num(table.frame[name].to_numpy(np.float64)[rows])
        if len(empty := zeros[size[zeros] == 0]) and size.any():
            yield empty, f"and no effect in {quoted(name)}"
    if are_unexplained(p):
        yield zeros, "that neither rounding nor underflow explains"


def placeholder_rows(
    table: Table, rows: Ints, p: Floats, sizes: list[str], choices: Choices
) -> tuple[Ints, list[str]]:
    """The places in `p` of zeros that were written where no test was made."""
    for empty, sign in _suspects(table, rows, p, sizes) if choices.placeholders != "keep" else ():
        what = f"{counted(len(empty), 'row')} with p = 0 {sign}"
        if choices.placeholders == "drop":
            return empty, [f"Counted as missing {what}."]
        raise Question(
            f"The table has {what}, first in {table.row_name(rows[empty[0]])}. Some programs write "
            "that where they could not test. Were those rows tested?",
            "placeholders",
            ["drop", "keep"],
            {
                "They were not tested": {"placeholders": "drop"},
                "They are real results": {"placeholders": "keep"},
            },
        )
    return rows[:0], []
