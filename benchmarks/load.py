"""A classroom on one loopback server. Visitors speak Streamlit's protocol, without a browser."""

import asyncio
import time
from collections.abc import Iterator

import numpy as np
import psutil

from evalues_core.simulation.model import Simulation
from tests.browser import harness
from tests.browser.visitor import MEAN, Visitor, classroom, query
from tests.samples import csv, genes


async def _beside_a_heavy_job(url: str) -> tuple[float, float]:
    async with Visitor(url, query(Simulation())) as light, Visitor(url) as heavy:
        alone = [await light.move(MEAN, -3 + k / 10) for k in range(10)]
        job = asyncio.create_task(heavy.rerun(query(Simulation(size=10**6, signals=300_000))))
        beside, end = [], time.monotonic() + 60
        while not job.done() and time.monotonic() < end:
            beside.append(await light.move(MEAN, -3 + len(beside) % 20 / 10))
            await asyncio.sleep(0.1)
        await job
    return float(np.median(alone)), max(beside)


async def _settings(server: harness.Server) -> list[int]:
    memory = []
    async with Visitor(server.url, query(Simulation(size=50_000, signals=2000))) as visitor:
        for change in range(500):
            await visitor.move(MEAN, -4 + change / 500)
            memory.append(psutil.Process(server.pid).memory_info().rss)
    return memory


def _uploads(server: harness.Server) -> list[int]:
    memory = []
    with harness.chromium() as browser, browser.new_page() as page:
        page.goto(f"{server.url}/data")
        harness.chart(page)
        for seed in range(50):
            harness.upload(page, f"{seed}.csv", csv(genes(50_000, seed)))
            page.get_by_text(f"{seed}.csv, column").wait_for()
            memory.append(psutil.Process(server.pid).memory_info().rss)
            if not page.get_by_text("Close this table").is_visible():
                harness.press(page, "Copy settings, or close")
            harness.press(page, "Close this table")
            harness.press(page, "Discard it")
    return memory


def _growth(memory: list[int]) -> float:
    fifths = np.array_split(memory, 5)
    return float(np.median(fifths[-1]) / np.median(fifths[1]))


def run() -> Iterator[tuple[str, float, str]]:
    with harness.serve() as server:
        asyncio.run(classroom(server.url, visitors=1, moves=2))
        for pause, how in ((1.0, "about once a second"), (0.0, "without a pause")):
            delays = asyncio.run(classroom(server.url, visitors=30, moves=15, pause=pause))
            yield (
                f"30 visitors moving {how}: 95th-percentile delay, ms",
                1000 * np.percentile(delays, 95),
                "every answer right",
            )
        alone, beside = asyncio.run(_beside_a_heavy_job(server.url))
        yield "One visitor alone: median delay, ms", 1000 * alone, ""
        yield "Beside a million-row job: longest delay, ms", 1000 * beside, "not frozen"
        yield (
            "500 settings: memory in the last fifth, × the second",
            _growth(asyncio.run(_settings(server))),
            "level",
        )
        yield "50 uploads of 5 MB, each discarded: the same", _growth(_uploads(server)), "level"
