"""Changing a tab's table: one change at a time, and only to the position that it was meant for."""

from collections.abc import Callable
from typing import Any

from starlette.requests import Request

from plywise.web.bounds import Refusal, bounded
from plywise.web.catalogue import Catalogue
from plywise.web.guards import field
from plywise.web.sessions import Session
from plywise.web.table import Table
from plywise.web.views import view_of


def session_of(request: Request) -> Session:
    session: Session = request.app.state.sessions.find(request.path_params["name"])
    return session


async def change(session: Session, action: Callable[[Table], Table]) -> dict[str, Any]:
    async with session.changing:
        table, view = await bounded(lambda: with_view(action(session.table)))
        if table is not session.table:
            session.replace(table)
        return view | {"table": session.name, "revision": session.revision}


def with_view(table: Table) -> tuple[Table, dict[str, Any]]:
    with table.hiding_errors():
        return table, view_of(table)


def check_rules(table: Table, catalogue: Catalogue) -> None:
    if catalogue.rules(table.game) is not table.rules:
        raise Refusal("The game's file has changed.", 409)


def check_revision(session: Session, fields: dict[str, Any], table: Table) -> None:
    revision = field(fields, "revision", int, session.revision)
    if revision != session.revision or table is not session.table:
        raise Refusal("The position has changed.", 409)
