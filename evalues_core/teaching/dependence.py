"""What methods certify, and how often they are wrong, as the toy's observations grow dependent."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from scipy import special

from evalues_core.inference.calibration import likelihood_ratio
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import Method, get_method
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study_results import Estimate, share
from evalues_core.simulation.study_runs import covers
from evalues_core.support.types import Floats

Dependence = Literal["independent", "0.3", "0.6", "0.9", "bursts"]

ALPHA = 0.05
RUNS = 1000
TOY = Simulation()
_METHODS = ("hommel", "u1", "simes", "u2", "fisher")


@dataclass(frozen=True)
class Record:
    method: Method
    mean_bound: float
    failure: Estimate  # The share of runs in which the bound for some top r exceeded the truth.

    @property
    def broken(self) -> bool:
        """Whether it failed more often than chance can explain."""
        return self.failure.at_most(ALPHA) == "broken"


def burst_p_values(n: int, alpha: float, generator: np.random.RandomState) -> Floats:
    """Exactly uniform p-values whose small values arrive together, after Hommel (1983).

    Cut (0, α] into n slots. With chance α/m, slot k receives m = min(3k, n) of the values at once,
    so each value lands in each slot with chance α/n. The rest are uniform above α.
    """
    crowds = np.minimum(3 * np.arange(1, n + 1), n)
    p = generator.uniform(alpha, 1, n)
    slot = np.cumsum(alpha / crowds).searchsorted(generator.uniform())
    if slot < n:
        p[: crowds[slot]] = (slot + 1 - generator.uniform(size=crowds[slot])) * alpha / n
    return generator.permutation(p)


def _bursts(run: int, generator: np.random.RandomState) -> Evidence:
    x = TOY.observations(run)
    x[TOY.signals :] = special.ndtri(burst_p_values(TOY.size - TOY.signals, ALPHA, generator))
    return Evidence(p=special.ndtr(x), e=likelihood_ratio(x, TOY.mean))


@cache
def records(dependence: Dependence) -> dict[str, Record]:
    """Each method's record over the same seeded runs. A number is every pair's correlation."""
    if dependence == "bursts":
        generator = np.random.RandomState(TOY.seed)
        runs = (_bursts(run, generator) for run in range(RUNS))
    else:
        model = TOY.changed(correlation=0 if dependence == "independent" else float(dependence))
        runs = (model.evidence(run) for run in range(RUNS))
    totals, failed = np.zeros((len(_METHODS), RUNS)), np.zeros((len(_METHODS), RUNS), bool)
    for run, evidence in enumerate(runs):
        arrivals = np.flatnonzero(evidence.ranking().order < TOY.signals) + 1
        for place, name in enumerate(_METHODS):
            steps = evidence.test(name).steps(ALPHA)
            totals[place, run], failed[place, run] = len(steps), not covers(steps, arrivals)
    return {
        name: Record(get_method(name), float(total.mean()), share(failures))
        for name, total, failures in zip(_METHODS, totals, failed, strict=True)
    }
