"""Just enough of the WebDriver BiDi protocol to drive an ordinary Firefox.

Playwright's own BiDi channel needs commands that the ESR release lacks.
"""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.browser.harness import PATIENCE

PATH = shutil.which(os.environ.get("FIREFOX", "firefox-esr")) or shutil.which("firefox")
LEFT, ENTER = "\ue012", "\ue007"

_OFFLINE = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # For whatever a later version adds.
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}

_FIND = """(selector, words) => [...document.querySelectorAll(selector)].find(
  element => element.checkVisibility() && element.textContent.includes(words))"""


def until(look, what):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.1)
    return found


class Page:
    """Firefox's one tab. Clicks and keys are real input, not events made by a script."""

    def __init__(self, connection):
        self.errors = []
        self._connection, self._sent = connection, 0
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self._do("browsingContext.setViewport", viewport={"width": 1366, "height": 768})

    def _send(self, method, **params):
        self._sent += 1
        self._connection.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while True:
            message = json.loads(self._connection.recv(PATIENCE / 1000))
            if message.get("id") == self._sent:
                assert message["type"] == "success", message
                return message["result"]
            if (entry := message["params"])["type"] == "javascript" and entry["level"] == "error":
                self.errors.append(entry["text"])

    def _do(self, method, **params):
        return self._send(method, context=self._context, **params)

    def evaluate(self, expression):
        """A number, a string or a truth value as it is, an element as a reference, or None."""
        target = {"context": self._context}
        reply = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        result = reply["result"]
        return {"sharedId": result["sharedId"]} if result["type"] == "node" else result.get("value")

    def goto(self, url):
        self._do("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._do("browsingContext.reload", wait="complete")

    def find(self, selector, words=""):
        """Wait for a visible element with these words, on a page that has come to rest."""
        expression = f"({_FIND})(...{json.dumps([selector, words])})"
        resting_since = time.monotonic()

        def look():
            nonlocal resting_since
            found = self.evaluate(expression)
            if not found or not self.evaluate(
                "!!document.querySelector('[data-test-script-state=notRunning]')"
            ):
                resting_since = time.monotonic()
            return time.monotonic() - resting_since > 0.5 and found

        return until(look, f"{selector} {words}")

    def _element(self, selector, words, action):
        element = self.find(selector, words)
        self._send(
            "script.callFunction",
            functionDeclaration=f"element => element.{action}",
            arguments=[element],
            target={"context": self._context},
            awaitPromise=False,
        )
        return element

    def click(self, selector, words=""):
        element = self._element(selector, words, "scrollIntoView({block: 'center'})")
        origin = {"type": "element", "element": element}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._do("input.performActions", actions=[{"type": "pointer", "id": "m", "actions": steps}])

    def type(self, selector, keys):
        self._element(selector, "", "focus()")
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._do("input.performActions", actions=[{"type": "key", "id": "k", "actions": steps}])

    def upload(self, file):
        self.find("[data-testid=stFileUploader]")
        box = self.evaluate("document.querySelector('input[type=file]')")
        self._do("input.setFiles", element=box, files=[str(file)])


@contextmanager
def launch(folder):
    """Its profile, its home and its downloads are all in the folder."""
    preferences = _OFFLINE | {
        "browser.download.alwaysOpenPanel": False,
        "browser.download.dir": str(folder),
        "browser.download.folderList": 2,
    }
    (profile := folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    # Without the second variable, a release ignores services.settings.server.
    environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    command = [PATH, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with (log := folder / "firefox.log").open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"BiDi listening on (ws://\S+)\n", log.read_text())

    try:
        url = until(address, "Firefox to start")[1] + "/session"
        with connect(url, proxy=None, open_timeout=PATIENCE / 1000, ping_interval=None) as socket:
            yield Page(socket)
    finally:
        process.kill()
        process.wait()
