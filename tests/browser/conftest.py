import os

import pytest

from tests.browser import harness


@pytest.fixture(scope="package")
def browser():
    if harness.chromium_path() is None:
        reason = "Browser tests need Chromium on PATH, or its path in CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser):
    with harness.serve() as server:
        yield server
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def visit(browser, server):
    """Open a path, or a whole address, as a new visitor. No page may call anywhere else."""
    contexts, faults = [], []

    def visit(path="/", **options):
        url = server.url + path if path.startswith("/") else path
        origin = "/".join(url.split("/")[:3])
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request",
            lambda request: (
                request.url.startswith((origin + "/", "blob:", "data:"))
                or faults.append(request.url)
            ),
        )
        page.goto(url)
        page.locator(".ev-finding, .ev-note, .ev-chart").first.wait_for(timeout=harness.PATIENCE)
        harness.settle(page)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
