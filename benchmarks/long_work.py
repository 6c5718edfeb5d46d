"""The questions that can take long, on dense tables, and how soon they report and stop."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.timing import draw, medians
from evalues_core import Evidence, closed_test, get_method
from evalues_core.figures.view import View
from evalues_core.support import progress
from evalues_core.support.types import MAX_HYPOTHESES, Floats

METHODS = ("grid-harmonic", "hommel", "u1", "u2", "betting", "fisher")
Figures = Iterator[tuple[str, float, str]]


def dense(size: int) -> Floats:
    return draw("40% signals", size)["p"]


def total(method: str, p: Floats, top: int | None = None) -> None:
    test = closed_test(p=p, method=method)
    test.bound()
    if top:
        test.curve(rows=[top])


def sets(method: str, p: Floats) -> Callable[[], object]:
    test, random = closed_test(p=p, method=method), np.random.default_rng(0)
    members = [random.choice(len(p), 200, replace=False) for _ in range(1000)]
    return lambda: [test.bound(positions) for positions in members]


def heatmaps(method: str, p: Floats) -> None:
    test = closed_test(p=p, method=method)
    for alpha in View().colours(get_method(method)).levels:
        test.steps(alpha)


def adjusted(method: str, p: Floats) -> None:
    closed_test(p=p, method=method).adjusted()


def silence_and_stop(work: Callable[[], object]) -> tuple[float, float]:
    """The longest wait for a report, and the wait for the end, when work is stopped after 1 s."""
    times = [time.perf_counter()]

    def watch(share: float) -> None:
        times.append(time.perf_counter())
        if times[-1] - times[0] > 1:
            raise TimeoutError

    with suppress(TimeoutError), progress.watching(watch):
        work()
        times.append(time.perf_counter())
    return float(np.diff(times).max()), time.perf_counter() - times[-1]


def stopping() -> Figures:
    evidence = Evidence(p=dense(MAX_HYPOTHESES))
    half = np.arange(0, MAX_HYPOTHESES, 2)
    waits = [silence_and_stop(lambda: evidence.ranking().ranks)]
    _ = evidence.ranking().ranks  # Or every question would be stopped while it ranks.
    for test in map(evidence.test, METHODS):
        questions = (
            test.steps,
            partial(test.bound, half),
            partial(test.vector, half),
            test.adjusted,
        )
        waits += map(silence_and_stop, questions)
    silence, stop = np.max(waits, axis=0)
    yield f"K = {MAX_HYPOTHESES:,}: longest wait for a report, seconds", silence, "at most 0.5"
    yield f"K = {MAX_HYPOTHESES:,}: longest wait for a stop, seconds", stop, "at most 2"


def run() -> Figures:
    small, large, largest = map(dense, (100_000, 1_000_000, 2_000_000))
    for method in METHODS:
        alone, top = medians(*(partial(total, method, largest, r) for r in (None, 100)))
        yield f"{method}: total and top 100 of 2,000,000, × the total", top / alone, "at most 1.5"
        few, many = medians(sets(method, small), sets(method, large))
        yield f"{method}: a set of 200 in 1,000,000, × in 100,000", many / few, "at most 3"
        picture, table = medians(partial(heatmaps, method, large), partial(adjusted, method, large))
        yield f"{method}: 1,000,000 adjusted values, seconds", table, ""
        yield f"{method}: the same, × its heatmap", table / picture, "at most 30"
    yield from stopping()
