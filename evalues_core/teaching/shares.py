"""Hommel's and grid-harmonic merging as calibrators: each p-value earns a share of a rejection."""

import numpy as np

from evalues_core.support.types import Floats


def staircase(n: int, alpha: float) -> tuple[Floats, Floats]:
    """For a set of n: step k ends at p = kα/(nℓ_n), and is worth 1/k.

    Grid-harmonic gives a p-value the share of its own step. Hommel takes one k at a time, and
    gives 1/k to every p-value up to that step's end. Both reject when the shares add up to 1.
    """
    k = np.arange(1, n + 1)
    return k * alpha / (n * (1 / k).sum()), 1 / k


def hommel_area(n: int) -> float:
    """The area of any one of Hommel's blocks, as a share of the staircase's."""
    return float(1 / staircase(n, 1)[1].sum())
