"""Betting: the mean over λ = 2⁻¹ … 2⁻¹⁶ of ∏(1 − λ + λe).

A factor is below 1 exactly when e is, so the weakest set is the window with every e < 1.
Each product is held in three rows: a mantissa, the logarithm of its multiplier, and the multiplier.
"""

import math

import numpy as np

from evalues_core.inference.methods.base import INDEPENDENCE, Closure, Method, Windows
from evalues_core.inference.methods.sums import count_above
from evalues_core.inference.methods.u_statistics import REFERENCE
from evalues_core.support import meter
from evalues_core.support.jit import kernel, step
from evalues_core.support.meter import exhausted, reached
from evalues_core.support.types import Floats, Ints

_BETS = 16
_STAKES = 0.5 ** np.arange(1, _BETS + 1)
_RANGE = 1e100


@step
def _rescale(wealth: Floats) -> None:
    for k in range(_BETS):
        wealth[1, k] += math.log(wealth[0, k])
        wealth[0, k], wealth[2, k] = 1.0, math.exp(wealth[1, k])


@step
def _bet(wealth: Floats, e: float, undo: bool, drift: float) -> float:
    """Apply or undo one bet. `drift` bounds how far any mantissa is from 1; returns the new one."""
    swing = max(e, 2.0)
    if drift * swing > _RANGE:
        _rescale(wealth)
        drift = 1.0
    for k in range(_BETS):
        factor = 1 + _STAKES[k] * (e - 1)
        wealth[0, k] = wealth[0, k] / factor if undo else wealth[0, k] * factor
    if swing > _RANGE:
        _rescale(wealth)
        return 1.0
    return drift * swing


@step
def _work(e: float) -> float:
    """Of one bet. Large values need rescaling more often."""
    return 200.0 if e > 1e20 else 20.0


@step
def _mean(wealth: Floats) -> float:
    total = 0.0
    for k in range(_BETS):
        total += wealth[0, k] * wealth[2, k]
    return total / _BETS


@kernel
def _bet_on_all(gauge: Floats, wealth: Floats, e: Floats) -> None:
    drift = 1.0
    for x in e:
        if exhausted(gauge, 20.0):
            return
        drift = _bet(wealth, x, False, drift)
    _rescale(wealth)


@kernel
def _walk(gauge: Floats, wealth: Floats, e: Floats, threshold: float, steps: Ints) -> int:
    """Start at the weak end, where the values that come and go are small."""
    total, r, drift = 0, len(steps), 1.0
    for j in range(len(steps) - 1, -1, -1):
        reached(gauge, 1 - j / len(steps))
        if exhausted(gauge, _work(e[j])):
            break
        drift = _bet(wealth, e[j], False, drift)
        # After the first rejection the window is kept one value short of the staircase.
        rejected_at = r + 1
        while r > j and _mean(wealth) > threshold and not exhausted(gauge, _work(e[r - 1])):
            rejected_at = r
            r -= 1
            drift = _bet(wealth, e[r], True, drift)
        steps[j] = rejected_at
        if rejected_at <= len(steps):
            total = max(total, j + 1)
    return total


@kernel
def _cells(gauge: Floats, losses: Floats, e: Floats, starts: Ints, stops: Ints) -> Floats:
    values, wealth = np.empty(len(starts)), losses.copy()
    i = stop = -1
    drift = 1.0
    for cell in range(len(starts) - 1, -1, -1):
        reached(gauge, 1 - cell / len(starts))
        if exhausted(gauge, 200.0):
            break
        if stops[cell] != stop:
            i = stop = stops[cell]
            wealth, drift = losses.copy(), 1.0
        while i > starts[cell] and not exhausted(gauge, _work(e[i - 1])):
            i -= 1
            if e[i] > 1:
                drift = _bet(wealth, e[i], False, drift)
        total = 0.0
        for k in range(_BETS):
            total += math.exp(math.log(wealth[0, k] / _BETS) + wealth[1, k])
        values[cell] = total
    return values


class BettingClosure(Closure):
    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._losses = np.array([np.ones(_BETS), np.zeros(_BETS), np.ones(_BETS)])
        meter.run(_bet_on_all, self._losses, values[count_above(values, 1.0) :])

    def _steps_of(self, e: Floats, threshold: float) -> Ints:
        if self._losses[2].mean() > threshold:  # Only at threshold 1, when no value is below it.
            return np.arange(1, len(e) + 1)
        steps = np.empty(count_above(e, 1.0), np.int64)
        return steps[: meter.run(_walk, self._losses.copy(), e, threshold, steps)]

    def steps(self, threshold: float) -> Ints:
        return self._steps_of(self.values, threshold)

    def bound(self, ranks: Ints, threshold: float) -> int:
        return len(self._steps_of(self.values[ranks], threshold))

    def cells(self, windows: Windows) -> Floats:
        return meter.run(_cells, self._losses, windows.inside, windows.starts, windows.stops)


BETTING = Method(
    name="betting",
    label="Betting",
    scale="e",
    assumption=INDEPENDENCE,
    description="the mean wealth of 16 constant bets on the e-values",
    reference=REFERENCE,
    closure=BettingClosure,
)
