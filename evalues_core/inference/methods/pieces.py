"""Long staircases in pieces of columns, which can be shared among cores, stopped and resumed."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from evalues_core.support import meter
from evalues_core.support.types import Ints

_THREADS = min(os.cpu_count() or 1, 4)
_SMALLEST = 512  # Columns that are worth a thread.
_SLOW = 4096  # Columns that are worth a progress bar.


class Pieces:
    def __init__(self) -> None:
        self._done: dict[tuple[float, int], Ints] = {}

    def staircase(self, columns: int, threshold: float, walk: Callable[[int, int], Ints]) -> Ints:
        """Join what `walk(first, stop)` gives for all columns."""
        if columns <= _SMALLEST:
            return walk(0, columns)
        size = min(max(_SMALLEST, columns // 16), 2 * _SLOW)
        firsts = range(0, columns, size)

        def piece(first: int) -> None:
            if (threshold, first) not in self._done:
                self._done[threshold, first] = walk(first, min(first + size, columns))

        if columns > _SLOW:
            meter.spend(meter.QUICK + 1)
        pool = ThreadPoolExecutor(_THREADS)
        try:
            # The last columns cost most, so they go first.
            for count, _ in enumerate(pool.map(meter.shared(piece), reversed(firsts)), start=1):
                meter.spend(0, count / len(firsts))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.concatenate([self._done[threshold, first] for first in firsts])
