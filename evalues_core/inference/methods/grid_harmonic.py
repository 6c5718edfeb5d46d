"""Grid-harmonic merging, the admissible improvement of Hommel's (Vovk, Wang and Wang 2022)."""

from bisect import bisect_left

import numpy as np

from evalues_core.inference.methods import grid_kernels
from evalues_core.inference.methods.base import ANY, Method, PaddedClosure, Windows
from evalues_core.inference.methods.pieces import Pieces
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints


class GridClosure(PaddedClosure):
    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._pieces = Pieces()

    def count_total(self, threshold: float) -> int:
        return grid_kernels.total_bound(self.values, threshold)

    def steps(self, threshold: float) -> Ints:
        total, largest = self.total(threshold), self.largest_survivor(threshold)
        if total == 0 or largest == 0:
            return np.arange(1, total + 1)

        def walk(first: int, stop: int) -> Ints:
            steps = np.empty(stop - first, np.int64)
            grid_kernels.walk(self.values, largest, threshold, first, steps)
            return steps

        return self._pieces.staircase(total, threshold, walk)

    def count_rejected(self, inside: Floats, outside: Floats, most: int, threshold: float) -> int:
        largest, unused = self.largest_survivor(threshold), np.empty(0)

        def survives(j: int) -> bool:
            size = len(inside) - j
            return (
                size <= largest
                and threshold
                < grid_kernels.weakest(
                    inside[j:], outside, size, largest, 0, threshold, False, unused
                )[0]
            )

        return bisect_left(range(most), True, key=survives)

    def cells(self, windows: Windows) -> Floats:
        size, live = len(self.values), np.empty(len(self.values))
        values = np.ones(len(windows.starts))
        level, hint, tail_hint, unseen = 0.0, 0, 0, size
        spans = zip(windows.starts, windows.stops, windows.tops, strict=True)
        for cell, (start, stop, top) in enumerate(spans):
            # Each window is weaker than the last, so the last one's value is a place to start.
            window, fullest = windows.inside[start:stop], size - top
            level, hint = grid_kernels.weakest(
                window,
                windows.outside,
                len(window),
                fullest,
                hint,
                max(level, window[0]),
                True,
                live,
            )
            if unseen > fullest:  # Larger sets are simply the weakest values of all.
                level, tail_hint = grid_kernels.weakest(
                    window[:0], self.values, fullest + 1, unseen, tail_hint, level, True, live
                )
            if level >= 1:
                break
            values[cell], unseen = level, fullest
            if cell % 256 == 255:
                progress.report(level)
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
