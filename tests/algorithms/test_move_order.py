"""Equal positions may list their moves in different orders, when the moves come from a dict."""

from collections import OrderedDict
from functools import reduce
from itertools import permutations

import pytest

from plywise import Engine, Game, check


class Pots(Game):
    """One player opens three pots, in any order, and then takes one. Each pays its number."""

    players = 1

    pots: dict[int, int] = {}
    taken: int = -1

    def moves(self):
        if len(self.pots) < 3:
            return [pot for pot in range(3) if pot not in self.pots]
        return list(self.pots)

    def play(self, move):
        if move in self.pots:
            self.taken = move
        self.pots[move] = move

    def outcome(self):
        return None if self.taken < 0 else self.taken


class Queue(Pots):
    def moves(self):
        return super().moves()[: 1 if len(self.pots) == 3 else 3]


class OrderedQueue(Queue):
    pots: OrderedDict[int, int] = OrderedDict()


def opened(game, order):
    return reduce(Game.after, order, game())


@pytest.mark.sampled
@pytest.mark.parametrize("compiled", [False, True])
def test_a_solved_position_keeps_its_best_move_in_any_order(compiled):
    engine = Engine(algorithm="expectimax", compiled=compiled, memory=1)
    for order in permutations(range(3)):
        result = engine.solve(opened(Pots, order))
        assert (result.move, result.value, result.compiled) == (2, 2, compiled)


def test_a_tree_that_is_used_again_bars_the_right_moves():
    for order in permutations(range(3)):
        engine = Engine(algorithm="mcts", nodes=50, compiled=False, memory=1)
        engine.search(opened(Pots, range(3)))
        assert engine.search(opened(Pots, order), among=[0]).move == 0


def test_rules_may_go_by_the_order_of_a_plain_dict():
    assert check(Queue, games=20, compiled=False).ok
    assert Engine(compiled=False).solve(Queue()).value == 2


def test_the_order_of_an_ordered_dict_is_part_of_the_position():
    assert opened(OrderedQueue, (0, 1)) != opened(OrderedQueue, (1, 0))
    assert Engine(compiled=False).solve(OrderedQueue()).value == 2
