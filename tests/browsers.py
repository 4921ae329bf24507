"""Real browsers, for the pages that are served and those that are exported."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="module")
def browser():
    """For one module, as Playwright keeps an event loop running on the tests' thread."""
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program,
            args=["--no-sandbox", "--disable-gpu", "--disable-software-rasterizer"],
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A tab. A script's error, a breach of the CSP or a request to elsewhere fails the test."""
    faults = []

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda failure: faults.append(failure.error))
        context.on("console", note_message)
        context.on("request", note_request)
        yield context.new_page()
    assert faults == []


class Firefox:
    """Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi."""

    def __init__(self, socket):
        self._socket = socket
        self._call("session.new", capabilities={})
        self._tab = {"context": self._call("browsingContext.create", type="tab")["context"]}
        self._call(
            "browsingContext.setViewport", **self._tab, viewport={"width": 1280, "height": 800}
        )

    def visit(self, url):
        self._call("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def value(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        answer = self._call(
            "script.evaluate", expression=script, target=self._tab, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def until(self, selector, text=""):
        """Wait for an element that has this text."""
        deadline = time.monotonic() + 120
        found = f"document.querySelector({selector!r})?.textContent.includes({text!r})"
        while not self.value(found):
            assert time.monotonic() < deadline, self.value("document.body.innerText")
            time.sleep(0.05)

    def drag(self, *selectors):
        """With one selector, this is a click."""
        first, *rest = ({"type": "pointerMove", **self._middle(each)} for each in selectors)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def press(self, key):
        self._perform("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def _middle(self, selector):
        self.until(selector)
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect()")
        return {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", **self._tab, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def running_firefox(profile):
    from websockets.sync.client import connect

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not installed (on Debian: apt-get install firefox-esr)")
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    # It would otherwise ask Mozilla for settings.
    (profile / "user.js").write_text(
        'user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");'
    )
    environment = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            with connect(f"{address[0]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
