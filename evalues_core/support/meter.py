"""Progress and stopping for compiled work, which can neither call a watcher nor hear Ctrl-C.

Work is counted on a *gauge*, an array that kernels share with Python, in units of about a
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
from evalues_core.support.jit import latest, publish, step
from evalues_core.support.types import Floats

P = ParamSpec("P")
T = TypeVar("T")

QUICK = 1e8  # The allowance of work that reports nothing.
_TICK = 0.1  # Seconds between reports.
_BLOCK = 2**15
# The present stage fills the shares from START to START + WIDTH. A LIMIT of −1 is final.
SPENT, LIMIT, SHARE, START, WIDTH = range(5)

_current: ContextVar[Floats | None] = ContextVar("gauge", default=None)


class _Exhausted(BaseException):
    pass


def _new(limit: float) -> Floats:
    return np.array([0.0, limit, 0.0, 0.0, 1.0])


def _gauge() -> Floats:
    gauge = _current.get()
    return _new(np.inf) if gauge is None else gauge


@step
def exhausted(gauge: Floats, work: float) -> bool:
    """Count work in a kernel. If this is true the kernel must return; `run` discards its result."""
    gauge[SPENT] += work
    if gauge[SPENT] > latest(gauge, LIMIT):
        gauge[LIMIT] = -1.0
        return True
    return False


@step
def reached(gauge: Floats, share: float) -> None:
    """Say how much of a kernel's work is done."""
    publish(gauge, SHARE, gauge[START] + gauge[WIDTH] * share)


def run(kernel: Callable[..., T], *arguments: object) -> T:
    """Call a kernel whose first argument is the gauge."""
    gauge = _gauge()
    result = kernel(gauge, *arguments)
    if gauge[LIMIT] < 0:
        raise _Exhausted
    return result


def spend(work: float, share: float | None = None) -> None:
    """Count work that Python is about to do, and say how much is done. It may stop here."""
    if (gauge := _current.get()) is not None:
        gauge[SPENT] += work
        if gauge[SPENT] > gauge[LIMIT]:
            raise _Exhausted
        if share is not None:
            gauge[SHARE] = gauge[START] + gauge[WIDTH] * share


@contextmanager
def stage(start: float, stop: float) -> Iterator[None]:
    """Let the work inside fill only these shares of the whole."""
    gauge = _gauge()
    before, width = gauge[START], gauge[WIDTH]
    gauge[START], gauge[WIDTH] = before + width * start, width * (stop - start)
    yield
    gauge[START], gauge[WIDTH] = before, width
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
    """The function on the present gauge, for a pool's threads."""
    gauge = _gauge()
    return lambda argument: _metered(gauge, partial(function, argument))


def _metered(gauge: Floats, work: Callable[[], T]) -> T:
    token = _current.set(gauge)
    try:
        return work()
    finally:
        _current.reset(token)


def _watched(work: Callable[[], T]) -> T:
    gauge, share = _new(np.inf), 0.0

    def aside() -> T:
        with progress.watching(partial(spend, 0)):
            return _metered(gauge, work)

    progress.report(share)
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(aside)
            while not wait([future], _TICK).done:
                share = min(max(share, float(gauge[SHARE])), 1.0)
                progress.report(share)
        finally:
            gauge[LIMIT] = -1.0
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
