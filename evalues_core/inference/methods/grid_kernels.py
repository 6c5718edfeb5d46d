"""Branch and bound over set sizes for grid-harmonic merging.

In a set of n values at level ε, a p-value has the share 1/⌈nℓ_n·p/ε⌉, or none if that is below 1/n,
and the set is rejected when the shares reach 1. A share never rises with n. So for all sizes in a
block [a, b], the shares of b with the padding of a are a lower bound to prune on.
"""

import numpy as np

from evalues_core.inference.methods.sums import harmonic
from evalues_core.support.jit import kernel, step, unordered_sum
from evalues_core.support.types import Floats, Ints

ONE = 1 - 1e-12  # 1/2 + 1/3 + 1/6 must count as 1.
_LIFT = 2.0**200  # Keeps n/ε finite for the smallest p-values.
_BRANCHES = 4


@step
def _rate(n: int, level: float) -> float:
    return n * harmonic(n) / (level * _LIFT)


@step
def _slot(p: float, rate: float) -> float:
    return np.ceil(p * _LIFT * rate)


@step
def _share(p: float, rate: float, n: int) -> float:
    slot = _slot(p, rate)
    return 1 / slot if slot <= n else 0.0


@step
def _end(p: Floats, rate: float, n: int) -> int:
    """How many values have a share."""
    low, high = 0, len(p)
    while low < high:
        middle = (low + high) // 2
        if _slot(p[middle], rate) <= n:
            low = middle + 1
        else:
            high = middle
    return low


@unordered_sum
def _shares(p: Floats, start: int, stop: int, rate: float, n: int) -> float:
    """For ascending p. Division is slow, so four shares at a time go over one denominator."""
    if stop > start and _share(p[stop - 1], rate, n) == 0:
        stop = _end(p[:stop], rate, n)
    total, quarter = 0.0, max(stop - start, 0) // 16 * 4
    q = np.uint64(quarter)
    for i in range(np.uint64(start), np.uint64(start + quarter)):
        a, b = _slot(p[i], rate), _slot(p[i + q], rate)
        c, d = _slot(p[i + q + q], rate), _slot(p[i + q + q + q], rate)
        total += ((a + b) * (c * d) + (c + d) * (a * b)) / ((a * b) * (c * d))
    for k in range(start + 4 * quarter, stop):
        total += 1 / _slot(p[k], rate)
    return total


@step
def _moved(p: Floats, old: int, new: int, rate: float, n: int) -> float:
    """What a sum of shares gains when its end moves from `old` to `new`."""
    total = 0.0
    if abs(new - old) > 8:
        total = _shares(p, min(old, new), max(old, new), rate, n)
    else:
        for i in range(min(old, new), max(old, new)):
            total += _share(p[i], rate, n)
    return total if new > old else -total


@kernel
def total_bound(p: Floats, level: float) -> int:
    dropped = 0
    while dropped < len(p):
        n = len(p) - dropped
        rate = _rate(n, level)
        i, total = _end(p, rate, n), 0.0
        while i > dropped and total < ONE:
            i -= 1
            total += _share(p[i], rate, n)
        if total < ONE:
            break
        dropped = i + 1  # Smaller sets that still hold p[i:] have larger shares.
    return dropped


@step
def _lengthen(p: Floats, j: int, r: int, n: int, rate: float, total: float) -> int:
    """The least row from r on whose window is rejected when padded to size n."""
    while total < ONE and r < len(p):
        total += _share(p[r], rate, n)
        if n > r - j:
            total -= _share(p[len(p) - n + r - j], rate, n)
        r += 1
    return r


@step
def _first_guess(p: Floats, largest: int, level: float, first: int, steps: Ints) -> None:
    """Rows that are certainly needed, from the size that is usually the weakest."""
    ell = harmonic(largest)
    # A share below (1 + 1/ℓ)/n adds less than the larger n takes from the others.
    useless = len(p) - _end(p, _rate(largest, level / (1 + 1 / ell)), largest)
    r = first
    for k in range(-3, len(steps)):  # The first column is repeated until its size settles.
        j = first + max(k, 0)
        r = max(r + (k > 0), j + 1)
        n = min(useless + r - j, largest)
        rate = _rate(n, level)
        padding = _shares(p, len(p) - max(n - (r - j), 0), _end(p, rate, n), rate, n)
        steps[j - first] = r = _lengthen(p, j, r, n, rate, padding + _shares(p, j, r, rate, n))


@kernel
def walk(p: Floats, largest: int, level: float, first: int, steps: Ints) -> None:
    """Fill `steps` with the staircase from column `first` on.

    Each block of sizes inherits only the columns that its parent left undecided. Neighbouring
    columns have nearly the same window, so their sums are slid along rather than recomputed.
    """
    _first_guess(p, largest, level, first, steps)
    depth_limit = 20
    undecided = np.empty((depth_limit, len(steps)), np.int64)
    counts = np.empty(depth_limit, np.int64)
    stack = np.empty((depth_limit * _BRANCHES, 3), np.int64)
    for k in range(len(steps)):
        undecided[0, k] = first + k
    counts[0] = len(steps)
    stack[0, 0], stack[0, 1], stack[0, 2] = 1, largest, 0
    height = 1
    while height > 0:
        height -= 1
        a, n, depth = stack[height, 0], stack[height, 1], stack[height, 2]
        rate = _rate(n, level)
        end = edge = _end(p, rate, n)
        start = stop = kept = 0
        window = padding = 0.0
        for k in range(counts[depth]):
            j = undecided[depth, k]
            r = steps[j - first]
            if j - start + abs(r - stop) >= r - j:
                window = _shares(p, j, r, rate, n)
            else:
                window += _moved(p, stop, r, rate, n) - _moved(p, start, j, rate, n)
            new_edge = min(len(p) - (a - (r - j)), end)
            padding -= _moved(p, edge, new_edge, rate, n)
            start, stop, edge = j, r, new_edge
            if window + padding >= ONE:
                continue
            if a == n:
                steps[j - first] = _lengthen(p, j, r, n, rate, window + padding)
            else:
                undecided[depth + 1, kept] = j
                kept += 1
        if kept > 0:
            counts[depth + 1] = kept
            width = (n - a) // _BRANCHES + 1
            for low in range(a, n + 1, width):
                stack[height, 0], stack[height, 1] = low, min(low + width - 1, n)
                stack[height, 2] = depth + 1
                height += 1


@step
def _set_shares(window: Floats, pad: Floats, n: int, padded_to: int, level: float) -> float:
    rate = _rate(n, level)
    own = _shares(window, 0, _end(window, rate, n), rate, n)
    return own + _shares(pad, len(pad) - (padded_to - len(window)), _end(pad, rate, n), rate, n)


@unordered_sum
def _unsorted_shares(p: Floats, count: int, rate: float, n: int) -> float:
    total = 0.0
    for i in range(count):
        total += _share(p[i], rate, n)
    return total


@step
def _merge(window: Floats, pad: Floats, n: int, low: float, total: float, live: Floats) -> float:
    """The merged value of the window padded to size n, whose shares at `low` add to `total`."""
    high, gap = low, 1 - total
    while total < ONE:
        if high >= 1:
            return 1.0
        low, gap = high, 4 * gap
        high = min(1.0, high * (1 + gap))
        total = _set_shares(window, pad, n, n, high)
    count = 0
    for p, start in ((window, 0), (pad, len(pad) - (n - len(window)))):
        for i in range(start, _end(p, _rate(n, high), n)):
            live[count] = p[i]
            count += 1
    settled, halvings = 0.0, 0
    while high - low > 4e-16 * high + 1e-323:
        middle = low + (high - low) / 2
        if settled + _unsorted_shares(live, count, _rate(n, middle), n) >= ONE:
            high = middle
        else:
            low = middle
        halvings += 1
        if halvings % 8 == 0:  # Set aside the shares that can no longer change.
            slow, fast, kept = _rate(n, high), _rate(n, low), 0
            for i in range(count):
                share = _share(live[i], slow, n)
                if share == _share(live[i], fast, n):
                    settled += share
                else:
                    live[kept] = live[i]
                    kept += 1
            count = kept
    return high


@kernel
def weakest(
    window: Floats,
    pad: Floats,
    smallest: int,
    largest: int,
    hint: int,
    level: float,
    exact: bool,
    live: Floats,
) -> tuple[float, int]:
    """The largest merged value over sizes `smallest` to `largest`, or `level`, and its size.

    Without `exact`, any size that survives at `level` ends the search with the value 1.
    Blocks are taken widest first, so that the level rises in a few large steps.
    """
    blocks = [(smallest, largest)]
    if smallest <= hint <= largest:
        blocks = [(hint, hint), (smallest, largest)]
    done = 0
    while done < len(blocks) and level < 1:
        a, n = blocks[done]
        done += 1
        lowest = _set_shares(window, pad, n, a, level)
        if lowest >= ONE:
            continue
        rate, edge = _rate(n, level), len(pad) + len(window)
        total = lowest + _shares(pad, edge - n, min(edge - a, _end(pad, rate, n)), rate, n)
        if total < ONE:
            level, hint = _merge(window, pad, n, level, total, live) if exact else 1.0, n
        middle = (a + n) // 2
        if middle < n:
            blocks.append((a, middle))
        if middle + 1 < n:
            blocks.append((middle + 1, n - 1))
    return level, hint
