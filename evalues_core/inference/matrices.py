"""Every method's discovery matrix for one list of results, over one ranking of it."""

from collections.abc import Callable, Sequence

import numpy as np

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import Method
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints

Numbers = Sequence[int] | Ints


class Matrices:
    """The top r is one set for all methods: the strongest r by the evidence's leading kind."""

    runs = 1

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.hypotheses = evidence.hypotheses

    def steps(self, method: Method, alpha: float) -> Ints:
        """The staircase: entry j is the least r whose top r hold more than j true discoveries."""
        return self.evidence.test(method.name).steps(alpha)

    def bounds(self, method: Method, alpha: float, rows: Numbers) -> Ints:
        """The bound for the top r, for each r in `rows`."""
        return self.evidence.test(method.name).curve(alpha, rows=rows)

    def total(self, method: Method, alpha: float) -> int:
        return self.evidence.test(method.name).bound(alpha=alpha)

    def cells(self, method: Method, rows: Numbers, columns: Numbers) -> Floats:
        return self.evidence.test(method.name).matrix(rows, columns)

    def truth(self, rows: Numbers) -> Ints | None:
        """How many of the top r really are true discoveries, if that is known."""
        return None


class TwoRankings(Matrices):
    """For p-values and e-values that were made separately, and so rank differently.

    A method of the other kind has no shortcut along this ranking, so its top sets are bounded as
    any set would be.
    """

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence)
        self._steps: dict[tuple[str, float], Ints] = {}

    def steps(self, method: Method, alpha: float) -> Ints:
        if method.scale == self.evidence.scale:
            return super().steps(method, alpha)
        if (method.name, alpha) not in self._steps:
            self._steps[method.name, alpha] = _rises(
                lambda r: int(self.bounds(method, alpha, [r])[0]), self.hypotheses
            )
        return self._steps[method.name, alpha]

    def bounds(self, method: Method, alpha: float, rows: Numbers) -> Ints:
        if method.scale == self.evidence.scale:
            return super().bounds(method, alpha, rows)
        if len(rows) > 1:
            return self.steps(method, alpha).searchsorted(rows, side="right")
        test, order = self.evidence.test(method.name), self.evidence.ranking().order
        return np.array([test.bound(order[:r], alpha) for r in rows], np.int64)

    def cells(self, method: Method, rows: Numbers, columns: Numbers) -> Floats:
        if method.scale == self.evidence.scale:
            return super().cells(method, rows, columns)
        test, order = self.evidence.test(method.name), self.evidence.ranking().order
        wanted, cells = np.asarray(columns), np.full((len(rows), len(columns)), np.nan)
        for line, r in zip(cells, rows, strict=True):
            line[wanted < r] = test.vector(order[:r], columns=wanted[wanted < r])
        return cells


def _rises(bound: Callable[[int], int], size: int) -> Ints:
    """The rows at which a bound rises. It never falls and gains at most 1 a row, so a stretch
    whose ends differ by nothing, or by its length, needs no look inside."""
    steps: list[int] = []
    stretches = [(0, 0, size, total := bound(size))]
    while stretches:
        low, at_low, high, at_high = stretches.pop()
        if at_high - at_low == high - low:
            steps += range(low + 1, high + 1)
        elif at_high > at_low:
            middle = (low + high) // 2
            at_middle = bound(middle)
            stretches += [(middle, at_middle, high, at_high), (low, at_low, middle, at_middle)]
            if total > 1000:
                progress.report(len(steps) / total)
    return np.array(steps, np.int64)
