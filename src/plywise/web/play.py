"""The API of the page that plays games."""

import base64
import json
import pickle
from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from plywise.core.errors import PlywiseError
from plywise.web.bounds import Refusal, bounded
from plywise.web.catalogue import Catalogue
from plywise.web.engines import Order, Search
from plywise.web.guards import Json, choice, field, log, message_of, read_json
from plywise.web.saving import saved_game
from plywise.web.sessions import Session
from plywise.web.table import Table
from plywise.web.views import view_of

LONGEST_MOVE = 200

_SECONDS = {"move": 10.0, "hint": 1.0, "analyse": 60.0}
_STRENGTHS: dict[str, tuple[int | None, float]] = {
    **{f"level-{level}": (level, _SECONDS["move"]) for level in range(1, 11)},
    **{f"{seconds}s": (None, seconds) for seconds in (1, 5, 30)},
}


def routes() -> list[Route]:
    return [
        Route("/api/tables", _open, methods=["POST"]),
        Route("/api/tables/{name}/start", _start, methods=["POST"]),
        Route("/api/tables/{name}/move", _move, methods=["POST"]),
        Route("/api/tables/{name}/undo", _undo, methods=["POST"]),
        Route("/api/tables/{name}/seat", _seat, methods=["POST"]),
        Route("/api/tables/{name}/refresh", _refresh, methods=["POST"]),
        Route("/api/tables/{name}/think", _think, methods=["POST"]),
        Route("/api/tables/{name}/stop", _stop, methods=["POST"]),
        Route("/api/tables/{name}/save", _save, methods=["POST"]),
        Route("/api/tables/{name}/leave", _leave, methods=["POST"]),
    ]


async def _open(request: Request) -> Response:
    """A tab that resumes gets a copy, since a duplicated tab knows the same name."""
    fields, state = await read_json(request), request.app.state
    earlier: Table | None = state.sessions.peek(field(fields, "resume", str, ""))

    def open_table() -> tuple[Table, dict[str, Any]]:
        if earlier is not None and field(fields, "game", str, earlier.game) == earlier.game:
            return _with_view(_up_to_date(earlier, state.catalogue))
        return _with_view(_new_table(fields, state.catalogue))

    table, view = await bounded(open_table)
    return Json(view | {"table": state.sessions.open(table).name, "revision": 0})


async def _start(request: Request) -> Response:
    fields, session = await read_json(request), _session(request)
    catalogue = request.app.state.catalogue
    return Json(await _change(session, lambda _: _new_table(fields, catalogue)))


async def _move(request: Request) -> Response:
    text = field(await read_json(request), "move", str)
    if len(text) > LONGEST_MOVE:
        raise PlywiseError(f"A move may have at most {LONGEST_MOVE} characters.")

    def move(table: Table) -> Table:
        if not table.awaits_person:
            raise Refusal("The game is over." if table.is_over else "It is not your turn.", 409)
        return table.played(text)

    return await _act(request, move)


async def _undo(request: Request) -> Response:
    return await _act(request, Table.undone)


async def _seat(request: Request) -> Response:
    people = field(await read_json(request), "people", list)
    return await _act(request, lambda table: table.seated(people))


async def _refresh(request: Request) -> Response:
    """The table as it stands, in the present rules of its file, unless the tab has that already."""
    session, catalogue = _session(request), request.app.state.catalogue
    known, table = field(await read_json(request), "revision", int, -1), session.table
    rules = await bounded(lambda: catalogue.rules(table.game))
    if rules is table.rules and known == session.revision:
        return Json({})
    view = await _change(session, lambda table: _up_to_date(table, catalogue))
    return Json(view | {"reloaded": rules is not table.rules})


async def _save(request: Request) -> Response:
    table = _session(request).table
    return Json(await bounded(lambda: saved_game(table)))


async def _stop(request: Request) -> Response:
    if search := _session(request).search:
        search.stop()
    return Json({})


async def _leave(request: Request) -> Response:
    request.app.state.sessions.leave(request.path_params["name"])
    return Json({})


async def _think(request: Request) -> Response:
    """Search, and stream the news a line at a time. The task `move` ends by playing the move."""
    fields, session, state = await read_json(request), _session(request), request.app.state
    task = choice(fields, "task", _SECONDS)
    level, seconds = None, _SECONDS[task]
    if task == "move":
        level, seconds = _STRENGTHS[choice(fields, "strength", _STRENGTHS)]
    table = session.table

    def order() -> Order:
        _check_rules(table, state.catalogue)
        with table.hiding_errors():
            _check_turn(table, task)
            pickled = base64.b64encode(pickle.dumps(table.state)).decode()
        spec = state.catalogue.entries[table.game].spec
        return Order(spec, id(table.rules), table.estimate, pickled, task, level, seconds)

    ordered = await bounded(order)
    _check_revision(session, fields, table)
    session.abandon_search()
    session.search = search = state.engines.search(ordered)
    return _NewsResponse(search, _news(session, table, search, task))


class _NewsResponse(StreamingResponse):
    """A search lasts no longer than its connection, so closing a tab ends it."""

    def __init__(self, search: Search, news: AsyncIterator[dict[str, Any]]) -> None:
        lines = (json.dumps(item) + "\n" async for item in news)
        super().__init__(lines, media_type="application/x-ndjson")
        self._search = search

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Under later versions of ASGI, Starlette notices a disconnection only when it next writes.
        scope = {**scope, "asgi": {"spec_version": "2.3"}}
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._search.abandon()


async def _news(
    session: Session, table: Table, search: Search, task: str
) -> AsyncIterator[dict[str, Any]]:
    def play(now: Table) -> Table:
        if now is not table:
            raise Refusal("The position has changed.", 409)
        with table.hiding_errors():
            return table.played(news["report"]["move"])

    news: dict[str, Any] = {"stage": "preparing"}
    yield news
    while "done" not in news:
        news = await search.next_news()
        if "done" in news and task == "move" and news.get("report"):
            try:
                news["view"] = await _change(session, play)
            except Exception as error:
                news = {"error": message_of(error), "done": True}
        if told := _without_secrets(news, task) if table.is_hidden else news:
            yield told


def _without_secrets(news: dict[str, Any], task: str) -> dict[str, Any]:
    """Advice rests only on what the person knows, but the engine's thoughts tell its cards."""
    allowed = {"stage", "view", "done"} | ({"report"} if task != "move" else set())
    told = {name: value for name, value in news.items() if name in allowed}
    if details := news.get("error") or news.get("warning"):
        log.error("%s", details)
    if "error" in news:
        told["error"] = "The search failed. The details are in the server's terminal."
    return told


def _session(request: Request) -> Session:
    session: Session = request.app.state.sessions.find(request.path_params["name"])
    return session


async def _act(request: Request, action: Callable[[Table], Table]) -> Response:
    """Make a change that was meant for the position which the tab is showing."""
    fields, session = await read_json(request), _session(request)

    def checked(table: Table) -> Table:
        _check_revision(session, fields, table)
        _check_rules(table, request.app.state.catalogue)
        with table.hiding_errors():
            return action(table)

    return Json(await _change(session, checked))


async def _change(session: Session, action: Callable[[Table], Table]) -> dict[str, Any]:
    async with session.changing:
        table, view = await bounded(lambda: _with_view(action(session.table)))
        if table is not session.table:
            session.replace(table)
        return view | {"table": session.name, "revision": session.revision}


def _with_view(table: Table) -> tuple[Table, dict[str, Any]]:
    with table.hiding_errors():
        return table, view_of(table)


def _new_table(fields: dict[str, Any], catalogue: Catalogue) -> Table:
    game, position = field(fields, "game", str, catalogue.first), field(fields, "position", str, "")
    people = None if fields.get("people") is None else field(fields, "people", list)
    table = Table.set_up(catalogue, game, position, people)
    with table.hiding_errors():
        return table.after_chance()


def _up_to_date(table: Table, catalogue: Catalogue) -> Table:
    return table if catalogue.rules(table.game) is table.rules else table.under_new_rules(catalogue)


def _check_rules(table: Table, catalogue: Catalogue) -> None:
    if catalogue.rules(table.game) is not table.rules:
        raise Refusal("The game's file has changed.", 409)


def _check_revision(session: Session, fields: dict[str, Any], table: Table) -> None:
    revision = field(fields, "revision", int, session.revision)
    if revision != session.revision or table is not session.table:
        raise Refusal("The position has changed.", 409)


def _check_turn(table: Table, task: str) -> None:
    if table.is_over:
        raise Refusal("The game is over.", 409)
    if task == "move" and table.awaits_person:
        raise Refusal("It is your turn, not the engine's.", 409)
    if task != "move" and table.is_hidden and not table.awaits_person:
        raise Refusal("With hidden information, advice is given only on your turn.", 409)
