"""False-discovery-rate decisions: a promise about the average over studies, for one list alone."""

from dataclasses import dataclass

import numpy as np

from evalues_core.inference import precision
from evalues_core.inference.calibration import e_to_p
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods.base import ANY, POSITIVE
from evalues_core.support.types import Scale


@dataclass(frozen=True)
class Procedure:
    name: str
    scale: Scale
    assumption: str
    correction: str

    def rejections(self, evidence: Evidence, alpha: float) -> int:
        """How many of the strongest it rejects. e-BH is BH on 1/e."""
        from scipy.stats import false_discovery_control  # Slow to import.

        values = evidence.sorted(self.scale)
        p = values if self.scale == "p" else e_to_p(values)
        adjusted = false_discovery_control(p, method=self.correction)
        return int(np.count_nonzero(adjusted < precision.threshold(alpha, "p")))


BH = Procedure("BH", "p", POSITIVE, "bh")
PROCEDURES = (
    BH,
    Procedure("BY", "p", ANY, "by"),
    Procedure("e-BH", "e", ANY, "bh"),
)
