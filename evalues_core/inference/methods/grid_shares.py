"""The shares that grid-harmonic merging adds up.

In a set of n values at level ε, a p-value has the share 1/⌈nℓ_n·p/ε⌉, or none if that is below 1/n,
and the set is rejected when the shares reach 1. A share never rises with n.
"""

import numpy as np

from evalues_core.inference.methods.sums import harmonic
from evalues_core.support.jit import step, unordered_sum
from evalues_core.support.types import Floats

ONE = 1 - 1e-12  # 1/2 + 1/3 + 1/6 must count as 1.
LIFT = 2.0**200  # Keeps n/ε finite for the smallest p-values.


@step
def rate_of(n: int, level: float) -> float:
    return n * harmonic(n) / (level * LIFT)


@step
def slot_of(p: float, rate: float) -> float:
    return np.ceil(p * LIFT * rate)


@step
def share(p: float, rate: float, n: int) -> float:
    slot = slot_of(p, rate)
    return 1 / slot if slot <= n else 0.0


@step
def end_of(p: Floats, rate: float, n: int) -> int:
    """How many values have a share."""
    low, high = 0, len(p)
    while low < high:
        middle = (low + high) // 2
        if slot_of(p[middle], rate) <= n:
            low = middle + 1
        else:
            high = middle
    return low


@unordered_sum
def shares(p: Floats, start: int, stop: int, rate: float, n: int) -> float:
    """For ascending p. Division is slow, so four shares at a time go over one denominator."""
    if stop > start and share(p[stop - 1], rate, n) == 0:
        stop = end_of(p[:stop], rate, n)
    total, quarter = 0.0, max(stop - start, 0) // 16 * 4
    q = np.uint64(quarter)
    for i in range(np.uint64(start), np.uint64(start + quarter)):
        a, b = slot_of(p[i], rate), slot_of(p[i + q], rate)
        c, d = slot_of(p[i + q + q], rate), slot_of(p[i + q + q + q], rate)
        total += ((a + b) * (c * d) + (c + d) * (a * b)) / ((a * b) * (c * d))
    for k in range(start + 4 * quarter, stop):
        total += 1 / slot_of(p[k], rate)
    return total
