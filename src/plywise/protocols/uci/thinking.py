"""One `go`, from the request to its `bestmove`."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any

from plywise.books import Book
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.games.chess import Chess
from plywise.protocols.streams import Writer, one_line
from plywise.protocols.uci import reports
from plywise.protocols.uci.commands import Go
from plywise.protocols.uci.options import Settings
from plywise.protocols.uci.positions import moves_named, unclaimed
from plywise.protocols.uci.syzygy import Advice, Tablebases
from plywise.runtime.control import Control

_SHARE_TO_WAIT = 0.2  # Of the time left, for a compile to end. An interpreted move is a weak one.
_NODES_FOR_ONE_PLY = 2000
_INTERPRETED_SECONDS = 0.1
_LONGEST_FULL_WIDTH_MATE = 4
_PRUNING = ("null-move", "reductions", "futility")


class Thought:
    """`run` does the work. Another thread may call `stop` and `ponder_hit`, even before it."""

    def __init__(
        self,
        go: Go,
        state: Chess | None,
        settings: Settings,
        book: Book | None,
        tablebases: Tablebases | None,
        writer: Writer,
    ) -> None:
        """`state` is None after a position that was refused."""
        self._go, self._settings, self._book, self._writer = go, settings, book, writer
        self._state = state and unclaimed(state)
        self._tablebases = tablebases
        self._advice: Advice | None = None
        self._clock_started = go.asked_at
        self._pondering, self._control = go.ponder, Control()
        self._released = threading.Event()
        if not (go.infinite or go.ponder):
            self._released.set()
        self.answered = False

    def is_open_ended(self) -> bool:
        """Whether its answer waits for a word from the client."""
        return not self._released.is_set()

    def stop(self) -> None:
        self._control.stop.send()
        self._released.set()

    def ponder_hit(self) -> None:
        if self._pondering:
            self._clock_started, self._pondering = perf_counter(), False
            self._control.ponder_hit.send()
            if not self._go.infinite:
                self._released.set()

    def run(self, equip: Callable[[Callable[[], bool]], tuple[Engine, bool]]) -> None:
        """`equip(can_wait)` gives an engine, and whether it is the one that was ordered."""
        state, moves = self._state, []
        if state is not None:
            moves = moves_named(state, self._go.searchmoves) or list(state.moves())
        result = None
        try:
            if state is not None and state.outcome() is None:
                if self._tablebases and self._settings.multipv == 1 and not self._settings.level:
                    self._advice = self._tablebases.advise(state, moves)
                result = self._search(state, *equip(self._can_wait))
        except Exception as error:  # The client is still owed a move.
            self._writer.send(f"info string The search failed: {one_line(error)}")
        self._released.wait()
        self.answered = True
        if state is None or result is None:
            self._writer.send(*reports.unsearched_lines(state, moves))
        else:
            self._writer.send(*self._info_lines(state, result), reports.answer_line(state, result))

    def _search(self, state: Chess, engine: Engine, is_ordered: bool) -> Result:
        def report(result: Result) -> None:
            self._writer.send(*self._info_lines(state, result))

        options, is_stopped = self._options(state) | self._limits(state), self._control.stop.is_sent
        if is_stopped or not is_ordered:
            # `stop` may come straight after `go`, and one ply is far better than none.
            options |= {"ponder": False, "time": min(self._movetime(), _INTERPRETED_SECONDS)}
        options |= {"depth": 1} if is_stopped else {"_control": self._control}
        result = engine.search(state, progress=report, **options)
        is_blind = not result.depth and result.compiled and "nodes" not in self._go.counts
        if is_blind:  # One ply takes less time than sending the move does.
            return engine.search(state, depth=1, nodes=_NODES_FOR_ONE_PLY, among=options["among"])
        return result

    def _info_lines(self, state: Chess, result: Result) -> list[str]:
        if self._advice and not (result.proven and result.value == self._advice.result):
            result = replace(result, value=self._advice.result, proven=True, plies=None)
        return reports.info_lines(state, result, self._elapsed(), self._settings.uci_showwdl)

    def _options(self, state: Chess) -> dict[str, Any]:
        among = moves_named(state, self._go.searchmoves) if self._go.searchmoves else None
        among = self._advice.moves if self._advice else among
        is_analysis = among or self._go.infinite or "mate" in self._go.counts
        level = None if is_analysis or self._settings.multipv > 1 else self._settings.level
        return {
            "lines": self._settings.multipv,
            "among": among or None,
            "book": None if is_analysis else self._book,
            "level": level or None,
            "ponder": self._pondering,
        }

    def _limits(self, state: Chess) -> dict[str, Any]:
        """A `go` that gives none gets the engine's usual second."""
        counts = self._go.counts
        limits: dict[str, Any] = {"depth": counts.get("depth"), "nodes": counts.get("nodes")}
        if mate := counts.get("mate"):
            # Pruning may hide a mate, but without it a long one is out of reach.
            is_short = mate <= _LONGEST_FULL_WIDTH_MATE
            limits["without"] = _PRUNING if is_short else None
            limits["depth"] = limits["depth"] or (2 if is_short else 4) * mate
        if clock := self._go.clock(state.player):
            limits["clock"] = self._less_costs(clock[0]), clock[1], counts.get("movestogo")
        if self._go.infinite or "movetime" in self._go.times:
            limits["time"] = self._movetime()
        return limits

    def _movetime(self) -> float:
        """A short one is not all given up to the overhead."""
        seconds = self._go.times.get("movetime", math.inf)
        return max(0.0, self._less_costs(seconds), seconds / 2 - self._used())

    def _can_wait(self) -> bool:
        """Whether there is time to let a compile run on."""
        clock = self._state and self._go.clock(self._state.player)
        if self._control.stop.is_sent or (clock and self._used() >= _SHARE_TO_WAIT * clock[0]):
            return False
        return self._pondering or self._movetime() > 2 * _INTERPRETED_SECONDS

    def _less_costs(self, seconds: float) -> float:
        return seconds - self._settings.move_overhead / 1000 - self._used()

    def _used(self) -> float:
        return 0.0 if self._pondering else perf_counter() - self._clock_started

    def _elapsed(self) -> float:
        return perf_counter() - self._go.asked_at
