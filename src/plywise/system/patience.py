"""Breaking into a hook that never returns."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Self

PATIENCE = 5.0
"""Seconds of processor time that the calls for one position may take."""

_LOOKS = 10


class Overdue(TimeoutError):
    def __str__(self) -> str:
        return f"still running after {PATIENCE:g} s; is this an endless loop?"


class Patience:
    """Raises `Overdue` in the thread that enters it, unless `renew` is called in time.

    A second thread does the watching, so the code that is watched runs at full speed. Time spent
    asleep or at a breakpoint does not count.
    """

    def __init__(self) -> None:
        self.stuck_in: list[traceback.FrameSummary] = []
        """After `Overdue`, the calls that never returned, outermost first."""
        self._renewals = 0
        self._done = threading.Event()

    def renew(self) -> None:
        self._renewals += 1

    def __enter__(self) -> Self:
        self._thread = threading.get_ident()
        self._watcher = threading.Thread(target=self._watch, args=(_cpu_clock(),), daemon=True)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()

    def _watch(self, clock: Callable[[], float]) -> None:
        seen, since = -1, 0.0
        lasting: list[FrameType] = []
        while not self._done.wait(PATIENCE / _LOOKS):
            stack = [
                frame for frame, _ in traceback.walk_stack(sys._current_frames()[self._thread])
            ]
            if seen != self._renewals:
                seen, since, lasting = self._renewals, clock(), stack[::-1]
            lasting = [frame for frame in lasting if frame in stack]
            if clock() - since >= PATIENCE and not self._done.is_set():
                self.stuck_in = traceback.StackSummary.extract((f, f.f_lineno) for f in lasting)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._thread), ctypes.py_object(Overdue)
                )
                seen = -1


def _cpu_clock() -> Callable[[], float]:
    """This thread's processor time, for another to read; the process's where that cannot be had."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time
