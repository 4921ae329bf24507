"""The route that searches, and streams the news to the page."""

import base64
import json
import pickle
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from plywise.formats.replay import played_on
from plywise.web.bounds import Refusal, bounded
from plywise.web.changes import change, check_revision, check_rules, session_of
from plywise.web.engines import Order, Search
from plywise.web.guards import choice, field, log, message_of, read_json
from plywise.web.sessions import Session
from plywise.web.table import Table
from plywise.web.views import TURNS_LISTED

_SECONDS = {"move": 10.0, "hint": 1.0, "analyse": 60.0, "review": 60.0}
_SECONDS_A_MOVE_REVIEWED = 0.4
_STRENGTHS: dict[str, tuple[int | None, float]] = {
    **{f"level-{level}": (level, _SECONDS["move"]) for level in range(1, 11)},
    **{f"{seconds}s": (None, seconds) for seconds in (1, 5, 30)},
}


async def think(request: Request) -> Response:
    """Search, and stream the news a line at a time. The task `move` ends by playing the move."""
    fields, session, state = await read_json(request), session_of(request), request.app.state
    task = choice(fields, "task", _SECONDS)
    level, seconds = None, _SECONDS[task]
    if task == "move":
        level, seconds = _STRENGTHS[choice(fields, "strength", _STRENGTHS)]
    table = session.table

    def order() -> Order:
        check_rules(table, state.catalogue)
        positions, limit = [(table.node, table.state, None)], seconds
        with table.hiding_errors():
            if task == "review":
                positions = _to_review(table, field(fields, "nodes", list))
                limit = min(seconds, _SECONDS_A_MOVE_REVIEWED * len(positions))
            else:
                _check_turn(table, task)
            pickled = base64.b64encode(pickle.dumps((table.tree.start, positions))).decode()
        spec = state.catalogue.entries[table.game].spec
        return Order(spec, id(table.rules), table.estimate, pickled, task, level, limit)

    ordered = await bounded(order)
    check_revision(session, fields, table)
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
                news["view"] = await change(session, play)
            except Exception as error:
                news = {"error": message_of(error), "done": True}
        if told := _without_secrets(news, task) if table.is_hidden else news:
            yield told


def _without_secrets(news: dict[str, Any], task: str) -> dict[str, Any]:
    """Advice rests only on what the person knows, but the engine's thoughts tell its cards."""
    allowed = {"stage", "view", "done"} | ({"report", "point"} if task != "move" else set())
    told = {name: value for name, value in news.items() if name in allowed}
    if details := news.get("error") or news.get("warning"):
        log.error("%s", details)
    if "error" in news:
        told["error"] = "The search failed. The details are in the server's terminal."
    return told


def _to_review(table: Table, nodes: list[Any]) -> list[tuple[int, Any, Any]]:
    """With hidden cards, only the person's own moves: another's value would tell their hand."""
    turns, wanted = table.tree.turns, {node for node in nodes if type(node) is int}
    seats = table.people if table.is_hidden else range(table.state.players)
    positions = [
        (node, played_on(table.tree.state(turns[node].parent)), turns[node].move)
        for node in table.main_line
        if node in wanted and turns[node].player in seats
    ]
    if not positions:
        raise Refusal("There is no move to review.", 400)
    return positions[:TURNS_LISTED]


def _check_turn(table: Table, task: str) -> None:
    if table.is_over:
        raise Refusal("The game is over.", 409)
    if task == "move" and (table.awaits_person or not table.is_playable):
        raise Refusal("It is your turn, not the engine's.", 409)
    if task != "move" and table.is_hidden and not table.awaits_person:
        raise Refusal("With hidden information, advice is given only on your turn.", 409)
