"""Doing a study's runs: here, on several processes, or on a Dask cluster."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
from numpy.typing import NDArray

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.fdr import BH
from evalues_core.inference.methods import Method
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import SHORT_LIST, Study
from evalues_core.simulation.study_looks import each_look
from evalues_core.support.types import Ints

# What one run records of one method. Without a pathway, the last five stay 0.
RECORD = np.dtype(
    [
        ("covered", bool),  # No top-r bound exceeds the truth.
        ("bound", np.int32),
        ("top_bound", np.int32),
        ("picked_bound", np.int32),
        ("picked", np.int32),
        ("picked_true", np.int32),
        ("listed", np.int32),  # BH's whole list.
        ("listed_true", np.int32),
    ]
)
Records = NDArray[np.void]  # By run, point and method.

SCHEDULER_PATIENCE = 5  # Seconds.
_BATCH_RUNS, _BATCH_DRAWS = 250, 250_000


def covers(steps: Ints, arrivals: Ints) -> bool:
    """Whether no top-r bound exceeds the truth, if the signals are at these ascending r."""
    return len(steps) <= len(arrivals) and not np.count_nonzero(steps < arrivals[: len(steps)])


def _bh_then_pick(evidence: Evidence, alpha: float, members: Ints) -> tuple[Ints, Ints]:
    count = BH.rejections(evidence, alpha)
    ranking = evidence.ranking("p")
    return ranking.order[:count], members[ranking.ranks[members] < count]


def _run(study: Study, methods: list[Method], point: Simulation, run: int) -> list[tuple]:
    if study.looks == 1:
        evidence = study.samples.evidence(point, run) if study.samples else point.evidence(run)
        return _look(study, methods, point, evidence)
    # A researcher who may stop at any look errs if any look does, and reports the best.
    looks = np.array([_look(study, methods, point, e) for e in each_look(point, run, study.looks)])
    best = looks.max(axis=0)
    best[:, 0] = looks[:, :, 0].min(axis=0)
    return list(map(tuple, best))


def _look(
    study: Study, methods: list[Method], point: Simulation, evidence: Evidence
) -> list[tuple]:
    alpha, signals = study.alpha, point.false_nulls
    if study.given:
        values = evidence.ranking(study.given).given
        evidence = Evidence(p=values) if study.given == "p" else Evidence(e=values)
    arrivals = {
        scale: (evidence.ranking(scale).order < signals).nonzero()[0] + 1
        for scale in {method.scale for method in methods}
    }
    picked, counts = None, [0, 0, 0, 0]
    if study.pathway:
        listed, picked = _bh_then_pick(evidence, alpha, study.pathway.members(point))
        counts = [n for part in (picked, listed) for n in (len(part), (part < signals).sum())]
    records = []
    for method in methods:
        test = evidence.test(method.name)
        steps = test.steps(alpha)
        top = steps.searchsorted(SHORT_LIST, side="right")
        in_picked = 0 if picked is None else test.bound(picked, alpha)
        records.append((covers(steps, arrivals[method.scale]), len(steps), top, in_picked, *counts))
    return records


def _runs(study: Study, runs: range) -> Iterator[list[list[tuple]]]:
    methods, points = study.chosen, study.points
    for run in runs:
        done = {point: _run(study, methods, point, run) for point in dict.fromkeys(points)}
        yield [done[point] for point in points]


def run_batch(study: Study, runs: range) -> Records:
    return np.array(list(_runs(study, runs)), RECORD)


def run_for(study: Study, first: int, seconds: float) -> Records:
    """The runs from `first` on that fit in about this time, and at least one."""
    deadline, records = time.monotonic() + seconds, []
    for record in _runs(study, range(first, study.repeats)):
        records.append(record)
        if time.monotonic() > deadline:
            break
    return np.array(records, RECORD)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise ValueError(
            "A scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    try:
        client = Client(address, timeout=SCHEDULER_PATIENCE)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"No Dask scheduler answered at {address!r}. Check that it is running, and that the "
            "address has the form tcp://HOST:PORT."
        ) from error
    with client, parallel_config(backend="dask"):
        try:
            yield
        except TimeoutError as error:
            raise ValueError(f"No worker answered at {address!r}. Start one there.") from error


def batches(study: Study, *, jobs: int = 1, scheduler: str | None = None) -> Iterator[Records]:
    """All the runs, in order, a few at a time. Where they are done changes nothing in them."""
    from joblib import Parallel, delayed

    most = min(_BATCH_RUNS, _BATCH_DRAWS // study.draws) // len(study.points)
    runs, size = range(study.repeats), max(1, most)
    tasks = (delayed(run_batch)(study, runs[first : first + size]) for first in runs[::size])
    with nullcontext() if scheduler is None else _cluster(scheduler):
        workers = min(jobs, len(runs[::size])) if scheduler is None else -1
        yield from Parallel(workers, return_as="generator", batch_size=1)(tasks)
