"""Made-up studies and histories."""

import numpy as np
import pandas as pd
from scipy import special


def study(seed, size=300, signals=60, mean=3.0):
    z = np.random.default_rng(seed).standard_normal(size)
    z[:signals] += mean * np.resize([1, -1], signals)
    genes = [f"g{i:05}" for i in range(size)]
    return pd.DataFrame({"gene": genes, "logFC": z / 4, "pvalue": 2 * special.ndtr(-abs(z))})


def history(seed, metrics=20, days=12, signals=6, drift=0.9):
    """Batches of unequal size. `drift` is the mean of z at the first look."""
    random = np.random.default_rng(seed)
    added = np.append(100, random.integers(30, 300, days - 1))[:, None]
    sums = random.standard_normal((days, metrics)) * np.sqrt(added)
    sums[:, :signals] += drift / 10 * added
    n = added.cumsum(axis=0)
    return pd.DataFrame(
        {
            "metric": [f"m{i:05}" for i in range(metrics)] * days,
            "day": np.repeat(np.arange(1, days + 1), metrics),
            "n": np.repeat(n, metrics),
            "z": (sums.cumsum(axis=0) / np.sqrt(n)).ravel(),
        }
    )


def mixture(z, n):
    """The e-process as it is defined."""
    k = np.arange(12)[:, None]
    delta, weights = 4 * 2 ** (-k / 2), 0.7**k / (0.7**k).sum()
    s, cost = np.asarray(z * np.sqrt(n)), np.asarray(n) * delta**2 / 2
    return (weights * (np.exp(delta * s - cost) + np.exp(-delta * s - cost)) / 2).sum(axis=0)


def written(folder, **frames):
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return [str(folder / f"{name}.csv") for name in frames]
