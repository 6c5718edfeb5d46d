"""The permutation test against the matrix products it needs, and its memory."""

import timeit
import tracemalloc
from collections.abc import Iterator

import numpy as np
import pandas as pd

from evalues_core.permutation import Design, permutation_test
from evalues_core.support.types import Floats

FEATURES, SAMPLES, RELABELLINGS = 20_000, 100, 10_000
BATCH = 500


def _products(values: Floats, labels: Floats, out: Floats) -> None:
    """A group's sums and sums of squares for every relabelling, into memory that is ready."""
    for columns in (values, values**2):
        for _ in range(RELABELLINGS // BATCH):
            np.matmul(labels, columns, out=out)


def run() -> Iterator[tuple[str, float, str]]:
    rng = np.random.default_rng(1)
    values = rng.standard_normal((SAMPLES, FEATURES))
    labels = rng.integers(2, size=(BATCH, SAMPLES)).astype(np.float64)
    out = np.ones((BATCH, FEATURES))
    names = tuple(f"s{number}" for number in range(SAMPLES))
    frame = pd.DataFrame(values.T, columns=names)
    design = Design(first=names[:40], second=names[40:], relabellings=RELABELLINGS)
    permutation_test(frame.head(), design)  # Compiles the kernels.

    products, tests = [], []
    for _ in range(3):
        products.append(timeit.timeit(lambda: _products(values, labels, out), number=1))
        tests.append(timeit.timeit(lambda: permutation_test(frame, design), number=1))
    size = f"{FEATURES:,} features × {SAMPLES} samples × {RELABELLINGS:,} relabellings"
    yield f"{size}: time over its two matrix products", min(tests) / min(products), "at most 3"

    tracemalloc.start()
    permutation_test(frame, design)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield f"{size}: peak MB allocated, table included", (peak + values.nbytes) / 1e6, "under 1,000"
