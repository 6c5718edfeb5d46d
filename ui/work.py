"""Long work: a progress bar, and a page that does not wait for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from evalues_core.support import progress

_PATIENCE = 0.25


@contextmanager
def progress_bar(text: str, *, at_once: bool = False) -> Iterator[None]:
    """Show a bar once the work inside proves slow. Any change on the page then stops the work."""
    place, shown = st.empty(), time.monotonic()

    def update(share: float) -> None:
        nonlocal shown
        if time.monotonic() - shown > _PATIENCE:
            place.progress(min(share, 1.0), text)
            shown = time.monotonic()

    if at_once:
        place.progress(0.0, text)
    try:
        with progress.watching(update):
            yield
    finally:
        place.empty()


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
