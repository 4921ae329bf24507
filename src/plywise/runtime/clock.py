"""Ending a search on time, on request and on Ctrl-C.

A search runs on its caller's thread and only watches a flag, because compiled code has no clock
and runs no signal handler. One sleeping thread raises the flags of all searches in the process.
"""

import contextlib
import math
import os
import signal
import socket
import threading
from collections.abc import Iterator
from time import perf_counter, sleep

from plywise.compiler import Array

_LONGEST_SLEEP = 3600.0
_BREATH_INTERVAL = 0.02
_BREATH = 0.0001  # Long enough for a thread that waits for the GIL to wake and take it.


class _Halt(Array[int]):
    """The flag. Compiled code only reads its memory, but the interpreter also looks at the time.

    Rules that keep dropping the GIL and taking it straight back, as NumPy's calls do, can starve
    every other thread for seconds: the watchdog, and any that would call `stop`.
    """

    def __init__(self) -> None:
        super().__init__("int64", 1, shared=True)
        self.deadline = self.next_breath = math.inf

    def __getitem__(self, index: int) -> int:
        now = perf_counter()
        if now > self.next_breath:
            self.next_breath = now + _BREATH_INTERVAL
            sleep(_BREATH)
        return int(self.items[index] or now >= self.deadline)


class Clock:
    """Times the searches of one engine, and owns the flag that halts them."""

    def __init__(self) -> None:
        self.halt = _Halt()
        self._started = 0.0
        self._stopped = False
        self._earlier_wakeup: int | None = None
        self.allowed: float | None = None
        self._pondered = 0.0
        self._pondering_lock = threading.Lock()
        self.pondering = False
        self.can_wait = False
        """Whether a late answer is better than a weak one, as it is in a match."""

    @property
    def deadline(self) -> float:
        return self.halt.deadline

    def start(self, seconds: float | None, pondering: bool = False) -> None:
        """While `pondering`, on the opponent's time, none of the seconds are used up."""
        self._started = perf_counter()
        self.halt.next_breath = self._started + _BREATH_INTERVAL
        self._stopped = False
        self.allowed, self._pondered, self.pondering = seconds, 0.0, pondering
        watchdog = _watchdog()
        if threading.current_thread() is threading.main_thread():
            self._earlier_wakeup = watchdog.listen_for(self)
        self.allow(seconds)

    def finish(self) -> None:
        with self._pondering_lock:
            self.pondering = False
        watchdog = _watchdog()
        with watchdog.lock:
            watchdog.timed.discard(self)
        if self._earlier_wakeup is not None:
            watchdog.stop_listening(self, self._earlier_wakeup)
            self._earlier_wakeup = None

    def allow(self, seconds: float | None) -> None:
        """Set the deadline to this long after the start."""
        with self._pondering_lock:
            self.allowed = seconds
            self._apply_allowance()

    def end_pondering(self) -> None:
        """Start to use up the time allowed. Any thread may call this."""
        with self._pondering_lock:
            if self.pondering:
                self._pondered, self.pondering = self.elapsed(), False
                self._apply_allowance()

    def stop(self) -> None:
        """End the search for good. Any thread may call this."""
        self._stopped = True
        self.halt[0] = 1

    def resume(self) -> None:
        """Lower the flag, unless the search is over. The order loses no concurrent `stop`."""
        self.halt[0] = 0
        if self.is_over():
            self.halt[0] = 1

    def is_binding(self) -> bool:
        return self.deadline < math.inf and not self.can_wait

    def was_stopped(self) -> bool:
        return self._stopped

    def is_over(self) -> bool:
        return self._stopped or perf_counter() >= self.deadline

    def elapsed(self) -> float:
        return perf_counter() - self._started

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Keep the time spent inside off the clock."""
        began, started = perf_counter(), self._started
        try:
            yield
        finally:
            with self._pondering_lock:
                self._started = started + perf_counter() - began
                self._apply_allowance()

    def _apply_allowance(self) -> None:
        if self.allowed is None or self.pondering:
            self._set_deadline(math.inf)
        else:
            self._set_deadline(self._started + self._pondered + self.allowed)

    def _set_deadline(self, deadline: float) -> None:
        watchdog = _watchdog()
        with watchdog.lock:
            self.halt.deadline = deadline
            self.resume()
            if deadline < math.inf:
                watchdog.timed.add(self)
                if deadline < watchdog.wakes_at:
                    watchdog.wake()


class Untimed(Clock):
    """For making workers that another clock will halt, without holding that one up."""

    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self.halt = clock.halt

    def _apply_allowance(self) -> None:
        pass


class _Watchdog:
    """Sleeps on a socket until the next deadline. Python writes each signal's number there too."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.timed: set[Clock] = set()
        self.wakes_at = math.inf
        self._interruptible: list[Clock] = []
        self._relay = -1
        self._inbox, self._outbox = socket.socketpair()
        self._outbox.setblocking(False)
        threading.Thread(target=self._run, name="plywise-clock", daemon=True).start()

    def wake(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._outbox.send(b"\0")

    def listen_for(self, clock: Clock) -> int:
        """Have Ctrl-C stop a search on the main thread. Returns who was told of signals before."""
        self._interruptible.append(clock)
        earlier = signal.set_wakeup_fd(self._outbox.fileno(), warn_on_full_buffer=False)
        if earlier != self._outbox.fileno():
            self._relay = earlier
        return earlier

    def stop_listening(self, clock: Clock, earlier: int) -> None:
        signal.set_wakeup_fd(earlier)
        self._interruptible.remove(clock)

    def _run(self) -> None:
        while True:
            self._inbox.settimeout(self._halt_overdue())
            try:
                signals = self._inbox.recv(256).replace(b"\0", b"")
            except TimeoutError:
                continue
            if signal.SIGINT in signals:
                for clock in self._interruptible.copy():
                    clock.stop()
            if signals and self._relay >= 0:  # An event loop is waiting for these.
                with contextlib.suppress(OSError):
                    os.write(self._relay, signals)

    def _halt_overdue(self) -> float:
        """Raise the flags that are due, and return how long to sleep."""
        with self.lock:
            now = perf_counter()
            self.wakes_at = now + _LONGEST_SLEEP
            for clock in self.timed:
                if clock.deadline <= now:
                    clock.halt[0] = 1
                else:
                    self.wakes_at = min(self.wakes_at, clock.deadline)
            return self.wakes_at - now


_by_process: dict[int, _Watchdog] = {}


def _watchdog() -> _Watchdog:
    """This process's watchdog. A forked child needs its own, as threads are not inherited."""
    process = os.getpid()
    return _by_process.get(process) or _by_process.setdefault(process, _Watchdog())
