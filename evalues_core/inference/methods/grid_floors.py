"""Tables that show, without a pass over a window, that it is rejected at most set sizes.

Times its size's rate, a share is at least a *floor* that is the same for all sizes, and exceeds it
by at most a *gap*. Each chunk of sizes also remembers the true shares of one padded window, which
bound those of the windows near it. docs/algorithms.md derives the bounds.
"""

from typing import NamedTuple

import numpy as np

from evalues_core.inference.methods.grid_shares import (
    LIFT,
    end_of,
    rate_of,
    share,
    slot_of,
)
from evalues_core.inference.methods.sums import weakest_sums
from evalues_core.support.jit import kernel, step
from evalues_core.support.types import Floats, Ints

_CHUNK = 128


class Tables(NamedTuple):
    """Sizes are counted from `lowest`, and values back from `top`, where shares end."""

    lowest: int
    top: int
    floors: Floats  # Running sums.
    gaps: Floats
    rates: Floats
    needs: Floats  # What a set's floors must reach at each size.
    sums: Floats  # Each size's shares of p[start:stop] and p[edge:],
    marks: Ints  # where each chunk has a row (start, stop, edge).
    margin: float  # For the rounding in `sums`.
    heights: Floats  # No need of a chunk is above the line height + slope × size,
    slope: float
    turn: int  # and this many floors are below its slope.


@step
def lowest_size(p: Floats, largest: int, level: float, stop: int, width: int) -> tuple[int, int]:
    """A size whose padding has no share, so that none below is weaker; and where its shares end."""
    lowest, top, end = largest, 0, stop
    while end > top:
        top = end
        lowest = min(len(p) - top + width, largest)
        end = end_of(p, rate_of(lowest, level), lowest)
    return lowest, top


@kernel
def tabulate(p: Floats, largest: int, level: float, first: int, stop: int, width: int) -> Tables:
    """For the columns from `first` to `stop`, whose windows have at least this width."""
    lowest, top = lowest_size(p, largest, level, stop, width)
    count = largest - lowest + 1
    rates, needs = np.empty(count), np.empty(count)
    for k in range(count):
        rates[k] = rate_of(lowest + k, level)
    floor, gap = np.empty(top - first), np.empty(top - first)
    values, unit, most = p[first:top], 1 / rates[0], rates[-1]
    for i in range(len(values)):
        floor[i] = 1 / (values[i] * LIFT + unit)
        gap[i] = min(1 / (values[i] * LIFT), most) - floor[i]
    floors, end = weakest_sums(floor), top
    margin = 1 + 1e-11 + 1e-16 * len(values)
    for k in range(count):
        while end > first and slot_of(p[end - 1], rates[k]) > lowest + k:
            end -= 1
        needs[k] = rates[k] * margin + floors[top - end] + 1e-15 * floors[-1]
    chunks, slope, turn = count // _CHUNK + 1, (needs[-1] - needs[0]) / count, 0
    heights = np.full(chunks, -np.inf)
    for k in range(count):
        heights[k // _CHUNK] = max(heights[k // _CHUNK], needs[k] - slope * k)
    while turn < len(floor) and floor[-1 - turn] < slope:
        turn += 1
    gaps, sums, marks = weakest_sums(gap), np.zeros(count), np.full((chunks, 3), top)
    return Tables(
        lowest, top, floors, gaps, rates, needs, sums, marks, margin, heights, slope, turn
    )


@step
def _between(sums: Floats, top: int, start: int, stop: int) -> float:
    return sums[max(top - start, 0)] - sums[max(top - stop, 0)] if stop > start else 0.0


@step
def _short(t: Tables, size: int, bare: int, own: float, moved: float, tail: float) -> bool:
    k, padding = np.uint64(size), np.uint64(size - bare)  # Unsigned indices can be vectorised.
    known = t.sums[k] * t.rates[k] + moved - max(t.needs[k], t.rates[k] * t.margin + tail)
    return max(own - t.needs[k], known) + t.floors[padding] < 0


@step
def _bare(t: Tables, size: int, width: int) -> int:
    """The last size whose padding has no share."""
    return min(size - t.top + width - t.lowest, len(t.needs) - 1)


@step
def _edge(t: Tables, chunk: int, bare: int) -> int:
    """Where the padding starts that all of a chunk's sizes have."""
    return t.top - max(chunk * _CHUNK - bare, 0)


@step
def _last_short(t: Tables, low: int, high: int, bare: int, own: float, r: int) -> int:
    """The last of these sizes of one chunk at which neither bound is enough, or −1."""
    chunk = high // _CHUNK
    start, stop, edge = t.marks[chunk, 0], t.marks[chunk, 1], t.marks[chunk, 2]
    lost = _between(t.gaps, t.top, max(r, start), stop)
    lost += _between(t.gaps, t.top, edge, _edge(t, chunk, bare))
    moved, tail = own - _between(t.floors, t.top, start, stop) - lost, t.floors[t.top - edge]
    count = 0
    for k in range(low, high + 1):
        count += _short(t, k, bare, own, moved, tail)
    if count == 0:
        return -1
    while not _short(t, high, bare, own, moved, tail):
        high -= 1
    return high


@step
def last_open(t: Tables, size: int, j: int, r: int, high: int) -> int:
    """The last size up to `high` at which p[j:r] may survive, or −1. `size` is len(p).

    Columns must be asked about from the last to the first.
    """
    bare, own = _bare(t, size, r - j), _between(t.floors, t.top, j, r)
    while high >= bare:
        chunk = high // _CHUNK
        low = max(chunk * _CHUNK, bare)
        # The floors are convex, so they come closest to the line here.
        k = min(max(bare + t.turn, low), high)
        if own + t.floors[k - bare] < t.heights[chunk] + t.slope * k:
            k = _last_short(t, low, high, bare, own, r)
            if k >= 0:
                return k
        high = low - 1
    return -1


@step
def _add(values: Floats, gained: bool, rates: Floats, n: int, sums: Floats) -> None:
    """Add these values' shares at each size from n on, or take them away, erring downwards.

    Division is slow. The shares of eight neighbours lie between 1/slot's tangent and its chord.
    """
    eights = end_of(values, rates[-1], n + len(rates) - 1) // 8 * 8
    for i in range(0, eights, 8):
        a, b, c, d, e, f, g, h = values[i : i + 8]
        for k in range(len(rates)):
            rate = rates[k]
            least, most = slot_of(a, rate), slot_of(h, rate)
            slots = least + slot_of(b, rate) + slot_of(c, rate) + slot_of(d, rate)
            slots += most + slot_of(e, rate) + slot_of(f, rate) + slot_of(g, rate)
            sums[k] += 64 / slots if gained else (slots - 8 * (least + most)) / (least * most)
    for value in values[eights : end_of(values, rates[0], n)]:
        for k in range(len(rates)):
            sums[k] += (1 if gained else -1) * share(value, rates[k], n + k)


@step
def least_padding(t: Tables, size: int, width: int, k: int) -> float:
    """A window of this width gets at least these shares from its padding at size k."""
    return max(1 + (t.floors[k - _bare(t, size, width)] - t.needs[k]) / t.rates[k], 0.0)


@step
def remember(t: Tables, p: Floats, j: int, r: int, k: int) -> int:
    """Give size k's chunk this window or, if it has it, its padding. Returns the shares added."""
    chunk = k // _CHUNK
    low, marks = chunk * _CHUNK, t.marks[chunk]
    rates, sums = t.rates[low : low + _CHUNK], t.sums[low : low + _CHUNK]
    away = abs(marks[0] - j) + abs(marks[1] - r)
    if away > r - j:
        marks[0], marks[1], marks[2] = j, j, t.top
        for i in range(len(sums)):
            sums[i] = 0.0
    wanted = (j, r, marks[2] if away else _edge(t, chunk, _bare(t, len(p), r - j)))
    count = 0
    for i in range(3):
        values = p[min(marks[i], wanted[i]) : max(marks[i], wanted[i])]
        _add(values, (wanted[i] > marks[i]) == (i == 1), rates, t.lowest + low, sums)
        marks[i], count = wanted[i], count + len(values)
    return count * len(sums)
