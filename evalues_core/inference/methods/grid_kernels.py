"""Branch and bound over set sizes for grid-harmonic merging.

In a set of n values at level ε, a p-value has the share 1/⌈nℓ_n·p/ε⌉, or none if that is below 1/n,
and the set is rejected when the shares reach 1. A share never rises with n. So for all sizes in a
block [a, b], the shares of b with the padding of a are a lower bound to prune on.
docs/algorithms.md derives the kernels.
"""

import numpy as np

from evalues_core.inference.methods.sums import harmonic, weakest_sums
from evalues_core.support.jit import kernel, step, unordered_sum
from evalues_core.support.meter import exhausted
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
def total_bound(gauge: Floats, p: Floats, level: float) -> int:
    dropped = 0
    while dropped < len(p):
        n = len(p) - dropped
        rate = _rate(n, level)
        i, total = _end(p, rate, n), 0.0
        if exhausted(gauge, 100.0 + i - dropped):
            break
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
def _first_guess(
    gauge: Floats, p: Floats, largest: int, level: float, first: int, steps: Ints
) -> None:
    """Rows that are certainly needed, from the size that is usually the weakest."""
    ell = harmonic(largest)
    # A share below (1 + 1/ℓ)/n adds less than the larger n takes from the others.
    useless = len(p) - _end(p, _rate(largest, level / (1 + 1 / ell)), largest)
    r = first
    for k in range(-3, len(steps)):  # The first column is repeated until its size settles.
        j = first + max(k, 0)
        r = max(r + (k > 0), j + 1)
        if exhausted(gauge, 100 + (r - j) / 4):
            return
        n = min(useless + r - j, largest)
        rate = _rate(n, level)
        padding = _shares(p, len(p) - max(n - (r - j), 0), _end(p, rate, n), rate, n)
        steps[j - first] = r = _lengthen(p, j, r, n, rate, padding + _shares(p, j, r, rate, n))


@kernel
def walk(gauge: Floats, p: Floats, largest: int, level: float, first: int, steps: Ints) -> None:
    """Fill `steps` with the staircase from column `first` on.

    Each block of sizes inherits only the columns that its parent left undecided. Neighbouring
    columns have nearly the same window, so their sums are slid along rather than recomputed.
    """
    _first_guess(gauge, p, largest, level, first, steps)
    depth_limit = 20
    undecided = np.empty((depth_limit, len(steps)), np.int64)
    counts = np.empty(depth_limit, np.int64)
    stack = np.empty((depth_limit * _BRANCHES, 3), np.int64)
    for k in range(len(steps)):
        undecided[0, k] = first + k
    counts[0] = len(steps)
    stack[0, 0], stack[0, 1], stack[0, 2] = 1, largest, 0
    height, work = 1, 0.0
    while height > 0 and not exhausted(gauge, work):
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
        work = 100 + 15 * counts[depth] + (stop - start + end - edge) / 4
        if kept > 0:
            counts[depth + 1] = kept
            width = (n - a) // _BRANCHES + 1
            for low in range(a, n + 1, width):
                stack[height, 0], stack[height, 1] = low, min(low + width - 1, n)
                stack[height, 2] = depth + 1
                height += 1


def inverse_sums(p: Floats) -> Floats:
    """The table that `_with_tail` takes. It must cover every value that has a share."""
    return weakest_sums(1 / (p * _LIFT))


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
    if own >= ONE or start == len(p) or _slot(p[start], rate) > n:
        return own
    end, x = _end(p, rate, n), p[start] * _LIFT * rate
    whole, beyond = inverses[-1 - start] / rate, inverses[-1 - end] / rate
    least = own + (whole * (1 - 1e-14) - beyond) * x / (x + 1)
    if least >= ONE:
        return least
    most = own + whole * (1 + 1e-14) - beyond
    if most < ONE:
        return most
    exhausted(gauge, (end - start) / 4)
    return own + _shares(p, start, end, rate, n)


@step
def _first_level(gauge: Floats, p: Floats, inverses: Floats, rank: int) -> tuple[float, int]:
    """A level that one value's adjusted value reaches, usually exactly, and the size that shows it.

    Below nℓ_n·p its share is at most 1/2. The tail's shares at that level only rise with n.
    """
    low, high, level = 1, len(p) - rank, p[rank]
    while low < high:
        n = (low + high + 1) // 2
        trial = n * harmonic(n) * p[rank] * (1 + 4.5e-16)
        if _with_tail(gauge, p, inverses, 0.5, len(p) - n + 1, _rate(n, trial), n) < ONE:
            low, level = n, trial
        else:
            high = n - 1
    return level, low


@unordered_sum
def _unsorted_shares(p: Floats, count: int, rate: float, n: int) -> float:
    total = 0.0
    for i in range(count):
        total += _share(p[i], rate, n)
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
        rate = _rate(n, trial)
        own = _shares(window, 0, len(window), rate, n)
        if _with_tail(gauge, p, inverses, own, start, rate, n) >= ONE:
            high = trial
        else:
            low = trial
    slow, fast = _rate(n, high), _rate(n, low)
    settled, count = 0.0, 0
    for values in (window, p[start:]):
        end = _end(values, slow, n)
        exhausted(gauge, 3.0 * end)
        settled += _shares(values, 0, end, fast, n)
        for value in values[:end]:
            if _slot(value, slow) != _slot(value, fast):
                live[count] = value
                count += 1
    settled -= _unsorted_shares(live, count, fast, n)
    while _apart(low, high, 4e-16):
        middle = low + (high - low) / 2
        if settled + _unsorted_shares(live, count, _rate(n, middle), n) >= ONE:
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
        rate, above = _rate(n, level), _above_tail(ranks, len(p) - a)
        own = _shares(window, 0, above, rate, n)
        total = _with_tail(gauge, p, inverses, own, len(p) - a + above, rate, n)
        if total >= ONE:
            continue
        if a < n:
            fewer = _above_tail(ranks, len(p) - n)
            own -= _shares(window, fewer, above, rate, n)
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
