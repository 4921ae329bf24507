import csv
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from plywise import Engine, IllegalMove, PlywiseError, load, perft
from plywise.core.playing import legal_moves
from plywise.evaluators.weights import feature_pairs, terms
from plywise.learning.feature_reader import FeatureReader
from plywise.notation.move_lists import play_moves
from plywise.notation.moves import format_move, parse_move

SHARED = Path(__file__).parents[3] / "shared" / "data" / "checkers"
RING = "B:W14,15,22,23:BK10"
FORK = "B:W6,7,14,15:B2"

CELLS = [(row, column) for row in range(8) for column in range(8) if (row + column) % 2]
NUMBERS = {cell: number for number, cell in enumerate(CELLS, start=1)}


def at(fen=None, moves=""):
    return play_moves(load("checkers", fen), moves)


def spellings(state):
    return sorted(format_move(state, move) for move in legal_moves(state))


def grid_moves(grid, side):
    """A naive second opinion: each path as text, with the grid that it leads to."""

    def directions(piece):
        rows = {"b": [1], "w": [-1]}.get(piece, [1, -1])
        return [(down, across) for down in rows for across in (1, -1)]

    def moved(grid, origin, target, taken=None):
        piece = grid[origin].upper() if target[0] in (0, 7) else grid[origin]
        return {c: p for c, p in grid.items() if c not in (origin, taken)} | {target: piece}

    def jumps(grid, cell):
        for down, across in directions(grid[cell]):
            over, target = ((cell[0] + n * down, cell[1] + n * across) for n in (1, 2))
            if grid.get(over, side).lower() != side and target in NUMBERS and target not in grid:
                landed = moved(grid, cell, target, over)
                further = list(jumps(landed, target)) if landed[target] == grid[cell] else []
                for rest, last in further or [(NUMBERS[target], landed)]:
                    yield f"{NUMBERS[cell]}x{rest}", last

    own = [cell for cell, piece in grid.items() if piece.lower() == side]
    return dict(jump for cell in own for jump in jumps(grid, cell)) or {
        f"{NUMBERS[cell]}-{NUMBERS[target]}": moved(grid, cell, target)
        for cell in own
        for down, across in directions(grid[cell])
        if (target := (cell[0] + down, cell[1] + across)) in NUMBERS and target not in grid
    }


def fen_of(grid, side):
    def listed(colour):
        own = sorted(cell for cell in grid if grid[cell].lower() == colour)
        return ",".join("K" * grid[cell].isupper() + str(NUMBERS[cell]) for cell in own)

    return f"{side.upper()}:W{listed('w')}:B{listed('b')}"


def scattered(rng):
    cells = rng.sample(CELLS, 2 * rng.randint(1, 11))
    return {
        cell: colour.upper() if cell[0] in (0, 7) or rng.random() < 0.4 else colour
        for cell, colour in zip(cells, "bw" * 11)
    }


def positions(games):
    rng = random.Random(1)
    for _ in range(games):
        state = at()
        while moves := legal_moves(state):
            yield state
            state = state.after(rng.choice(moves))


def test_perft_from_the_start():
    assert [perft(at(), depth) for depth in (1, 2, 3, 8)] == [7, 49, 302, 845_931]


def test_perft_matches_the_published_table():
    if not SHARED.exists():
        pytest.skip("the shared data is absent")
    rows = list(csv.DictReader((SHARED / "perft.csv").read_text().splitlines()))[:10]
    assert [perft(at(), int(row["depth"])) for row in rows] == [int(r["all_paths"]) for r in rows]


@pytest.mark.parametrize("seed", range(30))
def test_random_games_keep_in_step_with_a_grid(seed):
    rng = random.Random(seed)
    start = dict.fromkeys(CELLS[:12], "b") | dict.fromkeys(CELLS[20:], "w")
    grid, side = scattered(rng) if seed % 3 else start, "b"
    state, seen, idle = at(fen_of(grid, side)), Counter(), 0
    while True:
        assert state.format_position() == fen_of(grid, side)
        seen[fen_of(grid, side)] += 1
        paths, is_drawn = grid_moves(grid, side), max(seen.values()) == 3 or idle == 80
        if not paths or is_drawn:
            assert state.outcome() == (0 if paths else {"b": -1, "w": 1}[side])
            return
        moves = legal_moves(state)
        assert sorted(map(state.parse_move, paths)) == sorted(moves)
        assert [state.parse_move(state.format_move(move)) for move in moves] == moves
        path = rng.choice(sorted(paths))
        assert state.must_respond() == ("x" in path)
        is_idle = "-" in path and grid[CELLS[int(path.split("-")[0]) - 1]].isupper()
        state, grid, side = state.after(state.parse_move(path)), paths[path], "bw"[side == "b"]
        idle = idle + 1 if is_idle else 0


def test_a_king_may_go_round_a_ring_either_way():
    assert spellings(at(RING)) == ["10x17x26x19x10", "10x19x26x17x10"]
    assert at(RING, "10x10").format_position() == "W:W:BK10"
    assert at(RING, "10x10").outcome() == 1


def test_the_longest_capture_takes_nine_and_stays_compiled():
    state = at("B:W6,7,8,14,15,16,22,23,24:BK4")
    assert max(map(state.move_priority, state.moves())) == 9
    result = Engine(depth=2).search(state)
    assert (result.value, result.plies, result.compiled) == (1, 1, True)


def test_crowning_ends_a_move():
    assert spellings(at("B:W26,27:B22")) == ["22x31"]
    assert at("B:W26,27:B22", "22x31").format_position() == "W:W27:BK31"
    assert spellings(at("B:W26,27:BK22")) == ["22x24"]


def test_a_side_that_is_blocked_has_lost():
    assert at("B:W32:B28").outcome() == -1


def test_the_third_repetition_is_a_draw():
    shuffle = "1-5 32-28 5-1 28-32 "
    twice, thrice = at("B:WK32:BK1", shuffle), at("B:WK32:BK1", shuffle * 2)
    assert (twice.repeats(), twice.outcome(), thrice.outcome()) == (True, None, 0)
    assert twice == at("B:WK32:BK1") and twice.table_key() != at("B:WK32:BK1").table_key()


@pytest.mark.parametrize(
    ("fen", "move", "outcome"),
    [
        ("B:WK32:BK1,4:H78", "1-5", None),
        ("B:WK32:BK1,4:H79", "1-5", 0),
        ("B:WK32:BK1,4:H79", "4-8", None),
        ("B:W6,K32:BK1:H79", "1x10", None),
        ("B:W5:BK6:H79", "6-1", 1),
    ],
)
def test_forty_idle_moves_each_are_a_draw_unless_the_last_one_wins(fen, move, outcome):
    assert at(fen, move).outcome() == outcome


@pytest.mark.parametrize(
    "text", ["B:W21-32:B1-12", " b: B1-11, 12 :w21-32. ", '[FEN "B:W21-32:B1-12:H0:F1"]']
)
def test_a_fen_may_be_spelt_in_several_ways(text):
    assert at(text) == at()


def test_a_range_may_be_of_kings():
    assert at("W:WK1-3,9:B5").format_position() == "W:WK1,K2,K3,9:B5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "side to move"),
        ("W21-32:B1-12", "side to move"),
        ("B:W21", "no list of Black's"),
        ("B:W21:W22:B1", "one side's list"),
        ("B:W33:B1", "from 1 up to 32"),
        ("B:W21:B0", "from 1 up to 32"),
        ("B:W25-21:B1", "from 1 up to 32"),
        ("B:W21:BQ1", "not a square"),
        ("B:W21,21:B1", "listed twice"),
        ("B:W21:B21", "both sides"),
        ("B:W20-32:B1", "13 pieces"),
        ("B:W21:B30", "write K30"),
        ("B:W:B", "empty"),
    ],
)
def test_an_impossible_position_is_refused(text, message):
    with pytest.raises(PlywiseError, match=message):
        at(text)


@pytest.mark.parametrize("text", ["2x18", "2-18", "2x9x18", "2 X 9 x 18!", "2:18"])
def test_a_capture_is_read_by_its_ends_or_its_path_and_written_by_its_ends(text):
    state = at("B:W6,14:B2")
    assert format_move(state, parse_move(state, text)) == "2x18"


def test_captures_with_the_same_ends_are_written_in_full():
    assert spellings(at(FORK)) == ["2x11x18", "2x9x18"]


@pytest.mark.parametrize(
    ("fen", "text", "message"),
    [
        (None, "e2e4", "is invalid"),
        (None, "11", "is invalid"),
        (None, "11-33", "is invalid"),
        (None, "11-14", "is illegal"),
        (None, "22-18", "is illegal"),
        ("B:W6:B2,4", "4-8", "a capture is compulsory"),
        (FORK, "2x9", "must jump on"),
        (FORK, "2x10x18", "is illegal"),
        (FORK, "2x18", r"is ambiguous: it may be 2x\d+x18 or 2x\d+x18"),
    ],
)
def test_a_bad_move_is_called_invalid_illegal_or_ambiguous(fen, text, message):
    with pytest.raises(IllegalMove, match=message):
        parse_move(at(fen), text)


def test_the_diagram_shows_each_piece_beside_its_number():
    rows = [line.split("|")[1:] for line in str(at("B:WK5,32:B1,K18")).splitlines()[1:-1]]
    shown = {int(n): piece for row in rows for piece, n in zip(*map(str.split, row), strict=True)}
    assert shown == dict.fromkeys(range(1, 33), ".") | {1: "b", 5: "W", 18: "B", 32: "w"}


def test_the_cheap_estimate_counts_men_and_kings():
    state = load("checkers:evaluation=cheap", "B:W21,22:B1,2,K3")
    assert Engine().estimate(state) == pytest.approx(1.3)
    with pytest.raises(PlywiseError, match="cheap or tuned"):
        load("checkers:evaluation=best")


def test_the_estimate_changes_sign_with_the_colours():
    engine = Engine()
    for state in positions(games=2):
        turned = re.sub(r"\d+", lambda number: str(33 - int(number[0])), state.format_position())
        twin = at(turned.translate(str.maketrans("BW", "WB")))
        assert engine.estimate(twin) == pytest.approx(-engine.estimate(state))


@pytest.mark.parametrize(
    ("name", "fen", "amount"),
    [
        ("runaways", "B:W12:B18", 1 - 1),
        ("runaways", "B:W20:B18", 1),
        ("runaways", "B:W30,31:B18", 0),
        ("trapped_kings", "B:W30:BK29", 1),
        ("trapped_kings", "B:W31:BK29", 0),
        ("first_king", "B:WK5,K6:B1", -1),
    ],
)
def test_features_count_what_they_name(name, fen, amount):
    state = at(fen)
    assert terms(state, state.weights | {name: 1})[name] == amount


@pytest.mark.slow
def test_compiled_features_equal_interpreted_ones():
    reader = FeatureReader(type(at()))
    for state in positions(games=4):
        expected = Counter()
        for place, amount in feature_pairs(state):
            expected[place] += amount
        row, present = reader.read(state), {p: amount for p, amount in expected.items() if amount}
        is_estimated = not (state.must_respond() or state.repeats())
        assert (row and dict(zip(*row))) == (present if is_estimated else None)
    assert reader.compiled
