"""Toads and frogs by a beginner: named squares, a flag for the turn, and a list of history."""

from plywise import Game

LETTERS = "abcdefghi"
TOAD = "T"
FROG = "F"
GAP = ""


class ToadsAndFrogs(Game):
    row: list = [TOAD, TOAD, TOAD, GAP, GAP, GAP, FROG, FROG, FROG]
    toads_turn: bool = True
    history: list = []
    winner: str | None = None

    def landing(self, i):
        if self.toads_turn == True:  # noqa: E712
            me, step = TOAD, 1
        else:
            me, step = FROG, -1
        if self.row[i] != me:
            return False
        for j in [i + step, i + 2 * step]:
            if j < 0 or j > len(self.row) - 1 or self.row[j] == me:
                return False
            elif self.row[j] == GAP:
                return j
        return False

    def moves(self):
        answer = list()  # noqa: C408
        i = 0
        while True:
            if self.landing(i) is not False:
                answer = answer + [chr(ord("a") + i)]  # noqa: RUF005
            i = i + 1
            if i == len(LETTERS):
                return answer

    def play(self, letter):
        i = LETTERS.find(letter)
        j = self.landing(i)
        temp = self.row[i]
        self.row[i] = self.row[j]
        self.row[j] = temp
        self.history.append(letter)
        self.toads_turn = not self.toads_turn
        self.player = len(self.history) % 2
        if len(self.moves()) == 0:
            self.winner = "frogs" if self.toads_turn else "toads"

    def outcome(self):
        if self.winner == "toads":
            return 1
        elif self.winner == "frogs":
            return -1

    def evaluate(self):
        total = 0
        for i in range(len(self.row) - 1, -1, -1):
            if self.row[i] == TOAD:
                total = total + (8 - i)
            if self.row[i] == FROG:
                total = total - i
        return int(total / 2)
