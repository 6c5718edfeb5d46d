"""What peeking does to p-values and to e-values, and what the protection costs."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from evalues_core.inference.sequential import e_process
from evalues_core.support import progress
from evalues_core.support.types import Floats

ALPHA, METRICS, LOOKS, RUNS = 0.05, 20, 50, 4000
REAL, STRENGTH = 5, 4.0  # For the cost: so many metrics have a z of this mean at the last look.
SHOWN = 30  # Runs that can be watched.
_N = np.arange(1.0, LOOKS + 1)[:, None]


@dataclass(frozen=True)
class Peeks:
    """By run and look, each method's p-value for "no metric is real". For U₁ it is 1/e."""

    p: dict[str, Floats]

    def claimed(self, method: str) -> Floats:
        """The share of runs in which it has claimed a discovery, by each look."""
        return np.logical_or.accumulate(self.p[method] <= ALPHA, axis=1).mean(axis=0)


def _merged(sums: Floats) -> dict[str, Floats]:
    p = np.sort(2 * special.ndtr(-np.abs(sums) / np.sqrt(_N)), axis=-1)
    ranks = np.arange(1, METRICS + 1)
    simes = (METRICS * p / ranks).min(axis=-1)
    return {
        "simes": simes,
        "hommel": np.minimum(1, simes * (1 / ranks).sum()),
        "u1": 1 / np.maximum(1, e_process(sums, _N).mean(axis=-1)),
    }


@cache
def peeks(real: int = 0) -> Peeks:
    """The same seeded runs, with this many real metrics."""
    random, found = np.random.RandomState(9), []
    drift = STRENGTH / np.sqrt(LOOKS) * (np.arange(METRICS) < real)
    for _ in progress.each(range(RUNS // 100)):
        steps = random.standard_normal((100, LOOKS, METRICS)) + drift
        found.append(_merged(steps.cumsum(axis=1)))
    return Peeks({name: np.concatenate([part[name] for part in found]) for name in found[0]})


def looks_needed(power: float) -> tuple[int, int]:
    """The look by which this share of runs find a real effect: for Simes, planned to look only
    then, and for U₁, looking every time."""
    found = peeks(REAL)
    once = (found.p["simes"] <= ALPHA).mean(axis=0)
    return int(np.argmax(once >= power)) + 1, int(np.argmax(found.claimed("u1") >= power)) + 1
