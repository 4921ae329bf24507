"""Othello's rules, estimates, hints and notation. A move is a square, from a1 = 0, or `PASS`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from plywise import Bits, Game, PlywiseError
from plywise.evaluators.weights_file import read_weights
from plywise.games import pictures
from plywise.games.othello.bitboards import (
    CORNERS,
    INTERIOR,
    QUADRANTS,
    flips,
    mirrored,
    neighbours,
    placements,
    stable,
    upturned,
)
from plywise.games.othello.patterns import (
    BLOCK_ENTRIES,
    LINE_ENTRIES,
    block,
    column,
    diagonal,
    pair,
    row,
)

PASS = 64
NAMES = (*(file + rank for rank in "12345678" for file in "abcdefgh"), "pass")

X_SQUARES = neighbours(CORNERS) & INTERIOR
C_SQUARES = neighbours(CORNERS) & ~(INTERIOR | CORNERS)
SIDES = ~(INTERIOR | neighbours(CORNERS))
SECOND_RING = neighbours(SIDES) & INTERIOR & ~X_SQUARES
SQUARE_VALUES = ((CORNERS, 30), (SIDES, 3), (SECOND_RING, -1), (C_SQUARES, -5), (X_SQUARES, -12))
MOBILITY_VALUE = 3
STAGES = 11
"""One for every six empty squares."""

# Numbers of empty squares.
ENDING = 28
LATE_EDGES = 24  # Below this, edges have a second table.
LAST_FEW = 4

_READ_AS = str.maketrans("*BW0._", "XXOO--")


class Othello(Game):
    """Place a disc so that it traps a straight line of the other side's, which are flipped.

    Whoever cannot do so passes. When neither can, the most discs win, and any empty squares go to
    the winner.
    """

    evaluation = "tuned"
    zero_sum = True
    utility_range = (-64, 64)
    player_names = ("Black", "White")
    reduce_late_moves = True
    quiet_margin = 6.0  # discs

    weights = {
        "to_move": [0] * 2 * STAGES,
        "discs": [0] * STAGES,
        "mobility": [1] * STAGES,
        "corner_moves": [0] * STAGES,
        "frontier": [0] * STAGES,
        "openings": [0] * STAGES,
        "stable": [0] * STAGES,
        "squares": [value / MOBILITY_VALUE for _, value in SQUARE_VALUES] * STAGES,
        "edges": [0] * 2 * LINE_ENTRIES,
        "second_lines": [0] * LINE_ENTRIES,
        "diagonals": [0] * LINE_ENTRIES,
        "corners": [0] * BLOCK_ENTRIES,
    }

    mine: Bits = Bits(0x0000000810000000)
    """The discs of the player to move."""
    theirs: Bits = Bits(0x0000001008000000)
    legal: Bits = Bits(0)
    """Where the player to move may put a disc."""

    @classmethod
    def prepare(cls) -> None:
        if cls.evaluation not in ("cheap", "tuned"):
            raise PlywiseError(f"evaluation must be cheap or tuned, not {cls.evaluation!r}.")
        if cls.evaluation == "cheap":
            cls.evaluate = cls.cheap  # type: ignore[method-assign, assignment]

    def __post_init__(self) -> None:
        self.mine, self.theirs = Bits(self.mine), Bits(self.theirs)
        if self.mine & self.theirs:
            raise PlywiseError(f"Both players are on {NAMES[(self.mine & self.theirs).lowest()]}.")
        self.legal = placements(self.mine, self.theirs)

    # Rules

    def moves(self) -> Iterator[int]:
        if not self.legal:
            yield PASS
        yield from self.legal.indices()

    def play(self, move: int) -> None:
        self.theirs, self.mine = self.discs_after(move)
        self.legal = placements(self.mine, self.theirs)
        self.player ^= 1

    def outcome(self) -> int | None:
        if self.legal or placements(self.theirs, self.mine):
            return None
        lead, empties = self.lead(self.mine, self.theirs), self.empty().bit_count()
        return lead + (empties if lead > 0 else -empties if lead < 0 else 0)

    def discs_after(self, move: int) -> tuple[Bits, Bits]:
        """The mover's discs and the opponent's."""
        if move == PASS:
            return self.mine, self.theirs
        flipped = flips(self.mine, self.theirs, move)
        return self.mine | flipped | Bits(1) << move, self.theirs ^ flipped

    def empty(self) -> Bits:
        return ~(self.mine | self.theirs)

    def black_and_white(self) -> tuple[Bits, Bits]:
        return (self.mine, self.theirs) if self.player == 0 else (self.theirs, self.mine)

    def lead(self, my_squares: Bits, their_squares: Bits) -> int:
        """How many more Black has than White."""
        return (1 - 2 * self.player) * (my_squares.bit_count() - their_squares.bit_count())

    def lead_on(self, squares: Bits) -> int:
        return self.lead(self.mine & squares, self.theirs & squares)

    # Evaluation

    def cheap(self) -> float:
        """The textbook's estimate: a value for each kind of square, and mobility."""
        total = MOBILITY_VALUE * self.lead(self.legal, placements(self.theirs, self.mine))
        for squares, value in SQUARE_VALUES:
            total += value * self.lead_on(squares)
        return total / MOBILITY_VALUE

    def expected_utility(self, estimate: float) -> float:
        """The estimate is a margin already. Saying so lets MCTS use it in place of playouts."""
        return estimate

    def features(self) -> Iterator[Any]:
        """Black's lead in each respect, with a weight for each stage; then the patterns."""
        mine, theirs, empty = self.mine, self.theirs, self.empty()
        empties, replies = empty.bit_count(), placements(theirs, mine)
        stage = min(empties // 6, STAGES - 1)
        yield ((2 * stage + (empties & 1), 1 - 2 * self.player),)
        yield ((stage, self.lead(mine, theirs)),)
        yield ((stage, self.lead(self.legal, replies)),)
        yield ((stage, self.lead(self.legal & CORNERS, replies & CORNERS)),)
        yield ((stage, self.lead_on(neighbours(empty))),)
        yield ((stage, self.lead(neighbours(theirs) & empty, neighbours(mine) & empty)),)
        yield ((stage, self.lead_on(stable(mine, theirs)) if CORNERS & ~empty else 0),)
        yield (
            (stage * len(SQUARE_VALUES) + kind, self.lead_on(squares))
            for kind, (squares, _) in enumerate(SQUARE_VALUES)
        )

        black, white = self.black_and_white()
        left, right = (black, white), (mirrored(black), mirrored(white))
        half = LINE_ENTRIES if empties < LATE_EDGES else 0
        yield (pair(entry, half) for entry in self.ring(0))
        yield (pair(entry) for entry in self.ring(1))
        yield pair(diagonal(*left)), pair(diagonal(*right))
        yield (
            pair(block(*left)),
            pair(block(*right)),
            pair(block(upturned(left[0]), upturned(left[1]))),
            pair(block(upturned(right[0]), upturned(right[1]))),
        )

    def ring(self, inset: int) -> tuple[int, int, int, int]:
        """The entries for the two rows and two columns that lie so far in from the border."""
        black, white = self.black_and_white()
        return (
            row(black, white, inset),
            row(black, white, 7 - inset),
            column(black, white, inset),
            column(black, white, 7 - inset),
        )

    # Search hints

    def move_priority(self, move: int) -> int:
        """Corners first. In the ending, moves that leave few replies, which are quickest to prove;
        and at the very end, moves that promise the last disc in their quarter of the board."""
        if move == PASS:
            return 0
        disc, empty = Bits(1) << move, self.empty()
        merit = 2 * (disc & CORNERS != 0) - (disc & X_SQUARES != 0)
        if empty.bit_count() > ENDING:
            return merit
        merit += 2 * ((empty & QUADRANTS[move]).bit_count() & 1)
        if empty.bit_count() <= LAST_FEW:
            return merit
        mine, theirs = self.discs_after(move)
        replies = placements(theirs, mine)
        mobility = replies.bit_count() + (replies & CORNERS).bit_count()
        return 2 * merit - 8 * mobility - (neighbours(mine) & empty).bit_count()

    def value_bounds(self) -> tuple[int, int]:
        """Stable discs are kept to the end. With one square left, the margin is a count."""
        empty = self.empty()
        if not empty & empty - 1:
            if self.legal:
                mine, theirs = self.discs_after(empty.lowest())
            else:
                mine = self.mine ^ flips(self.theirs, self.mine, empty.lowest())
                theirs = ~mine
            return self.lead(mine, theirs), self.lead(mine, theirs)
        if empty.bit_count() < 7 or abs(self.lead_on(CORNERS)) < 2:  # Seldom worth the count.
            return -64, 64
        kept = stable(self.mine, self.theirs)
        black, white = self.black_and_white()
        return 2 * (black & kept).bit_count() - 64, 64 - 2 * (white & kept).bit_count()

    # Notation

    def format_move(self, move: int) -> str:
        return NAMES[move]

    def parse_move(self, text: str) -> int:
        """Other programs write a pass as PA, PS or two dashes."""
        return PASS if text.lower() in ("pa", "ps", "--") else NAMES.index(text.lower())

    def format_position(self) -> str:
        """The squares from a1 to h8, row by row, and then who moves. X is Black."""
        return f"{''.join(map(self.mark, range(64)))} {'XO'[self.player]}"

    @classmethod
    def parse_position(cls, text: str) -> Self:
        """Whatever follows a semicolon is a remark, as in an .obf file."""
        marks = re.sub(r"[\s/]", "", text.partition(";")[0]).upper()
        marks = re.sub(r"(B)LACK$|(W)HITE$", r"\1\2", marks).translate(_READ_AS)
        if stray := re.search("[^-XO]", marks):
            raise PlywiseError(f"{text!r} has {stray[0]!r} in it, but a square is X, O or a dash.")
        if len(marks) != 65:
            raise PlywiseError(
                f"{text!r} has {len(marks)} marks, but an Othello position has 65: "
                "the 64 squares from a1 to h8, and then X or O for the side to move."
            )
        if marks[64] == "-":
            raise PlywiseError(f"{text!r} must end with the side to move: X for Black, or O.")
        player = "XO".index(marks[64])
        discs = [sum(1 << at for at in range(64) if marks[at] == mark) for mark in "XO"]
        return cls(mine=discs[player], theirs=discs[1 - player], player=player)

    def mark(self, square: int) -> str:
        black, white = self.black_and_white()
        return "X" if black >> square & 1 else "O" if white >> square & 1 else "-"

    def format_ending(self) -> str:
        black, white = (discs.bit_count() for discs in self.black_and_white())
        empty = 64 - black - white if black != white else 0
        gift = f" The winner also gets the empty squares: {empty}." if empty else ""
        return f"Neither side can move. Black has {black} discs, and White {white}.{gift}"

    sketch_board = pictures.hook("othello")

    def __str__(self) -> str:
        """Row 1 is at the top, as is the custom. A star marks each legal move."""
        cells = ["*" if self.legal >> at & 1 else self.mark(at) for at in range(64)]
        rows = [f"{top // 8 + 1}  {' '.join(cells[top : top + 8])}" for top in range(0, 64, 8)]
        for player, discs in enumerate(self.black_and_white()):
            rows[3 + player] += (
                f"    {'XO'[player]} {self.player_names[player]} {discs.bit_count():>2}"
            )
        return "\n".join(["   a b c d e f g h", *rows]).replace("-", ".")


# The weights that `plywise tune` learned.
if (_learned := Path(__file__).parents[1] / "weights" / "othello.json").exists():
    Othello.weights = read_weights(_learned, Othello)
