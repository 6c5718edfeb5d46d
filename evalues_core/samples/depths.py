"""How deeply each sample was sequenced, judged without its label.

A median of ratios, as in DESeq, drifts when many features change in one direction. Every
null feature would then seem to change, and a bound would count them. Two steps pull it back.
"""

import numpy as np

from evalues_core.support import progress
from evalues_core.support.types import Floats

_STEADY_SHARE, _FEWEST = 0.25, 50
_PATTERNS = 3
_MOST_VALUES = 2_000_000  # More would change little.
_ROUNDS, _CLIMBS = 10, 30


def log_depths(counts: Floats, totals: Floats) -> tuple[Floats, int]:
    """log₂ scale factors with mean 0, from counts by sample and feature.

    Also the number of features behind them: those with reads in every sample, or 0 if these are
    so rare that the totals had to do.
    """
    shared = np.flatnonzero((counts > 0).all(axis=0))
    if len(shared) < min(_FEWEST, counts.shape[1] / 2):
        return np.log2(totals) - np.log2(totals).mean(), 0
    logs = np.log2(counts[:, shared[:: 1 + len(shared) * len(counts) // _MOST_VALUES]])
    logs -= logs.mean(axis=0)
    depths = _steady_median(logs)
    if logs.shape[1] >= _FEWEST:
        depths += _drift(logs - depths[:, None])
    return depths - depths.mean(), len(shared)


def _steady_median(logs: Floats) -> Floats:
    """Features that change a lot vary a lot, so the median is taken over those that vary least."""
    steady = max(_FEWEST, int(_STEADY_SHARE * logs.shape[1]))
    depths = np.median(logs, axis=1)
    for _ in range(_ROUNDS):
        spread = (logs - depths[:, None]).var(axis=0)
        depths = np.median(logs[:, np.argsort(spread, kind="stable")[:steady]], axis=1)
        progress.report(0.0)
    return depths


def _drift(logs: Floats) -> Floats:
    """Many small changes show as a main pattern across samples. The commonest slope on it is 0."""
    logs = logs - logs.mean(axis=0)
    squares = (logs**2).sum(axis=0)
    if (typical := np.median(squares)) < 1e-12:
        return np.zeros(len(logs))
    units = logs / np.sqrt(squares + typical)
    units -= units.mean(axis=1, keepdims=True)
    count = min(_PATTERNS, len(logs) - 2)
    patterns = _main_patterns(units, count)
    slopes = np.einsum("np,nk->pk", patterns, logs)
    noise = np.maximum(squares - (slopes**2).sum(axis=0), 0) / (len(logs) - 1 - count)
    # With few samples, a feature's own noise is too uncertain to go by alone.
    noise += (4 * np.median(noise) + 1e-12 - 4 * noise) / (len(logs) + 4)
    modes = np.zeros((count, 1))
    for _ in range(_CLIMBS):
        weights = np.exp(-((slopes - modes) ** 2) / (2 * noise)) / noise + 1e-300
        modes = np.average(slopes, axis=1, weights=weights, keepdims=True)
    return patterns @ modes[:, 0]


def _main_patterns(units: Floats, count: int) -> Floats:
    """The first principal components, by iteration: LAPACK's threads stall on a busy machine."""
    patterns = units[:, np.argsort((units**2).sum(axis=0), kind="stable")[::-1][:count]]
    for _ in range(_CLIMBS):
        slopes = np.einsum("np,nk->pk", patterns, units)
        patterns = np.linalg.qr(np.einsum("nk,pk->np", units, slopes))[0]
        progress.report(0.0)
    return patterns
