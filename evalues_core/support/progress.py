"""How long work tells its caller how far it is, without an argument through every layer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
