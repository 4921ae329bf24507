"""Turns, positional superko, handicap stones and area scoring."""

import sys
from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from plywise import Bits, PlywiseError
from plywise.games.go.board import BLACK, EDGE, EMPTY, PASS, WHITE, Board

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_HUGE = sys.float_info.max


def _checked_komi(komi: object) -> float:
    if isinstance(komi, bool) or not isinstance(komi, int | float) or not abs(komi) <= _HUGE:
        raise PlywiseError(f"komi must be a finite number, not {komi!r}.")
    return float(komi)


class Rules(Board):
    """Positions compare equal if they differ only in history that forbids no move now."""

    handicap = 0
    longest: ClassVar[int]
    """A game is scored as it stands once so many stones have been played."""
    sieve_size: ClassVar[int]

    komi: float = 7.5
    passes: int = 0
    last_move: int = PASS
    move_before: int = PASS
    """The move before the last."""
    played: int = 0
    history: list[Bits]
    """The key before each of the `played` stones."""
    history_sum: Bits = Bits(0)
    sieve: list[Bits]
    """A bit for each key in `history`, so that few moves need a search of it."""

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        cls.komi = _checked_komi(cls.komi)
        if cls.handicap not in (0, 1):
            cls.handicap_points(cls.handicap)
        cls.longest = 250 + 3 * len(cls.points)
        cls.history = [Bits(0)] * cls.longest
        cls.sieve_size = 1 << len(cls.points).bit_length() - 1
        cls.sieve = [Bits(0)] * cls.sieve_size

    def __post_init__(self) -> None:
        self.komi = _checked_komi(self.komi)
        if self.handicap > 1 and self.vacant == len(self.points):
            for point in self.handicap_points(self.handicap):
                self.place(point, BLACK)
            self.player = WHITE

    def moves(self) -> Iterator[int]:
        for point in self.points:
            if self.colours[point] == EMPTY and self.is_legal(point):
                yield point
        yield PASS

    def play(self, move: int) -> None:
        if move == PASS:
            self.passes += 1
        else:
            self.passes = 0
            self.remember(self.key)
            self.place(move, self.player)
        self.move_before, self.last_move = self.last_move, move
        self.player = 1 - self.player

    def outcome(self) -> int | None:
        if self.passes < 2 and self.played < self.longest:
            return None
        score = self.score()
        return (score > 0) - (score < 0)

    def is_legal(self, point: int) -> bool:
        """Whether the mover may play on an empty point."""
        return not (self.is_suicide(point, self.player) or self.is_ko(point))

    def is_ko(self, point: int) -> bool:
        """Whether the mover's stone on an empty point would bring back an earlier board."""
        key = self.key_after(point, self.player)
        if self.sieve[key & self.sieve_size - 1] >> (key >> 58) & 1:
            for index in range(self.played - 1, -1, -1):
                if self.history[index] == key:
                    return True
        return False

    def remember(self, key: Bits) -> None:
        """Forbid a board for the rest of the game."""
        self.history[self.played] = key
        self.played += 1
        self.history_sum += key * (key >> 32 | 1)  # Plain sums of keys would often coincide.
        self.sieve[key & self.sieve_size - 1] |= Bits(1) << (key >> 58)

    def ko_points(self) -> list[int]:
        """Where only the ban on repetition keeps the mover from playing."""
        return [
            point
            for point in self.stones(EMPTY)
            if not self.is_suicide(point, self.player) and self.is_ko(point)
        ]

    def score(self) -> float:
        """Black's area less White's and the komi, with every stone taken to be alive."""
        owners, lead = self.owners(), 0
        for point in self.points:
            lead += (owners[point] == BLACK) - (owners[point] == WHITE)
        return lead - self.komi

    def owners(self) -> list[int]:
        """`colours`, with each empty region that touches just one colour given to it."""
        owners = self.colours[:]
        region = [PASS] * self.vacant
        for index in range(self.vacant):
            if owners[self.vacancies[index]] != EMPTY:
                continue
            region[0], found, visited, touched = self.vacancies[index], 1, 0, 0
            owners[region[0]] = EDGE
            while visited < found:
                for step in self.steps:
                    cell = region[visited] + step
                    touched |= 1 << self.colours[cell]
                    if owners[cell] == EMPTY:
                        owners[cell], region[found] = EDGE, cell
                        found += 1
                visited += 1
            if touched & 1 != touched >> 1 & 1:
                for member in range(found):
                    owners[region[member]] = BLACK if touched & 1 else WHITE
        return owners

    @classmethod
    def with_stones(
        cls,
        black: Iterable[int] = (),
        white: Iterable[int] = (),
        player: int = BLACK,
        komi: float | None = None,
    ) -> Self:
        """A position with just these stones, and no history."""
        position = cls.__new__(cls)
        position.komi = _checked_komi(cls.komi if komi is None else komi)
        stones = [(point, BLACK) for point in black] + [(point, WHITE) for point in white]
        for point, colour in stones:
            if type(point) is not int or point not in cls.points:
                raise PlywiseError(f"{point!r} is not a point of the board.")
            if position.colours[point] != EMPTY:
                raise PlywiseError(f"There are two stones on {cls.vertex(point)}.")
            position.place(point, colour)
        for point, colour in stones:
            if position.colours[point] != colour or position.liberties(point) == 0:
                raise PlywiseError(f"The chain at {cls.vertex(point)} has no liberty.")
        return position.with_turn(player)

    def with_turn(self, player: int) -> Self:
        """A copy in which a player is to move and nobody has just passed. It keeps the history."""
        if player not in (BLACK, WHITE):
            raise PlywiseError(f"The player is 0 for Black or 1 for White, not {player!r}.")
        position = self.copy()
        position.player, position.passes = int(player), 0
        return position

    def resumed(self) -> Self:
        """A copy in which play goes on, though both have passed."""
        return self.with_turn(self.player)

    @classmethod
    def handicap_points(cls, count: int) -> list[int]:
        """Where the Go Text Protocol puts a fixed handicap."""
        most = 0 if cls.size < 7 else 9 if cls.size % 2 and cls.size > 7 else 4
        if type(count) is not int or not 2 <= count <= most:
            allowed = f"a handicap of 2 to {most} stones" if most else "no handicap"
            raise PlywiseError(f"A board of size {cls.size} takes {allowed}, not {count!r}.")
        low = 2 if cls.size < 12 else 3
        middle, high = cls.size // 2, cls.size - 1 - low
        stars = [(low, low), (high, high), (low, high), (high, low)]
        stars += [(low, middle), (high, middle), (middle, low), (middle, high)]
        chosen = [*stars[: count - 1], (middle, middle)] if count in (5, 7, 9) else stars[:count]
        return [cls.point(column, row) for column, row in chosen]

    @classmethod
    def vertex(cls, move: int) -> str:
        """A move as the Go Text Protocol spells it."""
        column, row = cls.coordinates(move)
        return "pass" if move == PASS else f"{COLUMNS[column]}{row + 1}"

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._present() == other._present() and self.ko_points() == other.ko_points()

    def __hash__(self) -> int:
        return hash(self._present())

    def _present(self) -> object:
        return self.key, self.player, self.passes, self.komi
