import pytest

from plywise import Game, load
from plywise.evaluators.choice import own_evaluator
from plywise.learning.network.design import design_for
from plywise.learning.network.symmetry import symmetries


def found(start):
    return symmetries(start, design_for(start, own_evaluator(type(start))))


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("spec", "turns", "swaps"),
    [
        ("tic-tac-toe", 8, 0),
        ("connect-four", 2, 0),
        ("mnk:m=11,n=11,k=5", 8, 0),
        ("kalah", 1, 1),
        ("checkers", 1, 1),
        ("backgammon", 1, 1),
        ("centipede", 1, 0),
    ],
)
def test_symmetries_are_found(spec, turns, swaps):
    sides = [symmetry.swaps_sides for symmetry in found(load(spec))]
    assert (sides.count(False), sides.count(True)) == (turns, swaps)


class Nested(Game):
    """Four boards of four cells. The cell that is marked names the board to play on next."""

    cells: list[int] = [0] * 16
    target: int = -1

    def moves(self):
        free = [cell for cell in range(16) if not self.cells[cell]]
        return [cell for cell in free if cell // 4 == self.target] or free

    def play(self, move):
        self.cells[move], self.target, self.player = self.player + 1, move % 4, 1 - self.player

    def outcome(self):
        if any(self.cells[at : at + 4].count(2 - self.player) == 3 for at in range(0, 16, 4)):
            return 2 * self.player - 1
        return None if 0 in self.cells else 0


def test_a_number_that_names_a_place_turns_with_a_board_of_boards():
    views = found(Nested())
    assert len(views) == 8
    assert len({view.images[-9:] for view in views}) == 8


def test_a_board_that_only_looks_symmetrical_is_not_turned():
    class Lopsided(Nested):
        def outcome(self):
            return None if 0 in self.cells else sum(i * (c - 1) for i, c in enumerate(self.cells))

    assert len(found(Lopsided())) == 1


def test_moves_turn_with_the_board():
    views = found(load("mnk:m=7,n=7,k=4"))
    assert {view.moves[0] for view in views} == {0, 6, 42, 48}
    assert {view.moves[24] for view in views} == {24}
