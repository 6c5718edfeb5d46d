"""Which rows are hypotheses, and whether they are all the tests that were run."""

import re

import numpy as np
import pandas as pd

from evalues_core.support.phrases import counted, listed
from evalues_core.support.types import Floats, Mask, Scale
from evalues_core.tables import names
from evalues_core.tables.choices import Question
from evalues_core.tables.table import Table

_VARIANT_TEST = re.compile(
    r"(ADD|DOM|REC|HET|HOM)(DEV)?($|[_x]|-(?!INT_)|-INT_(SNP|\d+DF))"
    r"|(GENO|USER|FULL)(_\d+DF)?$|TREND$|ALLELIC$|GENE_P"
)
_UNTESTED = ["NOTEST", "LOWDATA", "HIDATA", "FAIL"]
_FEWEST_TO_LOOK_FILTERED = 20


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


def count_hypotheses(values: Floats, scale: Scale, total: int | None, implied: int | None) -> int:
    """K: the total if one is given, or else the count of values unless they look filtered."""
    count = len(values)
    if total is not None:
        if total < count:
            raise Question(
                f"The total of {total:,} tests is less than the {count:,} values in the table. "
                f"Give at least {count:,}.",
                "total",
            )
        return total
    signs = []
    if count >= _FEWEST_TO_LOOK_FILTERED and scale == "p" and values.max() <= 0.5:
        signs.append(f"none of its {count:,} p-values is above 0.5")
    if count >= _FEWEST_TO_LOOK_FILTERED and scale == "e" and values.min() >= 1:
        signs.append(f"none of its {count:,} e-values is below 1")
    if implied is not None:
        signs.append(f"its adjusted p-values point to about {implied:,} tests in each comparison")
    if signs:
        raise Question(
            f"The list looks filtered: {', and '.join(signs)}. Bounds from a filtered list alone "
            f"are too high. How many tests were run in all? If the list is complete, give {count}.",
            "total",
        )
    return count


def implied_total(p: Floats, adjusted: Floats, rows: int) -> int | None:
    """The number of tests behind Bonferroni or BH values, if it is clearly more than `rows`.

    This catches short lists, and Seurat's, which are cut by fold change and keep large p-values.
    """
    top = np.argpartition(p, min(len(p), 1000) - 1)[:1000]
    top = top[np.argsort(p[top])]
    p, adjusted = p[top], adjusted[top]
    usable = (p > 1e-300) & (adjusted < 1) & (np.diff(p, append=np.inf) > 0)
    ratios = adjusted[usable] / p[usable]
    # Benjamini–Yekutieli values look like BH values from this many tests.
    yekutieli = rows * (np.log(rows) + np.euler_gamma + 0.5 / rows)
    for estimates in (ratios, ratios * (np.flatnonzero(usable) + 1)):
        total = estimates.max(initial=0)
        agreed = np.count_nonzero(estimates > 0.999 * total) >= 3
        if agreed and total > 1.05 * rows and abs(total / yekutieli - 1) > 0.005:
            return round(total)
    return None
