"""How many tests an adjusted column was computed from, allowing for rounding."""

import math
import re
from dataclasses import dataclass

import numpy as np

from evalues_core.support.types import MAX_HYPOTHESES, Floats, Mask
from evalues_core.tables import names

SMALLEST = 5000  # The strongest results show the total as well as all of them do.
_RELATIVE_ERROR = 1e-6  # Single precision.
_UNDERFLOW = 1e-290
_BY_RANK = re.compile(r"fdr|\bbh\b|benjamini|qval|\bq\b")
_OTHER_SCALE = re.compile(r"lfdr|lfsr|local|locfdr")


@dataclass(frozen=True)
class Implied:
    """A column's verdict: at least `least` tests and, if a procedure fits, `exactly` that many.

    `recomputes` says that the listed rows alone give the column.
    """

    least: int = 0
    exactly: int | None = None
    recomputes: bool = False
    by_rank: bool = False


@dataclass(frozen=True)
class Rounded:
    """Numbers as the ranges that they may stand for."""

    low: Floats
    high: Floats

    def __getitem__(self, rows: np.ndarray) -> "Rounded":
        return Rounded(self.low[rows], self.high[rows])


def rounding(values: Floats) -> Floats:
    """Half a unit in each value's last digit. A lone digit is the column's last decimal or not."""
    size = np.where(np.isfinite(values) & (np.abs(values) > _UNDERFLOW), np.abs(values), 0)
    power = 10.0 ** np.floor(np.log10(size, out=np.zeros(len(size)), where=size > 0))
    half = _RELATIVE_ERROR * size
    for digits in range(6, 1, -1):
        half = np.where(_whole(size / power * 10 ** (digits - 1)), 5 * power / 10**digits, half)
    decimals = next((d for d in range(1, 11) if _whole(size * 10**d).all()), None)
    return np.maximum(half * (size > 0), 0 if decimals is None else 0.5 / 10**decimals)


def _whole(values: Floats) -> Mask:
    return np.abs(values - values.round()) <= 1e-11 * values


def is_comparable(name: str) -> bool:
    """Whether a column is an adjusted p-value, and not a local or posterior error rate."""
    return names.is_adjusted(name) and not _OTHER_SCALE.search(names.key(name))


def implied_total(p: Rounded, q: Rounded, count: int, name: str) -> Implied | None:
    """What adjusted values `q` show, or None if they do not follow `p`.

    The rows are the strongest of `count`, in order. Those whose p is only bounded have low = 0.
    """
    if 100 * (q.high < np.maximum.accumulate(q.low)).sum() > (q.high < 1).sum():
        return None
    usable = (p.low > _UNDERFLOW) & (q.high > _UNDERFLOW)
    usable &= (q.high > q.high[0]) | (q.high > 1e-14)  # Some programs stop at machine precision.
    if not usable.any():
        return Implied()
    rank = np.arange(1.0, len(usable) + 1)
    uncapped = usable & (q.high < 1)
    rises = np.diff(q.high + q.low) > 0
    first, last = np.append(True, rises), np.append(rises, False)
    low = np.where(usable, q.low, 0) / np.maximum(p.high, _UNDERFLOW)
    high = q.high / np.maximum(p.low, _UNDERFLOW)
    sidak_low, sidak_high = (
        _log_complement(np.where(usable, q.low, 0))
        / _log_complement(np.maximum(p.high, _UNDERFLOW)),
        _log_complement(q.high) / _log_complement(np.maximum(p.low, _UNDERFLOW)),
    )

    def fit(least: Floats, most: Floats, at_least: Mask, at_most: Mask) -> tuple[float, float]:
        return least[at_least & usable].max(initial=0), most[at_most & uncapped].min(initial=np.inf)

    # A step-up procedure's value is its own in the last row of a tie; a step-down's, the first.
    by_rank = fit(low * rank, high * rank, usable, last)
    fits = [
        by_rank,  # Benjamini–Hochberg, and multiples of it.
        fit(low, high, usable, usable),  # Bonferroni
        fit(sidak_low, sidak_high, usable, usable),
        fit(low + rank - 1, high + rank - 1, first, usable),  # Holm
    ]
    # If nothing was cut, the weakest row ends a tie too.
    closing = last | (rank == count)
    whole = fit(low * rank, high * rank, usable, closing)
    hochberg = fit(low + rank - 1, high + rank - 1, usable, closing)
    trials = [(ends, count) for ends in (whole, hochberg, *fits[1:])] + [(whole, yekutieli(count))]
    if allowed := [most / total for (least, most), total in trials if least <= total <= most]:
        return Implied(recomputes=min(allowed) < 1.2)

    says_rank = _BY_RANK.search(names.words(name)) is not None
    if says_rank and by_rank[0] <= by_rank[1]:
        fits = [by_rank]
    if fitting := [(least, most) for least, most in fits if least <= most < np.inf]:
        least, most = max(fitting)
        # Storey's q-values are those of a fraction of the tests, which is no whole number.
        storey = re.search(r"qval|\bq\b", names.words(name)) and most - least > 0.5
        exact = math.ceil(least) <= most < 1.1 * least + 1 and not storey
        exactly = max(round((least + most) / 2), math.ceil(least)) if exact else None
        return _within_limit(min(fitting)[0], exactly, (least, most) == by_rank)
    # Rows are missing from among the strong ones. No procedure multiplies p by more than the total.
    early = np.flatnonzero(uncapped & (q.high < 0.5))[:20]
    if not (says_rank or (sidak_high[early] + rank[early] < 0.6 * low.max()).any()):
        return _agreed(low, high, uncapped, count, False)
    rank = np.cumsum(np.append(True, np.diff(p.high) > 0))  # Copies of a row have one rank.
    return _agreed(low * rank, high * rank, uncapped & last, count, True)


def yekutieli(count: float) -> float:
    """Benjamini–Yekutieli values look like Benjamini–Hochberg values from this many tests."""
    return count * (math.log(count) + np.euler_gamma + 1 / (2 * count) - 1 / (12 * count**2))


def _log_complement(values: Floats) -> Floats:
    return -np.log1p(-np.minimum(values, 1 - 1e-15))


def _agreed(low: Floats, high: Floats, decisive: Mask, count: int, by_rank: bool) -> Implied:
    """A total if three rows agree on it, and otherwise only a floor."""
    least = low.max()
    agreeing = decisive & (high >= least) & (high < 1.01 * least)
    if agreeing.sum() < 3:
        # An estimate from permutations can be somewhat above any of the formulas.
        return _within_limit(least, None, by_rank) if least > 1.5 * count else Implied()
    return _within_limit(least, round((least + high[agreeing].min()) / 2), by_rank)


def _within_limit(least: float, exactly: int | None, by_rank: bool) -> Implied:
    if max(least, exactly or 0) > MAX_HYPOTHESES:
        return Implied(min(math.ceil(least), 10**12), by_rank=by_rank)
    return Implied(math.ceil(least), exactly, by_rank=by_rank)
