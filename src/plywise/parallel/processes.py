"""Workers that are processes on this machine.

`multiprocessing` would run the user's script again in each of them, unless it had a `__main__`
guard. loky's outlive a parent that is killed, and if one of them dies, all tasks in flight fail.
These start from nothing, die singly, and end as soon as their parent does, however it dies.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.parallel.base import Function, ParallelPool, failure_reply, serve_request
from plywise.parallel.shipping import Parcel, Unshippable, unpack
from plywise.system.waiting import OWN_GROUP, next_in, take_stdin

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ATTEMPTS = 3
_EAGER_WORKERS = 8  # Any others start when there is work for them.


class ProcessPool(ParallelPool):
    def __init__(self, state: Game, parcel: Parcel, size: int) -> None:
        super().__init__(state)
        self.size = size
        self._parcel = pickle.dumps(parcel)
        self._messages: SimpleQueue[tuple[_Worker, Any]] = SimpleQueue()
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[bytes, int]] = {}
        self._warned: set[str] = set()
        try:
            for _ in range(min(size, _EAGER_WORKERS)):
                self._idle.append(_Worker(self._parcel, self._messages))
            self._submit(_greet, None)  # One answer proves that the game arrives.
            self._collect()
        except BaseException as error:
            self.close()
            if isinstance(error, Exception):
                raise Unshippable(str(error)) from error
            raise

    def close(self) -> None:
        super().close()
        while self._idle:
            self._idle.pop().end()

    def _submit(self, function: Function, task: Any) -> None:
        self._send(pickle.dumps((function, task)), attempt=1)

    def _send(self, request: bytes, attempt: int) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._parcel, self._messages)
        self._busy[worker] = request, attempt
        worker.send(request)

    def _collect(self) -> Any:
        while True:
            worker, message = next_in(self._messages)
            if message is None:
                self._replace(worker)
            elif worker in self._busy:
                del self._busy[worker]
                self._idle.append(worker)
                reply, warned = message
                for category, text in warned:
                    if text not in self._warned:
                        self._warned.add(text)
                        warnings.warn(text, category, stacklevel=2)
                return pickle.loads(reply).unwrap()

    def _replace(self, worker: "_Worker") -> None:
        """Give a dead worker's task to another."""
        status = worker.end()
        if worker in self._idle:
            self._idle.remove(worker)
        elif worker in self._busy:
            request, attempt = self._busy.pop(worker)
            if attempt == _ATTEMPTS:
                raise PlywiseError(
                    f"{_ATTEMPTS} worker processes died on the same task, the last with status "
                    f"{status}. If memory is short, use fewer workers or a smaller `memory`."
                )
            self._send(request, attempt + 1)

    def _abandon(self) -> None:
        while self._busy:
            self._busy.popitem()[0].end()


class _Worker:
    """A process, whose messages go into a queue. None follows the last."""

    def __init__(self, parcel: bytes, messages: "SimpleQueue[tuple[_Worker, Any]]") -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **OWN_GROUP,
        )
        assert self._process.stdin is not None
        self._pipe = self._process.stdin
        threading.Thread(target=self._relay, args=(messages,), daemon=True).start()
        self.send(parcel)

    def send(self, request: bytes) -> None:
        with suppress(OSError):  # If it has died, the relay says so.
            _write(self._pipe, request)

    def end(self) -> int:
        self._process.kill()
        with suppress(OSError):
            self._pipe.close()
        return self._process.wait()

    def _relay(self, messages: "SimpleQueue[tuple[_Worker, Any]]") -> None:
        assert self._process.stdout is not None
        with self._process.stdout as pipe, suppress(Exception):
            while True:
                messages.put((self, pickle.load(pipe)))
        messages.put((self, None))


def serve() -> None:
    """A worker's whole life: unpack the parcel, and answer each request."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move aside, so that what a game prints or reads cannot disturb them.
    inbox, outbox = take_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, requests), daemon=True).start()

    with warnings.catch_warnings(record=True) as caught, suppress(BrokenPipeError):
        answer = _answerer(requests.get())
        while True:
            reply = answer(requests.get())
            _write(outbox, (reply, [(_portable(w.category), str(w.message)) for w in caught]))
            caught.clear()
    os._exit(0)


def _answerer(parcel: bytes) -> Callable[[bytes], bytes]:
    """If the parcel cannot be unpacked, the reason is the answer to every request."""
    try:
        return partial(serve_request, unpack(pickle.loads(parcel)))
    except Exception as error:
        refusal = failure_reply(error)
        return lambda request: refusal


def _listen(inbox: IO[bytes], requests: SimpleQueue[bytes]) -> None:
    with suppress(Exception):
        while True:
            requests.put(pickle.load(inbox))
    os._exit(0)  # The parent has gone, and a search may have hours to run.


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _portable(category: type[Warning]) -> type[Warning]:
    """The nearest kind of warning that the parent is sure to know."""
    homes = "builtins", "plywise"
    return next(kind for kind in category.__mro__ if kind.__module__.partition(".")[0] in homes)


def _greet(state: Game, task: None) -> None:
    """Any answer shows that the parcel was unpacked."""
