"""Discovery matrices: of the results you picked after looking, how many are real?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evalues_core.calibration import (
        e_to_p,
        gaussian_calibrator,
        integrated_calibrator,
        likelihood_ratio,
        power_calibrator,
    )
    from evalues_core.closure import ClosedTest
    from evalues_core.evidence import Evidence, closed_test
    from evalues_core.methods import METHODS, get_method

__version__ = "0.1.0"
__all__ = [
    "METHODS",
    "ClosedTest",
    "Evidence",
    "closed_test",
    "e_to_p",
    "gaussian_calibrator",
    "get_method",
    "integrated_calibrator",
    "likelihood_ratio",
    "power_calibrator",
]


def __getattr__(name: str) -> Any:
    """Load on first use, so that `evalues --help` needs no numerical library."""
    if name in __all__:
        for module in ("calibration", "methods", "closure", "evidence"):
            if hasattr(found := import_module(f"{__name__}.{module}"), name):
                return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
