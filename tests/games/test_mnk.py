import pytest

from plywise import PlywiseError, load, perft, search, solve
from plywise.core.playing import after, legal_moves
from plywise.notation.move_lists import play_moves
from plywise.notation.moves import format_move
from plywise.notation.positions import format_position


def reachable(start):
    seen, frontier = {start}, [start]
    while frontier:
        state = frontier.pop()
        children = {after(state, move) for move in legal_moves(state)} - seen
        seen |= children
        frontier += children
    return seen


@pytest.fixture(scope="module")
def positions():
    return reachable(load("tic-tac-toe"))


def test_tic_tac_toe_has_5478_positions(positions):
    assert len(positions) == 5478


def test_exactly_the_reachable_boards_are_accepted(positions):
    accepted = set()
    for number in range(3**9):
        marks = "".join(".xo"[number // 3**cell % 3] for cell in range(9))
        try:
            accepted.add(load("tic-tac-toe", f"{marks[:3]}/{marks[3:6]}/{marks[6:]}"))
        except PlywiseError:
            continue
    assert accepted == positions


def test_tic_tac_toe_has_255168_games(positions):
    games = {}
    for state in sorted(positions, key=lambda state: state.cells.count(0)):
        games[state] = sum(games[after(state, move)] for move in legal_moves(state)) or 1
    assert games[load("tic-tac-toe")] == 255_168


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("tic-tac-toe", 0),
        ("tic-tic-tic", 1),
        ("mnk:m=4,n=3,k=3", 1),
        ("mnk", 0),
        ("mnk:m=5,n=5,k=4", 0),
        ("mnk:m=6,n=5,k=4", 1),
    ],
)
def test_known_values(spec, value):
    result = solve(load(spec))
    assert (result.value, result.proven, result.compiled) == (value, True, True)


def test_a_fork_loses_for_the_player_to_move():
    state = load("tic-tac-toe", ".xo/.o./xxo")
    assert (state.player, solve(state).value) == (0, -1)


def test_alphabeta_visits_the_textbook_number_of_nodes():
    assert search(load("tic-tac-toe"), depth=9, algorithm="alphabeta").nodes == 18_297


def test_moves_run_row_by_row_from_the_top_left():
    state = load("mnk:m=3,n=2,k=2")
    assert " ".join(format_move(state, move) for move in state.moves()) == "a2 b2 c2 a1 b1 c1"
    assert format_position(play_moves(state, "a2 c1")) == "x../..o"


@pytest.mark.parametrize("text", [".XO/.O./XXO", " . x o / . o . / x x o ", "-x0\n_o_\nxxo"])
def test_a_board_is_read_as_people_type_it(text):
    assert format_position(load("tic-tac-toe", text)) == ".xo/.o./xxo"


def test_a_board_may_stand_either_way_up():
    state = load("mnk:m=4,n=3,k=3", "x../.../.../..o")
    assert (state.m, state.n, format_move(state, 1)) == (3, 4, "b4")


@pytest.mark.parametrize(
    ("spec", "position", "cause"),
    [
        ("tic-tac-toe", "xx./.../...", "2 x and 0 o"),
        ("tic-tac-toe", "xxx/ooo/...", "Both players"),
        ("tic-tac-toe", "xxx/oo./o..", "X has a line, but play went on"),
        ("tic-tac-toe", "xo/..", "3 rows of 3"),
        ("tic-tac-toe", "xq./.../...", "'q'"),
        ("mnk:k=3", "xxx./o.oo/xxx./oo..", "two lines"),
        ("mnk:k=5", None, "k must be from 1 to 4"),
        ("mnk:m=0", None, "from 1 to 26"),
        ("tic-tic-tic", "xo./.../...", "no o"),
        ("tic-tic-tic", "xxx/x../...", "4 marks"),
    ],
)
def test_the_impossible_is_refused_with_its_cause(spec, position, cause):
    with pytest.raises(PlywiseError, match=cause):
        load(spec, position)


def test_48_of_the_504_sequences_of_tic_tic_tic_make_a_line():
    ends = [load("tic-tic-tic")]
    assert (perft(ends[0], 3), perft(ends[0], 4)) == (504, 0)
    for _ in range(3):
        ends = [state.after(move) for state in ends for move in state.moves()]
    assert sum(state.outcome() for state in ends) == 48


def test_tic_tic_tic_gives_its_whole_plan():
    result = solve(load("tic-tic-tic", ".../.x./..x"))
    assert (result.value, list(result.line)) == (1, [0])
    assert len(solve(load("tic-tic-tic")).line) == 3
