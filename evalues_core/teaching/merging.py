"""Merging a few values, and the set of nulls behind a cell of a discovery matrix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import get_method
from evalues_core.inference.methods.base import INDEPENDENCE
from evalues_core.support.types import Scale

MAX_VALUE = 1e12


def checked_e_value(value: float | None) -> float:
    if value is None or not 0 <= value <= MAX_VALUE:
        raise ValueError(f"Type an e-value from 0 to {MAX_VALUE:g}")
    return abs(value)  # No negative zero.


TypedValue = Annotated[float, AfterValidator(checked_e_value)]


@dataclass(frozen=True)
class Merge:
    label: str
    assumption: str
    scale: Scale
    value: float

    @property
    def strength(self) -> float:
        """The e-value, or 1/p: either rejects at level α on reaching 1/α."""
        return self.value if self.scale == "e" else 1 / self.value


def merged(evidence: Evidence, method: str) -> float:
    """F(all), on the method's own scale."""
    return float(evidence.test(method).vector(columns=[0])[0])


def merges(e: Sequence[float]) -> dict[str, Merge]:
    """Six ways to merge e-values. Those for p-values are given p = min(1, 1/e)."""
    evidence = Evidence(e=e)
    found = {
        method.name: Merge(
            "Mean" if method.name == "u1" else method.label,
            method.assumption,
            method.scale,
            merged(evidence, method.name),
        )
        for method in map(get_method, ("u1", "grid-harmonic", "hommel", "simes", "u2"))
    }
    return found | {"product": Merge("Product", INDEPENDENCE, "e", math.prod(e))}


@dataclass(frozen=True)
class LeastFavourable:
    """Hypotheses are positions in the input, strongest first."""

    order: tuple[int, ...]
    nulls: tuple[int, ...]
    value: float


def least_favourable(values: Sequence[float], method: str, r: int, j: int) -> LeastFavourable:
    """The set with the weakest merged value among those that leave out at most j of the top r."""
    if not 0 <= j < r <= len(values):
        raise ValueError(f"A cell needs 0 ≤ j < r ≤ {len(values)}, not r = {r} and j = {j}.")
    is_p = get_method(method).scale == "p"
    order = tuple(sorted(range(len(values)), key=values.__getitem__, reverse=not is_p))
    window, others = order[j:r], order[:j] + order[r:]
    candidates = []
    for first in range(len(others), -1, -1):
        nulls = tuple(k for k in order if k in window + others[first:])
        own = [values[k] for k in nulls]
        evidence = Evidence(p=own) if is_p else Evidence(e=own)
        candidates.append(LeastFavourable(order, nulls, merged(evidence, method)))
    return (max if is_p else min)(candidates, key=lambda candidate: candidate.value)


def mean_written_out(e: Sequence[float]) -> str:
    """Such as "(4 + 2) / 2"."""
    return f"({' + '.join(f'{x:.15g}' for x in e)}) / {len(e)}"
