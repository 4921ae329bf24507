"""The app in-process, and on a port of its own for a browser."""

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
