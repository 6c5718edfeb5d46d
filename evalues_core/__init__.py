"""Discovery matrices: of the results you picked after looking, how many are real?"""

from typing import TYPE_CHECKING

from evalues_core.support import lazy
from evalues_core.support.version import __version__ as __version__

if TYPE_CHECKING:
    from evalues_core.analysis import Analysis
    from evalues_core.api import analyse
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
    from evalues_core.tables import Question

__all__ = [
    "METHODS",
    "Analysis",
    "ClosedTest",
    "Evidence",
    "Question",
    "analyse",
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
        "analysis": "Analysis",
        "api": "analyse",
        "tables": "Question",
        "inference.calibration": "e_to_p gaussian_calibrator integrated_calibrator "
        "likelihood_ratio power_calibrator",
        "inference.closure": "ClosedTest",
        "inference.evidence": "Evidence closed_test",
        "inference.methods": "METHODS get_method",
    },
)


def __dir__() -> list[str]:
    return __all__
