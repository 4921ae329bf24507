"""One conversation with a client: reading its commands while the engine thinks."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from time import perf_counter
from typing import IO, TYPE_CHECKING

from plywise.core.errors import PlywiseError
from plywise.protocols.streams import Writer, one_line, read_lines
from plywise.protocols.uci.commands import Command, Go, parse_setoption
from plywise.protocols.uci.options import CLEAR_HASH, OPTIONS, find_option
from plywise.system.waiting import next_in

if TYPE_CHECKING:
    from plywise.protocols.uci.player import Player

_READY_SECONDS = 8.0  # The least patient clients wait 10 s for `readyok`.
_POLL_SECONDS = 0.01


def serve(source: IO[bytes], sink: IO[bytes]) -> None:
    """Play chess over UCI until `quit` or the end of input."""
    _Session(source, Writer(sink)).run()


class _Session:
    def __init__(self, source: IO[bytes], writer: Writer) -> None:
        self._writer = writer
        self._commands: SimpleQueue[Command | None] = SimpleQueue()
        self._leaving = threading.Event()
        threading.Thread(target=self._listen, args=(source,), daemon=True).start()
        loader = ThreadPoolExecutor(1)
        self._loading: Future[Player] = loader.submit(self._load)
        loader.shutdown(wait=False)

    def run(self) -> None:
        while command := next_in(self._commands):
            try:
                self._obey(command)
            except Exception as error:  # No line may end the engine.
                self._remark(error if isinstance(error, PlywiseError) else repr(error))
        if not self._loading.exception():
            self._player.close()

    def _listen(self, source: IO[bytes]) -> None:
        try:
            for command in filter(None, map(Command.parse, read_lines(source))):
                if command.name == "quit":
                    break
                self._commands.put(command)
        finally:
            self._leaving.set()
            self._commands.put(None)

    def _load(self) -> "Player":
        from plywise.protocols.uci.player import Player  # With it come chess and the compiler.

        return Player(self._writer, self._remark)

    @property
    def _player(self) -> "Player":
        return self._loading.result()

    def _obey(self, command: Command) -> None:
        match command.name:
            case "uci":
                self._introduce()
            case "isready":
                self._get_ready()
            case "setoption":
                self._set(*parse_setoption(command.rest))
            case "ucinewgame":
                self._player.forget()
            case "position":
                self._player.set_position(command.rest)
            case "go":
                self._player.go(Go.parse(command.rest, command.read_at))
            case "stop":
                self._player.stop()
            case "ponderhit":
                self._player.ponder_hit()

    def _introduce(self) -> None:
        from importlib.metadata import version

        self._writer.send(
            f"id name Plywise {version('plywise')}",
            "id author the Plywise developers",
            *(option.declaration() for option in OPTIONS),
            "uciok",
        )

    def _get_ready(self) -> None:
        """Between searches, hold the answer back so that compiling is not on a game's clock."""
        give_up = perf_counter() + _READY_SECONDS
        while not self._player.is_busy() and not self._player.wait_until_ready(_POLL_SECONDS):
            if self._leaving.is_set() or perf_counter() > give_up:
                break
        self._writer.send("readyok")

    def _set(self, name: str, value: str) -> None:
        option = find_option(name)
        if option is CLEAR_HASH:
            self._player.forget()
        else:
            self._player.configure(self._player.settings.with_option(option, value))

    def _remark(self, message: object) -> None:
        self._writer.send(f"info string {one_line(message)}")
