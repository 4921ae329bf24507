import pytest

from plywise import Engine, Game, learn, load, match
from plywise.evaluators.choice import own_evaluator
from plywise.learning.network.design import design_for
from plywise.learning.network.selfplay import Deepening, Descent, Gumbel, Turns, method_for
from plywise.runtime.profile import profile_of


class Harvest(Game):
    """Wide and long. Only every seventh plot is worth taking."""

    taken: list[bool] = [False] * 140
    lead: int = 0

    def moves(self):
        return [plot for plot in range(140) if not self.taken[plot]]

    def play(self, move):
        self.taken[move] = True
        self.lead += (move % 7 == 0) * (1 - 2 * self.player)
        self.player = 1 - self.player

    def outcome(self):
        return self.lead if all(self.taken) else None


@pytest.mark.parametrize(
    ("game", "method"),
    [("kalah", Descent), ("pig", Turns), ("checkers", Deepening), (Harvest, Gumbel)],
)
def test_each_kind_of_game_gets_its_method(game, method):
    start = load(game) if isinstance(game, str) else game()
    design = design_for(start, own_evaluator(type(start)))
    assert method_for(profile_of(type(start)), design) is method


def test_gumbel_self_play_teaches_the_priors():
    network = learn(Harvest, games=600, workers=1).network
    by_priors = Engine(network=network, algorithm="mcts", nodes=1)
    assert match(Harvest(), by_priors, "random", games=10, workers=1).lead > 16


def test_self_play_by_pvs_keeps_the_strength_of_the_games_estimate():
    player = Engine(network=learn("checkers", games=40, workers=1).network, depth=2)
    assert match("checkers", player, "random", games=10, workers=1).score > 0.9
