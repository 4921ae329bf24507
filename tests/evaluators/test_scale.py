import pytest

from plywise import CHANCE, Engine, Game, match, search
from plywise.evaluators.scale import Scale, expected


class Pig(Game):
    """Its estimate is the lead in points, times `unit`, plus `offset`."""

    goal, unit, offset = 50, 1, 0
    scores: list[int] = [0, 0]
    total: int = 0
    turn: int = 0

    def moves(self):
        return ("roll", "hold") if self.total else ("roll",)

    def chances(self):
        return [(face, 1 / 6) for face in range(1, 7)]

    def play(self, move):
        if move == "roll":
            self.player = CHANCE
            return
        if move == "hold":
            self.scores[self.turn] += self.total
        if move in ("hold", 1):
            self.total, self.turn = 0, 1 - self.turn
        else:
            self.total += move
        self.player = self.turn

    def outcome(self):
        if max(self.scores) >= self.goal:
            return 1 if self.scores[0] >= self.goal else -1

    def evaluate(self):
        return self.unit * (self.scores[0] - self.scores[1]) + self.offset


class Tuples(Pig):
    def outcome(self):
        if max(self.scores) >= self.goal:
            return [int(score >= self.goal) for score in self.scores]

    def evaluate(self):
        return [self.unit * score + self.offset for score in self.scores]


SEARCHES = [{"depth": 4}, {"depth": 3, "algorithm": "paranoid"}, {"depth": 3, "opponent": 0.5}]
SEARCHES += [{"nodes": 300, "algorithm": "mcts"}]


@pytest.mark.parametrize("options", SEARCHES)
@pytest.mark.parametrize("game", [Pig, Tuples])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e9, 0), (0.03, 0), (1, 1000)])
def test_a_sure_win_is_taken_whatever_the_scale(game, unit, offset, options):
    state = game.variant(unit=unit, offset=offset)(scores=[45, 5], total=6)
    result = search(state, compiled=False, **options)
    assert (result.move, result.value) == ("hold", 1)


def test_the_unit_of_an_estimate_does_not_change_its_meaning():
    small, large = (Pig.variant(unit=unit)(scores=[20, 5], total=9) for unit in (1, 1000))
    values = [search(state, depth=3, compiled=False).value for state in (small, large)]
    assert 0 < values[0] == pytest.approx(values[1])


def test_an_estimate_on_the_scale_of_the_utilities_is_left_as_it_is():
    state = Pig.variant(unit=0.01)(scores=[20, 5], total=9)
    assert Engine(depth=1, compiled=False).search(state).value == 0.24


@pytest.mark.slow
def test_the_lead_in_points_beats_no_estimate():
    game = Pig.variant(goal=100)
    result = match(game, "auto:depth=4", "auto:depth=4,evaluate=none", games=60, workers=1)
    assert result.wins > 2 * result.losses


@pytest.mark.parametrize("scale", [Scale(-1, 1), Scale(0, 5), Scale(-1, 1, 50, 20)])
def test_estimates_keep_their_order_inside_the_range(scale):
    values = [expected(estimate, *scale) for estimate in (-50, -2, -1, 0.5, 1, 5, 6, 50)]
    assert values == sorted(set(values))
    assert scale.low < values[0] and values[-1] < scale.high
