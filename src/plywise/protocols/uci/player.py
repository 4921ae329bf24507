"""The engine as a UCI client sees it: a position, settings, and searches in the order asked."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from plywise.books import Book, open_book
from plywise.core.errors import PlywiseError
from plywise.engine.engine import Engine
from plywise.games.chess import Chess
from plywise.protocols.streams import Writer
from plywise.protocols.uci.commands import Go, parse_position
from plywise.protocols.uci.options import Settings
from plywise.protocols.uci.positions import Positions
from plywise.protocols.uci.syzygy import Tablebases
from plywise.protocols.uci.thinking import Thought
from plywise.protocols.uci.workshop import Build, Workshop

_POLL_SECONDS = 0.005
_PARTING_SECONDS = 2.0


class Player:
    """Each method returns at once. One thread searches, and another compiles."""

    def __init__(self, writer: Writer, remark: Callable[[object], None]) -> None:
        self.settings = Settings()
        self._writer, self._remark = writer, remark
        self._workshop = Workshop(self._build(), remark)
        self._positions = Positions()
        self._state: Chess | None = Chess()
        self._book: Book | None = None
        self._tablebases: Tablebases | None = None
        self._thoughts: list[Thought] = []
        self._must_forget = False
        self._stand_ins: dict[str, Engine] = {}
        self._queue: SimpleQueue[Thought | None] = SimpleQueue()
        self._thinker = threading.Thread(target=self._think, daemon=True)
        self._thinker.start()

    def configure(self, settings: Settings) -> None:
        if settings.bookfile != self.settings.bookfile:
            self._book = open_book(settings.bookfile, Chess) if settings.bookfile else None
        if settings.syzygypath != self.settings.syzygypath:
            self._tablebases = Tablebases(settings.syzygypath) if settings.syzygypath else None
        if settings.uci_chess960 != self.settings.uci_chess960:
            self._positions = Positions(settings.uci_chess960)
        self.settings = settings
        self._workshop.order(self._build())

    def forget(self) -> None:
        """Empty the table: now if it is free, and otherwise before the next search."""
        if not self.is_busy() and (engine := self._workshop.wait(0)):
            engine.clear()
        else:
            self._must_forget = True

    def set_position(self, text: str) -> None:
        self._state = None
        try:
            self._state = self._positions.reach(*parse_position(text))
        except PlywiseError as error:
            raise PlywiseError(f"The position is refused. {error}") from None

    def go(self, go: Go) -> None:
        for earlier in filter(Thought.is_open_ended, self._unanswered()):
            earlier.stop()
        if self._state is None:
            self._remark("There is no position to search, since the last one was refused.")
        book = self._book if self.settings.ownbook else None
        self._thoughts.append(
            Thought(go, self._state, self.settings, book, self._tablebases, self._writer)
        )
        self._queue.put(self._thoughts[-1])

    def stop(self) -> None:
        for thought in self._unanswered():
            thought.stop()

    def ponder_hit(self) -> None:
        for thought in self._unanswered():
            thought.ponder_hit()

    def is_busy(self) -> bool:
        return bool(self._unanswered())

    def wait_until_ready(self, seconds: float) -> bool:
        return self._workshop.wait(seconds) is not None

    def close(self) -> None:
        """Answer any `go` that is outstanding, and let the threads end."""
        self.stop()
        self._queue.put(None)
        self._thinker.join(_PARTING_SECONDS)
        self._workshop.close()

    def _build(self) -> Build:
        return Build(self.settings.hash, self.settings.threads, self.settings.evaluation)

    def _unanswered(self) -> list[Thought]:
        self._thoughts = [thought for thought in self._thoughts if not thought.answered]
        return self._thoughts

    def _think(self) -> None:
        while thought := self._queue.get():
            thought.run(self._equip)

    def _equip(self, can_wait: Callable[[], bool]) -> tuple[Engine, bool]:
        """The engine that was ordered, or an interpreted one if its compile takes too long."""
        while (engine := self._workshop.wait(_POLL_SECONDS)) is None:
            if self._workshop.is_compiling() and not can_wait():
                build = self._build()
                stand_in = Engine(compiled=False, memory=1, **build.estimate())
                return self._stand_ins.setdefault(build.evaluation, stand_in), False
        if self._must_forget:
            self._must_forget = False
            engine.clear()
        return engine, True
