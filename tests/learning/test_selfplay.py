import time
from functools import reduce

from plywise import CHANCE, Game, load
from plywise.learning.selfplay import longest_game, self_play

START = load("tic-tac-toe")


def play(numbers, start=START, **options):
    return list(self_play(start, numbers, **{"depth": 1, "compiled": False} | options))


def test_a_game_replays_to_its_utility_through_the_positions_searched():
    for game in play(range(10)):
        assert reduce(Game.after, game.moves, START).outcome() == game.utilities[0]
        opening = len(game.moves) - len(game.turns)
        for ply, (state, result) in enumerate(game.turns, start=opening):
            assert state == reduce(Game.after, game.moves[:ply], START)
            assert result.move == game.moves[ply]


def test_dice_are_thrown_and_every_player_gets_a_utility():
    start = load("pig:goal=12,players=3")
    for game in play(range(4), start):
        assert tuple(reduce(Game.after, game.moves, start).outcome()) == game.utilities
        assert all((result is None) == (state.player == CHANCE) for state, result in game.turns)


def test_a_game_depends_only_on_the_seed_and_its_number():
    games = [game.moves for game in play(range(8), seed=3)]
    assert [game.moves for game in play([7, 2], seed=3)] == [games[7], games[2]]
    assert [game.moves for game in play(range(8), seed=4)] != games


def test_a_game_may_stop_at_a_proof_with_the_same_utility():
    whole, short = play(range(10), depth=4), play(range(10), depth=4, until_proven=True)
    assert [game.utilities for game in short] == [game.utilities for game in whole]
    assert sum(len(game.moves) for game in short) < sum(len(game.moves) for game in whole)


def test_play_varies_with_no_estimate_and_no_opening():
    games = play(range(10), opening=0, evaluate=lambda state: 0)
    assert len({tuple(game.moves) for game in games}) == 10


def test_an_endless_game_is_a_draw():
    class Ring(Game):
        def moves(self):
            return [0, 1]

        def play(self, move):
            self.player = 1 - self.player

        def outcome(self):
            return None

    (game,) = play([0], Ring())
    assert (len(game.moves), game.utilities) == (longest_game(Ring()), (0, 0))


def test_the_deadline_ends_even_a_hopeless_search():
    assert play(range(5), load("mnk:m=9,n=9,k=5"), depth=30, deadline=time.time()) == []
