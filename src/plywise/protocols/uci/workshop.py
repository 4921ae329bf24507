"""Getting an engine ready in the background, so that a game's clock does not pay for it."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.engine.engine import Engine
from plywise.games.chess import Chess


class Build(NamedTuple):
    """The options that take time to change."""

    memory: int
    threads: int
    evaluation: str

    def estimate(self) -> dict[str, Any]:
        return {"evaluate": Chess.material} if self.evaluation == "material" else {}


class Workshop:
    """Builds the engine that was last ordered. Orders that it had no time for are dropped."""

    def __init__(self, build: Build, remark: Callable[[object], None]) -> None:
        self._remark = remark
        self._changed = threading.Condition()
        self._wanted = self._sound = build
        self._built: Build | None = None
        self._engine: Engine | None = None
        self._compiled: set[str] = set()
        self._closed = False
        threading.Thread(target=self._work, daemon=True).start()

    def order(self, build: Build) -> None:
        with self._changed:
            self._wanted = build
            self._changed.notify_all()

    def wait(self, seconds: float) -> Engine | None:
        """The engine that was ordered, if it is ready within so long."""
        with self._changed:
            ready = self._changed.wait_for(lambda: self._built == self._wanted, seconds)
            return self._engine if ready else None

    def is_compiling(self) -> bool:
        """Whether a wait may last seconds. Only a new evaluation needs new code."""
        return self._wanted.evaluation not in self._compiled

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._built != self._wanted)
                if self._closed:
                    return
                build, self._built, self._engine = self._wanted, None, None
            self._deliver(build, self._make(build))

    def _deliver(self, build: Build, engine: Engine) -> None:
        with self._changed:
            self._built, self._engine = build, engine
            self._compiled.add(build.evaluation)
            self._changed.notify_all()

    def _make(self, build: Build) -> Engine:
        """If the machine cannot give what is asked, the last table and threads that it could."""
        for attempt in build, self._sound._replace(evaluation=build.evaluation):
            engine = Engine(memory=attempt.memory, threads=attempt.threads, **attempt.estimate())
            try:
                engine.prepare(Chess())
            except Exception as error:
                self._remark(error if isinstance(error, PlywiseError) else repr(error))
            else:
                self._sound = attempt
                break
        return engine
