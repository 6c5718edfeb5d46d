"""The command and the nginx configuration of docs/hosting.md, read from that page and run."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evalues_core import closed_test
from tests.browser import harness
from tests.browser.harness import chart, download, enter, finding, go, press, settle, upload
from tests.samples import csv, genes

NAME = "evalues.test"  # Not a local name, which the app would accept unasked.
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
HOME = "At least 40 of the 200 hypotheses"

# What the system's nginx.conf would put around the documented block.
SURROUNDINGS = """
daemon off;
pid nginx.pid;
error_log stderr warn;
events {}
http {
    access_log off;
    client_body_temp_path spool/body;
    proxy_temp_path spool/proxy;
    fastcgi_temp_path spool/fastcgi;
    scgi_temp_path spool/scgi;
    uwsgi_temp_path spool/uwsgi;
    include evalues.conf;
}
"""


def documented(language, substitutions):
    manual = (harness.ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    section = manual.split("\n## Behind nginx\n")[1].split("\n## ")[0]
    (block,) = re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)
    for old, new in substitutions.items():
        assert old in block
        block = block.replace(old, str(new))
    return block


@contextmanager
def listening(command, port, folder, **options):
    """Run a command in a folder, and give its log once it has opened the port."""
    with (log := folder / "log").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + harness.PATIENCE / 1000
        while True:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield log
    finally:
        process.terminate()  # Killing nginx would leave its workers running.
        process.wait(harness.PATIENCE / 1000)


@pytest.fixture(scope="module")
def app_port(browser, tmp_path_factory):
    if not (NGINX and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("These need nginx and openssl.")
    folder, port = tmp_path_factory.mktemp("app"), harness.free_port()
    (folder / ".venv").mkdir()
    (folder / ".venv" / "bin").symlink_to(sysconfig.get_path("scripts"))
    line = documented("sh", {"stats.example.org": NAME, "8501": port}).replace("\\\n", "")
    with listening(["env", f"PYTHONPATH={harness.ROOT}", *shlex.split(line)], port, folder) as log:
        yield port
        assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="module", params=["root", "a plain user"])
def address(request, app_port):
    """The public address, without a slash at the end."""
    is_root = os.geteuid() == 0
    if request.param == "root" and not is_root:
        pytest.skip("Only root can start nginx as root.")
    user = NOBODY if is_root and request.param != "root" else {}
    # No other user may enter pytest's own temporary folders.
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), harness.free_port()
        (folder / "spool").mkdir()
        if user:
            for path in (folder, folder / "spool"):
                os.chown(path, user["user"], user["group"])
        sign = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout key -out pem"
        subprocess.run(sign.split(), cwd=folder, check=True, capture_output=True, **user)
        ours = {
            "127.0.0.1:8501": f"127.0.0.1:{app_port}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "stats.example.org": NAME,
            "/etc/ssl/certs/evalues.pem": folder / "pem",
            "/etc/ssl/private/evalues.key": folder / "key",
        }
        (folder / "evalues.conf").write_text(documented("nginx", ours))
        (folder / "nginx.conf").write_text(SURROUNDINGS)
        command = [NGINX, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
        with listening(command, port, folder, **user) as log:
            # With the spool gone, any temporary file is an error. The pid says it has been made.
            while not (folder / "nginx.pid").exists():
                assert "[emerg]" not in log.read_text(), log.read_text()
                time.sleep(0.05)
            shutil.rmtree(folder / "spool")
            yield f"https://{NAME}:{port}/evalues"
            assert f"{folder}/spool" not in log.read_text(), log.read_text()


@pytest.fixture(scope="module")
def outsider(browser):
    """A Chromium for which the public name is loopback, and no other name exists."""
    rules = f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND"
    with browser.browser_type.launch(
        executable_path=harness.chromium_path(), args=[rules, "--no-proxy-server"]
    ) as outsider:
        yield outsider


@pytest.fixture
def page(address, outsider):
    """No request may leave the sub-path: the rest of the site belongs to someone else."""
    inside, faults = re.compile(rf"{re.escape(address)}($|[/?])|blob:|data:"), []
    with outsider.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: inside.match(request.url) or faults.append(request.url))
        yield page
    assert not faults


def expect_finding(page, words):
    chart(page)
    expect(finding(page)).to_contain_text(words)
    settle(page)


@pytest.mark.parametrize("ending", ["/", ""])
def test_the_home_page_draws_with_or_without_a_slash(page, address, ending):
    page.goto(address + ending)
    expect_finding(page, HOME)


def test_a_deep_link_a_large_upload_a_reload_and_the_report(page, address):
    table = genes(30_000)
    data = csv(table)
    assert len(data) > 2 * 2**20
    bound = f"At least {closed_test(p=table.pvalue).bound():,} of the 30,000 genes"
    page.goto(f"{address}/data")
    expect_finding(page, "At least")
    upload(page, "genes.csv", data)
    expect_finding(page, bound)
    page.reload()
    expect_finding(page, bound)
    press(page, "Share")
    assert b"genes.csv" in download(page, "Download the report")


def test_a_link_carries_the_public_address(page, address):
    page.goto(f"{address}/data")
    expect_finding(page, "At least")
    go(page, "Simulate")
    expect_finding(page, HOME)
    enter(page, "Signals", 120)
    expect(finding(page)).not_to_contain_text(HOME)
    sentence = finding(page).inner_text()
    press(page, "Share")
    link = page.get_by_label("Link", exact=True).input_value()
    assert re.match(rf"{re.escape(address)}/?\?", link)
    expect(page.get_by_text("This address works on this computer only.")).to_have_count(0)
    other = page.context.new_page()
    other.goto(link)
    expect_finding(other, sentence)
