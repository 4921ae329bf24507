import pickle
import random

import pytest
from sgfmill import boards

from plywise import Bits, IllegalMove, PlywiseError, check, load, perft, search, solve
from plywise.compiler import shape_of
from plywise.games.go import Go
from plywise.games.go.board import PASS
from plywise.notation.move_lists import play_moves

KO = ".xo../xo.o./.xo../...../..... b"


def snapshot(board):
    return frozenset(board.list_occupied_points())


def sgfmill_children(board, colour, seen):
    """The board after each legal move, by (column, row)."""
    children = {}
    for row, column in board.board_points:
        if board.get(row, column) is None:
            child = board.copy()
            child.play(row, column, colour)
            if child.get(row, column) == colour and snapshot(child) not in seen:
                children[column, row] = child
    return children


def vertices(state):
    return {state.format_move(move) for move in state.moves()}


@pytest.mark.parametrize(("size", "games"), [(2, 60), (3, 20), (4, 6), (5, 3), (9, 1)])
def test_random_games_keep_step_with_sgfmill(size, games):
    dice, superkos = random.Random(size), 0
    for _ in range(games):
        state, board = load(f"go:size={size},komi=0.5"), boards.Board(size)
        seen = {snapshot(board)}
        while state.outcome() is None and state.played < 160:
            children = sgfmill_children(board, "bw"[state.player], seen)
            points = [move for move in state.moves() if move != PASS]
            assert set(map(state.coordinates, points)) == set(children)
            superkos += len(state.ko_points())
            move = dice.choice(points) if points and dice.random() > 0.05 else PASS
            state.play(move)
            board = children.get(state.coordinates(move), board)
            seen.add(snapshot(board))
            assert snapshot(board) == {
                (colour, state.coordinates(stone)[::-1])
                for player, colour in enumerate("bw")
                for stone in state.stones(player)
            }
            assert state.score() == board.area_score() - 0.5
    assert superkos or size > 4


@pytest.mark.parametrize("size", [9, 19])
def test_liberties_kept_from_move_to_move_match_a_fresh_count(size):
    state, dice = load(f"go:size={size}"), random.Random(1)
    layout = shape_of([state], roomy=True)
    while state.outcome() is None:
        state.play(state.playout_move(Bits(dice.getrandbits(64))))
        for stone in dice.sample(state.points, 4):
            if state.colours[stone] in (0, 1):
                near = {member + step for member in state.chain(stone) for step in state.steps}
                free = near.intersection(state.stones(2))
                assert (state.liberties(stone), state.liberty(stone)) == (len(free), min(free))
    assert state.passes == 2
    assert layout.fits(state)


def test_every_game_on_2x2_ends_and_no_position_repeats():
    dice = random.Random(0)
    for _ in range(200):
        state = load("go:size=2")
        boards_seen = [tuple(state.colours)]
        while state.outcome() is None:
            move = dice.choice([move for move in state.moves() if move != PASS] or [PASS])
            state.play(move)
            boards_seen += [tuple(state.colours)] * (move != PASS)
        assert state.passes == 2
        assert len(set(boards_seen)) == len(boards_seen)


def test_black_wins_2x2_by_one_point():
    game = Go.variant(size=2)
    results = [solve(game(komi=komi)) for komi in (0.5, 1, 1.5)]
    assert [result.value for result in results] == [1, 0, -1]
    assert all(result.proven for result in results)


def test_move_counts():
    assert perft(load("go"), 2, compiled=False) == 81 * 81 + 82


def test_a_ko_may_be_retaken_only_after_a_threat():
    state = play_moves(load("go", KO), "C4")
    with pytest.raises(IllegalMove, match="B4 breaks the ko rule"):
        state.parse_move("b4")
    assert "B4" in vertices(play_moves(state, "A1 E1"))


def test_passes_do_not_lift_the_ban():
    state = play_moves(load("go", KO), "C4 pass pass")
    assert state.outcome() is not None
    assert state.resumed().outcome() is None
    assert "B4" not in vertices(state.resumed())


def test_superko_forbids_sending_two_and_returning_one():
    state = play_moves(load("go", "...../...../...../xxoo./.o.o. w"), "A1 C1")
    assert state.format_position().startswith("...../...../...../xxoo./..xo. w")
    with pytest.raises(IllegalMove, match="B1 breaks the ko rule"):
        state.parse_move("B1")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("b5", "B5 is occupied"),
        ("A5", "A5 is suicide"),
        ("F1", "off the board, which runs from A1 to E5"),
        ("A0", "off the board"),
        ("I3", "no column I"),
        ("3", "invalid"),
        ("", "invalid"),
    ],
)
def test_a_refused_move_says_why(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        load("go", ".x.../x..../...../...../..... w").parse_move(text)


def test_area_scoring_leaves_shared_points_to_nobody():
    state = load("go", ".x.o./.x.o./.x.o./.x.oo/.x.o. b komi=0")
    assert state.score() == 0
    assert play_moves(state, "pass pass").outcome() == 0
    assert play_moves(state, "C3 pass pass").outcome() == 1
    assert play_moves(state, "pass C3 pass").outcome() is None


def test_a_game_is_scored_once_it_reaches_its_limit():
    state = load("go:komi=0")
    state.played = state.longest - 1
    assert play_moves(state, "E5").outcome() == 1


@pytest.mark.parametrize(
    ("size", "stones"),
    [
        (7, "C5 E5 C3 E3"),
        (9, "G7 C3"),
        (9, "C7 G7 E5 C3 G3"),
        (9, "C7 G7 C5 G5 C3 G3"),
        (12, "D9 J9 D4"),
        (13, "D10 K10 D7 G7 K7 D4 K4"),
        (19, "D16 K16 Q16 D10 Q10 D4 K4 Q4"),
        (19, "D16 K16 Q16 D10 K10 Q10 D4 K4 Q4"),
    ],
)
def test_handicap_stones_stand_where_gnu_go_puts_them(size, stones):
    state = load(f"go:size={size},handicap={len(stones.split())}")
    assert set(map(state.vertex, state.stones(0))) == set(stones.split())
    assert state.player == 1


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("size=1", "from 2 to 19"),
        ("size=20", "from 2 to 19"),
        ("komi=high", "komi"),
        ("komi=1e999", "komi"),
        ("handicap=10", "2 to 9"),
        ("handicap=-1", "2 to 9"),
        ("size=8,handicap=5", "2 to 4"),
        ("size=5,handicap=2", "no handicap"),
    ],
)
def test_bad_options_are_refused(options, reason):
    with pytest.raises(PlywiseError, match=reason):
        load(f"go:{options}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "square board"),
        ("../... b", "square board"),
        ("x?/.. b", "a point is x, o or a dot"),
        ("xo/o. b", "A2 has no liberty"),
        ("xx/xx", "no liberty"),
        ("../.. green", "Unexpected 'green'"),
        ("../.. b komi=nan", "finite"),
        ("../.. b passes=3", "0, 1 or 2"),
        ("x./.. w ko=A2", "occupied"),
        ("x./.. w ko=pass", "invalid"),
    ],
)
def test_bad_positions_are_refused(text, reason):
    with pytest.raises(PlywiseError, match=reason):
        load("go", text)


def test_a_position_reads_back_with_its_ko_and_komi():
    state = play_moves(load("go", f"{KO} komi=-3"), "C4")
    assert state.format_position() == ".xo../x.xo./.xo../...../..... w komi=-3.0 ko=B4"
    for twin in eval(repr(state)), pickle.loads(pickle.dumps(state)):
        assert twin == state
        assert vertices(twin) == vertices(state)
    assert state != load("go", state.format_position().removesuffix(" ko=B4"))


def test_the_diagram_marks_the_last_stone():
    assert str(play_moves(load("go:size=3"), "B2 C3")).splitlines() == [
        "   A B C",
        " 3 . .(O)3",
        " 2 . X . 2",
        " 1 . . . 1",
        "   A B C",
        "Komi 7.5.",
    ]


def test_hints_hold_on_a_board_small_enough_to_repeat():
    assert check("go:size=3,komi=0.5", games=5, compiled=False).ok


def test_pvs_sees_a_win_by_passing():
    state = load("go", ".x./xxx/.x. b passes=1")
    result = search(state, algorithm="pvs", depth=2, compiled=False)
    assert (result.move, result.value) == (PASS, 1)
