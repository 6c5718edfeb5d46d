"""The lab's speed: the toy study, and what a second worker gains."""

import timeit
from collections.abc import Iterator

from benchmarks.timing import median
from evalues_core.simulation.study_presets import STUDIES
from evalues_core.simulation.study_results import run_study

LONG = 20_000


def run() -> Iterator[tuple[str, float, str]]:
    toy = STUDIES["toy"].study
    yield "1,000 toy runs, five methods: seconds", median(lambda: run_study(toy)), "at most 1"

    long = toy.changed(repeats=LONG)

    def seconds(jobs: int) -> float:
        return timeit.timeit(lambda: run_study(long, jobs=jobs), number=1)

    cold = seconds(2)  # Starts the workers, which joblib then keeps.
    # Taking turns exposes both to the same load on the machine.
    one, two = map(min, zip(*((seconds(1), seconds(2)) for _ in range(2)), strict=True))
    yield f"{LONG:,} toy runs: speed of two workers over one", one / two, "at least 1.7"
    yield "starting two workers: seconds, once a study", max(0.0, cold - two), "for information"
