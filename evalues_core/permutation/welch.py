"""Welch's t under many relabellings, from one group's sums and sums of squares.

Those are two matrix products, but BLAS is not used: its threads wait on each other at every call,
which is many times slower when anything else runs on the machine.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import numpy as np
from joblib import cpu_count

from evalues_core.permutation.relabelling import Relabellings
from evalues_core.support.jit import kernel, step
from evalues_core.support.types import Floats, Ints

# Features a block: few enough to stay in the processor's cache.
_BLOCK = 256
# A variance below this share of the terms it is the difference of is recomputed from the values.
_CANCELLED = 1e-4
# Values of |t| this close are tied. It exceeds the rounding that _CANCELLED lets through, and
# counting too many ties only weakens p and e.
_TIE = 1e-8


def welch_test(
    values: Floats, relabellings: Relabellings, power: int, advance: Callable[[int], None]
) -> Floats:
    """A row (difference, t, p, e) for each row of `values`: finite numbers, not all equal.

    The leading group must not be the larger. `advance` hears of each lot of t values done.
    """
    # A power of two rescales without rounding, and keeps squares in range.
    _, exponent = np.frexp(np.abs(values).max(axis=1))
    values = np.ldexp(values, -exponent[:, None], order="C")
    size = relabellings.size
    difference, t = _observed(values, (np.arange(values.shape[1]) < size).astype(np.float64))

    blocks = [slice(start, start + _BLOCK) for start in range(0, len(values), _BLOCK)]
    standard = [_standardised(values[block]) for block in blocks]
    # The observed labelling counts once in both.
    as_large, ratio_sum = np.ones(len(values)), np.ones(len(values))

    def compare(block: slice, columns: Floats, batch: Floats) -> int:
        _compare(values[block], columns, batch, t[block], power, as_large[block], ratio_sum[block])
        return len(batch) * columns.shape[1]

    with ThreadPoolExecutor(cpu_count()) as pool:
        for batch in relabellings.batches():
            advance(sum(pool.map(compare, blocks, standard, repeat(batch))))

    total = relabellings.others + 1
    return np.column_stack([np.ldexp(difference, exponent), t, as_large / total, total / ratio_sum])


def _standardised(values: Floats) -> Floats:
    """A column for each feature, with sum 0 and sum of squares 1. Neither step changes t."""
    # Taking off one of the values first removes a large offset exactly.
    centred = values - values[:, :1]
    centred -= centred.mean(axis=1, keepdims=True)
    return np.ascontiguousarray(centred.T / np.linalg.norm(centred, axis=1))


@step
def _moments(row: Floats, labels: Floats, group: float) -> tuple[float, float, float]:
    """One of a group's values, its mean less that value, and the variance of its mean."""
    count, origin, total, spread = 0, 0.0, 0.0, 0.0
    for i in range(len(row)):
        if labels[i] == group:
            if count == 0:
                origin = row[i]
            count += 1
            total += row[i] - origin
    mean = total / count
    for i in range(len(row)):
        if labels[i] == group:
            spread += (row[i] - origin - mean) ** 2
    return origin, mean, spread / (count * (count - 1))


@step
def _welch(row: Floats, labels: Floats) -> tuple[float, float]:
    """The difference of means and t, free of cancellation. Two constant groups give t = ±∞."""
    origin, mean, variance = _moments(row, labels, 1.0)
    other_origin, other_mean, other_variance = _moments(row, labels, 0.0)
    difference = (origin - other_origin) + (mean - other_mean)
    return difference, difference / np.sqrt(variance + other_variance)


@kernel
def _observed(values: Floats, labels: Floats) -> tuple[Floats, Floats]:
    difference, t = np.empty(len(values)), np.empty(len(values))
    for k in range(len(values)):
        difference[k], t[k] = _welch(values[k], labels)
    return difference, t


@step
def _group_sums(columns: Floats, chosen: Ints, sums: Floats, squares: Floats) -> None:
    for k in range(len(sums)):
        sums[k] = squares[k] = 0.0
    # Four samples at a time, because storing the totals costs more than adding to them.
    fours = len(chosen) - len(chosen) % 4
    for i in range(0, fours, 4):
        a, b = columns[chosen[i]], columns[chosen[i + 1]]
        c, d = columns[chosen[i + 2]], columns[chosen[i + 3]]
        for k in range(len(sums)):
            w, x, y, z = a[k], b[k], c[k], d[k]
            sums[k] += (w + x) + (y + z)
            squares[k] += (w * w + x * x) + (y * y + z * z)
    for i in range(fours, len(chosen)):
        a = columns[chosen[i]]
        for k in range(len(sums)):
            sums[k] += a[k]
            squares[k] += a[k] * a[k]


@step
def _square_t(sums: Floats, squares: Floats, size: int, rest: int, out: Floats) -> int:
    """t² from a group's standardised values, or −1 where it cancels. Returns how often it did."""
    weight, rest_weight = 1 / (size * (size - 1)), 1 / (rest * (rest - 1))
    between = weight / size + rest_weight / rest
    gap = (1 / size + 1 / rest) ** 2
    cancelled = 0
    for k in range(len(sums)):
        square = sums[k] * sums[k]
        whole = (weight - rest_weight) * squares[k] + rest_weight
        variance = whole - between * square
        lost = variance < _CANCELLED * whole
        cancelled += lost
        out[k] = -1.0 if lost else gap * square / variance
    return cancelled


@step
def _half_power(base: Floats, power: int, out: Floats) -> None:
    """base^(power/2), spoiling `base`. Repeated squaring is vectorised; a call to pow is not."""
    for k in range(len(base)):
        out[k] = np.sqrt(base[k]) if power % 2 else 1.0
    remaining = power // 2
    while remaining:
        for k in range(len(base)):
            out[k] *= base[k] if remaining % 2 else 1.0
            base[k] *= base[k]
        remaining //= 2


@kernel
def _compare(
    values: Floats,
    columns: Floats,
    batch: Floats,
    t: Floats,
    power: int,
    as_large: Floats,
    ratio_sum: Floats,
) -> None:
    """Count the relabellings with T at least the observed, and add up T over the observed T.

    Only these ratios are raised to the power: one that overflows makes e = 0, its rounded value.
    """
    count = len(t)
    sums, squares, t_squared = np.empty(count), np.empty(count), np.empty(count)
    tied, ratio, term = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        tied[k] = max(abs(t[k]) * (1 - _TIE) - _TIE, 0.0) ** 2
    for b in range(len(batch)):
        labels = batch[b]
        chosen = np.nonzero(labels)[0]
        _group_sums(columns, chosen, sums, squares)
        if _square_t(sums, squares, len(chosen), len(labels) - len(chosen), t_squared):
            for k in range(count):
                if t_squared[k] < 0:
                    t_squared[k] = _welch(values[k], labels)[1] ** 2
        for k in range(count):
            reached = t_squared[k] >= tied[k]
            as_large[k] += reached
            quotient = t_squared[k] / (t[k] * t[k])
            # A tie counts as 1, which also settles 0/0 and ∞/∞.
            ratio[k] = 1.0 if reached & (not quotient > 1) else quotient
        _half_power(ratio, power, term)
        for k in range(count):
            ratio_sum[k] += term[k]
