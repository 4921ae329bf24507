"""The API of the page that plays games."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from plywise.core.errors import PlywiseError
from plywise.web.bounds import Refusal, bounded
from plywise.web.catalogue import Catalogue
from plywise.web.changes import change, check_revision, check_rules, session_of, with_view
from plywise.web.edits import up_to_date
from plywise.web.guards import Json, field, message_of, read_json
from plywise.web.opening import open_file
from plywise.web.saving import saved_game
from plywise.web.searches import think
from plywise.web.table import Table

LONGEST_MOVE = 200
LONGEST_LINE = 64


def routes() -> list[Route]:
    actions = {
        "start": _start,
        "move": _move,
        "line": _line,
        "undo": _undo,
        "resign": _resign,
        "go": _go,
        "promote": _promote,
        "seat": _seat,
        "flip": _flip,
        "refresh": _refresh,
        "think": think,
        "stop": _stop,
        "save": _save,
        "open": _open_file,
        "reopen": _reopen,
        "leave": _leave,
    }
    return [
        Route("/api/tables", _open, methods=["POST"]),
        *(
            Route(f"/api/tables/{{name}}/{name}", action, methods=["POST"])
            for name, action in actions.items()
        ),
    ]


async def _open(request: Request) -> Response:
    """A tab that resumes gets a copy, since a duplicated tab knows the same name."""
    fields, state = await read_json(request), request.app.state
    earlier: Table | None = state.sessions.peek(field(fields, "resume", str, ""))

    def open_table() -> tuple[Table, dict[str, Any]]:
        is_same = earlier is not None and field(fields, "game", str, earlier.game) == earlier.game
        if earlier is None or not is_same or fields.get("position"):
            return with_view(_new_table(fields, state.catalogue).following(earlier))
        try:
            return with_view(up_to_date(earlier, state.catalogue))
        except PlywiseError as error:  # Its old rules can still show the game.
            return earlier, with_view(earlier)[1] | {"file_error": message_of(error)}

    table, view = await bounded(open_table)
    return Json(view | {"table": state.sessions.open(table).name, "revision": 0})


async def _start(request: Request) -> Response:
    fields, catalogue = await read_json(request), request.app.state.catalogue
    session = session_of(request)
    return Json(await change(session, lambda old: _new_table(fields, catalogue).following(old)))


async def _reopen(request: Request) -> Response:
    serial, catalogue = field(await read_json(request), "serial", str), request.app.state.catalogue
    session = session_of(request)
    return Json(await change(session, lambda old: up_to_date(old.reopened(serial), catalogue)))


async def _open_file(request: Request) -> Response:
    """The body is the file itself, since only its readers know its encoding."""
    session, content, query = session_of(request), await request.body(), request.query_params
    number = query.get("number", "1")
    if not (number.isdecimal() and len(number) < 9):
        raise PlywiseError("A game's number is a whole number.")
    name, game, catalogue = query.get("name", ""), session.table.game, request.app.state.catalogue
    opened = await bounded(lambda: open_file(content, name, int(number), game, catalogue))
    view = await change(session, opened.table.following)
    return Json(view | {"titles": opened.titles, "remark": opened.remark})


async def _move(request: Request) -> Response:
    text = _move_text(field(await read_json(request), "move", str))

    def move(table: Table) -> Table:
        if not table.awaits_person:
            raise Refusal("The game is over." if table.is_over else "It is not your turn.", 409)
        return table.played(text)

    return await _act(request, move)


async def _line(request: Request) -> Response:
    """Moves for every side, as an analysis has them."""
    texts = list(map(_move_text, field(await read_json(request), "moves", list)[:LONGEST_LINE]))

    def play(table: Table) -> Table:
        if table.is_hidden or table.is_over:
            raise Refusal("No line can be played here.", 400)
        return table.played(*texts)

    return await _act(request, play)


async def _undo(request: Request) -> Response:
    return await _act(request, Table.undone)


async def _resign(request: Request) -> Response:
    return await _act(request, Table.resigned)


async def _go(request: Request) -> Response:
    node = field(await read_json(request), "node", int)
    return await _act(request, lambda table: table.shown_at(node))


async def _promote(request: Request) -> Response:
    return await _act(request, Table.promoted)


async def _seat(request: Request) -> Response:
    people = field(await read_json(request), "people", list)
    return await _act(request, lambda table: table.seated(people))


async def _flip(request: Request) -> Response:
    return await _act(request, lambda table: replace(table, is_turned=not table.is_turned))


async def _refresh(request: Request) -> Response:
    """The table as it stands, in the present rules of its file, unless the tab has that already."""
    session, catalogue = session_of(request), request.app.state.catalogue
    known, table = field(await read_json(request), "revision", int, -1), session.table
    rules = await bounded(lambda: catalogue.rules(table.game))
    if rules is table.rules and known == session.revision:
        return Json({})
    view = await change(session, lambda table: up_to_date(table, catalogue))
    return Json(view | {"reloaded": rules is not table.rules})


async def _save(request: Request) -> Response:
    table = session_of(request).table
    return Json(await bounded(lambda: saved_game(table)))


async def _stop(request: Request) -> Response:
    if search := session_of(request).search:
        search.stop()
    return Json({})


async def _leave(request: Request) -> Response:
    request.app.state.sessions.leave(request.path_params["name"])
    return Json({})


def _move_text(text: object) -> str:
    if not isinstance(text, str) or len(text) > LONGEST_MOVE:
        raise PlywiseError(f"A move is text, and may have at most {LONGEST_MOVE} characters.")
    return text


async def _act(request: Request, action: Callable[[Table], Table]) -> Response:
    """Make a change that was meant for the position which the tab is showing."""
    fields, session = await read_json(request), session_of(request)

    def checked(table: Table) -> Table:
        check_revision(session, fields, table)
        check_rules(table, request.app.state.catalogue)
        with table.hiding_errors():
            return action(table)

    return Json(await change(session, checked))


def _new_table(fields: dict[str, Any], catalogue: Catalogue) -> Table:
    game, position = field(fields, "game", str, catalogue.first), field(fields, "position", str, "")
    people = None if fields.get("people") is None else field(fields, "people", list)
    table = Table.set_up(catalogue, game, position, people)
    with table.hiding_errors():
        return table.after_chance()
