"""Sets and dicts on an endless board, and of whole boards."""

from collections import Counter
from dataclasses import dataclass

import pytest

from plywise import Engine, Game, check
from plywise.compiler.layout.sparse import SparseShape
from plywise.runtime.profile import profile_of

STEPS = (0, 3), (3, 0), (0, -3), (-3, 0)


@dataclass(frozen=True)
class Cell:
    row: int
    column: int


class Wander(Game):
    """A token roams, and drops or picks up the mover's stones."""

    at: tuple[int, int] = (0, 0)
    piles: dict[tuple[int, int], list[int]] = {}
    visits: Counter = Counter()
    trail: set[Cell] = set()
    plies: int = 0

    def moves(self):
        return [(self.at[0] + down, self.at[1] + across) for down, across in STEPS]

    def play(self, move):
        pile = self.piles.setdefault(self.at, [])
        if self.piles.get(move, [self.player])[-1] != self.player:
            pile += self.piles.pop(move)
        pile.append(self.player)
        self.visits[move] += 1
        self.trail ^= {Cell(*move)}
        self.at, self.player, self.plies = move, 1 - self.player, self.plies + 1

    def outcome(self):
        return self.evaluate() if self.plies == 24 else None

    def evaluate(self):
        tops = [pile[-1] for _, pile in sorted(self.piles.items())]
        oldest = next(iter(self.piles), (0, 0))
        return tops.count(0) - tops.count(1) + len(self.trail) + oldest[0] + self.visits[0, 0]


def test_only_the_keys_in_use_take_room():
    positions, _ = profile_of(Wander).layouts_for(Wander())
    assert sum(isinstance(field, SparseShape) for field in positions.fields) == 3
    far = Wander(piles={(-90, 70): [1], (5, 5): [0, 1]}, trail={Cell(-99, 2)})
    decoded = positions.decode(positions.encode(far), 0)
    assert decoded == far and list(decoded.piles) == list(far.piles)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["alphabeta", "pvs"])
def test_compiled_play_is_pythons(algorithm):
    options = {"depth": 5, "exact": True, "algorithm": algorithm}
    fast, slow = (Engine(compiled=c, **options).search(Wander()) for c in (True, False))
    assert fast.compiled and (fast.value, fast.line) == (slow.value, slow.line)


@pytest.mark.slow
def test_check_agrees():
    report = check(Wander, games=10)
    assert report.compiled and not [f for f in report.findings if f.severity == "error"]


class Shuffle(Game):
    """Slide marks along a row, never back to an earlier one."""

    row: tuple = ("x", "o", None, "x", None, "o", None, None, "x", None)
    earlier: set = set()
    texts: Counter = Counter()

    def slid(self, at):
        return (*self.row[:at], self.row[at + 1], self.row[at], *self.row[at + 2 :])

    def moves(self):
        return [at for at in range(9) if self.slid(at) not in self.earlier | {self.row}]

    def play(self, at):
        self.earlier.add(self.row)
        self.row, self.player = self.slid(at), 1 - self.player
        self.texts["".join("#" if mark else "." for mark in self.row) + "ab"[self.player] * at] += 1

    def outcome(self):
        return len(self.texts) - max(self.texts.values()) if len(self.earlier) == 12 else None

    def stuck(self):
        return 0


@pytest.mark.slow
def test_a_history_of_whole_boards_compiles():
    positions, _ = profile_of(Shuffle).layouts_for(Shuffle())
    assert sum(isinstance(field, SparseShape) for field in positions.fields) == 2
    report = check(Shuffle, games=10)
    assert report.compiled and not [f for f in report.findings if f.severity == "error"]
