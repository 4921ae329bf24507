"""Seeded games of an engine against itself, for learning and testing an evaluation."""

import math
import random
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, legal_moves
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.matches.openings import random_line, random_move
from plywise.matches.organiser import MAX_PLIES_WITH_CHANCE, Organiser
from plywise.matches.players import Player
from plywise.matches.result import MatchResult
from plywise.matches.stalling import Stalling
from plywise.parallel import Pool, kept_engine, stopping
from plywise.runtime.control import Control

_LONGEST_GAME = 600
_LONGEST_OPENING = 24
_ENOUGH_OPENINGS = 10**16  # More random moves than give this many would only spoil the games.
_TABLE_MEGABYTES = 16


@dataclass(frozen=True)
class PlayedGame:
    moves: list[Any]
    """Every move from the start, the random opening's included."""
    turns: list[tuple[Game, Result | None]]
    """Each position after the opening, and what a search found there; None if chance moved."""
    utilities: tuple[float, ...]


def self_play(
    start: Game,
    numbers: Iterable[int],
    *,
    seed: int = 0,
    opening: int | None = None,
    deadline: float = math.inf,
    until_proven: bool = False,
    **options: Any,
) -> Iterator[PlayedGame]:
    """The games with these numbers, played in this process by an `Engine` with these options.

    Each begins with up to `opening` random plies, and ties between moves are broken at random, so
    that even an engine with no estimate varies its play. With no time limit in the options, a game
    depends only on `seed` and its number. The games end early at `deadline`, a `time.time()`.
    With `until_proven`, a game stops as soon as a search knows how it will end.
    """
    engine = shared_engine(start)
    opening = opening_length(start) if opening is None else opening
    with stopping(deadline) as control:
        for number in numbers:
            rng = random.Random(f"{seed}/{number}")
            moves, states = random_line(start, rng.randint((opening + 3) // 4, opening), rng)
            game = _play(states[-1], moves, engine, options, rng, control, until_proven)
            if game is None:
                return
            yield game


def longest_game(start: Game) -> int:
    """The plies after which a game is called endless, and worth 0."""
    return MAX_PLIES_WITH_CHANCE if hasattr(start, "chances") else _LONGEST_GAME


def opening_length(start: Game) -> int:
    """Random plies enough to vary a game, yet leave most of it to play."""
    rng, lengths, varied = random.Random(0), [], []
    for _ in range(9):
        state, plies, lines = start, 0, [1]
        while plies < 2 * _LONGEST_OPENING and (moves := legal_moves(state)):
            state, plies = after(state, rng.choice(moves)), plies + 1
            lines.append(lines[-1] * len(moves))
        lengths.append(plies)
        varied.append(sum(count < _ENOUGH_OPENINGS for count in lines))
    return int(min(statistics.median(lengths) // 2, statistics.median(varied)))


def compare(
    pool: Pool,
    start: Game,
    rivals: Iterable[tuple[str, dict[str, Any]]],
    *,
    games: int,
    seed: int,
    deadline: float = math.inf,
) -> MatchResult:
    """A match between engines, each given as a name and its options."""
    players = [Player("auto", options, name).prepared(type(start), {}) for name, options in rivals]
    # A match leaves one player to play the whole game, which without dice is always the same.
    is_puzzle = start.players == 1 and not hasattr(start, "chances")
    openings = opening_length(start) if is_puzzle else None
    organiser = Organiser(
        start, players, games=games, seed=seed, openings=openings, deadline=deadline
    )
    organiser.play(pool)
    return organiser.result()


def shared_engine(start: Game) -> Engine:
    """This thread's engine for self-play. Each search is given its options."""
    return kept_engine(type(start), {"memory": _TABLE_MEGABYTES})


def _play(
    state: Game,
    moves: list[Any],
    engine: Engine,
    options: dict[str, Any],
    rng: random.Random,
    control: Control,
    until_proven: bool,
) -> PlayedGame | None:
    """The game from `state`, to which `moves` have led. None if it was cut short."""
    engine.clear()
    turns: list[tuple[Game, Result | None]] = []
    stalling = Stalling(state, longest_game(state))
    for _ in range(len(moves), longest_game(state)):
        if stalling.has_stalled(state):
            break
        if state.player == CHANCE and legal_moves(state) and not control.stop.is_sent:
            turns.append((state, None))
            moves.append(random_move(state, rng))
            state = after(state, moves[-1])
            continue
        # One seed would favour the same place in the list of moves all through the game.
        result = engine.search(state, seed=rng.getrandbits(32), _control=control, **options)
        if control.stop.is_sent:
            return None
        if not result.line or (until_proven and result.proven):
            return PlayedGame(moves, turns, result.values)
        turns.append((state, result))
        moves.append(result.move)
        state = after(state, result.move)
    return PlayedGame(moves, turns, (0,) * state.players)
