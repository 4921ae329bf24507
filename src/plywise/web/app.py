"""The application: its pages and its API, behind the guards."""

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from plywise.web import lab, play
from plywise.web.catalogue import Catalogue
from plywise.web.engines import Engines
from plywise.web.guards import Guards, Json
from plywise.web.sessions import Sessions

STATIC = Path(__file__).with_name("static")


def create_app(
    specs: Sequence[str] = (),
    host: str = "127.0.0.1",
    weights: str | None = None,
    network: str | None = None,
    endgames: str | None = None,
) -> Starlette:
    """An app that offers these games besides the built-in ones, to be served on `host`."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it down as plain text.
    routes: list[BaseRoute] = [
        Route("/", _play_page),
        Route("/api/games", _games),
        *play.routes(),
        *lab.routes(),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guards, host=host)],
        exception_handlers={HTTPException: _no_such_route},
        lifespan=_lifespan,
    )
    app.state.catalogue = Catalogue(specs, weights, network, endgames)
    app.state.sessions = Sessions()
    app.state.engines = Engines()
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    yield
    await app.state.engines.close()


async def _play_page(request: Request) -> Response:
    return FileResponse(STATIC / "play.html")


async def _games(request: Request) -> Response:
    catalogue: Catalogue = request.app.state.catalogue
    games = [
        {"name": name, "title": entry.title, "summary": entry.summary, "is_file": entry.is_file}
        for name, entry in list(catalogue.entries.items())
    ]
    return Json({"games": games, "first": catalogue.first})


async def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"{error.detail}: {request.method} {request.scope['path'][:200]}"
    return Json({"error": message}, error.status_code, error.headers)
