"""Long staircases in pieces of columns, which can be shared among cores, stopped and resumed."""

import os
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from evalues_core.support import meter
from evalues_core.support.types import Ints

_THREADS = min(os.cpu_count() or 1, 4)
_SMALL = 5e5  # Work that is worth a thread.
_LARGE = 5e7  # Work that is worth a step of the progress bar.
_MOST = 16  # Pieces for each thread. Every piece starts by making its own tables.


class Pieces:
    def __init__(self) -> None:
        self._done: dict[tuple[float, int], Ints] = {}

    def staircase(
        self,
        columns: int,
        threshold: float,
        walk: Callable[[int, int], Ints],
        work: Callable[[int], float],
    ) -> Ints:
        """Join what `walk(first, stop)` gives for all columns. Those up to j take `work(j)`."""
        whole = work(columns - 1)
        count = int(min(whole / _SMALL, _THREADS * min(1 + whole // (_THREADS * _LARGE), _MOST)))
        if count <= 1:
            return walk(0, columns)
        cuts = {bisect_left(range(columns), whole * i / count, key=work) for i in range(count)}
        parts = list(pairwise([*sorted(cuts), columns]))

        def piece(index: int) -> None:
            first, stop = parts[index]
            if (threshold, first) not in self._done:
                self._done[threshold, first] = walk(first, stop)

        pool = ThreadPoolExecutor(_THREADS)
        try:
            for done, _ in enumerate(pool.map(meter.shared(piece), range(len(parts))), start=1):
                meter.spend(0, done / len(parts))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.concatenate([self._done[threshold, first] for first, _ in parts])
