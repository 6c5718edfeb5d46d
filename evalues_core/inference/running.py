"""U₁ over repeated looks: for any set, the best that any look so far has established.

The mean of the true nulls' e-processes is one too. By Ville's inequality it ever reaches 1/α with
chance at most α, and unless it does, every bound at every look holds.
"""

import heapq
from dataclasses import replace

import numpy as np

from evalues_core.inference import precision
from evalues_core.inference.closure import ClosedTest
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.matrices import Matrices
from evalues_core.inference.methods.base import Closure, Windows
from evalues_core.inference.methods.mean import U1
from evalues_core.inference.methods.sums import add_exactly
from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.jit import kernel
from evalues_core.support.types import Floats, Ints


@kernel
def _lower_steps(e: Floats, order: Ints, threshold: float, shortfall: float, steps: Ints) -> None:
    """Bring `steps` down to one look's staircase along `order`, which need not be its own.

    The members that escape rejection are the weakest whose excess fits within the shortfall. So
    when a new member overfills it, the strongest leaves, and the bound rises by one.
    """
    escaping = [0.0]
    excess = error = 0.0
    found = 0
    for r in range(len(order)):
        if e[order[r]] > threshold:
            own = min(e[order[r]] - threshold, 2 * shortfall + 1)
            heapq.heappush(escaping, -own)
            excess, error = add_exactly(excess, error, own)
            if excess + error > shortfall:
                excess, error = add_exactly(excess, error, heapq.heappop(escaping))
                steps[found] = min(steps[found], r + 1)
                found += 1


class History:
    """Finite e-values by look and hypothesis. Those of `total` that are not listed count as 0."""

    def __init__(self, e: Floats, total: int) -> None:
        self.e, self.total = e, total
        self._levels: dict[float, Floats] = {}
        self._tests: dict[int, ClosedTest] = {}

    def at(self, look: int) -> ClosedTest:
        """The closed test of one look alone."""
        if look not in self._tests:
            self._tests[look] = Evidence(e=self.e[look], total=self.total).test(U1.name)
        return self._tests[look]

    @cached_property
    def _peaks(self) -> Floats:
        return self.e.max(axis=0)

    def shortfalls(self, threshold: float) -> Floats:
        """At each look, how far all the values below the threshold fall short of it."""
        if threshold not in self._levels:
            unlisted = (self.total - self.e.shape[1]) * threshold
            sums = [np.maximum(threshold - look, 0).sum() for look in self.e]
            self._levels[threshold] = np.array(sums) + unlisted
        return self._levels[threshold]

    def counts(self, positions: Ints, threshold: float) -> Ints:
        """A set's bound at each look, from that look alone."""
        excess = self.e.take(positions[self._peaks[positions] > threshold], axis=1) - threshold
        np.maximum(excess, 0, out=excess).sort(axis=1)
        return np.count_nonzero(excess.cumsum(axis=1) > self.shortfalls(threshold)[:, None], axis=1)

    def bounds(self, positions: Ints | None, alpha: float) -> Ints:
        """`counts` at a level; by default, for all."""
        chosen = np.arange(self.e.shape[1]) if positions is None else positions
        return self.counts(chosen, precision.threshold(alpha, "e"))


class _RunningClosure(Closure):
    """Ranks are those of the last look."""

    def __init__(self, values: Floats, history: History, order: Ints) -> None:
        super().__init__(values)
        self._history, self._order = history, order

    def _positions(self, ranks: Ints) -> Ints:
        return self._order[ranks[ranks < len(self._order)]]

    def steps(self, threshold: float) -> Ints:
        e, order, shortfalls = self._history.e, self._order, self._history.shortfalls(threshold)
        steps = np.full(len(order), len(order) + 1)
        for look in meter.stages(range(len(e)), 10 * len(order)):
            _lower_steps(e[look], order, threshold, shortfalls[look], steps)
        return steps[steps <= len(order)]

    def bound(self, ranks: Ints, threshold: float) -> int:
        meter.spend(10 * len(ranks) * len(self._history.e))
        return int(self._history.counts(self._positions(ranks), threshold).max())

    def total(self, threshold: float) -> int:
        return self.bound(np.arange(len(self._order)), threshold)

    def cells(self, windows: Windows) -> Floats:
        ranks = np.arange(windows.stops[-1]) if windows.ranks is None else windows.ranks
        positions, best = self._positions(ranks), np.zeros(len(windows.starts))
        listed = windows.starts < len(positions)
        starts, singly = windows.starts[listed], windows.stops[0] != windows.stops[-1]
        for look in meter.stages(range(len(self._history.e) * listed.any()), 20_000):
            test = self._history.at(look)
            if singly:
                found = test.adjusted()[positions[starts]]
            else:
                found = test.vector(positions, columns=starts)
            best[listed] = np.maximum(best[listed], found)
        return best


class RunningEvidence(Evidence):
    """The last look's e-values, whose closed test remembers all the earlier looks."""

    def __init__(self, history: History) -> None:
        super().__init__(e=history.e[-1], total=history.total)
        order = self.ranking().order[: self.listed].astype(np.int64)
        method = replace(U1, closure=lambda values: _RunningClosure(values, history, order))
        self._test = ClosedTest(method, self.sorted("e"), self.ranking())

    def test(self, method: str | None = None) -> ClosedTest:
        if refusal := only_u1(method or U1.name):
            raise ValueError(refusal)
        return self._test


class RunningMatrices(Matrices):
    """Its type tells a report that no one list of values gives these bounds."""


def only_u1(method: str) -> str | None:
    """Why this method cannot be used on a history, if it cannot."""
    if method == U1.name:
        return None
    return (
        "Only u1 keeps its guarantee when earlier results may decide whether to go on, so "
        f"{method} is not offered. Leave the method unset."
    )
