"""2048, on a board of sixteen 4-bit ranks. A tile of rank r shows 2**r, and rank 0 is a gap."""

import re
from collections.abc import Iterator
from typing import Self

from plywise import CHANCE, Bits, Game, PlywiseError
from plywise.games import pictures

LEFT, RIGHT, UP, DOWN = range(4)
DIRECTIONS = ("left", "right", "up", "down")
TOP_RANK = 15  # Two tiles of 32768 do not merge, as their sum would not fit.
ROW = 0xFFFF
CELLS = Bits(0x1111_1111_1111_1111)  # the lowest bit of each cell
NOT_LAST_COLUMN = Bits(0x0111_0111_0111_0111)
NOT_LAST_ROW = CELLS >> 16


def _slides() -> tuple[int, ...]:
    """Each row after a slide to the left, with the points scored in the bits above it.

    A row is worked out from shorter ones, which come earlier in the table.
    """
    slides = [0]
    for row in range(1, ROW + 1):
        first, rest = row & 15, row >> 4
        while rest and not rest & 15:
            rest >>= 4
        if not first:
            slides.append(slides[rest])
            continue
        points = 0
        if first == rest & 15 and first < TOP_RANK:
            first, rest, points = first + 1, rest >> 4, 2 << first
        tail = slides[rest]
        slides.append(first | (tail & ROW) << 4 | (points + (tail >> 16)) << 16)
    return tuple(slides)


def _profiles() -> tuple[int, ...]:
    """Each line's disorder, roughness and bulk in 20 bits each, so that a sum adds all three."""
    ranks = range(TOP_RANK + 1)
    rise = [[max(0, b**3 - a**3) for b in ranks] for a in ranks]
    step = [[abs(a * a - b * b) if a and b else 0 for b in ranks] for a in ranks]
    return tuple(
        min(rise[a][b] + rise[b][c] + rise[c][d], rise[d][c] + rise[c][b] + rise[b][a])
        | (step[a][b] + step[b][c] + step[c][d]) << 20
        | (a * a + b * b + c * c + d * d) << 40
        for d in ranks
        for c in ranks
        for b in ranks
        for a in ranks
    )


SLIDES, PROFILES = _slides(), _profiles()


def transposed(board: Bits) -> Bits:
    swap = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0
    board ^= swap | swap << 12
    swap = (board ^ board >> 24) & 0x0000_0000_FF00_FF00
    return board ^ (swap | swap << 24)


def mirrored(board: Bits) -> Bits:
    board = (board & 0x0F0F_0F0F_0F0F_0F0F) << 4 | board >> 4 & 0x0F0F_0F0F_0F0F_0F0F
    return (board & 0x00FF_00FF_00FF_00FF) << 8 | board >> 8 & 0x00FF_00FF_00FF_00FF


def gaps(board: Bits) -> Bits:
    """The cells that hold 0."""
    board |= board >> 2
    return ~(board | board >> 1) & CELLS


def twins(board: Bits) -> tuple[Bits, Bits]:
    """The tiles that could merge with the one to their right, and with the one below."""
    tiles = ~(gaps(board) | gaps(~board))
    across = gaps(board ^ board >> 4) & tiles & NOT_LAST_COLUMN
    return across, gaps(board ^ board >> 16) & tiles & NOT_LAST_ROW


def new_tile(cell: int, rank: int) -> int:
    """The chance move that puts a 2 or a 4 in a cell. It differs from every direction."""
    return rank << 4 | cell


class TwentyFortyEight(Game):
    """Slide all tiles one way. Equal tiles merge and score their sum; then a 2 or a 4 appears.

    The game starts with two new tiles and ends when nothing can move. Score all that you can.
    """

    players = 1

    # Rounded from a cross-entropy search over games at depth 3. `alive` is what a loss costs.
    weights = {
        "points": 1,
        "alive": 50_000,
        "gaps": 110,
        "twins": 200,
        "disorder": -2,
        "roughness": -3.5,
        "bulk": -2,
    }

    board: Bits = Bits(0)
    """Cell 0 is at the top left, in the lowest bits."""
    points: int = 0
    player: int = CHANCE

    def moves(self) -> Iterator[int]:
        empty = gaps(self.board)
        tiles = empty ^ CELLS
        across, down = twins(self.board)
        if across | empty & tiles >> 4 & NOT_LAST_COLUMN:
            yield LEFT
        if across | tiles & empty >> 4 & NOT_LAST_COLUMN:
            yield RIGHT
        if down | empty & tiles >> 16:
            yield UP
        if down | tiles & empty >> 16:
            yield DOWN

    def chances(self) -> Iterator[tuple[int, float]]:
        empty = gaps(self.board)
        two, four = 0.9 / empty.bit_count(), 0.1 / empty.bit_count()
        for bit in empty.indices():
            yield new_tile(bit >> 2, 1), two
            yield new_tile(bit >> 2, 2), four

    def play(self, move: int) -> None:
        if self.player == CHANCE:
            self.player = 0 if self.board else CHANCE
            self.board |= Bits(move >> 4) << 4 * (move & 15)
            return
        vertical, backwards = move >= UP, move & 1
        board = transposed(self.board) if vertical else self.board
        board = mirrored(board) if backwards else board
        slid = Bits(0)
        for shift in (0, 16, 32, 48):
            row = SLIDES[board >> shift & ROW]
            slid |= Bits(row & ROW) << shift
            self.points += row >> 16
        slid = mirrored(slid) if backwards else slid
        self.board = transposed(slid) if vertical else slid
        self.player = CHANCE

    def outcome(self) -> int | None:
        if gaps(self.board):
            return None
        across, down = twins(self.board)
        return None if across | down else self.points

    def features(self) -> Iterator[int]:
        """Points to come depend on room to move, and on lines that slope one way, and gently."""
        rows, columns, total = self.board, transposed(self.board), 0
        for shift in (0, 16, 32, 48):
            total += PROFILES[rows >> shift & ROW] + PROFILES[columns >> shift & ROW]
        across, down = twins(rows)
        yield self.points
        yield 1
        yield gaps(rows).bit_count()
        yield (across | down << 1).bit_count()
        yield total & 0xFFFFF
        yield total >> 20 & 0xFFFFF
        yield total >> 40

    def tiles(self) -> list[list[int]]:
        """The rows of numbers as they are shown, with 0 for a gap."""
        ranks = [int(self.board >> 4 * cell & 15) for cell in range(16)]
        return [[rank and 1 << rank for rank in ranks[row : row + 4]] for row in range(0, 16, 4)]

    def format_move(self, move: int) -> str:
        """A direction, or a new tile such as `2@a4`, which is at the top left."""
        if self.player != CHANCE:
            return DIRECTIONS[move]
        row, column = divmod(move & 15, 4)
        return f"{1 << (move >> 4)}@{'abcd'[column]}{4 - row}"

    def parse_move(self, text: str) -> int | None:
        """A direction's first letter will do."""
        return {name[0]: move for move, name in enumerate(DIRECTIONS)}.get(text.lower())

    def format_position(self) -> str:
        """The rows from the top, the points, and `new` if a tile is about to appear."""
        rows = "/".join(",".join(map(str, row)) for row in self.tiles())
        return f"{rows} {self.points}" + " new" * (self.player == CHANCE)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        words = [
            "0" if word == "." else word for word in re.findall(r"[^\s,/\[\]()]+", text.lower())
        ]
        waiting = words[-1:] == ["new"]
        words = words[: len(words) - waiting]
        if len(words) not in (16, 17) or not all(re.fullmatch(r"\d{1,15}", w) for w in words):
            raise PlywiseError(
                f"{text!r} is not a 2048 position. Give the 16 cells row by row, then the points, "
                "as in '2,0,0,0/0,0,0,0/0,0,4,0/0,0,0,0 0'."
            )
        ranks = {rank and 1 << rank: rank for rank in range(TOP_RANK + 1)}
        board = Bits(0)
        for cell, tile in enumerate(map(int, words[:16])):
            if tile not in ranks:
                raise PlywiseError(f"A tile is a power of two from 2 to 32768, not {tile}.")
            board |= ranks[tile] << 4 * cell
        if waiting and not gaps(board):
            raise PlywiseError(f"{text!r} has no room for a new tile.")
        points = int(words[16]) if words[16:] else 0
        return cls(board=board, points=points, player=CHANCE if waiting or not board else 0)

    def format_ending(self) -> str:
        return "No tile can move."

    sketch_board = pictures.hook("twenty_forty_eight")

    def __str__(self) -> str:
        rows = [
            f"{4 - index} " + "".join(f"{tile or '.':>6}" for tile in row)
            for index, row in enumerate(self.tiles())
        ]
        files = "  " + "".join(f"{file:>6}" for file in "abcd")
        return "\n".join([*rows, files, f"Points: {self.points}"])
