"""The registry of merging methods. Menus, the command line and the tests all read it."""

from functools import lru_cache

from evalues_core.inference.methods import betting, fisher, grid_harmonic, mean, simes, u_statistics
from evalues_core.inference.methods.base import Method
from evalues_core.inference.methods.permutation import PERMUTATION
from evalues_core.support.types import Scale

__all__ = ["DEFAULT", "METHODS", "PERMUTATION", "TALK", "Method", "get_method"]

# Those that need only a list of values. PERMUTATION needs raw samples, and so is not among them.
METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        simes.HOMMEL,
        grid_harmonic.GRID_HARMONIC,
        mean.U1,
        simes.SIMES,
        u_statistics.U2,
        u_statistics.U3,
        u_statistics.U4,
        betting.BETTING,
        fisher.FISHER,
    )
}
TALK = ("hommel", "grid-harmonic", "u1", "simes", "u2")
DEFAULT: dict[Scale, str] = {"p": "grid-harmonic", "e": "u1"}


@lru_cache(maxsize=256)
def get_method(name: str) -> Method:
    """A registered method, another U-statistic such as "u5", or a mixture: "0.5*u1+0.5*u2"."""
    if name in METHODS:
        return METHODS[name]
    if name == PERMUTATION.name:
        return PERMUTATION
    weights = u_statistics.parse_weights(name)
    if weights is None:
        raise ValueError(
            f"There is no method {name!r}. Choose from {', '.join(METHODS)}, "
            "a mixture such as 0.5*u1+0.5*u2, or permutation for raw samples."
        )
    method = u_statistics.mixture(weights)
    return METHODS.get(method.name, method)
