"""The permutation test of every feature in a table, and an account of what was done."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalues_core.permutation.design import Design
from evalues_core.permutation.measurements import MIN_GROUP, measurements
from evalues_core.permutation.relabelling import Relabellings
from evalues_core.permutation.welch import welch_test
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints, Mask

# Features × samples × relabellings.
MAX_WORK = 500_000_000_000
# Drawing the relabellings costs about as much as testing this many features.
_DRAWING_COST = 100


@dataclass(frozen=True)
class PermutationResult:
    """`frame` has the columns id, difference (first group less second), t, p and e.

    `relabellings` and `enumerated` describe the test of a feature with no missing value.
    """

    frame: pd.DataFrame
    relabellings: int
    enumerated: bool
    notes: tuple[str, ...]
    rows: Ints  # Each feature's position in the table.


@dataclass(frozen=True)
class _Cohort:
    """Features that have equally many values in each group, and so can share relabellings."""

    rows: Ints
    relabellings: Relabellings
    second_is_smaller: bool


def permutation_test(frame: pd.DataFrame, design: Design) -> PermutationResult:
    """Test each row for a difference between two groups of columns, with T = |Welch t|^power.

    e is T over the mean of T across the observed labelling and the relabellings, and p is the
    share of those with T at least as large (Vovk and Wang, arXiv:1912.13292). Both are valid
    for a feature whose values are exchangeable between the groups. Features may be dependent.
    """
    kept, ids, values = measurements(frame, design)
    present = np.add.reduceat(~np.isnan(values), [0, len(design.first)], axis=1, dtype=np.int64)
    sparse = present.min(axis=1) < MIN_GROUP
    if sparse.all():
        raise ValueError(
            f"No feature has {MIN_GROUP} values in each group. Choose columns that hold numbers."
        )
    constant = ~sparse & (np.fmin.reduce(values, axis=1) == np.fmax.reduce(values, axis=1))
    cohorts = list(_cohorts(present, ~sparse & ~constant, design))
    _check_work(cohorts)

    results = np.tile([np.nan, np.nan, 1.0, 1.0], (len(values), 1))
    results[constant, :2] = 0.0
    _test_cohorts(values, cohorts, design.power, results)
    table = pd.DataFrame(results, columns=["difference", "t", "p", "e"])
    table.insert(0, "id", ids)

    complete = _relabellings(len(design.first), len(design.second), design)
    incomplete = ~sparse & ~constant & (present.sum(axis=1) < values.shape[1])
    notes = (
        *_dropped_note(len(frame) - len(table), design),
        *_feature_notes(table, constant=constant, sparse=sparse, incomplete=incomplete),
        *_resolution_note(complete),
    )
    used = complete.others + 1 if complete.enumerated else complete.others
    return PermutationResult(table, used, complete.enumerated, notes, np.flatnonzero(kept))


def _relabellings(first: int, second: int, design: Design) -> Relabellings:
    return Relabellings(min(first, second), first + second, design.relabellings, design.seed)


def _cohorts(present: Ints, testable: Mask, design: Design) -> Iterator[_Cohort]:
    rows = np.flatnonzero(testable)
    for (first, second), members in pd.Series(rows).groupby(list(present[rows].T)):
        relabellings = _relabellings(int(first), int(second), design)
        yield _Cohort(members.to_numpy(), relabellings, second < first)


def _check_work(cohorts: list[_Cohort]) -> None:
    work = sum(
        max(len(c.rows), _DRAWING_COST) * c.relabellings.samples * c.relabellings.others
        for c in cohorts
    )
    if work > MAX_WORK:
        raise ValueError(
            f"This is too much work: features × samples × relabellings comes to {work:,}, and "
            f"the limit is {MAX_WORK:,}. Use fewer relabellings or fewer features."
        )


def _test_cohorts(values: Floats, cohorts: list[_Cohort], power: int, results: Floats) -> None:
    """Fill in the cohorts' rows of `results`."""
    done, total = 0, sum(len(c.rows) * c.relabellings.others for c in cohorts)

    def advance(count: int) -> None:
        nonlocal done
        before, done = done, done + count
        # Once per cent is enough, and a watcher may be slow.
        if 100 * done // total > 100 * before // total:
            progress.report(done / total)

    for cohort in cohorts:
        # Reversing the columns puts the second group in the lead, and changes the signs.
        direction = -1 if cohort.second_is_smaller else 1
        rows = values[cohort.rows, ::direction]
        packed = rows[~np.isnan(rows)].reshape(len(rows), -1)
        results[cohort.rows] = welch_test(packed, cohort.relabellings, power, advance)
        results[cohort.rows, :2] *= direction


def _features(count: int) -> str:
    return "1 feature" if count == 1 else f"{count:,} features"


def _dropped_note(count: int, design: Design) -> Iterator[str]:
    if count:
        yield (
            f"Left out {_features(count)} with an entry above {design.drop_above:g}. "
            "The bounds are about the rest."
        )


def _feature_notes(
    table: pd.DataFrame, *, constant: Mask, sparse: Mask, incomplete: Mask
) -> Iterator[str]:
    treatments = (
        (constant, "Kept {} with the same value in every sample, as no evidence: p = 1, e = 1."),
        (
            sparse,
            f"Kept {{}} with fewer than {MIN_GROUP} values in a group and the rest missing, "
            "as no evidence: p = 1, e = 1.",
        ),
        (
            incomplete,
            "Tested {} with missing values by relabelling only the samples that have a value. "
            "Nothing was filled in.",
        ),
        (
            np.isinf(table["t"]),
            "Found {} with no variation within either group. There t is infinite, and p and e "
            "come from the share of relabellings whose t is infinite too.",
        ),
    )
    for affected, sentence in treatments:
        if affected.any():
            yield sentence.format(_features(int(affected.sum())))


def _resolution_note(relabellings: Relabellings) -> Iterator[str]:
    """Explain in advance why a very small study finds nothing."""
    most = relabellings.others + 1
    if relabellings.enumerated and 2 * relabellings.size == relabellings.samples:
        most //= 2  # Swapping equal groups leaves T as it was.
    if most < 20:
        remedy = "samples" if relabellings.enumerated else "relabellings"
        yield (
            f"No p-value can be below 1/{most} and no e-value above {most}, so no single feature "
            f"can reach the 5% level. That takes more {remedy}."
        )
