"""An e-value that stays valid however often it is looked at."""

import math

import numpy as np
from numpy.typing import ArrayLike

from evalues_core.support.jit import kernel
from evalues_core.support.types import Floats

# The alternatives, as the mean of z at the first look, and their weights.
SHIFTS = 4 * 2.0 ** (-np.arange(12) / 2)
WEIGHTS = 0.7 ** np.arange(12) / np.sum(0.7 ** np.arange(12))
LARGEST = 1e290  # Lowering an e-value keeps it valid, and sums of these cannot overflow.


@kernel
def _mixture(sums: Floats, sizes: Floats, both: bool, shifts: Floats, weights: Floats) -> Floats:
    e, decayed, known = np.empty(len(sums)), np.empty(len(shifts)), -1.0
    for i in range(len(sums)):
        s, n, total = abs(sums[i]) if both else sums[i], sizes[i], 0.0
        if both and s < 150:
            # A shift doubles every second step, so squaring gives all the other exponentials.
            if n != known:
                known, decay = n, math.exp(-n * shifts[-1] ** 2 / 2)
                for k in range(len(shifts) - 1, -1, -1):
                    decayed[k], decay = weights[k] * decay, decay * decay
            odd, even = math.exp(shifts[-1] * s), math.exp(shifts[-2] * s)
            odd_back, even_back = 1 / odd, 1 / even
            for k in range(len(shifts) - 1, 0, -2):
                total += decayed[k] * (odd + odd_back) + decayed[k - 1] * (even + even_back)
                odd, even, odd_back, even_back = odd**2, even**2, odd_back**2, even_back**2
        else:
            for k in range(len(shifts)):
                total += weights[k] * math.exp(shifts[k] * (s - n * shifts[k] / 2))
        e[i] = min(total / 2 if both else total, LARGEST) if n > 0 else 1.0
    return e


def e_process(sums: ArrayLike, sizes: ArrayLike, *, two_sided: bool = True) -> Floats:
    """Σ π_k·cosh(δ_k·S)·exp(−n·δ_k²/2), for S = z√n and n the information relative to the first
    look. One-sided, exp takes the place of cosh. It is 1 where n is 0.

    Under the null it is a martingale if each look adds independent normal observations.
    """
    s, n = np.broadcast_arrays(np.asarray(sums, float), np.asarray(sizes, float))
    return _mixture(s.flatten(), n.flatten(), two_sided, SHIFTS, WEIGHTS).reshape(s.shape)
