"""Grid-harmonic merging, the admissible improvement of Hommel's (Vovk, Wang and Wang 2022)."""

from bisect import bisect_left
from functools import partial

import numpy as np

from evalues_core.inference.methods import grid_kernels, grid_shares, grid_staircase
from evalues_core.inference.methods.base import ANY, Method, PaddedClosure, Windows
from evalues_core.inference.methods.pieces import Pieces
from evalues_core.support import meter
from evalues_core.support.types import Floats, Ints


class GridClosure(PaddedClosure):
    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._pieces = Pieces()
        self._inverse_sums = np.zeros(1)

    def _inverses(self, level: float) -> Floats:
        """The kernels' table, for all the values that can have a share up to this level."""
        count, sums = int(self.values.searchsorted(level * (1 + 1e-9))), self._inverse_sums
        if len(sums) <= count:
            meter.spend(10 * count)
            self._inverse_sums = sums = grid_kernels.inverse_sums(self.values[:count])
        return sums

    def count_total(self, threshold: float) -> int:
        return meter.run(grid_kernels.total_bound, self.values, threshold)

    def steps(self, threshold: float) -> Ints:
        total, largest = self.total(threshold), self.largest_survivor(threshold)
        if total == 0 or largest == 0:
            return np.arange(1, total + 1)

        guess = meter.run(grid_staircase.guess, self.values, largest, threshold, total)

        def walk(first: int, stop: int) -> Ints:
            steps = guess[first:stop].copy()
            meter.run(grid_staircase.prove, self.values, largest, threshold, first, steps)
            return steps

        def work(j: int) -> float:
            # Each width brings in one more size, which needs a pass over its window.
            return 400 * j + int(guess[j] - j) ** 2 / 45

        return self._pieces.staircase(total, threshold, walk, work)

    def count_rejected(self, ranks: Ints, most: int, threshold: float) -> int:
        largest, inside, hint = self.largest_survivor(threshold), self.values[ranks], 0
        weakest = partial(meter.run, grid_kernels.weakest, self.values, self._inverses(threshold))

        def survives(j: int) -> bool:
            nonlocal hint
            if len(ranks) - j > largest:
                return False
            level, hint = weakest(inside[j:], ranks[j:], largest, hint, threshold, inside[:0])
            return level > threshold

        return bisect_left(range(most), True, key=survives)

    def shortcut(self, threshold: float) -> dict[str, object]:
        return {
            "rule": "grid",
            "p": self.values[self.values < threshold * (1 + 1e-9)],
            "size": len(self.values),
            "largest": self.largest_survivor(threshold),
            "level": threshold,
            "one": grid_shares.ONE,
        }

    def cells(self, windows: Windows) -> Floats:
        weakest = partial(meter.run, grid_kernels.weakest, self.values, self._inverses(1.0))
        size, live = len(self.values), np.empty(len(self.values))
        first = windows.starts[0]
        ranks = (
            np.arange(first, windows.stops[-1]) if windows.ranks is None else windows.ranks[first:]
        )
        values = np.ones(len(windows.starts))
        level, hint, unseen = 0.0, 0, size
        for cell, (start, stop) in enumerate(zip(windows.starts, windows.stops, strict=True)):
            meter.spend(5000, max(level, cell / len(values)))
            # Each window is weaker than the last, so the last one's value is a place to start.
            window, own = windows.inside[start:stop], ranks[start - first : stop - first]
            level, hint = weakest(window, own, unseen, hint, max(level, window[0]), live)
            if level >= 1:
                break
            # Larger sets are simply the weakest values of all, for every later window too.
            values[cell], unseen = level, size - own[0]
        return values


GRID_HARMONIC = Method(
    name="grid-harmonic",
    label="Grid-harmonic",
    scale="p",
    assumption=ANY,
    description="grid-harmonic merging of the p-values, which is never weaker than Hommel's",
    reference=(
        "Vovk, Wang and Wang (2022). Admissible ways of merging p-values under arbitrary "
        "dependence. Annals of Statistics 50, 351–375."
    ),
    closure=GridClosure,
    costly_cells=True,
)
