"""From the command to the first picture."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial

from playwright.sync_api import BrowserType, sync_playwright

from benchmarks.browser import HEATMAPS, empty_app
from benchmarks.timing import median
from tests.browser import harness

Start = Callable[..., AbstractContextManager[harness.Server]]


def _starts(chromium: BrowserType, start: Start, selector: str, count: int) -> list[float]:
    """Seconds for each start in turn, on one port and in one browser, whose cache fills."""
    times, port = [], harness.free_port()
    with (
        tempfile.TemporaryDirectory() as profile,
        chromium.launch_persistent_context(
            profile, executable_path=harness.chromium_path()
        ) as browser,
    ):
        for _ in range(count):
            with browser.new_page() as page:
                begin = time.perf_counter()
                with start(port=port) as server:
                    page.goto(server.url, wait_until="commit")
                    page.wait_for_function("s => document.querySelector(s)", arg=selector)
                    times.append(time.perf_counter() - begin)
                    harness.settle(page)
    return times


def run() -> Iterator[tuple[str, float, str]]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache:
        serve = partial(harness.serve, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        starts = partial(_starts, playwright.chromium)
        first, *later = starts(serve, f"{HEATMAPS}[data-drawn]", 6)
        (new_browser,) = starts(serve, f"{HEATMAPS}[data-drawn]", 1)
        empty_first, *empty = starts(empty_app, "[data-testid=stText]", 6)
    yield "First picture with nothing compiled, seconds", first, "at most 15"
    yield "An empty app's later start, seconds", statistics.median(empty), ""
    yield (
        "A later start, × the empty app",
        statistics.median(later) / statistics.median(empty),
        "at most 2",
    )
    yield "The same in a browser with an empty cache", new_browser / empty_first, "at most 2"
    command = [sys.executable, "-m", "evalues_core", "--help"]
    yield "evalues --help, seconds", median(lambda: subprocess.check_output(command)), ""
