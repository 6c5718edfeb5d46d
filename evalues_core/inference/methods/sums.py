"""Sums and counts that several methods need."""

import math
from bisect import bisect_left
from operator import neg

import numpy as np

from evalues_core.support.jit import kernel, step
from evalues_core.support.types import Floats, Ints


def count_above(e: Floats, threshold: float) -> int:
    """How many of these descending values are above the threshold."""
    return bisect_left(e, -threshold, key=neg)


@step
def harmonic(n: int) -> float:
    """ℓ_n = 1 + 1/2 + … + 1/n."""
    if n < 48:
        total = 0.0
        for k in range(n, 0, -1):
            total += 1 / k
        return total
    x = 1 / n**2
    return math.log(n) + np.euler_gamma + 0.5 / n - x * (1 / 12 - x * (1 / 120 - x / 252))


@step
def add_exactly(total: float, error: float, x: float) -> tuple[float, float]:
    """Add x to a sum held as a total and its rounding error (Knuth's two-sum)."""
    new = total + x
    part = new - total
    return new, error + ((total - (new - part)) + (x - part))


@step
def stretch(ranks: Ints, k: int, size: int) -> tuple[int, int]:
    """The shortest and the longest tail of all values that hold just a set's members from k on."""
    return size - ranks[k] if k < len(ranks) else 0, size - ranks[k - 1] - 1


@kernel
def weakest_sums(values: Floats) -> Floats:
    """Entry i is the sum of the last i values. Starting at the small end avoids cancellation."""
    sums = np.empty(len(values) + 1)
    sums[0] = total = error = 0.0
    for i in range(1, len(sums)):
        total, error = add_exactly(total, error, values[len(values) - i])
        sums[i] = total + error
    return sums
