"""A study's runs so far, summed up with their Monte Carlo error."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from evalues_core.inference.methods import PERMUTATION, Method
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.sample_model import Samples
from evalues_core.simulation.study import SHORT_LIST, Study
from evalues_core.simulation.study_looks import survives_peeking
from evalues_core.simulation.study_runs import Records, batches
from evalues_core.support.types import Floats

# Of the error bars. A study shows dozens, so at 95% one would often miss by chance.
CONFIDENCE = 0.99
_TAIL = (1 - CONFIDENCE) / 2
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}

Verdict = Literal["kept", "within error", "broken"]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def at_least(self, promised: float) -> Verdict:
        if self.high < promised:
            return "broken"
        return "kept" if self.low >= promised else "within error"

    def at_most(self, promised: float) -> Verdict:
        return Estimate(-self.value, -self.high, -self.low).at_least(-promised)

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def share(outcomes: NDArray[np.bool_]) -> Estimate:
    """How often something happened, with Clopper and Pearson's exact interval."""
    hits = int(outcomes.sum())
    misses = len(outcomes) - hits
    low = special.betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
    high = special.betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0
    return Estimate(hits / len(outcomes), float(low), float(high))


def mean_fraction(fractions: Floats) -> Estimate:
    """The mean of values from 0 to 1, with Maurer and Pontil's empirical Bernstein interval.

    Unlike a normal interval, it does not shrink to a point while every value so far is 0.
    """
    mean, count, log = float(fractions.mean()), len(fractions), math.log(2 / _TAIL)
    if count == 1:
        return Estimate(mean, 0.0, 1.0)
    margin = math.sqrt(2 * fractions.var(ddof=1) * log / count) + 7 * log / (3 * (count - 1))
    return Estimate(mean, max(0.0, mean - margin), min(1.0, mean + margin))


@dataclass(frozen=True)
class Outcome:
    """One method at one point of a study."""

    method: Method
    simulation: Simulation
    alpha: float
    records: Records
    samples: Samples | None = None
    looks: int = 1

    @property
    def peeks(self) -> bool:
        """Whether it is looked at more often than its guarantee allows."""
        return self.looks > 1 and not survives_peeking(self.method)

    @property
    def assumption(self) -> str:
        if self.peeks:
            return "one look, planned in advance"
        needs_exact = self.samples and self.method != PERMUTATION
        return self.method.assumption + (", with exact p-values" if needs_exact else "")

    @property
    def holds(self) -> bool:
        if self.samples:
            return self.samples.allows(self.method, self.simulation)
        return not self.peeks and self.simulation.allows(self.method)

    @property
    def coverage(self) -> Estimate:
        return share(self.records["covered"])

    @property
    def verdict(self) -> Verdict:
        return self.coverage.at_least(1 - self.alpha)

    @property
    def picked_coverage(self) -> Estimate:
        return share(self.records["picked_bound"] <= self.records["picked_true"])

    @property
    def quantiles(self) -> dict[str, int]:
        """Of the bound for all K."""
        found = np.quantile(self.records["bound"], [*QUANTILES.values()], method="inverted_cdf")
        return dict(zip(QUANTILES, found.tolist(), strict=True))

    def mean(self, field: str) -> float:
        return float(self.records[field].mean())

    def false_discovery_rate(self, part: Literal["listed", "picked"]) -> Estimate:
        """The mean share of nulls in BH's list, or in what was picked; an empty one counts as 0."""
        sizes = self.records[part]
        return mean_fraction((sizes - self.records[f"{part}_true"]) / np.maximum(sizes, 1))


@dataclass(frozen=True)
class StudyResults:
    """The first few runs of a study, or all of them."""

    study: Study
    records: Records

    @classmethod
    def of(cls, study: Study, parts: Iterable[Records]) -> "StudyResults":
        return cls(study, np.concatenate(list(parts)))

    @property
    def done(self) -> int:
        return len(self.records)

    def outcomes(self, point: int = 0) -> list[Outcome]:
        """Every method at one of the study's points; by default, the simulation as it was set."""
        simulation, study = self.study.points[point], self.study
        return [
            Outcome(
                method,
                simulation,
                study.alpha,
                self.records[:, point, i],
                study.samples,
                study.looks,
            )
            for i, method in enumerate(self.study.chosen)
        ]

    def swept(self) -> list[tuple[float, list[Outcome]]]:
        values = self.study.sweep.values if self.study.sweep else []
        return [(value, self.outcomes(point)) for point, value in enumerate(values, start=1)]

    def summary(self) -> dict[str, Any]:
        """Everything, as plain data for JSON."""
        sweep = [{"value": value, **self._point(found)} for value, found in self.swept()]
        return {
            "settings": self.study.model_dump(mode="json"),
            "repeats": self.done,
            "alpha": self.study.alpha,
            **self._point(self.outcomes()),
            **({"sweep": sweep} if sweep else {}),
        }

    def _point(self, outcomes: list[Outcome]) -> dict[str, Any]:
        methods = {outcome.method.name: self._figures(outcome) for outcome in outcomes}
        bh = {"bh": self._bh(outcomes[0])} if self.study.pathway else {}
        return {"truth": outcomes[0].simulation.false_nulls, "methods": methods, **bh}

    def _figures(self, outcome: Outcome) -> dict[str, Any]:
        figures = {
            "valid_under": outcome.assumption,
            "assumption_holds": outcome.holds,
            **outcome.coverage.named("coverage"),
            "promise": outcome.verdict,
            "mean_bound": outcome.mean("bound"),
            **{f"bound_{name}": value for name, value in outcome.quantiles.items()},
            f"mean_top_{SHORT_LIST}_bound": outcome.mean("top_bound"),
        }
        if self.study.pathway:
            figures |= outcome.picked_coverage.named("picked_coverage")
            figures["mean_picked_bound"] = outcome.mean("picked_bound")
        return figures

    @staticmethod
    def _bh(outcome: Outcome) -> dict[str, float]:
        return {
            **outcome.false_discovery_rate("listed").named("listed_fdr"),
            **outcome.false_discovery_rate("picked").named("picked_fdr"),
            **{f"mean_{part}": outcome.mean(part) for part in ("listed", "picked", "picked_true")},
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each method at each point, with its settings."""
        samples = self.study.samples
        for point, simulation in enumerate(self.study.points):
            found = self._point(self.outcomes(point))
            common = {
                "point": point,
                **simulation.model_dump(exclude={"runs"}),
                "alternative": simulation.assumed_mean,
                **(samples.model_dump() if samples else {}),
                "given": "p" if samples else self.study.given or "both",
                "looks": self.study.looks,
                "repeats": self.done,
                "alpha": self.study.alpha,
                "truth": found["truth"],
            }
            bh = {f"bh_{name}": value for name, value in found.get("bh", {}).items()}
            for name, figures in found["methods"].items():
                yield {"method": name, **common, **figures, **bh}


def run_study(study: Study, *, jobs: int = 1, scheduler: str | None = None) -> StudyResults:
    """Do all of a study. The results are the same for any `jobs`, and on a Dask `scheduler`."""
    return StudyResults.of(study, batches(study, jobs=jobs, scheduler=scheduler))
