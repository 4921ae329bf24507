"""The process in which an engine runs, so that no search or compiler can hold up the server.

Each line of its input is an order or a stop, and each line of its output is news of an order.
Both are JSON. It ends when its input does, so it never outlives the server.
"""

import base64
import json
import os
import pickle
import queue
import sys
import threading
import time
import warnings
from typing import IO, Any, TextIO

from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.engine.options import Options
from plywise.engine.plan import prefers_playouts
from plywise.evaluators.weights import Weights
from plywise.games.loading import load_rules
from plywise.runtime.profile import profile_of, traits_of
from plywise.system.waiting import take_stdin
from plywise.web.reports import report_of

CANDIDATES = 4

_MEGABYTES = 64


class Thinker:
    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._orders: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._engine = Engine(memory=_MEGABYTES)
        self._subject: tuple[type[Game], Weights | None] | None = None
        self._prepared: set[object] = set()
        self._running = self._stopped = 0

    def listen(self, orders: IO[bytes]) -> None:
        for line in orders:
            order = json.loads(line)
            if "stop" in order:
                self._stopped = order["stop"]
                threading.Thread(target=self._insist, daemon=True).start()
            else:
                self._orders.put(order)
        os._exit(0)

    def work(self) -> None:
        warnings.showwarning = lambda message, *_, **__: self._tell(warning=str(message))
        while True:
            order = self._orders.get()
            self._running = order["number"]
            try:
                ending: dict[str, Any] = {"report": self._carry_out(order)}
            except PlywiseError as error:
                ending = {"error": str(error)}
            except Exception as error:
                ending = {"error": describe_exception(error)}
            self._tell(**ending, done=True)
            self._running = 0

    def _insist(self) -> None:
        """`Engine.stop` acts only on a search that has begun, so it is repeated."""
        while 0 < self._running <= self._stopped:
            self._engine.stop()
            time.sleep(0.01)

    def _carry_out(self, order: dict[str, Any]) -> dict[str, Any] | None:
        if order["number"] <= self._stopped:
            return None
        load_rules(order["spec"])  # A position can be unpickled only once its file has run.
        state: Game = pickle.loads(base64.b64decode(order["state"]))
        level, lines = order["level"], _lines(state, order)
        self._prepare(state, order["weights"], level, lines)
        if order["number"] <= self._stopped:
            return None
        self._tell(stage="thinking")

        def progress(result: Result) -> None:
            if result.line:
                self._tell(report=report_of(state, result))

        result = self._engine.search(
            state, time=order["seconds"], level=level, lines=lines, progress=progress
        )
        return report_of(state, result)

    def _prepare(self, state: Game, weights: Weights | None, level: int | None, lines: int) -> None:
        """Compile, by a very short search, so that the page can tell that from thinking."""
        if (subject := (type(state), weights)) != self._subject:
            self._engine, self._prepared = Engine(memory=_MEGABYTES, weights=weights), set()
            self._subject = subject
        if (level, lines) not in self._prepared:
            self._engine.search(state, time=0.01, level=level, lines=lines)
            self._prepared.add((level, lines))

    def _tell(self, **news: Any) -> None:
        print(json.dumps({"number": self._running, **news}), file=self._output, flush=True)


def _lines(state: Game, order: dict[str, Any]) -> int:
    """Asking for several moves makes some games use `mcts`, which only an analysis is worth."""
    traits = traits_of(type(state))
    if traits.hidden or order["level"]:
        return 1
    keeps_algorithm = traits.is_plain() or prefers_playouts(profile_of(type(state)), Options())
    return CANDIDATES if keeps_algorithm or order["task"] == "analyse" else 1


def main() -> None:
    # A game's own prints go to the terminal, and not among the news.
    thinker = Thinker(os.fdopen(os.dup(sys.stdout.fileno()), "w"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    threading.Thread(target=thinker.listen, args=(take_stdin(),), daemon=True).start()
    try:
        thinker.work()
    finally:
        os._exit(1)  # An orderly exit would wait for the thread that is reading.


if __name__ == "__main__":
    main()
