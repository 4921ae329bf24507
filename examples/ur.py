"""The Royal Game of Ur: a race with dice, and an estimate on the scale of its utility.

    plywise play examples/ur.py
    plywise tune examples/ur.py --out ur.json

Each side brings seven pieces along a track of 14 squares, of which 5 to 12 are shared. Four
two-sided dice give a step of 0 to 4. Landing on an opposing piece sends it back to the start.
A rosette is safe, and gives another throw. A piece leaves by an exact throw. The first side to
bring all seven home wins.
"""

import math

from plywise import CHANCE, Game

START, HOME = 0, 15
SHARED = range(5, 13)
ROSETTES = {4, 8, 14}
ARROWS = {(-1, 0): "←", (1, 0): "→", (0, -1): "↑", (0, 1): "↓"}


class Ur(Game):
    pieces = 7
    player_names = "White", "Black"
    weights = {"steps": 0.05, "to_throw": 0, "squares": [0] * (HOME + 1)}

    tracks: list[list[int]]  # for each side, how many pieces are on each square
    side: int = 0
    throw: int = 0
    player: int = CHANCE

    @classmethod
    def prepare(cls):
        cls.tracks = [[cls.pieces] + [0] * HOME] * 2

    def chances(self):
        for throw in range(5):
            yield throw, math.comb(4, throw) / 16

    def moves(self):
        """The square that a piece leaves."""
        return [square for square in range(HOME) if self.can_move(square)] or ["pass"]

    def can_move(self, square):
        own, theirs = self.tracks[self.side], self.tracks[1 - self.side]
        target = square + self.throw
        if not own[square] or target > HOME:
            return False
        is_held = target in ROSETTES and target in SHARED and theirs[target]
        return target == HOME or not (own[target] or is_held)

    def play(self, move):
        if self.player == CHANCE:
            self.throw, self.player = move, self.side
            return
        if move == "pass" or self.advance(move) not in ROSETTES:
            self.side = 1 - self.side
        self.throw, self.player = 0, CHANCE

    def advance(self, square):
        own, theirs = self.tracks[self.side], self.tracks[1 - self.side]
        target = square + self.throw
        own[square] -= 1
        own[target] += 1
        if target in SHARED and theirs[target]:
            theirs[target] = 0
            theirs[START] += 1
        return target

    def outcome(self):
        for track, utility in zip(self.tracks, (1, -1)):
            if track[HOME] == self.pieces:
                return utility

    def features(self):
        """White's lead in steps taken, having the dice, and pieces on each square."""
        leads = [(square, w - b) for square, (w, b) in enumerate(zip(*self.tracks))]
        return sum(square * lead for square, lead in leads), 1 - 2 * self.side, leads

    def expected_utility(self, estimate):
        """Dice average the estimates, so each must lie between a loss and a win."""
        return math.tanh(estimate)

    def sketch_board(self, sketch):
        for side, colour in enumerate(("white", "black")):
            for square, count in enumerate(self.tracks[side]):
                x, y = place(side, square)
                if START < square < HOME and (side == 0 or square not in SHARED):
                    fill = "gold" if square in ROSETTES else "wheat"
                    sketch.rect(x - 0.5, y - 0.5, 1, 1, fill=fill, stroke="black")
                    sketch.text(square, x - 0.36, y - 0.36, size=0.2)
                    ahead = place(side, square + 1)
                    is_fork = square + 1 not in SHARED and square in SHARED
                    arrow = "↕" if is_fork else ARROWS[ahead[0] - x, ahead[1] - y]
                    sketch.text(arrow, x, y, size=0.5, fill="gray")
                elif square in (START, HOME):
                    sketch.text("home" if square else "start", x, y + 0.6 * y, size=0.22)
                if count:
                    sketch.piece(colour, x, y, size=0.8)
                if count > 1:
                    sketch.text(count, x, y, fill=("black", "white")[side])
                if side == self.side:
                    sketch.spot(square, x, y)
        sketch.text(f"Throw: {self.throw}", 3.5, 2.2)


def place(side, square):
    """A track runs left along its own row, right along the middle, and back into its own row."""
    if square in SHARED:
        return square - 5, 0
    return 4 - square if square < 5 else 20 - square, 1 - 2 * side
