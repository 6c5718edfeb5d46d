"""What a study repeats: a simulation, the methods, and perhaps a sweep, a subset or samples."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evalues_core.inference.fields import Methods, safest_first
from evalues_core.inference.methods import PERMUTATION, TALK, Method
from evalues_core.simulation.model import MAX_CORRELATION, MAX_MEAN, Simulation
from evalues_core.simulation.sample_model import Samples
from evalues_core.simulation.study_looks import MAX_LOOKS
from evalues_core.support.settings import Settings
from evalues_core.support.types import Ints, Scale

MAX_POINTS = 11
SHORT_LIST = 10

Swept = Literal["strength", "share", "correlation", "alternative"]


@dataclass(frozen=True)
class Quantity:
    """Something that a sweep can vary, from 0 to `most`."""

    label: str
    most: float
    usual: tuple[float, float]


QUANTITIES: dict[Swept, Quantity] = {
    "strength": Quantity("signal strength", MAX_MEAN, (1, 5)),
    "share": Quantity("share of signals", 1, (0, 0.8)),
    "correlation": Quantity("correlation", MAX_CORRELATION, (0, 0.8)),
    "alternative": Quantity("strength that the e-values assume", MAX_MEAN, (1, 5)),
}


class Sweep(Settings):
    """Evenly spaced values of one quantity. Strengths keep the sign of the signals' mean."""

    over: Swept
    start: float = Field(ge=0)
    stop: float
    points: int = Field(default=5, ge=2, le=MAX_POINTS)

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        if not self.start < self.stop <= (most := QUANTITIES[self.over].most):
            raise ValueError(f"a sweep must stop after it starts, and at {most:g} at most")
        return self

    @classmethod
    def usual(cls, over: Swept) -> Self:
        start, stop = QUANTITIES[over].usual
        return cls(over=over, start=start, stop=stop)

    @property
    def values(self) -> list[float]:
        return np.linspace(self.start, self.stop, self.points).round(10).tolist()

    def at(self, simulation: Simulation, value: float) -> Simulation:
        signed = value if simulation.mean > 0 else -value
        changes: dict[Swept, dict[str, float]] = {
            "strength": {"mean": signed},
            "share": {"signals": round(value * simulation.size)},
            "correlation": {"correlation": value},
            "alternative": {"alternative": signed},
        }
        return simulation.changed(**changes[self.over])


class Pathway(Settings):
    """A fixed set of hypotheses. Each run picks those of BH's discoveries that lie in it."""

    signal_share: float = Field(default=0.05, ge=0, le=1)
    null_share: float = Field(default=0.3, ge=0, le=1)

    def members(self, simulation: Simulation) -> Ints:
        """The last few signals and the first few nulls."""
        signals, nulls = simulation.signals, simulation.size - simulation.signals
        first = signals - round(self.signal_share * signals)
        return np.arange(first, signals + round(self.null_share * nulls))


class Study(Settings):
    """Run i draws from the simulation's seed and i alone, at every point of the sweep."""

    MAX_RUNS: ClassVar[int] = 1_000_000
    MAX_VALUES: ClassVar[int] = 10_000_000  # In one run's raw samples.

    simulation: Simulation = Simulation()
    methods: Methods = Field(default=TALK, min_length=1)
    alpha: float = Field(default=0.05, ge=1e-6, le=0.4)
    repeats: int = Field(default=1000, ge=1)
    given: Scale | None = None  # Only this kind is drawn, and converted as a user's table is.
    sweep: Sweep | None = None
    pathway: Pathway | None = None
    samples: Samples | None = None  # Raw samples are drawn, and only their p-values are given.
    looks: int = Field(default=1, ge=1, le=MAX_LOOKS)  # If several, every look's bounds must hold.

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.simulation.runs != 1:
            raise ValueError("a study is repeated by its repeats, so leave out simulation.runs")
        if self.samples is None and PERMUTATION.name in self.methods:
            raise ValueError("the permutation method needs a study of raw samples")
        if self.samples and self.given:
            raise ValueError("raw samples always give p-values, so leave out given")
        if self.looks > 1 and (self.samples or self.given or self.pathway):
            raise ValueError("repeated looks go without raw samples, a pathway or one given kind")
        if (self.samples or self.looks > 1) and self.draws > self.MAX_VALUES:
            what = "samples" if self.samples else "looks"
            raise ValueError(f"K × {what} is {self.draws:,}, over the limit of {self.MAX_VALUES:,}")
        if self.looks > 1 and self.sweep and self.sweep.over == "alternative":
            raise ValueError("an e-process assumes no one strength that could be swept")
        if (self.given == "p" or self.samples) and self.sweep and self.sweep.over == "alternative":
            raise ValueError("e-values made from p-values assume no strength that could be swept")
        if self.runs > self.MAX_RUNS:
            raise ValueError(
                f"repeats × points is {self.runs:,}, over the limit of {self.MAX_RUNS:,}: "
                "ask for fewer repeats"
            )
        return self

    @property
    def points(self) -> list[Simulation]:
        """The simulation as it was set, and then at each value of the sweep."""
        sweep, first = self.sweep, self.simulation
        return [first, *(sweep.at(first, value) for value in sweep.values)] if sweep else [first]

    @property
    def runs(self) -> int:
        return self.repeats * (1 + (self.sweep.points if self.sweep else 0))

    @property
    def draws(self) -> int:
        """How many numbers one run draws."""
        return self.simulation.size * (self.samples.count if self.samples else self.looks)

    @property
    def chosen(self) -> list[Method]:
        return safest_first(self.methods)

    def describe(self) -> str:
        """The simulation as a sentence."""
        text = self.simulation.describe()
        if self.looks > 1:
            return (
                f"{text.partition('The e-values')[0]}These are z statistics after the last of "
                f"{self.looks} equal batches. Each batch is followed by a look, with two-sided "
                f"p-values and e-processes, and the best bound counts. Seed {self.simulation.seed}."
            )
        if self.given == "p" or self.samples:
            model = text.partition("The e-values")[0]
            if self.samples:
                model = f"{model}{self.samples.describe()} "
            return f"{model}The e-values are calibrated p-values. Seed {self.simulation.seed}."
        return f"{text} The p-values are min(1, 1/e)." if self.given else text


class LabStudy(Study):
    """A study small enough for a shared server. The lab's controls and links both obey it."""

    MAX_RUNS: ClassVar[int] = 50_000
    MAX_SIZE: ClassVar[int] = 10_000
    MAX_DRAWS: ClassVar[int] = 20_000_000
    MAX_VALUES: ClassVar[int] = 100_000

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        size = self.simulation.size
        if size > self.MAX_SIZE:
            raise ValueError(f"the lab takes up to {self.MAX_SIZE:,} hypotheses, not {size:,}")
        if (draws := size * self.looks * self.runs) > self.MAX_DRAWS:
            raise ValueError(
                f"K × {'looks × ' * (self.looks > 1)}repeats × points is {draws:,}, over the lab's "
                f"limit of {self.MAX_DRAWS:,}: lower the repeats first, or use “evalues study”"
            )
        return self
