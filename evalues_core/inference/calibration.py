"""Statistics and p-values to e-values, and back."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from evalues_core.support.types import Floats

Calibrator = Callable[[Floats], Floats]


def likelihood_ratio(
    x: ArrayLike, delta: float, *, eta: float = 1.0, two_sided: bool = False
) -> Floats:
    """The e-value of x ~ N(μ, 1) against μ = 0: exp(δx − δ²/2).

    `eta` gives the generalised Bayes factor, with ηδ for δ. `two_sided` averages δ and −δ.
    """
    shift = eta * delta
    tilt = shift * np.asarray(x, dtype=float) if shift else np.zeros(np.shape(x))
    with np.errstate(over="ignore"):
        e = np.exp(tilt - shift**2 / 2)
        return (e + np.exp(-tilt - shift**2 / 2)) / 2 if two_sided else e


def gaussian_calibrator(p: ArrayLike, *, delta: float = 4.0) -> Floats:
    """The two-sided likelihood ratio of the z that has this p-value. The default calibrator."""
    p = np.asarray(p, dtype=float)
    # Halving the very smallest float gives zero, which would claim certainty.
    return likelihood_ratio(special.ndtri(np.where(p > 1e-323, p / 2, p)), delta, two_sided=True)


def power_calibrator(p: ArrayLike, *, kappa: float = 0.5) -> Floats:
    """κ·p^(κ−1), for 0 < κ < 1."""
    if not 0 < kappa < 1:
        raise ValueError(f"kappa must lie between 0 and 1, not {kappa}.")
    with np.errstate(divide="ignore", over="ignore"):
        return kappa * np.asarray(p, dtype=float) ** (kappa - 1)


def integrated_calibrator(p: ArrayLike) -> Floats:
    """(1 − p + p ln p) / (p ln² p): the power calibrator averaged over κ."""
    with np.errstate(all="ignore"):
        x = -np.log(np.asarray(p, dtype=float))
        # As a hypergeometric function it does not cancel near p = 1.
        e = np.where(x < 1, special.hyp1f1(1, 3, np.minimum(x, 1)) / 2, (np.expm1(x) - x) / x**2)
    return np.where(np.isinf(x), np.inf, e)


CALIBRATORS: dict[str, Calibrator] = {
    "gaussian": gaussian_calibrator,
    "power": power_calibrator,
    "integrated": integrated_calibrator,
}
CALIBRATOR_WORDS = {
    "gaussian": "the Gaussian calibrator (δ = 4)",
    "power": "the power calibrator (κ = 1/2)",
    "integrated": "the integrated calibrator",
}


def e_to_p(e: ArrayLike) -> Floats:
    """min(1, 1/e), a p-value by Markov's inequality."""
    return 1 / np.maximum(np.asarray(e, dtype=float), 1.0)
