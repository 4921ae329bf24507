"""Breaking into a hook that never returns."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE = 5.0
"""Seconds of processor time that the checks of one position may take."""


@contextmanager
def patience() -> Iterator[Callable[[], object]]:
    """Raises TimeoutError in running code unless the function that it gives is called in time.

    It needs a timer signal, so it does nothing on Windows or off the main thread.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield lambda: None
        return

    def bark(*_: Any) -> None:
        raise TimeoutError(f"still running after {PATIENCE:g} s; is this an endless loop?")

    earlier = signal.signal(signal.SIGVTALRM, bark)
    try:
        yield lambda: signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
