"""Backgammon, played for money without the doubling cube."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from plywise import CHANCE, Bits, Game, PlywiseError
from plywise.games import pictures

Move = tuple[int, int]

WHITE, BLACK = 0, 1
CHECKERS = 15
OFF, HOME, BAR = 0, 6, 25  # HOME is the highest point of the home board.
START = [{24: 2, 13: 5, 8: 3, 6: 5}.get(point, 0) for point in range(BAR + 1)]
PLACE_NAMES = ("off", *map(str, range(1, BAR)), "bar")

FACES = range(1, 7)
ROLLS = tuple(((a, b), 1 / 36 if a == b else 2 / 36) for a in FACES for b in FACES if a >= b)
OPENING_ROLLS = tuple(((a, b), 1 / 30) for a in FACES for b in FACES if a != b)


def pip_count(checkers: list[int]) -> int:
    return sum(point * count for point, count in enumerate(checkers))


def origins(held: Bits, unblocked: Bits, die: int) -> Bits:
    """The places from which a die can be played. Each set of places has a bit for each."""
    if held >> BAR:
        return (unblocked << die) & (Bits(1) << BAR)
    found = held & (unblocked << die)
    if held and not held >> (HOME + 1):
        # A die larger than any point held bears off from the highest.
        found |= held & (Bits(1) << min(die, held.highest()))
    return found


def points_lost(loser: list[int]) -> int:
    """1, or 2 for a gammon, or 3 with a checker still on the bar or in the winner's home board."""
    if loser[OFF]:
        return 1
    return 3 if any(loser[point] for point in range(BAR - HOME, BAR + 1)) else 2


class Backgammon(Game):
    """Race fifteen checkers round the board and bear them off, hitting lone ones on the way.

    Move a checker by each die, or four times on a double, towards your own point 1. Two opposing
    checkers close a point. A hit checker goes to the bar, and must enter before any other moves.
    Bear off once all are on your last six points.

    A win is 1 point. It is 2 if the loser has borne none off, and 3 if one of theirs is also on
    the bar or in the winner's home. There is no cube.
    """

    # Each side counts the points from its own side, so one's point p is the other's 25 - p. A move
    # is one checker's step by one die, as (origin, target). A chance move is the two dice, the
    # higher first, except that the opening roll is White's die and then Black's.

    player_names = ("White", "Black")
    utility_range = (-3, 3)
    network_file = Path(__file__).with_name("weights") / "backgammon.net"

    player: int = CHANCE
    white: list[int] = START
    black: list[int] = list(START)
    white_pips: int = pip_count(START)
    black_pips: int = pip_count(START)
    turn: int = WHITE
    high: int = 0  # The dice still to play. They are equal once only one number is left.
    low: int = 0
    left: int = 0  # steps
    opening: bool = True

    def chances(self) -> Iterator[tuple[Move, float]]:
        if self.opening:
            yield from OPENING_ROLLS
        else:
            yield from ROLLS

    def moves(self) -> Iterator[Move]:
        held, unblocked = self.places()
        by_high, by_low = origins(held, unblocked, self.high), Bits(0)
        if self.low != self.high:  # With doubles, no step can make another unplayable.
            by_low = origins(held, unblocked, self.low)
            high_first = self.continuing(by_high, held, unblocked, self.high, self.low)
            low_first = self.continuing(by_low, held, unblocked, self.low, self.high)
            if high_first or low_first:
                by_high, by_low = high_first, low_first
            elif by_high:
                by_low = Bits(0)
        for origin in by_high.indices():
            # Where either die bears a checker off, the choice makes no difference.
            if origin > self.low or not by_low >> origin & 1:
                yield origin, max(origin - self.high, OFF)
        for origin in by_low.indices():
            yield origin, max(origin - self.low, OFF)

    def places(self) -> tuple[Bits, Bits]:
        """The places where the side on turn has checkers to move, and the points it may land on."""
        own = self.white if self.turn == WHITE else self.black
        other = self.black if self.turn == WHITE else self.white
        held, unblocked = Bits(own[BAR] > 0) << BAR, Bits(0)
        for point in range(1, BAR):
            held |= Bits(own[point] > 0) << point
            unblocked |= Bits(other[BAR - point] < 2) << point
        return held, unblocked

    def continuing(self, starts: Bits, held: Bits, unblocked: Bits, die: int, then: int) -> Bits:
        """Those of `starts` from which playing `die` leaves `then` playable, or wins."""
        own = self.white if self.turn == WHITE else self.black
        found = Bits(0)
        for origin in starts.indices():
            after = held ^ (Bits(own[origin] == 1) << origin)
            if origin > die:
                after |= Bits(1) << (origin - die)
            if not after or origins(after, unblocked, then):
                found |= Bits(1) << origin
        return found

    def play(self, move: Move) -> None:
        if self.player == CHANCE:
            self.roll(move[0], move[1])
        else:
            self.step(move[0], move[1])
        self.continue_or_pass()

    def roll(self, first: int, second: int) -> None:
        if self.opening:
            self.turn, self.opening = WHITE if first > second else BLACK, False
        self.high, self.low = max(first, second), min(first, second)
        self.left = 4 if first == second else 2

    def step(self, origin: int, target: int) -> None:
        own = self.white if self.turn == WHITE else self.black
        other = self.black if self.turn == WHITE else self.white
        own[origin] -= 1
        own[target] += 1
        gained, set_back = origin - target, 0
        if target != OFF and other[BAR - target]:
            other[BAR - target] = 0
            other[BAR] += 1
            set_back = target
        self.white_pips += -gained if self.turn == WHITE else set_back
        self.black_pips += set_back if self.turn == WHITE else -gained
        self.high = self.low = self.high if gained <= self.low else self.low
        self.left -= 1

    def continue_or_pass(self) -> None:
        if self.left:
            held, unblocked = self.places()
            if origins(held, unblocked, self.high) or origins(held, unblocked, self.low):
                self.player = self.turn
                return
        self.high = self.low = self.left = 0
        self.turn, self.player = 1 - self.turn, CHANCE

    def outcome(self) -> int | None:
        if self.white_pips == 0:
            return points_lost(self.black)
        if self.black_pips == 0:
            return -points_lost(self.white)
        return None

    def format_move(self, move: Move) -> str:
        if self.player == CHANCE:
            return f"{move[0]}{move[1]}"
        return f"{PLACE_NAMES[move[0]]}/{PLACE_NAMES[move[1]]}"

    def display_move(self, move: Move) -> str:
        other = self.black if self.turn == WHITE else self.white
        hits = self.player != CHANCE and move[1] != OFF and other[BAR - move[1]] == 1
        return self.format_move(move) + "*" * hits

    def parse_move(self, text: str) -> Move | None:
        if self.player == CHANCE:
            dice = re.fullmatch(r"([1-6])[-,]?([1-6])", text.replace(" ", ""))
            if not dice:
                return None
            first, second = int(dice[1]), int(dice[2])
            return (first, second) if self.opening or first > second else (second, first)
        step = re.fullmatch(r"(\w+)[/-](\w+)\*?", text.replace(" ", "").lower())
        return (_place(step[1]), _place(step[2])) if step else None

    def format_position(self) -> str:
        """White's checkers, Black's, and the turn: `bar,6x5/13x2,4 white 31`. The rest are off."""
        return f"{_format_side(self.white)}/{_format_side(self.black)} {self.format_turn()}"

    def format_turn(self) -> str:
        """`opening`, or the side and any dice. `4x3` is three steps of 4 left in a turn."""
        if self.opening:
            return "opening"
        side = self.player_names[self.turn].lower()
        if self.high != self.low or self.left == 4:
            return f"{side} {self.high}{self.low}"
        return f"{side} {self.high}x{self.left}" if self.left else side

    @classmethod
    def parse_position(cls, text: str) -> Self:
        parts = re.fullmatch(
            r"([^/]+)/([^/]+?) (?:opening|(white|black)(?: ([1-6])(?:-?([1-6])|x([1-4])))?)",
            " ".join(text.lower().split()),
        )
        if not parts:
            raise PlywiseError(
                f"{text!r:.200} is not a backgammon position. Give White's checkers, Black's, the "
                "side on turn and any dice, as in 'bar,13x2,6x5/8x3,4 white 31'."
            )
        white, black = _parse_side(parts[1]), _parse_side(parts[2])
        for point in range(1, BAR):
            if white[point] and black[BAR - point]:
                raise PlywiseError(
                    f"Both sides are on White's point {point}, which is Black's {BAR - point}."
                )
        if white[OFF] == black[OFF] == CHECKERS:
            raise PlywiseError("Only one side can have borne off all its checkers.")
        state = cls(
            white=white,
            black=black,
            white_pips=pip_count(white),
            black_pips=pip_count(black),
            turn=BLACK if parts[3] == "black" else WHITE,
            opening=not parts[3],
        )
        if parts[4]:
            state.roll(int(parts[4]), int(parts[5] or parts[4]))
            state.left = int(parts[6] or state.left)
            state.continue_or_pass()
        return state

    def format_ending(self) -> str:
        kind = ("", ": a gammon", ": a backgammon")[abs(self.outcome() or 1) - 1]
        return f"{self.player_names[self.white_pips > 0]} has borne off all fifteen{kind}."

    sketch_board = pictures.hook("backgammon")

    def __str__(self) -> str:
        """White is O and Black is X. The points have the numbers of the side on turn."""
        top, bottom = range(13, 25), range(12, 0, -1)
        lines = [self.number_row(top), *(self.checker_row(top, row) for row in range(5)), ""]
        lines += [self.checker_row(bottom, row) for row in reversed(range(5))]
        lines.append(self.number_row(bottom))
        for name, side in ("O White", self.white), ("X Black", self.black):
            lines.append(f"{name}: {pip_count(side)} pips, {side[BAR]} on bar, {side[OFF]} off")
        return "\n".join([*lines, f"Turn: {self.format_turn()}"])

    def number_row(self, points: range) -> str:
        return _row([str(point if self.turn == WHITE else BAR - point) for point in points])

    def checker_row(self, points: range, row: int) -> str:
        """A row of the diagram, counted from the edge. The fifth gives a taller stack's size."""
        cells = []
        for point in points:
            count = self.white[point] + self.black[BAR - point]
            if count <= row:
                cells.append("." if row == 0 else "")
            elif row == 4 and count > 5:
                cells.append(str(count))
            else:
                cells.append("O" if self.white[point] else "X")
        return _row(cells)


def _row(cells: list[str]) -> str:
    return "".join(f"{cell:>3}" for cell in [*cells[:6], "|", *cells[6:]]).rstrip()


def _place(name: str) -> int:
    if name in PLACE_NAMES:
        return PLACE_NAMES.index(name)
    if name in (str(OFF), str(BAR)):
        return int(name)
    raise PlywiseError(f"{name!r:.50} is not a point from 1 to 24, 'bar' or 'off'.")


def _format_side(checkers: list[int]) -> str:
    stacks = [
        PLACE_NAMES[place] + f"x{checkers[place]}" * (checkers[place] > 1)
        for place in range(BAR, OFF, -1)
        if checkers[place]
    ]
    return ",".join(stacks) or f"offx{CHECKERS}"


def _parse_side(text: str) -> list[int]:
    checkers = [0] * (BAR + 1)
    for stack in text.replace(",", " ").split():
        parts = re.fullmatch(r"([^x]+)(?:x([0-9]{1,9}))?", stack)
        if not parts:
            raise PlywiseError(f"{stack!r:.50} is not a stack, such as '6x5' for five on point 6.")
        checkers[_place(parts[1])] += int(parts[2] or 1)
    if sum(checkers) > CHECKERS:
        raise PlywiseError(f"{text!r:.200} has {sum(checkers)} checkers; a side has {CHECKERS}.")
    checkers[OFF] += CHECKERS - sum(checkers)
    return checkers
