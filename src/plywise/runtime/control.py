"""A stop that belongs to one piece of work, and so is never lost and never hits other work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Signal:
    """Any thread may send it, once. Whoever listens hears it, however late they begin."""

    def __init__(self) -> None:
        self.is_sent = False
        self._listeners: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    def send(self) -> None:
        with self._lock:
            self.is_sent = True
            for listener in self._listeners:
                listener()

    @contextmanager
    def heard_by(self, listener: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            self._listeners.append(listener)
            if self.is_sent:
                listener()
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)


class Control:
    """What other threads may tell the searches that are given this."""

    def __init__(self) -> None:
        self.stop = Signal()
        self.ponder_hit = Signal()
