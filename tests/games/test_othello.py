import csv
import random
from itertools import pairwise, product

import pytest

from plywise import Bits, Engine, IllegalMove, PlywiseError, load, perft
from plywise.evaluators.weights import terms
from plywise.formats.positions import read_positions
from plywise.games.othello import PASS, Othello
from plywise.games.othello.bitboards import flips, placements, stable
from plywise.notation.move_lists import play_moves
from plywise.notation.moves import parse_move

START = "-" * 27 + "OX------XO" + "-" * 27
WAYS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]


def trapped(cells, square, mark):
    """The rules as a textbook gives them, on a string of 64 marks."""
    found = []
    for down, across in WAYS if cells[square] == "-" else ():
        row, column, run = square // 8 + down, square % 8 + across, []
        while 0 <= row < 8 and 0 <= column < 8 and cells[8 * row + column] != "-":
            if cells[8 * row + column] == mark:
                found += run
                break
            run.append(8 * row + column)
            row, column = row + down, column + across
    return found


def options(cells, mark):
    return [square for square in range(64) if trapped(cells, square, mark)]


def placed(cells, square, mark):
    changed = {square, *trapped(cells, square, mark)}
    return "".join(mark if at in changed else old for at, old in enumerate(cells))


def margin(cells):
    black, white = cells.count("X"), cells.count("O")
    return 64 - 2 * white if black > white else 2 * black - 64 if white > black else 0


def brute_force(cells, mark):
    other = "XO"[mark == "X"]
    values = [brute_force(placed(cells, at, mark), other) for at in options(cells, mark)]
    if values:
        return max(values) if mark == "X" else min(values)
    return brute_force(cells, other) if options(cells, other) else margin(cells)


def random_game(seed):
    rng, states = random.Random(seed), [Othello()]
    while states[-1].outcome() is None:
        states.append(states[-1].after(rng.choice(list(states[-1].moves()))))
    return states


def test_perft_from_the_start():
    assert [perft(Othello(), depth) for depth in (1, 2, 3, 6, 8)] == [4, 12, 56, 8200, 390216]


@pytest.mark.slow
def test_perft_matches_the_published_table(shared):
    with open(shared / "data/othello/perft.csv") as file:
        rows = list(csv.DictReader(file))
    # The table counts finished games too, and gives their number in the row below.
    for row, below in pairwise(rows[:11]):
        sequences = int(row["leaves"]) - int(below["of_which_ended_earlier"])
        assert perft(Othello(), int(row["depth"])) == sequences


def test_random_games_agree_with_a_plain_grid():
    passes = 0
    for seed in range(12):
        rng, state, cells, mark = random.Random(seed), Othello(), START, "X"
        while options(cells, "X") or options(cells, "O"):
            assert (state.format_position(), state.outcome()) == (f"{cells} {mark}", None)
            assert list(state.moves()) == (options(cells, mark) or [PASS])
            move = rng.choice(list(state.moves()))
            passes += move == PASS
            cells = cells if move == PASS else placed(cells, move, mark)
            state, mark = state.after(move), "XO"[mark == "X"]
        assert state.outcome() == margin(cells)
    assert passes


def test_long_runs_flip_and_never_wrap_round():
    rng = random.Random(0)
    for _ in range(100):
        cells = rng.choices("XO-", (1, 8, 2), k=64)
        mine, theirs = (Bits(sum(1 << at for at in range(64) if cells[at] == m)) for m in "XO")
        assert list(placements(mine, theirs).indices()) == options(cells, "X")
        for square in (~(mine | theirs)).indices():
            assert list(flips(mine, theirs, square).indices()) == sorted(
                trapped(cells, square, "X")
            )


def test_stable_discs_keep_their_colour():
    for seed in range(12):
        black = white = Bits(0)
        for state in random_game(seed):
            now_black, now_white = state.black_and_white()
            assert (now_black & black, now_white & white) == (black, white)
            kept = stable(now_black, now_white)
            black, white = now_black & kept, now_white & kept
        assert state.empty() or kept.bit_count() == 64


@pytest.mark.parametrize(
    ("cells", "value"),
    [("XXX" + "-" * 60 + "O", 62), ("OO" + "-" * 62, -64), ("X" + "-" * 62 + "O", 0)],
)
def test_empty_squares_go_to_the_winner(cells, value):
    assert load("othello", f"{cells} O").outcome() == value


def test_a_player_without_a_move_must_pass():
    state = load("othello", "OX" + "-" * 62 + " X")
    assert [state.format_move(move) for move in state.moves()] == ["pass"]
    assert {parse_move(state, text) for text in ("pass", "PASS", "PA", "ps", "--")} == {PASS}
    assert play_moves(state, "pass C1").outcome() == -64


@pytest.mark.parametrize("text", ["pass", "PA", "a1", "d4", "i9", "f", ""])
def test_illegal_moves_are_refused(text):
    with pytest.raises(IllegalMove, match="Legal moves: d3 c4 f5 e6"):
        parse_move(Othello(), text)


@pytest.mark.parametrize(
    "text",
    [
        f"{START} X",
        f"{START}x",
        f"{START} X; F5:+0; D3:+0;",
        START.replace("-", ".").replace("X", "*") + " *",
        START.replace("X", "b").replace("O", "w") + " Black",
        "/".join(START[top : top + 8] for top in range(0, 64, 8)) + " X",
    ],
)
def test_positions_have_several_spellings(text):
    assert load("othello", text) == Othello()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "has 0 marks"),
        (START, "has 64 marks"),
        (f"{START}- X", "has 66 marks"),
        (f"{START} -", "must end with the side to move"),
        (f"{START[1:]}q X", "has 'Q' in it"),
    ],
)
def test_bad_positions_are_refused(text, problem):
    with pytest.raises(PlywiseError, match=problem):
        load("othello", text)


def test_a_square_holds_one_disc():
    with pytest.raises(PlywiseError, match="Both players are on b1"):
        Othello(mine=3, theirs=2)


def test_the_diagram_shows_moves_and_counts():
    lines = str(play_moves(Othello(), "f5")).splitlines()
    assert lines[0] == "   a b c d e f g h"
    assert lines[4:6] == ["4  . . . O X * . .    X Black  4", "5  . . . X X X . .    O White  1"]


def test_endings_get_the_value_of_brute_force():
    engine = Engine()
    for seed in range(25):
        state = random_game(seed)[-2 - seed % 7]
        result = engine.solve(state, fastest=seed % 2 == 0)
        value = brute_force(*state.format_position().split())
        assert (result.values[0], result.proven, result.compiled) == (value, True, True)
        assert brute_force(*state.after(result.move).format_position().split()) == value


def test_the_fforum_endings_get_their_published_scores(shared):
    engine = Engine()
    entries = list(read_positions(shared / "data/othello/fforum-1-19.obf", Othello))
    lines = (shared / "data/othello/fforum-1-19.obf").read_text().strip().splitlines()
    assert len(entries) == len(lines) == 19
    for entry, line in zip(entries, lines):
        result = engine.solve(entry.state)
        assert result.value == entry.score
        assert f"{entry.state.format_move(result.move).upper()}:{result.value:+};" in line


def test_estimates_are_the_same_from_every_side():
    def estimates(cells, mark):
        state = load("othello", f"{cells} {mark}")
        return state.cheap(), sum(terms(state).values())

    for state in random_game(3)[5:-1:9]:
        cells, mark = state.format_position().split()
        expected = pytest.approx(estimates(cells, mark))
        for _ in range(4):
            cells = "".join(cells[8 * (7 - at % 8) + at // 8] for at in range(64))
            transposed = "".join(cells[column::8] for column in range(8))
            assert estimates(cells, mark) == expected == estimates(transposed, mark)
        swapped = estimates(cells.translate(str.maketrans("XO", "OX")), "XO"[mark == "X"])
        assert tuple(-value for value in swapped) == expected


def test_an_option_chooses_the_estimate():
    text = random_game(1)[30].format_position()
    cheap, tuned = load("othello:evaluation=cheap", text), load("othello", text)
    engine = Engine(compiled=False)
    assert engine.estimate(cheap) == tuned.cheap() != engine.estimate(tuned)
    assert engine.estimate(type(cheap).variant(evaluation="tuned").parse_position(text)) == (
        pytest.approx(sum(terms(tuned).values()))
    )
    with pytest.raises(PlywiseError, match="cheap or tuned, not 'best'"):
        load("othello:evaluation=best")
