"""Grid-harmonic's staircase: guess each row from one size, then prove it against all the others."""

import numpy as np

from evalues_core.inference.methods.grid_floors import (
    Tables,
    last_open,
    least_padding,
    lowest_size,
    remember,
    tabulate,
)
from evalues_core.inference.methods.grid_shares import ONE, end_of, rate_of, share, shares
from evalues_core.inference.methods.sums import harmonic
from evalues_core.support.jit import kernel, step
from evalues_core.support.meter import exhausted
from evalues_core.support.types import Floats, Ints

_NARROW = 128  # Up to this width, a pass for a size or two costs less than one for a chunk.
_NEAR = 32  # A guess keeps its size until the usual weakest one is this far away.


@step
def _lengthen(p: Floats, j: int, r: int, n: int, rate: float, total: float) -> tuple[int, float]:
    """The least row from r on whose window is rejected when padded to size n, and its shares."""
    while total < ONE and r < len(p):
        total += share(p[r], rate, n)
        if n > r - j:
            total -= share(p[len(p) - n + r - j], rate, n)
        r += 1
    return r, total


@step
def _afresh(p: Floats, j: int, r: int, n: int, rate: float) -> tuple[int, float]:
    """`_lengthen`, when the shares are not known yet."""
    padding = shares(p, len(p) - max(n - (r - j), 0), len(p), rate, n)
    return _lengthen(p, j, r, n, rate, shares(p, j, r, rate, n) + padding)


@kernel
def guess(gauge: Floats, p: Floats, largest: int, level: float, columns: int) -> Ints:
    """Rows that are certainly needed, from sizes near the one that is usually the weakest."""
    # A share below (1 + 1/ℓ)/n adds less than the larger n takes from the others.
    useless = len(p) - end_of(p, rate_of(largest, level / (1 + 1 / harmonic(largest))), largest)
    steps = np.empty(columns, np.int64)
    r, n, rate, total = 1, 0, 0.0, 0.0
    for j in range(columns):
        if j > 0:
            total += share(p[r], rate, n) - share(p[j - 1], rate, n)
            r, total = _lengthen(p, j, r + 1, n, rate, total)
        while min(useless + r - j, largest) > n + min(_NEAR, n // _NEAR):
            if exhausted(gauge, 100 + (r - j) / 8):
                return steps
            n = min(useless + r - j, largest)
            rate = rate_of(n, level)
            r, total = _afresh(p, j, r, n, rate)
        steps[j] = r
    return steps


@step
def _least_row(gauge: Floats, p: Floats, tables: Tables, j: int, r: int) -> tuple[int, int]:
    """The least row from r on that every size rejects, and the last size that raised it, or 0."""
    weakest = 0
    k = last_open(tables, len(p), j, r, len(tables.rates) - 1)
    while k >= 0:
        work = remember(tables, p, j, r, k) if r - j > _NARROW else 0
        if work == 0:  # The tables know this window already, and still cannot tell.
            n, rate, before = tables.lowest + k, tables.rates[k], r
            total = shares(p, j, r, rate, n) + least_padding(tables, len(p), r - j, k)
            if total < ONE:
                r, total = _afresh(p, j, r, n, rate)
                weakest = n if r > before else weakest
            edge, work = len(p) - n + r - j, r - j + k
            strongest = share(p[edge], rate, n) if edge < len(p) else 0.0
            if strongest == 0:
                break
            # Each smaller size loses one value of padding, and no share falls.
            k -= 1 + int(min(max(total - ONE, 0.0) / strongest, k))
        if exhausted(gauge, 200 + work / 16):
            break
        k = last_open(tables, len(p), j, r, k)
    return r, weakest


@step
def _run_start(p: Floats, largest: int, level: float, first: int, steps: Ints, k: int) -> int:
    """Floors are tight near their lowest size, so tables serve until it falls by a fifth."""
    width = steps[k] - first - k
    narrowest = width - lowest_size(p, largest, level, first + k + 1, width)[0] // 5
    while k > 0 and steps[k - 1] - first - (k - 1) >= narrowest:
        k -= 1
    return k


@kernel
def prove(gauge: Floats, p: Floats, largest: int, level: float, first: int, steps: Ints) -> None:
    """Raise the guessed `steps`, from column `first` on, to the true ones."""
    stop, later, hint = len(steps), len(p) + 1, 0
    while stop > 0:
        start = _run_start(p, largest, level, first, steps, stop - 1)
        width = steps[start] - first - start
        tables = tabulate(p, largest, level, first + start, first + stop, width)
        exhausted(gauge, 5.0 * (len(tables.floors) + len(tables.rates)))
        for k in range(stop - 1, start - 1, -1):
            j, r, weakest = first + k, steps[k], 0
            if hint:  # The last guess was poor, so this one probably is too.
                r = _afresh(p, j, r, hint, rate_of(hint, level))[0]
            # A window is stronger than the next column's of the same width.
            if r + 1 < later:
                r, weakest = _least_row(gauge, p, tables, j, r)
            if (hint or r + 1 < later) and exhausted(gauge, 200.0 + hint / 8):
                return
            hint = (weakest or hint) if r > steps[k] + 1 else 0
            steps[k] = later = r
        stop = start
