"""A table through the page: from the upload to the heatmaps, and selecting on its volcano."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import HEATMAPS, open_page
from tests.browser import harness
from tests.samples import genes


def _until_drawn(page: Page, name: str, action: Callable[[], object]) -> float:
    chart = f"[data-name={name}]"
    harness.settle(page)
    page.locator(chart).evaluate_all("charts => charts.forEach(c => delete c.dataset.drawn)")
    start = time.perf_counter()
    action()
    drawn = f"document.querySelector('{chart}[data-drawn]') !== null"
    page.wait_for_function(drawn, timeout=harness.PATIENCE)
    return time.perf_counter() - start


def run() -> Iterator[tuple[str, float, str]]:
    with (
        harness.chromium() as browser,
        harness.serve() as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        for rows in (22_000, 1_000_000):
            genes(rows).to_csv(path := Path(folder, "genes.csv"), index=False)
            with open_page(browser, f"{server.url}/data", f"{HEATMAPS}[data-drawn]") as page:
                upload = partial(page.locator("input[type=file]").first.set_input_files, path)
                yield (
                    f"{rows:,} rows: upload to heatmaps, seconds",
                    _until_drawn(page, "discovery-matrices", upload),
                    "",
                )
                sets = page.get_by_role("link", name="Sets", exact=True).click
                yield (
                    f"{rows:,} rows: opening the volcano, seconds",
                    _until_drawn(page, "volcano", sets),
                    "",
                )
                boxes = []
                for left in (0.5, 1, 1.5):
                    corners = [
                        harness.point(page, *xy, name="volcano") for xy in ((left, 2), (3, 30))
                    ]
                    boxes.append(
                        _until_drawn(page, "volcano", partial(harness.drag, page, *corners))
                    )
                yield (
                    f"{rows:,} rows: dragging a box to its new colours, seconds",
                    sorted(boxes)[1],
                    "responsive",
                )
