"""An outside UCI engine at the board, driven through python-chess."""

import asyncio
import logging
import math
from contextlib import suppress
from time import perf_counter
from typing import Any

import chess
import chess.engine
from chess.engine import EngineError, EngineTerminatedError, Limit, PlayResult

from plywise.core.errors import IllegalMove
from plywise.core.game import Game
from plywise.formats.chess_text import board_of
from plywise.matches.outside import FLAG_SECONDS, EngineFault, OutsideEngine
from plywise.matches.players import TRUTHS, Player
from plywise.matches.seats import Scoresheet, Seat
from plywise.notation.moves import parse_move
from plywise.notation.positions import format_position

# Engines print banners and the like, and python-chess would warn of each on standard error.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())


class _Protocol(chess.engine.UciProtocol):
    """Notes when `go` and `bestmove` pass, so that an engine pays only for the time between."""

    def __init__(self) -> None:
        super().__init__()
        self.asked = asyncio.Event()
        self.asked_at = self.answered_at = 0.0
        self.answer = self.complaint = ""

    def send_line(self, line: str) -> None:
        if line.startswith("go"):
            self.asked_at, self.answer = perf_counter(), ""
            self.asked.set()
        super().send_line(line)

    def line_received(self, line: str) -> None:
        if line.lstrip().startswith("bestmove"):
            self.answered_at, self.answer = perf_counter(), line.strip()

    def error_line_received(self, line: str) -> None:
        self.complaint = line.strip() or self.complaint


class UciEngine(OutsideEngine):
    def play(
        self, board: chess.Board, limit: Limit, game: object, allowed: float | None
    ) -> tuple[PlayResult, float]:
        """Its answer, and the seconds that it took. A new `game` is announced first."""
        self.start()
        allowed = self._patience if allowed is None else allowed
        return self._wait(self._play(board, limit, game, allowed))

    async def _launch(self, arguments: list[str], grouping: dict[str, Any]) -> None:
        self._transport, self._protocol = await _Protocol.popen(arguments, **grouping)
        try:
            await self._protocol.initialize()
            await self._protocol.configure(self._configuration())
            await self._protocol.ping()
        except EngineTerminatedError:
            raise self._death() from None
        except EngineError as error:
            raise EngineFault(f"cannot be set up: {error}") from None

    def _configuration(self) -> dict[str, str | bool]:
        configuration: dict[str, str | bool] = {}
        for name, text in self._settings.items():
            option = self._protocol.options.get(name)
            if option is None:
                known = ", ".join(self._protocol.options) or "none"
                raise EngineFault(f"has no option {name!r}. Its options are: {known}")
            if option.type != "check":
                configuration[option.name] = text
            elif text.lower() not in TRUTHS:
                raise EngineFault(f"takes true or false for {option.name}, not {text!r}")
            elif TRUTHS[text.lower()] or not option.is_managed():  # Ponder is off already.
                configuration[option.name] = TRUTHS[text.lower()]
        return configuration

    async def _play(
        self, board: chess.Board, limit: Limit, game: object, allowed: float
    ) -> tuple[PlayResult, float]:
        protocol, wanted = self._protocol, chess.engine.INFO_BASIC | chess.engine.INFO_SCORE
        protocol.asked.clear()
        playing = asyncio.ensure_future(protocol.play(board, limit, game=game, info=wanted))
        playing.add_done_callback(lambda _: protocol.asked.set())
        with suppress(TimeoutError):
            await asyncio.wait_for(protocol.asked.wait(), self._patience)
        if not protocol.asked.is_set():
            raise EngineFault(f"hung: it was not ready for the game within {self._patience:g} s")
        await asyncio.wait([playing], timeout=allowed)
        if not playing.done():
            raise EngineFault.silence(allowed)
        if isinstance(playing.exception(), EngineTerminatedError):
            raise self._death()
        if playing.exception() or not playing.result().move:
            raise EngineFault.illegal_move(protocol.answer)
        return playing.result(), protocol.answered_at - protocol.asked_at

    async def _take_leave(self) -> None:
        await self._protocol.quit()

    def _death(self) -> EngineFault:
        status = self._protocol.returncode
        return EngineFault.death(
            status.result() if status.done() else None, self._protocol.complaint
        )


class UciSeat(Seat):
    def __init__(self, player: Player, engine: UciEngine) -> None:
        super().__init__(player)
        self._engine = engine
        self._limits = {name: player.options.get(name) for name in ("time", "depth", "nodes")}

    def begin(self, seed: str, sheet: Scoresheet) -> None:
        super().begin(seed, sheet)
        self._board = board_of(format_position(sheet.start))

    def _choose(self, state: Game) -> tuple[Any, float]:
        for text in self._sheet.moves[len(self._board.move_stack) :]:
            self._board.push_uci(text)
        allowed = self._allowance(FLAG_SECONDS)
        with self._sheet.control.stop.heard_by(self._engine.abort):
            answer, seconds = self._engine.play(self._board, self._limit(), self._sheet, allowed)
        try:
            move = parse_move(state, str(answer.move))
        except IllegalMove:
            raise EngineFault.illegal_move(str(answer.move)) from None
        score = answer.info["score"].relative if "score" in answer.info else None
        self.lead = None if score is None else _in_pawns(score)
        is_proof = score is not None and score.is_mate()
        self._count(answer.info.get("nodes", 0), None if is_proof else answer.info.get("depth"))
        return move, seconds

    def _limit(self) -> Limit:
        limit = Limit(**self._limits)
        if self.clock:
            white, black = (seat.clock or self.clock for seat in self._sheet.seats)
            limit.white_clock, limit.white_inc = white
            limit.black_clock, limit.black_inc = black
        return limit


def _in_pawns(score: chess.engine.Score) -> float:
    centipawns = score.score()
    if centipawns is None:
        return math.inf if score > chess.engine.Cp(0) else -math.inf
    return max(-1_000_000, min(centipawns, 1_000_000)) / 100
