"""What all pools share."""

import pickle
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from plywise.core.errors import PlywiseError
from plywise.core.game import Game

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Function = Callable[[Any, Any], Any]


class Pool:
    """The simplest pool, whose one worker is its caller."""

    size = 1
    """How many tasks run at once."""
    batch_seconds = 0.05
    """How long a task should last for the cost of sending it not to matter."""

    def __init__(self, state: Game) -> None:
        self.state = state

    def run(
        self, function: Callable[[Any, Task], Answer], tasks: Iterable[Task]
    ) -> Generator[Answer, None, None]:
        """Yield `function(state, task)` for each task, as it finishes.

        Tasks are read only as workers come free. An exception in one is raised here. Closing the
        generator, or starting another run, drops the tasks in flight.
        """
        for task in tasks:
            yield function(self.state, task)

    def close(self) -> None:
        """End the workers."""


class ParallelPool(Pool, ABC):
    """Keeps its workers supplied with tasks."""

    _current_run: object = None

    def run(
        self, function: Callable[[Any, Task], Answer], tasks: Iterable[Task]
    ) -> Generator[Answer, None, None]:
        self._abandon()
        self._current_run = this_run = object()
        waiting, in_flight = iter(tasks), 0

        def top_up() -> None:
            nonlocal in_flight
            for task in islice(waiting, max(0, self._capacity() - in_flight)):
                self._submit(function, task)
                in_flight += 1

        try:
            top_up()
            while in_flight and self._current_run is this_run:
                answer = self._collect()
                in_flight -= 1
                top_up()  # First, so that no worker waits for whoever reads the answer.
                yield answer
        finally:
            if self._current_run is this_run:
                self._abandon()

    def close(self) -> None:
        self._current_run = None
        self._abandon()

    def _capacity(self) -> int:
        return self.size

    @abstractmethod
    def _submit(self, function: Function, task: Any) -> None: ...

    @abstractmethod
    def _collect(self) -> Any:
        """Wait for any task's answer."""

    @abstractmethod
    def _abandon(self) -> None:
        """Drop the tasks in flight."""


class Reply(NamedTuple):
    """How a task ended in another process. Pickle alone would lose an error's cause."""

    answer: Any = None
    error: BaseException | None = None
    cause: BaseException | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error from self.cause
        return self.answer


def serve_request(state: Game, request: bytes) -> bytes:
    """Run a pickled function and task, and give the pickled `Reply`."""
    try:
        function, task = pickle.loads(request)
        return pickle.dumps(Reply(function(state, task)))
    except Exception as error:
        return failure_reply(error)


def failure_reply(error: Exception) -> bytes:
    trace = "".join(traceback.format_exception(error))
    if not isinstance(error, PlywiseError):
        error.add_note(f"In a worker:\n{trace}")
    for cause in error.__cause__, None:
        with suppress(Exception):  # A user's exception may not survive the trip.
            reply = pickle.dumps(Reply(None, error, cause))
            pickle.loads(reply)
            return reply
    return pickle.dumps(Reply(None, RuntimeError(trace)))


class Pace:
    """Groups quick items into batches that are worth sending. Slow ones go singly."""

    _LARGEST = 256

    def __init__(self, pool: Pool) -> None:
        self._seconds = pool.batch_seconds
        self._size = 1

    def batches(self, items: Iterable[Task]) -> Iterator[list[Task]]:
        waiting = iter(items)
        while batch := list(islice(waiting, self._size)):
            yield batch

    def observe(self, items: int, seconds: float) -> None:
        """Learn from a finished batch. Sizes at most double, since one item proves little."""
        fitting = int(items * self._seconds / max(seconds, 1e-6))
        self._size = max(1, min(fitting, 2 * self._size, self._LARGEST))
