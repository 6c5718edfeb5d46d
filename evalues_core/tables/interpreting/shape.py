"""What the spread of the p-values and effects shows about a cut.

Null p-values fill (0, 1) evenly, and their effects crowd around zero on both sides. A complete
table has such rows, and its results thin out by degrees. A filter leaves an edge.
"""

import math

import numpy as np

from evalues_core.support.types import Floats

WEAK = 0.2
_STRONG = 0.15
_SAMPLE = 4000
_UNLIKELY = 1e-3


def sampled(count: int) -> np.ndarray:
    """The places of a few thousand rows, which show a shape as well as millions do."""
    if count <= _SAMPLE:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, _SAMPLE, replace=False)


def fewest_weak(count: int) -> int:
    """How many weak results are a fair share. In a short list, a few may be strays."""
    return max(2, math.ceil(0.05 * count + 0.45 * count**0.5))


def cliff(p: Floats, vouched: bool) -> float | None:
    """A p-value at which the results stop more abruptly than chance allows.

    If an adjusted column has `vouched` for the list, only a sheer drop at a usual cut counts.
    """
    lowest, highest = (0.001, 0.55) if vouched else (0, 0.9)
    if np.mean(p > WEAK) > 0.3:
        lowest = _STRONG  # With so many weak results, an edge below is only where the signals end.
    p = np.sort(p)
    distinct = np.unique(p)  # A discrete test piles its results on a few values.
    cuts = distinct[(distinct > lowest) & (distinct < highest)]
    below = np.searchsorted(distinct, cuts, "right") - np.searchsorted(distinct, cuts / 2, "right")
    ends = np.minimum(4 * cuts, 1)
    above = np.searchsorted(p, ends) - np.searchsorted(p, cuts, "right") + np.count_nonzero(p == 1)
    # Signals make the density fall, but to no less than a quarter, and less still near 1.
    odds = np.clip(cuts, 0.25, 0.5) * (ends - cuts) / (cuts / 2)
    surprise = _surprise(above, below + above, odds / (1 + odds))
    # Rows with few counts make a hill among the weak results, but leave some beyond it.
    surprise[((cuts > _STRONG) | vouched) & (above > (0.05 if vouched else 0.3) * odds * below)] = 0
    if surprise.max(initial=0) < -math.log(_UNLIKELY):
        return None
    return float(cuts[surprise.argmax()])


def _surprise(found: np.ndarray, trials: np.ndarray, chance: Floats) -> Floats:
    """Chernoff's bound on −log P(at most `found` successes), which is exact for none."""
    share = np.minimum(found / trials, chance)
    gained = share * np.log(np.maximum(share, 1e-300) / chance)
    return trials * (gained + (1 - share) * np.log((1 - share) / (1 - chance)))


def could_be_noise(p: Floats) -> bool:
    """Whether the values could be null ones spread evenly below a cut, and perhaps one stray."""
    p = np.sort(p)
    if p[-1] > 0.25:
        if len(p) > 1 and p[-2] > 0.1:
            return False
        p = p[:-1]
    if (count := len(p) - 1) < 1:
        return True
    spread = float(np.log(max(p[-1], 1e-300) / np.maximum(p, 1e-300)).sum())
    # The spread is then Gamma(count), whose cube root is nearly normal (Wilson and Hilferty).
    return (spread / count) ** (1 / 3) < 1 - 1 / (9 * count) + 2 / (3 * count**0.5)


def gap(effects: Floats) -> float | None:
    """A size below which effects are absent, a few strays apart, though they crowd above it."""
    sizes = np.abs(effects[np.isfinite(effects)])
    distinct = np.unique(sizes)
    for strays in {0, len(distinct) // 40} if len(distinct) > 3 else ():
        edge, above = distinct[strays], distinct[strays + 1 :]
        if edge > 0.12 * np.median(sizes):
            count = np.arange(1, len(above) + 1)
            # The density near zero is at least the density further out, or half of it by chance.
            chance = np.minimum(edge / above * (0.5 if strays else 1), 1 - 1e-9)
            inside = np.full(len(above), strays)
            if _surprise(inside, inside + count, chance).max() > -math.log(_UNLIKELY / 2):
                return float(edge)
    return None


def one_sided(effects: Floats) -> bool:
    """Whether the effects of weak results have one sign, where chance would give both."""
    distinct = np.unique(effects[np.isfinite(effects) & (effects != 0)])
    rarer = min(np.count_nonzero(distinct > 0), np.count_nonzero(distinct < 0))
    return len(distinct) >= 10 and int(rarer) <= len(distinct) // 100
