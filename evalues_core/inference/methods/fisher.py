"""Fisher's combination: the gamma tail of shape n at the sum of the scores −ln p."""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from evalues_core.inference.methods.base import INDEPENDENCE, Method, PaddedClosure, Windows
from evalues_core.inference.methods.sums import weakest_sums
from evalues_core.support.jit import kernel
from evalues_core.support.types import Floats, Ints

# Up to this level the critical sum is concave in n, so the best padding is found by climbing.
CONCAVE_UP_TO = 0.4


@lru_cache(maxsize=64)
def _critical_start(level: float) -> tuple[Floats, Floats]:
    """The first critical sums, and a polynomial in 1/√n for (sum − n)/√n beyond them.

    Inverting the gamma tail at every n would cost a hundred times the rest of the method.
    """
    known = int(100 - 50 * math.log(level))
    nodes = (1 + np.polynomial.chebyshev.chebpts1(10)) / 2
    n = known / nodes**2
    excess = (special.gammainccinv(n, level) - n) / np.sqrt(n)
    first = np.append(0.0, special.gammainccinv(np.arange(1, known + 1), level))
    return first, np.linalg.solve(np.vander(nodes), excess)


@kernel
def _extend(first: Floats, polynomial: Floats, size: int) -> Floats:
    critical = np.empty(size + 1)
    scale = math.sqrt(len(first) - 1)
    for n in range(1, size + 1):
        root, excess = math.sqrt(n), 0.0
        for k in range(10):
            excess = excess * (scale / root) + polynomial[k]
        critical[n] = n + root * excess
    for n in range(min(len(first), size + 1)):
        critical[n] = first[n]
    return critical


def critical_sums(level: float, size: int) -> Floats:
    """Entry n is the sum of n scores whose p-value is `level`."""
    return _extend(*_critical_start(level), size)


@kernel
def _walk(
    own: Floats, pad: Floats, critical: Floats, largest: int, r: int, climb: bool, steps: Ints
) -> int:
    """Fill `steps` with the staircase from row r on, and return how many columns it has."""
    size, i = len(own) - 1, largest
    for j in range(len(steps)):
        r = max(r, j + 1)
        while r - j <= largest:
            w = r - j
            i = min(i, largest - w)
            while i > 0 and critical[w + i - 1] - pad[i - 1] > critical[w + i] - pad[i]:
                i -= 1
            while i < largest - w and critical[w + i + 1] - pad[i + 1] > critical[w + i] - pad[i]:
                i += 1
            for k in range(0 if climb else largest - w + 1):
                if critical[w + k] - pad[k] > critical[w + i] - pad[i]:
                    i = k
            if own[size - j] - own[size - r] + pad[i] > critical[w + i]:
                break
            if r == size:
                return j
            r += 1
        steps[j] = r
    return len(steps)


def _scores(p: Floats) -> Floats:
    return weakest_sums(-np.log(p))


class FisherClosure(PaddedClosure):
    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._sums = _scores(values)
        self._latest = (math.nan, self._sums)

    def _critical(self, threshold: float) -> Floats:
        latest = self._latest
        if latest[0] != threshold:
            self._latest = latest = threshold, critical_sums(threshold, len(self.values))
        return latest[1]

    def count_total(self, threshold: float) -> int:
        return int(np.argmax((self._sums <= self._critical(threshold))[::-1]))

    def _walk(self, own: Floats, pad: Floats, row: int, columns: int, threshold: float) -> Ints:
        steps, largest = np.empty(columns, np.int64), self.largest_survivor(threshold)
        climb = threshold <= CONCAVE_UP_TO
        return steps[: _walk(own, pad, self._critical(threshold), largest, row, climb, steps)]

    def steps(self, threshold: float) -> Ints:
        return self._walk(self._sums, self._sums, 1, self.total(threshold), threshold)

    def count_rejected(self, inside: Floats, outside: Floats, most: int, threshold: float) -> int:
        return len(self._walk(_scores(inside), _scores(outside), len(inside), most, threshold))

    def cells(self, windows: Windows) -> Floats:
        """Divide and conquer: the weakest size never grows from one window to the next.

        That holds because gamma quantiles lie further apart the larger the shape.
        """
        size, widths, room = len(self.values), windows.stops - windows.starts, windows.room
        own, pad = self._sums, self._sums
        if windows.ranks is not None:
            own, pad = _scores(windows.inside), _scores(windows.outside)
        scores = own[len(own) - 1 - windows.starts] - own[len(own) - 1 - windows.stops]
        scores = np.where(widths == 1, -np.log(windows.inside[windows.starts]), scores)
        values = np.empty(len(widths))
        first, last, smallest, largest = np.array([[0], [len(widths) - 1], [1], [size]])
        while len(first):
            middle = (first + last) // 2
            low = np.maximum(smallest, widths[middle])
            counts = np.maximum(largest, low) - low + 1
            offsets = np.cumsum(counts) - counts
            cell = np.repeat(middle, counts)
            n = np.arange(counts.sum()) + np.repeat(low - offsets, counts)
            padding = n - widths[cell]
            padded = scores[cell] + pad[np.minimum(padding, room[cell])]
            tails = special.gammaincc(n, np.where(padding >= room[cell], self._sums[n], padded))
            values[middle] = np.maximum.reduceat(tails, offsets)
            best = np.minimum.reduceat(np.where(tails == values[cell], n, size), offsets)
            best = np.where(values[middle] == 0, largest, best)  # Underflow says nothing of size.
            halves = np.hstack(
                [[first, middle - 1, best, largest], [middle + 1, last, smallest, best]]
            )
            first, last, smallest, largest = halves[:, halves[0] <= halves[1]]
        return values


FISHER = Method(
    name="fisher",
    label="Fisher",
    scale="p",
    assumption=INDEPENDENCE,
    description="Fisher's combination of the p-values; pickFisher() in R's cherry",
    reference=(
        "Goeman and Solari (2011). Multiple testing for exploratory research. "
        "Statistical Science 26, 584–597."
    ),
    closure=FisherClosure,
    costly_cells=True,
)
