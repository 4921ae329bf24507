"""Workers for a game that cannot leave this process. Compiled searches release the GIL."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from plywise.core.game import Game
from plywise.parallel.base import Function, ParallelPool, Reply
from plywise.parallel.engines import release_engines
from plywise.runtime.control import Control
from plywise.system.waiting import next_in

_POLL_SECONDS = 0.01
_PATIENCE_SECONDS = 1.0
_this_thread = threading.local()


class ThreadPool(ParallelPool):
    def __init__(self, state: Game, size: int) -> None:
        super().__init__(state)
        self.size = size
        self._requests: SimpleQueue[Any] = SimpleQueue()
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        self._abandoned = threading.Event()
        # They are daemons, so that a task that hangs cannot keep the program from ending.
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(size)]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        super().close()
        for _ in self._threads:
            self._requests.put(None)
        give_up = time.monotonic() + _PATIENCE_SECONDS
        for thread in self._threads:
            thread.join(max(0, give_up - time.monotonic()))

    def _submit(self, function: Function, task: Any) -> None:
        self._requests.put((function, task, self._replies, self._abandoned))

    def _collect(self) -> Any:
        return next_in(self._replies).unwrap()

    def _abandon(self) -> None:
        self._abandoned.set()
        self._replies, self._abandoned = SimpleQueue(), threading.Event()

    def _work(self) -> None:
        state = self.state.copy()
        for function, task, replies, abandoned in iter(self._requests.get, None):
            try:
                with watching(abandoned.is_set):
                    replies.put(Reply(function(state, task)))
            except BaseException as error:
                replies.put(Reply(None, error, error.__cause__))
        release_engines()


@contextmanager
def watching(is_abandoned: Callable[[], bool]) -> Iterator[None]:
    """Tell `stopping` how to learn that this thread's task is no longer wanted."""
    _this_thread.is_abandoned = is_abandoned
    try:
        yield
    finally:
        del _this_thread.is_abandoned


@contextmanager
def stopping(deadline: float = math.inf) -> Iterator[Control]:
    """Inside a task: a control that is stopped once the task is abandoned or past `deadline`.

    A thread cannot be killed, so this is how a long search on one is ended.
    """
    control, done = Control(), threading.Event()
    is_abandoned = getattr(_this_thread, "is_abandoned", None)
    if is_abandoned is None and deadline == math.inf:
        yield control
        return

    def watch() -> None:
        while not (control.stop.is_sent or done.wait(_POLL_SECONDS)):
            if time.time() >= deadline or (is_abandoned is not None and is_abandoned()):
                control.stop.send()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield control
    finally:
        done.set()
        watcher.join()
