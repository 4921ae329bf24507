"""Choosing moves, with each size of board compiled while the client is still setting up."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from time import perf_counter
from typing import Any

from plywise.core.result import Result
from plywise.games.go import Go
from plywise.search import Engine

_INTERPRETED_SECONDS = 0.1


class Thinker:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._engine = Engine(**options)
        self._stand_in = Engine(compiled=False, memory=1)
        self._longest: float | None = options.get("time")
        self._wanted: type[Go] | None = None
        self._preparing = threading.Lock()
        self._ready = threading.Event()
        self._must_forget = False

    def prepare(self, game: type[Go]) -> None:
        """A new game is to come. This returns at once."""
        self._must_forget = True
        if game is not self._wanted:
            self._wanted, self._ready = game, threading.Event()
            threading.Thread(target=self._compile, args=(game, self._ready), daemon=True).start()

    def think(self, state: Go, seconds: float | None, patience: float | None) -> Result:
        """Search for as long as the clock allows, if there is one.

        A compile may take `patience` seconds, after which a weak, interpreted move has to do.
        """
        began = perf_counter()
        if type(state) is not self._wanted:
            self.prepare(type(state))
        if not self._ready.wait(patience and min(patience, threading.TIMEOUT_MAX)):
            return self._stand_in.search(state, time=min(_INTERPRETED_SECONDS, seconds or 0))
        if self._must_forget:
            self._must_forget = False
            self._engine.clear()
        if seconds is None:
            return self._engine.search(state)
        seconds = max(seconds - (perf_counter() - began), seconds / 10)
        longest = seconds if self._longest is None else self._longest
        return self._engine.search(state, time=min(seconds, longest))

    def _compile(self, game: type[Go], ready: threading.Event) -> None:
        with self._preparing, suppress(Exception):  # The first real search will report it.
            if ready is self._ready:
                self._engine.search(game(), nodes=1, time=None)
        ready.set()
