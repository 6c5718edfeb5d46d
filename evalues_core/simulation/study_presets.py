"""Ready-made studies, for the lab, the command line and the guide."""

from dataclasses import dataclass
from functools import cache

from evalues_core.inference.methods import METHODS, PERMUTATION, TALK
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.sample_model import Samples
from evalues_core.simulation.study import Pathway, Study, Sweep
from evalues_core.simulation.study_results import StudyResults, run_study
from evalues_core.support.types import Scale


@dataclass(frozen=True)
class StudyPreset:
    purpose: str
    study: Study
    title: str | None = None  # Those with a title have a button on the lab's page.


EVERY_METHOD = (*METHODS, "0.5*u1+0.5*u2")
SAMPLE_METHODS = (PERMUTATION.name, *TALK)
SHAPES = {
    "few-strong": Simulation(size=1000, signals=10, mean=-4),
    "many-weak": Simulation(size=1000, signals=200, mean=-2),
}


def guide_preset(shape: str, given: Scale) -> str:
    """The name of the study behind the guide's advice."""
    return f"{shape}-{given}"


STUDIES = {
    "toy": StudyPreset("The talk's toy: 100 signals at −3 among 200.", Study(), "The toy"),
    "strength": StudyPreset(
        "The toy with weaker and stronger signals.",
        Study(sweep=Sweep.usual("strength"), repeats=500),
        "Signal strength",
    ),
    "share": StudyPreset(
        "The toy with fewer and more signals.",
        Study(sweep=Sweep.usual("share"), repeats=500),
        "Share of signals",
    ),
    "misjudged": StudyPreset(
        "E-values that assume the wrong strength lose power, but not coverage.",
        Study(sweep=Sweep(over="alternative", start=1, stop=6, points=6), repeats=500),
        "A misjudged alternative",
    ),
    "false-independence": StudyPreset(
        "Correlated tests break methods that need independence, and no others.",
        Study(
            simulation=Simulation(signals=20, mean=-2, correlation=0.8),
            methods=(*TALK, "u4", "betting", "fisher"),
            sweep=Sweep.usual("correlation"),
        ),
        "False independence",
    ),
    "bh-subset": StudyPreset(
        "BH's false discovery rate holds for its whole list, not for a part picked from it.",
        Study(
            simulation=Simulation(size=1000, signals=200, mean=-4), pathway=Pathway(), repeats=2000
        ),
        "BH, then a subset",
    ),
    "every-method": StudyPreset(
        "Every method and a mixture on independent tests, from no signals up.",
        Study(methods=EVERY_METHOD, sweep=Sweep.usual("share")),
        "Every method",
    ),
    "raw-samples": StudyPreset(
        "Relabelling keeps its promise with strong correlation, heavy tails, unequal groups, "
        "missing values and batches, from no signals up.",
        Study(
            simulation=Simulation(signals=40, mean=-4, correlation=0.8),
            samples=Samples(tails=3, missing=0.1, batches=3),
            methods=SAMPLE_METHODS,
            sweep=Sweep(over="share", start=0, stop=0.4, points=3),
            repeats=500,
        ),
        "Awkward raw samples",
    ),
    "ignored-batches": StudyPreset(
        "Batches that the analysis does not know of break every method.",
        Study(
            simulation=Simulation(signals=10, mean=-4),
            samples=Samples(first=20, second=30, batches=2, blocked=False),
            methods=SAMPLE_METHODS,
            repeats=500,
        ),
        "Ignored batches",
    ),
    "peeking": StudyPreset(
        "Looking at 20 null metrics 50 times breaks the methods for p-values, but not U₁.",
        Study(
            simulation=Simulation(size=20, signals=0), methods=("hommel", "u1", "simes"), looks=50
        ),
        "Peeking",
    ),
} | {
    guide_preset(shape, given): StudyPreset(
        f"For the guide: {simulation.signals} signals of strength {-simulation.mean:g} among "
        f"{simulation.size:,} {given}-values.",
        Study(
            simulation=simulation,
            methods=tuple(METHODS),
            given=given,
            repeats=500,
            sweep=Sweep(over="correlation", start=0.4, stop=0.8, points=2),
        ),
    )
    for given in ("p", "e")
    for shape, simulation in SHAPES.items()
}


@cache
def contest(shape: str, scale: Scale) -> StudyResults:
    """The study behind the guide's advice, on independent tests, where every method is valid."""
    return run_study(STUDIES[guide_preset(shape, scale)].study.changed(sweep=None))
