"""The wheel, installed outside the checkout and with nowhere to write."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser import harness


def test_a_read_only_wheel_serves_a_deep_link(visit, tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=harness.ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    install = ["install", "-q", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # Permissions do not stop root, so every place for a cache is made a file instead of a folder.
    (tmp_path / ".cache").touch()
    (tmp_path / "Library").touch()
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    files = sorted(site.rglob("*"))
    environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    environment |= {"HOME": str(tmp_path), "PYTHONPATH": str(site)}
    command = [site / "bin" / "evalues", "app", "--no-browser", "--port"]

    with harness.serve(command, cwd=tmp_path, env=environment) as server:
        page = visit(f"{server.url}/data")
        harness.chart(page)
        harness.press(page, "Breast cancer")
        expect(harness.finding(page)).to_contain_text("At least 1 of the 3,170")
        harness.press(page, "Share")
        assert b"Discovery matrices" in harness.download(page, "Download the report")
        # Only the packaged settings hide this button.
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
        page.close()
        assert "Traceback" not in server.log.read_text()
    assert sorted(site.rglob("*")) == files
