"""Workers on a Dask cluster. Dask itself runs a lost worker's tasks again."""

import pickle
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.parallel.base import Function, ParallelPool, failure_reply, serve_request
from plywise.parallel.engines import release_engines
from plywise.parallel.shipping import Parcel, unpack
from plywise.parallel.threads import watching
from plywise.system.extras import require
from plywise.system.waiting import next_in

CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 2.0
_this_thread = threading.local()


class ClusterPool(ParallelPool):
    batch_seconds = 0.25

    def __init__(self, state: Game, parcel: Parcel, address: str) -> None:
        super().__init__(state)
        self._address = address
        self._client = _connect(address)
        # As a task, the parcel travels once to each worker, and outlives any of them.
        self._parcel = self._client.submit(bytes, pickle.dumps(parcel), pure=False)
        self._futures: set[Any] = set()
        self._finished: SimpleQueue[Any] = SimpleQueue()
        if not self._count_threads():
            warnings.warn(f"Waiting for a worker. Start one: dask worker {address}", stacklevel=2)

    def close(self) -> None:
        super().close()
        self._client.close()

    def _count_threads(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.size, self._counted_at = max(1, threads), time.monotonic()
        return threads

    def _capacity(self) -> int:
        """Workers come and go. A second task for each thread hides the network's delay."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            with self._reporting_failure():
                self._count_threads()
        return 2 * self.size

    def _submit(self, function: Function, task: Any) -> None:
        # As bytes, since the scheduler would unpickle anything else, and lacks the user's classes.
        request = pickle.dumps((function, task))
        with self._reporting_failure():
            future = self._client.submit(_serve, self._parcel, request, pure=False)
        self._futures.add(future)
        future.add_done_callback(self._finished.put)

    def _collect(self) -> Any:
        future = next_in(self._finished)
        self._futures.discard(future)
        with self._reporting_failure():
            reply = future.result()
        return pickle.loads(reply).unwrap()

    def _abandon(self) -> None:
        self._finished = SimpleQueue()
        while self._futures:
            self._futures.pop().release()

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise PlywiseError(
                f"The cluster at {self._address} failed: {type(error).__name__}: {error}\n"
                "Its scheduler must stay up, and it and each worker need this version of Plywise."
            ) from error


def _connect(address: str) -> Any:
    distributed = require("distributed", "cluster")
    try:  # A client that is given a malformed address hangs as it closes.
        address = address.strip()
        if not address.startswith("inproc://"):
            _, port = distributed.comm.get_address_host_port(address)
            if not 0 < port < 1 << 16:
                raise ValueError(port)
    except (ValueError, AttributeError):
        raise PlywiseError(
            f"scheduler is an address such as tcp://HOST:8786, not {address!r}."
        ) from None
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise PlywiseError(
            f"No Dask scheduler answers at {address}: {error}\n"
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error


def _serve(parcel: bytes, request: bytes) -> bytes:
    distributed = require("distributed", "cluster")
    worker = distributed.get_worker()
    key, cut_short = worker.get_current_task(), threading.Event()

    def is_abandoned() -> bool:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            cut_short.set()
        return cut_short.is_set()

    try:
        if getattr(_this_thread, "parcel", None) != parcel:
            release_engines()  # The same class may come with other constants.
            _this_thread.parcel = parcel
        state = unpack(pickle.loads(parcel))
    except Exception as error:
        return failure_reply(error)
    with watching(is_abandoned):
        reply = serve_request(state, request)
    if cut_short.is_set():  # Dask may want the task after all, and half an answer will not do.
        raise distributed.Reschedule
    return reply
