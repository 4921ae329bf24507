"""Heuristics may change an estimate, and never a proof."""

import pytest

from plywise import Engine, PlywiseError, RulesError, check, load, search, solve
from tests.algorithms.toys import NarrowMaze, minimax, noise, play_out

NAMES = [
    "history",
    "exchanges",
    "quiescence",
    "extensions",
    "null-move",
    "reductions",
    "futility",
]


class WildMaze(NarrowMaze):
    """Opts into everything, with hints that are pure noise."""

    quiet_margin = 0.25
    reduce_late_moves = True

    def moves(self):
        return range(1 + noise(self.seed, self.node, 0) % 5)

    def move_priority(self, move):
        return noise(self.seed, self.node, 30 + move) % 4 // 3

    def noisy_moves(self):
        return [move for move in self.moves() if self.move_priority(move)]

    def must_respond(self):
        return noise(self.seed, self.node, 5) % 7 == 0

    def move_gain(self, move):
        return noise(self.seed, self.node, 40 + move) % 5 - 2

    def pass_turn(self):
        self.player = 1 - self.player
        return True


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_every_win_and_draw_that_is_claimed_is_real(threads):
    engine, proofs = Engine(threads=threads), 0
    for seed in range(200):
        state = WildMaze(seed=seed, size=22)
        (_, value, haste), _ = minimax(state, 99)
        for depth in (2, 5, 9, 40):
            result = engine.search(state, depth=depth)
            play_out(state, result.line)
            if result.proven:
                proofs += 1
                assert result.value == value, (seed, depth)
                assert minimax(state.after(result.move), 99)[0][1] == value, (seed, depth)
                assert result.plies >= abs(haste), (seed, depth)
    assert proofs > 200


def test_compiled_and_interpreted_heuristics_find_the_same_proofs():
    for seed in range(12):
        state = WildMaze(seed=seed, size=16)
        fast, slow = (search(state, depth=30, compiled=mode) for mode in (True, False))
        assert fast.compiled
        assert (fast.proven, fast.value) == (slow.proven, slow.value), seed


def test_exact_mode_and_switching_all_off_both_give_minimax():
    engine = Engine(depth=4)
    for seed in range(60):
        state = WildMaze(seed=seed, size=60)
        score, move = minimax(state, 4)
        exact = engine.search(state, exact=True)
        assert (exact.value, exact.move) == (score[1], move), seed
        assert engine.search(state, depth=2, without=NAMES).value == minimax(state, 2)[0][1], seed


@pytest.mark.parametrize("name", NAMES)
def test_each_heuristic_can_be_switched_off_alone(name):
    state, engine = load("chess"), Engine(depth=7)
    assert engine.search(state, without=name).nodes != engine.search(state).nodes


def test_an_unknown_heuristic_is_refused_with_the_choices():
    with pytest.raises(PlywiseError, match=r"no heuristic 'quiesce'.*quiescence"):
        Engine(without="null_move+quiesce")


def test_a_pass_that_keeps_the_turn_is_a_mistake():
    class Stubborn(WildMaze):
        def pass_turn(self):
            return True

    with pytest.raises(RulesError, match="pass_turn"):
        for seed in range(20):
            search(Stubborn(seed=seed, size=90), depth=7, compiled=False)
    assert "pass_turn" in check(Stubborn, games=3, compiled=False).findings[0].message


def test_check_finds_a_noisy_move_that_is_not_legal():
    class Loud(WildMaze):
        def noisy_moves(self):
            return [9]

    assert "noisy_moves() gave 9" in check(Loud, games=3, compiled=False).findings[0].message


def best(fen, **options):
    state = load("chess", fen)
    result = search(state, **options)
    return state.format_move(result.move) if result.line else None, result


def test_an_estimate_never_outranks_a_mate():
    move, result = best("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", depth=2, evaluate="material")
    assert (move, result.proven, result.plies) == ("a1a8", True, 1)


def test_quiescence_removes_the_horizon_effect():
    fen = "4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1"
    assert best(fen, depth=1, evaluate="material", without="quiescence")[0] == "d2d5"
    assert best(fen, depth=1, evaluate="material", exact=True)[0] == "d2d5"
    for depth in range(1, 6):
        assert best(fen, depth=depth, evaluate="material")[0] != "d2d5"


def test_stalemate_is_a_proven_draw_with_no_move():
    move, result = best("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")
    assert (move, result.value, result.proven) == (None, 0, True)


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"])
def test_a_kept_table_still_leads_to_mate(fen):
    state, engine = load("chess", fen), Engine(nodes=20_000)
    while state.outcome() is None:
        state = state.after(engine(state))
    assert state.outcome() == 1


def test_a_quiet_mate_is_found_when_far_ahead_and_at_its_true_length():
    move, result = best("k7/8/2K5/8/8/8/8/7R w - - 0 1", depth=4)
    assert (move, result.plies) in {("c6b6", 3), ("c6c7", 3)}


def test_a_remembered_mate_is_void_when_the_fifty_moves_run_out_first():
    engine, fen = Engine(depth=12), "1k6/8/8/2K5/8/8/8/7R w - - {} 90"
    assert engine.search(load("chess", fen.format(0))).plies == 5
    assert engine.search(load("chess", fen.format(95))).plies == 5
    late = engine.search(load("chess", fen.format(96)))
    assert (late.value, late.plies) == (0, None)


def test_the_losing_side_takes_a_repetition():
    state = load("chess", "1r4k1/5pp1/8/8/8/1q6/6PP/3Q2RK b - - 0 1")
    for text in ["Qb4", "Qe1", "Qb3", "Qd1", "Qb4", "Qe1"]:
        state = state.after(state.parse_move(text))
    back = state.parse_move("Qb3")
    assert search(state, depth=6, among=[back]).value == 0


def test_solve_proves_a_mate_and_finds_the_fastest():
    state = load("chess", "1k6/8/8/2K5/8/8/8/7R w - - 0 1")
    assert (solve(state).value, solve(state).proven) == (1, True)
    assert solve(state, fastest=True).plies == 5
