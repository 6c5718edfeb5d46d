"""How long work tells its caller how far it is, without an argument through every layer."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_watcher: ContextVar[Callable[[float], object] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[float], object] | None) -> Iterator[None]:
    """Pass the share of long work done, 0 to 1, to `watcher`, which may raise to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(share: float) -> None:
    """Tell the watcher, if there is one, how much is done."""
    if (watcher := _watcher.get()) is not None:
        watcher(share)


@contextmanager
def part(start: float, stop: float) -> Iterator[None]:
    """The work inside is this stretch of the whole."""
    outer = _watcher.get()
    with watching(outer and (lambda share: outer(start + share * (stop - start)))):
        report(0.0)
        yield


def each(parts: Collection[T]) -> Iterator[T]:
    """The parts of a job in turn. What is reported during one counts as its share of the whole."""
    outer = _watcher.get()
    # Not by `part`: a loop left early would restore the watcher late, when this is collected.
    for done, item in enumerate(parts):
        if outer is not None:
            _watcher.set(lambda share, done=done: outer((done + share) / len(parts)))  # type: ignore[misc]
            report(0.0)
        yield item
        _watcher.set(outer)
