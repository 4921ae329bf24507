"""Other libraries' games, compiled as they are."""

from typing import NamedTuple

import pytest

from plywise import Engine, solve


class State(NamedTuple):
    to_move: str
    utility: int
    board: dict
    moves: list


class Lines:
    """In the style of aima's games on a grid: two in a row win."""

    initial = State("X", 0, {}, [(x, y) for x in (1, 2) for y in (1, 2, 3)])

    def to_move(self, state):
        return state.to_move

    def actions(self, state):
        return state.moves

    def result(self, state, move):
        board, moves, (x, y) = state.board.copy(), list(state.moves), move
        board[move] = state.to_move
        moves.remove(move)
        wins = state.to_move in (board.get((x, y - 1)), board.get((x, y + 1)))
        utility = wins * (1 if state.to_move == "X" else -1)
        return State("O" if state.to_move == "X" else "X", utility, board, moves)

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility

    def terminal_test(self, state):
        return state.utility != 0 or not state.moves


@pytest.mark.slow
def test_an_aima_game_compiles_unless_it_is_told_not_to():
    fast, slow = solve(Lines()), solve(Lines(), compiled=False)
    assert fast.compiled and not slow.compiled
    assert (
        (fast.value, fast.move, fast.proven) == (slow.value, slow.move, True) == (1, (1, 2), True)
    )


def test_one_engine_goes_back_and_forth():
    engine = Engine(depth=3)
    options = {}, {"evaluate": lambda state: 0}, {"among": [(2, 2)]}
    assert engine.search(Lines(), **options[0]).compiled
    assert not engine.search(Lines(), **options[1]).compiled
    assert engine.search(Lines(), **options[2]).move == (2, 2)
