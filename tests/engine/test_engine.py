import copy
import math
import pickle
import signal
import threading
from dataclasses import replace

import pytest

from plywise import CHANCE, Game, PlywiseError, load
from plywise.algorithms.perft import perft
from plywise.engine.engine import Engine, search, solve
from plywise.games.connect_four import ConnectFour
from plywise.runtime import clock
from tests.algorithms.toys import Pile, tree

ALGORITHMS = ["pvs", "minimax", "alphabeta"]


class WeighedPile(Pile):
    weights = {"stones": 1.0, "even": 0.5}

    def features(self):
        return self.stones, self.stones % 2 == 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("limit", [{"time": 0}, {"nodes": 1}, {"nodes": 1, "depth": 5}])
def test_there_is_a_move_however_short_the_search(algorithm, limit, compiled):
    result = search(Pile(stones=50), algorithm=algorithm, compiled=compiled, **limit)
    assert (result.move, result.depth, result.proven) == (1, 0, False)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("find", [search, solve])
def test_a_finished_game_has_a_value_and_no_move(find, algorithm):
    for limit in ({}, {"time": 0}):
        result = find(Pile(stones=0, player=1), algorithm=algorithm, **limit)
        assert (result.move, result.line, result.plies, result.proven) == (None, [], 0, True)
        assert (result.value, result.values) == (-1, (1, -1))


@pytest.mark.parametrize("find", [search, solve])
def test_a_node_limited_search_repeats_exactly(find, compiled):
    nodes = 200_000 if compiled else 500
    first, second = (find(ConnectFour(), nodes=nodes, compiled=compiled) for _ in range(2))
    assert first.nodes == nodes
    assert replace(first, seconds=0) == replace(second, seconds=0)


def test_progress_shows_each_depth_and_an_unfinished_one_is_dropped():
    seen = []
    result = search(ConnectFour(), nodes=30_000, progress=seen.append)
    assert [step.depth for step in seen] == list(range(1, result.depth + 1))
    assert (result.line, result.value) == (seen[-1].line, seen[-1].value)
    assert result.line == search(ConnectFour(), nodes=30_000).line


def test_the_table_is_kept_until_it_is_cleared():
    engine, state = Engine(depth=10), ConnectFour()
    first = engine.search(state).nodes
    assert engine.search(state).nodes < first / 2
    engine.clear()
    assert engine.search(state).nodes == first


def test_one_engine_serves_different_games_and_options():
    engine = Engine(depth=4)
    assert engine(Pile(stones=6)) == 2
    assert engine.search(tree([[1], [2]])).value == 2
    assert engine.search(ConnectFour(), depth=2).depth == 2
    assert engine.search(ConnectFour()).depth == 4
    assert copy.deepcopy(engine).search(ConnectFour()).depth == 4


@pytest.mark.sampled
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", ["search", "solve"])
def test_another_thread_can_stop_it(method, threads):
    def stop_soon(_):
        if not timer.ident:
            timer.start()

    engine = Engine(time=math.inf, threads=threads, progress=stop_soon)
    timer = threading.Timer(0.05, engine.stop)
    result = getattr(engine, method)(ConnectFour())
    assert not result.proven
    assert engine.search(ConnectFour(), depth=3).depth == 3


def test_the_interpreter_stops_on_time_though_its_rules_starve_the_watchdog(monkeypatch):
    monkeypatch.setattr(clock._Watchdog, "_halt_overdue", lambda watchdog: 0.05)
    assert search(ConnectFour(), time=0.01, nodes=20_000, compiled=False).nodes < 20_000


def test_ctrl_c_interrupts_compiled_code():
    assert perft(ConnectFour(), 2) == 49
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            perft(ConnectFour(), 30)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert signal.set_wakeup_fd(-1) == -1


def test_an_error_in_progress_passes_through_and_the_engine_survives():
    engine = Engine(depth=3)
    with pytest.raises(ZeroDivisionError):
        engine.search(Pile(), progress=lambda _: 1 / 0)
    with pytest.raises(PlywiseError, match="already searching"):
        engine.search(Pile(), progress=lambda _: engine(Pile()))
    assert engine.search(Pile()).depth == 3


def test_weights_are_the_games_own_or_the_engines(compiled):
    state = WeighedPile(stones=51)
    assert search(state, depth=1, compiled=compiled).value == 50.5
    result = search(state, depth=1, weights={"even": -4, "stones": -1}, compiled=compiled)
    assert (result.move, result.value, result.compiled) == (2, -49, compiled)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": -1}, "time must be"),
        ({"time": math.nan}, "time must be"),
        ({"time": "1"}, "time must be"),
        ({"depth": 0}, "depth must be"),
        ({"depth": 2.5}, "depth must be"),
        ({"nodes": 0}, "nodes must be"),
        ({"threads": 0}, "threads must be"),
        ({"memory": 0}, "memory must be"),
        ({"memory": 1e15}, "no room for a table"),
        ({"seed": "x"}, "seed must be"),
        ({"progress": 3}, "progress must be a function"),
        ({"dept": 3}, "no option 'dept'"),
        ({"algorithm": "best"}, "no algorithm 'best'. Choose from"),
        ({"algorithm": "pvs", "cutoff": max}, "for minimax or alphabeta"),
        ({"algorithm": "minimax", "threads": 2}, "for pvs"),
        ({"weights": {"odd": 1}}, "no feature 'odd'"),
        ({"weights": {"stones": 1}}, "weight of 'even'"),
        ({"weights": {"stones": 1, "even": math.nan}}, "weight of 'even'"),
    ],
)
def test_a_senseless_option_is_named(options, message):
    with pytest.raises(PlywiseError, match=message):
        search(WeighedPile(), **options)


def test_what_is_not_a_position_is_refused():
    with pytest.raises(PlywiseError, match=r"not the class: Pile\(\)"):
        search(Pile)
    with pytest.raises(PlywiseError, match="Expected a position"):
        search("tic-tac-toe")


def test_pvs_refuses_other_kinds_of_game():
    class Dice(Pile):
        player = CHANCE

        def chances(self):
            yield 1, 1.0

    with pytest.raises(PlywiseError, match="Dice, which has chance"):
        search(Dice(), algorithm="pvs")
    with pytest.raises(PlywiseError, match="Pile, which has 3 players"):
        solve(Pile.variant(players=3)(), algorithm="pvs")


@pytest.mark.sampled
def test_a_pair_of_utilities_that_does_not_cancel_changes_the_algorithm(compiled):
    class Split(Game):
        taken: int = 0
        total: int = 0

        def moves(self):
            return 1, 2

        def play(self, move):
            self.taken, self.player = move, 1

        def outcome(self):
            return (self.taken, self.total - self.taken) if self.taken else None

    assert search(Split(), compiled=compiled).values == (2, -2)
    assert search(Split(total=3), compiled=compiled).values == (2, 1)
    with pytest.raises(PlywiseError, match="do not sum to zero"):
        search(Split(total=3), algorithm="pvs", compiled=compiled)


@pytest.mark.sampled
def test_the_position_is_left_as_it_was(compiled):
    state = load("kalah")
    search(state, depth=3, compiled=compiled)
    solve(state, nodes=200, compiled=compiled)
    assert state == load("kalah")


def test_a_result_draws_its_position_yet_pickles_without_it():
    result = search(ConnectFour(), depth=2, compiled=False)
    assert "<svg" in result._repr_html_()
    twin = pickle.loads(pickle.dumps(result))
    assert twin == result and "<svg" not in twin._repr_html_()
