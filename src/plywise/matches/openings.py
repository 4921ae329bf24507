"""Where the games of a match start."""

import hashlib
import os
import random
import statistics
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import whole_number
from plywise.core.playing import after, branches, legal_moves
from plywise.core.simultaneous import sequenced
from plywise.formats.openings import OpeningsFile, parse_opening
from plywise.games.registry import is_go
from plywise.notation.positions import format_position
from plywise.storage.text import LONGEST_LINE

Openings = int | str | os.PathLike[str] | Iterable[Game | str | Iterable[Any]]
"""A number of random plies, a file, or a list of positions, texts or move lists."""

_ENOUGH_OPENINGS = 100_000
_LONGEST_DEFAULT = 20
_ATTEMPTS = 10
_SAMPLE_GAMES = 9
_ENOUGH_TRIES = 20
_MOST_READ_AT_ONCE = 1000
_FIRST_READ = 20


def random_move(state: Game, rng: random.Random) -> Any:
    """Any legal move in a live position; at a chance node, by the game's probabilities."""
    moves, odds = branches(state)
    return rng.choices(moves, odds)[0] if state.player == CHANCE else rng.choice(moves)


def random_opening(state: Game, plies: int, rng: random.Random) -> list[Any]:
    """Random moves that leave the game unfinished: fewer than `plies` only if it keeps ending."""
    return random_line(state, plies, rng)[0]


def random_line(start: Game, plies: int, rng: random.Random) -> tuple[list[Any], list[Game]]:
    """The moves of `random_opening`, and the positions from `start` to where they lead."""
    longest: tuple[list[Any], list[Game]] = [], [start]
    first_choices = _fair_moves(start)
    if not first_choices:
        return longest
    for _ in range(_ATTEMPTS):
        moves: list[Any] = []
        states, choices = [start], first_choices
        while len(moves) < plies:
            state = states[-1]
            move = random_move(state, rng) if state.player == CHANCE else rng.choice(choices)
            if not (choices := _fair_moves(child := after(state, move))):
                break
            moves.append(move)
            states.append(child)
        if len(moves) == plies:
            return moves, states
        if len(moves) > len(longest[0]):
            longest = moves, states
    return longest


def _fair_moves(state: Any) -> list[Any]:
    """The legal moves. In Go a pass, or a stone near the edge, would all but lose the game."""
    moves = legal_moves(state)
    if not is_go(type(state)):
        return moves
    margin = min(2, (state.size - 2) // 2)
    lines = range(margin, state.size - margin)
    inner = {state.point(column, row) for column in lines for row in lines}
    return [move for move in moves if move in inner] or moves


def usual_plies(start: Game) -> int:
    """Random plies enough to make repeats rare, but at most a third of a random game."""
    if is_go(type(start)):
        return 2  # A stone each. More would begin a fight, in which one bad move decides.
    rng = random.Random(0)
    lengths, needed = [], []
    for _ in range(_SAMPLE_GAMES):
        state, lines = start, [1]
        while len(lines) <= 3 * _LONGEST_DEFAULT and (moves := legal_moves(state)):
            lines.append(lines[-1] * len(moves))
            state = after(state, random_move(state, rng))
        lengths.append(len(lines) - 1)
        needed.append(sum(count < _ENOUGH_OPENINGS for count in lines))
    return max(1, min(statistics.median_low(needed), statistics.median_low(lengths) // 3))


def _needs_variety(start: Game) -> bool:
    """Random moves change what a game is worth, so they are played only where nothing else varies.

    Dice and deals vary games already. A player alone is scored on the whole game, and if only one
    move avoids ending the game, to force it would add nothing.
    """
    if start.players == 1 or hasattr(start, "chances") or hasattr(start, "observe"):
        return False
    rng, plies = random.Random(0), usual_plies(start)
    lines = (random_opening(start, plies, rng) for _ in range(_ENOUGH_TRIES))
    first = next(lines)
    return any(line != first for line in lines)


class Book:
    """A match's openings: `plies` random ones from the start, or else given `positions`.

    Those of a large file are read as they are needed, unless it is wanted `whole`.
    """

    def __init__(
        self, start: Game, openings: Openings | None, seed: int, *, whole: bool = False
    ) -> None:
        self.plies = 0
        self.positions: list[Game] = []
        self._unread: Iterator[Game | PlywiseError] = iter(())
        self._digest = None
        if openings is None:
            self.plies = usual_plies(start) if _needs_variety(start) else 0
        elif isinstance(openings, str | os.PathLike):
            file = OpeningsFile(openings, start)
            if whole or len(file.parts) <= _MOST_READ_AT_ONCE:
                self.positions = list(map(_sound, file.in_order()))
            else:
                self._unread, self._digest = file.shuffled(seed), file.digest()
                self.positions = list(map(_sound, islice(self._unread, _FIRST_READ)))
            if not self.positions:
                raise PlywiseError(f"{os.fspath(openings)} has no openings in it.")
        elif isinstance(openings, Iterable):
            self.positions = [_given(start, *entry) for entry in enumerate(openings, start=1)]
            if not self.positions:
                raise PlywiseError("The list of openings is empty.")
        else:
            self.plies = whole_number("The number of opening plies", openings, least=0)
        # Files are often sorted, and a match that stops early would see only one kind of opening.
        random.Random(seed).shuffle(self.positions)

    def position(self, turn: int) -> Game | None:
        while turn >= len(self.positions) and (opening := next(self._unread, None)) is not None:
            if isinstance(opening, PlywiseError):
                # To stop now would cost the games so far: a mended file is another match's.
                warnings.warn(f"An opening is left out. {opening}", stacklevel=2)
            else:
                self.positions.append(opening)
        return self.positions[turn % len(self.positions)] if self.positions else None

    def description(self) -> str:
        """Equal for equal books, wherever their files lie."""
        if self._digest is not None:
            return f"a large file, digest {self._digest}"
        if not self.positions:
            return f"{self.plies} random plies"
        digest = hashlib.sha256("\n".join(sorted(map(format_position, self.positions))).encode())
        return f"{len(self.positions)} positions, digest {digest.hexdigest()[:16]}"


def was_read_whole(record: str | os.PathLike[str] | None) -> bool:
    """Whether a match that is on record began with all its openings read, and so must resume."""
    if not isinstance(record, str | os.PathLike) or not os.path.isfile(record):
        return False
    with suppress(OSError), open(record, "rb") as file:
        return b" positions, digest " in file.readline(LONGEST_LINE)
    return False


def _sound(opening: Game | PlywiseError) -> Game:
    if isinstance(opening, PlywiseError):
        raise opening
    return opening


def _given(start: Game, number: int, opening: Game | str | Iterable[Any]) -> Game:
    try:
        if isinstance(opening, str):
            return parse_opening(start, opening)
        if isinstance(opening, Game):
            state: Game = sequenced(opening)
        elif isinstance(opening, Iterable):
            state = start
            for move in opening:
                with running_rules(state):
                    state = state.after(move)
        else:
            raise PlywiseError(f"{opening!r} is not a position, text or a list of moves.")
        if type(state) is not type(start):
            raise PlywiseError("It is a position of another game, or has other options.")
        if not legal_moves(state):
            raise PlywiseError("The game is already over.")
        return state
    except PlywiseError as error:
        raise type(error)(f"Opening {number}: {error}") from error.__cause__
