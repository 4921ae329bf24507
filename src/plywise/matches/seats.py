"""Players at the board. A new kind of player, such as an outside engine, is a new `Seat`."""

import math
import random
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from plywise.core.blame import describe_exception, running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result
from plywise.core.simultaneous import unsequenced
from plywise.core.values import duplicate
from plywise.engine.engine import Engine
from plywise.formats.match_record import Work
from plywise.matches.openings import random_move
from plywise.matches.players import FUNCTION, Player, TimeControl, takes_a_view
from plywise.pictures.secrecy import moves_to_offer
from plywise.runtime.control import Control

_GRACE_SECONDS = 1.0  # How long past its time for a move a function or a program may take.
_RESERVE_SECONDS = 0.03  # On a busy machine, a search may be told this late that its time is up.


class Forfeit(Exception):
    """The player to move has lost, for the reason given."""


class Resignation(Forfeit):
    """The player to move has given up, which is no fault."""


@dataclass(eq=False)
class Scoresheet:
    """The game in hand, for players that need more than its present position."""

    start: Game
    moves: list[str]
    seats: list["Seat"]
    control: Control = field(default_factory=Control)
    """Stopped if the game is no longer wanted."""


class Seat(ABC):
    """A player, with its clock and the count of its work in the game in hand."""

    saw_a_reply = False
    """Whether its last move is known not to end the game, which saves asking the rules."""
    lead: float | None = None
    """How far ahead it thought itself at its last move, if it said. A forced win is infinite."""

    def __init__(self, player: Player) -> None:
        self._control: TimeControl | None = player.options.get("clock")
        self._move_seconds: float | None = player.options.get("time")

    @property
    def clock(self) -> TimeControl | None:
        """The seconds that it has left, and its increment."""
        return self._control and self._control._replace(base=self._left)

    def begin(self, seed: str, sheet: Scoresheet) -> None:
        """Start a game, whose play must depend on no earlier one."""
        self._sheet = sheet
        self._moves = self._nodes = self._unproven = self._depths = 0
        self._seconds = 0.0
        self._left = self._control.base if self._control else 0.0

    def move(self, state: Game) -> Any:
        """A legal move, or else a `Forfeit`."""
        move, seconds = self._choose(state)
        self._moves += 1
        self._seconds += seconds
        if self._control:
            if seconds > self._left:
                raise Forfeit(f"lost on time: it took {seconds:.3g} s with {self._left:.3g} s left")
            self._left += self._control.increment - seconds
        return move

    def work(self) -> Work:
        return Work(self._moves, round(self._seconds, 6), self._nodes, self._unproven, self._depths)

    @abstractmethod
    def _choose(self, state: Game) -> tuple[Any, float]:
        """A legal move, and the seconds to charge for it."""

    def _count(self, nodes: int, depth: int | None) -> None:
        """Add a search to its work. One that ended in a proof is given no depth."""
        self._nodes += nodes
        if depth is not None:
            self._unproven += 1
            self._depths += depth

    def _allowance(self, past_the_flag: float = 0.0) -> float | None:
        """How long to wait for a player that keeps its own time."""
        limits = [self._left + past_the_flag] if self._control else []
        if self._move_seconds is not None:
            limits.append(self._move_seconds + _GRACE_SECONDS)
        return min(*limits, threading.TIMEOUT_MAX) if limits else None


class RandomSeat(Seat):
    def begin(self, seed: str, sheet: Scoresheet) -> None:
        super().begin(seed, sheet)
        self._rng = random.Random(seed)

    def _choose(self, state: Game) -> tuple[Any, float]:
        return random_move(state, self._rng), 0.0


class EngineSeat(Seat):
    """Its moves come from the game's own `moves()`, so they need no second check."""

    def __init__(self, player: Player, engine: Engine) -> None:
        super().__init__(player)
        self._engine = engine
        self._player = player
        self._own_seed = player.options.get("seed")
        self._is_random = any(name in player.options for name in ("seed", "level", "book"))

    def begin(self, seed: str, sheet: Scoresheet) -> None:
        super().begin(seed, sheet)
        self._engine.clear()
        self._overrides: dict[str, Any] = {}
        self._samples = self._player.samples(type(sheet.start))
        if self._is_random or self._samples:
            self._seeds = random.Random(f"{seed}/{self._own_seed}")
            self._overrides["seed"] = self._seeds.getrandbits(62)

    def _choose(self, state: Game) -> tuple[Any, float]:
        if clock := self.clock:
            self._overrides["clock"] = clock.base - _RESERVE_SECONDS, clock.increment
        if self._samples:
            self._overrides["seed"] = self._seeds.getrandbits(62)
        try:
            result = self._engine.search(state, _control=self._sheet.control, **self._overrides)
        except PlywiseError:
            raise  # A fault in the rules, or a game that it cannot play: every game would fail.
        except Exception as error:
            raise Forfeit(f"failed: {describe_exception(error)}") from error
        self.saw_a_reply = len(result.line) > 1 and not self._samples
        self.lead = _lead(result)
        is_search = not result.proven and result.algorithm != "book"
        self._count(result.nodes, result.depth if is_search else None)
        return result.move, result.seconds


def _lead(result: Result) -> float | None:
    if result.algorithm == "book":
        return None
    return result.value * math.inf if result.proven and result.value else result.value


class FunctionSeat(Seat):
    """Trusts nothing: the function gets a copy, and may fail, hang or answer nonsense."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._function = player.options[FUNCTION]
        self._takes_a_view = takes_a_view(self._function)

    def _choose(self, state: Game) -> tuple[Any, float]:
        began = perf_counter()
        answer = self._ask(*_view(state) if self._takes_a_view else [state.copy()])
        seconds = perf_counter() - began
        for move in legal_moves(state):
            if _same(move, answer):
                return move, seconds
        raise Forfeit(f"made an illegal move: {answer!r:.80}")

    def _ask(self, *arguments: Any) -> Any:
        answers: list[Any] = []
        errors: list[BaseException] = []

        def call() -> None:
            try:
                answers.append(self._function(*arguments))
            except (Exception, SystemExit) as error:
                errors.append(error)

        if (allowed := self._allowance()) is not None:
            thread = threading.Thread(target=call, daemon=True)
            thread.start()
            thread.join(allowed)
        else:
            call()
        if answers:
            return answers[0]
        if not errors:
            raise Forfeit(f"lost on time: it gave no move in {allowed:.3g} s")
        if isinstance(errors[0], RulesError):
            raise errors[0]
        raise Forfeit(f"failed: {describe_exception(errors[0])}")


def _view(state: Game) -> tuple[Any, list[Any]]:
    """Where nothing is hidden, a player observes the position."""
    with running_rules(own := unsequenced(state)):
        seen = own.observe(state.player) if hasattr(own, "observe") else own
    return duplicate(seen), duplicate(moves_to_offer(state))


def _same(move: Any, answer: Any) -> bool:
    try:
        return bool(move == answer)
    except Exception:
        return False
