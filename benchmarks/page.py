"""From a control's change to the paint, in Chromium, against an empty rerun."""

import time
from collections.abc import Iterator

from playwright.sync_api import expect

from benchmarks.browser import HEATMAPS, empty_app, follow, lap, open_page
from evalues_core.simulation.model import Simulation
from tests.browser import harness
from tests.browser.visitor import query

SIZES = (200, 20_000, 100_000, 1_000_000)
DRAWN = ".ev-chart[data-drawn]"
SWEEP = ["ArrowUp"] * 4 + ["ArrowDown"] * 12
TO_AND_FRO = ["ArrowUp", "ArrowDown"] * 5
TEXT = "[data-testid=stText]"


def run() -> Iterator[tuple[str, float, str]]:
    with harness.chromium() as browser:
        with empty_app() as server, open_page(browser, server.url, TEXT) as page:
            empty = follow(page, TEXT, SWEEP * 2)
        yield "An empty rerun under the dashboard's settings, ms", empty, ""
        with harness.serve() as server:
            for size in SIZES:
                simulation = Simulation(size=size, signals=max(100, size // 10), seed=11)
                with open_page(browser, f"{server.url}/?{query(simulation)}", HEATMAPS) as page:
                    harness.chart(page)
                    ratio = follow(page, HEATMAPS, SWEEP) / empty
                    yield f"K = {size:,}: slider to heatmaps, × empty", ratio, ""
                    if size == 1_000_000:
                        harness.settle(page)
                        start = time.perf_counter()
                        lap(page, HEATMAPS, "ArrowUp")
                        expect(harness.chart(page)).not_to_contain_text("computing")
                        seconds = time.perf_counter() - start
                        yield f"K = {size:,}: seconds until grid-harmonic", seconds, "at most 5"
            for lesson in range(1, 9):
                with open_page(browser, f"{server.url}/lesson-{lesson}", DRAWN) as page:
                    ratio = (
                        follow(page, DRAWN, TO_AND_FRO, "e-value C" if lesson == 6 else None)
                        / empty
                    )
                    yield f"Lesson {lesson}: control to picture, × empty", ratio, ""
