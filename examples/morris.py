"""Nine Men's Morris: three phases, and an extra turn for a mill.

    plywise serve examples/morris.py
    plywise tune examples/morris.py --out morris.json
    plywise endgames examples/morris.py --pieces 6 --out morris.endgames

Each side places nine men, and then slides them along the lines. A side with only three may fly to
any point. Three in a line are a mill, which takes an opposing man, from a mill only if there is no
other. A side loses with two men or no move. Fifty moves without a mill are a draw.
"""

from enum import Enum
from typing import NamedTuple

from plywise import Game, placement, placement_index, placements


class Cell(Enum):
    OFF = " "
    EMPTY = "."
    WHITE = "W"
    BLACK = "B"


class Point(NamedTuple):
    row: int
    column: int


class Move(NamedTuple):
    """Placing a man has no origin, and taking one has no target."""

    origin: Point | None
    target: Point | None


MEN = Cell.WHITE, Cell.BLACK
ACROSS = [
    [Point(row, 3 + step * abs(row - 3)) for step in (-1, 0, 1)] for row in (0, 1, 2, 4, 5, 6)
]
ACROSS += [[Point(3, first + step) for step in range(3)] for first in (0, 4)]
LINES = ACROSS + [[Point(column, row) for row, column in line] for line in ACROSS]
POINTS = sorted(point for line in ACROSS for point in line)
LINES_AT = {point: [line for line in LINES if point in line] for point in POINTS}
NEIGHBOURS = {
    point: [p for line in lines for p in line if abs(line.index(p) - line.index(point)) == 1]
    for point, lines in LINES_AT.items()
}


class Morris(Game):
    player_names = "White", "Black"
    weights = {"men": 1, "free_steps": 0, "mills": 0, "pairs": 0}
    history_fields = ("quiet_moves",)

    board: list[list[Cell]] = [
        [Cell.EMPTY if (row, column) in POINTS else Cell.OFF for column in range(7)]
        for row in range(7)
    ]
    in_hand: list[int] = [9, 9]
    taking: bool = False
    quiet_moves: int = 0

    def at(self, point):
        return self.board[point.row][point.column]

    def holding(self, cell):
        return [point for point in POINTS if self.at(point) is cell]

    def men(self, player):
        return self.in_hand[player] + sum(row.count(MEN[player]) for row in self.board)

    def in_mill(self, point):
        return any(all(self.at(p) is self.at(point) for p in line) for line in LINES_AT[point])

    def moves(self):
        if self.taking:
            theirs = self.holding(MEN[1 - self.player])
            loose = [point for point in theirs if not self.in_mill(point)]
            return [Move(point, None) for point in loose or theirs]
        if self.in_hand[self.player]:
            return [Move(None, point) for point in self.holding(Cell.EMPTY)]
        own = self.holding(MEN[self.player])
        return [
            Move(origin, target)
            for origin in own
            for target in (POINTS if len(own) == 3 else NEIGHBOURS[origin])
            if self.at(target) is Cell.EMPTY
        ]

    def play(self, move):
        origin, target = move
        if origin is None:
            self.in_hand[self.player] -= 1
        else:
            self.board[origin.row][origin.column] = Cell.EMPTY
        if target is not None:
            self.board[target.row][target.column] = MEN[self.player]
        self.quiet_moves = self.quiet_moves + 1 if origin and target else 0
        self.taking = target is not None and self.in_mill(target)
        if not self.taking:
            self.player = 1 - self.player

    def outcome(self):
        if self.men(self.player) < 3:
            return self.stuck()
        if self.quiet_moves >= 50:
            return 0

    def stuck(self):
        return -1 if self.player == 0 else 1

    def plies_to_draw(self):
        return 50 - self.quiet_moves

    def endgame_slice(self):
        """Once all are placed: the mover's men, the other's, and whether one is to be taken."""
        if not any(self.in_hand):
            return self.men(self.player), self.men(1 - self.player), int(self.taking)

    def endgame_index(self):
        sides = MEN[self.player], MEN[1 - self.player]
        return placement_index([self.at(point) for point in POINTS], sides)

    def set_endgame(self, slice, index):
        for point, cell in zip(POINTS, placement(index, len(POINTS), slice[:2], MEN, Cell.EMPTY)):
            self.board[point.row][point.column] = cell
        self.in_hand, self.taking = [0, 0], bool(slice[2])
        return not self.taking or self.lines_with(3, Cell.WHITE) > 0

    @classmethod
    def endgame_size(cls, slice):
        return placements(len(POINTS), slice[:2])

    @classmethod
    def endgame_slices(cls, pieces):
        return [(a, b, 0) for a in range(3, 10) for b in range(3, 10) if a + b <= pieces]

    @classmethod
    def format_slice(cls, slice):
        return f"{slice[0]} v {slice[1]}" + ", taking" * slice[2]

    def features(self):
        """White's lead in each. A man that is about to be taken counts as gone."""
        due = self.taking * (1 if self.player == 0 else -1)
        yield self.men(0) - self.men(1) + due
        yield self.free_steps(Cell.WHITE) - self.free_steps(Cell.BLACK)
        yield self.lines_with(3, Cell.WHITE) - self.lines_with(3, Cell.BLACK)
        yield self.lines_with(2, Cell.WHITE) - self.lines_with(2, Cell.BLACK)

    def free_steps(self, man):
        return sum(self.at(p) is Cell.EMPTY for own in self.holding(man) for p in NEIGHBOURS[own])

    def lines_with(self, count, man):
        """The lines with so many of one side's men, and none of the other's."""
        contents = ([self.at(point) for point in line] for line in LINES)
        return sum(c.count(man) == count == 3 - c.count(Cell.EMPTY) for c in contents)

    def format_move(self, move):
        """`d2` places a man, `d2-d3` moves one, and `xd2` takes one."""
        ends = [f"{'abcdefg'[point.column]}{point.row + 1}" for point in move if point]
        return "x" * self.taking + "-".join(ends)

    def format_ending(self):
        if self.outcome() == 0:
            return "Fifty moves without a mill."
        cause = "is down to two men" if self.men(self.player) < 3 else "has no move"
        return f"{self.player_names[self.player]} {cause}."

    def caption(self):
        white, black = self.in_hand
        return "A mill: take a man" if self.taking else f"In hand: White {white}, Black {black}"

    def sketch_board(self, sketch):
        for line in LINES:
            sketch.line(*[(column, -row) for row, column in line])
        for point in POINTS:
            x, y = point.column, -point.row
            sketch.circle(x, y, 0.1, fill="black")
            sketch.spot(point, x, y)
            if self.at(point) in MEN:
                sketch.piece(self.at(point).name.lower(), x, y, size=0.8)
        for step in range(7):
            sketch.text("abcdefg"[step], step, 0.7, size=0.28, fill="gray")
            sketch.text(step + 1, -0.7, -step, size=0.28, fill="gray")
        sketch.text(self.caption(), 3, 1.2, size=0.3)

    def __str__(self):
        rows = [[str(number), *(c.value for c in row)] for number, row in enumerate(self.board, 1)]
        lines = [" ".join(row) for row in [*reversed(rows), " abcdefg"]]
        return "\n".join([*lines, self.caption()])
