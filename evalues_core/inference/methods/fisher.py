"""Fisher's combination: the gamma tail of shape n at the sum of the scores −ln p.

docs/algorithms.md derives the kernels.
"""

import math
from bisect import bisect_left
from functools import lru_cache

import numpy as np
from scipy import special

from evalues_core.inference.methods.base import INDEPENDENCE, Method, PaddedClosure, Windows
from evalues_core.inference.methods.sums import add_exactly, stretch, weakest_sums
from evalues_core.support import meter
from evalues_core.support.jit import kernel, step
from evalues_core.support.meter import exhausted, reached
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
    meter.spend(10 * size)
    return _extend(*_critical_start(level), size)


@step
def _weakest(
    gauge: Floats, sums: Floats, critical: Floats, w: int, i: int, low: int, high: int, climb: bool
) -> int:
    """The tail, `low` to `high` long, that leaves w more scores the most to make up. Start at i."""
    i, stride = min(max(i, low), high), 1
    while stride > 0:
        needed = critical[w + i] - sums[i]
        shorter, longer = max(i - stride, low), min(i + stride, high)
        if critical[w + shorter] - sums[shorter] > needed:
            i, stride = shorter, 2 * stride
        elif critical[w + longer] - sums[longer] > needed:
            i, stride = longer, 2 * stride
        else:
            stride >>= 1
    if not (climb or exhausted(gauge, float(high - low))):
        for k in range(low, high + 1):
            if critical[w + k] - sums[k] > critical[w + i] - sums[i]:
                i = k
    return i


@kernel
def _walk(
    gauge: Floats, sums: Floats, critical: Floats, largest: int, climb: bool, steps: Ints
) -> int:
    """Fill `steps` with the staircase, and return how many columns it has."""
    size, i, r = len(sums) - 1, largest, 1
    for j in range(len(steps)):
        reached(gauge, j / len(steps))
        r = max(r, j + 1)
        while r - j <= largest:
            w = r - j
            i = _weakest(gauge, sums, critical, w, i, 0, largest - w, climb)
            if sums[size - j] - sums[size - r] + sums[i] > critical[w + i]:
                break
            if r == size or exhausted(gauge, 20.0):
                return j
            r += 1
        steps[j] = r
    return len(steps)


@kernel
def _bound(
    gauge: Floats,
    sums: Floats,
    critical: Floats,
    largest: int,
    climb: bool,
    scores: Floats,
    ranks: Ints,
    most: int,
) -> int:
    """How many of a set's first `most` windows are rejected. Members j to k lie above the tail."""
    j, i = most - 1, largest
    own, error = scores[j], 0.0
    for k in range(most, len(ranks) + 1):
        low, high = stretch(ranks, k, len(sums) - 1)
        while low <= largest - (k - j):
            w = k - j
            i = _weakest(gauge, sums, critical, w, i, low, min(high, largest - w), climb)
            if own + error + sums[i] > critical[w + i]:
                break
            if j == 0 or exhausted(gauge, 20.0):
                return 0
            j -= 1
            own, error = add_exactly(own, error, scores[j])
        if k < len(ranks):
            own, error = add_exactly(own, error, scores[k])
    return j + 1


def _scores(p: Floats) -> Floats:
    meter.spend(10 * len(p))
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

    def _search(self, threshold: float) -> tuple[Floats, Floats, int, bool]:
        """What both kernels need to find the weakest padding."""
        largest = self.largest_survivor(threshold)
        return self._sums, self._critical(threshold), largest, threshold <= CONCAVE_UP_TO

    def steps(self, threshold: float) -> Ints:
        steps = np.empty(self.total(threshold), np.int64)
        return steps[: meter.run(_walk, *self._search(threshold), steps)]

    def count_rejected(self, ranks: Ints, most: int, threshold: float) -> int:
        scores = -np.log(self.values[ranks])
        return meter.run(_bound, *self._search(threshold), scores, ranks, most)

    def cells(self, windows: Windows) -> Floats:
        """Divide and conquer: the weakest size never grows from one window to the next.

        That holds because gamma quantiles lie further apart the larger the shape.
        """
        size, widths, room = len(self.values), windows.stops - windows.starts, windows.room
        own, pad = self._sums, self._sums
        if windows.ranks is not None:
            own, pad = _scores(windows.inside), _scores(windows.outside)
        meter.spend(20 * len(widths))
        scores = own[len(own) - 1 - windows.starts] - own[len(own) - 1 - windows.stops]
        scores = np.where(widths == 1, -np.log(windows.inside[windows.starts]), scores)
        meter.spend(0)
        helpful = size - int(self.values.searchsorted(1 / math.e))  # Their scores are below 1.

        def is_one(cell: int) -> bool:
            padding = min(helpful, room[cell])
            return special.gammaincc(widths[cell] + padding, scores[cell] + pad[padding]) == 1

        # In a long list most windows have the value 1, and then so have all after them.
        values, count = np.ones(len(widths)), bisect_left(range(len(widths)), True, key=is_one)
        first, last, smallest, largest = np.array([[0], [count - 1], [1], [size]])
        for _ in meter.stages(range(count.bit_length()), work=30 * size):
            middle = (first + last) // 2
            low = np.maximum(smallest, widths[middle])
            counts = np.maximum(largest, low) - low + 1
            offsets = np.cumsum(counts) - counts
            cell = np.repeat(middle, counts)
            n = np.arange(counts.sum()) + np.repeat(low - offsets, counts)
            meter.spend(0)
            padding = n - widths[cell]
            padded = scores[cell] + pad[np.minimum(padding, room[cell])]
            meter.spend(0)
            padded = np.where(padding >= room[cell], self._sums[n], padded)
            tails = meter.in_blocks(special.gammaincc, n, padded, work=40)
            values[middle] = np.maximum.reduceat(tails, offsets)
            best = np.minimum.reduceat(np.where(tails == values[cell], n, size), offsets)
            best = np.where(values[middle] == 0, largest, best)  # Underflow says nothing of size.
            meter.spend(0)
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
