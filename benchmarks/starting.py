"""From the command to the first picture."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

from playwright.sync_api import Browser

from benchmarks.browser import HEATMAPS, empty_app, open_page
from benchmarks.timing import best
from tests.browser import harness

DRAWN = f"{HEATMAPS}[data-drawn]"


def _seconds(
    browser: Browser, starting: AbstractContextManager[harness.Server], selector: str
) -> float:
    start = time.perf_counter()
    with starting as server, open_page(browser, server.url, selector):
        return time.perf_counter() - start


def run() -> Iterator[tuple[str, float, str]]:
    with harness.chromium() as browser, tempfile.TemporaryDirectory() as cache:
        fresh = os.environ | {"NUMBA_CACHE_DIR": cache}
        first = _seconds(browser, harness.serve(env=fresh), DRAWN)
        yield "First picture with nothing compiled, seconds", first, "at most 15"
        ours = min(_seconds(browser, harness.serve(env=fresh), DRAWN) for _ in range(4))
        empty = min(_seconds(browser, empty_app(), "[data-testid=stText]") for _ in range(4))
        yield "An empty app's start, seconds", empty, ""
        yield "A later start, × the empty app", ours / empty, "at most 2"
    command = [sys.executable, "-m", "evalues_core", "--help"]
    yield "evalues --help, seconds", best(lambda: subprocess.check_output(command)), ""
