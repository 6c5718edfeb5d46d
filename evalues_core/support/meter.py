"""Progress and stopping for compiled work, which can neither call a watcher nor hear Ctrl-C.

Work is counted on a *meter*, an array that kernels share with Python, in units of about a
nanosecond. A `stoppable` function first runs in the caller's thread, with a small allowance and no
reports. If that runs out, it starts again in a thread of its own. The caller's thread then reports
the share done, and withdraws the allowance if the watcher raises or Ctrl-C is pressed.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import ParamSpec, TypeVar

import numpy as np

from evalues_core.support import progress
from evalues_core.support.jit import latest, step
from evalues_core.support.types import Floats

P = ParamSpec("P")
T = TypeVar("T")

QUICK = 1e8  # The allowance of work that reports nothing.
_TICK = 0.1  # Seconds between reports.
_BLOCK = 2**15
# The present stage fills the shares from START to START + WIDTH. A LIMIT of −1 is final.
SPENT, LIMIT, SHARE, START, WIDTH = range(5)

_current: ContextVar[Floats | None] = ContextVar("meter", default=None)


class _Exhausted(BaseException):
    pass


def _new(limit: float) -> Floats:
    return np.array([0.0, limit, 0.0, 0.0, 1.0])


def _meter() -> Floats:
    meter = _current.get()
    return _new(np.inf) if meter is None else meter


@step
def exhausted(meter: Floats, work: float) -> bool:
    """Count work in a kernel. If this is true the kernel must return; `run` discards its result."""
    meter[SPENT] += work
    if meter[SPENT] > latest(meter, LIMIT):
        meter[LIMIT] = -1.0
        return True
    return False


@step
def reached(meter: Floats, share: float) -> None:
    """Say how much of a kernel's work is done."""
    meter[SHARE] = meter[START] + meter[WIDTH] * share


def run(kernel: Callable[..., T], *arguments: object) -> T:
    """Call a kernel whose first argument is the meter."""
    meter = _meter()
    result = kernel(meter, *arguments)
    if meter[LIMIT] < 0:
        raise _Exhausted
    return result


def spend(work: float, share: float | None = None) -> None:
    """Count work that Python is about to do, and say how much is done. It may stop here."""
    if (meter := _current.get()) is not None:
        meter[SPENT] += work
        if meter[SPENT] > meter[LIMIT]:
            raise _Exhausted
        if share is not None:
            reached.py_func(meter, share)  # type: ignore[attr-defined]


@contextmanager
def stage(start: float, stop: float) -> Iterator[None]:
    """Let the work inside fill only these shares of the whole."""
    meter = _meter()
    before, width = meter[START], meter[WIDTH]
    meter[START], meter[WIDTH] = before + width * start, width * (stop - start)
    yield
    meter[START], meter[WIDTH] = before, width
    spend(0, stop)


def stages(items: Sequence[T], work: float) -> Iterator[T]:
    """Each item in an equal `stage`. Python does this much `work` on each."""
    spend(work * len(items))
    for done, item in enumerate(items):
        with stage(done / len(items), (done + 1) / len(items)):
            yield item


def in_blocks(function: Callable[..., np.ndarray], *arrays: np.ndarray, work: float) -> np.ndarray:
    """Apply an elementwise function that does this much `work` on each element."""
    size = len(arrays[0])
    spend(work * size)
    if size <= _BLOCK:
        return function(*arrays)
    blocks = []
    for start in range(0, size, _BLOCK):
        spend(0, start / size)
        blocks.append(function(*(array[start : start + _BLOCK] for array in arrays)))
    return np.concatenate(blocks)


def shared(function: Callable[[int], T]) -> Callable[[int], T]:
    """The function on the present meter, for a pool's threads."""
    meter = _meter()
    return lambda argument: _metered(meter, partial(function, argument))


def _metered(meter: Floats, work: Callable[[], T]) -> T:
    token = _current.set(meter)
    try:
        return work()
    finally:
        _current.reset(token)


def _watched(work: Callable[[], T]) -> T:
    meter, share = _new(np.inf), 0.0

    def aside() -> T:
        with progress.watching(partial(spend, 0)):
            return _metered(meter, work)

    progress.report(share)
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(aside)
            while not wait([future], _TICK).done:
                share = min(max(share, float(meter[SHARE])), 1.0)
                progress.report(share)
        finally:
            meter[LIMIT] = -1.0
    result = future.result()
    progress.report(1.0)
    return result


def stoppable(function: Callable[P, T]) -> Callable[P, T]:
    """Give a function progress and stopping. It may be started twice, so pass it no iterator."""

    @wraps(function)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> T:
        work = partial(function, *arguments, **options)
        if _current.get() is not None:
            return work()
        try:
            return _metered(_new(QUICK), work)
        except _Exhausted:
            pass  # Leaving the handler frees the first attempt's arrays.
        return _watched(work)

    return wrapper
