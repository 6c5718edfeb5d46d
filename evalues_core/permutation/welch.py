"""Welch's t under many relabellings, from two matrix products and one pass over them."""

from collections.abc import Callable

import numpy as np

from evalues_core.jit import kernel
from evalues_core.permutation.relabelling import Relabellings
from evalues_core.types import Floats

# Features a block: few enough for the products to stay in the processor's cache.
_BLOCK = 512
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
    squared = [columns**2 for columns in standard]
    # The observed labelling counts once in both.
    as_large, ratio_sum = np.ones(len(values)), np.ones(len(values))
    for labels in relabellings.batches():
        for block, columns, squares in zip(blocks, standard, squared, strict=True):
            t_squared = labels @ columns
            _square_t(t_squared, labels @ squares, labels, values[block], size)
            _tally(t_squared, t[block], power, as_large[block], ratio_sum[block])
            advance(t_squared.size)

    total = relabellings.others + 1
    return np.column_stack([np.ldexp(difference, exponent), t, as_large / total, total / ratio_sum])


def _standardised(values: Floats) -> Floats:
    """A column for each feature, with sum 0 and sum of squares 1. Neither step changes t."""
    # Taking off one of the values first removes a large offset exactly.
    centred = values - values[:, :1]
    centred -= centred.mean(axis=1, keepdims=True)
    return np.ascontiguousarray(centred.T / np.linalg.norm(centred, axis=1))


@kernel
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


@kernel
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


@kernel
def _square_t(sums: Floats, squares: Floats, labels: Floats, values: Floats, size: int) -> None:
    """Overwrite the chosen group's sums of standardised values with t²."""
    rest = labels.shape[1] - size
    weight, rest_weight = 1 / (size * (size - 1)), 1 / (rest * (rest - 1))
    between = weight / size + rest_weight / rest
    gap = (1 / size + 1 / rest) ** 2
    for b in range(len(sums)):
        row, row_squares = sums[b], squares[b]
        cancelled = 0
        for k in range(len(row)):
            square = row[k] * row[k]
            whole = (weight - rest_weight) * row_squares[k] + rest_weight
            variance = whole - between * square
            lost = variance < _CANCELLED * whole
            cancelled += lost
            row[k] = -1.0 if lost else gap * square / variance
        # The rare repair has its own loop so that the one above is vectorised.
        if cancelled:
            for k in range(len(row)):
                if row[k] < 0:
                    row[k] = _welch(values[k], labels[b])[1] ** 2


@kernel
def _tally(t_squared: Floats, t: Floats, power: int, as_large: Floats, ratio_sum: Floats) -> None:
    """Count the relabellings with T at least the observed, and add up T over the observed T.

    Only these ratios are raised to the power: one that overflows makes e = 0, its rounded value.
    """
    count = len(t)
    tied, ratio, term = np.empty(count), np.empty(count), np.empty(count)
    for k in range(count):
        tied[k] = max(abs(t[k]) * (1 - _TIE) - _TIE, 0.0) ** 2
    for b in range(len(t_squared)):
        row = t_squared[b]
        for k in range(count):
            reached = row[k] >= tied[k]
            as_large[k] += reached
            quotient = row[k] / (t[k] * t[k])
            # A tie counts as 1, which also settles 0/0 and ∞/∞.
            ratio[k] = 1.0 if reached & (not quotient > 1) else quotient
        for k in range(count):
            term[k] = np.sqrt(ratio[k]) if power % 2 else 1.0
        # Repeated squaring is vectorised; a call to pow is not.
        remaining = power // 2
        while remaining:
            for k in range(count):
                term[k] *= ratio[k] if remaining % 2 else 1.0
                ratio[k] *= ratio[k]
            remaining //= 2
        for k in range(count):
            ratio_sum[k] += term[k]
