"""What a matrix's numbers are, and how they are made fit to test. No step sees the labels."""

from dataclasses import dataclass

import numpy as np

from evalues_core.samples.depths import log_depths
from evalues_core.samples.plan import ValuesName
from evalues_core.support import progress
from evalues_core.support.phrases import listed
from evalues_core.support.types import Floats, Ints, Mask

MIN_READS = 10
# Smaller whole numbers are more likely scores or genotypes than reads.
_LARGEST_SCALE = 12  # Of ratings that start at 0.
_LARGEST_SCORE = 30
# No logarithm of a measurement is this large.
_LARGEST_LOG = 100
_FEW_FEATURES = 200
_LOOKED_AT = 500_000


@dataclass(frozen=True)
class Prepared:
    values: Floats  # By sample and kept feature.
    kept: Ints  # Positions among the features that were given.
    account: str
    # Of counts and their like, whose noise follows their size: log₂ of each sample's scale factor.
    depths: Floats | None = None
    warnings: tuple[str, ...] = ()


def recognise(values: Floats) -> ValuesName:
    """Counts, intensities that want a logarithm, or anything else."""
    part = values[:, :: 1 + values.size // _LOOKED_AT]
    positive = part[part > 0]
    if not len(positive) or np.nanmin(values) < 0:
        return "as-is"
    largest, whole = np.nanmax(values), np.mean(positive == positive.round())
    # Salmon and RSEM share some reads among genes, but many of their counts stay whole.
    is_estimated = whole > 0.2 and np.mean(part == 0) > 0.01 and largest > 10 * _LARGEST_LOG
    # Mass spectrometers give whole numbers too, but no small ones.
    is_score = largest <= (_LARGEST_SCALE if (part == 0).any() else _LARGEST_SCORE)
    if (whole == 1 or is_estimated) and not is_score and positive.min() < _LARGEST_LOG:
        return "counts"
    is_skewed = positive.mean() > 1.5 * np.median(positive)
    return "log" if largest > _LARGEST_LOG and is_skewed else "as-is"


def prepare(values: Floats, kind: ValuesName, names: list[str], fewest: int) -> Prepared:
    """`values` are by sample and feature. Filters ask a feature to show in `fewest` samples."""
    if kind == "counts":
        return _counts(values, names, fewest)
    if kind == "log":
        return _logged(values, fewest)
    account = "The values were tested as they are, with no normalisation."
    return Prepared(values, np.arange(values.shape[1]), account)


def _filtered(shows: Mask, fewest: int, rule: str) -> tuple[Ints, str]:
    kept = np.flatnonzero(shows.sum(axis=0) >= fewest)
    rule = f"{rule} in at least {fewest} of the samples"
    if not len(kept):
        raise ValueError(f"No feature has {rule}. Check what the values are.")
    return kept, f"Kept the {len(kept):,} of {shows.shape[1]:,} features with {rule}, of any group."


def _logged(values: Floats, fewest: int) -> Prepared:
    ending = "with no normalisation."
    if not (values == 0).any():
        account = f"The values were taken to log₂, {ending}"
        return Prepared(np.log2(values), np.arange(values.shape[1]), account)
    kept, account = _filtered(values > 0, fewest, "a value above 0")
    values = values[:, kept]
    if values[values > 0].min() < _LARGEST_LOG:
        account += f" Took log₂(value + 1), {ending}"
        return Prepared(np.log2(values + 1), kept, account, np.zeros(len(values)))
    account += f" As 0 is far below all other values, it counts as missing. Took log₂, {ending}"
    return Prepared(np.log2(np.where(values > 0, values, np.nan)), kept, account)


def _counts(counts: Floats, names: list[str], fewest: int) -> Prepared:
    totals = np.nansum(counts, axis=1)
    if empty := [name for name, total in zip(names, totals, strict=True) if not total]:
        raise ValueError(f"There are no counts in {listed(empty)}. Leave such samples out.")
    # In large groups, a feature need not show in every member, as in edgeR's filter.
    fewest = min(fewest, round(10 + 0.7 * (fewest - 10)))
    progress.report(0.0)
    shows = counts >= MIN_READS * (totals / np.median(totals))[:, None]
    kept, account = _filtered(shows, fewest, f"{MIN_READS} or more reads, at the typical depth,")
    counts = counts[:, kept]
    progress.report(0.0)
    depths, shared = log_depths(counts, totals)
    # Adding the half after scaling gives a count of 0 the same value at every depth.
    logs = np.log2(counts / 2 ** depths[:, None] + 0.5)
    progress.report(0.0)
    scale = "so that the typical feature stays level" if shared else "by their totals"
    account = (
        f"The values were read as counts. {account} Scaled the samples {scale}, which assumes "
        "that most features do not change, and took log₂."
    )
    doubt = (
        "Few features have reads in every sample, so a few large changes can upset the samples' "
        "scale and make all other features seem to change. If the values are not counts of reads, "
        "test them as they are."
    )
    return Prepared(logs, kept, account, depths, (doubt,) if shared < _FEW_FEATURES else ())
