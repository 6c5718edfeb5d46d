"""Raw samples: speed and memory of the permutation method, and of permutation e-values."""

import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from evalues_core.permutation import Design, permutation_test
from evalues_core.samples import Plan, sample_hypotheses
from evalues_core.support.types import Floats
from evalues_core.tables import Table

FEATURES, SAMPLES, RELABELLINGS = 20_000, 100, 10_000
BATCH = 500


def _products(values: Floats, labels: Floats, out: Floats) -> None:
    """A group's sums and sums of squares for every relabelling, into memory that is ready."""
    for columns in (values, values**2):
        for _ in range(RELABELLINGS // BATCH):
            np.matmul(labels, columns, out=out)


def _matrix(features: int, first: int, second: int, missing: float = 0.0) -> Table:
    rng = np.random.default_rng(1)
    values = rng.standard_normal((features, first + second))
    values[: features // 20, :first] += 0.8
    values[rng.random(values.shape) < missing] = np.nan
    names = [f"a_{i}" for i in range(first)] + [f"b_{i}" for i in range(second)]
    return Table(pd.DataFrame(values, columns=names))


def _bounds(table: Table, relabellings: int = 1000) -> object:
    return sample_hypotheses(table, None, Plan(relabellings=relabellings)).evidence().test().curve()


def _sanssouci_bounds(table: Table) -> object:
    import sanssouci as peer

    values, labels = table.frame.to_numpy().T, table.frame.columns.str.startswith("a").astype(int)
    null = peer.get_permuted_p_values(values, labels, B=1000, row_test_fun=peer.row_welch_tests)
    slope, size = np.quantile(peer.get_pivotal_stats(null), 0.05), values.shape[1]
    p = np.sort(peer.row_welch_tests(values, labels)["p_value"])
    return peer.curve_max_fp(p, peer.linear_template(slope, size, size))


def _medians(*works: Callable[[], object], rounds: int = 5) -> Floats:
    """Seconds for each. They take turns, so that a busy machine slows all alike."""
    return np.median([[timeit.timeit(work, number=1) for work in works] for _ in range(rounds)], 0)


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _permutation_method() -> Iterator[tuple[str, float, str]]:
    size, shares = "12,625 × 79, 1,000 relabellings", (0, 0.02, 0.1, 0.3)
    tables = [_matrix(12_625, 37, 42, share) for share in shares]
    works = [partial(_bounds, table) for table in tables]
    works[-1]()  # Compiles the kernel.
    complete, *gapped = _medians(*works)
    yield f"{size}: seconds from table to bounds", complete, ""
    for share, seconds in zip(shares[1:], gapped, strict=True):
        yield f"{size}: time with {share:.0%} missing over none", seconds / complete, "at most 4"
    if find_spec("sanssouci"):
        ours, theirs = _medians(works[0], partial(_sanssouci_bounds, tables[0]), rounds=3)
        yield f"{size}: times faster than sanssouci", theirs / ours, "at least 30"

    size = "20,000 × 200, 10,000 relabellings"
    yield f"{size}: seconds", _medians(partial(_bounds, _matrix(20_000, 80, 120), 10_000))[0], ""
    peak = _peak_megabytes(lambda: _bounds(_matrix(20_000, 80, 120, 0.05), 10_000))
    yield f"{size}, 5% missing: peak MB allocated, table included", peak, "under 1,000"


def _permutation_e_values() -> Iterator[tuple[str, float, str]]:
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
    size = f"E-values, {FEATURES:,} × {SAMPLES}, {RELABELLINGS:,} relabellings"
    yield f"{size}: time over its two matrix products", min(tests) / min(products), "at most 3"

    peak = _peak_megabytes(lambda: permutation_test(frame, design)) + values.nbytes / 1e6
    yield f"{size}: peak MB allocated, table included", peak, "under 1,000"


def run() -> Iterator[tuple[str, float, str]]:
    yield from _permutation_method()
    yield from _permutation_e_values()
