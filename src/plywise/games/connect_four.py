"""Connect Four, on bitboards. A move is a column's number, from 1.

Each column takes `height + 1` bits, bottom first. The spare bit on top stays clear, which stops
lines from wrapping round into the next column.
"""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

from plywise import Bits, Game, PlywiseError
from plywise.evaluators.weights_file import read_weights
from plywise.games import pictures
from plywise.notation.move_lists import play_moves


class ConnectFour(Game):
    """Take turns to drop a disc into a column. Four in a line, in any direction, wins."""

    width = 7
    height = 6
    zero_sum = True
    utility_range = (-1, 1)
    player_names = ("X", "O")
    network_file = Path(__file__).with_name("weights") / "connect-four.net"
    # Set by hand, on a scale where a disc is worth the number of lines through its cell.
    weights = {
        "centrality": 1,
        "open_ones": 0,
        "open_twos": 0,
        "threats": 12,
        "well_timed_threats": 20,
        "undercut_threats": 0,
        "stacked_threats": 0,
        "to_move": 0,
        "must_block": 0,
        "decided": 0,
        "parity": [0] * 16,
    }

    mine: Bits = Bits(0)
    """The discs of the player to move."""
    theirs: Bits = Bits(0)
    my_fourths: Bits = Bits(0)
    """The cells, empty or not, that make a line with three of `mine`."""
    their_fourths: Bits = Bits(0)

    stride: ClassVar[int]
    bottom_row: ClassVar[Bits]
    board: ClassVar[Bits]
    upper_cells: ClassVar[Bits]
    """The top row and every second row below it."""
    line_counts: ClassVar[tuple[Bits, ...]]
    """The number of lines through each cell, one bitboard for each binary digit."""

    @classmethod
    def prepare(cls) -> None:
        width, height = cls.width, cls.height
        if not all(type(size) is int and size >= 1 for size in (width, height)):
            raise PlywiseError(
                f"width and height must be whole numbers from 1, not {width!r} and {height!r}."
            )
        if width * (height + 1) > 64:
            raise PlywiseError(
                f"A Connect Four board of width {width} and height {height} is too large: "
                "width * (height + 1) must be at most 64."
            )
        cls.stride = stride = height + 1
        cls.bottom_row = Bits(sum(1 << column * stride for column in range(width)))
        cls.board = cls.bottom_row * ((1 << height) - 1)
        cls.upper_cells = cls.bottom_row * sum(1 << row for row in range(height - 1, -1, -2))
        counts = [0] * 64
        for start in cls.board.indices():
            for step in (1, stride - 1, stride, stride + 1):
                line = range(start, start + 4 * step, step)
                if all(cls.board >> cell & 1 for cell in line):
                    for cell in line:
                        counts[cell] += 1
        cls.line_counts = tuple(
            Bits(sum((count >> digit & 1) << cell for cell, count in enumerate(counts)))
            for digit in range(max(*counts, 1).bit_length())
        )

    def __post_init__(self) -> None:
        self.mine, self.theirs = Bits(self.mine), Bits(self.theirs)
        self.my_fourths, self.their_fourths = self.fourths(self.mine), self.fourths(self.theirs)

    # Rules

    def moves(self) -> Iterator[int]:
        return self.columns_of(self.playable())

    def play(self, move: int) -> None:
        discs = self.mine | self.playable() & self.column(move)
        self.mine, self.theirs = self.theirs, discs
        self.my_fourths, self.their_fourths = self.their_fourths, self.fourths(discs)
        self.player ^= 1

    def outcome(self) -> int | None:
        if self.theirs & self.their_fourths:
            return 1 if self.player == 1 else -1
        return None if self.empty() else 0

    # Evaluation

    def expected_utility(self, estimate: float) -> float:
        """The learned estimate is the log-odds of a win."""
        return math.tanh(estimate / 2)

    def features(self) -> Iterator[Any]:
        """Player 0's lead in each respect. A threat is an empty cell that would complete a line."""
        sign = 1 if self.player == 0 else -1
        empty, playable, my_rows = self.empty(), self.playable(), self.my_rows()
        mine, theirs = self.my_fourths & empty, self.their_fourths & empty

        def lead(my_cells: Bits, their_cells: Bits) -> int:
            return sign * (my_cells.bit_count() - their_cells.bit_count())

        yield sum(
            lead(self.mine & cells, self.theirs & cells) * (1 << digit)
            for digit, cells in enumerate(self.line_counts)
        )
        my_ones, my_twos = self.open_lines(self.mine, empty)
        their_ones, their_twos = self.open_lines(self.theirs, empty)
        yield sign * (my_ones - their_ones)
        yield sign * (my_twos - their_twos)
        yield lead(mine, theirs)
        yield lead(mine & my_rows, theirs & ~my_rows)
        yield lead(mine & theirs << 1, theirs & mine << 1)
        yield lead(mine & mine << 1, theirs & theirs << 1)
        yield sign
        yield sign if theirs & playable else 0
        yield sign if mine & playable else 0 if self.safe_cells() else -sign

        # Who wins when the board fills up depends on which kinds of lasting threat each side has.
        mine, theirs = mine & ~(playable | theirs << 1), theirs & ~(playable | mine << 1)
        my_kinds, their_kinds = self.kinds(mine, my_rows), self.kinds(theirs, ~my_rows)
        if empty.bit_count() & 1:  # The table takes the side of whoever would fill the last cell.
            yield ((4 * my_kinds + their_kinds, sign),)
        else:
            yield ((4 * their_kinds + my_kinds, -sign),)

    def open_lines(self, discs: Bits, empty: Bits) -> tuple[int, int]:
        """How many rows and diagonals of four are unblocked, with at least one disc, and two."""
        ones = twos = 0
        for step in (self.stride - 1, self.stride, self.stride + 1):
            free = (discs | empty) & (discs | empty) >> step
            free &= free >> 2 * step
            either, both = discs | discs >> step, discs & discs >> step
            ones += (free & (either | either >> 2 * step)).bit_count()
            twos += (free & (both | both >> 2 * step | either & either >> 2 * step)).bit_count()
        return ones, twos

    @staticmethod
    def kinds(threats: Bits, own_rows: Bits) -> int:
        """1 for a threat on a player's own rows, plus 2 for one on the other rows."""
        return (threats & own_rows != 0) + 2 * (threats & ~own_rows != 0)

    # Search hints

    def table_key(self) -> Bits:
        """The sum sets a bit above each column's discs, so it tells all positions apart."""
        return self.mine + (self.mine | self.theirs) + self.bottom_row

    def move_priority(self, move: int) -> int:
        """Moves that leave the most threats, well-timed ones above all; then the most central."""
        disc, empty = self.playable() & self.column(move), self.empty()
        # A threat just above one of the opponent's comes too late, and a disc just below one of
        # the mover's own lets it be blocked.
        threats = self.fourths(self.mine | disc) & empty & ~((self.their_fourths & empty) << 1)
        spoiled = (disc << 1 & self.my_fourths).bit_count()
        gain = 2 * threats.bit_count() + (threats & self.my_rows()).bit_count() - 4 * spoiled
        return self.width * gain - abs(2 * move - self.width - 1)

    def proof_moves(self) -> Iterator[int]:
        """A win, or else the moves that do not lose at once, or else any one move."""
        playable = self.playable()
        cells = playable & self.my_fourths or self.safe_cells()
        return self.columns_of(cells or playable & -playable)

    def value_bounds(self) -> tuple[int, int]:
        if self.playable() & self.my_fourths:
            least = most = 1
        else:
            least, most = -1, self.most_against_follow_up() if self.safe_cells() else -1
        return (least, most) if self.player == 0 else (-most, -least)

    def plies_to_win(self, player: int) -> tuple[int, int]:
        left = self.empty().bit_count()
        if player == self.player:
            return (1, 1) if self.playable() & self.my_fourths else (3, left - 1 | 1)
        return (4, left & ~1) if self.safe_cells() else (2, 2)

    def most_against_follow_up(self) -> int:
        """The most that the mover can get if the opponent answers every disc with one on top.

        That pairs off the empty cells from the top down, and gives the opponent the upper of each
        pair. Cells left over at the foot of columns answer each other, and may go to either side.
        """
        empty = self.empty()
        later = empty & ~self.playable()
        answers = self.upper_cells
        if empty.bit_count() & 1:
            # The pairs do not come out even, unless a threat on a lower cell cuts a column short.
            traps = self.their_fourths & later & ~answers
            if not traps:
                return 1
            answers ^= self.column(traps.lowest() // self.stride + 1)
        answers &= later
        fatal = self.their_fourths & answers | self.bottom_row << self.height
        in_time = (fatal - self.bottom_row) & ~fatal
        if self.has_line(self.mine | empty & in_time & ~answers):
            return 1
        return -1 if self.has_line(self.theirs | answers) else 0

    # Bitboards

    def empty(self) -> Bits:
        return self.board ^ (self.mine | self.theirs)

    def playable(self) -> Bits:
        """The lowest empty cell of each column."""
        return ((self.mine | self.theirs) + self.bottom_row) & self.board

    def my_rows(self) -> Bits:
        """The rows that fall to the mover if the board fills up column by column."""
        return self.upper_cells if self.empty().bit_count() & 1 else ~self.upper_cells

    def safe_cells(self) -> Bits:
        """The playable cells after which the opponent cannot win at once."""
        playable, dangers = self.playable(), self.their_fourths & self.empty()
        forced = playable & dangers
        if forced & (forced - 1):
            return Bits(0)
        return (forced or playable) & ~(dangers >> 1)

    def column(self, number: int) -> Bits:
        return Bits((1 << self.height) - 1) << (number - 1) * self.stride

    def columns_of(self, cells: Bits) -> Iterator[int]:
        for cell in cells.indices():
            yield cell // self.stride + 1

    def fourths(self, discs: Bits) -> Bits:
        """The cells that make a line with three of these discs."""
        cells = discs << 1 & discs << 2 & discs << 3
        for step in (self.stride - 1, self.stride, self.stride + 1):
            before, after = discs << step, discs >> step
            cells |= before & before << step & (before << 2 * step | after)
            cells |= after & after >> step & (after >> 2 * step | before)
        return cells & self.board

    def has_line(self, discs: Bits) -> bool:
        ends = Bits(0)
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = discs & discs >> step
            ends |= pairs & pairs >> 2 * step
        return ends != 0

    # Notation

    def format_move(self, move: int) -> str:
        return str(move)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        """The columns played, such as 4453. A board wider than nine needs commas: 10,4,4."""
        state = cls()
        if re.match(r"\s*1[.)]", text):  # It has move numbers.
            return play_moves(state, text)
        words = re.findall(r"[^\s,]" if cls.width <= 9 else r"[^\s,]+", text)
        for count, word in enumerate(words, 1):
            where = f"Move {count} of {text.strip()!r}"
            if word not in map(str, range(1, cls.width + 1)):
                raise PlywiseError(f"{where} is {word!r}, not a column from 1 to {cls.width}.")
            if state.outcome() is not None:
                raise PlywiseError(f"{where} comes after the end of the game.")
            if int(word) not in state.moves():
                raise PlywiseError(f"{where} is in column {word}, which is full.")
            state.play(int(word))
        return state

    def format_position(self) -> str:
        """Some order of moves that reaches this position."""
        dead_ends: set[Bits] = set()

        def history(last: Bits, other: Bits) -> list[int] | None:
            filled = last | other
            if not filled:
                return []
            if filled not in dead_ends:
                for cell in (last & ~(filled >> 1)).indices():
                    before = last ^ Bits(1) << cell
                    moves = None if self.has_line(before) else history(other, before)
                    if moves is not None:
                        return [*moves, cell // self.stride + 1]
                dead_ends.add(filled)
            return None

        moves = history(self.theirs, self.mine)
        if moves is None:
            raise PlywiseError(f"No order of moves reaches {self!r}.")
        return ("" if self.width <= 9 else ",").join(map(str, moves))

    def format_ending(self) -> str:
        return "Four in a line." if self.outcome() else "The board is full."

    sketch_board = pictures.hook("connect_four")

    def __str__(self) -> str:
        mine, theirs = "XO" if self.player == 0 else "OX"
        rows = [
            [
                mine if self.mine >> cell & 1 else theirs if self.theirs >> cell & 1 else "."
                for cell in range(row, self.width * self.stride, self.stride)
            ]
            for row in reversed(range(self.height))
        ]
        rows.append([str(number) for number in range(1, self.width + 1)])
        size = len(str(self.width))
        return "\n".join(" ".join(text.rjust(size) for text in row) for row in rows)


# The weights that `plywise tune` learned. A copy of this file, kept elsewhere, uses its own.
if (_learned := Path(__file__).with_name("weights") / "connect-four.json").exists():
    ConnectFour.weights = read_weights(_learned, ConnectFour)
