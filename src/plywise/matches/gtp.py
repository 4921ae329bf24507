"""An outside GTP engine at the board."""

import asyncio
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from subprocess import PIPE
from time import perf_counter
from typing import Any, NamedTuple, cast

from plywise.core.errors import IllegalMove
from plywise.core.game import Game
from plywise.games.go import Go
from plywise.games.go.practice import all_stones, breaks_only_superko
from plywise.matches.outside import FLAG_SECONDS, EngineFault, OutsideEngine
from plywise.matches.players import Player
from plywise.matches.seats import Resignation, Scoresheet, Seat

_LAST_WORDS_SECONDS = 0.5
_CLEANUP, _RESTRICTED = "kgs-genmove_cleanup", "restricted_genmove"
_COLOURS = "b", "w"


class Reply(NamedTuple):
    succeeded: bool
    text: str
    seconds: float


class _Pipes(asyncio.SubprocessProtocol):
    """Cuts the engine's output into replies. A banner, or any line outside one, is skipped."""

    _LONGEST = 1 << 20
    _REPLY = re.compile(rb"^([=?])\d*(.*?)\n[ \t]*\n", re.MULTILINE | re.DOTALL)

    def __init__(self) -> None:
        self.complaint = ""
        self.ended = asyncio.Event()
        self._unread = b""
        self._news = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._unread = (self._unread + data.replace(b"\r", b""))[-self._LONGEST :]
            self._news.set()
        elif lines := data.decode(errors="replace").strip().splitlines():
            self.complaint = lines[-1]

    def process_exited(self) -> None:
        asyncio.get_running_loop().call_later(_LAST_WORDS_SECONDS, self.connection_lost, None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()
        self._news.set()

    async def reply(self) -> tuple[bool, str] | None:
        """None if the engine ends first."""
        while not (found := self._REPLY.search(self._unread)):
            if self.ended.is_set():
                return None
            self._news.clear()
            await self._news.wait()
        self._unread = self._unread[found.end() :]
        return found[1] == b"=", found[2].decode(errors="replace").strip()


class GtpEngine(OutsideEngine):
    def __init__(self, player: Player, start: Game) -> None:
        self._size = cast(Go, start).size
        self.commands: frozenset[str] = frozenset()
        super().__init__(player)

    def ask(self, command: str, allowed: float | None = None) -> Reply:
        """`allowed` is the time that its clock gives it, if it has one."""
        self.start()
        seconds = self._patience if allowed is None else allowed
        try:
            return self._wait(asyncio.wait_for(self._exchange(command), seconds))
        except TimeoutError:
            if allowed is None:
                raise EngineFault(f"hung: {command!r:.60} got no reply in {seconds:g} s") from None
            raise EngineFault.silence(seconds) from None

    def insist(self, command: str, allowed: float | None = None) -> Reply:
        return _accepted(command, self.ask(command, allowed))

    async def _launch(self, arguments: list[str], grouping: dict[str, Any]) -> None:
        self._transport, self._pipes = await asyncio.get_running_loop().subprocess_exec(
            _Pipes, *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, **grouping
        )
        self.commands = frozenset((await self._exchange("list_commands")).text.split())
        for setting in [*map(" ".join, self._settings.items()), f"boardsize {self._size}"]:
            _accepted(setting, await self._exchange(setting))

    async def _exchange(self, command: str) -> Reply:
        began = perf_counter()
        self._send(command)
        if reply := await self._pipes.reply():
            return Reply(*reply, perf_counter() - began)
        status = self._transport.get_returncode() if self._transport else None
        raise EngineFault.death(status, self._pipes.complaint)

    async def _take_leave(self) -> None:
        self._send("quit")
        await self._pipes.ended.wait()

    def _send(self, command: str) -> None:
        pipe: Any = self._transport and self._transport.get_pipe_transport(0)
        pipe.write(f"{command}\n".encode())


def _accepted(command: str, reply: Reply) -> Reply:
    if not reply.succeeded:
        raise EngineFault(f"refused {command!r:.60}, saying {reply.text!r:.80}")
    return reply


class GtpSeat(Seat):
    """Bridges the usual differences between another engine's rules of Go and ours."""

    def __init__(self, player: Player, engine: GtpEngine) -> None:
        super().__init__(player)
        self._engine = engine
        if self._move_seconds is not None:  # GTP has no fractions, and 0 would mean no limit.
            self._move_seconds = max(1, math.ceil(self._move_seconds))

    def begin(self, seed: str, sheet: Scoresheet) -> None:
        super().begin(seed, sheet)
        self._moves_known: int | None = None
        """How many of the sheet's moves are on its board. None if that has to be set up afresh."""

    def dead_stones(self, state: Go) -> list[int] | None:
        """Its view of a finished game, if it gives one."""
        if "final_status_list" in self._engine.commands:
            with suppress(EngineFault):
                self._catch_up()
                listed = self._engine.insist("final_status_list dead").text.upper().split()
                return [at for at in all_stones(state) if state.format_move(at).upper() in listed]
        return None

    def _choose(self, state: Game) -> tuple[Any, float]:
        assert isinstance(state, Go)
        self._spent = 0.0
        with self._sheet.control.stop.heard_by(self._engine.abort):
            move = self._negotiate(state, _COLOURS[state.player])
        if self._moves_known is not None:
            self._moves_known += 1
        return move, self._spent

    def _negotiate(self, state: Go, colour: str) -> Any:
        answer = self._generate("genmove", colour)
        if answer == "pass" and _CLEANUP in self._engine.commands:
            # It may be leaving dead stones on the board, which our rules would count as alive.
            self._take_back()
            answer = self._generate(_CLEANUP, colour)
        if self._is_banned_by_superko(state, answer):
            self._take_back()
            if _RESTRICTED not in self._engine.commands:
                self._moves_known = None
                return state.parse_move("pass")
            legal = map(state.format_move, state.moves())
            answer = self._generate(_RESTRICTED, colour, *(m for m in legal if m != "pass"))
            self._moves_known = None  # Whether this command plays its move is not standard.
        if answer == "resign":
            raise Resignation("resigned")
        try:
            return state.parse_move(answer)
        except IllegalMove:
            raise EngineFault.illegal_move(answer) from None

    def _generate(self, command: str, colour: str, *vertices: str) -> str:
        self._catch_up()
        if (clock := self.clock) and "time_left" in self._engine.commands:
            self._engine.ask(f"time_left {colour} {int(clock.base)} 0")
        request = " ".join([command, colour, *vertices])
        reply = self._engine.insist(request, self._allowance(FLAG_SECONDS))
        self._spent += reply.seconds
        return reply.text.lower()

    def _take_back(self) -> None:
        if not ("undo" in self._engine.commands and self._engine.ask("undo").succeeded):
            self._moves_known = None

    def _catch_up(self) -> None:
        known, self._moves_known = self._moves_known, None  # In case it fails half way.
        start, moves = self._sheet.start, self._sheet.moves
        assert isinstance(start, Go)
        if known is None:
            for command in self._setup(start):
                self._engine.insist(command)
            if (times := self._time_settings()) and "time_settings" in self._engine.commands:
                self._engine.ask(f"time_settings {times}")
        for number in range(known or 0, len(moves)):
            self._engine.insist(f"play {_COLOURS[(start.player + number) % 2]} {moves[number]}")
        self._moves_known = len(moves)

    def _setup(self, start: Go) -> Iterator[str]:
        yield from (f"boardsize {start.size}", "clear_board", f"komi {start.komi:g}")
        black, white = ([start.format_move(at) for at in start.stones(side)] for side in (0, 1))
        is_handicap = len(black) > 1 and not white and start.player == 1
        if is_handicap and "set_free_handicap" in self._engine.commands:
            yield f"set_free_handicap {' '.join(black)}"
        else:
            for colour, vertices in zip(_COLOURS, (black, white)):
                yield from (f"play {colour} {vertex}" for vertex in vertices)

    def _time_settings(self) -> str | None:
        """GTP has no increment, so that shows only in `time_left`."""
        if self._control:
            return f"{math.ceil(self._control.base)} 0 0"
        return None if self._move_seconds is None else f"0 {self._move_seconds} 1"

    def _is_banned_by_superko(self, state: Go, answer: str) -> bool:
        with suppress(IllegalMove):
            state.parse_move(answer)
            return False
        earlier = cast(Go, self._sheet.start).copy()
        for vertex in self._sheet.moves[:-1]:
            earlier.play(earlier.parse_move(vertex))
        return breaks_only_superko(state, answer, earlier)
