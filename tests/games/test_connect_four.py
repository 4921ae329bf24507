import csv
import random
from functools import cache

import pytest

from plywise import PlywiseError
from plywise.algorithms.perft import perft
from plywise.engine.engine import Engine, solve
from plywise.games.connect_four import ConnectFour

SIZES = [(7, 6), (4, 4), (5, 5), (8, 7), (9, 6), (12, 4), (4, 15), (1, 63), (32, 1)]


def random_game(game, seed):
    chooser, state = random.Random(seed), game()
    while state.outcome() is None:
        move = chooser.choice(list(state.moves()))
        yield state, move
        state = state.after(move)


def pons_score(state, result):
    """22 less the winner's discs, signed."""
    discs = (state.mine | state.theirs).bit_count()
    return result.value and result.value * (22 - (discs + result.plies + 1) // 2)


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_the_rules_match_a_plain_grid(width, height):
    for seed in range(15):
        grid = {}
        for state, move in random_game(ConnectFour.variant(width=width, height=height), seed):
            open_columns = [x for x in range(1, width + 1) if (x, height - 1) not in grid]
            assert list(state.moves()) == open_columns
            grid[move, sum(x == move for x, _ in grid)] = state.player
            won = any(
                all(grid.get((x + n * dx, y + n * dy)) == state.player for n in range(4))
                for x, y in grid
                for dx, dy in ((0, 1), (1, 0), (1, 1), (1, -1))
            )
            full = len(grid) == width * height
            expected = 1 - 2 * state.player if won else 0 if full else None
            assert state.after(move).outcome() == expected


def test_a_full_column_first_shows_at_depth_seven():
    assert [perft(ConnectFour(), depth) for depth in (6, 7)] == [7**6, 7**7 - 7]


@pytest.mark.parametrize(("width", "height"), [(7, 6), (6, 5), (5, 4), (4, 7)])
def test_the_hints_keep_their_promises(width, height):
    @cache
    def perfect(state):
        """Player 0's utility, and the plies signed so that higher is better."""
        if (outcome := state.outcome()) is not None:
            return outcome, 0
        choose = max if state.player == 0 else min
        best = choose(after(state, move) for move in state.moves())
        assert choose(after(state, move) for move in state.proof_moves()) == best
        least, most = state.value_bounds()
        assert least <= best[0] <= most
        if best[0]:
            fewest, latest = state.plies_to_win(0 if best[0] > 0 else 1)
            assert fewest <= abs(best[1]) <= latest
        assert keys.setdefault(state.table_key(), state) == state
        return best

    def after(state, move):
        utility, haste = perfect(state.after(move))
        return utility, haste - utility

    keys, chooser = {}, random.Random(0)
    while len(keys) < 1000:
        state = ConnectFour.variant(width=width, height=height)()
        while state.outcome() is None and state.empty().bit_count() > 9:
            state = state.after(chooser.choice(list(state.proof_moves())))
        perfect(state)


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 300), ("L2_R1", 300), ("L1_R1", 300), ("L2_R2", 99), ("L1_R2", 9)]
)
def test_scores_match_pascal_pons(name, count, shared):
    engine = Engine()
    for line in (shared / "data/connect-four" / f"Test_{name}").read_text().splitlines()[:count]:
        columns, score = line.split()
        state = ConnectFour.parse_position(columns)
        assert pons_score(state, engine.solve(state, fastest=True)) == int(score), line


@pytest.mark.parametrize("size", [(6, 4), (5, 5)])
def test_small_boards_match_john_tromp(size, shared):
    with open(shared / "data/connect-four/tromp_results.csv") as file:
        values = {(int(w), int(h)): int(value) for w, h, value in list(csv.reader(file))[1:]}
    assert solve(ConnectFour.variant(width=size[0], height=size[1])()).value == values[size]


def test_the_estimate_takes_player_zeros_side_and_ignores_mirroring():
    def estimate(columns):
        return Engine().estimate(ConnectFour.parse_position(columns))

    assert estimate("41") > estimate("14")
    assert estimate("4") > estimate("1")
    assert estimate("112233") == estimate("776655")


@pytest.mark.parametrize(("width", "height"), [(7, 6), (12, 4)])
def test_every_position_reads_back_from_its_text(width, height):
    game = ConnectFour.variant(width=width, height=height)
    for seed in range(8):
        for state, move in random_game(game, seed):
            assert game.parse_position(state.after(move).format_position()) == state.after(move)


def test_a_position_prints_as_a_board():
    rows = str(ConnectFour.parse_position("4453")).splitlines()
    assert rows[-3:] == [". . . O . . .", ". . O X X . .", "1 2 3 4 5 6 7"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("448", "Move 3 of '448' is '8', not a column from 1 to 7"),
        ("40", "Move 2 .* not a column"),
        ("4x", "Move 2 .* not a column"),
        ("4444444", "Move 7 .* column 4, which is full"),
        ("12121212", "Move 8 .* after the end of the game"),
    ],
)
def test_an_impossible_position_names_the_move(text, message):
    with pytest.raises(PlywiseError, match=message):
        ConnectFour.parse_position(text)


@pytest.mark.parametrize("size", [{"width": 8, "height": 8}, {"width": 0}, {"height": 2.5}])
def test_an_unusable_size_is_refused(size):
    with pytest.raises(PlywiseError, match="width"):
        ConnectFour.variant(**size)


def test_solve_does_without_the_network_whatever_its_limits():
    engine = Engine(compiled=False)
    state = ConnectFour.parse_position("2252576253462244111563365343671351441")
    engine.solve(state, nodes=1)
    equipment = engine._equipment
    assert engine.solve(state).proven and engine._equipment is equipment
