"""One rule for values on a threshold, shared by curves, colours and cells.

In floating point 3 × 0.05 / 3 exceeds 0.05. So cell values are rounded to 13 digits towards
rejection, and a staircase is walked at the exact point where that rounding tips over.
"""

from functools import lru_cache

import numpy as np

from evalues_core.support.types import Floats, Scale

DIGITS = 13
_NOISE = 4e-15
_SMALLEST = 1e-290


def _on_grid(values: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """Each value as a whole number of last digits, and the power of ten that makes it so."""
    power = 10.0 ** (DIGITS - 1 - np.floor(np.log10(values)))
    if scale == "p":
        return np.floor(values * (1 + _NOISE) * power), power
    return np.ceil(values * (1 - _NOISE) * power), power


def rounded(values: Floats, scale: Scale) -> Floats:
    """Cell values as they are reported."""
    with np.errstate(all="ignore"):
        units, power = _on_grid(values, scale)
        return np.where((values > _SMALLEST) & (values < 1 / _SMALLEST), units / power, values)


@lru_cache(maxsize=1024)
def threshold(alpha: float, scale: Scale) -> float:
    """The value that a p-value must be below, or an e-value above, to be rejected at `alpha`."""
    units, power = _on_grid(np.array([alpha if scale == "p" else 1 / alpha]), scale)
    if scale == "p":
        return float((units + 1)[0] / power[0] / (1 + _NOISE))
    return float((units - 1)[0] / power[0] / (1 - _NOISE))


def rejects(value: float, alpha: float, scale: Scale) -> bool:
    """Whether one p-value or e-value is rejected at `alpha`."""
    limit = threshold(alpha, scale)
    return bool(value < limit if scale == "p" else value > limit)
