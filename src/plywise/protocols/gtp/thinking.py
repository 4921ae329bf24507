"""Choosing moves, with each size of board compiled while the client is still setting up."""

import random
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from time import perf_counter
from typing import Any, NamedTuple

from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.games.go import Go
from plywise.runtime.control import Control

_LINES = 12
_SECONDS_BETWEEN_LOOKS = 0.05


class Choice(NamedTuple):
    move: int
    result: Result | None
    """None if there was no time for a search."""


class Thinker:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._engine = Engine(**options)
        self._longest: float | None = options.get("time")
        self._ranking: dict[str, Any] = {} if options.get("level") else {"lines": _LINES}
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

    def think(
        self, state: Go, seconds: float | None, patience: float | None, ranks: bool = False
    ) -> Choice:
        """Search for as long as the clock allows, if there is one.

        A compile may take `patience` seconds, after which a guess has to do. With `ranks`, the
        result has the next best moves too.
        """
        began = perf_counter()
        if type(state) is not self._wanted:
            self.prepare(type(state))
        if not self._ready.wait(patience and min(patience, threading.TIMEOUT_MAX)):
            return Choice(_guess(state), None)
        if self._must_forget:
            self._must_forget = False
            self._engine.clear()
        longest = self._longest
        if seconds is not None:
            seconds = max(seconds - (perf_counter() - began), seconds / 10)
            longest = seconds if longest is None else min(seconds, longest)
        result = self._engine.search(state, time=longest, **(self._ranking if ranks else {}))
        return Choice(result.move, result)

    def analyse(
        self, state: Go, seconds: float, among: list[int] | None, control: Control
    ) -> Iterator[Result]:
        """A result every so many seconds, each from the tree of the last, until it is stopped."""
        if type(state) is not self._wanted:
            self.prepare(type(state))
        while not control.stop.is_sent:
            if self._ready.wait(_SECONDS_BETWEEN_LOOKS):
                limits: dict[str, Any] = {"time": seconds, "nodes": None, "level": None}
                result = self._engine.search(
                    state, lines=_LINES, among=among, _control=control, **limits
                )
                yield result
                if result.proven:
                    return

    def _compile(self, game: type[Go], ready: threading.Event) -> None:
        with self._preparing, suppress(Exception):  # The first real search will report it.
            if ready is self._ready:
                self._engine.prepare(game())
        ready.set()


def _guess(state: Go) -> int:
    """The likeliest move at a glance. In the interpreter, even one simulation takes too long."""
    moves = list(state.moves())
    random.Random(state.played).shuffle(moves)
    return max(moves, key=state.move_prior)
