"""Loops over a set compile, unless the rules rest on their order."""

import pytest

from plywise import Engine, Game, InterpreterWarning, check, perft, search


class Draft(Game):
    left: set[str] = {"ant", "bee", "cat", "dog", "eel", "fox"}
    lead: float = 0.0

    def moves(self):
        yield from self.left

    def play(self, move):
        self.left.remove(move)
        self.lead += ord(move[0]) * (1 - 2 * self.player)
        self.player = 1 - self.player

    def outcome(self):
        return None if self.left else self.lead

    def evaluate(self):
        return self.lead + sum(1 / ord(name[1]) for name in self.left)


class Arbitrary(Draft):
    left: set[tuple[int, int]] = {(row, column) for row in range(3) for column in range(3)}

    def play(self, move):
        self.left.remove(move)
        if self.left:
            self.lead += self.left.pop()[0]
        self.player = 1 - self.player

    def evaluate(self):
        return self.lead


@pytest.mark.slow
def test_moves_may_be_listed_from_a_set():
    result = search(Draft(), depth=6)
    assert result.compiled and (result.move, result.value) == ("fox", 3)
    assert perft(Draft(), 3) == 120 and not check(Draft, games=5).findings


@pytest.mark.sampled
@pytest.mark.parametrize("algorithm", ["pvs", "mcts"])
def test_among_goes_by_the_compiled_order(algorithm):
    engine = Engine(algorithm=algorithm, nodes=200)
    assert all(engine.search(Draft(), among=[name]).move == name for name in Draft.left)


@pytest.mark.slow
def test_rules_that_rest_on_the_order_are_left_to_python():
    with pytest.warns(InterpreterWarning, match=r"order of a set"):
        assert not search(Arbitrary(), depth=2).compiled


@pytest.mark.parametrize("cells", [{0, 1, 2, 3, 4}, None])
def test_check_finds_them_though_python_has_a_steady_order(cells):
    class First(Game):
        free: set[int] = cells or set()
        total: int = 0

        def moves(self):
            return [1, 2]

        def play(self, move):
            self.total += move + next(iter(self.free or {move, 5}))
            self.player = 1 - self.player

        def outcome(self):
            return 1 if self.total > 9 else None

    assert [finding.kind for finding in check(First, games=3).findings][:1] == ["set-order"]
