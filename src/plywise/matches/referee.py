"""Playing the games of a match. This is what runs on the workers."""

import random
import sys
import time
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, broken, utilities_of
from plywise.core.simultaneous import Sequenced
from plywise.formats.match_record import (
    ADJUDICATION,
    FORFEIT,
    PLY_LIMIT,
    RESIGNATION,
    RULES,
    RecordedGame,
)
from plywise.games.registry import is_go
from plywise.matches.adjudication import Adjudicator, counts_pawns
from plywise.matches.openings import random_line, random_move
from plywise.matches.players import FUNCTION, GTP, RANDOM, UCI, Player
from plywise.matches.seats import (
    EngineSeat,
    Forfeit,
    FunctionSeat,
    RandomSeat,
    Resignation,
    Scoresheet,
    Seat,
)
from plywise.matches.stalling import Stalling
from plywise.notation.moves import format_move
from plywise.notation.positions import format_position
from plywise.parallel import kept_engine, kept_program, stopping
from plywise.runtime.control import Control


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
    luck: int
    """Games with the same number here share their opening and their dice."""
    players: list[int]
    position: Game | None


class Batch(NamedTuple):
    games: list[RecordedGame]
    seconds: float


def play_batch(_: Game, task: tuple[Terms, list[Fixture]]) -> Batch:
    """The games that end before the deadline."""
    terms, fixtures = task
    began = time.perf_counter()
    seats = [_seat(terms, index) for index in range(max(len(terms.players), terms.start.players))]
    games = []
    with stopping(terms.deadline) as control:
        referee = _Referee(terms, seats, control)
        for fixture in fixtures:
            if (game := referee.play(fixture)) is None:
                break
            games.append(game)
    return Batch(games, time.perf_counter() - began)


def _seat(terms: Terms, index: int) -> Seat:
    """Past the end of the players come more copies of the last, to fill the game's seats."""
    game, player = type(terms.start), terms.players[min(index, len(terms.players) - 1)]
    if player.name == RANDOM:
        return RandomSeat(player)
    if player.name == FUNCTION:
        return FunctionSeat(player)
    if player.name == UCI:
        from plywise.matches.uci import UciEngine, UciSeat  # It needs the `chess` extra.

        key = index, repr(player.options)
        return UciSeat(player, kept_program(key, partial(UciEngine, player)))
    if player.name == GTP:
        from plywise.matches.gtp import GtpEngine, GtpSeat

        start = partial(GtpEngine, player, terms.start)
        return GtpSeat(player, kept_program((index, repr(player.options)), start))
    engine = kept_engine(
        game, player.engine_options(), index, among=max(len(terms.players), game.players)
    )
    if terms.adjudicate and is_go(game):
        from plywise.matches.go import ResigningSeat

        return ResigningSeat(player, engine)
    return EngineSeat(player, engine)


class _Referee:
    """Every random choice is seeded by the game's number, so it matters not who plays it when."""

    def __init__(self, terms: Terms, seats: list[Seat], control: Control) -> None:
        self._terms = terms
        self._seats = seats
        self._control = control
        self._in_pawns = counts_pawns(type(terms.start), terms.players)
        self._last_opening: tuple[int, list[str], Game] = -1, [], terms.start

    def play(self, fixture: Fixture) -> RecordedGame | None:
        """None if it was cut short."""
        terms, luck, players = self._terms, fixture.luck, fixture.players
        seats = [self._seats[one + players[:side].count(one)] for side, one in enumerate(players)]
        opening, state = self._opening(luck) if fixture.position is None else ([], fixture.position)
        start = terms.start if fixture.position is None else fixture.position
        sheet = Scoresheet(start, opening.copy(), seats, self._control)
        for side, seat in enumerate(seats):
            seat.begin(f"{terms.seed}/{fixture.game}/{side}", sheet)
        dice = random.Random(f"{terms.seed}/{luck}/dice") if hasattr(state, "chances") else None
        adjudicator, stalling = Adjudicator(self._in_pawns), Stalling(state, terms.max_plies)
        ending, reason, score = PLY_LIMIT, None, 0.5

        utilities = utilities_of(state)
        while utilities is None and len(sheet.moves) < len(opening) + terms.max_plies:
            if stalling.has_stalled(state):
                break
            if terms.adjudicate and (verdict := adjudicator.verdict()):
                ending, (score, reason) = ADJUDICATION, verdict
                break
            goes_on = False
            if dice is not None and state.player == CHANCE:
                move = random_move(state, dice)
            elif state.player in range(len(seats)):
                seat = seats[state.player]
                try:
                    move, goes_on = seat.move(state), seat.saw_a_reply
                except Forfeit as forfeit:
                    if self._control.stop.is_sent:  # Being stopped is no fault of the player's.
                        return None
                    ending, reason, score = FORFEIT, str(forfeit), float(state.player != 0)
                    if isinstance(forfeit, Resignation):
                        ending, reason = RESIGNATION, None
                    break
                if terms.adjudicate:
                    adjudicator.note(state.player, seat.lead)
            else:
                problem = f"player must be from 0 to {len(seats) - 1}, not {state.player!r}"
                raise broken(problem, state)
            if self._control.stop.is_sent:
                return None
            is_joined = (
                isinstance(state, Sequenced) and state.chosen and sheet.moves[len(opening) :]
            )
            earlier = f"{sheet.moves.pop()}," if is_joined else ""
            sheet.moves.append(earlier + format_move(state, move))
            state = after(state, move)
            utilities = None if goes_on else utilities_of(state)

        if utilities is not None:
            own, rival = utilities[0], max(utilities[1:], default=0)
            ending, score = RULES, 0.5 if own == rival else float(own > rival)
            if any(terms.players[index].name == GTP for index in players):
                from plywise.matches.go import agreed_result

                if verdict := agreed_result(state, seats):
                    ending, (score, reason), utilities = ADJUDICATION, verdict, None
        elif ending == FORFEIT and len(seats) > 2:
            utilities = [-int(side == state.player) for side in range(len(seats))]
            score /= 2
        return RecordedGame(
            game=fixture.game,
            players=players,
            score=score,
            ending=ending,
            reason=reason,
            utilities=utilities and list(map(_as_json, utilities)),
            position=None if fixture.position is None else format_position(fixture.position),
            opening=opening,
            moves=sheet.moves[len(opening) :],
            work=[seat.work() for seat in seats],
        )

    def _opening(self, luck: int) -> tuple[list[str], Game]:
        if self._last_opening[0] != luck:
            rng = random.Random(f"{self._terms.seed}/{luck}")
            moves, states = random_line(self._terms.start, self._terms.opening_plies, rng)
            self._last_opening = luck, list(map(format_move, states, moves)), states[-1]
        return self._last_opening[1:]


def _as_json(value: Any) -> float:
    finite = max(-sys.float_info.max, min(float(value), sys.float_info.max))
    return int(finite) if abs(finite) < 2**53 and finite.is_integer() else finite
