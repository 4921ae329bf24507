"""Three in a row, built from an abstract base and mixins that call super()."""

from abc import ABC, abstractmethod

from plywise import Game


class GridGame(Game, ABC):
    width = height = 4

    cells: list[int] = [0] * 16
    last: tuple[int, int] = (-1, -1)

    def at(self, x, y, default=None):
        if 0 <= x < self.width and 0 <= y < self.height:
            return self.cells[y * self.width + x]
        return default

    @property
    def opponent(self):
        return 1 - self.player

    @opponent.setter
    def opponent(self, who):
        self.player = 1 - who

    @abstractmethod
    def has_won(self): ...

    def moves(self):
        for y in reversed(range(self.height)):
            for x in range(self.width):
                if self.at(x, y) == 0:
                    yield x, y

    def place(self, x, y, mark=1):
        self.cells[y * self.width + x] = mark
        self.last = x, y

    def play(self, move):
        self.place(*move, mark=self.player + 1)
        self.opponent = self.player

    def outcome(self):
        if self.has_won():
            return 1 if self.opponent == 0 else -1
        return 0 if all(self.cells) else None


class InARow:
    needed = 3

    def has_won(self):
        x, y = self.last
        mark = self.at(x, y, default=0)
        length = 0

        def walk(dx, dy):
            nonlocal length
            for step in range(1, self.needed):
                if self.at(x + dx * step, y + dy * step) != mark:
                    break
                length += 1

        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            length = 1
            walk(dx, dy)
            walk(dy=-dy, dx=-dx)
            if mark and length >= self.needed:
                break
        else:
            return False
        return True


class Gravity:
    def moves(self):
        return [(x, y) for x, y in super().moves() if self.at(x, y - 1) != 0]


class Misere:
    def outcome(self):
        result = super().outcome()
        return result and -result


class Counted:
    placed: int = 0

    def place(self, *args, **kwargs):
        super().place(*args, **kwargs)
        self.placed += 1


class MisereGravity(Misere, Gravity, Counted, InARow, GridGame):
    def evaluate(self):
        return sum(self.cells[1 :: self.width]) - self.placed % 2

    def play(self, move):
        GridGame.play(self, move)
