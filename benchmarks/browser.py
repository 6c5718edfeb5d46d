"""An empty Streamlit app to compare with, and a stopwatch inside the browser."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from tests.browser import harness
from tests.browser.visitor import MEAN

HEATMAPS = '[data-name="discovery-matrices"]'
_EMPTY = f"import streamlit as st\nst.text(st.slider({MEAN!r}, -8.0, 8.0, -3.0, 0.1))\n"
# From the key going down to the frame after the element's mark has changed.
_STOPWATCH = """selector => {
  const mark = () => (e => e?.dataset.drawn ?? e?.textContent)(document.querySelector(selector));
  const before = mark();
  window.lap = new Promise(done => addEventListener("keydown", ({timeStamp}) => {
    const watcher = new MutationObserver(() => {
      if (mark() === before) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    });
    const everything = {subtree: true, childList: true, characterData: true, attributes: true};
    watcher.observe(document.body, everything);
  }, {once: true, capture: true}));
}"""


@contextmanager
def empty_app(*, port: int | None = None) -> Iterator[harness.Server]:
    """One slider and its value, under the dashboard's settings."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.py").write_text(_EMPTY)
        shutil.copytree(harness.ROOT / ".streamlit", Path(folder, ".streamlit"))
        command = [sys.executable, "-m", "streamlit", "run", "empty.py", "--server.headless=true"]
        with harness.serve([*command, "--server.port"], port, cwd=folder) as server:
            yield server


def open_page(browser: Browser, url: str, selector: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    page.locator(selector).first.wait_for(timeout=harness.PATIENCE)
    return page


def lap(page: Page, selector: str, key: str, label: str | None = MEAN) -> float:
    """Milliseconds from one step of a slider, or of a number box, to the paint."""
    page.get_by_role("slider", name=label).or_(
        page.get_by_role("spinbutton", name=label)
    ).first.focus()
    page.evaluate(_STOPWATCH, selector)
    page.keyboard.press(key)
    return page.evaluate(
        "Promise.race([lap, new Promise((_, no) => setTimeout(no, 30000, 'no change'))])"
    )


def follow(page: Page, selector: str, keys: list[str], label: str | None = MEAN) -> float:
    """The median over the moves, after two to warm up."""
    times = []
    for key in keys:
        harness.settle(page)
        times.append(lap(page, selector, key, label))
    return median(times[2:])
