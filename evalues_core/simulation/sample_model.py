"""Raw samples in two groups, with the faults of real ones, tested as a user's matrix is."""

import math
from functools import lru_cache
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import PERMUTATION, Method
from evalues_core.inference.methods.fisher import FISHER
from evalues_core.samples.design import Design
from evalues_core.samples.joint import relabelling_test
from evalues_core.samples.relabelling import Labellings
from evalues_core.simulation.model import Simulation
from evalues_core.support import progress
from evalues_core.support.settings import Settings
from evalues_core.support.types import Floats, Ints

MAX_GROUP = 100
MAX_BATCHES = 10
MAX_MISSING = 0.5
MAX_RELABELLINGS = 2_000
# How unevenly the groups are spread over the batches. At 1 they would be balanced.
_TILT = 2.0


class Samples(Settings):
    """Each sample is one draw of a simulation's noise, so features correlate as set there."""

    first: int = Field(default=10, ge=3, le=MAX_GROUP)
    second: int = Field(default=20, ge=3, le=MAX_GROUP)
    tails: int | None = Field(default=None, ge=1, le=100)  # The df of t noise. None is normal.
    missing: float = Field(default=0.0, ge=0, le=MAX_MISSING)
    batches: int = Field(default=1, ge=1, le=MAX_BATCHES)
    blocked: bool = True  # Whether the analysis knows of the batches.
    relabellings: int = Field(default=199, ge=1, le=MAX_RELABELLINGS)

    @model_validator(mode="after")
    def _fills_batches(self) -> Self:
        if min(self.first, self.second) < 2 * self.batches:
            raise ValueError(f"{self.batches} batches need groups of at least {2 * self.batches}")
        return self

    @property
    def count(self) -> int:
        return self.first + self.second

    def allows(self, method: Method, simulation: Simulation) -> bool:
        """Whether its assumption holds. All but the permutation method need exact p-values."""
        if (self.batches > 1 and not self.blocked) or (self.tails and method != PERMUTATION):
            return False
        # Correlated two-sided tests are not known to be positively dependent, so the rest
        # need independence, as Fisher's method does.
        return method.any_dependence or simulation.allows(FISHER)

    def values(self, simulation: Simulation, run: int) -> Floats:
        """By sample and feature. A signal's t is near the simulation's mean, for normal noise."""
        design, batches = _arranged(self)
        noise, start = simulation.changed(signals=0), run * self.count
        values = np.array([noise.observations(start + i) for i in range(self.count)])
        random = np.random.RandomState([simulation.seed, run, 2])
        if self.tails is not None:
            values /= np.sqrt(random.chisquare(self.tails, values.shape) / self.tails)
        values += random.standard_normal((self.batches, simulation.size))[batches]
        shift = simulation.mean * math.sqrt(1 / self.first + 1 / self.second)
        values[design.labels == 0, : simulation.signals] += shift
        values[random.random_sample(values.shape) < self.missing] = np.nan
        return values

    def evidence(self, simulation: Simulation, run: int) -> Evidence:
        labellings = Labellings(_arranged(self)[0], self.relabellings, simulation.seed << 32 | run)
        with progress.watching(None):  # One run's progress is not the study's.
            tested = relabelling_test(self.values(simulation, run), labellings)
        return Evidence(p=tested.p, joint_null=tested.joint_null)

    def describe(self) -> str:
        """The settings as sentences."""
        faults = []
        if self.tails is not None:
            faults.append(f"The noise has heavy tails (t with {self.tails} degrees of freedom).")
        if self.missing:
            faults.append(f"{100 * self.missing:g}% of the values are missing at random.")
        if self.batches > 1:
            faults.append(
                f"The groups are spread unevenly over {self.batches} batches, which shift every "
                f"feature, and the analysis {'allows for' if self.blocked else 'ignores'} them."
            )
        return " ".join(
            [
                f"Here an observation is a t statistic with about that mean, from {self.first} "
                f"raw samples against {self.second}.",
                *faults,
                f"The permutation method uses {self.relabellings:,} relabellings.",
            ]
        )


@lru_cache(maxsize=16)
def _arranged(samples: Samples) -> tuple[Design, Ints]:
    """The design as it is analysed, and each sample's real batch."""
    places = [
        ((np.arange(size) + 0.5) / size) ** tilt
        for size, tilt in ((samples.first, _TILT), (samples.second, 1 / _TILT))
    ]
    batches = (np.concatenate(places) * samples.batches).astype(np.int64)
    order = np.argsort(batches, kind="stable")
    sizes = np.unique_counts(batches).counts.tolist() if samples.blocked else [samples.count]
    return Design("groups", (order >= samples.first).astype(float), tuple(sizes)), batches[order]
