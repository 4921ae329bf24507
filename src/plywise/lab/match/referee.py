"""Playing the games of a match. This is what runs on the workers."""

import math
import random
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from plywise.core.blame import running_rules
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.notation import after, format_move, format_position
from plywise.formats.match_record import ADJUDICATION, FORFEIT, PLY_LIMIT, RULES, RecordedGame
from plywise.lab.match.adjudication import Adjudicator
from plywise.lab.match.seats import EngineSeat, Forfeit, FunctionSeat, RandomSeat, Scoresheet, Seat
from plywise.lab.openings import random_line, random_move
from plywise.lab.players import FUNCTION, RANDOM, UCI, Player
from plywise.lab.pool import kept_engine, kept_program, stopping


@dataclass(frozen=True)
class Terms:
    """What holds for every game of a match."""

    start: Game
    players: list[Player]
    seed: int
    opening_plies: int
    max_plies: int
    deadline: float
    adjudicate: bool


class Fixture(NamedTuple):
    game: int
    players: list[int]
    position: Game | None


class Batch(NamedTuple):
    games: list[RecordedGame]
    seconds: float


def play_batch(_: Game, task: tuple[Terms, list[Fixture]]) -> Batch:
    """The games that end before the deadline."""
    terms, fixtures = task
    began = time.perf_counter()
    seats = [_seat(terms, index) for index in range(len(terms.players))]

    def stop() -> None:
        for seat in seats:
            seat.stop()

    games = []
    with stopping(stop, terms.deadline) as over:
        referee = _Referee(terms, seats, over)
        for fixture in fixtures:
            if (game := referee.play(fixture)) is None:
                break
            games.append(game)
    return Batch(games, time.perf_counter() - began)


def _seat(terms: Terms, index: int) -> Seat:
    game, player = type(terms.start), terms.players[index]
    if player.name == RANDOM:
        return RandomSeat(player)
    if player.name == FUNCTION:
        return FunctionSeat(player)
    if player.name == UCI:
        from plywise.lab.match.uci import UciEngine, UciSeat  # It needs the `chess` extra.

        key = index, repr(player.options)
        return UciSeat(player, kept_program(key, partial(UciEngine, player)))
    options = player.engine_options(game)
    return EngineSeat(player, kept_engine(game, options, index, among=len(terms.players)))


class _Referee:
    """Every random choice is seeded by the game's number, so it matters not who plays it when."""

    def __init__(self, terms: Terms, seats: list[Seat], over: threading.Event) -> None:
        self._terms = terms
        self._seats = seats
        self._over = over
        self._last_opening: tuple[int, list[str], Game] = -1, [], terms.start

    def play(self, fixture: Fixture) -> RecordedGame | None:
        """None if it was cut short."""
        terms, pair = self._terms, fixture.game // 2
        seats = [self._seats[index] for index in fixture.players]
        opening, state = self._opening(pair) if fixture.position is None else ([], fixture.position)
        start = terms.start if fixture.position is None else fixture.position
        sheet = Scoresheet(start, opening.copy(), seats)
        for side, seat in enumerate(seats):
            seat.begin(f"{terms.seed}/{fixture.game}/{side}", sheet)
        # Both games of a pair roll the same dice, so that luck cancels.
        dice = random.Random(f"{terms.seed}/{pair}/dice") if hasattr(state, "chances") else None
        adjudicator = Adjudicator()
        ending, reason, score = PLY_LIMIT, None, 0.5

        utilities = _utilities(state)
        while utilities is None and len(sheet.moves) < len(opening) + terms.max_plies:
            if terms.adjudicate and (verdict := adjudicator.verdict()):
                ending, (score, reason) = ADJUDICATION, verdict
                break
            goes_on = False
            if dice is not None and state.player == CHANCE:
                move = random_move(state, dice)
            elif state.player in (0, 1):
                seat = seats[state.player]
                try:
                    move, goes_on = seat.move(state), seat.saw_a_reply
                except Forfeit as forfeit:
                    if self._over.is_set():  # Being stopped is no fault of the player's.
                        return None
                    ending, reason, score = FORFEIT, str(forfeit), float(state.player == 1)
                    break
                adjudicator.note(state.player, seat.lead)
            else:
                raise _broken(f"player must be 0 or 1, not {state.player!r}", state)
            if self._over.is_set():
                return None
            sheet.moves.append(format_move(state, move))
            state = after(state, move)
            utilities = None if goes_on else _utilities(state)

        if utilities is not None:
            first, second = utilities
            ending, score = RULES, 0.5 if first == second else float(first > second)
        return RecordedGame(
            game=fixture.game,
            players=fixture.players,
            score=score,
            ending=ending,
            reason=reason,
            utilities=utilities,
            position=None if fixture.position is None else format_position(fixture.position),
            opening=opening,
            moves=sheet.moves[len(opening) :],
            work=[seat.work() for seat in seats],
        )

    def _opening(self, pair: int) -> tuple[list[str], Game]:
        if self._last_opening[0] != pair:
            rng = random.Random(f"{self._terms.seed}/{pair}")
            moves, states = random_line(self._terms.start, self._terms.opening_plies, rng)
            self._last_opening = pair, list(map(format_move, states, moves)), states[-1]
        return self._last_opening[1:]


def _utilities(state: Game) -> list[float] | None:
    """Each player's, if the game is over."""
    with running_rules(state):
        outcome: Any = state.outcome()
        if outcome is None:
            for _ in state.chances() if state.player == CHANCE else state.moves():
                return None
            if not hasattr(state, "stuck"):
                raise _broken("There are no moves, but outcome() is None", state)
            outcome = state.stuck()
        both = [outcome, -outcome] if isinstance(outcome, Real) else outcome
        if not (
            isinstance(both, list | tuple)
            and len(both) == 2
            and all(isinstance(value, Real) and not math.isnan(value) for value in both)
        ):
            raise _broken(f"A utility is a number, or one for each player, not {outcome!r}", state)
        return [_as_json(value) for value in both]


def _as_json(value: float) -> float:
    finite = max(-sys.float_info.max, min(float(value), sys.float_info.max))
    return int(finite) if abs(finite) < 2**53 and finite.is_integer() else finite


def _broken(message: str, state: Game) -> RulesError:
    return RulesError(f"{message}.\nThe position is {Game.__repr__(state)}.")
