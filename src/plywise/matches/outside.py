"""Another program as a player: starting it, waiting on it, and making sure that it ends.

Nothing here knows a protocol. Each one has a subclass of `OutsideEngine`.
"""

import asyncio
import os
import shlex
import shutil
import subprocess
import threading
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from plywise.core.errors import PlywiseError
from plywise.matches.players import Player
from plywise.matches.seats import Forfeit
from plywise.system.waiting import OWN_GROUP, next_in

T = TypeVar("T")

FLAG_SECONDS = 0.25  # A late move loses too, but spares the engine a restart.

_USUAL_TIMEOUT = 60.0
_GAMES_FOLDERS = ("/usr/games", "/usr/local/games")  # Debian's, and often not on the PATH.
_PARTING_SECONDS = 0.5
# It leads the engine's process group, and kills the group when its input closes. That happens
# however we die, and reaches an engine that hangs or that a script has started.
_KEEPER = ("/bin/sh", "-c", "read _; kill -s KILL 0")


class EngineFault(Forfeit):
    """What an outside engine did wrong, in words that can follow "it"."""

    @classmethod
    def death(cls, status: int | None, complaint: str) -> "EngineFault":
        ending = "" if status is None else f" with status {status}"
        last_words = f", saying {complaint!r:.200}" if complaint else ""
        return cls(f"died{ending}{last_words}")

    @classmethod
    def illegal_move(cls, text: str) -> "EngineFault":
        return cls(f"made an illegal move: {text!r:.80}")

    @classmethod
    def silence(cls, seconds: float) -> "EngineFault":
        return cls(f"lost on time: it gave no move in {seconds:.3g} s")


def find_program(command: str) -> list[str]:
    """A command line as a program's path and its arguments."""
    try:
        words = [command] if os.path.isfile(command) else _split(command)
    except ValueError as error:
        raise PlywiseError(f"The command cannot be read: {error}.") from None
    if not words:
        raise PlywiseError("It needs a command, as in uci:stockfish.")
    name = os.path.expanduser(words[0])
    if path := shutil.which(name) or shutil.which(name, path=os.pathsep.join(_GAMES_FOLDERS)):
        return [path, *words[1:]]
    if not os.path.isfile(name):
        raise PlywiseError(f"There is no program {name!r}. Install it, or give its path.")
    if not os.access(name, os.X_OK):
        raise PlywiseError(f"{name} is not executable.")
    return [os.path.abspath(name), *words[1:]]


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.sep == "\\":  # Backslashes and apostrophes are parts of paths, as in C:\Users\O'Neil.
        lexer.escape = ""
        if not any(word.startswith("'") for word in command.split()):
            lexer.quotes = '"'
    return list(lexer)


class OutsideEngine(ABC):
    """One process at a time, with an event loop on a thread of its own to talk to it."""

    def __init__(self, player: Player) -> None:
        """Starts the engine, so that one that cannot start is known before any game."""
        self._command: str = player.options["cmd"]
        self._settings: Mapping[str, str] = player.options["settings"]
        self._patience: float = player.options.get("timeout", _USUAL_TIMEOUT)
        self._transport: asyncio.SubprocessTransport | None = None
        self._cleanup = ExitStack()
        self._loop: asyncio.AbstractEventLoop | None = None
        try:
            self.start()
        except EngineFault as fault:
            raise PlywiseError(f"Player {player} cannot start: it {fault}.") from None

    def start(self) -> None:
        """Have a process that is ready to play, or else raise an `EngineFault`."""
        if self._loop is not None:
            return
        arguments = find_program(self._command)
        self._loop = self._open_loop()
        try:
            grouping = self._open_group()
            self._cleanup.callback(self._finish, self._loop)
            self._wait(asyncio.wait_for(self._launch(arguments, grouping), self._patience))
        except TimeoutError:
            raise EngineFault(f"was not ready within {self._patience:g} s") from None
        except OSError as error:
            self.close()
            raise EngineFault(f"could not be run: {error.strerror}") from None

    def close(self) -> None:
        """End the process. `start` makes another."""
        self._loop = None
        self._cleanup.close()

    def abort(self) -> None:
        """Make any wait fail now. Another thread calls this."""
        if (loop := self._loop) and (transport := self._transport):
            with suppress(RuntimeError):  # The loop has just closed.
                loop.call_soon_threadsafe(transport.close)

    @abstractmethod
    async def _launch(self, arguments: list[str], grouping: dict[str, Any]) -> None:
        """Run the program with `grouping` among its `Popen` options, and greet it.

        This sets `_transport` as soon as there is one.
        """

    @abstractmethod
    async def _take_leave(self) -> None:
        """Ask it to quit, and wait until it has."""

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        """Do some work on the loop. If it fails, the process is in no known state, and is ended."""
        assert self._loop is not None
        finished: SimpleQueue[Future[T]] = SimpleQueue()
        try:
            asyncio.run_coroutine_threadsafe(work, self._loop).add_done_callback(finished.put)
            return next_in(finished).result()
        except BaseException:
            self.abort()
            self.close()
            raise

    def _open_loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        loop.set_exception_handler(lambda *_: None)  # Whoever waits is told what went wrong.
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        self._cleanup.callback(loop.close)
        self._cleanup.callback(thread.join)
        self._cleanup.callback(loop.call_soon_threadsafe, loop.stop)
        return loop

    def _open_group(self) -> dict[str, Any]:
        if os.name != "posix":
            return OWN_GROUP
        keeper = subprocess.Popen(_KEEPER, stdin=subprocess.PIPE, process_group=0)
        self._cleanup.enter_context(keeper)
        return {"process_group": keeper.pid}

    def _finish(self, loop: asyncio.AbstractEventLoop) -> None:
        async def finish(transport: asyncio.SubprocessTransport) -> None:
            if not transport.is_closing():
                with suppress(Exception):
                    await asyncio.wait_for(self._take_leave(), _PARTING_SECONDS)
            transport.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(_PARTING_SECONDS):
                    while transport.get_returncode() is None:
                        await asyncio.sleep(0.002)

        if self._transport is not None:
            asyncio.run_coroutine_threadsafe(finish(self._transport), loop).result()
        self._transport = None
