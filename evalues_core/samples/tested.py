"""What either test says of each feature."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evalues_core.inference.methods.permutation import JointNull
from evalues_core.samples.linear import Fit
from evalues_core.support.types import Floats, Mask


@dataclass(frozen=True)
class Tested:
    effect: Floats
    statistic: Floats  # t, or F for several groups.
    p: Floats
    usable: Mask  # The rest are constant or have too few values, and have p = 1.
    joint_null: JointNull | None = None

    @classmethod
    def of(
        cls, fit: Fit, variance: Floats, p: Floats, usable: Mask, null: JointNull | None = None
    ) -> Self:
        statistic = np.where(usable, fit.statistic(variance), np.nan)
        return cls(fit.effect, statistic, np.where(usable, p, 1.0), usable, null)
