"""Keeping every tab's work between its connections, and freeing what is no longer needed."""

import asyncio
import ctypes
import gc
import os
import sys
import time
from contextlib import suppress

from evalues_core.workspace.tabs import Tabs
from ui import internals

HOURS = float(os.environ.get("EVALUES_KEEP_HOURS", 24))
TABS = Tabs(budget=float(os.environ.get("EVALUES_KEEP_MB", 2000)) * 2**20, lifetime=HOURS * 3600)
# Seconds for which results wait for a lost connection. They can be computed again.
_GRACE = min(20.0, TABS.lifetime)

_last_connected: dict[str, float] = {}


def watch(session: str) -> None:
    _last_connected[session] = time.monotonic()


def _give_back_memory() -> None:
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    with suppress(AttributeError, OSError, TypeError):  # Only glibc holds on to it, and has this.
        ctypes.CDLL(None).malloc_trim(0)


async def tidy_up() -> None:
    """For as long as the server runs."""
    freed = False
    while True:
        await asyncio.sleep(_GRACE / 4 + 0.1)
        if freed:  # A round later, when the closed sessions' threads have ended.
            await asyncio.to_thread(_give_back_memory)
        freed = False
        for session, seen in list(_last_connected.items()):
            if internals.is_connected(session):
                watch(session)
            elif time.monotonic() - seen > _GRACE:
                del _last_connected[session]
                internals.close_session(session)
                TABS.leave(session)
                freed = True
        freed |= TABS.tidy()
