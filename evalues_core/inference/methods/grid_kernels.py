"""Grid-harmonic's total bound, and its branch and bound over set sizes for one window.

For all sizes in a block [a, b], the shares of b with the padding of a are a lower bound to prune
on. docs/algorithms.md derives the kernels.
"""

import numpy as np

from evalues_core.inference.methods.grid_shares import (
    LIFT,
    ONE,
    end_of,
    rate_of,
    share,
    shares,
    slot_of,
)
from evalues_core.inference.methods.sums import harmonic, weakest_sums
from evalues_core.support.jit import kernel, step, unordered_sum
from evalues_core.support.meter import exhausted
from evalues_core.support.types import Floats, Ints


@kernel
def total_bound(gauge: Floats, p: Floats, level: float) -> int:
    dropped = 0
    while dropped < len(p):
        n = len(p) - dropped
        rate = rate_of(n, level)
        i, total = end_of(p, rate, n), 0.0
        if exhausted(gauge, 100.0 + i - dropped):
            break
        while i > dropped and total < ONE:
            i -= 1
            total += share(p[i], rate, n)
        if total < ONE:
            break
        dropped = i + 1  # Smaller sets that still hold p[i:] have larger shares.
    return dropped


def inverse_sums(p: Floats) -> Floats:
    """The table that `_with_tail` takes. It must cover every value that has a share."""
    return weakest_sums(1 / (p * LIFT))


@step
def _above_tail(ranks: Ints, cut: int) -> int:
    """How many of a window lie above the tail, once it is padded to all but `cut` values."""
    low, high = 0, len(ranks)
    while low < high:
        middle = (low + high) // 2
        if ranks[middle] - middle < cut:
            low = middle + 1
        else:
            high = middle
    return low


@step
def _with_tail(
    gauge: Floats, p: Floats, inverses: Floats, own: float, start: int, rate: float, n: int
) -> float:
    """`own` and the shares of p[start:], or else a bound on that sum on the same side of ONE.

    With x = p × rate, a share lies between 1/(x + 1) and 1/x, and the table sums the latter.
    """
    if own >= ONE or start == len(p) or slot_of(p[start], rate) > n:
        return own
    end, x = end_of(p, rate, n), p[start] * LIFT * rate
    whole, beyond = inverses[-1 - start] / rate, inverses[-1 - end] / rate
    least = own + (whole * (1 - 1e-14) - beyond) * x / (x + 1)
    if least >= ONE:
        return least
    most = own + whole * (1 + 1e-14) - beyond
    if most < ONE:
        return most
    exhausted(gauge, (end - start) / 4)
    return own + shares(p, start, end, rate, n)


@step
def _first_level(gauge: Floats, p: Floats, inverses: Floats, rank: int) -> tuple[float, int]:
    """A level that one value's adjusted value reaches, usually exactly, and the size that shows it.

    Below nℓ_n·p its share is at most 1/2. The tail's shares at that level only rise with n.
    """
    low, high, level = 1, len(p) - rank, p[rank]
    while low < high:
        n = (low + high + 1) // 2
        trial = n * harmonic(n) * p[rank] * (1 + 4.5e-16)
        if _with_tail(gauge, p, inverses, 0.5, len(p) - n + 1, rate_of(n, trial), n) < ONE:
            low, level = n, trial
        else:
            high = n - 1
    return level, low


@unordered_sum
def _unsorted_shares(p: Floats, count: int, rate: float, n: int) -> float:
    total = 0.0
    for i in range(count):
        total += share(p[i], rate, n)
    return total


@step
def _apart(low: float, high: float, fraction: float) -> bool:
    return high - low > fraction * high + 1e-323


@step
def _merge(
    gauge: Floats,
    p: Floats,
    inverses: Floats,
    window: Floats,
    n: int,
    low: float,
    total: float,
    live: Floats,
) -> float:
    """The merged value of the window and the tail that make n, whose shares at `low` are `total`.

    Widen the interval until it holds the value, and halve it until few shares differ between its
    ends. Only those are added from then on.
    """
    start, high, gap = len(p) - n + len(window), np.inf, 1 - total
    while high == np.inf or _apart(low, high, 1 / (64 * n)):
        if low >= 1:
            return 1.0
        gap *= 4
        trial = min(1.0, low * (1 + gap)) if high == np.inf else low + (high - low) / 2
        rate = rate_of(n, trial)
        own = shares(window, 0, len(window), rate, n)
        if _with_tail(gauge, p, inverses, own, start, rate, n) >= ONE:
            high = trial
        else:
            low = trial
    slow, fast = rate_of(n, high), rate_of(n, low)
    settled, count = 0.0, 0
    for values in (window, p[start:]):
        end = end_of(values, slow, n)
        exhausted(gauge, 3.0 * end)
        settled += shares(values, 0, end, fast, n)
        for value in values[:end]:
            if slot_of(value, slow) != slot_of(value, fast):
                live[count] = value
                count += 1
    settled -= _unsorted_shares(live, count, fast, n)
    while _apart(low, high, 4e-16):
        middle = low + (high - low) / 2
        if settled + _unsorted_shares(live, count, rate_of(n, middle), n) >= ONE:
            high = middle
        else:
            low = middle
    return high


@kernel
def weakest(
    gauge: Floats,
    p: Floats,
    inverses: Floats,
    window: Floats,
    ranks: Ints,
    largest: int,
    hint: int,
    level: float,
    live: Floats,
) -> tuple[float, int]:
    """A window's largest merged value over sizes up to `largest`, or `level`, and its size.

    `live` is room to find the value. With none, a size that survives at `level` gives 1.
    Blocks are taken widest first, so that the level rises in a few large steps.
    """
    if len(window) == 1 and len(live):
        first, hint = _first_level(gauge, p, inverses, ranks[0])
        level = max(level, first)
    blocks = [(len(window), largest)]
    if len(window) <= hint < largest:
        blocks = [(len(window), hint), (hint + 1, largest)]
    done = 0
    while done < len(blocks) and level < 1 and not exhausted(gauge, 200 + len(window) / 4):
        a, n = blocks[done]
        done += 1
        rate, above = rate_of(n, level), _above_tail(ranks, len(p) - a)
        own = shares(window, 0, above, rate, n)
        total = _with_tail(gauge, p, inverses, own, len(p) - a + above, rate, n)
        if total >= ONE:
            continue
        if a < n:
            fewer = _above_tail(ranks, len(p) - n)
            own -= shares(window, fewer, above, rate, n)
            total, above = _with_tail(gauge, p, inverses, own, len(p) - n + fewer, rate, n), fewer
        if total < ONE:
            if len(live) == 0:
                return 1.0, n
            level, hint = _merge(gauge, p, inverses, window[:above], n, level, total, live), n
        middle = (a + n) // 2
        if middle < n:
            blocks.append((a, middle))
        if middle + 1 < n:
            blocks.append((middle + 1, n - 1))
    return min(level, 1.0), hint
