"""Telling a person at a terminal why a program has gone quiet."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_FIRST_WORD, _NEXT_WORD = 2.0, 5.0  # seconds


@contextmanager
def announced() -> Iterator[None]:
    is_awaited = threading.current_thread() is threading.main_thread()
    if not (is_awaited and sys.stderr and sys.stderr.isatty()):
        yield
        return
    done, began = threading.Event(), time.perf_counter()

    def report() -> None:
        text, wait = "Compiling the rules. The result is kept for next time.", _FIRST_WORD
        while not done.wait(wait):
            print(text.format(time.perf_counter() - began), file=sys.stderr, flush=True)
            text, wait = "Still compiling, after {:.0f} s.", _NEXT_WORD

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        done.set()
