"""U₁, the mean of the e-values.

At threshold t the weakest padding is every value below t. So a window is rejected when its excess
over t is more than the shortfall of all those values.
"""

from dataclasses import replace

import numpy as np

from evalues_core.inference.methods.base import ANY, Closure, Method, Windows
from evalues_core.inference.methods.sums import add_exactly, count_above, weakest_sums
from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.jit import kernel
from evalues_core.support.meter import exhausted, reached
from evalues_core.support.types import Floats, Ints


@kernel
def _walk(e: Floats, shortfall: float, threshold: float, steps: Ints) -> int:
    """Start at the weak end, so that the running sum only ever sheds its smallest term."""
    cap = 2 * shortfall + 1
    excess = error = 0.0
    total, r = 0, len(steps)
    for j in range(len(steps) - 1, -1, -1):
        excess, error = add_exactly(excess, error, min(e[j] - threshold, cap))
        if excess + error <= shortfall:
            continue
        total = max(total, j + 1)
        while r > j + 1:
            last = min(e[r - 1] - threshold, cap)
            if excess + (error - last) <= shortfall:
                break
            excess, error = add_exactly(excess, error, -last)
            r -= 1
        steps[j] = r
    return total


@kernel
def _cells(
    gauge: Floats, e: Floats, starts: Ints, stops: Ints, room: Ints, pad: Floats, sums: Floats
) -> Floats:
    means = np.empty(len(starts))
    total = error = 0.0
    i = stop = -1
    for cell in range(len(starts) - 1, -1, -1):
        reached(gauge, 1 - cell / len(starts))
        if exhausted(gauge, 60.0):
            break
        if stops[cell] != stop:
            i = stop = stops[cell]
            total = error = 0.0
        while i > starts[cell]:
            i -= 1
            total, error = add_exactly(total, error, e[i])
        # Padding lowers the mean until the next value is above it.
        low, high = 0, room[cell]
        while low < high:
            middle = (low + high) // 2
            if pad[len(pad) - 1 - middle] * (stop - i + middle) < total + sums[middle]:
                low = middle + 1
            else:
                high = middle
        means[cell] = (total + (error + sums[low])) / (stop - i + low)
    return means


class MeanClosure(Closure):
    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._shortfalls: dict[float, float] = {}

    def _steps_of(self, e: Floats, threshold: float) -> Ints:
        if threshold not in self._shortfalls:
            below = self.values[count_above(self.values, threshold) :]
            self._shortfalls[threshold] = max(0.0, len(below) * threshold - below.sum())
        steps = np.empty(count_above(e, threshold), np.int64)
        meter.spend(10 * len(steps))
        return steps[: _walk(e, self._shortfalls[threshold], threshold, steps)]

    def steps(self, threshold: float) -> Ints:
        return self._steps_of(self.values, threshold)

    def bound(self, ranks: Ints, threshold: float) -> int:
        return len(self._steps_of(self.values[ranks], threshold))

    def shortcut(self, threshold: float) -> dict[str, object]:
        self.steps(threshold)  # It finds the shortfall.
        e, shortfall = self.values[self.values > threshold], self._shortfalls[threshold]
        excesses = np.minimum(e - threshold, 2 * shortfall + 1)
        return {"rule": "mean", "excesses": excesses, "shortfall": shortfall}

    @cached_property
    def _sums(self) -> Floats:
        meter.spend(5 * len(self.values))
        return weakest_sums(self.values)

    def cells(self, windows: Windows) -> Floats:
        if self.values[0] > 1e300:  # The sum would overflow where the mean does not.
            meter.spend(5 * len(self.values))
            smaller = MeanClosure(self.values / 2**32)
            return smaller.cells(replace(windows, values=smaller.values)) * 2**32
        meter.spend(3 * windows.span)
        sums = self._sums if windows.ranks is None else weakest_sums(windows.outside)
        return meter.run(
            _cells,
            windows.inside,
            windows.starts,
            windows.stops,
            windows.room,
            windows.outside,
            sums,
        )


U1 = Method(
    name="u1",
    label="U₁",
    scale="e",
    assumption=ANY,
    description="the arithmetic mean of the e-values",
    reference="Vovk and Wang. Confidence and discoveries with e-values. arXiv:1912.13292.",
    closure=MeanClosure,
)
