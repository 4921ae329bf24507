import csv
import random
from functools import cache
from pathlib import Path

import chess
import chess.syzygy
import pytest

from plywise import Engine, PlywiseError, RulesError, load, match, search, solve
from plywise.analysis.endgames import Listener, atlas, build_endgames
from plywise.games.checkers import Checkers
from plywise.games.kalah import Kalah
from tests.analysis.endings import Hunt, LonelyWeb, SlicedHunt, SlicedWeb, Web, reference

pytestmark = pytest.mark.filterwarnings("error::plywise.InterpreterWarning")

SAMPLES = Path(__file__).with_name("samples")
SMALL_KALAH = Kalah.variant(pits=3, seeds=3)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "endings.db"


def check_against_reference(engine, root):
    for state, (value, plies) in list(reference(root).items())[::3]:
        result = engine.search(state, depth=1)
        assert (result.value, result.proven) == (value, True), state
        if value:
            assert result.plies == plies == len(result.line), state


@pytest.mark.sampled
@pytest.mark.parametrize("game", [Web, LonelyWeb, SlicedWeb])
def test_random_games_with_cycles_and_extra_turns(game, out, compiled):
    roots = [game(seed=seed) for seed in range(6 if compiled else 2)]
    for root in roots:
        build_endgames(root, out)
    engine = Engine(endgames=out, compiled=compiled, threads=2)
    for root in roots:
        check_against_reference(engine, root)


def test_threads_find_what_one_finds(out, monkeypatch):
    monkeypatch.setattr("plywise.algorithms.retrograde.exploration._SHARE", 2)
    together = build_endgames(Hunt(), out, workers=3)
    assert together == build_endgames(Hunt(), out, workers=1, force=True)


@pytest.mark.slow
def test_a_move_that_the_samples_missed_brings_in_its_slice(out, monkeypatch):
    monkeypatch.setattr(atlas, "_SAMPLES", 1)
    assert len(build_endgames(SlicedWeb(), out, pieces=3)) == 12
    check_against_reference(Engine(endgames=out), SlicedWeb(seed=2))


@cache
def true_value(state, history):
    if (outcome := state.outcome()) is not None:
        return outcome
    children = [state.after(move) for move in state.moves()]
    values = [true_value(child, tuple(child.earlier[: child.idle])) for child in children]
    return (min if state.player else max)(values, default=state.stuck())


@pytest.mark.slow
@pytest.mark.parametrize("game", [Hunt, SlicedHunt])
def test_a_draw_rule_never_makes_a_proof_untrue(game, out):
    build_endgames(game(), out)
    build_endgames(game(player=1), out)
    engines = [Engine(endgames=out, depth=1), Engine(endgames=out, algorithm="mcts", nodes=50)]
    dice, proofs, spoiled = random.Random(1), set(), 0
    for _ in range(25):
        state = game(board=dice.sample(game.board, 10))
        while state.outcome() is None and (moves := list(state.moves())):
            truth = true_value(state, tuple(state.earlier[: state.idle]))
            for result in (engine.search(state) for engine in engines):
                spoiled += truth == 0 and result.values[0] >= 100
                if result.proven:
                    child = state.after(result.move)
                    assert result.values[0] == truth
                    assert true_value(child, tuple(child.earlier[: child.idle])) == truth
                    proofs.add(truth)
            state = state.after(dice.choice(moves))
    assert 1 in proofs and spoiled


@pytest.mark.slow
def test_kalah_is_solved_alike_and_sooner(out):
    build_endgames(SMALL_KALAH(), out, pieces=12)
    helped, plain = Engine(endgames=out), Engine()
    assert helped.solve(SMALL_KALAH()).nodes < plain.solve(SMALL_KALAH()).nodes / 2
    state, dice = SMALL_KALAH(), random.Random(3)
    while state.outcome() is None:
        truth = plain.solve(state, fastest=True)
        fastest, found = helped.solve(state, fastest=True), helped.search(state, depth=40)
        assert (fastest.value, found.value, found.plies) == (truth.value, truth.value, None)
        assert not truth.value or fastest.plies == truth.plies
        state = state.after(dice.choice(list(state.moves())))


@pytest.fixture(scope="module")
def checkers(tmp_path_factory):
    path = tmp_path_factory.mktemp("endings") / "checkers.db"
    return path, build_endgames(Checkers(), path, pieces=3)


@pytest.mark.slow
def test_checkers_agrees_with_another_solver(checkers, shared):
    with open(shared / "data/checkers/endings.csv") as file:
        rows = [tuple(map(int, row)) for row in list(csv.reader(file))[1:]]
    found = {
        (*s.slice, s.wins, s.losses, s.draws, s.longest_win, s.longest_loss or 0)
        for s in checkers[1]
    }
    assert found == {row for row in rows if sum(row[:4]) <= 3}


@pytest.mark.slow
def test_a_won_ending_is_won_by_the_shortest_way(checkers):
    state = load("checkers", "B:WK29:BK1,K4")
    plies = solve(state, endgames=checkers[0]).plies
    player = f"auto:endgames={checkers[0]}"
    engine, played = Engine(endgames=checkers[0], time=60), 0
    while state.outcome() is None:
        state, played = state.after(engine(state)), played + 1
    assert (state.outcome(), played) == (1, plies)
    assert match("checkers", player, "random", games=2, depth=2, workers=1).games == 2
    assert not search(load("checkers", "B:WK29:BK1,K4"), endgames=checkers[0], level=1).proven


@pytest.mark.slow
def test_chess_agrees_with_syzygy(out, shared):
    build_endgames(load("chess", "8/8/8/4k3/8/8/4P3/4K3 w"), out)
    engine, dice, values = Engine(endgames=out, depth=1), random.Random(0), set()
    with chess.syzygy.open_tablebase(shared / "data/syzygy") as syzygy:
        for _ in range(100):
            board = chess.Board(None)
            board.turn = dice.random() < 0.5
            for square, letter in zip(dice.sample(range(64), 3), "Kk" + dice.choice("PpRrq")):
                board.set_piece_at(square, chess.Piece.from_symbol(letter))
            if board.is_valid():
                result = engine.search(board)
                assert (2 * result.value, result.proven) == (syzygy.probe_wdl(board), True)
                values.add(result.value)
    assert values == {-1, 0, 1}


def test_chess_numbers_a_capture_in_passing_apart():
    state = load("chess", "8/8/8/8/1p4k1/8/P7/7K w", moves="a4")
    twin = load("chess")
    assert twin.set_endgame(state.endgame_slice(), state.endgame_index())
    assert state.format_slice(state.endgame_slice()) == "KPvKP e.p. 1"
    assert twin.en_passant and twin.endgame_index() == state.endgame_index()


@pytest.mark.parametrize("cut", [0, 5, 100])
def test_a_killed_build_goes_on_from_its_last_whole_slice(out, cut):
    def kill(summary):
        if summary.slice == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_endgames(SMALL_KALAH(), out, pieces=9, listener=Listener(on_table=kill))
    draft, sizes = Path(f"{out}.part"), []
    draft.write_bytes(draft.read_bytes()[: -cut or None])
    build_endgames(SMALL_KALAH(), out, pieces=9, listener=Listener(on_size=sizes.append))
    build_endgames(SMALL_KALAH(), whole := out.with_name("whole.db"), pieces=9, workers=1)
    assert sizes[0].slices == (4 if cut else 3)
    assert out.read_bytes() == whole.read_bytes() and not draft.exists()


def test_a_smaller_build_loses_nothing(out):
    larger = build_endgames(SMALL_KALAH(), out, pieces=8)
    assert build_endgames(SMALL_KALAH(), out, pieces=3) == larger
    assert len(build_endgames(SMALL_KALAH(), out, pieces=3, force=True)) == 2


def test_version_1_still_opens():
    state = SMALL_KALAH.parse_position("1,0,2,5/2,1,0,7 north")
    result = search(state, depth=1, endgames=SAMPLES / "kalah-v1.endgames")
    assert (result.value, result.proven) == (solve(state).value, True)
    state = load("tic-tac-toe", "x../.o./..x")
    result = search(state, depth=1, endgames=SAMPLES / "tic-tac-toe-v1.endgames")
    assert (result.value, result.proven) == (0, True)


def test_damage_anywhere_is_refused(out):
    whole = (SAMPLES / "kalah-v1.endgames").read_bytes()
    flips = [
        whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]
        for place in range(whole.index(b"\n"), len(whole), 7)
    ]
    for number, data in enumerate([b"", whole[:-32], whole[:-1], whole + b"\n", *flips]):
        (path := out.with_suffix(f".{number}")).write_bytes(data)
        with pytest.raises(PlywiseError, match=r"damaged|not an endgame database"):
            Engine(endgames=path)


@pytest.mark.slow
def test_other_rules_are_refused(out, tmp_path):
    for game in Kalah, SMALL_KALAH.variant(seeds=2), Checkers:
        with pytest.raises(PlywiseError, match="was built for"):
            search(game(), endgames=SAMPLES / "kalah-v1.endgames")
    rules = (Path(__file__).parents[2] / "examples/nim.py").read_text()
    (path := tmp_path / "nim.py").write_text(rules := rules.replace("= 1 -", "= ONE -") + "ONE = 1")
    build_endgames(load(str(path)), out)
    path.write_text(rules.replace("    def play", "    # Harmless.\n    def play"))
    assert search(load(str(path)), endgames=out, depth=1).proven
    path.write_text(
        rules.replace("not any(self.heaps)", "not any(self.heaps) or self.heaps[0] > 9")
    )
    with pytest.raises(PlywiseError, match="other rules or options of Nim"):
        search(load(str(path)), endgames=out)
    with pytest.raises(PlywiseError, match="left as it is"):
        build_endgames(load(str(path)), out)


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("checkers", {"pieces": 12}, "--memory is 2,048 MB"),
        ("checkers", {"pieces": 4, "memory": 1}, "--memory is 1 MB"),
        ("checkers", {"pieces": 1}, "so few pieces"),
        ("chess", {}, "none of Chess's endings"),
        ("mnk", {"memory": 1}, "fit in 1 MB"),
        ("connect-four", {"pieces": 3}, "needs endgame_index"),
        ("pig", {}, "not for Pig, which has chance"),
    ],
)
def test_what_cannot_be_built_is_refused_and_leaves_no_file(spec, options, message, out):
    with pytest.raises(PlywiseError, match=message):
        build_endgames(load(spec), out, **options)
    assert not list(out.parent.iterdir())


def test_a_full_disk_is_refused_before_the_work(out, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: type("Usage", (), {"free": 100}))
    with pytest.raises(PlywiseError, match="Choose another disk"):
        build_endgames(SMALL_KALAH(), out, pieces=9)


def test_mistakes_in_the_hooks_are_named(out):
    class Holed(SlicedWeb):
        def set_endgame(self, slice, index):
            SlicedWeb.set_endgame(self, slice, index)
            return index % 3 > 0

    class Uncounted(SlicedHunt):
        history_fields = ("earlier", "repetitions", "repeated")

    with pytest.raises(RulesError, match=r"set_endgame\(\) does not make"):
        build_endgames(Holed(), out)
    with pytest.raises(RulesError, match=r"rules read idle.*history_fields"):
        build_endgames(Uncounted(), out)
