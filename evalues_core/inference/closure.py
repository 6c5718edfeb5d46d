"""The result of closed testing: bounds, curves and cells for any set at any level."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalues_core.inference import precision
from evalues_core.inference.methods.base import Closure, Method, Windows
from evalues_core.inference.ranking import Ranking, distinct
from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.types import Floats, Ints

MAX_CELLS = 100_000_000
MAX_WEIGHT_LEVELS = 1000
_FEW_ROWS = 8  # Up to this many rows are bounded one by one, however long they are.
_CALL = 20_000  # The work that Python does around one bound or one row.

# glibc hands free memory back beyond twice the largest block it has seen freed. Until that is a few
# megabytes, every test of 100,000 values spends two thirds of its time getting its pages again.
np.empty(8 * 2**20, np.uint8)


def _whole_numbers(given: Iterable[int] | None, low: int, high: int, name: str) -> Ints:
    if given is None:
        return np.arange(low, high + 1)
    if isinstance(given, range) and len(given):
        # NumPy would convert a range one number at a time.
        _whole_numbers([given[0], given[-1]], low, high, name)
        return np.arange(given.start, given.stop, given.step, dtype=np.int64)
    numbers = np.atleast_1d(np.asarray(given))
    if numbers.ndim != 1 or (numbers.size and numbers.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be a list of whole numbers.")
    if len(outside := numbers[(numbers < low) | (numbers > high)]):
        raise ValueError(f"{name} run from {low} to {high}, so {outside[0]} is out of range.")
    return numbers.astype(np.int64)


def _ascending(numbers: Ints) -> tuple[Ints, Ints | slice]:
    """The distinct numbers in order, and the index that gives the original ones back."""
    if np.all(numbers[1:] > numbers[:-1]):
        return numbers, slice(None)
    ordered = distinct(numbers)
    return ordered, meter.in_blocks(ordered.searchsorted, numbers, work=100)


class ClosedTest:
    """Lower confidence bounds on the number of true discoveries, for all sets at once.

    With probability at least 1 − alpha every bound holds, provided the dependence among the values
    is within `method.assumption`. The set may be chosen after seeing the data; the method may not.

    Long work reports to `support.progress`, and stops if the watcher raises or on Ctrl-C.
    """

    def __init__(self, method: Method, values: Floats, ranking: Ranking) -> None:
        self.method = method
        self.hypotheses = len(values)
        self._values = values
        self._ranking = ranking
        # p = 0 and e = ∞ reject any set they are in, so the methods never need to see them.
        self._sure = 0.0 if method.scale == "p" else np.inf
        self._certain = bisect_left(values, True, key=lambda value: value != self._sure)
        self._steps: dict[float, Ints] = {}

    def __repr__(self) -> str:
        return (
            f"<{self.method.label} closed test of {self.hypotheses:,} hypotheses, "
            f"valid under {self.method.assumption}>"
        )

    @cached_property
    def _closure(self) -> Closure:
        return self.method.closure(self._values[self._certain :])

    def _threshold(self, alpha: float) -> float:
        # For e-values, level 1 is the lowest colour's threshold.
        if not isinstance(alpha, Real) or not (
            1e-200 <= alpha < 1 or (alpha == 1 and self.method.scale == "e")
        ):
            raise ValueError(f"alpha must be a level between 0 and 1, such as 0.05, not {alpha!r}.")
        return precision.threshold(float(alpha), self.method.scale)

    @meter.stoppable
    def steps(self, alpha: float = 0.05) -> Ints:
        """The staircase: entry j is the least r whose top r hold more than j true discoveries."""
        threshold = self._threshold(alpha)
        if (steps := self._steps.get(threshold)) is None:
            steps = np.arange(1, self._certain + 1)
            if self._certain < self.hypotheses:
                rest = self._closure.steps(threshold)
                steps = np.append(steps, rest + self._certain) if self._certain else rest
            steps.flags.writeable = False
            self._steps[threshold] = steps
        return steps

    def curve(self, alpha: float = 0.05, *, rows: Iterable[int] | None = None) -> Ints:
        """The bound for the top r: for every r from 1, or only for `rows`."""
        if rows is not None:
            return self._rows(_whole_numbers(rows, 1, self.hypotheses, "rows"), alpha)
        steps = self.steps(alpha)
        curve = np.empty(self.hypotheses, np.int64)
        rising = curve[: steps[-1] if len(steps) else 0]
        rising[:] = 0
        rising[steps - 1] = 1
        np.cumsum(rising, out=rising)
        curve[len(rising) :] = len(steps)
        return curve

    @meter.stoppable
    def _rows(self, rows: Ints, alpha: float) -> Ints:
        """A few rows, or short ones, are bounded as sets, which costs less than the staircase."""
        threshold = self._threshold(alpha)
        few = len(rows) <= _FEW_ROWS or rows.sum() + 1000 * len(rows) <= self.hypotheses
        if few and threshold not in self._steps:
            tops = (np.arange(r) for r in meter.stages(rows.tolist(), _CALL))
            return np.array([self._bound(top, threshold) for top in tops], np.int64)
        return meter.in_blocks(self.steps(alpha).searchsorted, rows + 1, work=20)

    def _positions(self, selection: ArrayLike | None, labels: Any) -> Ints | None:
        """None stands for all hypotheses, the unlisted ones too."""
        if selection is None and labels is None:
            return None
        return self._ranking.positions(selection, labels)

    @meter.stoppable
    def _ranks(self, positions: Ints | None) -> Ints:
        if positions is None:
            return np.arange(self.hypotheses)
        return self._ranking.ranks_of(positions)

    def _bound(self, ranks: Ints, threshold: float) -> int:
        meter.spend(10 * len(ranks))
        certain = int(ranks.searchsorted(self._certain))
        if certain == len(ranks):
            return certain
        return certain + self._closure.bound(ranks[certain:] - self._certain, threshold)

    @meter.stoppable
    def _set_bound(self, positions: Ints | None, threshold: float) -> int:
        if positions is None and self._certain < self.hypotheses:
            return self._certain + self._closure.total(threshold)
        with meter.stage(0, 0.5):
            ranks = self._ranks(positions)
        with meter.stage(0.5, 1):
            return self._bound(ranks, threshold)

    def bound(
        self, selection: ArrayLike | None = None, alpha: float = 0.05, *, labels: Any = None
    ) -> int:
        """At least this many of a set are true discoveries.

        The set is a list of positions in the input, a boolean mask, or `labels`; by default, all.
        """
        threshold = self._threshold(alpha)
        return self._set_bound(self._positions(selection, labels), threshold)

    def shortcut(self, alpha: float) -> dict[str, Any]:
        """All that report/bounds.js needs to bound any set from its ranks."""
        threshold, uncertain = self._threshold(alpha), self._certain < self.hypotheses
        return {"certain": self._certain} | (self._closure.shortcut(threshold) if uncertain else {})

    def weighted_bound(
        self,
        weights: ArrayLike,
        selection: ArrayLike | None = None,
        alpha: float = 0.05,
        *,
        labels: Any = None,
    ) -> float:
        """The true discoveries in a set weigh at least this much, given one weight per value.

        It integrates the bound of the members heavier than t over t. Beyond 1,000 distinct weights,
        weights are rounded down to 1,000 of them, which can only lower the result.
        """
        threshold = self._threshold(alpha)
        self._ranking.check_aligned(weights, "weights")
        positions = self._ranking.positions(selection, labels)
        return self._weighted(np.asarray(weights, dtype=float), positions, threshold)

    @meter.stoppable
    def _weighted(self, weights: Floats, positions: Ints, threshold: float) -> float:
        with meter.stage(0, 0.01):
            ranks = distinct(self._ranking.ranks[positions])
        positions = self._ranking.order[ranks]
        own = weights[positions]
        if len(bad := positions[~(np.isfinite(own) & (own >= 0))]):
            raise ValueError(f"The weight of entry {bad.min()} is not a finite number from 0 up.")
        meter.spend(20 * len(own))
        levels = np.unique(own)
        if len(levels) > MAX_WEIGHT_LEVELS:
            levels = levels[np.linspace(0, len(levels) - 1, MAX_WEIGHT_LEVELS).astype(int)]
        total = below = 0.0
        for level in meter.stages(levels.tolist(), _CALL + len(own)):
            total += (level - below) * self._bound(ranks[own >= level], threshold)
            below = level
        return float(total)

    def largest_top(self, proportion: float, alpha: float = 0.05) -> int:
        """The largest r such that at least this proportion of the top r is true; 0 if none."""
        if not 0 < proportion <= 1:
            raise ValueError(f"The proportion must be above 0 and at most 1, not {proportion}.")
        reach = min(len(self.steps(alpha)) / proportion + 1, len(self._ranking.given))
        curve = self.curve(alpha)[: int(reach)]
        enough = np.flatnonzero(curve / np.arange(1, len(curve) + 1) >= proportion)
        return int(enough[-1]) + 1 if len(enough) else 0

    def _cells(self, starts: Ints, stops: Ints, ranks: Ints | None = None) -> Floats:
        """The rounded values of a chain of windows, as in `Windows`."""
        meter.spend(20 * len(starts))
        certain = self._certain if ranks is None else int(ranks.searchsorted(self._certain))
        values = np.full(len(starts), self._sure)
        first = starts.searchsorted(certain)
        if first < len(starts):
            rest = None if ranks is None else ranks[certain:] - self._certain
            closure = self._closure
            windows = Windows(
                closure.values, starts[first:] - certain, stops[first:] - certain, rest
            )
            with meter.stage(0, 0.9):
                values[first:] = closure.cells(windows)
        with meter.stage(0.9, 1):
            rounded = partial(precision.rounded, scale=self.method.scale)
            return meter.in_blocks(rounded, values, work=20)

    def vector(
        self,
        selection: ArrayLike | None = None,
        *,
        labels: Any = None,
        columns: Iterable[int] | None = None,
    ) -> Floats:
        """A set's discovery vector: entry j is the evidence that more than j of it are true."""
        return self._vector(self._positions(selection, labels), columns)

    @meter.stoppable
    def _vector(self, positions: Ints | None, columns: Iterable[int] | None) -> Floats:
        with meter.stage(0, 0.1):
            ranks = self._ranks(positions)
            starts, back = _ascending(_whole_numbers(columns, 0, len(ranks) - 1, "columns"))
        with meter.stage(0.1, 1):
            whole = None if positions is None else ranks
            return self._cells(starts, np.full(len(starts), len(ranks)), whole)[back]

    @meter.stoppable
    def matrix(
        self, rows: Iterable[int] | None = None, columns: Iterable[int] | None = None
    ) -> Floats:
        """A window of the discovery matrix, by r (from 1) and j (from 0). NaN where j ≥ r."""
        size = self.hypotheses
        height, width = (size if part is None else _length(part) for part in (rows, columns))
        if height * width > MAX_CELLS:
            raise ValueError(
                f"A {height:,} × {width:,} matrix is over the limit of {MAX_CELLS:,} cells. "
                "Ask for fewer rows= and columns=, or use curve()."
            )
        rows = _whole_numbers(rows, 1, size, "rows")
        # Columns past the matrix are above the diagonal, like any other j ≥ r.
        last = size - 1 if columns is None else MAX_CELLS
        meter.spend(5 * height * width)
        with meter.stage(0, 0):
            starts, back = _ascending(_whole_numbers(columns, 0, last, "columns"))
        matrix = np.empty((height, width))
        for index in meter.stages(range(height), _CALL):
            count = starts.searchsorted(rows[index])
            line = np.full(len(starts), np.nan)
            line[:count] = self._cells(starts[:count], np.full(count, rows[index]))
            matrix[index] = line[back]
        return matrix

    @meter.stoppable
    def adjusted(self, *, top: int | None = None) -> Floats:
        """Family-wise adjusted values in input order; or of the `top` strongest, in rank order."""
        given = len(self._ranking.given)
        starts = np.arange(given if top is None else min(top, given))
        if top is not None:
            return self._cells(starts, starts + 1)
        with meter.stage(0, 0.1):
            ranks = self._ranking.ranks
        with meter.stage(0.1, 1):
            return self._cells(starts, starts + 1)[ranks]


def _length(numbers: Any) -> int:
    return len(numbers) if hasattr(numbers, "__len__") else 1
