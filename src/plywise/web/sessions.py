"""Each tab's table, under a name that only that tab knows."""

import asyncio
import secrets
from collections import OrderedDict

from plywise.web.bounds import Refusal
from plywise.web.engines import Search
from plywise.web.table import Table

MOST_SESSIONS = 100


class Session:
    def __init__(self, table: Table) -> None:
        self.name = secrets.token_urlsafe(16)
        self.table = table
        self.revision = 0
        """Counts changes, so that a click meant for one position is not played in the next."""
        self.search: Search | None = None
        self.changing = asyncio.Lock()

    def replace(self, table: Table) -> None:
        self.abandon_search()
        self.table = table
        self.revision += 1

    def abandon_search(self) -> None:
        if self.search is not None:
            self.search.abandon()


class Sessions:
    """When there are too many, closed tabs' go first, and then those longest unused."""

    def __init__(self) -> None:
        self._sessions: OrderedDict[str, Session] = OrderedDict()

    def open(self, table: Table) -> Session:
        if len(self._sessions) >= MOST_SESSIONS:
            self._sessions.popitem(last=False)[1].abandon_search()
        session = Session(table)
        self._sessions[session.name] = session
        return session

    def find(self, name: str) -> Session:
        if name not in self._sessions:
            raise Refusal("The server no longer has this game. Start a new one.", 404)
        self._sessions.move_to_end(name)
        return self._sessions[name]

    def peek(self, name: str) -> Table | None:
        """A session's table, without counting as a use of it."""
        return self._sessions[name].table if name in self._sessions else None

    def leave(self, name: str) -> None:
        """It is kept while there is room, since the tab may only be reloading."""
        self.find(name).abandon_search()
        self._sessions.move_to_end(name, last=False)
