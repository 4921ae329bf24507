"""The rules of English checkers."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, Final, Self

from plywise import Bits, PlywiseError, bitboards, bitboards_index, placements
from plywise.evaluators.weights_file import read_weights
from plywise.games import pictures
from plywise.games.checkers import features, notation
from plywise.games.checkers.board import (
    BLACK,
    BOARD,
    KINGS_ROW,
    NO_JUMPS_YET,
    STEPS,
    able_to_jump,
    above,
    below,
    bit,
    captured_by,
    move_of,
    origin_of,
    route_of,
    shifted,
    squares,
    target_of,
    turned,
)
from plywise.games.draw_rules import DrawRules

KING_IN_MEN: Final = 1.3

# Any large odd numbers would do. These are the fractions of the roots of 3, 5 and 7.
_MIXERS: Final = Bits(0xBB67AE8584CAA73B), Bits(0x3C6EF372FE94F82B), Bits(0xA54FF53A5F1D36F1)


class Checkers(DrawRules):
    """Men step and jump diagonally forwards; kings, backwards too. Whoever cannot move has lost.

    A capture is compulsory, and goes on while the piece can jump, but any capture may be chosen.
    It is a draw on the third repetition, or after 40 moves each with only kings' plain moves.
    """

    evaluation = "tuned"
    player_names = notation.NAMES
    patience = 80
    zero_sum = True
    utility_range = (-1, 1)
    weights = features.WEIGHTS
    reduce_late_moves = True
    network_file = Path(__file__).parents[1] / "weights" / "checkers.net"
    network_inputs = ("black", "white", "kings")

    black: Bits = squares(range(1, 13))
    white: Bits = squares(range(21, 33))
    kings: Bits = Bits(0)

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        if cls.evaluation not in ("cheap", "tuned"):
            raise PlywiseError(f"evaluation must be cheap or tuned, not {cls.evaluation!r}.")
        if cls.evaluation == "cheap":
            cls.evaluate = cls.cheap  # type: ignore[method-assign, assignment]

    def empty(self) -> Bits:
        return BOARD & ~(self.black | self.white)

    def opponents(self) -> Bits:
        return self.white if self.player == BLACK else self.black

    def movers(self) -> tuple[Bits, Bits]:
        """The mover's pieces that may go down the board, and those that may go up."""
        if self.player == BLACK:
            return self.black, self.black & self.kings
        return self.white & self.kings, self.white

    def jumpers(self) -> Bits:
        down, up = self.movers()
        return able_to_jump(down, up, self.opponents(), self.empty())

    def moves(self) -> Iterator[int]:
        if self.must_respond():
            yield from self.captures()
        else:
            down, up = self.movers()
            for step in STEPS:
                for target in (shifted(down if step > 0 else up, step) & self.empty()).indices():
                    yield move_of(target - step, target)

    def captures(self) -> Iterator[int]:
        """Every path of jumps. A man that reaches the last row has none left, so it stops there."""
        for origin in self.jumpers().indices():
            empty = self.empty() | bit(origin)  # A king may come back to where it began.
            is_king = self.kings & bit(origin)
            directions = range(4) if is_king else range(2 * self.player, 2 * self.player + 2)
            unfinished = [(origin, NO_JUMPS_YET, self.opponents())]
            while unfinished:
                square, route, prey = unfinished.pop()
                has_ended = True
                for direction in directions:
                    step = STEPS[direction]
                    victim = shifted(bit(square), step) & prey
                    if shifted(victim, step) & empty:
                        unfinished.append(
                            (square + 2 * step, route << 2 | direction, prey ^ victim)
                        )
                        has_ended = False
                if has_ended:
                    yield move_of(origin, square, route)

    def play(self, move: int) -> None:
        before = self.key()
        origin, target, captured = bit(origin_of(move)), bit(target_of(move)), captured_by(move)
        is_king = self.kings & origin != 0
        if self.player == BLACK:
            self.black ^= origin ^ target
            self.white ^= captured
        else:
            self.white ^= origin ^ target
            self.black ^= captured
        self.kings &= ~(origin | captured)
        self.kings |= target if is_king else target & KINGS_ROW[self.player]
        self.player = 1 - self.player
        self.note(before, self.key(), progress=route_of(move) != 0 or not is_king)

    def outcome(self) -> int | None:
        down, up = self.movers()
        if not (below(down) | above(up)) & self.empty() and not self.jumpers():
            return -1 if self.player == BLACK else 1
        if not self.opponents():  # Only a position that was set up can be like this.
            return 1 if self.player == BLACK else -1
        return 0 if self.is_drawn() else None

    def cheap(self) -> float:
        """Black's lead in material, counted in men."""
        pieces = self.black.bit_count() - self.white.bit_count()
        kings = (self.black & self.kings).bit_count() - (self.white & self.kings).bit_count()
        return pieces + (KING_IN_MEN - 1) * kings

    def expected_utility(self, estimate: float) -> float:
        """The learned estimate is the log-odds of a win. A man is worth about 1.5."""
        return math.tanh(estimate / 2)

    def features(self) -> Iterator[Any]:
        return features.features(self.black, self.white, self.kings, self.player)

    def noisy_moves(self) -> Iterator[int]:
        """Having this opts into quiescence, where `must_respond` plays out every capture."""
        return self.captures()

    def move_priority(self, move: int) -> int:
        """The number of pieces taken."""
        return route_of(move).bit_length() // 2

    def must_respond(self) -> bool:
        return self.jumpers() != 0

    def key(self) -> Bits:
        """A hash of the pieces and the turn."""
        key = Bits(self.player)
        for pieces, mixer in zip((self.black << 1, self.white, self.kings), _MIXERS):
            key = (key ^ pieces) * mixer
            key ^= key >> 32
        return key

    def table_key(self) -> int:
        return self.key() ^ self.repeated

    def endgame_slice(self) -> tuple[int, int, int, int]:
        """The mover's kings and men, and then the other side's."""
        own, other, kings = (
            (self.black | self.white) ^ self.opponents(),
            self.opponents(),
            self.kings,
        )
        return (
            (own & kings).bit_count(),
            (own & ~kings).bit_count(),
            (other & kings).bit_count(),
            (other & ~kings).bit_count(),
        )

    def endgame_index(self) -> int:
        """The board is turned so that the mover is Black."""
        own, other, kings = self.black, self.white, self.kings
        if self.player != BLACK:
            own, other, kings = turned(other), turned(own), turned(kings)
        return bitboards_index(BOARD, (own & kings, own & ~kings, other & kings, other & ~kings))

    def set_endgame(self, slice: tuple[int, ...], index: int) -> bool:
        kings, men, other_kings, other_men = bitboards(index, BOARD, slice)
        self.black, self.white, self.kings = (
            kings | men,
            other_kings | other_men,
            kings | other_kings,
        )
        return not (men & KINGS_ROW[BLACK] or other_men & KINGS_ROW[1 - BLACK])

    @classmethod
    def endgame_size(cls, slice: tuple[int, ...]) -> int:
        return placements(BOARD.bit_count(), slice)

    @classmethod
    def endgame_slices(cls, pieces: int) -> Iterator[tuple[int, ...]]:
        for counts in product(range(min(pieces, notation.MOST_PIECES + 1)), repeat=4):
            if sum(counts) <= pieces and any(counts[:2]) and any(counts[2:]):
                yield counts

    @classmethod
    def format_slice(cls, slice: tuple[int, ...]) -> str:
        """`KKM v KM`: the mover's kings and men come first."""
        return f"{'K' * slice[0]}{'M' * slice[1]} v {'K' * slice[2]}{'M' * slice[3]}"

    def format_move(self, move: int) -> str:
        return notation.format_move(move, list(self.captures()) if route_of(move) else [move])

    def parse_move(self, text: str) -> int:
        return notation.parse_move(text, list(self.moves()))

    def format_position(self) -> str:
        return notation.format_fen(self._present())

    @classmethod
    def parse_position(cls, text: str) -> Self:
        return cls(**notation.parse_fen(text)._asdict())

    def format_ending(self) -> str:
        if utility := self.outcome():
            return f"{self.player_names[utility > 0]} has no move."
        if self.repetitions >= 2:
            return "The position has come up three times."
        return f"{self.patience // 2} moves each, with no capture and only kings moved."

    sketch_board = pictures.hook("checkers")

    def __str__(self) -> str:
        return notation.diagram(self._present())

    def _present(self) -> notation.Setting:
        """A FEN has no count of idle plies, so that is history too."""
        return notation.Setting(self.black, self.white, self.kings, self.player)


# The weights that `plywise tune` learned. A copy of this file, kept elsewhere, uses the plain ones.
if (_learned := Path(__file__).parent.with_name("weights") / "checkers.json").exists():
    Checkers.weights = read_weights(_learned, Checkers)
