"""The app in-process, and on a port of its own with Chromium in front of it."""

import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from starlette.testclient import TestClient

from plywise.web.app import create_app
from plywise.web.server import Server, listen, url_of


@pytest.fixture(scope="session")
def client():
    with TestClient(create_app(), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def client_for():
    """Makes a client of an app that was started with some games named."""
    with ExitStack() as stack:
        yield lambda *specs, **options: stack.enter_context(
            TestClient(create_app(list(map(str, specs)), **options), base_url="http://localhost")
        )


@contextmanager
def serving(app):
    with listen("127.0.0.1", 0) as listener:
        server = Server(app)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url_of(listener).rstrip("/")
        finally:
            server.should_exit = True
            thread.join(10)


@pytest.fixture(scope="session")
def served_app():
    return create_app()


@pytest.fixture(scope="session")
def site(served_app):
    """The address of a running server, with no slash at its end."""
    with serving(served_app) as url:
        yield url


@pytest.fixture
def site_for():
    with ExitStack() as stack:
        yield lambda *specs: stack.enter_context(serving(create_app(list(map(str, specs)))))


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
