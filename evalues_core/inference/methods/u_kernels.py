"""The search for the weakest padding under a mixture of U-statistics.

A set is held as its elementary symmetric sums E_0 … E_M. These are only ever added and multiplied,
so nothing cancels. With `logs` they are held as logarithms, for values whose products overflow.
`weights` is a tuple, so that each order M compiles to its own unrolled loops.

For n ≥ M values the merged value is top / bottom, with bottom = n(n − 1)…(n − M + 1). Both are
convex in the amount of padding. A secant of top, less a multiple of bottom, is therefore a concave
lower bound, and holds along a whole stretch if it holds at both ends. docs/algorithms.md has more.
"""

import math

import numpy as np

from evalues_core.inference.methods.sums import stretch
from evalues_core.support.jit import kernel, step
from evalues_core.support.meter import exhausted, reached
from evalues_core.support.types import Floats, Ints

Weights = tuple[float, ...]
Flag = tuple[int, ...]  # Empty for false: a length is known when compiling, and a bool is not.
_GLIDE = 4096  # The most columns between two looks at the gauge.


@step
def _spent(gauge: Floats, count: float, weights: Weights, logs: Flag) -> bool:
    """`exhausted`, after this many extensions or values of a set."""
    return exhausted(gauge, count * len(weights) * (40.0 if logs else 2.0))


@step
def _add_product(total: float, a: float, b: float, logs: Flag) -> float:
    if not logs:
        return total + a * b
    high, low = max(total, a + b), min(total, a + b)
    return high if low == -np.inf else high + math.log1p(math.exp(low - high))


@step
def _clear(sums: Floats, row: int, weights: Weights, logs: Flag) -> None:
    for k in range(len(weights) - 1):
        sums[row, k] = -np.inf if logs else 0.0


@step
def _extend(sums: Floats, source: int, target: int, x: float, weights: Weights, logs: Flag) -> None:
    """Write the sums of row `source` with x added to row `target`. Column k holds E_(k+1)."""
    x = np.log(x) if logs else x
    below = 0.0 if logs else 1.0
    for k in range(len(weights) - 1):
        old = sums[source, k]
        sums[target, k] = _add_product(old, below, x, logs)
        below = old


@step
def _joint(a: Floats, i: int, b: Floats, j: int, m: int, logs: Flag) -> float:
    """E_m of the union of the sets in a[i] and b[j]."""
    total = _add_product(a[i, m - 1], b[j, m - 1], 0.0 if logs else 1.0, logs)
    for k in range(m - 1):
        total = _add_product(total, a[i, k], b[j, m - 2 - k], logs)
    return total


@step
def _join(older: Floats, i: int, window: Floats, j: int, weights: Weights, logs: Flag) -> None:
    """Write the union of older[i] and window[j] to window[0]."""
    for m in range(1, len(weights)):
        window[0, m - 1] = _joint(older, i, window, j, m, logs)


@step
def _bottom(n: int, weights: Weights) -> float:
    product = 1.0
    for m in range(len(weights) - 1):
        product *= max(n - m, 1)
    return product


@step
def _top(window: Floats, pad: Floats, i: int, n: int, weights: Weights, logs: Flag) -> float:
    top, factorial, term = weights[0], 1.0, 0.0
    for m in range(1, len(weights)):
        if m <= n:  # Beyond n, U_m stays the product of all n values.
            top *= n - m + 1
            factorial *= m
            if weights[m] > 0 or m == n:
                term = _joint(window, 0, pad, i, m, logs)
                term = factorial * (math.exp(term) if logs else term)
        if weights[m] > 0:
            top += weights[m] * term
    return top


@step
def _value(window: Floats, w: int, pad: Floats, i: int, weights: Weights, logs: Flag) -> float:
    return _top(window, pad, i, w + i, weights, logs) / _bottom(w + i, weights)


@step
def _survivor(
    gauge: Floats,
    window: Floats,
    w: int,
    pad: Floats,
    low: int,
    room: int,
    hint: int,
    limit: float,
    weights: Weights,
    logs: Flag,
) -> int:
    """An amount of padding, from `low` to `room`, with a value at or below `limit`; −1 if none."""
    first = max(low, len(weights) - 1 - w)
    for i in range(low, min(first, room + 1)):
        if _value(window, w, pad, i, weights, logs) <= limit:
            return i
    if first > room:
        return -1
    hint = min(max(hint, first), room)
    i, direction, end = hint, 1, room
    while not _spent(gauge, 3.0, weights, logs):
        top = _top(window, pad, i, w + i, weights, logs)
        if top <= limit * _bottom(w + i, weights):
            return i
        reach = left = (end - i) * direction
        if left > 0:
            slope = _top(window, pad, i + direction, w + i + direction, weights, logs) - top
            if top == np.inf:  # Top never falls, so only smaller paddings can be finite.
                top, slope = (top, 0.0) if direction == 1 else (0.0, 0.0)
            # Where a secant has fallen far below top, what is left of it may be only rounding.
            while reach > 0 and top + slope * reach <= max(
                limit * _bottom(w + i + direction * reach, weights), 1e-4 * top
            ):
                reach >>= 2
        if reach < left:
            i += direction * (reach + 1)
        elif direction == 1 and hint > first:
            i, direction, end = hint - 1, -1, first
        else:
            break
    return -1


@kernel
def padding_sums(gauge: Floats, e: Floats, weights: Weights, logs: Flag, sums: Floats) -> None:
    """Fill row i of `sums` from the i weakest values."""
    _clear(sums, 0, weights, logs)
    for i in range(len(e)):
        if i % 256 == 0 and _spent(gauge, 256.0, weights, logs):
            return
        _extend(sums, i, i + 1, e[len(e) - 1 - i], weights, logs)


@kernel
def weakest_values(
    gauge: Floats, pad: Floats, stop: float, weights: Weights, logs: Flag, out: Floats
) -> int:
    """Write the value of all but the top d to out[d], until one is at or below `stop`; return d."""
    size = len(pad) - 1
    for d in range(size):
        out[d] = _value(pad, 0, pad, size - d, weights, logs)  # Row 0 of pad is the empty set.
        if out[d] <= stop or (d % 256 == 0 and _spent(gauge, 256.0, weights, logs)):
            return d
    return size


@kernel
def walk(
    gauge: Floats,
    e: Floats,
    pad: Floats,
    largest: int,
    limit: float,
    weights: Weights,
    logs: Flag,
    older: Floats,
    steps: Ints,
) -> int:
    """Fill `steps` with the staircase of e, and return how many columns it has.

    The window [j, r) is a queue made of two stacks, so that nothing is subtracted: row k of `older`
    holds the k values before `pivot`, and row 1 of `window` those from `pivot` on.
    Row 2 is the same, further down a diagonal.
    """
    window = np.empty((3, len(weights) - 1))
    j, r, pivot, hint, failed = 0, 1, -1, largest, len(steps)
    while j < len(steps) and not _spent(gauge, 1.0, weights, logs):
        reached(gauge, j / len(steps))
        if r <= j or pivot <= j:
            pivot = r = max(r, j + 1)
            _clear(older, 0, weights, logs)
            _clear(window, 1, weights, logs)
            for k in range(pivot - j):
                if k % 256 == 255 and _spent(gauge, 256.0, weights, logs):
                    return j
                _extend(older, k, k + 1, e[pivot - 1 - k], weights, logs)
        # Along a diagonal the windows only get weaker, so rejecting the last rejects them all.
        # Glide down it for as long as the last weakest padding shows no survivor.
        w, glide = r - j, 0
        room = largest - w
        while room >= 0 and glide < min(pivot - j - 1, failed - j - 1, len(e) - r, _GLIDE):
            _extend(window, 2 if glide else 1, 2, e[r + glide], weights, logs)
            _join(older, pivot - j - glide - 1, window, 2, weights, logs)
            if _value(window, w, pad, min(hint, room), weights, logs) <= limit:
                break
            glide += 1
        _spent(gauge, 4.0 * glide, weights, logs)
        for k in range(glide):
            _extend(window, 2 if k else 1, 2, e[r + k], weights, logs)
        _join(older, pivot - j - glide, window, 2 if glide else 1, weights, logs)
        found = _survivor(gauge, window, w, pad, 0, room, hint, limit, weights, logs)
        if found >= 0:
            hint = found
            if glide:
                failed = j + glide
                continue
        else:
            for k in range(glide + 1):
                steps[j + k] = r + k
            for m in range(len(weights) - 1 if glide else 0):
                window[1, m] = window[2, m]
            j, r = j + glide + 1, r + glide
        failed = len(steps)
        if r < len(e):
            _extend(window, 1, 1, e[r], weights, logs)
            r += 1
        elif found >= 0:
            return j
    return len(steps)


@kernel
def bound(
    gauge: Floats,
    e: Floats,
    pad: Floats,
    largest: int,
    limit: float,
    weights: Weights,
    logs: Flag,
    ranks: Ints,
    most: int,
) -> int:
    """How many of a set's first `most` windows are rejected. Members j to k lie above the tail."""
    window = np.empty((1, len(weights) - 1))
    _clear(window, 0, weights, logs)
    j, k, hint, joining = most - 1, most, largest, most - 1
    while j >= 0 and k <= len(ranks) and not _spent(gauge, 1.0, weights, logs):
        _extend(window, 0, 0, e[ranks[joining]], weights, logs)
        low, high = stretch(ranks, k, len(e))
        room = min(high, largest - (k - j))
        found = _survivor(gauge, window, k - j, pad, low, room, hint, limit, weights, logs)
        if found >= 0:
            j, hint, joining = j - 1, found, j - 1
        else:
            k, joining = k + 1, k
    return j + 1


@kernel
def cells(
    gauge: Floats,
    e: Floats,
    starts: Ints,
    stops: Ints,
    room: Ints,
    pad: Floats,
    least: float,
    lowered: Weights,
    weights: Weights,
    logs: Flag,
) -> Floats:
    """Each window's lowest value over its paddings. No set of M or more is below `least`.

    `lowered` takes most of that off the constant weight, which lets the secants reach further.
    """
    values = np.empty(len(starts))
    window = np.empty((1, len(weights) - 1))
    i = stop = -1
    at = 0
    for cell in range(len(starts) - 1, -1, -1):
        reached(gauge, 1 - cell / len(starts))
        if _spent(gauge, 20.0, weights, logs):
            break
        if stops[cell] != stop:
            i = stop = stops[cell]
            _clear(window, 0, weights, logs)
        while i > starts[cell] and not _spent(gauge, 1.0, weights, logs):
            i -= 1
            _extend(window, 0, 0, e[i], weights, logs)
        w, most, best = stop - i, room[cell], np.inf
        trial = min(at, most)
        if _value(window, w, pad, trial, weights, logs) == np.inf:
            # From M values on, top never falls, so any finite value has one among the first.
            for small in range(min(most, len(weights)) + 1):
                if _value(window, w, pad, small, weights, logs) < np.inf:
                    trial = small
        while trial >= 0:
            # Slide to a local minimum, then look for anything lower: there can be several.
            at, best = trial, _value(window, w, pad, trial, weights, logs)
            stride, misses = 1, 0
            while stride != 0:
                trial = min(max(at + stride, 0), most)
                value = _value(window, w, pad, trial, weights, logs)
                if value < best:
                    at, best, stride, misses = trial, value, 2 * stride, 0
                else:
                    misses += 1
                    stride = -stride if misses % 2 else int(stride / 2)
            if best == 0:
                break
            reach = min(most, len(weights)) if best <= least * (1 + 1e-14) else most
            limit = min(np.nextafter(best * (1 - 2e-15), 0.0), 1e308)
            limit -= weights[0] - lowered[0]
            trial = _survivor(gauge, window, w, pad, 0, reach, at, limit, lowered, logs)
            if trial >= 0 and _value(window, w, pad, trial, weights, logs) >= best:
                break  # Only rounding, at the very ends of the range of floats.
        values[cell] = best
    return values
