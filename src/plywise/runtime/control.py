"""A stop that belongs to one piece of work, and so cannot be lost or hit the wrong search."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Work(Protocol):
    def stop(self) -> None: ...

    def end_pondering(self) -> None: ...


class Control:
    """Any thread may call `stop` and `ponder_hit`. They hold for work that has yet to begin, too."""

    def __init__(self) -> None:
        self.is_stopped = self._is_hit = False
        self._work: Work | None = None
        self._lock = threading.Lock()

    def stop(self) -> None:
        self.is_stopped = True
        self._pass_on()

    def ponder_hit(self) -> None:
        self._is_hit = True
        self._pass_on()

    def attach(self, work: Work | None) -> None:
        """Take charge of work that has just begun. None lets it go."""
        with self._lock:
            self._work = work
        self._pass_on()

    def _pass_on(self) -> None:
        with self._lock:
            if self._work is not None and self._is_hit:
                self._work.end_pondering()
            if self._work is not None and self.is_stopped:
                self._work.stop()
