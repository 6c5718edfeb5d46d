"""One observation x ~ N(μ, 1): critical regions, p-values, e-values and confidence intervals."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from evalues_core.inference.calibration import likelihood_ratio
from evalues_core.support.types import Floats, Scale

DELTA = 3.0  # The e-values' alternative lies this far from the null.


def density(x: Floats) -> Floats:
    return np.exp(-(x**2) / 2) / math.sqrt(2 * math.pi)


def evidence(x: float, scale: Scale) -> float:
    """The one-sided p-value, or the likelihood ratio of N(δ, 1) to N(0, 1)."""
    return float(special.ndtr(-x) if scale == "p" else likelihood_ratio(x, DELTA))


def cutoff(alpha: float, scale: Scale) -> float:
    """The least x at which `evidence` reaches p ≤ α, or e ≥ 1/α."""
    return float(-special.ndtri(alpha)) if scale == "p" else DELTA / 2 - math.log(alpha) / DELTA


def half_width(alpha: float, scale: Scale) -> float:
    """How far from x a mean may lie before the two-sided p-value or e-value rejects it."""
    if scale == "p":
        return cutoff(alpha / 2, "p")
    return math.acosh(math.exp(DELTA**2 / 2) / alpha) / DELTA


def miss_chance(width: float) -> float:
    """The exact chance that x ± width misses the mean."""
    return 2 * evidence(width, "p")


@dataclass(frozen=True)
class CriticalRegion:
    """The upper tail with probability α under N(0, 1), and its all-or-nothing p and e."""

    alpha: float

    @property
    def start(self) -> float:
        return cutoff(self.alpha, "p")

    def holds(self, x: float) -> bool:
        return x >= self.start

    def value(self, scale: Scale, *, inside: bool) -> float:
        if scale == "p":
            return self.alpha if inside else 1.0
        return 1 / self.alpha if inside else 0.0

    @property
    def mean_e(self) -> float:
        """The expected e-value under the null."""
        return evidence(self.start, "p") * self.value("e", inside=True)
