"""Limits on the time and memory that a game's code may take from the server."""

import asyncio
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from plywise.core.errors import PlywiseError

T = TypeVar("T")

SECONDS_A_REQUEST = 20.0
MOST_AT_ONCE = 16
MOST_MEMORY = 4 << 30

_places = threading.BoundedSemaphore(MOST_AT_ONCE)


class Refusal(PlywiseError):
    """A request that is turned down with an HTTP status of its own."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Abandoned(BaseException):
    """Not an `Exception`, so that a game's own handlers let it through."""


async def bounded(work: Callable[[], T], seconds: float | None = None) -> T:
    """Do some work on a thread of its own, and break into it if it takes too long."""
    seconds = seconds or SECONDS_A_REQUEST
    if not _places.acquire(blocking=False):
        raise Refusal("The server is busy. Try again in a moment.", 429)
    answer: Future[T] = Future()
    answer.set_running_or_notify_cancel()

    def run() -> None:
        with suppress(_Abandoned):
            try:
                answer.set_result(work())
            except SystemExit:
                answer.set_exception(PlywiseError("The game's code called exit()."))
            except Exception as error:
                answer.set_exception(error)
            finally:
                _places.release()

    # A pool's threads would be joined at exit, and so make Ctrl-C wait.
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    waiting = asyncio.wrap_future(answer)
    try:
        await asyncio.wait([waiting], timeout=seconds)
        if not answer.done():
            raise Refusal(
                f"That was stopped after {seconds:g} s. Is there an endless loop in the rules?", 422
            )
        return answer.result()
    finally:
        if not waiting.cancel():
            waiting.exception()  # Otherwise asyncio logs it as never retrieved.
        if not answer.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
            )


def limit_memory() -> None:
    """Make this process get a `MemoryError` before it can exhaust the machine, where it can."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))
