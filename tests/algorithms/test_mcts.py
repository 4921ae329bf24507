import math
import threading
from functools import cache

import pytest

from plywise import CHANCE, Engine, Game, IllegalMove, PlywiseError, RulesError, load, search, solve
from plywise.algorithms.mcts.simulator import Simulator
from tests.algorithms.toys import LonelyMaze, Maze, NarrowMaze, Pile, noise, play_out


class Casino(Game):
    """A random graph with chance, extra turns and a payoff for each player, all different."""

    players = 3
    seed: int = 100_000
    node: int = 0
    size: int = 12

    def moves(self):
        return range(2 + noise(self.seed, self.node, 0) % 2)

    def chances(self):
        return [(0, 0.125), (1, 0.5), (7, 0.0), (2, 0.375)]

    def play(self, move):
        self.node += 1 + noise(self.seed, self.node, 10 + move) % 5
        self.player = noise(self.seed, self.node, 1) % (self.players + 1) - 1

    def outcome(self):
        if self.node < self.size:
            return None
        return [float(noise(self.seed, self.node, 20 + p)) for p in range(self.players)]


class Market(Game):
    """Six stalls are taken in turn, and the greater total wins. Moves are of mixed types."""

    rave = True
    taken: list[int] = [0] * 24
    turns: int = 0
    lead: int = 0
    favourite: int = -1

    def moves(self):
        return [divmod(stall, 6) for stall in range(24) if not self.taken[stall]] + ["pass"]

    def play(self, move):
        if move != "pass":
            stall = 6 * move[0] + move[1]
            self.taken[stall] = 1
            self.lead += (1 - 2 * self.player) * (40 if stall == 15 else stall % 3)
        self.turns += 1
        self.player = 1 - self.player

    def outcome(self):
        return None if self.turns < 12 else (self.lead > 0) - (self.lead < 0)

    def move_prior(self, move):
        return 1000 if move == divmod(self.favourite, 6) else self.favourite >= -1

    def playout_move(self, dice):
        stall = int(dice % 24)
        return "pass" if self.taken[stall] else divmod(stall, 6)


class Ledger(Game):
    """Its list outgrows what short random games show, and on day `doom` its rules fail."""

    days: list[int] = []
    doom: int = -1

    def moves(self):
        return (0, 1)

    def play(self, move):
        self.days.append(move)
        self.player = 1 // (len(self.days) - self.doom) * 0 + 1 - self.player

    def outcome(self):
        return None if len(self.days) < 150 else 2 * self.days[0] - 1


@cache
def perfect(state):
    """Each player's utility by max-n, with chance averaged."""
    if (utility := state.outcome()) is not None:
        return tuple(utility) if isinstance(utility, list) else (utility, -utility)[: state.players]
    if state.player == CHANCE:
        shares = [[p * v for v in perfect(state.after(move))] for move, p in state.chances()]
        return tuple(map(sum, zip(*shares)))
    return max((perfect(state.after(m)) for m in state.moves()), key=lambda v: v[state.player])


def mcts(state, **options):
    return search(state, algorithm="mcts", **options)


def tree_of(engine):
    return engine._equipment.runner._workers[Simulator][0].tree


def assert_perfect(state, result):
    assert result.proven
    assert result.values == pytest.approx(perfect(state))
    if state.player != CHANCE:
        assert perfect(state.after(result.move)) == pytest.approx(perfect(state))


@pytest.mark.parametrize(
    ("game", "compiled"),
    [
        (NarrowMaze, True),
        (Casino, True),
        *((game, False) for game in (NarrowMaze, Maze, LonelyMaze, Casino)),
        *((Casino.variant(players=players), False) for players in (1, 2)),
    ],
)
def test_proofs_agree_with_brute_force(game, compiled):
    engine = Engine(algorithm="mcts", compiled=compiled, nodes=10**6)
    for seed in range(150 if compiled else 15):
        state = game(seed=seed, size=20 if compiled else 9)
        engine.clear()
        assert_perfect(state, engine.solve(state))


@pytest.mark.sampled
@pytest.mark.parametrize("game", [NarrowMaze, Casino])
@pytest.mark.parametrize("options", [{}, {"memory": 0.004}, {"threads": 2}, {"lines": 3}])
def test_proofs_stay_true_through_a_game_on_one_engine(game, options):
    proofs = 0
    for seed in range(25):
        state, engine = game(seed=seed, size=30), Engine(algorithm="mcts", nodes=400, **options)
        while state.outcome() is None:
            result = engine.search(state)
            play_out(state, result.line)
            if result.proven:
                assert_perfect(state, result)
                proofs += 1
            for other in result.alternatives:
                truth = perfect(state.after(other.move))
                assert not other.proven or other.values == pytest.approx(truth)
            state = state.after(seed % 3 if state.player == CHANCE else result.move)
    assert proofs > 25


def test_means_approach_the_value_in_games_too_large_to_prove():
    regrets = []
    for seed in range(20):
        state = Casino(seed=seed, size=36)
        result = mcts(state, nodes=5000)
        regrets.append(1 - perfect(state.after(result.move))[0] / perfect(state)[0])
    assert sum(regrets) / len(regrets) < 0.01


@pytest.mark.parametrize("state", [NarrowMaze(seed=5, size=90), Casino(seed=3, size=60), Market()])
def test_compiled_and_interpreted_searches_are_the_same(state):
    fast, slow = (mcts(state, nodes=200, seed=4, compiled=way) for way in (True, False))
    assert fast.compiled
    assert (fast.line, fast.values, fast.nodes) == (slow.line, slow.values, slow.nodes)


def test_the_scale_of_utilities_does_not_matter():
    small, large = (
        mcts(Maze(seed=5, size=90, unit=unit), nodes=200, compiled=False) for unit in (1.0, 4096.0)
    )
    assert (large.line, large.value) == (small.line, 4096 * small.value)


def test_a_win_in_one_is_taken_at_once_and_wins_are_not_put_off():
    result = mcts(load("connect-four", "717171"), time=0)
    assert (result.move, result.proven, result.plies, result.nodes) == (7, True, 1, 0)
    result = mcts(load("connect-four", "4455"), nodes=100_000)
    assert (result.proven, result.value, len(result.line)) == (True, 1, 3)


@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 1}, {"depth": 1}, {"clock": 0}])
def test_the_least_search_gives_a_legal_move(limit, compiled):
    assert mcts(Market(), compiled=compiled, **limit).move in Market().moves()


def test_a_finished_game_and_a_throw_of_the_dice_have_no_move():
    assert mcts(Pile(stones=0), compiled=False).value == -1
    assert mcts(Casino(player=CHANCE, size=60), nodes=50).move is None


@pytest.mark.parametrize("threads", [1, 3])
def test_nodes_counts_simulations(threads):
    assert mcts(Market(), nodes=1001, threads=threads).nodes == 1001


def test_depth_bounds_the_tree():
    assert mcts(load("connect-four"), depth=3).depth == 3


def test_a_seed_repeats_and_clear_forgets():
    engine, state = (
        Engine(algorithm="mcts", nodes=500, seed=1, playout=math.inf),
        load("connect-four"),
    )
    first, second = engine.search(state), engine.search(state)
    engine.clear()
    assert engine.search(state).value == first.value != second.value
    assert Engine(algorithm="mcts", nodes=500, seed=2, playout=math.inf).search(state) != first


def test_the_tree_is_kept_from_move_to_move():
    engine, state = Engine(algorithm="mcts"), load("connect-four")
    line = engine.search(state, nodes=20_000).line
    result = engine.search(play_out(state, line[:2]), nodes=1)
    assert result.line[:3] == line[2:5]
    assert len(engine.search(load("connect-four", "1177116"), nodes=1).line) == 1


def test_a_full_tree_is_pruned_and_the_search_goes_on():
    engine = Engine(algorithm="mcts", memory=0.02, nodes=50_000, playout=math.inf)
    result, tree = engine.search(load("connect-four")), tree_of(engine)
    assert (result.move, result.nodes, tree.visits[tree.root]) == (4, 50_000, 50_000)
    assert not any(tree.doubt.items[tree.room + 7 : tree.room + 1000])
    assert mcts(Market(), memory=1e-9, nodes=3000).move == (2, 3)


def test_rave_finds_a_good_move_before_each_has_been_tried_twice():
    found = [mcts(Market(), nodes=40, seed=seed).move for seed in range(20)]
    assert found.count((2, 3)) >= 15


def test_priors_are_tried_first_and_then_outweighed():
    assert mcts(Market(favourite=6), nodes=3).move == (1, 0)
    assert mcts(Market(favourite=6), nodes=5000).move == (2, 3)
    assert mcts(Market(favourite=-2), nodes=500).move == (2, 3)  # No move has any weight.


def test_a_negative_prior_is_a_mistake():
    class Gloomy(Market):
        def move_prior(self, move):
            return -1

    with pytest.raises(RulesError, match="negative weight"):
        mcts(Gloomy(), nodes=5, compiled=False)


def test_playouts_follow_the_games_policy():
    class Idle(Market):
        def playout_move(self, dice):
            return "pass"

    assert mcts(Idle(), among=["pass"], nodes=1, compiled=False).value == 0
    assert mcts(Idle(), among=[(0, 1)], nodes=1, compiled=False).value == 1


def test_an_estimate_stands_in_for_playouts_as_an_expected_utility():
    state = load("connect-four")
    expected = math.tanh(Engine().estimate(state.after(2)) / 2)
    assert mcts(state, among=[2], nodes=1).value == pytest.approx(expected)
    assert mcts(state, among=[2], nodes=1, playout=math.inf).value in (-1, 0, 1)
    assert abs(mcts(NarrowMaze(seed=5, size=90, scale=1e6), nodes=50, playout=0).value) <= 1


def test_endless_playouts_are_cut_off():
    result = mcts(Pile(stones=-1), nodes=20)
    assert (result.value, result.proven, result.nodes) == (0, False, 20)


def test_a_position_may_outgrow_its_layout_in_a_playout():
    result = mcts(Ledger(), nodes=30)
    assert (result.move, result.compiled) == (1, True)


def test_a_mistake_in_a_playout_names_the_position_before_the_move(compiled):
    with pytest.raises(RulesError, match=r"(?s)ZeroDivisionError.*days=\[(., ){38}.\]"):
        mcts(Ledger(doom=40), nodes=5, compiled=compiled)


def test_lines_and_among_give_candidates():
    engine = Engine(nodes=2000)
    result = engine.search(Market(), lines=3)
    assert len({result.move, *(other.move for other in result.alternatives)}) == 3
    assert engine.search(Market(), among=["pass", (0, 0)]).move in ("pass", (0, 0))
    assert engine.search(Market()).move == (2, 3)
    with pytest.raises(IllegalMove):
        engine.search(Market(), among=[(9, 9)])


def test_progress_can_stop_a_ponder():
    reports = []
    engine = Engine(algorithm="mcts", time=0.01, ponder=True)
    result = engine.search(
        load("connect-four"), progress=lambda r: (reports.append(r), engine.stop())
    )
    assert reports[0].seconds > 0.01
    assert reports[-1] == result


def test_stop_ends_a_search_with_no_limit():
    engine, begun = Engine(algorithm="mcts", threads=2), threading.Event()
    stopper = threading.Thread(target=lambda: (begun.wait(), engine.stop()))
    stopper.start()
    assert not engine.solve(load("connect-four"), progress=lambda _: begun.set()).proven
    stopper.join()


def test_on_a_clock_a_forced_move_is_played_at_once():
    assert mcts(Market(), among=["pass"], clock=1000).nodes <= 16


@pytest.mark.parametrize(
    "options",
    [
        {"exploration": -1},
        {"exploration": math.inf},
        {"playout": 1.5},
        {"playout": "all"},
        {"playout": 3, "algorithm": "pvs"},
        {"exact": True, "algorithm": "mcts"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(PlywiseError):
        search(Pile(), compiled=False, **options)


# With no estimate, `auto` searches exactly before it samples.


class Cliff(Game):
    """A gamble wins unless the opponent finds six moves in a row. Otherwise play goes on and on."""

    gambled: bool = False
    slipped: bool = False
    plies: int = 0

    def moves(self):
        return range(2 if self.plies == 0 else 6 if self.plies % 2 else 1)

    def play(self, move):
        self.gambled |= self.plies == 0 and move == 0
        self.slipped |= self.plies % 2 == 1 and move != 5
        self.plies += 1
        self.player = 1 - self.player

    def outcome(self):
        if self.gambled and self.plies == 12:
            return 1 if self.slipped else -1
        return 0 if self.plies == 40 else None


def test_the_least_loss_is_not_proven_best_where_play_can_go_on_for_ever():
    class Toll(Game):
        players = 1
        cell: int = 0

        def moves(self):
            return ["leave", "go round"]

        def play(self, move):
            self.cell = -1 if move == "leave" else 1 - self.cell

        def outcome(self):
            return -1 if self.cell < 0 else None

    assert solve(Toll(), compiled=False).value == 0
    assert not mcts(Toll(), nodes=50, compiled=False).proven


def test_auto_proves_small_games(compiled):
    result = search(Pile(stones=21), compiled=compiled, nodes=10_000)
    assert (result.move, result.proven, result.plies) == (1, True, 11)


def test_auto_proves_small_games_of_chance():
    for seed in range(5):
        assert_perfect(Casino(seed=seed), search(Casino(seed=seed), compiled=False, nodes=10_000))


def test_auto_proves_a_small_game_for_three_that_has_too_many_lines_to_follow():
    class Heaps(Game):
        players = 3
        heaps: list[int] = [4, 4]

        def moves(self):
            return [(heap, take) for heap in (0, 1) for take in (1, 2) if take <= self.heaps[heap]]

        def play(self, move):
            self.heaps[move[0]] -= move[1]
            self.player = (self.player + 1) % 3

        def outcome(self):
            return None if any(self.heaps) else [int(p == self.player) for p in range(3)]

    exact = search(Heaps(), depth=8, compiled=False)
    result = search(Heaps(), nodes=1500, compiled=False)
    assert exact.nodes > 1500
    assert (result.proven, result.values, result.move) == (True, exact.values, exact.move)


def test_auto_samples_large_games():
    result = search(Pile(), nodes=500)
    assert (result.algorithm, result.nodes) == ("mcts", 500)
    assert search(Market(), nodes=500).move == (2, 3)


@pytest.mark.slow
def test_auto_avoids_a_loss_that_sampling_misses():
    assert mcts(Cliff(), nodes=3000, compiled=False).move == 0
    result = search(Cliff(), nodes=3000, compiled=False)
    assert (result.move, result.algorithm) == (1, "mcts")
