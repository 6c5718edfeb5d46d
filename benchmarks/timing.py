"""Timing and inputs that the benchmarks share."""

import statistics
import timeit
from collections.abc import Callable

import numpy as np
from scipy import special

from evalues_core import likelihood_ratio
from evalues_core.support.types import Floats

# Share of signals, their mean, and the correlation of every pair.
SHAPES = {
    "0.1% signals": (0.001, 4.5, 0.0),
    "10% signals": (0.1, 3.0, 0.0),
    "40% signals": (0.4, 3.0, 0.0),
    "50% signals": (0.5, 3.0, 0.0),
    "8% signals at 3.7": (0.08, 3.7, 0.0),
    "correlated": (0.1, 3.5, 0.9),
    "ties": (0.1, 3.0, 0.0),
    "no signals": (0.0, 3.0, 0.0),
}


def medians(*works: Callable[[], object], repeats: int = 7) -> list[float]:
    """Each work's median seconds. They take turns, after a round to warm up, for up to 3 s."""
    rounds: list[list[float]] = []
    while len(rounds) <= repeats and sum(map(sum, rounds[1:])) < 3:
        rounds.append([timeit.timeit(work, "import gc; gc.enable()", number=1) for work in works])
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def median(work: Callable[[], object], repeats: int = 7) -> float:
    return medians(work, repeats=repeats)[0]


def draw(shape: str, size: int, seed: int = 2027) -> dict[str, Floats]:
    """Unsorted p-values and e-values for the same observations."""
    share, mean, rho = SHAPES[shape]
    random = np.random.default_rng(seed)
    noise = np.sqrt(1 - rho) * random.standard_normal(size) + np.sqrt(rho) * random.normal()
    x = noise + mean * (random.random(size) < share)
    if shape == "ties":
        x = np.round(x, 1)
    return {"p": special.ndtr(-x), "e": likelihood_ratio(x, mean)}
