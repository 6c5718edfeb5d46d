"""Grid-harmonic's staircase against every set size, on lists long enough to use all its tables."""

import numpy as np
import pytest
from scipy import special

from evalues_core import closed_test
from evalues_core.inference.methods.grid_floors import remember, tabulate
from evalues_core.support.jit import kernel

SIZE = 3000


def normal(random, share, mean):
    return special.ndtr(-random.standard_normal(SIZE) - mean * (random.random(SIZE) < share))


def crowded(random, alpha, reach):
    """Nearly every value has a share, so the sum is flat and the usual guess is poor."""
    return random.random(SIZE) * alpha / np.log(SIZE) * reach


SHAPES = {
    "half signals": lambda random, alpha: normal(random, 0.5, 3),
    "weak signals": lambda random, alpha: normal(random, 0.9, 2),
    "only signals": lambda random, alpha: normal(random, 1, 4),
    "ties": lambda random, alpha: np.ceil(normal(random, 0.6, 3) * 2000) / 2000,
    "crowded": lambda random, alpha: crowded(random, alpha, 1.15),
    "spread": lambda random, alpha: crowded(random, alpha, 1.5),
    "all magnitudes": lambda random, alpha: normal(random, 0.7, 3) ** random.choice([1, 20], SIZE),
}


def share_sums(p, alpha):
    """For each size, the running sums of the shares from the weak end."""
    for n, ell in enumerate(np.cumsum(1 / np.arange(1, len(p) + 1)), start=1):
        slots = np.ceil(n * ell * p / (alpha * (1 + 1e-13)))
        yield n, np.append(np.cumsum(np.where(slots <= n, 1 / slots, 0)[::-1])[::-1], 0)


def padded(sums, n, j, r):
    return sums[j] - sums[r] + sums[np.minimum(SIZE - n + r - j, SIZE)]


@pytest.mark.parametrize(("alpha", "seed"), [(0.05, 0), (0.3, 1), (0.6, 2)])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_step_is_rejected_at_every_size_and_the_row_before_is_not(shape, alpha, seed):
    p = np.sort(SHAPES[shape](np.random.default_rng(seed), alpha))
    steps = closed_test(p=p).steps(alpha)
    columns = np.arange(len(steps))
    weakest = np.full((2, len(steps)), np.inf)
    rows = np.array([steps, steps - 1])
    for n, sums in share_sums(p, alpha):
        fits = (rows - columns <= n) & (n <= SIZE - columns)
        np.minimum(weakest, padded(sums, n, columns, rows), out=weakest, where=fits)
    assert 100 < len(steps) < SIZE
    assert np.all(weakest[0] >= 1 - 1e-11)
    assert np.all(weakest[1] < 1 - 1e-11)


@kernel
def remembered(p, alpha, windows):
    tables = tabulate(p, SIZE // 2, alpha, 0, 1501, 1)
    for j, r in windows:
        remember(tables, p, j, r, 0)
    return tables.lowest, tables.sums[0]


def test_sums_that_slide_never_gain_on_the_true_shares():
    p, alpha = np.sort(normal(np.random.default_rng(3), 0.9, 3)), 0.3
    # Values that join one at a time are exact, so nothing hides an error in those that leave.
    windows = [(1500, r) for r in range(1501, 2100)] + [(1500, 1900)]
    n, total = remembered(p, alpha, np.array(windows))
    sums = dict(share_sums(p, alpha))[n]
    assert 0.999 < total / (sums[1500] - sums[1900]) <= 1
