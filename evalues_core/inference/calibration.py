"""Statistics and p-values to e-values, and back."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from evalues_core.inference.names import CALIBRATOR_WORDS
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
    name: globals()[f"{name}_calibrator"] for name in CALIBRATOR_WORDS
}


def check_calibrator(calibrator: str | Calibrator) -> None:
    """Refuse an unknown name, or a function that would make null e-values average above 1."""
    if isinstance(calibrator, str):
        if calibrator not in CALIBRATORS:
            names = ", ".join(CALIBRATORS)
            raise ValueError(f"There is no calibrator {calibrator!r}. Choose from {names}.")
        return
    p = np.exp(-(np.linspace(26.5, 0, 50_001) ** 2))
    with np.errstate(all="ignore"):
        e = np.asarray(calibrator(p.copy()), dtype=float)
    if e.shape != p.shape or not np.all((e[1:] >= 0) & (e[1:] <= e[:-1] * (1 + 1e-12))):
        raise ValueError("A calibrator must give one e-value per p-value and never increase.")
    # A falling function's lower sum never exceeds its integral, so no true calibrator is refused.
    if (area := float(np.sum(e * np.diff(p, prepend=0)))) > 1 + 1e-9:
        raise ValueError(
            f"A calibrator's integral from 0 to 1 must be at most 1, but this one's is at least "
            f"{area:.4g}, so its bounds would be too high. Try power_calibrator."
        )


def e_to_p(e: ArrayLike) -> Floats:
    """min(1, 1/e), a p-value by Markov's inequality."""
    return 1 / np.maximum(np.asarray(e, dtype=float), 1.0)
