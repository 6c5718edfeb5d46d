"""Long work: a progress bar, and a page that does not wait for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evalues_core.support import progress

_PATIENCE = 0.25


class Held(Exception):
    """Long work that was not done, because it was stopped or something else comes first."""


@dataclass
class Bar:
    """The one place for progress. While `holding()`, slow work ends there instead, as `held`."""

    place: DeltaGenerator
    holding: Callable[[], bool] = bool
    held: bool = False


_bar: ContextVar[Bar | None] = ContextVar("bar", default=None)


@contextmanager
def shown_on(bar: Bar) -> Iterator[None]:
    token = _bar.set(bar)
    try:
        yield
    finally:
        _bar.reset(token)


@contextmanager
def progress_bar(text: str, *, first: bool = False) -> Iterator[None]:
    """Show a bar once the work inside proves slow. Any change on the page then stops the work.

    Work that comes `first` shows its bar at once, and is never held.
    """
    bar = _bar.get() or Bar(st.empty())  # Callbacks run before the page has its bar.
    if first:
        bar = Bar(bar.place)
        bar.place.progress(0.0, text)
    since, drawn = time.monotonic(), first

    def update(share: float) -> None:
        nonlocal since, drawn
        if time.monotonic() - since > _PATIENCE:
            if bar.holding():
                bar.held = True
                raise Held
            bar.place.progress(min(share, 1.0), text)
            since, drawn = time.monotonic(), True

    try:
        with shown_on(bar), progress.watching(update):
            yield
    finally:
        if drawn:
            bar.place.empty()


class _Slow(Exception):
    pass


def done_quickly(work: Callable[[], object]) -> bool:
    """Do the work, unless it is of the kind that reports progress."""

    def give_up(share: float) -> None:
        raise _Slow

    try:
        with progress.watching(give_up):
            work()
    except _Slow:
        return False
    return True
