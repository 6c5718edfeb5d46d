"""Normal observations, the first few with a shifted mean."""

import math
import threading
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy import special

from evalues_core.inference.calibration import likelihood_ratio
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.inference.methods import Method
from evalues_core.inference.methods.base import INDEPENDENCE
from evalues_core.simulation.runs import MedianOfRuns
from evalues_core.support.settings import Settings
from evalues_core.support.types import Floats

MAX_SIZE = 1_000_000
MAX_RUNS = 25
MAX_DRAWS = 2_000_000
MAX_MEAN = 8.0
MAX_CORRELATION = 0.99
MAX_SEED = 2**32 - 1

_local = threading.local()


def _normals(count: int, seed: int | list[int]) -> Floats:
    """RandomState's stream never changes, so a seed means the same in every release."""
    if not hasattr(_local, "generator"):  # Reseeding is ten times quicker than making one.
        _local.generator = np.random.RandomState()
    _local.generator.seed(seed)
    return _local.generator.standard_normal(count)


class Simulation(Settings):
    """The defaults are the talk's toy."""

    size: int = Field(default=200, ge=1, le=MAX_SIZE)
    signals: int = Field(default=100, ge=0)
    mean: float = Field(default=-3.0, ge=-MAX_MEAN, le=MAX_MEAN)
    alternative: float | None = Field(
        default=None, ge=-MAX_MEAN, le=MAX_MEAN
    )  # None: the true mean.
    correlation: float = Field(default=0.0, ge=0, le=MAX_CORRELATION)
    dependence: Literal["equal", "block", "ar1"] = "equal"
    block: int = Field(default=10, ge=1, le=MAX_SIZE)
    flip_last: bool = False
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    runs: int = Field(default=1, ge=1, le=MAX_RUNS)  # Pictures show the median over the runs.

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.signals > self.size:
            raise ValueError(f"{self.signals:,} signals do not fit among {self.size:,} hypotheses")
        if self.size * self.runs > MAX_DRAWS:
            raise ValueError(f"hypotheses × runs is over the limit of {MAX_DRAWS:,}")
        return self

    @property
    def assumed_mean(self) -> float:
        return self.mean if self.alternative is None else self.alternative

    @property
    def false_nulls(self) -> int:
        """The first this many hypotheses are true discoveries."""
        return self.signals if self.mean else 0

    def observations(self, run: int = 0) -> Floats:
        """The same seed and run give the same underlying draws, whatever the other settings."""
        x = _normals(self.size, [self.seed, run] if run else self.seed)
        if self.correlation:
            own, shared = self._correlated_parts(x, run)
            if self.flip_last:
                shared[-1] = -shared[-1]
            x = own + shared
        x[: self.signals] += self.mean
        return x

    def _correlated_parts(self, z: Floats, run: int) -> tuple[Floats, Floats]:
        rho, seed = self.correlation, [self.seed, run, 1]
        if self.dependence == "ar1":
            from scipy.signal import lfilter  # Slow to import, and rarely needed.

            own = math.sqrt(1 - rho**2) * z
            return own, lfilter([0, rho], [1, -rho], own, zi=rho * _normals(1, seed))[0]
        block = self.size if self.dependence == "equal" else min(self.block, self.size)
        common = _normals(-(-self.size // block), seed)
        return math.sqrt(1 - rho) * z, math.sqrt(rho) * np.repeat(common, block)[: self.size]

    def _values(self, run: int) -> tuple[Floats, Floats]:
        """One-sided p-values, and likelihood-ratio e-values in the same direction."""
        x, delta = self.observations(run), self.assumed_mean
        return special.ndtr(-x if delta > 0 else x), likelihood_ratio(x, delta)

    def evidence(self, run: int = 0) -> Evidence:
        p, e = self._values(run)
        return Evidence(p=p, e=e)

    def hypotheses(self) -> "SimulatedHypotheses":
        p, e = self._values(0)
        return SimulatedHypotheses(
            name="A simulation",
            scale="p",
            values=p,
            other=e,
            hypotheses=self.size,
            conversion=self.describe(),
            simulation=self,
        )

    def comparison(self) -> MedianOfRuns:
        """Every method's matrix, as the median over the runs."""
        return self.hypotheses().matrices()

    def allows(self, method: Method) -> bool:
        """Whether the observations depend on each other only as the method assumes."""
        block = self.block if self.dependence == "block" else self.size
        if method.any_dependence or not self.correlation or min(block, self.size) == 1:
            return True
        last_is_alone = (self.size - 1) % block == 0
        # One-sided tests of normals with no negative correlation are positively dependent (PRDS).
        return method.assumption != INDEPENDENCE and (last_is_alone or not self.flip_last)

    def describe(self) -> str:
        """The settings as a sentence."""
        rho = f"{self.correlation:g}"
        dependence = {
            "equal": f"every pair has correlation {rho}",
            "block": f"pairs within blocks of {self.block:,} have correlation {rho}",
            "ar1": f"neighbours have correlation {rho} (AR(1))",
        }[self.dependence] + (", with the sign flipped for the last" if self.flip_last else "")
        mean, assumed = (f"{x:g}".replace("-", "−") for x in (self.mean, self.assumed_mean))
        return (
            f"{self.signals:,} of {self.size:,} observations come from N({mean}, 1) and the rest "
            f"from N(0, 1); {dependence if self.correlation else 'all are independent'}. "
            f"The e-values assume a mean of {assumed}. Seed {self.seed}."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class SimulatedHypotheses(Hypotheses):
    """The values are those of the first run."""

    simulation: Simulation

    def matrices(self, calibrator: str = "gaussian") -> MedianOfRuns:
        later = map(self.simulation.evidence, range(1, self.simulation.runs))
        return MedianOfRuns([self.evidence(calibrator), *later], self.simulation.false_nulls)

    def voids(self, method: Method) -> bool:
        return not self.simulation.allows(method)
