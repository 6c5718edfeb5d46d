"""Timing and inputs that the benchmarks share."""

import time
from collections.abc import Callable

import numpy as np
from scipy import special

from evalues_core import likelihood_ratio
from evalues_core.support.types import Floats

# Share of signals, their mean, and the correlation of every pair.
SHAPES = {
    "0.1% signals": (0.001, 4.5, 0.0),
    "10% signals": (0.1, 3.0, 0.0),
    "50% signals": (0.5, 3.0, 0.0),
    "correlated": (0.1, 3.5, 0.9),
    "ties": (0.1, 3.0, 0.0),
    "no signals": (0.0, 3.0, 0.0),
}


def best(work: Callable[[], object], repeats: int = 7) -> float:
    """The shortest of several runs, in seconds, after one to warm up. Long work is run once."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if sum(times[1:]) > 3 or times[-1] > 10:
            break
    return min(times)


def draw(shape: str, size: int, seed: int = 2027) -> dict[str, Floats]:
    """Unsorted p-values and e-values for the same observations."""
    share, mean, rho = SHAPES[shape]
    random = np.random.default_rng(seed)
    noise = np.sqrt(1 - rho) * random.standard_normal(size) + np.sqrt(rho) * random.normal()
    x = noise + mean * (random.random(size) < share)
    if shape == "ties":
        x = np.round(x, 1)
    return {"p": special.ndtr(-x), "e": likelihood_ratio(x, mean)}
