"""How many tests an adjusted column was computed from, allowing for rounding."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evalues_core.support.types import MAX_HYPOTHESES, Floats, Mask
from evalues_core.tables import names

SMALLEST = 5000  # The strongest results show the total as well as all of them do.
_RELATIVE_ERROR = 1e-6  # Single precision.
_UNDERFLOW = 1e-290
_TIGHT = 1.25  # Two digits in both columns leave the total about this uncertain.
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

    def triple(self) -> Floats:
        return np.array([self.low, (self.low + self.high) / 2, self.high])


def rounding(values: Floats) -> Floats:
    """Half a unit in each value's last digit. A value is taken to show at least two."""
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
    rises = np.diff(q.high + q.low) > 0
    first, last = np.append(True, rises)[usable], np.append(rises, False)[usable]
    rank, p, q = np.flatnonzero(usable) + 1, p[usable], q[usable]
    # Each of these has three rows: the lowest, the likeliest and the highest that rounding allows.
    above, below = q.triple(), p.triple()[::-1]
    ratio, sidak = above / below, _log_complement(above) / _log_complement(below)
    every, uncapped = np.ones(len(rank), dtype=bool), q.high < 1

    # A step-up procedure's value is its own in the last row of a tie; a step-down's, the first.
    step_up = _fit(ratio * rank, every, uncapped & last)  # Benjamini–Hochberg and its multiples
    family_wise = [
        _fit(ratio, every, uncapped),  # Bonferroni
        _fit(sidak, every, uncapped),
        _fit(ratio + rank - 1, first, uncapped),  # Holm
    ]
    # If nothing was cut, the weakest row ends a tie too.
    closing = uncapped & (last | (rank == count))
    whole, hochberg = _fit(ratio * rank, every, closing), _fit(ratio + rank - 1, every, closing)
    trials = [(fit, count) for fit in (whole, hochberg, *family_wise)] + [(whole, yekutieli(count))]
    if allowed := [fit.most / total for fit, total in trials if fit.least <= total <= fit.most]:
        return Implied(recomputes=min(allowed) < _TIGHT)

    says_rank = _BY_RANK.search(names.words(name)) is not None
    fits = [fit for fit in (step_up, *family_wise) if fit.least <= fit.most < np.inf]
    if says_rank and step_up in fits:
        fits = [step_up]
    if fits:
        best = next(fit for fit in fits if fit.most >= max(fits).least)
        # Storey's q-values are those of a fraction of the tests, which is no whole number.
        storey = re.search(r"qval|\bq\b", names.words(name)) and best.most - best.least > 0.5
        return _implied(min(fits).least, None if storey else best, best == step_up)

    # Rows are missing from among the strong ones. No procedure multiplies p by more than the total.
    early = np.flatnonzero(q.high < 0.5)[:20]
    by_rank = says_rank or bool((sidak[2, early] + rank[early] < 0.6 * ratio[0].max()).any())
    if by_rank:
        copies = np.cumsum(np.append(False, np.diff(p.high) == 0))  # They may share one rank.
        ratio, uncapped = ratio * (rank - copies), uncapped & last
    agreeing = uncapped & (ratio[2] >= ratio[0].max()) & (ratio[2] < _TIGHT * ratio[0])
    fit = _fit(ratio, every, agreeing)
    if agreeing.sum() >= 3:
        return _implied(fit.least, fit, by_rank)
    # An estimate from permutations can be somewhat above any of the formulas.
    return _implied(fit.least, None, by_rank) if fit.least > 1.5 * count else Implied()


class _Fit(NamedTuple):
    """The totals that a procedure allows."""

    least: float
    likely: float
    most: float


def _fit(totals: Floats, at_least: Mask, at_most: Mask) -> _Fit:
    """Join each row's range of totals, given the rows that bound it from either side."""
    least, most = totals[0, at_least].max(initial=0), totals[2, at_most].min(initial=np.inf)
    both = totals[1, at_least & at_most]
    return _Fit(least, min(max(np.median(both), least), most) if len(both) else least, most)


def _implied(least: float, fit: _Fit | None, by_rank: bool) -> Implied:
    floor = math.ceil(min(least, 1e12))
    if fit and math.ceil(fit.least) <= fit.most < min(_TIGHT * fit.least + 1, MAX_HYPOTHESES):
        return Implied(floor, max(round(fit.likely), math.ceil(fit.least)), by_rank=by_rank)
    return Implied(floor, by_rank=by_rank)


def yekutieli(count: float) -> float:
    """Benjamini–Yekutieli values look like Benjamini–Hochberg values from this many tests."""
    return count * (math.log(count) + np.euler_gamma + 1 / (2 * count) - 1 / (12 * count**2))


def _log_complement(values: Floats) -> Floats:
    return -np.log1p(-np.minimum(values, 1 - 1e-15))
