"""Where each hypothesis lies on the volcano plot, and which lie inside an outline."""

from dataclasses import dataclass

import numpy as np

from evalues_core.support.jit import kernel
from evalues_core.support.types import Floats, Mask, Scale


@dataclass(frozen=True)
class Volcano:
    """`y` is −log₁₀ p or log₁₀ e. Infinite values stand at the edge, and p = 0 at `cap`."""

    x: Floats
    y: Floats
    cap: float
    scale: Scale
    effect: str | None

    def inside(self, xs: tuple[float, ...], ys: tuple[float, ...]) -> Mask:
        return _inside(self.x, self.y, np.array(xs), np.array(ys))


def _limits(values: Floats) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    margin = 0.06 * (high - low) or 1.0
    return float(low - margin), float(high + margin)


def height(values: Floats, scale: Scale) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(values) * (-1 if scale == "p" else 1)


def volcano(x: Floats, values: Floats, scale: Scale, effect: str | None) -> Volcano:
    y = height(values, scale)
    floor, cap = _limits(y)
    x = np.clip(x, -1e300, 1e300, where=np.isfinite(x), out=x.copy())
    return Volcano(np.clip(x, *_limits(x)), np.clip(y, floor, cap), cap, scale, effect)


@kernel
def _inside(x: Floats, y: Floats, xs: Floats, ys: Floats) -> Mask:
    """A point is inside when a ray from it crosses the outline an odd number of times."""
    inside = np.zeros(len(x), np.bool_)
    for k in range(len(xs)):
        x0, y0, y1 = xs[k - 1], ys[k - 1], ys[k]
        slope = (xs[k] - x0) / (y1 - y0)
        for i in range(len(x)):
            inside[i] ^= ((y0 > y[i]) != (y1 > y[i])) & (x[i] < x0 + slope * (y[i] - y0))
    return inside
