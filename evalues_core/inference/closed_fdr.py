"""Closed e-BH: sets that may be reported at a false discovery rate, all at once and under any
dependence (Xu, Solari, Fischer, de Heide, Ramdas and Goeman 2025).

R may be reported if every set I has a mean e-value of at least |I ∩ R| / (fdr·|R|). Of the sets
with w members of R, the hardest holds R's weakest w and every other value below that threshold.
"""

import numpy as np

from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints

_TIE = 1e-12  # A mean that is on its threshold passes.


class _Split:
    """e-values in two falling runs: a set, and from `start` on, the rest."""

    def __init__(self, e: Floats, start: int, fdr: float) -> None:
        # One value this large rejects any set, so larger ones need not be told apart.
        e = np.minimum(e, 2 * len(e) / fdr)
        self._sums = np.append(np.cumsum(e[::-1])[::-1], 0.0)  # From the weak end.
        self._rest, self._start, self._fdr = -e[start:], start, fdr

    def margin(self, r: Ints | int, w: Ints | int) -> Floats:
        """For the first r as the set: the hardest mean with w of them, over its threshold."""
        threshold = w / (self._fdr * r)
        padding = np.maximum(self._start + self._rest.searchsorted(-threshold, "right"), r)
        total = self._sums[r - w] - self._sums[r] + self._sums[padding]
        return total / (threshold * (w + len(self._sums) - 1 - padding)) + _TIE


def may_report(e: Floats, ranks: Ints, fdr: float) -> bool:
    """Whether the set with these ascending ranks among the falling `e` may be reported."""
    split = _Split(np.append(e[ranks], np.delete(e, ranks)), len(ranks), fdr)
    return bool((split.margin(len(ranks), np.arange(1, len(ranks) + 1)) >= 1).all())


def largest_top(e: Floats, fdr: float) -> int:
    """The largest top set that may be reported. A smaller one need not be."""
    split, sizes = _Split(e, 0, fdr), np.arange(1, len(e) + 1)
    sizes = sizes[(split.margin(sizes, 1) >= 1) & (split.margin(sizes, sizes) >= 1)]
    candidates = len(sizes)
    while len(sizes):
        margins = split.margin(r := int(sizes[-1]), np.arange(1, sizes[-1] + 1))
        if margins[worst := int(margins.argmin())] >= 1:
            return r
        # What rules out this size usually rules out many of its neighbours too.
        sizes = sizes[split.margin(sizes, np.minimum(worst + 1, sizes)) >= 1]
        sizes = sizes[split.margin(sizes, np.maximum(sizes - r + worst + 1, 1)) >= 1]
        progress.report(1 - len(sizes) / candidates)
    return 0
