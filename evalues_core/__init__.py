"""Discovery matrices: of the results you picked after looking, how many are real?"""

from typing import TYPE_CHECKING

from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.inference.calibration import (
        e_to_p,
        gaussian_calibrator,
        integrated_calibrator,
        likelihood_ratio,
        power_calibrator,
    )
    from evalues_core.inference.closure import ClosedTest
    from evalues_core.inference.evidence import Evidence, closed_test
    from evalues_core.inference.methods import METHODS, get_method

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
__getattr__ = lazy.exports(
    __name__,
    {
        "inference.calibration": "e_to_p gaussian_calibrator integrated_calibrator "
        "likelihood_ratio power_calibrator",
        "inference.closure": "ClosedTest",
        "inference.evidence": "Evidence closed_test",
        "inference.methods": "METHODS get_method",
    },
)


def __dir__() -> list[str]:
    return __all__
