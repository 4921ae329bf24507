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
import warnings
from collections.abc import Callable
from functools import partial
from typing import IO, Any, TextIO

from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.engine.options import Options
from plywise.engine.plan import plan_search
from plywise.games.loading import load_rules
from plywise.runtime.control import Control
from plywise.runtime.profile import profile_of, traits_of
from plywise.system.waiting import take_stdin
from plywise.web.reports import Reporter
from plywise.web.standing import Standing

CANDIDATES = 4

_MEGABYTES = 64


class Thinker:
    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._orders: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._engine = Engine(memory=_MEGABYTES)
        self._subject: tuple[type[Game], dict[str, Any]] | None = None
        self._standing: Standing | None = None
        self._running = 0

    def listen(self, orders: IO[bytes]) -> None:
        controls: dict[int, Control] = {}
        for line in orders:
            order = json.loads(line)
            if "stop" in order:
                for number in [number for number in controls if number <= order["stop"]]:
                    controls.pop(number).stop.send()
            else:
                controls[order["number"]] = order["control"] = Control()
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

    def _carry_out(self, order: dict[str, Any]) -> dict[str, Any] | None:
        if (control := order["control"]).stop.is_sent:
            return None
        load_rules(order["spec"])  # A position can be unpickled only once its file has run.
        start, positions = pickle.loads(base64.b64decode(order["positions"]))
        if self._standing is None or (type(start), order["estimate"]) != self._subject:
            self._engine = Engine(memory=_MEGABYTES, **order["estimate"])
            self._subject = type(start), order["estimate"]
            self._standing = Standing(start, self._engine)
        _, state, _ = positions[0]
        options = {"time": order["seconds"], "level": order["level"], "lines": _lines(state, order)}
        self._engine.prepare(state, **options)  # The page tells compiling from thinking.
        if control.stop.is_sent:
            return None
        self._tell(stage="thinking")
        search: Callable[..., Result] = partial(self._engine.search, _control=control, **options)
        if order["task"] == "review":
            search = partial(search, time=order["seconds"] / len(positions) / 2)
            for node, state, move in positions:
                point = Reporter(state, self._standing).point(move, search)
                if control.stop.is_sent:
                    break
                self._tell(point={"node": node, **point})
            return None
        reporter = Reporter(state, self._standing)

        def progress(result: Result) -> None:
            if result.line:
                self._tell(report=reporter.report(result))

        return reporter.report(search(state, progress=progress))

    def _tell(self, **news: Any) -> None:
        print(json.dumps({"number": self._running, **news}), file=self._output, flush=True)


def _lines(state: Game, order: dict[str, Any]) -> int:
    """Asking for several moves makes some games use `mcts`, which only an analysis is worth."""
    traits = traits_of(type(state))
    if traits.hidden or order["level"] or order["task"] == "review":
        return 1
    keeps_algorithm = traits.is_plain() or plan_search(profile_of(type(state)), Options()).samples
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
