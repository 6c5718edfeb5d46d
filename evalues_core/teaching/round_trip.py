"""A p-value calibrated to an e-value, and brought back by Markov's inequality."""

from dataclasses import dataclass

import numpy as np

from evalues_core.inference.calibration import CALIBRATORS, e_to_p


@dataclass(frozen=True)
class RoundTrip:
    p: float
    e: float
    back: float

    @property
    def loss(self) -> float:
        """How many times larger the p-value has become."""
        return self.back / self.p


def round_trip(p: float, calibrator: str) -> RoundTrip:
    e = CALIBRATORS[calibrator](np.array(p))
    return RoundTrip(p, float(e), float(e_to_p(e)))
