"""A real server and a real Chromium. The browser tests and the benchmarks share them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE = 90_000  # Milliseconds: the first visit may have to compile.
_LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Server:
    url: str
    pid: int
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(
    command=(sys.executable, "-m", "evalues_core", "app", "--no-browser", "--port"),
    port=None,
    **options,
):
    """Start a server on a loopback port, which is appended to the command."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        process = subprocess.Popen(
            [*command, str(port)], stdout=output, stderr=output, **{"cwd": ROOT} | options
        )
        try:
            for _ in range(PATIENCE // 20):
                assert process.poll() is None, log.read_text()
                try:
                    _LOCAL.open(f"{url}/_stcore/health", timeout=5).close()
                    break
                except OSError:
                    time.sleep(0.02)
            yield Server(url, process.pid, log)
        finally:
            process.kill()
            process.wait()


def chromium_path():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE // 3)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--disable-quic"]
        )
        yield browser
        browser.close()


def chart(page, name="discovery-matrices"):
    """A chart, once it has been drawn."""
    found = page.locator(f'.ev-chart[data-name="{name}"][data-drawn]')
    found.wait_for(timeout=PATIENCE)
    return found


def settle(page):
    """Wait until no script has been running for a moment."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        """() => {
          const app = document.querySelector('[data-testid=stApp]');
          if (app?.dataset.testScriptState !== 'notRunning') window.busyAt = performance.now();
          return performance.now() - window.busyAt > 400;
        }""",
        timeout=PATIENCE,
    )


def point(page, x, y, panel=0, name="discovery-matrices"):
    """Where on the screen a chart has this x and y. For a heatmap, x is j and y is r."""
    found = chart(page, name)
    found.scroll_into_view_if_needed()
    return found.evaluate(
        """(host, [x, y, n]) => {
          const plot = host.firstChild, box = plot.getBoundingClientRect();
          const across = plot._fullLayout['xaxis' + n], down = plot._fullLayout['yaxis' + n];
          return [box.left + across._offset + across.l2p(x), box.top + down._offset + down.l2p(y)];
        }""",
        [x, y, str(panel + 1) if panel else ""],
    )


def drag(page, *points):
    page.mouse.move(*points[0])
    page.mouse.down()
    for place in points[1:]:
        page.mouse.move(*place, steps=5)
    page.mouse.up()


def enter(page, label, value, *, settled=True):
    """Type into a number or text box."""
    box = page.get_by_label(label, exact=True).and_(page.locator("input")).last
    box.fill(str(value))
    box.press("Enter")
    if settled:
        settle(page)


def choose(page, label, option):
    """Pick from a select box."""
    page.get_by_role("combobox", name=label).last.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page, name, data, box=0):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").nth(box).set_input_files(file)
    settle(page)


def press(page, name):
    """Click a button, a pill, a switch or a folded section by its words."""
    page.get_by_text(name, exact=True).filter(visible=True).first.click()
    settle(page)


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    settle(page)


def download(page, name):
    with page.expect_download(timeout=PATIENCE) as started:
        page.get_by_role("button", name=name).filter(visible=True).first.click()
    return Path(started.value.path()).read_bytes()


def finding(page):
    return page.locator(".ev-finding").first
