"""Waiting for other threads and processes in ways that also work on Windows."""

import os
import subprocess
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

T = TypeVar("T")

OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
"""Options of `Popen` that keep the terminal's Ctrl-C from a child, which its parent will end."""

_POLL_SECONDS = 0.05


def next_in(queue: SimpleQueue[T]) -> T:
    """`queue.get()`, but Ctrl-C ends it. Windows notices Ctrl-C only between waits."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=_POLL_SECONDS)


def take_stdin() -> IO[bytes]:
    """Standard input, for one thread to wait on. The rest of the process then finds it empty.

    On Windows, loading a library that inspects standard input, as NumPy's do, would otherwise
    hang until that thread's read ended.
    """
    taken = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken
