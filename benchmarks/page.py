"""From a control's change to the paint, in Chromium, against an empty rerun."""

import time
from collections.abc import Iterator

from playwright.sync_api import expect

from benchmarks.browser import HEATMAPS, empty_app, follow, lap, open_page
from evalues_core.simulation.model import Simulation
from tests.browser import harness
from tests.browser.visitor import query

GOALS = {200: 2, 20_000: 3, 100_000: 6, 1_000_000: 12}
DRAWN = ".ev-chart[data-drawn]"
SWEEP = ["ArrowUp"] * 4 + ["ArrowDown"] * 12
TO_AND_FRO = ["ArrowUp", "ArrowDown"] * 5
TEXT = "[data-testid=stText]"


def run() -> Iterator[tuple[str, float, str]]:
    with harness.chromium() as browser:
        baselines = []
        for tuned in (False, True):
            with empty_app(tuned=tuned) as server, open_page(browser, server.url, TEXT) as page:
                baselines.append(follow(page, TEXT, SWEEP * 2))
        empty, tuned_empty = baselines
        yield "An empty rerun, ms", empty, ""
        yield "The same with the dashboard's settings, ms", tuned_empty, ""
        with harness.serve() as server:
            for size, goal in GOALS.items():
                simulation = Simulation(size=size, signals=max(100, size // 10), seed=11)
                with open_page(browser, f"{server.url}/?{query(simulation)}", HEATMAPS) as page:
                    harness.chart(page)
                    ratio = follow(page, HEATMAPS, SWEEP) / empty
                    yield f"K = {size:,}: slider to heatmaps, × empty", ratio, f"at most {goal}"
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
                    yield f"Lesson {lesson}: control to picture, × empty", ratio, "at most 2"
