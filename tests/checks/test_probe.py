import random

import pytest

from plywise import CHANCE
from plywise.checks.contract import listed_features
from plywise.checks.probe import CompiledRules
from plywise.compiler import Fault
from plywise.core.playing import legal_moves
from plywise.games.connect_four import ConnectFour
from tests.algorithms.toys import Ring


def lockstep(state, rules):
    """Each live position of a random game, once its moves and outcome have been compared."""
    chooser = random.Random(1)
    while state.outcome() is None:
        assert rules.ask("outcome", state) is None
        if state.player != CHANCE:
            assert rules.ask("moves", state) == legal_moves(state)
        if hasattr(state, "features"):
            assert rules.ask("features", state) == listed_features(state.features())
        else:
            assert rules.ask("evaluate", state) == state.evaluate()
        move = chooser.choice(legal_moves(state))
        yield state, move
        assert rules.ask("play", state, move) == state.after(move)
        state = state.after(move)
    assert rules.ask("outcome", state) == state.outcome()


def test_the_hints_match_the_interpreters():
    rules = CompiledRules(ConnectFour())
    for state, move in lockstep(ConnectFour(), rules):
        assert rules.ask("proof_moves", state) == list(state.proof_moves())
        assert rules.ask("value_bounds", state) == state.value_bounds()
        assert rules.ask("plies_to_win", state, 1) == state.plies_to_win(1)
        assert rules.ask("move_priority", state, move) == state.move_priority(move)
        assert rules.ask("table_key", state) == state.table_key()


def test_chance_and_three_players_work(samples):
    race, _ = samples("three_player_race")
    rules = CompiledRules(race())
    rolling = race().after(1)
    assert rules.ask("chances", rolling) == list(rolling.chances())
    assert len(list(lockstep(rolling, rules))) > 5


def test_layouts_widen_on_demand_and_a_guard_is_a_fault():
    class Spiral(Ring):
        def play(self, move):
            self.cell = self.cell * self.prize // move

    rules = CompiledRules(Spiral())
    assert rules.ask("play", Spiral(cell=100_000, prize=100_000), 1).cell == 10**10
    with pytest.raises(Fault):
        rules.ask("play", Spiral(), 0)
