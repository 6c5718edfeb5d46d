"""The matrices of a simulation: the median over its runs, and the truth."""

from collections.abc import Sequence

import numpy as np

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.matrices import Matrices, Numbers
from evalues_core.inference.methods import Method
from evalues_core.support.types import Floats, Ints

_NEVER = np.iinfo(np.int64).max


class MedianOfRuns(Matrices):
    """Over an even number of runs the median is the weaker middle value.

    The median of the staircases is then exactly the staircase of the cell-wise median.
    """

    def __init__(self, runs: Sequence[Evidence], false_nulls: int) -> None:
        """The first `false_nulls` hypotheses of each run are the true discoveries."""
        super().__init__(runs[0])
        self.runs = len(runs)
        self._each = list(map(Matrices, runs))
        self._false_nulls = false_nulls

    def steps(self, method: Method, alpha: float) -> Ints:
        each = [run.steps(method, alpha) for run in self._each]
        if len(each) == 1:
            return each[0]
        width = max(map(len, each))
        padded = [np.append(steps, np.full(width - len(steps), _NEVER)) for steps in each]
        median = _median(padded, weak_is_high=True)
        return median[median < _NEVER]

    def bounds(self, method: Method, alpha: float, rows: Numbers) -> Ints:
        return _median([run.bounds(method, alpha, rows) for run in self._each])

    def total(self, method: Method, alpha: float) -> int:
        return int(_median([np.array(run.total(method, alpha)) for run in self._each]))

    def cells(self, method: Method, rows: Numbers, columns: Numbers) -> Floats:
        each = [run.cells(method, rows, columns) for run in self._each]
        return _median(each, weak_is_high=method.scale == "p")

    def truth(self, rows: Numbers) -> Ints:
        signals = (run.evidence.ranking().ranks[: self._false_nulls] for run in self._each)
        return _median([np.sort(ranks).searchsorted(rows) for ranks in signals])


def _median(values: Sequence[np.ndarray], *, weak_is_high: bool = False) -> np.ndarray:
    if len(values) == 1:
        return values[0]
    return np.sort(values, axis=0)[(len(values) - (not weak_is_high)) // 2]
