import random

import pytest

from plywise import CHANCE, Engine, IllegalMove, PlywiseError, load, perft
from plywise.games.backgammon import BAR, OFF, Backgammon, pip_count
from plywise.notation.move_lists import play_moves
from plywise.notation.moves import display_move, parse_move
from tests.pictures.looking import checked_gestures

START = "24x2,13x5,8x3,6x5/24x2,13x5,8x3,6x5"


def steps(text):
    state = load("backgammon", text)
    return sorted(state.display_move(move) for move in state.moves())


def sides(state, player):
    both = tuple(state.white), tuple(state.black)
    return both[player], both[1 - player]


def ends_of_turn(state, player):
    if state.player == CHANCE:
        return {sides(state, player)}
    moves = list(state.moves())
    assert moves and len(moves) == len(set(moves))
    return set().union(*(ends_of_turn(state.after(move), player) for move in moves))


def reference_steps(own, other, die):
    held = [place for place in range(1, BAR + 1) if own[place]]
    for origin in [BAR] if own[BAR] else held:
        target = origin - die
        if target > 0:
            legal = other[BAR - target] < 2
        else:
            legal = max(held) <= 6 and (target == 0 or origin == max(held))
        if legal:
            mine, theirs = list(own), list(other)
            mine[origin] -= 1
            mine[max(target, OFF)] += 1
            if target > 0 and theirs[BAR - target]:
                theirs[BAR - target], theirs[BAR] = 0, theirs[BAR] + 1
            yield tuple(mine), tuple(theirs)


def reference_ends(board, high, low):
    """Try every order of the dice, and keep the plays that use the most pips of them."""
    by_pips = {0: {board}}
    for dice in [[high] * 4] if high == low else [[high, low], [low, high]]:
        boards, used = {board}, 0
        for die in dice:
            boards, used = {end for b in boards for end in reference_steps(*b, die)}, used + die
            if boards:
                by_pips.setdefault(used, set()).update(boards)
    return by_pips[max(by_pips)]


def crowded_position(rng):
    """Few stacks near one end, so that blocks, the bar and bearing off are common."""
    points = rng.sample(range(1, 10) if rng.random() < 0.6 else range(16, 25), 8)
    white = [f"{point}x{rng.randint(1, 2)}" for point in points[: rng.randint(2, 3)]]
    black = [f"{BAR - point}x{rng.randint(1, 3)}" for point in points[3:]]
    bar = f"barx{rng.choice([0, 0, 0, 0, 1, 2])}"
    return load("backgammon", f"{','.join([bar, *white])}/{','.join(black)} white")


def assert_turn_agrees(state, roll):
    expected = reference_ends(sides(state, state.turn), *roll)
    assert ends_of_turn(state.after(roll), state.turn) == expected, (state.format_position(), roll)


@pytest.mark.slow
def test_turns_of_random_games_reach_what_a_plain_reference_does():
    rng = random.Random(1)
    for _ in range(2):
        state = Backgammon()
        while state.outcome() is None:
            if state.player == CHANCE:
                move = rng.choice(list(state.chances()))[0]
                if not state.opening:
                    assert_turn_agrees(state, move)
            else:
                move = rng.choice(list(state.moves()))
            state = state.after(move)
            assert state.white_pips == pip_count(state.white)
            assert state.black_pips == pip_count(state.black)
            assert Backgammon.parse_position(state.format_position()) == state


def test_every_roll_in_crowded_positions_reaches_what_a_plain_reference_does():
    rng = random.Random(2)
    for _ in range(60):
        state = crowded_position(rng)
        for roll, _ in state.chances():
            assert_turn_agrees(state, roll)


def test_the_opening_roll_is_no_double_and_chooses_who_starts():
    start = Backgammon()
    assert start.format_position() == f"{START} opening" and perft(start, 1, compiled=False) == 30
    assert play_moves(start, "31").format_position() == f"{START} white 31"
    assert play_moves(start, "1-3").format_position() == f"{START} black 31"
    assert len(list(play_moves(start, "31 8/5 6/5").chances())) == 21


def test_both_dice_must_be_played_if_they_can():
    # The 6 can be played only by the back checker, and only after it has played the 1.
    assert steps("24,2x2/7x2 white 61") == ["24/23"]


def test_the_higher_die_is_played_if_either_can_be_but_not_both():
    assert steps("24/12x2 white 65") == ["24/18"]
    assert steps("24/12x2,7x2 white 65") == ["24/19"]


def test_a_checker_on_the_bar_enters_first_or_the_turn_passes():
    assert steps("bar,13/6x2,3 white 63") == ["bar/22*"]
    assert play_moves(load("backgammon", "bar,13/6x2 white"), "66").format_position() == (
        "bar,13/6x2 black"
    )


def test_bearing_off_needs_all_at_home_and_a_large_die_takes_the_highest():
    assert steps("7,2/6 white 2x1") == ["7/5"]
    assert steps("5,2/6 white 2x1") == ["2/off", "5/3"]
    assert steps("4,2/6 white 65") == ["4/off"]


def test_the_last_checker_may_leave_by_one_die():
    assert steps("3/6 white 61") == ["3/2", "3/off"]


@pytest.mark.parametrize(
    ("loser", "points"),
    [("24x14", 1), ("6x15", 2), ("18,6x14", 2), ("19,6x14", 3), ("bar,6x14", 3)],
)
def test_a_gammon_counts_double_and_a_backgammon_treble(loser, points):
    assert play_moves(load("backgammon", f"2/{loser} white 65"), "2/off").outcome() == points
    assert play_moves(load("backgammon", f"{loser}/2 black 65"), "2/off").outcome() == -points


def test_moves_are_read_as_players_write_them():
    state = load("backgammon", "bar,13/3 white 63")
    for text in "bar/22", "Bar/22*", "25/22", "bar - 22":
        assert display_move(state, parse_move(state, text)) == "bar/22*"
    with pytest.raises(IllegalMove):
        parse_move(state, "13/7")
    assert parse_move(load("backgammon", "6/6 black"), "1-3") == (3, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6/6", "not a backgammon position"),
        ("6/6 white 71", "not a backgammon position"),
        ("6x16/6 white", "16 checkers"),
        ("26/6 white", "not a point"),
        ("6x/6 white", "not a stack"),
        ("6/19 white", "Both sides"),
        ("off/off white", "Only one side"),
    ],
)
def test_an_impossible_position_is_refused(text, message):
    with pytest.raises(PlywiseError, match=message):
        load("backgammon", text)


def test_a_step_is_clicked_from_origin_to_target():
    assert checked_gestures(load("backgammon", "6/bar black 3x1")) == {"bar/22": ["black bar", "3"]}
    assert checked_gestures(load("backgammon", "2/6 white 3x1")) == {"2/off": ["2", "white off"]}


def test_compiled_rules_count_the_same_positions():
    state = load("backgammon", "bar,8,6x2,2/24x2,20,6x2,4x2 white")
    assert perft(state, 4) == perft(state, 4, compiled=False)


@pytest.mark.parametrize(("roll", "point"), [("31", 5), ("42", 4), ("61", 7)])
def test_the_shipped_network_makes_the_usual_opening_points(roll, point):
    engine, state = Engine(depth=2), load("backgammon", moves=roll)
    while state.player == 0:
        state = state.after(engine(state))
    assert state.white[point] == 2
