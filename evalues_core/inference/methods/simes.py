"""Simes and Hommel: min over k of s_n·p_(k)/k, with s_n = n or nℓ_n.

The shortcut is that of Goeman, Meijer, Krebs and Solari (2019): a window is rejected when it would
be with s_h in place of s_n, where h is the size of the largest set that survives.
"""

from functools import partial

import numpy as np

from evalues_core.inference.methods.base import ANY, POSITIVE, Closure, Method, Windows
from evalues_core.inference.methods.sums import harmonic
from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.jit import kernel, step
from evalues_core.support.meter import exhausted
from evalues_core.support.types import Floats, Ints


@step
def _factor(n: int, robust: bool) -> float:
    return n * harmonic(n) if robust else float(n)


@step
def _certified(p: Floats, i: int, rate: float) -> int:
    """How many of the values up to p[i] it proves to be true discoveries. `rate` is s/α."""
    return i + 1 - int(p[np.uint64(i)] * rate)


@kernel
def _surviving_factor(
    gauge: Floats, p: Floats, candidates: int, threshold: float, robust: bool
) -> float:
    """s_h. A value passed over as a witness is beaten by a later one at every smaller size."""
    dropped, before, factor = 0, -1, _factor(len(p), robust)
    for start in range(0, candidates, 128):
        while dropped != before and not exhausted(gauge, 100.0):
            before, rate = dropped, factor / threshold
            for i in range(start, min(start + 128, candidates)):
                dropped = max(dropped, _certified(p, i, rate))
            factor = _factor(len(p) - dropped, robust)
        before = -1
    return factor


@kernel
def _walk(p: Floats, rate: float, steps: Ints) -> int:
    j = 0
    for i in range(len(steps)):
        steps[j] = i + 1
        j = max(j, _certified(p, i, rate))
    return j


@kernel
def _slopes(p: Floats, starts: Ints, stops: Ints) -> Floats:
    """min over u of (a window's u-th value)/u, from the lower convex hull of its values."""
    slopes = np.empty(len(starts))
    hull = np.empty(stops[-1] - starts[0], np.int64)
    i = stop = near = far = -1
    for cell in range(len(starts) - 1, -1, -1):
        if stops[cell] != stop:
            i = stop = stops[cell]
            far, near = 0, -1
        while i > starts[cell]:
            i -= 1
            while near > far:
                a, b = hull[near], hull[near - 1]
                if (p[a] - p[i]) * (b - i) < (p[b] - p[i]) * (a - i):
                    break
                near -= 1
            near += 1
            hull[near] = i
        # The tangent from just before the window only moves towards its start.
        while near > far:
            a, b = hull[far + 1], hull[far]
            if p[a] * (b - i + 1) > p[b] * (a - i + 1):
                break
            far += 1
        slopes[cell] = p[hull[far]] / (hull[far] - i + 1)
    return slopes


@kernel
def _factors(size: int, robust: bool) -> Floats:
    factors = np.empty(size + 1)
    for dropped in range(size + 1):
        factors[dropped] = _factor(size - dropped, robust)
    return factors


class SimesClosure(Closure):
    def __init__(self, values: Floats, *, robust: bool) -> None:
        super().__init__(values)
        self._robust = robust
        self._surviving: dict[float, float] = {}

    def _steps_of(self, p: Floats, threshold: float) -> Ints:
        if threshold not in self._surviving:
            below = int(self.values.searchsorted(threshold))
            factor = meter.run(_surviving_factor, self.values, below, threshold, self._robust)
            self._surviving[threshold] = factor
        steps = np.empty(p.searchsorted(threshold), np.int64)
        return steps[: _walk(p, self._surviving[threshold] / threshold, steps)]

    def steps(self, threshold: float) -> Ints:
        return self._steps_of(self.values, threshold)

    def bound(self, ranks: Ints, threshold: float) -> int:
        return len(self._steps_of(self.values[ranks], threshold))

    def shortcut(self, threshold: float) -> dict[str, object]:
        self.steps(threshold)  # It finds s_h.
        p, rate = self.values[self.values < threshold], self._surviving[threshold] / threshold
        return {"rule": "allowances", "allowances": np.floor(p * rate)}

    @cached_property
    def _levels(self) -> tuple[Floats, Floats, Floats]:
        """By d = K − h: s_h, the least level with that d, and the largest slope it rejects."""
        size = len(self.values)
        meter.spend(40 * size)
        factors = _factors(size, self._robust)
        meter.spend(0, 0.1)
        slopes = _slopes(self.values, np.arange(size), np.full(size, size))
        meter.spend(0, 0.3)
        levels = np.maximum.accumulate(np.append(0.0, factors[:-1] * slopes))
        return factors, levels, levels[1:] / factors[:-1]

    def cells(self, windows: Windows) -> Floats:
        factors, levels, reach = self._levels
        meter.spend(10 * windows.span)
        slopes = _slopes(windows.inside, windows.starts, windows.stops)
        with meter.stage(0.5, 0.9):
            dropped = meter.in_blocks(reach.searchsorted, slopes, work=20)
        return np.minimum(np.maximum(levels[dropped], factors[dropped] * slopes), 1.0)


_SHORTCUT = (
    "Goeman, Meijer, Krebs and Solari (2019). Simultaneous control of all false discovery "
    "proportions in large-scale multiple hypothesis testing. Biometrika 106, 841–856."
)
HOMMEL = Method(
    name="hommel",
    label="Hommel",
    scale="p",
    assumption=ANY,
    description="Simes's test with Hommel's harmonic factor; hommel(simes = FALSE) in R",
    reference=_SHORTCUT,
    closure=partial(SimesClosure, robust=True),
)
SIMES = Method(
    name="simes",
    label="Simes",
    scale="p",
    assumption=POSITIVE,
    description="Simes's test; the default of hommel() in R",
    reference=_SHORTCUT,
    closure=partial(SimesClosure, robust=False),
)
