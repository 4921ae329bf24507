import math

import pytest

from plywise import Bits, Engine, Game, learn, load, match
from plywise.evaluators.choice import own_evaluator
from plywise.learning.network import _untrained
from plywise.learning.network.coach import Shift
from plywise.learning.network.design import design_for
from plywise.learning.network.rounds import Course
from plywise.learning.network.selfplay import Deepening, Descent, Gumbel, Turns, method_for
from plywise.learning.network.trial import Trial
from plywise.runtime.profile import profile_of
from tests.algorithms.hidden.toys import LiarsDice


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


@pytest.mark.slow
def test_gumbel_self_play_teaches_the_priors():
    network = learn(Harvest, games=300, workers=1).network
    by_priors = Engine(network=network, algorithm="mcts", nodes=1)
    assert match(Harvest(), by_priors, "random", games=10, workers=1).lead > 12


@pytest.mark.slow
def test_self_play_by_pvs_learns_from_quiet_positions():
    start = load("checkers")
    course = Course(start, untrained := _untrained(start, 0))
    shift = Shift(course._syllabus, untrained.weights, 1e-3, "seed", math.inf, 40)
    report = course._examiner.work(shift)
    assert report.plies / 3 < report.lessons < report.plies and 0 < report.loss < 0.1
    assert 0.3 < course._examiner.try_against(report.weights, untrained.weights) < 0.8


@pytest.mark.slow
def test_finding_deals_counts_towards_the_work_of_a_trial():
    coach = Course(start := LiarsDice(), _untrained(start, 0))._examiner

    def work_and_effort(trial):
        for seed in range(20):
            coach._runner.call(trial.play, Bits(seed), 0)
        return trial.nodes, trial.imagination.dealer.effort

    nodes, effort = coach._with(Trial, work_and_effort)
    assert nodes > effort > 0
