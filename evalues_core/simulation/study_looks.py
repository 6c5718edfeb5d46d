"""A study's data arriving in equal batches, with a look after each."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import Method
from evalues_core.inference.sequential import e_process
from evalues_core.simulation.model import Simulation

MAX_LOOKS = 365


def each_look(point: Simulation, run: int, looks: int) -> Iterator[Evidence]:
    """Two-sided p-values of all the data so far, and the e-processes. The simulation's mean is
    that of z at the last look."""
    batch, n = point.changed(mean=point.mean / looks**0.5), np.arange(1.0, looks + 1)[:, None]
    sums = np.cumsum([batch.observations(run * looks + look) for look in range(looks)], axis=0)
    p, e = 2 * special.ndtr(-np.abs(sums) / np.sqrt(n)), e_process(sums, n)
    return (Evidence(p=p[look], e=e[look]) for look in range(looks))


def survives_peeking(method: Method) -> bool:
    """U-statistics of martingales are martingales: U₁ always, the others under independence."""
    return method.scale == "e" and method.name != "betting"
