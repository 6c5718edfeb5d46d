"""False-discovery-rate decisions: a promise about the average over studies, for one list alone."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from evalues_core.inference import precision
from evalues_core.inference.calibration import e_to_p
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods.base import ANY, POSITIVE
from evalues_core.support import meter
from evalues_core.support.types import Scale


@dataclass(frozen=True)
class Procedure:
    name: str
    scale: Scale
    assumption: str
    correction: str

    @meter.stoppable
    def rejections(self, evidence: Evidence, alpha: float) -> int:
        """How many of the strongest it rejects. e-BH is BH on 1/e."""
        values = evidence.sorted(self.scale)
        meter.spend(10 * len(values))
        p = values if self.scale == "p" else e_to_p(values)
        factor = float(len(p))
        if self.correction == "by":
            factor *= special.digamma(len(p) + 1) + np.euler_gamma
        # SciPy's false_discovery_control would sort again, and adjust values that cannot pass.
        threshold = precision.threshold(alpha, "p")
        p = p[: p.searchsorted(threshold)]
        passing = np.flatnonzero(p * (factor / np.arange(1, len(p) + 1)) < threshold)
        return int(passing[-1]) + 1 if len(passing) else 0


BH = Procedure("BH", "p", POSITIVE, "bh")
PROCEDURES = (
    BH,
    Procedure("BY", "p", ANY, "by"),
    Procedure("e-BH", "e", ANY, "bh"),
)
