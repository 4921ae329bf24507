import pytest

from plywise import PlywiseError, RulesError, load
from plywise.engine.engine import search, solve
from plywise.games.connect_four import ConnectFour
from tests.algorithms.toys import Maze, Pile, Ring, minimax, tree

BOTH = ["minimax", "alphabeta"]


@pytest.mark.parametrize(("algorithm", "nodes"), [("minimax", 549_946), ("alphabeta", 18_297)])
def test_tic_tac_toe_takes_the_published_number_of_nodes(algorithm, nodes):
    result = search(load("tic-tac-toe"), algorithm=algorithm, depth=9)
    assert (result.nodes, result.value, result.proven) == (nodes, 0, True)
    assert result.compiled


@pytest.mark.sampled
@pytest.mark.parametrize("algorithm", BOTH)
def test_value_and_move_are_those_of_the_definition(algorithm, compiled):
    for seed in range(60):
        state, depth = Maze(seed=seed, back=seed % 3, player=seed % 2), 1 + seed % 6
        score, move = minimax(state, depth, haste=False)
        result = search(state, algorithm=algorithm, depth=depth, compiled=compiled)
        assert (result.values[0], result.move, result.compiled) == (score[1], move, compiled), seed


def test_alpha_is_carried_across_the_root():
    read = []

    def evaluate(state):
        read.append(state.leaves[state.edges[4 * state.node]])
        return read[-1]

    rows = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    state = tree([[[leaf] for leaf in row] for row in rows])
    result = search(state, algorithm="alphabeta", depth=2, evaluate=evaluate, compiled=False)
    assert (result.value, result.move, read) == (3, 0, [3, 12, 8, 2, 14, 5, 2])


def test_a_cut_is_made_on_equality():
    assert search(tree([[3], [3, -100]]), algorithm="alphabeta", compiled=False).nodes == 5


@pytest.mark.parametrize("algorithm", BOTH)
def test_a_quick_win_is_not_preferred(algorithm):
    assert search(tree([[[1]], 1]), algorithm=algorithm, compiled=False).move == 0


def test_the_cutoff_and_the_estimate_can_be_replaced(compiled):
    result = search(
        Pile(stones=50),
        cutoff=lambda state, ply: ply == 2,
        evaluate=lambda state: state.stones,
        compiled=compiled,
    )
    assert (result.algorithm, result.compiled) == ("alphabeta", compiled)
    assert (result.value, result.line, result.depth, result.proven) == (46, [1, 3], 2, False)


def test_a_cutoff_that_never_comes_is_reported():
    with pytest.raises(RulesError, match="still going after 1,000 plies"):
        search(Ring(), cutoff=lambda state, ply: False, compiled=False)


@pytest.mark.parametrize("algorithm", BOTH)
def test_a_game_too_large_to_finish_is_deepened_instead(algorithm):
    state = ConnectFour.parse_position("44")
    result = search(state, algorithm=algorithm, nodes=1500, compiled=False)
    assert result.nodes == 1500
    assert (
        result.line == search(state, algorithm=algorithm, depth=result.depth, compiled=False).line
    )


def test_solve_takes_a_textbook_algorithm_but_not_for_the_fastest_win():
    result = solve(Pile(stones=6), algorithm="minimax", compiled=False)
    assert (result.value, result.move, result.proven) == (1, 2, True)
    with pytest.raises(PlywiseError, match="Use pvs"):
        solve(Pile(stones=6), algorithm="minimax", fastest=True)
