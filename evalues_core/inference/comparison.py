"""Several methods on one list of results, or their median over several simulated lists."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from evalues_core.figures.view import View, Viewport
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import DEFAULT, Method, get_method
from evalues_core.support.types import Floats, Ints

_NEVER = np.iinfo(np.int64).max


class Comparison:
    """Over an even number of runs the median is the weaker middle value.

    The median of the staircases is then exactly the staircase of the cell-wise median.
    """

    def __init__(self, runs: Sequence[Evidence], *, false_nulls: int | None = None) -> None:
        """In a simulation, the first `false_nulls` hypotheses are the true discoveries."""
        self.runs = runs
        self.false_nulls = false_nulls
        self.hypotheses = runs[0].hypotheses
        self._selected: dict[str, tuple[int, int, float]] = {}

    def _median(self, values: Sequence[np.ndarray], *, weak_is_high: bool) -> np.ndarray:
        if len(values) == 1:
            return values[0]
        return np.sort(values, axis=0)[(len(values) - (not weak_is_high)) // 2]

    def steps(self, method: Method, alpha: float) -> Ints:
        each = [run.test(method.name).steps(alpha) for run in self.runs]
        if len(each) == 1:
            return each[0]
        width = max(map(len, each))
        padded = [np.append(steps, np.full(width - len(steps), _NEVER)) for steps in each]
        median = self._median(padded, weak_is_high=True)
        return median[median < _NEVER]

    def bounds(self, method: Method, alpha: float, rows: Sequence[int] | Ints) -> Ints:
        """The bound for the top r, for each r in `rows`."""
        return self.steps(method, alpha).searchsorted(rows, side="right")

    def total(self, method: Method, alpha: float) -> int:
        each = [np.array(run.test(method.name).bound(alpha=alpha)) for run in self.runs]
        return int(self._median(each, weak_is_high=False))

    def cells(self, method: Method, rows: Iterable[int], columns: Iterable[int]) -> Floats:
        each = [run.test(method.name).matrix(rows, columns) for run in self.runs]
        return self._median(each, weak_is_high=method.scale == "p")

    def cell(self, method: Method, r: int, j: int) -> float:
        """One cell. The latest of each method is kept, since a selected cell is shown often."""
        kept = self._selected.get(method.name)
        if kept is None or kept[:2] != (r, j):
            kept = self._selected[method.name] = r, j, float(self.cells(method, [r], [j])[0, 0])
        return kept[2]

    def truth(self, rows: Sequence[int] | Ints) -> Ints:
        """How many of the top r really are true discoveries, in a simulation."""
        each = []
        for run in self.runs:
            ranks = np.sort(run.ranking().ranks[: self.false_nulls or 0])
            each.append(ranks.searchsorted(rows))
        return self._median(each, weak_is_high=False)

    def headline(self, view: View) -> Method:
        """The method to lead with. It never depends on which one gives the best bound."""
        default = get_method(DEFAULT[self.runs[0].scale])
        first = view.chosen[0]
        if default in view.chosen or not (first.any_dependence or self.false_nulls is not None):
            return default
        return first

    def window(self, view: View, methods: Iterable[Method]) -> Viewport:
        """The view's zoom, or else the corner in which these methods' colours change."""
        if view.zoom is not None and (zoom := view.zoom.within(self.hypotheses)) is not None:
            return zoom
        rows = columns = 0
        for method in methods:
            for alpha in view.levels(method):
                if alpha < 1 and len(steps := self.steps(method, alpha)):
                    rows, columns = max(rows, int(steps[-1])), max(columns, len(steps))
        return Viewport(
            last_row=min(_round_up(rows), self.hypotheses),
            last_column=min(_round_up(columns), self.hypotheses) - 1,
        )


def _round_up(count: int) -> int:
    """A round number with some margin, so that the axes stay put while a slider moves."""
    wanted = max(20, 1.15 * count)
    unit = 10 ** int(math.log10(wanted))
    return int(next(m * unit for m in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if m * unit >= wanted))
