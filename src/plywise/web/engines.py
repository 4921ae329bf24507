"""The server's few engine processes, and the searches that run in them."""

import asyncio
import json
import os
import signal
import sys
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from plywise.system.waiting import OWN_GROUP
from plywise.web.bounds import Refusal

MOST_SEARCHES = 4
SECONDS_TO_COMPILE = 180.0
SECONDS_TO_OBEY = 2.0
"""How long a process may go on once it should have stopped. Then it is killed."""

_SECONDS_FOR_LAST_WORD = 0.05
_LONGEST_NEWS = 1 << 22


class Order(NamedTuple):
    spec: str
    edition: int
    """Differs once the game's file has been edited."""
    estimate: dict[str, Any]
    positions: str
    """Pickled, in base 64: the start, and each node to search, with its state and move."""
    task: str
    level: int | None
    seconds: float


class Search:
    """The news of one order: `stage`, `warning`, `report`, `point` or `error`, then `done`."""

    def __init__(self, process: "_Process", number: int, seconds: float) -> None:
        self.number, self.seconds = number, seconds
        self.is_done = False
        self._process = process
        self._news: deque[dict[str, Any]] = deque()
        self._arrival = asyncio.Event()
        self._latest: dict[str, Any] | None = None

    async def next_news(self) -> dict[str, Any]:
        await self._arrival.wait()
        if len(self._news) == 1:
            self._arrival.clear()
        return self._news.popleft()

    def hear(self, news: dict[str, Any]) -> None:
        if self.is_done:
            return
        self.is_done = "done" in news
        self._latest = news.get("report") or self._latest
        if "report" in news and self._news and "report" in self._news[-1]:
            self._news.pop()  # A slow reader needs only the newest.
        self._news.append(news)
        self._arrival.set()

    def stop(self) -> None:
        """End with the engine's own last word if that comes at once, or else its latest report."""
        if not self.is_done:
            self._process.stop(self.number)
            asyncio.get_running_loop().call_later(
                _SECONDS_FOR_LAST_WORD, lambda: self.hear({"report": self._latest, "done": True})
            )

    def abandon(self) -> None:
        """End with no result."""
        if not self.is_done:
            self._process.stop(self.number)
            self.hear({"report": None, "done": True})


class _Process:
    """One `thinker`. It takes its orders in turn, and one that was stopped may still compile."""

    def __init__(self) -> None:
        self.spec, self.edition = "", 0
        self.search: Search | None = None
        self.has_ended = False
        self._unsent: list[bytes] = []
        self._child: asyncio.subprocess.Process | None = None
        self._ordered = self._finished = self._thinking = 0
        self._alarm: asyncio.TimerHandle | None = None
        self.life = asyncio.create_task(self._live())

    @property
    def is_wanted(self) -> bool:
        return self.search is not None and not self.search.is_done

    @property
    def is_idle(self) -> bool:
        return self._finished == self._ordered

    def begin(self, order: Order) -> Search:
        self._allow(SECONDS_TO_COMPILE)
        self._ordered += 1
        self.spec, self.edition = order.spec, order.edition
        self.search = Search(self, self._ordered, order.seconds)
        self._send({"number": self._ordered, **order._asdict()})
        return self.search

    def stop(self, number: int) -> None:
        """Compiling is left to finish, since the next search would only start it again."""
        self._send({"stop": number})
        if self._thinking == number > self._finished:
            self._allow(SECONDS_TO_OBEY)

    def kill(self, reason: str) -> None:
        self.has_ended = True
        self._allow(None)
        if self.search is not None:
            self.search.hear({"error": reason, "done": True})
        if self._child is not None and self._child.returncode is None:
            # `Process.kill` may reap a child that has just died, which asyncio then complains of.
            with suppress(ProcessLookupError, PermissionError):  # Windows raises the second.
                os.kill(self._child.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    async def _live(self) -> None:
        try:
            # -P keeps the current folder's modules from it.
            self._child = child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "plywise.web.thinker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=_LONGEST_NEWS,
                **OWN_GROUP,
            )
        except OSError as error:
            return self.kill(f"The engine could not be started: {error.strerror}.")
        assert child.stdin is not None and child.stdout is not None
        try:
            child.stdin.write(b"".join(self._unsent))
            with suppress(ValueError):
                while not self.has_ended and (line := await child.stdout.readline()):
                    self._hear(json.loads(line))
        finally:
            self.kill("The engine's process ended. The game may need too much memory.")
            await child.communicate()

    def _hear(self, news: dict[str, Any]) -> None:
        number = news.pop("number")
        search = self.search if self.search and self.search.number == number else None
        if "stage" in news:
            self._thinking = number
            # A position that outgrows its layout is compiled again, in the middle of a search.
            self._allow(
                search.seconds + SECONDS_TO_COMPILE
                if search and self.is_wanted
                else SECONDS_TO_OBEY
            )
        elif "done" in news:
            self._finished = number
            self._allow(None if self.is_idle else SECONDS_TO_COMPILE)
        if search is not None:
            search.hear(news)

    def _send(self, message: dict[str, Any]) -> None:
        line = json.dumps(message).encode() + b"\n"
        if self._child is None:
            self._unsent.append(line)
        elif self._child.stdin is not None and not self.has_ended:
            self._child.stdin.write(line)

    def _allow(self, seconds: float | None) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        if seconds is not None:
            reason = "The engine ran far past its time. Is there an endless loop in the rules?"
            self._alarm = asyncio.get_running_loop().call_later(seconds, self.kill, reason)


class Engines:
    """Starts processes as they are needed, and keeps them, with their compiled code."""

    def __init__(self) -> None:
        self._processes: list[_Process] = []

    @property
    def running(self) -> int:
        """How many processes are at work, whether or not anyone still waits for them."""
        return sum(not (each.is_idle or each.has_ended) for each in self._processes)

    def search(self, order: Order) -> Search:
        self._processes = [each for each in self._processes if not each.life.done()]
        for each in self._processes:
            is_stale = each.spec == order.spec and each.edition != order.edition
            if is_stale and not (each.is_idle or each.is_wanted):
                each.kill("")  # It is compiling rules that have been replaced.
        living = [each for each in self._processes if not each.has_ended]
        free = [each for each in living if not each.is_wanted]
        suited = [each for each in free if each.spec == order.spec]
        suited += [each for each in free if each.is_idle]
        if suited:
            return suited[0].begin(order)
        if len(living) >= MOST_SEARCHES:
            if not free:
                raise Refusal(f"{MOST_SEARCHES} searches are running already. Stop one first.", 429)
            free[0].kill("")
        self._processes.append(_Process())
        return self._processes[-1].begin(order)

    async def close(self) -> None:
        for process in self._processes:
            process.kill("The server is shutting down.")
        await asyncio.gather(*(process.life for process in self._processes))
